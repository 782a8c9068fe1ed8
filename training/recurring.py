"""General points that recur across judgments, each against real sentences from many cases.

`labels/recurring_points.jsonl` has a line for each point: its `wordings`, its `opposite`, its `parent`, and
the sentences read for it, by judgment and offset. All of it is model-written and model-labelled.
"""

import json
from functools import cache
from typing import Any

import pandas as pd

from training.briefs import labelled_judgments, premises_of, rows_at
from training.labelled import LABELS, in_report_judgments, split_of

LABEL = {"states": 1.0, "borderline": 0.55, "opposes": 0.0, "other": 0.0}
_HEADS_A_POINT = 0.85  # A brief's sentence was not read against the general wording of its point.


@cache
def points() -> dict[str, dict[str, Any]]:
    """Each point, under its first wording."""
    lines = (LABELS / "recurring_points.jsonl").read_text("utf-8").splitlines()
    return {point["wordings"][0]: point for point in map(json.loads, lines)}


def wordings(point: str) -> list[str]:
    return points()[point]["wordings"] if point in points() else [point]


def recurring_pairs() -> pd.DataFrame:
    """The sentences read for each point, and the first sentence of each point of the training briefs."""
    read = [
        (name, offset, text, label, float(kind == "opposes"))
        for text, point in points().items()
        for kind, label in LABEL.items()
        for name, offsets in point[kind].items()
        for offset in offsets
    ]
    read += [
        (name, offset, point["general"], _HEADS_A_POINT, 0.0)
        for name, listed in labelled_judgments().items()
        for point in listed
        for offset in point["states"][:1]
    ]
    pairs = pd.DataFrame(read, columns=["group", "offset", "key_point", "label", "opposed"])
    sentences = {place: _sentence(*place) for place in set(zip(pairs["group"], pairs["offset"], strict=True))}
    pairs["premise"] = [sentences[place] for place in zip(pairs["group"], pairs["offset"], strict=True)]
    pairs = pairs.dropna().drop_duplicates(["premise", "key_point"])
    split = pairs["group"].str.replace(r"corpus-(\d+)", r"\1.txt", regex=True).map(split_of)
    return pairs.assign(source="recurring", split=split)[~pairs["premise"].map(in_report_judgments)]


def absent_points() -> set[str]:
    """Key points that training leaves out, so that benchmarks can count points the matcher has never seen."""
    return set((LABELS / "absent_points.txt").read_text("utf-8").splitlines())


def _sentence(name: str, offset: int) -> str | None:
    premises = premises_of(name)
    return next((premises["text"][row] for row in rows_at(premises, [offset])), None)
