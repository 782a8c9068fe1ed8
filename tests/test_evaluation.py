import json

import numpy as np
import pandas as pd
import pytest

from kpa_lib import evaluation
from kpa_lib.analysis import tally


def assigned(key_points, scores, threshold=None):
    """An analysis of premises 0, 1, 2... with these nearest key points."""
    ids = sorted(set(filter(None, key_points)))
    return tally(
        pd.DataFrame({"premise_id": range(len(scores)), "text": "A premise."}),
        pd.DataFrame({"key_point_id": ids, "text": ids}),
        pd.DataFrame({"key_point_id": key_points, "score": scores}),
        {"by": [], "threshold": threshold, "supplied": ids},
    )


def labelled(*rows):
    return pd.DataFrame(rows, columns=["premise_id", "key_point_id", "label"])


def test_map_agrees_with_the_shared_tasks_script(data_dir):
    if not (predictions := data_dir / "checks/minilm_dev_predictions.json").exists():
        pytest.skip("needs a file of predictions that the shared task's script has scored")
    scores = json.loads(predictions.read_text())
    pairs = pd.DataFrame(
        [(premise, point, score) for premise, row in scores.items() for point, score in row.items()],
        columns=["premise_id", "key_point_id", "score"],
    )
    arguments, labels = (
        pd.read_csv(data_dir / f"argkp/{name}_dev.csv").rename(columns={"arg_id": "premise_id"})
        for name in ("arguments", "labels")
    )
    pairs = pairs.merge(arguments)
    for table in (pairs, pairs.sample(frac=1, random_state=0)):
        assert evaluation.mean_average_precision(table, labels) == pytest.approx(
            (0.438443, 0.724903), abs=1e-6
        )


def test_map_by_hand_whatever_the_threshold_or_the_type_of_id():
    labels = labelled(("0", "a", 1), ("2", "a", 1), ("3", "a", 1))
    for threshold in (None, 0.85):
        result = assigned(["a"] * 7, [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3], threshold)
        assert evaluation.mean_average_precision(result, labels) == pytest.approx(((1 + 2 / 3) / 3, 1))


def test_a_premise_without_a_key_point_is_never_right():
    result = assigned(["a", None, None, None], [0.9, np.nan, np.nan, np.nan])
    assert evaluation.mean_average_precision(result, labelled((0, "a", 1))) == (0.5, 0.5)


def test_leaving_out_weak_pairs_never_raises_the_score():
    pairs = pd.DataFrame(
        {"premise_id": range(8), "key_point_id": list("aaaabbbb"), "score": [0.9, 0.8, 0.7, 0.6] * 2}
    )
    pairs["topic"], labels = pairs["key_point_id"], pairs.assign(label=[1, 0, 1, 1] * 2)

    def strict(table):
        return evaluation.mean_average_precision(table, labels).strict

    assert strict(pairs) == strict(pairs[pairs["score"] > 0.75]) == 0.5
    assert strict(pairs[pairs["score"] > 0.85]) == 0.25
    assert strict(pairs[pairs["topic"] == "a"]) == 0.25
    assert strict(pairs[:1].drop(columns="topic")) == 1 / 16
    assert evaluation.precision_coverage(pairs[:2], labels)["coverage"].tolist() == [1 / 8, 2 / 8]
    with pytest.raises(ValueError, match="'3' has no pair, and its group is unclear"):
        strict(pairs[:3].assign(topic=list("xyy")))


def test_precision_against_coverage():
    result = assigned(["a", "a", "a", "a", None], [0.9, 0.7, 0.7, 0.2, np.nan])
    curve = evaluation.precision_coverage(result, labelled((0, "a", 1), (1, "a", 0), (3, "a", 1)))
    assert list(curve) == ["threshold", "coverage", "precision", "strict", "relaxed"]
    expected = [[0.9, 0.2, 1, 1, 1], [0.7, 0.6, 1 / 2, 1 / 3, 2 / 3], [0.2, 0.8, 2 / 3, 1 / 2, 3 / 4]]
    assert curve.to_numpy() == pytest.approx(np.array(expected))


def test_grouping_skips_ambiguous_premises_and_keeps_unmatched_ones_apart():
    labels = labelled(
        (0, "x", 1), (1, "x", 1), (2, "y", 1), (3, "y", 1), (4, "x", 1), (4, "y", 1), (0, "y", 0)
    )
    assert evaluation.grouping(assigned(list("aabba"), [1] * 5), labels) == 1
    assert evaluation.grouping(assigned(["a", "a", None, None, "a"], [1] * 5), labels) == pytest.approx(4 / 7)


def test_recall_reads_each_key_points_top_premise():
    labels = labelled((0, "x", 1), (1, "y", 1), (1, "z", 1), (2, "w", 1), (2, "never", 0))
    assert evaluation.recall(assigned(["a", "a", None], [0.9, 0.8, np.nan]), labels) == 1 / 4
    assert evaluation.recall(assigned(["a", "a", None], [0.8, 0.9, np.nan]), labels) == 2 / 4


def test_calibration():
    probabilities, labels = [0.1, 0.1, 0.9, 1.0, 0.95], [0, 0, 1, 0, 1]
    assert evaluation.calibration_bins(probabilities, labels)["count"].tolist() == [2, 3]
    assert evaluation.calibration_error(probabilities, labels) == pytest.approx((0.2 + 0.85) / 5)
    with pytest.raises(ValueError, match="between 0 and 1"):
        evaluation.calibration_error([1.2], [1])


def test_rouge_takes_each_references_best_key_point():
    scores = evaluation.rouge(["The search was lawful", "Nothing alike"], ["The search was brief", "Other"])
    assert scores == pytest.approx({"rouge1": 3 / 8, "rouge2": 1 / 3, "rougeL": 3 / 8})


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (labelled((0, "other", 1)), "None of the result's pairs"),
        (labelled((0, "a", "maybe")), "not 'maybe'"),
        (labelled((0, "a", 1), (0, "a", 0)), "both 1 and 0"),
        (pd.DataFrame({"arg_id": [0]}), "lack the columns"),
    ],
)
def test_labels_that_cannot_be_used(labels, message):
    with pytest.raises(ValueError, match=message):
        evaluation.mean_average_precision(assigned(["a", "a"], [0.9, 0.8]), labels)
