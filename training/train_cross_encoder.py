"""The matcher's second stage: a model that reads a premise and a key point together."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from kpa_lib.runtime.hub import model_folder
from kpa_lib.runtime.network import Network
from training.adapters import Trainee, write

BATCH = 16


def train_cross_encoder(pairs: pd.DataFrame, start: Network, out: Path, rate: float = 5e-4) -> None:
    """Learns two answers per pair: does the premise make the key point, and does it oppose it?"""
    trainee = Trainee(start, rank=16, layers=range(2, 6))
    head = {name: torch.nn.Parameter(value.float()) for name, value in _head(start).items()}

    def loss(batch: pd.DataFrame) -> torch.Tensor:
        states = trainee(list(zip(batch["premise"], batch["key_point"], strict=True)))
        logits = (
            torch.tanh(states @ head["hidden"].T + head["hidden_bias"]) @ head["out"].T + head["out_bias"]
        )
        labels = torch.tensor(batch[["label", "opposed"]].to_numpy(float), dtype=torch.float)
        return cross_entropy(logits[~labels.isnan()], labels[~labels.isnan()])

    pairs = pairs.sample(frac=1, random_state=0)
    lengths = (pairs["premise"] + pairs["key_point"]).str.len().to_numpy()
    batches = []
    for pool in np.array_split(np.arange(len(pairs)), -(-len(pairs) // (BATCH * 32))):
        pool = pool[np.argsort(lengths[pool], kind="stable")]
        # Half of each batch is short and half long: no padding is wasted, and every batch mixes the sources.
        halves = np.array_split(pool, 2 * -(-len(pool) // BATCH))
        middle = len(halves) // 2
        batches += [pairs.iloc[np.r_[a, b]] for a, b in zip(halves[:middle], halves[middle:], strict=True)]
    trainee.fit(batches, loss, rate, [head["out"], head["out_bias"], head["hidden_bias"]])
    write(trainee.adapter() | head, out)


def _head(start: Network) -> dict[str, torch.Tensor]:
    """The earlier adapter's head or, at first, the base model's entailment and contradiction."""
    if start.adapter:
        return {name: value for name, value in load_file(start.adapter).items() if "." not in name}
    base = load_file(model_folder(start.base) / "model.safetensors")
    mix = torch.tensor(
        [[-0.3, 0.4, -0.1], [0.6, -0.3, -0.3]]
    )  # Its classes: contradiction, entailment, neutral.
    return {
        "hidden": base["classifier.dense.weight"],
        "hidden_bias": base["classifier.dense.bias"],
        "out": mix @ base["classifier.out_proj.weight"],
        "out_bias": mix @ base["classifier.out_proj.bias"],
    }
