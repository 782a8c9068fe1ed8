"""Inputs on which tools of this kind break, and what must hold of any result, for every method."""

import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kpa_lib as kpa

EVERY_METHOD = pytest.mark.parametrize(
    "method",
    [
        "default",
        "candidate-selection",
        "cluster-summary",
        "cluster-summary-agglomerative",
        "pagerank",
        "pagerank-clustering",
        "smatchtopr",
        "potential-kps",
    ],
)
pytestmark = [EVERY_METHOD, pytest.mark.core]

PARAPHRASES = [
    "The detention of the applicant was unlawful.",
    "The applicant was detained unlawfully by the authorities.",
    "The applicant's detention was not lawful under domestic law.",
    "The applicant's detention had no basis in law.",
    "The authorities unlawfully kept the applicant in detention.",
    "There was no legal basis for the applicant's detention.",
    "The applicant was held in detention in breach of the law.",
    "The detention of the applicant was contrary to the law.",
]
DELAY = [
    "The length of the proceedings was excessive.",
    "The proceedings lasted an unreasonably long time.",
    "The length of the proceedings exceeded a reasonable time.",
]
STRAYS = [
    "The hearing room was repainted in the spring.",
    "Import duty on timber is paid at the border.",
    "The newspaper printed a photograph of the minister.",
]
MIXED = [*PARAPHRASES[:4], *DELAY, DELAY[0], *STRAYS]


def table(result):
    return result.key_points[["text", "count"]].to_numpy().tolist()


def assert_sound(result, premises):
    points, matches = result.key_points, result.matches
    assert matches["text"].fillna("").tolist() == [text or "" for text in premises]
    assert points["key_point_id"].is_unique
    assert (
        points.set_index("key_point_id")["count"].to_dict()
        == matches["key_point_id"].value_counts().to_dict()
    )
    assert (points["count"] >= 2).all()
    assert points["source_id"].dropna().isin(matches["premise_id"]).all()
    assert matches["score"].notna().equals(matches["key_point_id"].notna())
    assert matches["score"].dropna().between(0, 1).all()
    assert len(points) or result.settings["notes"]
    json.dumps(result.settings)


@pytest.mark.parametrize("premises", [[], ["", "  ", None]])
def test_no_premises_is_an_error(method, premises):
    with pytest.raises(ValueError, match="no premises"):
        kpa.analyze(premises, method)


@pytest.mark.parametrize("size", [1, 2, 3, 5])
@pytest.mark.parametrize(
    "source", [PARAPHRASES, [*STRAYS, DELAY[0], PARAPHRASES[0]]], ids=["alike", "unlike"]
)
def test_a_few_premises_give_a_valid_result(method, source, size):
    result = kpa.analyze(source[:size], method)
    assert_sound(result, source[:size])
    if size == 1 or set(source[:size]) <= set(STRAYS):
        assert result.key_points.empty


def test_texts_without_words_give_a_valid_result(method):
    premises = ["...", "§", "12.", "?"]
    assert_sound(kpa.analyze(premises, method), premises)


def test_copies_make_one_key_point(method):
    result = kpa.analyze(["The detention was unlawful."] * 20, method)
    assert table(result) == [["The detention was unlawful.", 20]]


def test_paraphrases_share_a_key_point_and_a_stray_has_none(method):
    result = kpa.analyze([*PARAPHRASES, STRAYS[0]], method)
    assert result.key_points["count"].tolist() == [8]
    assert result.unmatched["text"].tolist() == [STRAYS[0]]


def test_blank_rows_stay_unmatched(method):
    premises = [None, *PARAPHRASES, "", " \n"]
    result = kpa.analyze(premises, method)
    assert_sound(result, premises)
    assert result.unmatched["premise_id"].tolist() == [0, 9, 10]


@pytest.mark.parametrize(
    "citation", ["see no. 12345/67, para. 4", "Eur. Court H.R., X v. Y, p. 23"], ids=["number", "report"]
)
def test_a_citation_is_never_split(method, citation):
    premise = f"The detention was unlawful ({citation})."
    result = kpa.analyze([premise] * 3, method)
    assert result.key_points["count"].tolist() == [3]
    assert result.key_points["text"][0] in (premise, "The detention was unlawful.")


def test_the_end_of_a_long_premise_counts(method):
    filler = " ".join(f"On day {day} the clerk filed the papers in the registry." for day in range(30))
    result = kpa.analyze([*PARAPHRASES, *DELAY, f"{filler} {PARAPHRASES[0]}"], method)
    found = result.matches["key_point_id"]
    assert pd.notna(found[0]) and found.iloc[-1] == found[0]


def test_max_key_points_keeps_a_limit(method):
    assert len(kpa.analyze(MIXED, method).key_points) == 2
    assert len(kpa.analyze(MIXED, method, max_key_points=1).key_points) == 1


def test_a_document_does_not_depend_on_the_others(method):
    premises = pd.DataFrame({"text": MIXED + PARAPHRASES, "document": ["a"] * len(MIXED) + ["b"] * 8})
    apart = table(kpa.analyze(MIXED, method)) + table(kpa.analyze(PARAPHRASES, method))
    assert table(kpa.analyze(premises, method)) == apart


@settings(max_examples=12)
@given(data=st.data())
def test_any_result_is_sound_and_ignores_row_order(method, data):
    texts = st.sampled_from([*MIXED, f"{DELAY[0]} {PARAPHRASES[0]}", "", None])
    premises = data.draw(st.lists(texts, min_size=1, max_size=16).filter(any))
    order = data.draw(st.permutations(range(len(premises))))
    result = kpa.analyze(premises, method)
    shuffled = kpa.analyze(result.matches[["premise_id", "text"]].iloc[order], method)

    assert_sound(result, premises)
    assert result.key_points["count"].is_monotonic_decreasing
    assert (result.matches.groupby("text")["key_point_id"].nunique(dropna=False) == 1).all()
    pd.testing.assert_frame_equal(shuffled.key_points, result.key_points)
    pd.testing.assert_frame_equal(
        shuffled.matches.sort_values("premise_id", ignore_index=True), result.matches
    )


@pytest.mark.parametrize(
    ("claim", "denial"),
    [
        ("The detention was unlawful.", "The detention was lawful."),
        ("He was beaten by the police.", "The applicant was not beaten by the police at any time."),
        ("They submit that the search was unlawful.", "The search of the applicant's home was lawful."),
        ("Unfair trial", "The trial of the applicant was fair."),
        (f"The trial was unfair{', and the judge was biased' * 8}.", "The trial of the applicant was fair."),
        (f"The trial was unfair{', and the judge was biased' * 20}.", "The trial of the applicant was fair."),
    ],
    ids=["short", "pronoun", "unknown speaker", "fragment", "long", "endless"],
)
def test_what_many_premises_repeat_is_never_dropped_for_its_wording(method, claim, denial):
    others = [*DELAY * 3, *STRAYS]
    result = kpa.analyze([claim] * 10 + [denial] * 2 + others, method)
    texts = result.matches["key_point_id"].map(result.key_points.set_index("key_point_id")["text"])
    assert texts[:10].notna().all() and texts[0][1:-1] in claim
