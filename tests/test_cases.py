"""A judgment read as a case: its details, sections, numbers, complaints and holdings."""

import json
import random
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import kpa_lib as kpa
from kpa_lib.sources.judgments.formats import read_paragraphs

BUNDLED = Path(__file__).parents[1] / "data" / "judgments"
HALVERN = BUNDLED / "halvern_v_norland.txt"
OPENING = "The European Court of Human Rights (First Section), sitting as a Chamber composed of:"
CLOSING = "FOR THESE REASONS, THE COURT"
REASONS = [
    "The Court considers that the search was not necessary in a democratic society.",
    "It follows that the applicant had no safeguard against abuse.",
    "That argument cannot be accepted, because the statute requires a warrant.",
]

pytestmark = pytest.mark.filterwarnings(
    "ignore:.*(no sentence that reads|no finding on|no operative prov|in English)"
)


def as_table(*judgments):
    return pd.DataFrame({"body": ["\n".join(blocks) for blocks in judgments]})


def cells(table, *columns):
    return table[list(columns)].astype(object).where(table.notna(), None).to_numpy().tolist()


def read(*blocks):
    return kpa.read_judgments(as_table(blocks), text="body", all_sentences=True)


def holdings(*items):
    return kpa.read_holdings(as_table([OPENING, "THE LAW", REASONS[0], *items]), text="body")


def found(table, words, *columns):
    (row,) = cells(table[table["text"].str.contains(words, regex=False)], *columns)
    return row


@pytest.mark.parametrize(
    ("front", "details"),
    [
        (
            "CASE OF VENN v. NORLAND|(Application no. 1234/11)|JUDGMENT|STRASBOURG|3 May 2014|FINAL|"
            f"03/08/2014|{OPENING}",
            ["Venn v. Norland", "1234/11", "2014-05-03", "Norland"],
        ),
        (
            "CASE OF R.V. AND MCKAY GMBH|v. THE UNITED KINGDOM (No. 2)|(Applications nos. 1/11, 2/11|"
            "and 3/12)|JUDGMENT"
            "|(Merits)|STRASBOURG|03 May 2014|In the case of R.V. and McKay GmbH v. the "
            f"United Kingdom,|{OPENING}",
            [
                "R.V. and McKay GmbH v. the United Kingdom (no. 2)",
                "1/11, 2/11, 3/12",
                "2014-05-03",
                "United Kingdom",
            ],
        ),
        (
            f"CASE OF İPEK v. BOSNIA AND HERZEGOVINA, CROATIA AND SERBIA|JUDGMENT|{OPENING}",
            [
                "İpek v. Bosnia and Herzegovina, Croatia and Serbia",
                None,
                None,
                "Bosnia and Herzegovina, Croatia, Serbia",
            ],
        ),
        (
            f"In the case of Venn v. Norland (1),|{OPENING}|PROCEDURE|1. The case was "
            "referred on 2 May 1995. It "
            "originated in an application (no. 1234/93) against Norland lodged with the Commission in 1993.",
            ["Venn v. Norland", "1234/93", "1996-06-04", "Norland"],
        ),
        (
            "FIRST SECTION|DECISION|Application no. 1234/11|Ada VENN and Bo EK|against the "
            "Netherlands|The European "
            "Court of Human Rights (First Section), sitting on 13 May 2014 as a Committee composed of:",
            ["Venn and Ek v. the Netherlands", "1234/11", "2014-05-13", "Netherlands"],
        ),
        (
            "AS TO THE ADMISSIBILITY OF|Application No. 1234/91 by Ada McVENN, Bo EK and Cy "
            "HOLT against Norland|"
            "The European Commission of Human Rights (First Chamber) sitting in private on 2 "
            "May 1994, being present:",
            ["McVenn and Others v. Norland", "1234/91", "1994-05-02", "Norland"],
        ),
        (
            "DECISION|Applications nos. 1/11 and 2/12|Ada VENN against Norland|and Bo EK against Norland|The "
            "European Court of Human Rights, sitting on 3 April and 3 May 2018 as a Chamber composed of:",
            ["Venn and Ek v. Norland", "1/11, 2/12", "2018-05-03", "Norland"],
        ),
        (
            "The European Commission of Human Rights sitting in private on 3 March 1986;|Having regard to "
            "the application introduced on 5 June 1984 by H.K. against Norland and registered as No. 1/84;",
            ["H.K. v. Norland", "1/84", "1986-03-03", "Norland"],
        ),
    ],
)
def test_details(front, details):
    closing = ["Done in English, and delivered in Strasbourg, on 4 June 1996."] * (details[2] is not None)
    table = read(*front.split("|"), "THE LAW", REASONS[0], CLOSING, "Holds that it is so.", *closing)
    table["date"] = table["date"].dt.strftime("%Y-%m-%d")
    assert cells(table.drop_duplicates("case"), "case", "application_no", "date", "state") == [details]


