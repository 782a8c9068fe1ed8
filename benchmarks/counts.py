"""Scores counts of cases against model-labelled codings of judgments. Needs KPA_DATA_DIR.

python -m benchmarks.counts               # the reporting judgments; writes results/counts.csv
python -m benchmarks.counts development   # the judgments that settings are chosen on

benchmarks/labels/README.md describes the labels.
"""

import json
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

import kpa_lib as kpa
from benchmarks.briefs import ENCODER, LABELS, SAME_POINT, write
from kpa_lib.embedding import embed
from training.briefs import premises_of, read_labels

MOST_POINTS = 20
WORDINGS = ["standard", "formal", "plain"]
Point = dict[str, Any]


def codebook(split: str) -> list[Point]:
    """The points that any judgment makes, each with its `yes` and `borderline` cases."""
    coded = read_labels(LABELS / f"counts_{split}.jsonl")
    points = [json.loads(line) for line in (LABELS / "codebook.jsonl").read_text("utf-8").splitlines()]
    for point in points:
        for answer in ("yes", "borderline"):
            point[answer] = {name for name, own in coded.items() if own.get(point["id"], [""])[0] == answer}
    return [point for point in points if point["yes"]]


def premises(split: str) -> pd.DataFrame:
    return pd.concat(map(premises_of, read_labels(LABELS / f"counts_{split}.jsonl")), ignore_index=True)


def f1(point: Point, found: Iterable[str]) -> float:
    """Borderline cases count neither way."""
    found = set(found) - point["borderline"]
    return 2 * len(found & point["yes"]) / (len(found) + len(point["yes"]))


def cases_of(result: kpa.Analysis, key_point_id: str, speaker: str) -> pd.Series:
    cases = result.cases
    return cases["document"][(cases["key_point_id"] == key_point_id) & (cases["speaker"] == speaker)]


def matched(table: pd.DataFrame, points: list[Point]) -> dict[str, list[float]]:
    """`kpa.match` with each wording, and with all three. The stock encoder gets its best threshold."""

    def run(wordings: slice, **settings: Any) -> kpa.Analysis:
        return kpa.match(table, {point["id"]: point["wordings"][wordings] for point in points}, **settings)

    def scores(result: kpa.Analysis) -> list[float]:
        return [f1(point, cases_of(result, point["id"], point["speaker"])) for point in points]

    found = {name: scores(run(slice(n, n + 1))) for n, name in enumerate(WORDINGS)}
    found |= {"mean": np.mean(list(found.values()), axis=0), "all three": scores(run(slice(None)))}
    cosines = [run(slice(n, n + 1), matcher="cosine") for n in range(len(WORDINGS))]
    tried = [[scores(one.with_threshold(least)) for one in cosines] for least in np.arange(0.4, 0.8, 0.025)]
    return found | {"cosine": max(np.mean(tried, axis=1), key=np.mean)}


def keywords(table: pd.DataFrame, point: Point) -> float:
    own = table[table["speaker"] == point["speaker"]]
    return f1(point, own["document"][own["text"].str.contains(point["keywords"], case=False)])


def discovered(result: kpa.Analysis, point: Point) -> float:
    """The best of its speaker's key points that are on the subject: near a wording, as for brief recall."""
    own = result.key_points[result.key_points["speaker"] == point["speaker"]]
    near = (embed(own["text"], ENCODER) @ embed(point["wordings"], ENCODER).T).max(axis=1) >= SAME_POINT
    return max(
        (f1(point, cases_of(result, one, point["speaker"])) for one in own["key_point_id"][near]), default=0
    )


def scored(split: str) -> pd.DataFrame:
    """A row of case F1 for each point."""
    table, points = premises(split), codebook(split)
    table = table[table["speaker"].isin([point["speaker"] for point in points])]
    found = kpa.analyze(table, by="speaker", max_key_points=MOST_POINTS)
    rows = pd.DataFrame(points)[["id", "speaker", "absent"]].assign(cases=[len(one["yes"]) for one in points])
    rows = rows.assign(**matched(table, points), keywords=[keywords(table, point) for point in points])
    return rows.assign(discovered=[discovered(found, point) for point in points])


if __name__ == "__main__":
    chosen = sys.argv[1] if sys.argv[1:] else "report"
    by_point = scored(chosen)
    write(by_point, "counts.csv") if chosen == "report" else print(by_point.round(2).to_string())
    print(
        by_point.groupby("absent").mean(numeric_only=True).round(3),
        by_point.mean(numeric_only=True).round(3),
        sep="\n",
    )
