"""Trains low-rank adapters, and saves them as `Network` reads them."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save
from tqdm import tqdm
from transformers import AutoTokenizer, get_linear_schedule_with_warmup

from kpa_lib.runtime.hub import model_folder
from kpa_lib.runtime.network import Network


class Trainee(torch.nn.Module):
    """A network with a fresh adapter on the given layers, on top of any adapter that it has."""

    def __init__(self, network: Network, rank: int, layers: range) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.network = network
        self.tokenizer = AutoTokenizer.from_pretrained(model_folder(network.base))
        linear = rf".*layer\.({'|'.join(map(str, layers))})\..*(query|key|value|dense)"
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=linear)
        self.model = inject_adapter_in_model(config, network.torch_model())

    def forward(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> torch.Tensor:
        """As `Network.encode`. Inputs of like length run together, which halves the padding."""
        ids = self.tokenizer(list(inputs), truncation=True, max_length=160)["input_ids"]
        order = torch.tensor([len(one) for one in ids]).argsort()
        vectors = []
        for rows in order.split(8):
            batch = self.tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
            states, mask = self.model(**batch).last_hidden_state, batch["attention_mask"][..., None]
            vectors.append(
                (states * mask).sum(1) / mask.sum(1) if isinstance(inputs[0], str) else states[:, 0]
            )
        return torch.cat(vectors)[order.argsort()]

    def fit(
        self, batches: list, loss: Callable[..., torch.Tensor], rate: float, head: list[torch.Tensor]
    ) -> None:
        """One pass over the shuffled batches. `head` lists the parameters that `loss` adds."""
        random.Random(0).shuffle(batches)
        weights = [weight for weight in self.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW([{"params": weights}, {"params": head}], lr=rate)
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 16, len(batches))
        for batch in tqdm(batches, mininterval=30):
            loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def adapter(self) -> dict[str, torch.Tensor]:
        """The two factors of each weight's difference. An earlier adapter's are joined to the new ones."""
        tensors = load_file(self.network.adapter) if self.network.adapter else {}
        for name, weight in self.model.named_parameters():
            for theirs, ours, axis in (("lora_A", "down", 0), ("lora_B", "up", 1)):
                if theirs in name:
                    key = name.replace(f"{theirs}.default.weight", f"weight.{ours}")
                    tensors[key] = torch.cat([tensors[key], weight], axis) if key in tensors else weight
        return tensors


def average(adapters: list[dict[str, torch.Tensor]]) -> dict[str, torch.Tensor]:
    """One adapter whose weight differences are the mean of these."""
    return {
        name: torch.cat([one[name] for one in adapters], 1) / len(adapters)
        if name.endswith(".up")
        else torch.cat([one[name] for one in adapters])
        for name in adapters[0]
    }


def write(tensors: dict[str, torch.Tensor], path: Path) -> None:
    path.write_bytes(
        save({name: value.detach().cpu().half().contiguous() for name, value in tensors.items()})
    )