def test_the_other_applications_are_found_in_the_appendix():
    cover = [
        "CASE OF VENN AND OTHERS v. NORLAND",
        "(Applications nos. 1/11 and 2 others)",
        "JUDGMENT",
        OPENING,
    ]
    listed = ["APPENDIX", "1/11", "03/05/2011", "2/12", "see Ek v. Norland, no. 9/03, § 4", "3/12"]
    table = read(*cover, "THE LAW", REASONS[0], CLOSING, "Holds that it is so.", *listed)
    assert set(table["application_no"]) == {"1/11, 2/12, 3/12"}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("there has been a violation of Articles 6 § 1 and 8", "6 violation; 8 violation"),
        ("there has been a violation of Article 6 §§ 1 and 3 (c)", "6 violation"),
        ("there has been no breach of Article 1 (P1-1)", "P1-1 no violation"),
        ("there has been a violation of Article 14 taken together with Article 8", "8, 14 violation"),
        (
            "there has been no violation of Article 8, alone or in conjunction with Article 14",
            "8, 14 no violation; 8 no violation",
        ),
        (
            "there has been a violation of Article 6 and of Article 13 read with Article 1 of Protocol No. 1",
            "6 violation; 13, P1-1 violation",
        ),
        ("there has been a violation of Article 11 read in the light of Article 9", "11 violation"),
        (
            "there has been a violation of Article 13 in respect of the violations of Article 2",
            "13 violation",
        ),
        (
            "there has been a violation of Article 3 as regards the cell and of Article 8 as regards visits",
            "3 violation; 8 violation",
        ),
        (
            "there has been a violation of Article 2 in its substantive limb and no "
            "violation in its procedural limb",
            "2 violation; 2 no violation",
        ),
        (
            "there has been a violation of Article 5 by Norland, but not by Sudland",
            "5 violation; 5 no violation",
        ),
        (
            "there has been a violation of Article 6 in that the appeal was declared inadmissible",
            "6 violation",
        ),
        ("the applicant’s removal would not give rise to a violation of Article 3", "3 no violation"),
        ("the non-enforcement of the order constituted a breach of Article 8", "8 violation"),
        ("the respondent State has failed to comply with its obligations under Article 34", "34 violation"),
        (
            "it is not necessary to examine whether there has been a violation of Article 13",
            "13 not examined",
        ),
        (
            "no separate issue arises under Article 13 as regards the complaint under Article 3",
            "13 not examined",
        ),
        ("a separate examination of the complaint under Article 13 is not called for", "13 not examined"),
        ("the detention did not violate Article 5", "5 no violation"),
        ("the refusal, which was not prescribed by law, violated Article 11", "11 violation"),
        ("there was a practice contrary to Articles 2 and 3", "2 violation; 3 violation"),
        ("it has not been established that there has been a violation of Article 14", "14 no violation"),
        ("there has been no breach of Articles 5 and 14 (art. 14+5) taken together", "5, 14 no violation"),
        ("the applicant may claim to be a victim of a violation of Article 3", ""),
        (
            "Article 13 need not be examined, in view of the finding of a violation of Article 6",
            "13 not examined",
        ),
        ("it has no jurisdiction to consider the complaint under Article 2", "2 inadmissible"),
        ("the finding of a violation constitutes sufficient just satisfaction", ""),
        ("the respondent State must remedy the violation of Article 6", ""),
    ],
)
def test_findings(words, expected):
    table = holdings(CLOSING, f"1. Holds that {words};")
    assert "; ".join(table["article"] + " " + table["outcome"]) == expected


