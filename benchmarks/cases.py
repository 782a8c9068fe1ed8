"""Scores details, holdings, complaints, speakers and opinions against model-labelled readings.

KPA_DATA_DIR=... python -m benchmarks.cases [development]

`development` scores the judgments that the rules were written on, and lists each disagreement.
benchmarks/labels/README.md describes the labels.
"""

import json
import sys
import unicodedata
import warnings
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import kpa_lib as kpa
from kpa_lib.sources.datasets import echr_corpus
from kpa_lib.sources.judgments.alignment import letters, locate
from kpa_lib.sources.judgments.outcomes import MERITS
from training.labelled import data_dir

Check = tuple[str, Any, Any]  # What is checked, the label, and what was read.


def labelled(split: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each judgment's labels and text."""
    corpus = {f"corpus-{judgment['name'][:2]}": judgment["text"] for judgment in echr_corpus()}
    for line in (Path(__file__).parent / "labels" / f"cases_{split}.jsonl").read_text("utf-8").splitlines():
        labels = json.loads(line)
        name = labels["id"]
        yield labels, corpus.get(name) or (data_dir() / "judgments" / f"{name}.txt").read_text("utf-8")


def plain(text: str | None) -> str:
    """Without letter case, accents or punctuation."""
    return letters(unicodedata.normalize("NFKD", (text or "").upper()))


def detail_checks(labels: dict[str, Any], first: pd.Series) -> Iterator[Check]:
    """A decision's title has given names, which HUDOC's name for the case leaves out."""
    wanted, found = labels["case"] or "", first["case"] or ""
    is_decision = any(outcome in ("admissible", "inadmissible") for _, outcome, _ in labels["holdings"])
    is_decision &= not any(outcome in MERITS for _, outcome, _ in labels["holdings"])
    surnames = is_decision and found and plain(found.split()[0]) in plain(wanted)
    same_state = plain(wanted.rpartition(" v. ")[2]) == plain(found.rpartition(" v. ")[2])
    yield "case", plain(wanted), plain(wanted if surnames and same_state else found)
    numbers = (first["application_no"] or "").split(", ")
    yield "application_no", set(labels["application_no"] or ()), set(filter(None, numbers))
    yield "date", labels["date"], first["date"] and str(first["date"].date())
    yield "state", plain("".join(labels["state"] or ())), plain(first["state"])


def premise_checks(labels: dict[str, Any], text: str, table: pd.DataFrame) -> Iterator[Check]:
    """Each premise against the label in force at its middle letter."""

    def in_force(kind: str, at: int) -> list[Any]:
        place = bisect_right([entry[0] for entry in labels[kind]], at)
        return labels[kind][place - 1][1:] if place else [None, None]

    for row, span in zip(table.itertuples(), locate(table["text"], letters(text)), strict=True):
        if not row.is_premise or not span.stop:
            continue
        at = (span.start + span.stop) // 2
        if opinion := in_force("opinions", at)[0]:
            yield "opinion", plain(opinion), plain(row.opinion)
            yield "speaker", "judge", row.speaker
            continue
        article, outcome = in_force("complaints", at)
        yield "article", article, "41" if row.article == "50" else row.article  # Its number before 1998.
        yield "outcome", outcome, row.outcome
        yield "speaker", in_force("speakers", at)[0], row.speaker


def holding_counts(labels: dict[str, Any], holdings: pd.DataFrame) -> dict[str, tuple[Counter, Counter]]:
    """The labelled and the found holdings. Each must be found as often as it is labelled."""
    both = [[tuple(holding) for holding in labels["holdings"]], holdings.to_numpy()[:, 1:4].tolist()]
    views = {
        "violations and non-violations": lambda rows: Counter((a, o) for a, o, _ in rows if o in MERITS),
        "all findings": lambda rows: Counter((a, o) for a, o, _ in rows),
        "all findings with their votes": lambda rows: Counter(map(tuple, rows)),
    }
    return {name: (view(both[0]), view(both[1])) for name, view in views.items()}


def scores(split: str = "report", show: bool = False) -> dict[str, tuple[float, int]]:
    """Each measure, and the number of labels that it rests on."""
    agreed: dict[str, Counter] = defaultdict(Counter)
    found: dict[str, Counter] = defaultdict(Counter)
    for labels, text in labelled(split):
        source = pd.DataFrame({"text": [text]})
        with warnings.catch_warnings(action="ignore"):
            tables = (
                kpa.read_judgments(source, text="text", all_sentences=True),
                kpa.read_holdings(source, text="text"),
            )
        table, holdings = (one.astype(object).where(one.notna(), None) for one in tables)
        checks = [*detail_checks(labels, table.iloc[0]), *premise_checks(labels, text, table)]
        for what, wanted, got in checks:
            agreed[what][wanted == got] += 1
            if what == "outcome":
                agreed["outcome, if always 'violation'"][wanted == "violation"] += 1
        faults = Counter(f"{what}: {got} for {wanted}" for what, wanted, got in checks if wanted != got)
        for name, (wanted, got) in holding_counts(labels, holdings).items():
            found[name].update(right=(wanted & got).total(), wanted=wanted.total(), got=got.total())
        faults.update([f"missed {one}" for one in wanted - got] + [f"added {one}" for one in got - wanted])
        if show and faults:
            print(labels["id"], dict(faults))
    accuracy = {what: (counts[True] / counts.total(), counts.total()) for what, counts in agreed.items()}
    f1 = {
        f"F1 of {name}": (2 * c["right"] / (c["wanted"] + c["got"]), c["wanted"]) for name, c in found.items()
    }
    return accuracy | f1


if __name__ == "__main__":
    chosen = sys.argv[1] if sys.argv[1:] else "report"
    for measure, (value, count) in scores(chosen, show=chosen == "development").items():
        print(f"{measure}: {value:.3f} on {count:,}")
