"""Scores the methods' key points. Needs KPA_DATA_DIR.

python -m benchmarks.extraction argkp              # writes results/methods_argkp.csv
python -m benchmarks.extraction export sheet.csv   # a blind sheet of judgments' key points, to fill in
python -m benchmarks.extraction score sheet.csv    # writes results/blind_reading.csv and blind_answers.csv

`export` gives the texts of the items in blind_answers.csv again, and `score` takes that file as a sheet.
"""

import sys

import pandas as pd

import kpa_lib as kpa
from benchmarks import briefs
from benchmarks.briefs import RESULTS, write
from kpa_lib import evaluation
from kpa_lib.evaluation.blind import answered_items
from training.labelled import split_of

METHODS = ["default", *briefs.PAPER]


def argkp() -> None:
    arguments, _, labels = kpa.load_argkp("dev")
    rows = []
    for method in [*METHODS, "pagerank-clustering", "smatchtopr", "potential-kps"]:
        result = kpa.analyze(arguments, method, by=["topic", "stance"], max_key_points=10)
        rows.append((method, evaluation.grouping(result, labels), evaluation.recall(result, labels)))
    write(pd.DataFrame(rows, columns=["method", "grouping", "recall"]), "methods_argkp.csv")


def export(path: str) -> None:
    evaluation.export_blind_sheet(_analyses(), path, pairs=150, key_points=100)


def score(path: str) -> None:
    results = _analyses()
    scores = evaluation.score_blind_sheet(results, path).reset_index()
    scores[["method", "scope"]] = scores["method"].str.split(", ", expand=True)
    write(scores, "blind_reading.csv")
    answers = answered_items(results, path).dropna(subset="right").sort_values(["system", "question", "item"])
    answers["answer"] = answers["right"].map({1: "yes", 0: "no"})
    columns = ["item", "system", "question", "premise_id", "answer"]
    answers[columns].to_csv(RESULTS / "blind_answers.csv", index=False)


def _analyses() -> dict[str, kpa.Analysis]:
    corpus = kpa.load_echr()
    report = corpus[corpus["document"].map(split_of) == "report"]
    whole = briefs.systems(briefs.premises("report"))
    whole["default (loose)"] = whole["default"].with_threshold("loose")
    results = {f"{method}, whole judgments": result for method, result in whole.items()}
    results |= {f"{method}, corpus per judgment": kpa.analyze(report, method) for method in METHODS}
    return results | {f"{method}, corpus pooled": kpa.analyze(corpus, method, by=None) for method in METHODS}


if __name__ == "__main__":
    commands = {"argkp": argkp, "export": export, "score": score}
    commands[sys.argv[1]](*sys.argv[2:]) if set(sys.argv[1:2]) & set(commands) else sys.exit(__doc__)