@pytest.mark.parametrize("separator", ["|", " "])
def test_votes_and_sub_items(separator):
    items = [
        "FOR THESE REASONS, THE COURT, UNANIMOUSLY,",
        "1. Dismisses the Government’s objection;",
        "2. Declares the complaint under Article 8 admissible and the remainder inadmissible;",
        "3. Holds, in respect of the first applicant,",
        "(a) by six votes to one, that there has been a violation of Article 8;",
        "(b) that there has been no violation of that provision as regards the letters;",
        "4. Decides, by a majority, to strike the second application out of its list under Article 37;",
        "5. Holds that the respondent State is to pay EUR 500.",
    ]
    table = holdings(*separator.join(items).split("|"))
    assert list(table) == ["document", "article", "outcome", "vote", "text"]
    assert cells(table, "article", "outcome", "vote") == [
        ["8", "admissible", "unanimously"],
        [None, "inadmissible", "unanimously"],
        ["8", "violation", "by six votes to one"],
        ["8", "no violation", "unanimously"],
        [None, "struck out", "by a majority"],
    ]
    assert table["text"][2].startswith("Holds, in respect of the first applicant, by six votes")


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        (OPENING, "|For these reasons, the Court, unanimously,|Declares the application inadmissible."),
        (OPENING, " For these reasons, the Court unanimously Declares the application inadmissible."),
        (OPENING, "|Now therefore the Court|unanimously|DECLARES THIS APPLICATION INADMISSIBLE"),
        (
            "The European Court of Human Rights, taking its decision in plenary session, and composed of:",
            "|For these reasons,|THE COURT,|Unanimously,|(i) Declares the application inadmissible;",
        ),
    ],
)
def test_opening_and_closing_formulas(opening, closing):
    blocks = f"{opening}|AS TO THE LAW|1. {REASONS[0]}{closing}".split("|")
    table = read(*blocks)
    assert cells(table[table["section"] == "law"], "text", "outcome") == [[REASONS[0], "inadmissible"]]
    assert cells(kpa.read_holdings(as_table(blocks), text="body"), "outcome", "vote") == [
        ["inadmissible", "unanimously"]
    ]


def test_a_vote_may_stand_before_its_verb():
    table = holdings(
        "For these reasons, the Commission unanimously DECLARES INADMISSIBLE the complaint about the search "
        "and by a majority DECLARES ADMISSIBLE the remainder."
    )
    assert cells(table, "outcome", "vote") == [
        ["inadmissible", "unanimously"],
        ["admissible", "by a majority"],
    ]


def test_a_judgment_without_findings_is_named():
    with pytest.warns(UserWarning, match="row 1 has no operative provisions"):
        assert kpa.read_holdings(as_table(REASONS), text="body").empty


def test_complaints_take_their_articles_and_outcomes():
    table = read(
        *[
            OPENING,
            "THE LAW",
            "I. THE GOVERNMENT’S PRELIMINARY OBJECTION",
            "1. The Court dismisses the objection.",
        ],
        *[
            "II. ALLEGED VIOLATION OF ARTICLE 3 AS TO THE CELL",
            "2. The cell was small. There has therefore been a violation of Article 3.",
        ],
        *[
            "III. ALLEGED VIOLATION OF ARTICLE 3 AS TO THE VAN",
            "3. The van was not. It follows (see paragraph 2) that this complaint must be rejected.",
        ],
        *["IV. Alleged violation of Articles 14 and 8 of the Convention", "4. Both are invoked."],
        *[
            "A. Article 8",
            "5. The letters were read.",
            "B. Article 14",
            "6. The treaty provides:",
            "ARTICLE 1",
        ],
        *["“Discrimination means any distinction.”", "7. Nobody was treated better."],
        *[
            "V. APPLICATION OF ARTICLE 41",
            "8. The Court awards EUR 5 for the violation it has found.",
            CLOSING,
        ],
        "Holds that there has been a violation of Articles 3 and 8 and no violation of Article 14.",
    )
    assert found(table, "dismisses", "complaint", "outcome") == [
        "THE GOVERNMENT’S PRELIMINARY OBJECTION",
        None,
    ]
    assert found(table, "Nobody", "complaint") == ["Article 14"]
    for words, expected in {
        "cell was": ["3", "violation"],
        "van was": ["3", "inadmissible"],
        "Both": ["8, 14", "mixed"],
        "letters": ["8", "violation"],
        "Nobody": ["14", "no violation"],
        "awards": ["41", None],
        "Holds": [None, None],
    }.items():
        assert found(table, words, "article", "outcome") == expected


