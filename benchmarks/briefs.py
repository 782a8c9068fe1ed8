"""Scores briefs against model-labelled reference briefs. Needs KPA_DATA_DIR.

python -m benchmarks.briefs               # every system on the reporting judgments; writes results/briefs.csv
python -m benchmarks.briefs development   # the default method, on the judgments that settings are chosen on
python -m benchmarks.briefs agreement     # the second reading against the first

benchmarks/labels/README.md describes the labels.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

import kpa_lib as kpa
from kpa_lib.claims import claims
from kpa_lib.embedding import embed
from kpa_lib.methods.base import Finding, Group, KeyPoint
from training.briefs import premises_of, read_labels, rows_at

LABELS, RESULTS = Path(__file__).with_name("labels"), Path(__file__).with_name("results")
ENCODER, SAME_POINT, MOST_POINTS = "sentence-transformers/all-mpnet-base-v2", 0.55, 20
ESSENTIAL = 3  # The rank of the points that make a reference brief.
PLACE = ["document", "speaker", "paragraph"]
PAPER = ["candidate-selection", "cluster-summary", "pagerank"]  # Methods I, II and III.
Labels = dict[str, list[dict[str, Any]]]


@dataclass(frozen=True)
class SimpleRule:
    """The most central sentence of each of a speaker's most central paragraphs. The rest supports it."""

    name: ClassVar[str] = "simple rule"
    writes_briefs: ClassVar[bool] = True
    QUOTAS: ClassVar[dict[str, int]] = {"applicant": 5, "government": 5, "court": 10}
    RECITAL: ClassVar[re.Pattern[str]] = re.compile(r"\b(?:reiterates|recalls)\b| v\. |cited above")

    def find(self, group: Group) -> Finding:
        vectors = embed(group.texts)
        table = group.structure.assign(speaker=group.speakers, central=vectors @ vectors.mean(axis=0))
        is_recital = pd.Series(group.texts).str.contains(self.RECITAL) & (table["speaker"] == "court")
        ranked = table[~is_recital & ~table["article"].isin(["41", "50"])].sort_values(
            "central", ascending=False
        )
        heads = ranked.drop_duplicates(["speaker", "paragraph"])
        heads = heads[heads.groupby("speaker").cumcount() < heads["speaker"].map(self.QUOTAS)].sort_index()
        points = [
            KeyPoint(" ".join(claim.text for claim in claims(group.texts[row])), row, brief_order=order)
            for order, row in enumerate(heads.index, 1)
        ]
        heads, rows = (pd.MultiIndex.from_frame(one[["speaker", "paragraph"]]) for one in (heads, table))
        return Finding(points, heads.get_indexer(rows), np.ones(len(table)))


def labels_of(split: str) -> Labels:
    return read_labels(LABELS / f"briefs_{split}.jsonl")


def premises(split: str) -> pd.DataFrame:
    return pd.concat(map(premises_of, labels_of(split)), ignore_index=True)


def systems(table: pd.DataFrame) -> dict[str, kpa.Analysis]:
    methods = {"default": "default", "simple rule": SimpleRule()} | {name: name for name in PAPER}
    return {name: kpa.analyze(table, method, max_key_points=MOST_POINTS) for name, method in methods.items()}


def placed(result: kpa.Analysis) -> pd.DataFrame:
    """Each key point with its source's speaker and paragraph, or without a source, its best premise's."""
    matches, points = result.matches.set_index("premise_id"), result.key_points
    best = matches.sort_values("score", ascending=False, kind="stable").reset_index().groupby("key_point_id")
    sources = points["source_id"].fillna(points["key_point_id"].map(best["premise_id"].first()))
    return matches.loc[sources, PLACE].assign(text=points["text"].to_numpy())


def recall(points: pd.DataFrame, labels: Labels) -> float:
    """The share of reference points that a key point from their speaker and paragraphs says too."""
    wanted = [
        {"document": name, **one} for name in labels for one in labels[name] if one["rank"] == ESSENTIAL
    ]
    reference = pd.DataFrame(wanted).reset_index(names="number").rename(columns={"paragraphs": "paragraph"})
    pairs = reference.explode("paragraph").astype({"paragraph": "Int64"}).merge(points)
    cosines = (embed(pairs["point"], ENCODER) * embed(pairs["text"], ENCODER)).sum(axis=1)
    return pairs["number"][cosines >= SAME_POINT].nunique() / len(wanted)


