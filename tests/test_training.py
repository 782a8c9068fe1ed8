"""The labelled sets keep to their splits, and a user can fine-tune the matcher."""

import re

import numpy as np
import pandas as pd

import kpa_lib as kpa
from benchmarks.briefs import labels_of
from training import briefs, labelled, train_matcher


def test_no_report_judgment_reaches_training(data_dir):
    pairs = labelled.legal_pairs().query("split != 'report'")
    documents = {*pairs["premise_document"], *labelled.written_legal_pairs()["group"]}
    documents |= set(labelled.usable_sentences()["document"])
    documents |= {*briefs.labelled_judgments(), *briefs.judged_lines()}
    documents = {re.sub(r"corpus-(\d+)", r"\1.txt", name) for name in documents}
    assert not {*briefs.labelled_judgments(), *briefs.judged_lines()} & set(labels_of("development"))
    validation = {path.stem for path in (data_dir / "rmu_echr/data/val/agent").iterdir()}
    assert not {name for name in documents if labelled.split_of(name) == "report"}
    assert not documents & {*validation, "001-57960", "001-58022", "001-58030"}


def test_fine_tuning_writes_a_matcher_that_match_takes(tmp_path):
    pairs = labelled.polarity_pairs().head(70)[["premise", "key_point", "label"]]
    pairs.to_csv(tmp_path / "mine.csv", index=False)
    train_matcher.main(tmp_path / "mine.csv", tmp_path / "mine", train_matcher.STEPS)
    premises, points = pd.Series(["He was held without any legal basis."]), ["The detention was unlawful."]
    ours, theirs = (
        kpa.match(premises, points, threshold=0, matcher=matcher).matches["score"][0]
        for matcher in ("default", tmp_path / "mine")
    )
    assert 0 < theirs <= 1 and not np.isclose(ours, theirs)
