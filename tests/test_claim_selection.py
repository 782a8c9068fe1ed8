"""The default method, and what can be done with its result. test_pitfalls.py covers it too."""

import numpy as np
import pandas as pd
import pytest

import kpa_lib as kpa
from kpa_lib.matching.trained import trained_matcher
from kpa_lib.methods.default import claim_selection
from kpa_lib.methods.default.stock_points import VECTORS, stock_points

pytestmark = pytest.mark.core

UNLAWFUL = [
    "The applicant submits that the detention was unlawful.",
    "The applicant argued that his detention had no basis in law.",
    "The applicant maintained that the detention was contrary to domestic law.",
]
DELAY = ["The length of the proceedings was excessive.", "The proceedings lasted an unreasonably long time."]


@pytest.fixture(scope="module")
def result():
    return kpa.analyze(UNLAWFUL + DELAY)


def test_a_dropped_frame_becomes_the_speaker(result):
    first = result.key_points.iloc[0]
    assert (first["count"], first["speaker"]) == (3, "applicant")
    assert first["text"][1:] in UNLAWFUL[first["source_id"]] and "applicant" not in first["text"]


@pytest.mark.parametrize(
    "premises",
    [
        ["The Court sees no reason to hold otherwise."] * 4,
        ["The Government contested that argument."] * 4,
        [
            "Bananas are rich in potassium.",
            "The train leaves at noon.",
            "Import duty is paid at the border.",
            DELAY[0],
        ],
    ],
)
def test_formulas_and_unrelated_sentences_give_no_key_point(premises):
    found = kpa.analyze(premises)
    assert found.key_points.empty and len(found.unmatched) == 4 and found.settings["notes"]


def test_pooled_key_points_count_their_documents():
    premises = pd.DataFrame({"text": UNLAWFUL + DELAY, "document": list("aaaab")})
    assert kpa.analyze(premises, by=None).key_points[["count", "documents"]].to_numpy().tolist() == [
        [2, 2],
        [3, 1],
    ]


def test_granularity_orders_the_number_of_key_points():
    sizes = [
        len(kpa.analyze(kpa.load_sample(), kpa.ClaimSelection(granularity=granularity), by=None).key_points)
        for granularity in ("broad", "normal", "fine")
    ]
    assert 0 < sizes[0] < sizes[1] <= 15 < sizes[2]


def test_a_hierarchy_puts_specific_points_under_fewer_general_ones():
    method = kpa.ClaimSelection(granularity="fine", hierarchy=True)
    general, opposite = (
        "The conditions of detention were inhuman and degrading.",
        "The conditions of detention were adequate.",
    )
    specific = "The applicant's prison cell was severely overcrowded."
    tree = kpa.analyze([general] * 3 + [specific, opposite] * 2, method)
    renamed = kpa.revise(tree, rename={"K1": "The conditions were degrading."}).key_points
    assert set(renamed["parent"]) == {"The conditions were degrading.", opposite}
    assert set(kpa.revise(tree, drop=["K1"]).key_points["parent"]) == {specific, opposite}
    points = tree.key_points
    assert points.set_index("text")["parent"].to_dict() == {
        general: general,
        specific: general,
        opposite: opposite,
    }


def test_kept_key_points_stay_and_the_rest_are_discovered():
    own = ["The proceedings took too long.", "The applicant was tortured."]
    points = kpa.analyze(UNLAWFUL + DELAY, kpa.ClaimSelection(keep=own)).key_points
    assert points["count"].tolist() == [3, 2, 0]
    assert points["text"][1:].tolist() == own and points["source_id"].notna().tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("answer", "taken"),
    [
        ("The detention had no basis in domestic law.", True),
        ("The detention was lawful.", False),
        ("The detention of Mr Novak was unlawful under Article 5.", False),
    ],
)
def test_only_a_faithful_rewording_is_taken(answer, taken):
    point = kpa.analyze(UNLAWFUL, kpa.ClaimSelection(generator=lambda prompt: answer)).key_points.iloc[0]
    assert (point["text"] == answer, pd.isna(point["source_id"])) == (taken, taken)
    assert point["speaker"] == "applicant"


def test_premises_outside_the_sample_are_matched_too(monkeypatch):
    monkeypatch.setattr(claim_selection, "SAMPLE", 2)
    assert kpa.analyze(UNLAWFUL).key_points["count"].tolist() == [3]


def test_rename_merge_and_drop(result):
    renamed = kpa.revise(result, rename={"K2": "The case took too long."}).key_points
    assert renamed[["key_point_id", "text", "count"]].iloc[1].tolist() == ["K2", "The case took too long.", 2]
    assert renamed["source_id"].isna().tolist() == [False, True]
    assert kpa.revise(result, merge=[["K1", "K2"]]).matches["key_point_id"].tolist() == ["K1"] * 5
    assert kpa.revise(result, drop=["K1"]).unmatched["text"].tolist() == UNLAWFUL
    assert result.key_points["count"].tolist() == [3, 2]
    with pytest.raises(ValueError, match="no key point 'K9'"):
        kpa.revise(result, drop=["K9"])


def test_the_corpus_gets_short_key_points_within_the_limits(data_dir):
    premises = kpa.load_echr().drop(columns="position")  # With it, each judgment gets a brief.
    points = kpa.analyze(premises).key_points
    allowed = (premises["document"].value_counts() // 4).clip(3, 15)
    found = points["document"].value_counts()
    assert len(found) >= 28 and (found <= allowed[found.index]).all()
    assert points["text"].str.split().str.len().median() <= 20


def test_a_stock_point_counts_only_premises_that_bear_it_out():
    premises = [
        "No effective investigation was carried out by the authorities.",
        "The authorities carried out an effective investigation.",
        "The authorities failed to pay the pension.",
    ]
    result = kpa.match(premises, ["The authorities failed to carry out an effective investigation."])
    assert result.key_points["text"][0] in stock_points()
    assert result.matches["key_point_id"].notna().tolist() == [True, False, False]


def test_the_stored_vectors_are_those_of_the_stock_points():
    texts, vectors = list(stock_points()), np.load(VECTORS)
    assert all(stock_points()[one.parent].parent == "" for one in stock_points().values() if one.parent)
    assert len(texts) == len(vectors) and not any(map(str.isdigit, "".join(texts)))
    assert (trained_matcher().vectors(texts[::100]) * vectors[::100]).sum(axis=1).min() > 0.98


def test_copies_may_differ_in_case_and_closing_mark():
    assert kpa.analyze(["It was too slow.", "it was TOO slow!"] * 3).key_points["count"].tolist() == [6]
