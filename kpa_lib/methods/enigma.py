"""Enigma (Kapadnis et al. 2021): rephrase each premise, and keep the rephrasings closest to references."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import pandas as pd

from kpa_lib.analysis.thresholds import resolve_threshold
from kpa_lib.generation import Generator, reword
from kpa_lib.matching import Matcher, best_matches
from kpa_lib.methods.assignment import assign
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.sources.premises import Premises, as_table, tidy

INSTRUCTION = "Write the key point of this argument in one short sentence: "
MAX_KEY_POINTS = 10


@dataclass(frozen=True, eq=False)
class Enigma:
    """Its key points are ranked against references, so its scores are not comparable with other methods'.

    Attributes:
        references: Key points written by people: strings, or a table with `text` and perhaps `topic`.
        generator: A sequence-to-sequence model's name or folder, or a function from prompt to answer.
            The default is not fine-tuned: `training/train_enigma.py` makes one that is.
        threshold: The least probability that counts as a match, or as saying the same as another key point.
        matcher: As for `match`.
    """

    name: ClassVar[str] = "enigma"

    references: Premises | None = field(default=None, repr=False)
    generator: Generator = "google/flan-t5-small"
    threshold: float | str = "normal"
    matcher: Matcher = "default"

    def __post_init__(self) -> None:
        resolve_threshold(self.threshold)
        table = as_table([] if self.references is None else self.references, "references", "key_point_id")
        if not any(tidy(table["text"])):
            raise ValueError("Enigma needs reference key points to rank by: pass Enigma(references=...).")
        object.__setattr__(self, "references", table)

    def find(self, group: Group) -> Finding:
        from rouge_score.rouge_scorer import RougeScorer

        table = pd.DataFrame(self.references)
        own = table[table["topic"] == group.topic] if group.topic is not None and "topic" in table else table
        if not (references := list(filter(None, tidy(own["text"])))):
            return Finding.nothing(group, f"There is no reference key point for the topic {group.topic!r}.")
        inputs = [with_topic(text, group.topic) for text in group.texts]
        rephrased, notes = reword(group.texts, inputs, self.generator, instruction=INSTRUCTION)
        rouge = RougeScorer(["rouge1"], use_stemmer=True).score
        best = {text: max(rouge(one, text)["rouge1"].precision for one in references) for text in rephrased}
        ranked = sorted(best, key=lambda text: (-best[text], text))

        threshold = resolve_threshold(self.threshold)
        kept: list[str] = []
        while ranked and len(kept) < (group.limit or MAX_KEY_POINTS):
            kept.append(ranked.pop(0))
            if ranked:
                _, overlap = best_matches(ranked, kept[-1:], self.matcher, group.topic)
                ranked = [text for text, score in zip(ranked, overlap, strict=True) if score < threshold]

        rows = {text: row for row, text in enumerate(group.texts)}
        key_points = [KeyPoint(text, rows.get(text), group.speakers[rephrased.index(text)]) for text in kept]
        return replace(assign(group, key_points, self.matcher, threshold), notes=notes)


def with_topic(premise: str, topic: str | None) -> list[str]:
    """What the generator reads after the instruction, in training and in use."""
    return [premise, f"Topic: {topic}"] if topic else [premise]