def test_each_complaint_of_a_partial_decision_ends_its_own_way():
    table = read(
        *[OPENING, "THE LAW", "1. The applicant complained under Article 5 of her detention."],
        "The Court concludes that this complaint is not manifestly ill-founded.",
        "2. She complained under Article 6 of the delay.",
        "The Court considers it necessary to give notice of this part of the application.",
        "3. She complained under Article 6 of bias.",
        "The Court finds that this complaint is manifestly ill-founded.",
        "For these reasons, the Court unanimously",
        "Declares the complaint about the detention admissible and the remainder inadmissible.",
    )
    assert cells(table.dropna(subset="complaint").drop_duplicates("complaint"), "article", "outcome") == [
        ["5", "admissible"],
        ["6", None],
        ["6", "inadmissible"],
    ]


def test_a_short_decision_states_its_complaint_before_the_law():
    complaint = "The applicant complained under Article 8 of the Convention."
    table = read(
        *[
            OPENING,
            "SUBJECT MATTER OF THE CASE",
            f"1. {complaint}",
            "THE COURT’S ASSESSMENT",
            f"2. {REASONS[0]}",
        ],
        *["For these reasons, the Court, unanimously,", "Declares the application inadmissible."],
    )
    assert found(table, REASONS[0], "complaint", "article", "outcome") == [complaint, "8", "inadmissible"]


def test_states_may_be_on_either_side():
    table = read(
        *[
            "In the case of Norland v. Sudland,",
            OPENING,
            "THE LAW",
            "1. The applicant Government argued that it was so.",
        ],
        *[
            "2. The respondent Governments replied that it was not.",
            "3. The Norlandic Government argued that it was.",
        ],
    )
    assert table["speaker"].dropna().tolist() == ["applicant", "government", "applicant"]


def test_a_decision_without_headings_has_complaints_too():
    first, second = "The applicant complains under Article 6 of the delay.", "She also invokes Article 8."
    table = read(
        "The European Commission of Human Rights sitting in private on 2 May 1994 decides as follows:",
        *["THE LAW", f"1. {first}", "This complaint cannot be declared manifestly ill-founded."],
        *[f"2. {second}", "It follows that this part of the application is manifestly ill-founded."],
        "For these reasons, the Commission, by a majority,",
        *["DECLARES ADMISSIBLE the complaint about the delay;", "DECLARES INADMISSIBLE the remainder."],
    )
    assert found(table, "cannot be", "complaint", "article", "outcome") == [first, "6", "admissible"]
    assert found(table, "It follows", "complaint", "article", "outcome") == [second, "8", "inadmissible"]


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("DISSENTING OPINION OF JUDGE EK|(Translation)", "Dissenting opinion of Judge Ek"),
        (
            "JOINT DISSENTING OPINION OF JUDGES|EK AND O’HOLT|INTRODUCTION",
            "Joint dissenting opinion of Judges Ek and O’Holt",
        ),
        (
            "concurring OPINION of judge ek|JOINED BY JUDGE HOLT",
            "Concurring opinion of Judge Ek joined by Judge Holt",
        ),
    ],
)
def test_an_opinion_is_named(heading, name):
    table = read(
        OPENING, "THE LAW", REASONS[0], CLOSING, "Holds that it is so.", *heading.split("|"), REASONS[2]
    )
    assert cells(table, "opinion")[-2:] == [[None], [name]]
    assert cells(table, "speaker", "complaint", "outcome")[-1] == ["judge", None, None]


