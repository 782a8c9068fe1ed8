import pytest

from kpa_lib.claims import claims
from kpa_lib.sources.judgments.mining import argument_scores, is_premise
from kpa_lib.sources.judgments.sections import find_sections
from kpa_lib.sources.judgments.speakers import speakers
from kpa_lib.sources.judgments.structure import parse

OPENING = [
    "PROCEDURE",
    "The Norlandic Government (“the Government”) were represented by their Agent.",
    "Third-party comments were received from the Ostravian Government and from Free Press Watch, which had "
    "been given leave to intervene.",
    "THE LAW",
    "I. ALLEGED VIOLATION OF ARTICLE 8 OF THE CONVENTION",
]
ENDING = ["FOR THESE REASONS, THE COURT", "Holds that there has been a violation."]
STATISTICS = "In 2030 the courts had granted 98% of 4,100 requests for a warrant, and had refused only 82."
REASONING = "The Court notes that no judge reviewed the search."


def read(*blocks, ending=ENDING):
    """For each sentence of the law, its speaker and whether it is a premise."""
    sentences = parse(find_sections([*OPENING, *blocks, *ending]))
    speaking = speakers(sentences)
    rows = zip(sentences, speaking, argument_scores(sentences), strict=True)
    return [(row[1], is_premise(*row)) for row in rows if row[0].section == "law"]


def who(*blocks, **options):
    return [speaker for speaker, _ in read(*blocks, **options)]


@pytest.mark.parametrize("heading", ["A. Merits", "A. The Court’s assessment", "A. The applicant"])
@pytest.mark.parametrize(
    ("sentence", "speaker"),
    [
        ("The Government submitted that the search was lawful.", "government"),
        (
            "As to whether it was “necessary”, the Government, citing the Act, argued that it was.",
            "government",
        ),
        ("The applicant claimed EUR 900 for costs incurred before the domestic courts.", "applicant"),
        ("In the Government’s view, the search was lawful.", "government"),
        ("The Government have further contended that the search was lawful.", "government"),
        ("In this connection the applicant company pointed out that it had no remedy.", "applicant"),
        ("The Court notes that the Government argued that the search was lawful.", "court"),
        ("While the Government argued that it was lawful, the Court sees no basis for it.", "court"),
        ("The third party, Open Doors, submitted that such searches were common.", "third_party"),
        ("Free Press Watch submitted that such searches were common.", "third_party"),
        ("The Ostravian Government argued that States needed such powers.", "third_party"),
        ("The Norlandic Government argued that States needed such powers.", "government"),
    ],
)
def test_a_frame_outranks_heading_and_model(heading, sentence, speaker):
    assert who(heading, sentence) == [speaker]


@pytest.mark.parametrize(
    "sentence",
    [
        "The applicant was arrested on the next day.",
        "The Government have not shown that the remedy was effective.",
        "The applicant did not claim that the law was unclear.",
        "As the Government submitted, the search had a basis in law.",
        "On 3 May 2031 the applicant complained to the prosecutor.",
        "In that case, the Commission found that the search was lawful.",
    ],
)
def test_the_court_may_speak_of_others(sentence):
    assert who("A. The Court’s assessment", REASONING, sentence) == ["court", "court"]


@pytest.mark.parametrize(
    ("heading", "speaker"),
    [
        ("Free Press Watch", "third_party"),
        ("The Ostravian Government", "third_party"),
        ("Submissions of the third-party interveners", "third_party"),
        ("The Chamber judgment", "earlier_body"),
        ("The applicants’ submissions", "applicant"),
        ("The respondent Government", "government"),
    ],
)
def test_a_heading_names_the_speaker(heading, speaker):
    blocks = ["1. The Government", "The Government denied that.", f"2. {heading}", STATISTICS]
    assert who("A. The parties’ submissions", *blocks) == ["government", speaker]


def test_a_heading_that_shares_a_word_with_an_intervener_is_not_theirs():
    assert who("A. Free access to a court", "It follows that there was an interference.") == ["court"]


def test_the_government_are_the_intervener_only_under_a_states_heading():
    reply = "The Government submitted that such searches were rare."
    assert who("A. The Ostravian Government", reply) == ["third_party"]
    assert who("A. Free Press Watch", reply) == ["government"]


@pytest.mark.parametrize("heading", ["A. Merits", "A. The parties’ submissions"])
def test_a_speaker_lasts_until_something_changes_it(heading):
    blocks = ["1. The applicant argued that warrants were a formality.", f"2. {STATISTICS}"]
    assert who(heading, *blocks, f"3. {REASONING}") == ["applicant", "applicant", "court"]


@pytest.mark.parametrize("name", ["The Chamber", "The Commission", "The Delegate of the Commission"])
def test_an_earlier_body(name):
    recounted = f"{name} considered that the search had been unlawful. No judge had approved it."
    assert who(recounted, REASONING) == ["earlier_body", "earlier_body", "court"]


def test_a_list_belongs_to_whoever_opens_it():
    items = ["i. the applicant claimed damages too late;", "ii. the applicant failed to exhaust remedies."]
    assert who("The Government argue that it is inadmissible for two reasons:", *items) == ["government"] * 3


def test_an_old_decision_in_the_present_tense():
    assert who(
        "The Government argue that the applicant did not use the remedies open to her.",
        "In this connection they refer to a ruling which granted damages for a similar search.",
        "Mrs Venn replies that the ruling stands alone.",
        "The Commission recalls that only effective remedies have to be tried.",
        ending=["For these reasons, the Commission, unanimously,", "DECLARES THE APPLICATION ADMISSIBLE."],
    ) == ["government", "government", "applicant", "court"]


def test_a_separate_opinion_is_the_judges_and_keeps_its_frames():
    opinion = ["DISSENTING OPINION OF JUDGE EK", "The Government argued that it was lawful, and I agree."]
    assert speakers(parse(find_sections([*OPENING, REASONING, *ENDING, *opinion])))[-1] == "judge"
    assert claims("The judge held that the search was lawful.")[0].speaker is None


def test_submissions_and_rulings_are_premises():
    found = read(
        "The Government objected that the application was late.",
        "The applicant disagreed.",
        "The Court dismisses the objection.",
        "The applicant complained that the search had breached Article 8, which reads as follows:",
        "The Government contested that argument.",
        "There has accordingly been a violation of Article 8.",
        "II. APPLICATION OF ARTICLE 41 OF THE CONVENTION",
        "The applicant claimed EUR 9,000.",
        "The Government made no comment.",
        "The Court awards EUR 6,000.",
        "It rejects the remainder of the claim.",
    )
    assert [kept for _, kept in found] == [True] * 10


def test_stubs_quotations_and_citations_are_not_premises():
    found = read(
        "The applicant complained of the search. She relied on Article 8, which reads as follows:",
        "“Everyone has the right to respect for his private and family life.”",
        "She also invoked Article 13 of the Convention.",
        "See Venn v. Norland, no. 1/30, § 4, where there has been a violation.",
    )
    assert [kept for _, kept in found] == [True, False, False, False, False]


@pytest.mark.parametrize(
    "fragment", [", ", "The Court, ", "In ", "Aa ", "leave ", "reads ", "a", "been a ", " (", "Government "]
)
def test_long_runs_take_linear_time(fragment):
    run = fragment * (90_000 // len(fragment))
    blocks = [f"A. {run.upper()}X", f"The applicant argued that {run}x:", f"The Court notes {run}x."]
    assert who(*blocks) == ["applicant", "court"]
