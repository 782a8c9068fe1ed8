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

_MAX_TOKENS, _ROW_TOKENS = 128, 192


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
        """As `Network.encode`. Inputs are packed into rows, unseen by one another, so little is padding."""
        encoded = self.tokenizer(list(inputs), truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        ids, places, owners = _packed(encoded)
        first = self.model.config.pad_token_id + 1 if self.model.config.model_type == "roberta" else 0
        hidden = torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, -torch.inf)
        states = self.model(ids, attention_mask=hidden, position_ids=places + first).last_hidden_state
        pooled = owners.flatten() == torch.arange(len(encoded))[:, None]
        pooled &= isinstance(inputs[0], str) | (places.flatten() == 0)
        return pooled / pooled.sum(1, keepdim=True) @ states.flatten(0, 1)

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


def _packed(encoded: list[list[int]]) -> torch.Tensor:
    """Rows of tokens: each one's id, its place in its input, and that input's number (-1 for padding)."""
    rows: list[list] = [[] for _ in range(-(-sum(map(len, encoded)) // _ROW_TOKENS))]
    for number, ids in sorted(enumerate(encoded), key=lambda one: -len(one[1])):
        min(rows, key=len).extend((token, place, number) for place, token in enumerate(ids))
    width = max(map(len, rows))
    return torch.tensor([row + [(0, 0, -1)] * (width - len(row)) for row in rows]).permute(2, 0, 1)


def head_of(network: Network) -> dict[str, torch.Tensor]:
    """What an adapter holds besides the weights' differences."""
    tensors = load_file(network.adapter) if network.adapter else {}
    return {name: value for name, value in tensors.items() if "." not in name}


def write(tensors: dict[str, torch.Tensor], path: Path) -> None:
    path.write_bytes(
        save({name: value.detach().cpu().half().contiguous() for name, value in tensors.items()})
    )