@pytest.mark.parametrize(
    ("labels", "numbers"),
    [
        ("1 |2 |3 |4 ", [1, 2, 3, 4]),
        ("(1) |(2) |(3) ", [1, 2, 3]),
        ("1. |(1) |(2) |2. |(1) |(2) |3. ", [1, 1, 1, 2, 2, 2, 3]),
        ("1. |2. |3 |4. ", [1, 2, 3, 4]),
        ("12. |45. |46. |80. |120. ", [12, 45, 46, 80, 120]),
        ("|||47. |||", [None] * 7),
        ("1. |2. :|101. |102. |103. ", [1, 2, 2, 2, 2]),
        ("1. |2. |3. |1. |2. |4. ", [1, 2, 3, 3, 3, 4]),
        ("1. ||2. |||1. |2. |3. ", [1, 1, 2, 2, 2, None, None, None]),
    ],
)
def test_only_a_texts_own_numbers_count(labels, numbers):
    blocks = [
        label.rstrip(":") + REASONS[0][:-1] + (":" if ":" in label else ".") for label in labels.split("|")
    ]
    table = read(*blocks)
    assert [number for (number,) in cells(table, "paragraph")] == numbers
    assert table["text"].str.startswith("The Court").all()


def test_a_paragraph_that_lacks_its_full_stop_is_no_heading():
    table = read(f"38. {REASONS[0]}", "39. The applicant disputed this", f"40. {REASONS[1]}")
    assert table["paragraph"].tolist() == [38, 39, 40]


@pytest.mark.parametrize("form", ["frame", "json", "jsonl", "csv"])
def test_a_table_of_judgments_gives_what_their_files_give(tmp_path, form):
    texts = ["\n".join(read_paragraphs(path)) for path in sorted(BUNDLED.iterdir())]
    texts[0] = texts[0].replace("\n", " " * 140_000 + "\n", 1)  # Past the usual limit of a CSV cell.
    source = pd.DataFrame({"itemid": ["001-1", "001-2"], "full_text": texts, "date": ["a", "b"]})
    if form != "frame":
        text = (
            source.to_csv(index=False)
            if form == "csv"
            else source.to_json(orient="records", lines=form == "jsonl")
        )
        (source := tmp_path / f"cases.{form}").write_text(text, "utf-8")
    table, expected = kpa.read_judgments(source, text="full_text"), kpa.read_judgments(BUNDLED)
    assert cells(table.drop_duplicates("document"), "document", "itemid", "date_input") == [
        ["001-1", "001-1", "a"],
        ["001-2", "001-2", "b"],
    ]
    assert table[expected.columns[3:]].equals(expected[expected.columns[3:]])
    assert set(kpa.read_holdings(source, text="full_text")["document"]) == {"001-1", "001-2"}


def test_a_cell_may_be_a_list_of_paragraphs_and_an_empty_one_is_named():
    source = pd.DataFrame(
        {"text": [np.array(HALVERN.read_text("utf-8").splitlines()), None], "labels": [[3], []]}
    )
    with pytest.raises(ValueError, match="1 of 2 rows:\n  row 2: it holds no sentences"):
        kpa.read_judgments(source, text="text")
    with pytest.warns(UserWarning, match="row 2"):
        table = kpa.read_judgments(source, text="text", skip_unreadable=True)
    assert table["text"].equals(kpa.read_judgments(HALVERN)["text"]) and table["labels"][0] == [3]
    with pytest.raises(ValueError, match="'labels', which holds lists"):
        kpa.analyze(table, by="labels")


def test_an_index_of_ids_names_the_documents():
    source = pd.DataFrame({"Item ID": ["001-1"], "body": [REASONS[2]]}).set_index("Item ID")
    table = kpa.read_judgments(source, text="body", all_sentences=True)
    assert cells(table, "document", "Item ID") == [["001-1", "001-1"]]
    with pytest.raises(ValueError, match="001-1: it is HTML"):
        kpa.read_judgments(source.assign(body=f"<p>{REASONS[2]}</p>"), text="body")