def measures(result: kpa.Analysis, labels: Labels) -> dict[str, float]:
    points = placed(result)
    speakers = points["speaker"].set_axis(result.key_points["key_point_id"])
    matched = result.matches.dropna(subset="key_point_id")
    return {
        "recall": recall(points, labels),
        "key_points_each": len(points) / len(labels),
        "judgments_without": len(labels) - points["document"].nunique(),
        "median_words": points["text"].str.split().str.len().median(),
        "coverage": result.coverage,
        "under_another_speaker": (matched["key_point_id"].map(speakers) != matched["speaker"]).sum(),
    }


def report() -> None:
    labels, table = labels_of("report"), premises("report")
    rows = {name: measures(result, labels) for name, result in systems(table).items()}
    rows["default, by meaning"] = measures(kpa.analyze(table.drop(columns="position")), labels)
    bare = kpa.analyze(table[["premise_id", "text", "document", "position"]], max_key_points=MOST_POINTS)
    sources = table.set_index("premise_id").loc[bare.key_points["source_id"], PLACE]
    rows["default, from position alone"] = {
        "recall": recall(sources.assign(text=bare.key_points["text"].to_numpy()), labels)
    }
    drawn = table.sample(frac=1, random_state=0).groupby("document").head(MOST_POINTS)
    rows["20 random premises"] = {"recall": recall(drawn[[*PLACE, "text"]], labels)}
    rows["every premise"] = {"recall": recall(table[[*PLACE, "text"]], labels)}
    write(pd.DataFrame(rows).T.reset_index(names="method"), "briefs.csv")


def development() -> None:
    result = kpa.analyze(premises("development"), max_key_points=MOST_POINTS)
    print(pd.Series(measures(result, labels_of("development"))).round(3).to_string())


def agreement() -> None:
    """Cohen's kappa over premises and over the parties' answers, F1 over links, and brief recall."""
    second, rows, links, answers = labels_of("second"), [], [set(), set()], [{}, {}]
    first = {name: labels_of("report")[name] for name in second}
    for name in second:
        table = premises_of(name)
        ranks = np.zeros((len(table), 2), int)
        for reader, points in enumerate((first[name], second[name])):
            for point in points:
                states = rows_at(table, point["states"])
                ranks[states, reader] = ranks[states, reader].clip(point["rank"])
                head = name, point["states"][0]
                links[reader] |= {
                    (head, None),
                    *((head, one) for one in point["states"][1:] + point["supports"]),
                }
                answers[reader] |= {head: str((point["answer"] or [None])[0])} if "answer" in point else {}
        rows.append(ranks)
    ranks, shared = np.vstack(rows).T, {head for head, _ in links[0]} & {head for head, _ in links[1]}
    ours, theirs = ({link for link in own if link[0] in shared and link[1]} for own in links)
    answered = [(answer, answers[1][head]) for head, answer in answers[0].items() if head in answers[1]]
    written = [
        {"document": name, "speaker": one["speaker"], "paragraph": paragraph, "text": one["point"]}
        for name, points in second.items()
        for one in sorted(points, key=lambda one: -one["rank"])[:MOST_POINTS]
        for paragraph in one["paragraphs"][:1]
    ]
    print(f"{len(second)} judgments, {ranks.shape[1]} premises")
    print(f"States a point: kappa {cohen_kappa_score(*ranks > 0):.2f}")
    print(f"States an essential point: kappa {cohen_kappa_score(*ranks == ESSENTIAL):.2f}")
    print(
        f"Premises of a point with the same head: F1 {2 * len(ours & theirs) / (len(ours) + len(theirs)):.2f}"
    )
    print(f"{len(answered)} answers: kappa {cohen_kappa_score(*zip(*answered, strict=True)):.2f}")
    print(
        f"Brief recall of the second reader's best {MOST_POINTS}: {recall(pd.DataFrame(written), first):.2f}"
    )


def write(table: pd.DataFrame, name: str) -> None:
    table.round(3).to_csv(RESULTS / name, index=False)
    print(table.round(3).to_string(index=False))


if __name__ == "__main__":
    commands = {(): report, ("development",): development, ("agreement",): agreement}
    commands.get(tuple(sys.argv[1:]), lambda: sys.exit(__doc__))()
