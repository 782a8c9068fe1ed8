"""Dropping frames and cutting clauses never changes what is asserted, or by whom."""

import pytest

from kpa_lib.claims import Claim, claims
from kpa_lib.faithfulness import is_faithful
from kpa_lib.shortening import shortenings


def forms(premise):
    return [form for claim in claims(premise) for form in shortenings(claim.text)]


@pytest.mark.parametrize(
    ("premise", "speaker"),
    [
        (
            "41. Moreover, the applicant submits that the search was not lawful (see paragraph 12 above).",
            "applicant",
        ),
        ("In the Government's view, the search was not lawful.", "government"),
        ("The Court therefore finds that the search was not lawful (cf. X v. Y, no. 1/02, § 3).", "court"),
        ("The Court notes that the applicants further argued that the search was not lawful.", "applicant"),
        ("The Chamber held that the search was not lawful.", "earlier_body"),
        ("They contend that the search was not lawful.", ""),
        ("the search was not lawful", None),
    ],
)
def test_the_speaker_keeps_what_the_frame_said(premise, speaker):
    assert claims(premise) == (Claim("The search was not lawful.", speaker),)


@pytest.mark.parametrize(
    "premise",
    [
        "The Government denied that the search was unlawful.",
        "The Court does not consider that the search was unlawful.",
        "The Court is not satisfied that the search was lawful and that the seizure was necessary.",
        "The search would be lawful if a judge had approved it.",
        "The search was lawful, which is so only if a judge approved it.",
        "The applicant was not dismissed because he was a union member.",
        "The children were taken away solely because the family was poor.",
        "Further evidence was not needed.",
        "However clear a law may be, judges must interpret it.",
        "Even if the search was lawful, it was excessive.",
        "Two things must be shown: the search was lawful; the seizure was necessary.",
        "As regards the second applicant, there was no violation.",
        "The applicant (but not his wife) was a victim.",
    ],
)
def test_a_cut_that_would_change_the_sense_is_refused(premise):
    assert forms(premise) == [premise]


def test_a_reason_or_a_concession_may_go():
    assert "The search was unlawful." in forms("The search was unlawful, since no judge had approved it.")
    assert "The delay was excessive." in forms("Although the case was complex, the delay was excessive.")


def test_a_detached_reason_loses_its_conjunction():
    assert forms("since the applicant had no lawyer") == ["The applicant had no lawyer."]


def test_the_article_of_a_complaint_stays():
    assert forms("The applicant complained under Article 8 that his home was searched.") == [
        "Under Article 8, his home was searched."
    ]


@pytest.mark.parametrize(
    "premise", ["(see X v. Y, no. 12345/67, § 4).", "He was never told.", "This finding stands."]
)
def test_citations_and_leaning_sentences_give_no_candidate(premise):
    assert forms(premise) == []


def test_no_word_of_an_endless_sentence_is_lost():
    words = [f"w{number}" for number in range(400)]
    pieces = [claim.text.lower().rstrip(".").split() for claim in claims(" ".join(words))]
    assert {word for piece in pieces for word in piece} == set(words)
    assert max(map(len, pieces)) <= 90


@pytest.mark.parametrize(
    "run", ["1", "a", "(", "paragraph 1 ", ", firstly", "It notes that ", "Article 1, ", "not "]
)
def test_a_premise_of_one_endless_run_is_read(run):
    """At this length, a quadratic pattern would take minutes."""
    premise = (
        f"The search was unlawful. The Court{run * (90_000 // len(run))} (see {run * (9000 // len(run))}"
    )
    assert forms(premise)[0] == "The search was unlawful."
    assert is_faithful("The search was unlawful.", [premise])
