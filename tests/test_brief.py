"""One judgment in, a brief out."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kpa_lib as kpa
from kpa_lib.analysis.citations import citation
from kpa_lib.methods.default.brief.cuts import may_drop_aside, may_drop_ending, may_drop_opening
from kpa_lib.methods.default.brief.wording import TAGS, excerpts
from kpa_lib.sentences import words
from kpa_lib.views.outline import as_text

pytestmark = pytest.mark.core

JUDGMENT = Path(__file__).parents[1] / "data" / "judgments" / "halvern_v_norland.txt"
VOICE = ["document", "speaker", "complaint", "opinion"]


@pytest.fixture(scope="module")
def premises():
    return kpa.read_judgments(JUDGMENT)


@pytest.fixture(scope="module")
def result(premises):
    return kpa.analyze(premises)


def assert_is_brief(result):
    """Each key point is cut from one premise, and counts only its own speaker under its own complaint."""
    points, matches = result.key_points.set_index("key_point_id"), result.matches.set_index("premise_id")
    voices = matches.reindex(columns=VOICE).astype(object).fillna("")
    matched = matches[matches["key_point_id"].notna()]
    sources = points["source_id"][matched["key_point_id"]]
    assert (voices.loc[matched.index].to_numpy() == voices.loc[sources].to_numpy()).all()
    assert points["count"].to_dict() == matched["key_point_id"].value_counts().to_dict()
    assert matches["key_point_id"][points["source_id"]].tolist() == points.index.tolist()
    assert set(matches["relation"][points["source_id"]]) == {"states"}
    assert set(matched["relation"]) <= {"states", "supports"}
    assert matches["relation"].notna().equals(matches["key_point_id"].notna())
    for text, source in zip(points["text"], matches["text"][points["source_id"]], strict=True):
        added = set(words(text.lower())) - set(words(source.lower()))
        assert all(re.match("the$|applicant|first|second|third|fourth|fifth", word) for word in added)


def test_a_judgment_gives_each_sides_points_and_the_courts_reasons(result):
    assert_is_brief(result)
    points = result.key_points
    assert {"applicant", "government", "court"} <= set(points["speaker"])
    assert points["brief_order"].tolist() == list(range(1, len(points) + 1))
    assert (points["count"] == 1).any() and (result.matches["relation"] == "supports").any()
    assert not points["text"].str.contains("declared admissible|EUR|ill-founded|submitted that").any()


def test_a_brief_is_printed_under_its_citation_complaints_and_speakers():
    sample = kpa.load_sample()
    result = kpa.analyze(sample[sample["case"] == "S.K. v. Dravonia"])
    lines = repr(result).splitlines()
    assert lines[2] == "S.K. v. Dravonia, no. 90404/15, 19 November 2019 (29 premises)"
    assert [line for line in lines[3:] if line[:1].isalpha()] == [
        "Article 8: violation",
        "Article 14: not examined",
    ]
    speakers = [line.strip() for line in lines if re.match(r"  \w", line)]
    assert speakers[:2] == ["Applicant", "Government"] and "Court" in speakers
    assert sum(line.startswith("    § ") for line in lines) == len(result.key_points)
    assert "Article 8: violation" in result._repr_html_()


@pytest.mark.parametrize(
    ("complaint", "article", "heading"),
    [
        (
            "ALLEGED VIOLATION OF ARTICLE 1 OF PROTOCOL No. 1 TO THE CONVENTION",
            "",
            "Article 1 of Protocol No. 1",
        ),
        ("ALLEGED VIOLATIONS", "8", "Article 8"),
        ("ALLEGED BREACH OF ARTICLE 8 (art. 8)", "8", "Article 8"),
        ("THE GOVERNMENT’S PRELIMINARY OBJECTION", None, "The Government’s preliminary objection"),
        (
            "The applicant complained of the search, which read:",
            "8, P1-1",
            "Article 8 and Article 1 of Protocol No. 1",
        ),
    ],
)
def test_a_complaints_heading_is_plain(complaint, article, heading):
    table = pd.DataFrame({"text": ["The search was unlawful."], "position": 1, "outcome": "violation"})
    assert f"\n{heading}: violation\n" in repr(
        kpa.analyze(table.assign(complaint=complaint, article=article))
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"application_no": "1/11", "date": pd.Timestamp("2014-05-03")}, "A v. B, no. 1/11, 3 May 2014"),
        ({"application_no": "1/11, 2/11", "date": pd.NaT}, "A v. B, nos. 1/11 and 2/11"),
        ({"application_no": "1/11, 2/11, 3/11"}, "A v. B, nos. 1/11 and 2 others"),
        ({"case": None, "document": "smith.pdf"}, "smith.pdf"),
    ],
)
def test_a_citation_has_what_is_known(cells, expected):
    assert citation(pd.Series({"case": "A v. B"} | cells)) == expected


def test_a_shorter_brief_keeps_the_most_important_points(premises, result):
    def chosen(**options):
        return set(kpa.analyze(premises, **options).key_points["source_id"])

    broad, fine = (chosen(method=kpa.ClaimSelection(granularity=one)) for one in ("broad", "fine"))
    assert chosen(max_key_points=2) < chosen(max_key_points=5) < set(result.key_points["source_id"])
    assert broad < set(result.key_points["source_id"]) < fine


def test_one_sentence_said_by_both_sides_counts_for_each():
    text = "The search of the applicant’s home had been ordered by a prosecutor and not by a judge."
    table = pd.DataFrame({"text": text, "speaker": ["applicant", "government"], "position": [1, 2]})
    assert kpa.analyze(table).key_points[["speaker", "count"]].to_numpy().tolist() == [
        ["applicant", 1],
        ["government", 1],
    ]


@settings(max_examples=10)
@given(st.integers(0, 99), st.floats(0.1, 1), st.sets(st.sampled_from([*VOICE, "paragraph", "outcome"])))
def test_any_part_of_a_judgment_gets_a_brief_whatever_the_order_of_its_rows(premises, seed, share, hidden):
    shuffled = premises.sample(frac=share, random_state=seed).drop(columns=list(hidden))
    result, ordered = kpa.analyze(shuffled), kpa.analyze(shuffled.sort_values("position"))
    assert_is_brief(result)
    assert len(result.key_points) and result.key_points.equals(ordered.key_points)
    assert repr(result) == repr(ordered)


def test_the_facts_and_just_satisfaction_are_no_points():
    result = kpa.analyze(kpa.read_judgments(JUDGMENT, all_sentences=True))
    matched = result.matches.dropna(subset="key_point_id")
    assert set(matched["section"]) <= {"law", "separate opinion"} and "41" not in set(matched["article"])


@pytest.mark.parametrize(
    ("positions", "note"),
    [
        (["clerk", "judge", "clerk"], []),
        ([1, None, 3], ["`position` is no number in 1 of 3 rows"]),
        ([1, 1, -1], ["`position` is the same for different premises"]),
    ],
)
def test_a_position_that_is_no_order_gives_no_brief(positions, note):
    texts = ["The trial took too long.", "The proceedings were too long.", "The trial took too long."]
    result = kpa.analyze(pd.DataFrame({"text": texts, "position": positions}))
    assert "brief_order" not in result.key_points and result.key_points["count"].tolist() == [3]
    assert re.findall("since (.*?)\\. ", " ".join(result.settings["notes"])) == note


def test_only_a_group_of_one_document_gets_a_brief():
    sample = kpa.load_sample()
    result = kpa.analyze(sample.assign(alone=sample["state"] == "Ardenia"), by="alone")
    assert result.key_points["brief_order"].notna().equals(result.key_points["alone"])
    assert "Halvek v. Ardenia, no. 90101/12, 15 March 2016 · True" in as_text(result, None)


def test_a_threshold_changes_the_support_and_not_the_points(result):
    strict, loose = result.with_threshold(1), result.with_threshold("loose")
    assert strict.key_points["text"].equals(loose.key_points["text"])
    assert set(strict.key_points["count"]) == {1} and loose.coverage > result.coverage
    assert_is_brief(loose)


def test_editing_a_brief_keeps_its_premises(result):
    first, second, third = result.key_points.query("speaker == 'court'")["key_point_id"][:3]
    edited = kpa.revise(result, rename={first: "My words."}, merge=[[first, second]], drop=[third])
    counts, point = result.key_points.set_index("key_point_id")["count"], edited.key_points
    assert point.set_index("text")["count"]["My words."] == counts[first] + counts[second]
    assert len(edited.key_points) == len(result.key_points) - 2 and "My words." in repr(edited)


def test_points_of_two_speakers_cannot_be_merged(result):
    first_of_each = result.key_points.drop_duplicates("speaker")["key_point_id"].tolist()
    with pytest.raises(ValueError, match="one speaker and one complaint"):
        kpa.revise(result, merge=[first_of_each[:2]])


def test_a_finding_that_the_next_sentence_limits_is_not_the_main_point():
    texts = [
        "The applicant’s detention was justified under Article 5 § 1 (e) from May 2013 onwards.",
        "In contrast, it was not justified before that date.",
        "The prison was not an institution suitable for the detention of mental health patients.",
    ]
    table = pd.DataFrame(
        {"text": texts, "position": [1, 2, 3], "paragraph": [34, 34, 35], "speaker": "court"}
    )
    assert "was justified" not in kpa.analyze(table, max_key_points=1).key_points["text"][0]


def test_a_real_judgment_of_a_partial_violation_is_not_briefed_by_the_lawful_part(data_dir):
    result = kpa.analyze(kpa.read_judgments(data_dir / "judgments" / "001-174968.txt"))
    reasons = result.key_points.query("speaker == 'court'")["text"]
    assert reasons.str.contains("not been remanded").any() and not reasons.str.contains("was justified").any()


def test_a_kept_key_point_stands_apart_from_the_brief():
    sample, own = kpa.load_sample(), "The applicant waived his right to a lawyer."
    result = kpa.analyze(sample[sample["state"] == "Estmark"], kpa.ClaimSelection(keep=own), max_key_points=4)
    assert len(result.key_points) == 4 and result.key_points.set_index("text")["count"][own] >= 1
    assert own in repr(result).partition("Your key points")[2]


def test_a_brief_survives_saving_and_a_table_on_disk(premises, result, tmp_path):
    result.save(tmp_path / "brief.json")
    assert repr(kpa.load_analysis(tmp_path / "brief.json")) == repr(result)
    premises.rename(columns={"position": "Position", "complaint": "COMPLAINT"}).to_csv(
        tmp_path / "premises.csv", index=False
    )
    assert repr(kpa.analyze(kpa.read_premises(tmp_path / "premises.csv"))) == repr(result)


@pytest.mark.parametrize(
    ("speaker", "sentence", "allowed"),
    [
        ("court", "The Court further notes, in this connection, that | the order was late.", True),
        ("court", "In view of the above, | the Court cannot accept the argument.", True),
        ("court", "As to the argument that it was late, the Court finds that | it was not.", True),
        ("government", "The Government contested that argument and submitted that | it was lawful.", True),
        ("applicant", "She maintained that the search was unlawful and that | no judge ordered it.", True),
        ("judge", "In my view | the search was lawful.", True),
        ("court", "The Court is not persuaded that | the order was late.", False),
        ("court", "The Court cannot accept that | the order was late.", False),
        ("court", "The Court cannot accept that the order was late and that | it was void.", False),
        ("court", "The Court notes the Government’s argument that | the order was late.", False),
        ("court", "The Court notes that the Government argued that | the order was late.", False),
        ("court", "The Regional Court found that | the order was late.", False),
        ("court", "It held that | the order was late.", False),
        ("court", "According to the Government, | the order was late.", False),
        ("court", "If no judge orders it, | a search is unlawful.", False),
        ("court", "Where there is no warrant, the Court considers that | a search is unlawful.", False),
        ("court", "As regards the second applicant, | the search was lawful.", False),
        ("government", "The Government denied that | the search was unlawful.", False),
        ("government", "The Government disputed that | the search was unlawful.", False),
        ("applicant", "The applicant contested the Government’s claim that | he had been heard.", False),
        ("court", "In Smith the Court found that | the order was late.", False),
        ("court", "While it is true that | the order was late, it was valid.", False),
        ("court", "However | clear a law may be, it needs interpreting.", False),
        ("court", "In view of the charges and | the risk of flight, the order was justified.", False),
        ("government", "The Government argued that | it was late and asked the Court to reject it.", False),
        ("court", "The Court finds no reason why a status, be it, | married, should not count.", False),
        ("court", "There was no doubt under the law as it stood that | it was a crime.", False),
        ("government", "Since | the courts had been right, the complaint was unfounded.", False),
        ("applicant", "The applicants have doubts, but | the Court accepts the aim.", False),
        ("", "In Smith, | the Court approved the plan.", False),
        ("court", "During his time in prison, | he was not treated.", False),
        ("court", "In that case | the Court found that the State had no funds.", False),
        ("court", "As regards the complaint under Article 5, | he is no longer a victim.", False),
        ("third_party", "Other than in those cases, | there should be no restriction.", False),
        ("applicant", "He pointed out that | it was late, that the reasons were missing.", False),
        ("", "The appellant submits that | the contract was void.", False),
    ],
)
def test_only_the_speakers_own_affirming_words_may_be_dropped(speaker, sentence, allowed):
    assert may_drop_opening(*sentence.split(" | "), speaker) == allowed


@pytest.mark.parametrize(
    ("sentence", "allowed"),
    [
        ("The search was unlawful, | since no judge had ordered it.", True),
        ("The search was not lawful | within the meaning of Article 8.", True),
        ("A search is lawful | only if a judge orders it.", False),
        ("A search is lawful, | provided that a judge orders it.", False),
        ("The search was lawful, | but it was not necessary.", False),
        ("He was not dismissed | because of his opinions.", False),
        ("There was no remedy | which could have secured his release.", False),
        ("The claim was late | in respect of the first period.", False),
        ("He was set conditions | which he could never meet.", False),
        ("The search of his home, | without a warrant, had been unlawful.", False),
        ("He could foresee, to a reasonable degree, | the consequences.", False),
        ("It struck a balance between his interest in speaking | and hers in her name.", False),
        ("It interfered with the rights protected | under Article 8.", False),
        (
            "There has been no violation of Article 8 | of the Convention (1) with respect to the orders.",
            False,
        ),
        ("It is an abuse if it misleads | and no reason is given.", False),
        ("Leave could be refused if no other way | – such as an escort – could be found.", False),
        ("The fact that he could not sue, | because the law barred it, was unjust.", False),
        ("It will examine that complaint and, | in particular, the search.", False),
        ("It served security, public safety | and the rights of others.", False),
        ("He showed the letter to nobody | – apart from one officer.", False),
        ("Custody was given to Anna | and Peter.", False),
        ("It fitted the facts, the gravity of the offence | at issue and his record.", False),
        ("He had not been heard | by a judge.", False),
    ],
)
def test_an_ending_stays_if_it_limits_the_rest(sentence, allowed):
    assert may_drop_ending(*sentence.split(" | ")) == allowed


def test_an_aside_stays_if_it_is_a_condition_or_another_voice():
    asides = ["like the Chamber,", "unless he consents,", "according to the Government,", "but not the son,"]
    assert [may_drop_aside(aside, "court") for aside in asides] == [True, False, False, False]


@pytest.mark.parametrize(
    ("earlier", "expected"),
    [
        ("The second applicant was arrested.", "The second applicant’s letters had been opened."),
        ("The applicants were arrested.", "His letters had been opened."),
        ("The applicant sued Mr Grey.", "His letters had been opened."),
        ("The defendant was arrested.", "His letters had been opened."),
    ],
)
def test_a_pronoun_becomes_the_applicant_who_was_last_named(earlier, expected):
    assert (
        excerpts("His letters had been opened.", np.full((5, len(TAGS)), 5.0), "applicant", earlier)[0]
        == expected
    )


@pytest.mark.parametrize(
    "ending", [" of", " of the Convention, and", ", which reads as follows:", " and which reads:"]
)
def test_a_line_does_not_end_on_words_that_lead_on(ending):
    text = f"The search breached Article 8{ending}"
    tags = np.tile([5.0, 0, 0, 0, 0], (len(text.split()), 1))
    assert excerpts(text, tags, "applicant", "")[0] == "The search breached Article 8."


def test_every_real_judgment_of_the_corpus_gets_a_brief(data_dir):
    result = kpa.analyze(kpa.load_echr())
    assert_is_brief(result)
    assert result.key_points["document"].nunique() == 42
    assert result.key_points["text"].str.split().str.len().median() <= 25


def test_a_real_judgment_has_its_separate_opinions_apart(data_dir):
    result = kpa.analyze(kpa.read_judgments(data_dir / "documents" / "hudoc_001-175180.docx"))
    assert_is_brief(result)
    points = result.key_points
    opinions = points["opinion"].value_counts()
    assert len(opinions) == 3 and opinions.max() <= 2 and points["opinion"].notna().is_monotonic_increasing
    assert {"applicant", "government", "court"} <= set(points["speaker"])


@pytest.mark.parametrize("name", ["us_opinion.txt", "uk_tna_test1.docx"])
def test_a_real_judgment_of_another_court_gets_a_brief(data_dir, name):
    result = kpa.analyze(kpa.read_judgments(data_dir / "documents" / name))
    assert_is_brief(result)
    assert 8 <= len(result.key_points) <= 22
