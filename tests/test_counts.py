"""Counts of cases: `Analysis.cases`, codebooks, and what never counts."""

import analyses
import pandas as pd
import pytest
from analyses import CODEBOOK, ByWords, coded, judgments
from hypothesis import given, settings
from hypothesis import strategies as st

import kpa_lib as kpa


def documents(result, point):
    return "".join(result.cases.query("key_point_id == @point")["document"].unique())


def test_a_case_is_a_key_point_a_document_and_a_speaker():
    cases = coded().cases
    assert list(cases) == ["key_point_id", "document", "speaker", "premise_id", "score", "citation"]
    assert cases.iloc[:, :4].to_numpy().tolist() == [
        ["remedy", "a", "court", "p2"],
        ["remedy", "a", "government", "p1"],
        ["remedy", "b", "government", "p4"],
        ["remedy", "c", "court", "p5"],
        ["late", "a", "government", "p0"],
        ["late", "b", "government", "p3"],
    ]
    assert cases["citation"][0] == "Venn v. Norland, no. 1234/11, 3 May 2001, § 20"


def test_one_sentence_counts_for_two_points_but_has_one_row():
    points = coded().key_points
    assert points[["key_point_id", "text", "count", "documents"]].to_numpy().tolist() == [
        ["remedy", "He ignored a remedy.", 5, 3],
        ["late", "It was late.", 1, 2],
    ]


def test_a_speaker_stands_beside_a_number_only_if_it_is_the_speakers_own():
    assert coded().key_points["speaker"].fillna("").tolist() == ["", "government"]
    assert "[Government in 2, Court in 2]" in repr(coded())


def test_a_separate_opinion_is_not_the_court_and_is_cited():
    opinion = "Dissenting opinion of Judge Ek"
    result = coded(judgments().assign(opinion=lambda table: pd.Series({5: opinion})))
    last = result.cases.query("document == 'c'").iloc[0]
    assert last["speaker"] == "judge" and last["citation"].endswith(f"2010, {opinion}, § 8")
    assert kpa.breakdown(result, "speaker", unit="case").iloc[0].to_dict() == {
        "court": 1,
        "government": 2,
        "judge": 1,
    }


def test_key_points_are_ranked_by_cases():
    rows = [("Often: " + str(n), "a") for n in range(5)] + [("Widely: x", "a"), ("Widely: y", "b")]
    premises = pd.DataFrame(rows, columns=["text", "document"])
    points = kpa.analyze(premises, analyses.ByOpening(), by=None).key_points
    assert points[["key_point_id", "text"]].to_numpy().tolist() == [["K1", "Widely."], ["K2", "Often."]]
    assert (
        kpa.analyze(premises, analyses.ByOpening(), by=None, max_key_points=1).key_points["text"][0]
        == "Widely."
    )


def test_shares_of_cases_are_of_the_cases_that_have_the_value():
    by_state = kpa.breakdown(coded(), "state", unit="case", share=True)
    assert by_state.iloc[1].to_dict() == {"Norland": 1, "Poland": 0.5, "Romania": 0}
    assert kpa.breakdown(coded(), "speaker", unit="case", share=True).iloc[0].tolist() == [2 / 2, 2 / 4]
    assert kpa.breakdown(coded(), "year", unit="case").iloc[0].to_dict() == {2001: 2, 2010: 1}


def test_a_contrast_of_cases():
    late = kpa.contrast(coded(), "year", 2001, 2010, unit="case").iloc[0]
    assert late[["key_point_id", "count_a", "share_a", "count_b", "difference"]].tolist() == [
        "late",
        2,
        1,
        0,
        1,
    ]
    assert late["low"] < 0  # Four cases prove nothing.


def test_wordings_come_from_a_dict_a_table_or_a_result():
    table = pd.Series(CODEBOOK).explode().rename_axis("key_point_id").reset_index(name="text")
    for codebook in (table, coded()):
        pd.testing.assert_frame_equal(coded(codebook=codebook).cases, coded().cases, check_dtype=False)


