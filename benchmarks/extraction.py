"""Scores the methods' key points. Needs KPA_DATA_DIR.

python -m benchmarks.extraction argkp              # writes results/methods_argkp.csv
python -m benchmarks.extraction export sheet.csv   # a blind sheet for the ECHR corpus, to fill in
python -m benchmarks.extraction score sheet.csv    # writes results/blind_reading.csv
"""

import sys
from pathlib import Path

import pandas as pd

import kpa_lib as kpa
from kpa_lib import evaluation
from kpa_lib.sources.datasets import echr_premises
from training.labelled import split_of

RESULTS = Path(__file__).with_name("results")
READ_BLIND = ["default", "candidate-selection", "cluster-summary", "pagerank"]


def argkp() -> None:
    arguments, _, labels = kpa.load_argkp("dev")
    rows = []
    for method in [*READ_BLIND, "pagerank-clustering", "smatchtopr", "potential-kps"]:
        result = kpa.analyze(arguments, method, by=["topic", "stance"], max_key_points=10)
        rows.append((method, evaluation.grouping(result, labels), evaluation.recall(result, labels)))
    _write(pd.DataFrame(rows, columns=["method", "grouping", "recall"]), "methods_argkp.csv")


def export(path: str) -> None:
    evaluation.export_blind_sheet(_analyses(), path, pairs=150, key_points=60)


def score(path: str) -> None:
    scores = evaluation.score_blind_sheet(_analyses(), path).reset_index()
    scores[["method", "scope"]] = scores["method"].str.split(", ", expand=True)
    _write(scores, "blind_reading.csv")


def _analyses() -> dict[str, kpa.Analysis]:
    premises = echr_premises()
    report = premises[premises["document"].map(split_of) == "report"]
    alone = {f"{method}, per judgment": kpa.analyze(report, method) for method in READ_BLIND}
    return alone | {f"{method}, pooled": kpa.analyze(premises, method, by=None) for method in READ_BLIND}


def _write(table: pd.DataFrame, name: str) -> None:
    RESULTS.mkdir(exist_ok=True)
    table.round(3).to_csv(RESULTS / name, index=False)
    print(table.round(3).to_string(index=False))


if __name__ == "__main__":
    commands = {"argkp": argkp, "export": export, "score": score}
    commands[sys.argv[1]](*sys.argv[2:]) if set(sys.argv[1:2]) & set(commands) else sys.exit(__doc__)
