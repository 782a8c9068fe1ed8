"""How likely is it that a premise makes a key point? A quick estimate, then a full score for the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd

from kpa_lib.analysis.thresholds import THRESHOLDS as THRESHOLDS
from kpa_lib.embedding import DEFAULT_ENCODER, embed
from kpa_lib.matching.trained import CALIBRATION, LEAST_ESTIMATE, TrainedMatcher, trained_matcher
from kpa_lib.sentences import split_sentences

_MAX_CONFIRMED = 4  # The most key points that the cross-encoder scores for one premise.
_BLOCK, _PAIR_BLOCK = 4096, 512  # Premises, and pairs, scored at once.


class OwnMatcher(Protocol):
    """Anything that scores every premise (row) against every key point (column), from 0 to 1."""

    def score(self, premises: list[str], key_points: list[str], topic: str | None, /) -> Any: ...


Matcher = str | Path | OwnMatcher
"""`"default"`, `"cosine"`, an encoder's name, a fine-tuned matcher's folder or your own object."""


def best_matches(
    premises: Sequence[str],
    key_points: Sequence[str],
    matcher: Matcher = "default",
    topic: str | None = None,
    allowed: Callable[[int, int], bool] | None = None,
    floor: float = LEAST_ESTIMATE,
) -> tuple[np.ndarray, np.ndarray]:
    """Each premise's best key point (a position) and its score. A premise's best sentence decides.

    The cross-encoder scores key points in the bi-encoder's order, for as long as the next could still win.
    Pairs that the bi-encoder scores under `floor` skip the cross-encoder, and keep that score.
    With a topic, the key points compete: a lead over the runner-up raises a score.
    `allowed(premise, key_point)`, on positions, can rule out a pair.
    """
    nearest, scores = np.zeros(len(premises), int), np.zeros(len(premises))
    for start in range(0, len(premises), _BLOCK):
        block = slice(start, start + _BLOCK)
        table = _Estimates(matcher, premises[block], key_points, topic)
        if allowed:
            for row, column in np.argwhere(table.best >= floor).tolist():
                if not allowed(start + row, column):
                    table.best[row, column] = 0
        nearest[block], scores[block] = _choose(table, floor)
    return nearest, scores


def every_match(
    premises: Sequence[str],
    key_points: Sequence[str],
    matcher: Matcher = "default",
    topic: str | None = None,
    floor: float = LEAST_ESTIMATE,
) -> pd.DataFrame:
    """A row for each `text` and `point` (positions) that the bi-encoder scores at `floor` or more.

    Its `score` does not depend on the other key points. A premise's nearest is there in any case.
    """
    found = []
    for start in range(0, len(premises), _BLOCK):
        table = _Estimates(matcher, premises[start : start + _BLOCK], key_points, topic)
        is_nearest = table.best.argmax(axis=1)[:, None] == np.arange(len(key_points))
        rows, columns = np.nonzero((table.best >= floor) | is_nearest)
        scores = table.best[rows, columns].astype(float)
        likely = scores >= floor
        scores[likely] = table.confirm(rows[likely], columns[likely], np.full(likely.sum(), np.nan))
        found.append(pd.DataFrame({"text": start + rows, "point": columns, "score": scores}))
    return pd.concat(found, ignore_index=True)


def estimate(
    premises: Sequence[str], key_points: Sequence[str], matcher: Matcher = "default", topic: str | None = None
) -> np.ndarray:
    """A quick score for every premise (row) and key point (column), which may miss a contradiction."""
    return _Estimates(matcher, premises, key_points, topic).best


def pair_scores(
    premises: Sequence[str], key_points: Sequence[str], matcher: Matcher = "default", topic: str | None = None
) -> np.ndarray:
    """The full score of each premise with the key point at the same position, as if it were the only one."""
    scores = [np.empty(0)]
    for start in range(0, len(premises), _PAIR_BLOCK):
        block = slice(start, start + _PAIR_BLOCK)
        points, columns = np.unique(np.array(key_points[block], object), return_inverse=True)
        table = _Estimates(matcher, premises[block], list(points), topic)
        scores.append(table.confirm(np.arange(len(columns)), columns, np.full(len(columns), np.nan)))
    return np.concatenate(scores)


def models_of(matcher: Matcher) -> list[str]:
    """The names of the models behind a matcher."""
    return _load(matcher).models


@dataclass(frozen=True)
class _OneStage:
    """An encoder's cosine or a user's matcher, whose first score is its last."""

    source: Matcher

    @property
    def models(self) -> list[str]:
        return [str(self.source) if isinstance(self.source, str | Path) else type(self.source).__name__]

    def sentences(self, premise: str) -> list[str]:
        return split_sentences(premise) or [premise]

    def estimate(self, sentences: list[str], key_points: list[str], topic: str | None) -> np.ndarray:
        if isinstance(self.source, str | Path):
            return np.clip(embed(sentences, self.source) @ embed(key_points, self.source).T, 0, 1)
        scores = np.asarray(self.source.score(sentences, key_points, topic), float)
        if scores.shape != (len(sentences), len(key_points)) or not np.isfinite(scores).all():
            wanted = f"{len(sentences)} by {len(key_points)}"
            raise ValueError(f"The matcher must return {wanted} finite scores, not shape {scores.shape}.")
        return np.clip(scores, 0, 1)


class _Estimates:
    """The estimate of each premise's best sentence for each key point."""

    def __init__(self, matcher: Matcher, premises: Sequence[str], points: Sequence[str], topic: str | None):
        model = _load(matcher)
        split = [model.sentences(premise) for premise in premises]
        self.model, self.key_points, self.topic = model, list(points), topic
        self.sentences = [sentence for sentences in split for sentence in sentences]
        self.starts = np.cumsum([0, *map(len, split)])
        self.all = model.estimate(self.sentences, self.key_points, topic)
        self.best = np.maximum.reduceat(self.all, self.starts[:-1])

    def confirm(self, rows: np.ndarray, columns: np.ndarray, runners_up: np.ndarray) -> np.ndarray:
        if isinstance(self.model, _OneStage):
            return self.best[rows, columns]
        pairs = [
            (self.sentences[start + self.all[start:end, column].argmax()], self.key_points[column])
            for start, end, column in zip(self.starts[rows], self.starts[rows + 1], columns, strict=True)
        ]
        return self.model.confirm(pairs, self.best[rows, columns], runners_up, self.topic)