def test_a_codebooks_speaker_says_whose_premises_count():
    result = coded(codebook=pd.DataFrame({"text": [CODEBOOK["remedy"]], "speaker": "Government"}))
    assert set(result.cases["speaker"]) == {"government"} and result.key_points["documents"][0] == 2


def test_edits_recount_the_cases():
    assert documents(kpa.revise(coded(), drop=["remedy"]), "late") == "ab"
    merged = kpa.revise(coded(), merge=[["late", "remedy"]])
    assert documents(merged, "late") == documents(coded(codebook=merged), "late") == "abc"
    renamed = kpa.revise(coded(), rename={"remedy": "It is excessive."}, matcher=ByWords())
    assert (documents(renamed, "remedy"), documents(renamed, "late")) == ("cd", "ab")
    assert coded().with_threshold(0.99).cases.empty


@pytest.mark.parametrize(
    ("point", "found"),
    [
        ("In Poland there was a remedy.", "bc"),
        ("Polish law gave a remedy.", "bc"),
        ("Norlandish law gave a remedy.", "a"),
        ("Mr Novak ignored a remedy.", "c"),
        ("Novak ignored a remedy.", "c"),
        ("The Supreme Court gave a remedy.", "abc"),
    ],
)
def test_a_name_counts_only_its_own_cases(point, found):
    assert documents(coded(codebook=[point]), "K1") == found


def test_a_surname_that_is_also_a_word_is_no_name():
    premises = judgments().replace({"text": {"There was a remedy.": "The young man had a remedy."}})
    assert documents(coded(premises, ["Young people have a remedy."]), "K1") == "abc"


@pytest.mark.parametrize(
    ("point", "other"),
    [
        ("Mr Novak", "Mr Kowalski"),
        ("A.B.", "C.D."),
        ("Judge Ek", "Judge Ås"),
        ("Poland", "The Turkish State"),
    ],
)
def test_a_name_never_matches_a_premise_about_another(point, other):
    result = coded([f"{point} was late.", f"{other} was late.", "He was late."], [f"{point} was late."])
    assert result.matches["key_point_id"].notna().tolist() == [True, False, True]


def test_the_court_does_not_make_a_point_by_recounting_it():
    recounted = "The Court notes that the Government argued that there was a remedy."
    premises = judgments().replace({"text": {"He did ignore the remedy.": recounted}})
    assert set(coded(premises).cases["speaker"]) == {"government"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: coded(codebook={"late": []}), "'late' has no wording"),
        (lambda: coded(codebook={"late": ["It was late.", 6]}), "'late' must be a string"),
        (lambda: coded(codebook={}), "no key points"),
        (lambda: kpa.breakdown(coded(), "state", unit="cases"), "'premise' or 'case'"),
        (lambda: kpa.breakdown(coded(["It was late."]), "text", unit="case"), "'document' column"),
        (lambda: kpa.breakdown(coded(judgments().astype({"date": str})), "year"), "not a column of dates"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from(range(8)), min_size=1, unique=True), st.sampled_from([None, "speaker", "state"])
)
def test_counts_add_up_whatever_the_order_and_the_other_key_points(rows, by):
    premises = judgments().iloc[rows]
    result = coded(premises, by=by)
    ids, counted = (
        result.key_points["key_point_id"],
        result.cases.groupby("key_point_id")["document"].nunique(),
    )
    assert counted.reindex(ids, fill_value=0).tolist() == result.key_points["documents"].tolist()
    assert (
        kpa.breakdown(result, "state", unit="case").sum(axis=1).tolist()
        == result.key_points["documents"].tolist()
    )
    pd.testing.assert_frame_equal(coded(premises.sort_index(), by=by).cases, result.cases)
    alone = coded(premises, {"late": CODEBOOK["late"]}, by=by).cases
    late = result.cases[result.cases["key_point_id"].str.startswith("late")]
    assert alone.to_numpy().tolist() == late.to_numpy().tolist()
