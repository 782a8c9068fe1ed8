"""The matcher's first stage: an encoder under which a premise lies close to the key points that it makes."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import normalize

from kpa_lib.runtime.network import Network
from training.adapters import Trainee, average, write

PREMISES_PER_BATCH = 32
SCALE = 12.0


def train_bi_encoder(pairs: pd.DataFrame, start: Network, out: Path, rate: float = 1e-3) -> None:
    """The mean of two runs. Alone, the longer is better on legal text and worse on new debate topics."""
    write(average([_run(pairs, start, epochs, rate) for epochs in (1, 2)]), out)


def _run(pairs: pd.DataFrame, start: Network, epochs: int, rate: float) -> dict[str, torch.Tensor]:
    """Each batch holds premises of one group with their key points, so that every negative is a near one."""
    trainee = Trainee(start, rank=32, layers=range(6))
    sources = list(pairs["source"].unique())
    # The cosine at which a match is as likely as not: per source, for key points and for pairs of premises.
    midpoints = torch.nn.Parameter(torch.full((len(sources), 2), 0.55))

    def loss(batch: pd.DataFrame) -> torch.Tensor:
        table = batch.pivot_table("label", "premise", "key_point", dropna=False)
        labels = torch.tensor(table.to_numpy(), dtype=torch.float)
        vectors = normalize(trainee([*table.index, *table.columns]))
        premises, key_points = vectors[: len(table)], vectors[len(table) :]
        midpoint = midpoints[sources.index(batch["source"].iloc[0])]
        logits, known, made = (
            SCALE * (premises @ key_points.T - midpoint[0]),
            ~labels.isnan(),
            labels.nan_to_num(),
        )
        total = cross_entropy(logits[known], labels[known], pos_weight=torch.tensor(2.0))
        matched = made.sum(1) > 0
        if known.float().mean() > 0.6 and matched.sum() > 1:
            # With most pairs labelled: rank the key points, and draw together premises that share one.
            chance = logits[matched].log_softmax(1)
            total += -0.3 * ((chance * made[matched]).sum(1) / made[matched].sum(1)).mean()
            compared = (matched[:, None] | matched[None, :]) & ~torch.eye(len(table), dtype=torch.bool)
            together = SCALE * (premises @ premises.T - midpoint[1])
            total += 0.7 * cross_entropy(together[compared], (made @ made.T > 0).float()[compared])
        return total

    random = np.random.default_rng(0)
    batches = []
    for _, group in pairs.dropna(subset="label").groupby(["source", "group"]):
        for _ in range(epochs):
            premises = random.permutation(group["premise"].unique().tolist())
            parts = np.array_split(premises, -(-len(premises) // PREMISES_PER_BATCH))
            batches += [group[group["premise"].isin(part)] for part in parts]
    trainee.fit(batches, loss, rate, [midpoints])
    return trainee.adapter()
