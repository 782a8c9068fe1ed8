import numpy as np
import pandas as pd
import pytest

import kpa_lib as kpa
from kpa_lib import evaluation
from kpa_lib.runtime.network import Network

pytestmark = pytest.mark.core

POINTS = ["The detention was unlawful.", "The proceedings took too long."]
PREMISES = [
    "The applicant submitted that there had been no legal basis for his detention.",
    "The length of the proceedings was excessive.",
    "The hearing room was repainted in the spring.",
]
OPPOSITES = [
    ("The search was lawful.", "The search was not lawful."),
    ("The interference was proportionate.", "The interference was excessive."),
    ("The applicant exhausted domestic remedies.", "The applicant failed to exhaust domestic remedies."),
    ("Article 6 was violated.", "Article 8 was violated."),
    ("There has been a violation of Article 3.", "There has been no violation of Article 3."),
    (
        "There has been a violation of Article 3.",
        "There has been a violation of Article 3 of Protocol No. 1.",
    ),
]


def wording(result):
    texts = result.key_points.set_index("key_point_id")["text"]
    return result.matches["key_point_id"].map(texts).fillna("").tolist()


def test_premises_go_to_their_key_point_or_to_none():
    assert wording(kpa.match(PREMISES, POINTS)) == [*POINTS, ""]
    assert kpa.match(PREMISES, POINTS, threshold=0).coverage == 1


@pytest.mark.parametrize("pair", OPPOSITES)
def test_opposites_stay_apart(pair):
    for premise, point in (pair, pair[::-1]):
        assert kpa.match([premise], [point], threshold="loose").coverage == 0
    result = kpa.analyze([*pair] * 3)
    assert wording(result) == [*pair] * 3


def test_articles_of_two_protocols_stay_apart():
    pair = ["Article 2 of Protocol No. 4 was violated.", "Article 2 of the First Protocol was violated."]
    assert kpa.match(pair[:1], pair[1:], threshold="loose").coverage == 0


def test_an_unrelated_key_point_does_not_raise_a_score():
    points = ["The trial was unfair.", "The applicant did not exhaust domestic remedies."]
    alone, beside = (
        kpa.match(["The search was arbitrary."], own, threshold=0) for own in (points[:1], points)
    )
    assert beside.matches["score"][0] <= alone.matches["score"][0] < 0.6


def test_a_score_does_not_depend_on_the_other_premises():
    alone = [kpa.match([premise], POINTS, threshold=0).matches["score"][0] for premise in PREMISES]
    assert kpa.match(PREMISES, POINTS, threshold=0).matches["score"].tolist() == pytest.approx(
        alone, abs=1e-5
    )


def test_changing_the_threshold_runs_no_model(monkeypatch):
    strict, everything = (kpa.match(PREMISES, POINTS, threshold=threshold) for threshold in (1, 0))
    monkeypatch.delattr(Network, "encode")
    pd.testing.assert_frame_equal(strict.with_threshold(0).matches, everything.matches)
    assert strict.key_points["count"].tolist() == [0, 0]


def test_a_table_of_key_points_applies_group_by_group():
    premises = pd.DataFrame({"text": PREMISES[:2] * 2, "year": [1, 1, 2, 2], "score": 7})
    points = pd.DataFrame({"key_point_id": [10, 20], "text": POINTS, "year": ["1", "2"]})
    matches = kpa.match(premises, points, by="year").matches
    assert matches["key_point_id"].fillna(0).tolist() == [10, 0, 0, 20]
    assert matches["score_input"].tolist() == [7] * 4


def test_strings_are_counted_over_all_documents_unless_grouped():
    premises = pd.DataFrame({"text": [PREMISES[0]] * 3, "document": ["a", "a", "b"]})
    assert kpa.match(premises, POINTS[:1]).key_points[["count", "documents"]].to_numpy().tolist() == [[3, 2]]
    assert kpa.match(premises, POINTS[:1], by="document").key_points["count"].tolist() == [2, 1]


def test_a_result_applies_to_new_premises():
    assert wording(kpa.match(PREMISES, kpa.analyze(POINTS * 2))) == [*POINTS, ""]


def test_a_matcher_of_your_own_is_used_and_checked():
    class Fixed:
        def __init__(self, row):
            self.row = row

        def score(self, premises, key_points, topic):
            return np.tile(self.row, (len(premises), 1))

    assert wording(kpa.match(PREMISES, POINTS, matcher=Fixed([0.1, 0.9]))) == [POINTS[1]] * 3
    with pytest.raises(ValueError, match="3 by 2"):
        kpa.match(PREMISES, POINTS, matcher=Fixed([1]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kpa.match(PREMISES, [" "]), "no key points"),
        (lambda: kpa.match(PREMISES, POINTS, threshold=90), "from 0 to 1"),
        (lambda: kpa.match(PREMISES, POINTS, by="year"), "Cannot group by 'year'"),
        (lambda: kpa.analyze("judgments/"), "read_judgments"),
        (lambda: kpa.analyze(pd.DataFrame({"body": ["a"]})), "'text' column"),
        (lambda: kpa.analyze(pd.DataFrame({"text": ["a", "b"], "premise_id": 1})), "1 repeats"),
        (lambda: kpa.analyze(["x" * 100_001]), "limit is 100,000"),
        (lambda: kpa.analyze(PREMISES, max_key_points=0), "at least 1"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_the_matcher_beats_cosines_on_argkp(data_dir):
    arguments, key_points, labels = kpa.load_argkp("dev")
    ours, cosines = (
        evaluation.mean_average_precision(
            kpa.match(arguments, key_points, by=["topic", "stance"], threshold=0, matcher=matcher), labels
        )
        for matcher in ("default", "cosine")
    )
    assert ours.strict > 0.69 and ours.relaxed > 0.91
    assert ours.strict > cosines.strict + 0.25 and ours.relaxed > cosines.relaxed + 0.15
