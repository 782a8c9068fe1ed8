"""The matcher's first stage: an encoder under which a premise lies close to the key points that it makes."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import normalize

from kpa_lib.runtime.network import Network
from training import recurring
from training.adapters import Trainee, head_of, write

PREMISES_PER_BATCH, SENTENCES_PER_BATCH, POINTS_PER_SENTENCE = 32, 24, 3
EPOCHS = {"recurring": 2, "argq": 2, "polarity": 2, "denials": 2}  # Any other source has one.
SCALE, MIDPOINT = 14.0, 0.55
# A pair that nobody read is probably no match. From this cosine on, it might well be one, and counts less.
_SUSPECT, _UNREAD_WEIGHTS = 0.4, (0.4, 0.1)
_UNRELATED_POINTS = 0.65  # Two points with a higher cosine are not pushed apart.
_WITH_OPPOSITE = 0.25  # The share of matches that are also shown their point's opposite.


class _Batch(NamedTuple):
    source: str
    labels: pd.DataFrame  # By premise and key point, and NaN where unknown.
    points: np.ndarray | None = None  # For recurring points: which key points are wordings of one.


def train_bi_encoder(pairs: pd.DataFrame, start: Network, out: Path, rate: float = 1e-3) -> None:
    """Also learns `breadth`: a broad point lies further from its premises, so it gets an allowance."""
    trainee, sources = Trainee(start, rank=64, layers=range(6)), list(pairs["source"].unique())
    # The cosine at which a match is as likely as not: per source, for key points and for texts of one kind.
    midpoints = torch.nn.Parameter(torch.full((len(sources), 2), MIDPOINT))
    blank = {"breadth": torch.zeros(trainee.model.config.hidden_size)}
    breadth = torch.nn.Parameter((blank | head_of(start))["breadth"].float())

    def loss(batch: _Batch) -> torch.Tensor:
        labels, midpoint = torch.tensor(batch.labels.to_numpy("f")), midpoints[sources.index(batch.source)]
        vectors = normalize(trainee([*batch.labels.index, *batch.labels.columns]))
        premises, key_points = vectors[: len(labels)], vectors[len(labels) :]
        logits = SCALE * ((premises + breadth) @ key_points.T - midpoint[0])
        if batch.points is None:
            return _group_loss(logits, labels, SCALE * (premises @ premises.T - midpoint[1]))
        return _recurring_loss(logits, labels, key_points @ key_points.T, torch.tensor(batch.points))

    random = np.random.default_rng(0)
    batches = [
        batch
        for source, own in pairs.dropna(subset="label").groupby("source")
        for _ in range(EPOCHS.get(source, 1))
        for batch in (_recurring_batches if source == "recurring" else _group_batches)(own, random)
    ]
    trainee.fit(batches, loss, rate, [midpoints, breadth])
    write(trainee.adapter() | {"breadth": breadth}, out)


def _group_batches(pairs: pd.DataFrame, random: np.random.Generator) -> Iterator[_Batch]:
    """Premises of one group with their key points, so that every negative is a near one."""
    for (source, _), group in pairs.groupby(["source", "group"]):
        premises = random.permutation(group["premise"].unique().tolist())
        for part in np.array_split(premises, -(-len(premises) // PREMISES_PER_BATCH)):
            yield _Batch(
                source, group[group["premise"].isin(part)].pivot_table("label", "premise", "key_point")
            )


def _group_loss(logits: torch.Tensor, labels: torch.Tensor, together: torch.Tensor) -> torch.Tensor:
    known, made = ~labels.isnan(), labels.nan_to_num()
    total = cross_entropy(logits[known], labels[known], pos_weight=torch.tensor(2.0))
    matched = made.sum(1) > 0
    if known.float().mean() > 0.6 and matched.sum() > 1:
        # With most pairs labelled: rank the key points, and draw together premises that share one.
        chance = logits[matched].log_softmax(1)
        total += -0.3 * ((chance * made[matched]).sum(1) / made[matched].sum(1)).mean()
        compared = (matched[:, None] | matched[None, :]) & ~torch.eye(len(labels), dtype=torch.bool)
        total += 0.7 * cross_entropy(together[compared], (made @ made.T > 0).float()[compared])
    return total


def _recurring_batches(pairs: pd.DataFrame, random: np.random.Generator) -> Iterator[_Batch]:
    """Sentences of any judgments with some of their points, each in a random wording or two."""
    read = {
        premise: dict(own[["key_point", "label"]].to_numpy()) for premise, own in pairs.groupby("premise")
    }
    for part in np.array_split(random.permutation(list(read)), len(read) // SENTENCES_PER_BATCH):
        columns: dict[str, tuple[str, bool]] = {}  # Each text's point, and whether it is the opposite.
        for premise in part.tolist():
            own = read[premise]
            for point in sorted(own, key=lambda one: random.random() - own[one] / 4)[:POINTS_PER_SENTENCE]:
                is_match, wordings = own[point] == 1, random.permutation(recurring.wordings(point)).tolist()
                columns |= dict.fromkeys(wordings[: 1 + is_match], (point, False))
                if is_match and random.random() < _WITH_OPPOSITE:
                    columns[recurring.points()[point]["opposite"]] = point, True
        labels = pd.DataFrame([read[premise] for premise in part], part.tolist())
        labels = labels[[point for point, _ in columns.values()]].set_axis(list(columns), axis=1)
        opposites = [text for text, (_, is_opposite) in columns.items() if is_opposite]
        labels[opposites] = labels[opposites].where(labels[opposites] == 1) * 0
        yield _Batch("recurring", labels, pd.factorize(pd.Series(columns.values()))[0])


def _recurring_loss(
    logits: torch.Tensor, labels: torch.Tensor, cosines: torch.Tensor, points: torch.Tensor
) -> torch.Tensor:
    """`cosines` are between the key points, whose wordings of one point are drawn together."""
    unread = torch.where(logits < SCALE * (_SUSPECT - MIDPOINT), *_UNREAD_WEIGHTS)
    total = cross_entropy(logits, labels.nan_to_num(), unread.where(labels.isnan(), 1), reduction="sum")
    same = points[:, None] == points
    compared = (same | (cosines < _UNRELATED_POINTS)).triu(1)
    alike = SCALE * (cosines - _UNRELATED_POINTS)
    return (total + 0.4 * cross_entropy(alike[compared], same[compared].float(), reduction="sum")) / len(
        points
    )