def test_a_table_needs_its_text_column(tmp_path):
    (path := tmp_path / "cases.json").write_text(json.dumps([{"body": REASONS[0]}]))
    for source in (path, pd.read_json(path)):
        with pytest.raises(ValueError, match="Pass text="):
            kpa.read_judgments(source)
        with pytest.raises(ValueError, match="no column 'words'.*body"):
            kpa.read_judgments(source, text="words")
    with pytest.raises(ValueError, match="text= is for a table"):
        kpa.read_judgments(HALVERN, text="body")
    with pytest.raises(TypeError, match="no path. Put texts in a DataFrame"):
        kpa.read_judgments([HALVERN.read_text("utf-8")])


def test_whole_judgments_are_not_taken_for_premises():
    numbered = "\n".join(f"{n}. {' '.join(REASONS)}" for n in range(1, 20))
    for text in (HALVERN.read_text("utf-8"), numbered):
        for run in (kpa.analyze, lambda premises: kpa.match(premises, REASONS)):
            with pytest.raises(ValueError, match="Row 1 holds a whole judgment.*read_judgments"):
                run([REASONS[0], text])


def test_one_judgment_is_read_once(tmp_path):
    lines = HALVERN.read_text("utf-8").splitlines()
    shutil.copy(HALVERN, tmp_path / "a.txt")
    shutil.copy(HALVERN, tmp_path / "a (1).txt")
    (tmp_path / "b.html").write_text("".join(f"<p>{line}</p>" for line in lines[:-1]), "utf-8")
    for reader in (kpa.read_judgments, kpa.read_holdings):
        with pytest.warns(UserWarning, match=r"b.html was used, and not a \(1\).txt\n.*not a.txt"):
            assert set(reader(tmp_path)["document"]) == {"b.html"}


def test_judgments_that_share_their_text_or_their_case_stay_apart():
    body = HALVERN.read_text("utf-8").splitlines()[5:]

    def judgment(number, date):
        return ["CASE OF VENN v. NORLAND", f"(Application no. {number})", "STRASBOURG", date, *body]

    chamber, grand_chamber, clone = (
        judgment("1/11", "3 May 2014"),
        judgment("1/11", "4 June 2016"),
        judgment("2/11", "3 May 2014"),
    )
    source = as_table(chamber, grand_chamber, clone, body, [*body, REASONS[2]], chamber[: len(chamber) // 2])
    with pytest.warns(UserWarning, match="once:\n  row 1 was used, and not row 6$"):
        assert kpa.read_judgments(source, text="body")["document"].nunique() == 5


@pytest.mark.parametrize("seed", range(4))
def test_invariants_hold_on_real_judgments_in_any_order(data_dir, seed):
    chance = random.Random(seed)
    files = chance.sample(sorted((data_dir / "judgments").glob("*.txt")), 5)
    table, shuffled = (kpa.read_judgments(f, all_sentences=True) for f in (files, chance.sample(files, 5)))
    assert table.set_index("premise_id").sort_index().equals(shuffled.set_index("premise_id").sort_index())
    for _, one in table.groupby("document"):
        assert one["position"].tolist() == list(range(1, len(one) + 1))
        assert one.loc[one["section"] == "law", "paragraph"].dropna().is_monotonic_increasing
        assert (one.groupby("complaint")["outcome"].nunique(dropna=False) == 1).all()
    assert (table["speaker"] == "judge").equals(table["opinion"].notna())


def test_the_corpus_has_the_same_columns(data_dir):
    echr = kpa.load_echr()
    assert set(kpa.read_judgments(HALVERN)) - set(echr) == {"argument_score"}
    assert (echr["speaker"] == "judge").equals(echr["opinion"].notna()) and echr["speaker"].notna().all()
    assert (echr.groupby(["document", "position"])["clause_id"].nunique() == 1).all()
    aksoy = echr[(echr["document"] == "08.txt") & (echr["article"] == "3")]
    assert cells(aksoy.drop_duplicates("outcome"), "case", "outcome") == [["Aksoy v. Turkey", "violation"]]
    assert aksoy["paragraph"].between(58, 64).all()
