"""The matcher's second stage: a model that reads a premise and a key point together."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from kpa_lib.runtime.hub import model_folder
from kpa_lib.runtime.network import Network
from training.adapters import Trainee, head_of, write

BATCH = 16


def train_cross_encoder(pairs: pd.DataFrame, start: Network, out: Path, rate: float = 5e-4) -> None:
    """Learns two answers per pair: does the premise make the key point, and does it oppose it?"""
    trainee = Trainee(start, rank=32, layers=range(2, 6))
    head = {name: torch.nn.Parameter(value.float()) for name, value in _head(start).items()}

    def loss(batch: pd.DataFrame) -> torch.Tensor:
        states = trainee(list(zip(batch["premise"], batch["key_point"], strict=True)))
        logits = (
            torch.tanh(states @ head["hidden"].T + head["hidden_bias"]) @ head["out"].T + head["out_bias"]
        )
        labels = torch.tensor(batch[["label", "opposed"]].to_numpy(float), dtype=torch.float)
        return cross_entropy(logits[~labels.isnan()], labels[~labels.isnan()])

    order = np.random.default_rng(0).permutation(len(pairs))
    batches = [pairs.iloc[rows] for rows in np.array_split(order, -(-len(pairs) // BATCH))]
    trainee.fit(batches, loss, rate, [head["out"], head["out_bias"], head["hidden_bias"]])
    write(trainee.adapter() | head, out)


def _head(start: Network) -> dict[str, torch.Tensor]:
    """The earlier adapter's head or, at first, the base model's entailment and contradiction."""
    if start.adapter:
        return head_of(start)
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
