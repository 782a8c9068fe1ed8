"""Method I: candidate extraction and selection, after Bar-Haim et al. 2020."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.groups import group_numbers
from kpa_lib.analysis.thresholds import MIN_COUNT, resolve_threshold
from kpa_lib.matching import Matcher, best_matches, estimate
from kpa_lib.methods.base import Finding, Group
from kpa_lib.methods.candidates import (
    Passages,
    lowered,
    much_repeated,
    quoting,
    repeated_first,
    without_restatements,
)
from kpa_lib.methods.checks import CheckedSettings
from kpa_lib.quality import argument_quality
from kpa_lib.sources.premises import tidy


@dataclass(frozen=True, kw_only=True)
class CandidateSelection(CheckedSettings):
    """Method I: the short, good sentences that most other sentences match. Quadratic in a group's size.

    Args:
        threshold: The least match probability: a number, `"strict"`, `"normal"` or `"loose"`.
        words: The fewest and the most words of a candidate.
        min_quality: The least argument quality of a candidate. By default the better half of a group
            stays, and never fewer than 20.
        matcher: As for `match`.
    """

    name: ClassVar[str] = "candidate-selection"

    threshold: float | str = "loose"
    words: tuple[int, int] = (4, 36)
    min_quality: float | None = None
    matcher: Matcher = "default"

    @classmethod
    def paper(cls, **changes: Any) -> Self:
        """The paper's settings, with a match threshold of 0.9."""
        return replace(cls(threshold=0.9), **changes)

    def find(self, group: Group) -> Finding:
        stages = self._stages(Passages.of(group.texts, group.weights))
        sentences, *_, passed = stages.values()
        passes = pd.Index(sentences.texts).isin(passed.texts)
        candidates = sentences.take(passes | much_repeated(sentences.weights, group))
        if not candidates.texts:
            funnel = ", ".join(f"{stage}: {len(left.texts)}" for stage, left in stages.items())
            return Finding.nothing(group, f"No sentence is a candidate ({funnel}).")
        threshold = resolve_threshold(self.threshold)
        ranked = self._by_matches(sentences, candidates, group.topic, threshold)
        ranked = ranked.take(repeated_first(np.arange(len(ranked.texts)), ranked.weights, group))
        return quoting(group, without_restatements(ranked, self.matcher, threshold), self.matcher, threshold)

    def funnel(self, result: Analysis) -> pd.Series:
        """How many distinct sentences pass each stage in this method's `result`, summed over its groups."""
        stages = [self._stages(Passages.of(rows["text"].tolist())) for rows in _groups(result)]
        counts = {stage: sum(len(group[stage].texts) for group in stages) for stage in stages[0]}
        return pd.Series({**counts, "key points": len(result.key_points)}, name="count")

    def coverage(self, result: Analysis) -> pd.Series:
        """The shares of `sentences` and of `arguments` (premises) that match a key point in `result`."""
        points = result.key_points.set_index("key_point_id")["text"]
        matched = total = 0
        for rows in _groups(result):
            total += Passages.of(rows["text"].tolist()).weights.sum()
            if len(rows := rows.dropna(subset="key_point_id")):
                sentences = Passages.of(rows["text"].tolist())
                own = sorted(points[rows["key_point_id"].unique()])
                _, scores = best_matches(sentences.texts, own, self.matcher)
                passed = (scores >= result.settings["threshold"]) | np.isin(sentences.texts, own)
                matched += sentences.weights[passed].sum()
        return pd.Series({"sentences": matched / total, "arguments": result.coverage}, name="coverage")

    def _stages(self, sentences: Passages) -> dict[str, Passages]:
        sized = sentences.take(sentences.sized(self.words))
        contained = sized.take(sized.self_contained())
        quality, least = argument_quality(contained.texts), self.min_quality
        if least is None:
            least = lowered(float(np.median(quality)), quality) if len(quality) else 0
        return {
            "sentences": sentences,
            f"{self.words[0]} to {self.words[1]} words": sized,
            "no opening pronoun": contained,
            "good quality": contained.take(quality >= least),
        }

    def _by_matches(
        self, sentences: Passages, candidates: Passages, topic: str | None, threshold: float
    ) -> Passages:
        """The candidates that a second premise matches or repeats, most matched first."""
        itself = pd.Index(candidates.texts).get_indexer(sentences.texts)
        nearest, scores = best_matches(
            sentences.texts, candidates.texts, self.matcher, topic, lambda row, column: itself[row] != column
        )
        elsewhere = [sentences.holders[row] != candidates.holders[best] for row, best in enumerate(nearest)]
        votes = sentences.weights * ((scores >= threshold) & elsewhere)
        counts = candidates.weights + np.bincount(nearest, votes, len(candidates.texts))
        support = estimate(sentences.texts, candidates.texts, self.matcher, topic)
        # Votes alone favour a pair of near copies over the wording that the most sentences match.
        order = np.argsort(-sentences.weights @ (support * (support >= threshold)), kind="stable")
        return candidates.take(order[counts[order] >= MIN_COUNT])


def _groups(result: Analysis) -> list[pd.DataFrame]:
    table = result.matches.assign(text=tidy(result.matches["text"]))
    return [rows for _, rows in table.groupby(group_numbers(table, result.settings["by"]))]
