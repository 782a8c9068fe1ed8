"""An edit changes only what it names."""

from pathlib import Path

import analyses
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kpa_lib as kpa

pytestmark = pytest.mark.core

POINTS = [
    "The applicant did not exhaust domestic remedies.",
    "The trial was unfair.",
    "The search was arbitrary.",
]
METHODS = ["default", "candidate-selection", "cluster-summary", "pagerank", "smatchtopr", "potential-kps"]


def assert_same(one, other):
    for table in ("key_points", "matches", "_nearest", "_reserve"):
        pd.testing.assert_frame_equal(getattr(one, table), getattr(other, table))
    assert one.settings == other.settings


def counts(result):
    return result.key_points.set_index("key_point_id")["count"].to_dict()


def members(result, without=()):
    ids = result.matches["key_point_id"]
    return ids[ids.notna() & ~ids.isin(without)].to_dict()


@pytest.fixture(scope="module", params=METHODS)
def found(request):
    return kpa.analyze(kpa.load_sample(), request.param, by=None, max_key_points=5)


def test_an_empty_revision_changes_nothing(found):
    assert_same(kpa.revise(found), found)
    first = found.key_points.iloc[0]
    assert_same(kpa.revise(found, rename={first["key_point_id"]: first["text"]}), found)


def test_other_key_points_keep_their_premises(found):
    first, second, *_ = found.key_points["key_point_id"]
    for edit in ({"drop": [first]}, {"rename": {first: "The detention was unlawful."}}):
        assert members(kpa.revise(found, **edit), [first]) == members(found, [first])
    expected = {row: second if one == first else one for row, one in members(found).items()}
    assert members(kpa.revise(found, merge=[[second, first]])) == expected


@pytest.mark.parametrize("ids", [["K1", "K2", "K3"], [1, 2, 3]])
def test_a_merge_survives_later_edits_saving_and_loading(ids, tmp_path):
    first, second, third = ids
    result = kpa.match(POINTS * 2, pd.DataFrame({"key_point_id": ids, "text": POINTS}))
    kpa.revise(result, merge=[[first, second]]).save(tmp_path / "run.json")
    merged = kpa.load_analysis(tmp_path / "run.json")
    assert counts(kpa.revise(merged)) == counts(merged.with_threshold("strict")) == {first: 4, third: 2}
    assert counts(kpa.revise(merged, drop=[third])) == {first: 4}
    assert counts(kpa.revise(merged, drop=[first])) == {third: 2}
    assert counts(kpa.revise(merged, merge=[[third, first]])) == {third: 6}
    renamed = kpa.revise(merged, rename={first: "Domestic remedies were not exhausted."})
    assert counts(renamed) == {first: 4, third: 2}


def test_a_new_wording_counts_the_premises_that_make_it():
    result = kpa.match(["The trial was unfair.", "The fine was excessive."], ["The trial was unfair."])
    assert members(kpa.revise(result, rename={"K1": "The fine was too high."})) == {1: "K1"}


def test_a_parent_is_edited_in_its_own_document_alone():
    premises = pd.DataFrame({"text": POINTS[1:] * 2, "document": list("aabb")})
    points = premises.assign(key_point_id=["a1", "a2", "b1", "b2"], parent=POINTS[1])
    result = kpa.match(premises, points)

    def parents(**edit):
        return kpa.revise(result, **edit).key_points.set_index("key_point_id")["parent"].to_dict()

    theirs, new = {"b1": POINTS[1], "b2": POINTS[1]}, "The trial was not fair."
    assert parents(rename={"a1": new}) == {"a1": new, "a2": new} | theirs
    assert parents(drop=["a1"]) == {"a2": POINTS[2]} | theirs


def test_a_result_of_format_version_1_can_be_revised():
    result = kpa.load_analysis(Path(__file__).parent / "fixtures" / "analysis_v1.json")
    assert_same(kpa.revise(result), result)
    assert kpa.revise(result, drop=["K1"]).coverage == 0


@given(data=st.data())
def test_any_series_of_merges_and_drops_moves_only_the_premises_named(data):
    texts = [f"Point {point}: {copy}" for point in range(8) for copy in range(point % 4 + 1)]
    result = kpa.analyze(texts, analyses.ByOpening(), max_key_points=5)
    expected = members(result)
    while len(ids := data.draw(st.permutations(list(counts(result))))) > 1:
        into = data.draw(st.sampled_from([ids[1], None]))
        result = kpa.revise(result, merge=[[into, ids[0]]]) if into else kpa.revise(result, drop=[ids[0]])
        expected = {
            row: into if one == ids[0] else one for row, one in expected.items() if into or one != ids[0]
        }
        assert members(result) == expected and sum(counts(result).values()) == len(expected)