def _choose(table: _Estimates, floor: float) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-table.best, axis=1, kind="stable")[:, :_MAX_CONFIRMED]
    top = np.take_along_axis(table.best, order, axis=1).astype(float)
    second = np.c_[np.where(top >= floor, top, np.nan), np.full(len(top), np.nan)][:, 1]
    nearest, scores = order[:, 0].copy(), np.where(top[:, 0] < floor, top[:, 0], -1)
    for rank in range(order.shape[1]):
        rows = np.flatnonzero((top[:, rank] >= floor) & (top[:, rank] > scores))
        confirmed = table.confirm(rows, order[rows, rank], top[rows, 0] if rank else second[rows])
        better = confirmed > scores[rows]
        nearest[rows[better]], scores[rows[better]] = order[rows[better], rank], confirmed[better]
    return nearest, np.maximum(scores, 0)


def _load(matcher: Matcher) -> TrainedMatcher | _OneStage:
    if matcher == "default":
        return trained_matcher()
    if isinstance(matcher, str | Path):
        if (Path(matcher).expanduser() / CALIBRATION).is_file():
            return trained_matcher(Path(matcher).expanduser())
        return _OneStage(DEFAULT_ENCODER if matcher == "cosine" else matcher)
    if not hasattr(matcher, "score"):
        raise TypeError(f"A matcher is a name, a folder or an object with score(), not {matcher!r:.60}.")
    return _OneStage(matcher)
