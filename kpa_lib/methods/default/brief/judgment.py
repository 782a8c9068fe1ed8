"""The premises that a brief may draw on, and what their places in the judgment tell the model."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kpa_lib.claims import without_citations
from kpa_lib.methods.base import Group
from kpa_lib.runtime.linear import runs, shifted, tokens
from kpa_lib.vocabulary import SPEAKERS

_NOT_ARGUED = ["front matter", "procedure", "facts", "operative provisions", "appendix"]
_AWARD = re.compile(r"(?i)\b(?:articles? (?:41|50)\b(?! of (?!the convention))|just satisfaction)")
_TURN = re.compile(
    r"However,|(?:In|By) contrast|Nevertheless|Nonetheless|On the other hand|But |Yet\b|(?:\S+ ){1,4}however,"
)
_QUOTES_COURT = re.compile(r"“?The Court \w+s that")
# The shipped model was trained with these.
_OUTCOMES = ["violation", "no violation", "inadmissible", "not examined", ""]
_REACH = 40  # A premise can support a key point up to so many premises of its voice away.
_DISTANCES, _PARAGRAPH_DISTANCES = [-16, -8, -4, -2, -1, 0, 2, 3, 5, 9, 17], [-4, -2, -1, 0, 1, 2, 3, 5]
_STEM_LETTERS = 6


@dataclass(frozen=True)
class Judgment:
    """`rows` are positions in the group. `table` has the group's structure, `speaker` and `text`."""

    rows: np.ndarray
    table: pd.DataFrame

    @classmethod
    def of(cls, group: Group) -> Judgment:
        """Leaves out the facts and just satisfaction, unless there is nothing else."""
        assert group.structure is not None
        texts = [without_citations(text).strip() for text in group.texts]
        named = [who or "" for who in group.speakers]
        table = group.structure.assign(text=texts, speaker=named, cites=np.not_equal(texts, group.texts))
        table["role"] = table["speaker"].str.lower().mask(table["opinion"] != "", "judge")
        is_award = table["article"].isin(["41", "50"]) | table["complaint"].str.contains(_AWARD)
        has_words = table["text"].str.contains(r"[^\W\d]").to_numpy()
        argued = has_words & ~(table["section"].isin(_NOT_ARGUED) | is_award).to_numpy()
        rows = np.flatnonzero(argued if argued.any() else has_words)
        return cls(rows, table.iloc[rows].reset_index(drop=True))

    @cached_property
    def texts(self) -> list[str]:
        return self.table["text"].tolist()

    @cached_property
    def parts(self) -> np.ndarray:
        """Numbers the complaints and the separate opinions, in their order."""
        table = self.table.assign(by_judge=self.table["role"] == "judge")
        return table.groupby(["complaint", "opinion", "by_judge"], sort=False).ngroup().to_numpy()

    @cached_property
    def voices(self) -> np.ndarray:
        """Numbers each speaker within each part. A key point and its premises share their voice."""
        return self.table.groupby([self.parts, "speaker"], sort=False).ngroup().to_numpy()

    @cached_property
    def paragraphs(self) -> np.ndarray:
        """Numbers the paragraphs. Without a number, each premise is one."""
        numbers = self.table["paragraph"]
        return runs([(voice, numbers[row] or row) for row, voice in enumerate(self.voices)])

    @cached_property
    def misleads(self) -> np.ndarray:
        """Whether the next sentence of a premise's paragraph turns against it, or a judge quotes it."""
        texts = self.table["text"].str
        turns = np.append(texts.match(_TURN).to_numpy()[1:] & (np.diff(self.paragraphs) == 0), False)
        return turns | (texts.match(_QUOTES_COURT) & (self.table["role"] == "judge")).to_numpy()

    def windows(self) -> np.ndarray:
        """For each premise, the first row and the end of each stretch that the model reads beside it."""
        rows = np.arange(len(self.rows))
        nearby = [_bounds(rows, by) for by in (-1, 1)] + [_bounds(self.paragraphs, by) for by in (-1, 0, 1)]
        return np.array([*nearby, _bounds(runs(self.voices.tolist())), _bounds(0 * rows)])

    def features(self) -> np.ndarray:
        """Who speaks, to what outcome, where in the paragraph and the argument, and in how central words."""
        table, rows = self.table, np.arange(len(self.rows))
        gaps = np.log(np.diff(table["position"], prepend=-np.inf, append=np.inf).clip(1, _REACH))
        columns = [table["role"] == who for who in SPEAKERS] + [table["outcome"] == one for one in _OUTCOMES]
        columns += [table["cites"], table["paragraph"] == "", gaps[:-1], gaps[1:], self.parts == 0]
        columns.append(np.log([len(text.split()) for text in self.texts]) - np.log(_REACH))
        for group in (self.paragraphs, runs(self.voices.tolist()), self.voices, self.parts, 0 * rows):
            sizes, place = np.bincount(group)[group], pd.Series(group).groupby(group).cumcount()
            columns += [np.log(sizes) / 2, place / sizes, place == 0, place == sizes - 1]
            columns.append(self._centrality(group))
        return np.column_stack(columns).astype(float)

    def pairs(self, heads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each of `heads`, by its number and its row, with each other premise of its voice within reach.

        The second array has each pair's features: how far apart the two are, and which words they share.
        """
        voices = pd.Series(self.voices).groupby(self.voices)
        members, places, found = voices.indices, voices.cumcount().to_numpy(), []
        for number, head in enumerate(heads):
            near = members[self.voices[head]][max(places[head] - _REACH, 0) : places[head] + _REACH + 1]
            found += [(number, head, other) for other in near if other != head]
        pairs = np.array(found, int).reshape(-1, 3)
        _, one, other = pairs.T
        turns, apart = runs(self.voices.tolist()), self.paragraphs[other] - self.paragraphs[one]
        overlaps = [_overlap(self._stems[a], self._stems[b]) for _, a, b in found]
        steps = [(other - one)[:, None] >= _DISTANCES, apart[:, None] >= _PARAGRAPH_DISTANCES]
        return pairs, np.column_stack([*steps, turns[one] == turns[other], np.reshape(overlaps, (-1, 3))])

    def likeness(self, rows: np.ndarray, lines: list[str]) -> np.ndarray:
        """The tf-idf cosines between lines cut from `rows`. Those of different voices have none."""
        vectors = [
            _unit({stem: self._stems[row][stem] for stem in _stems_of(line) if stem in self._stems[row]})
            for row, line in zip(rows, lines, strict=True)
        ]
        cosines = np.zeros((len(rows), len(rows)))
        for a, b in np.argwhere(np.equal.outer(self.voices[rows], self.voices[rows])):
            cosines[a, b] = _overlap(vectors[a], vectors[b])[0]
        return cosines

    @cached_property
    def _stems(self) -> list[dict[str, float]]:
        """Each premise's tf-idf vector within this judgment, of length one."""
        stems = list(map(_stems_of, self.texts))
        counts = Counter(stem for own in stems for stem in own)
        weights = {stem: math.log((len(stems) + 1) / count) for stem, count in counts.items()}
        return [_unit({stem: weights[stem] for stem in own}) for own in stems]

    def _centrality(self, group: np.ndarray) -> np.ndarray:
        """The sum of each premise's cosines with the others of its group, damped by the group's size."""
        totals: dict[int, Counter] = {number: Counter() for number in group}
        for number, own in zip(group, self._stems, strict=True):
            totals[number].update(own)
        sums = [
            sum(weight * (totals[number][stem] - weight) for stem, weight in own.items())
            for number, own in zip(group, self._stems, strict=True)
        ]
        return sums / np.sqrt(np.bincount(group)[group])


def _bounds(run: np.ndarray, by: int = 0) -> np.ndarray:
    """The first row and the end of each row's run, or of the run at the offset `by`."""
    starts = np.flatnonzero(np.diff(run, prepend=-1, append=-1))
    return shifted(np.column_stack([starts[:-1], starts[1:]]), by)[run].T


def _stems_of(text: str) -> list[str]:
    return list(dict.fromkeys(word[:_STEM_LETTERS] for word in tokens(text)))


def _unit(vector: dict[str, float]) -> dict[str, float]:
    length = math.hypot(*vector.values())
    return {stem: weight / length for stem, weight in vector.items()}


def _overlap(one: dict[str, float], other: dict[str, float]) -> tuple[float, float, float]:
    """The cosine, and the share of each vector that the other has too."""
    shared = [(weight, other[stem]) for stem, weight in one.items() if stem in other]
    return sum(a * b for a, b in shared), sum(a * a for a, _ in shared), sum(b * b for _, b in shared)
