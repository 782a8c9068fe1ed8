import random
import shutil
import textwrap
from html import escape
from pathlib import Path

import joblib
import pandas as pd
import pypdfium2 as pdfium
import pytest
from test_formats import typeset, write_docx, write_pdf

import kpa_lib as kpa
from kpa_lib.sources.judgments import LIMITS
from kpa_lib.sources.judgments.formats import text_paragraphs

BUNDLED = Path(__file__).parents[1] / "data" / "judgments"
HALVERN = BUNDLED / "halvern_v_norland.txt"
LINES = HALVERN.read_text("utf-8").splitlines()
PLACE = ["text", "paragraph", "section", "speaker", "article"]
CASE = ["position", "complaint", "outcome", "opinion", "case", "application_no", "date", "state"]


def paged(width, height):
    lines = [line for paragraph in LINES for line in textwrap.wrap(paragraph, width)]
    starts = enumerate(range(0, len(lines), height), 1)
    return [["HALVERN v. NORLAND JUDGMENT", *lines[at : at + height], f"- {n} -"] for n, at in starts]


def read(text):
    return kpa.read_judgments(pd.DataFrame({"text": [text]}), text="text", all_sentences=True)


def row(table, words):
    (found,) = table[table["text"].str.contains(words, regex=False)].itertuples()
    return found


@pytest.fixture(scope="module")
def halvern():
    return kpa.read_judgments(HALVERN)


def test_premises_carry_their_place_and_speaker(halvern):
    assert list(halvern) == ["premise_id", "text", "document", *PLACE[1:], "argument_score", *CASE]
    for words, place in {
        "no real risk of his absconding": (17, "law", "applicant", "5"),
        "he faced a heavy sentence": (19, "law", "government", "5"),
        "left the governor an unlimited discretion": (32, "law", "court", "8"),
    }.items():
        found = row(halvern, words)
        assert (found.paragraph, found.section, found.speaker, found.article) == place
    dissent = row(halvern, "better placed")
    assert (dissent.paragraph, dissent.section, dissent.speaker) == (2, "separate opinion", "judge")
    assert not halvern["text"].str.contains("was born|Everyone arrested|Holds").any()


def test_all_sentences_shows_what_was_left_out(halvern):
    everything = kpa.read_judgments(HALVERN, all_sentences=True)
    assert row(everything, "was born").section == "facts"
    assert everything.loc[everything["is_premise"], list(halvern)].reset_index(drop=True).equals(halvern)
    assert everything.loc[everything["argument_score"] >= 0.4, "is_premise"].all()
    assert all(text in " ".join(" ".join(LINES).split()) for text in everything["text"])
    assert set(everything["paragraph"].dropna()) == set(range(1, 40))


def test_the_bundled_folder_has_a_third_party():
    table = kpa.read_judgments(BUNDLED)
    assert table["premise_id"].is_unique and table["document"].nunique() == 2
    assert row(table, "speaking frankly").speaker == "third_party"


def test_formats_give_the_same_premises(tmp_path, halvern):
    write_docx(tmp_path / "a.docx", "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in LINES))
    write_pdf(tmp_path / "a.pdf", [typeset(page) for page in paged(85, 40)])
    (tmp_path / "a.HTM").write_text("".join(f"<p>{escape(line)}" for line in LINES), "utf-8")
    (tmp_path / "a.txt").write_bytes("\r\n".join(LINES).encode("cp1252"))
    for name in ("a.docx", "a.pdf", "a.HTM", "a.txt"):
        pd.testing.assert_frame_equal(
            kpa.read_judgments(tmp_path / name)[PLACE + CASE], halvern[PLACE + CASE]
        )
        assert kpa.read_holdings(tmp_path / name)["outcome"].equals(kpa.read_holdings(HALVERN)["outcome"])
    with pytest.warns(UserWarning, match="read once"):
        assert set(kpa.read_judgments(tmp_path)["document"]) == {"a.docx"}


@pytest.mark.parametrize("seed", range(8))
def test_line_and_page_breaks_do_not_change_the_reasoning(seed):
    def reasoning(text):
        return (
            read(text)
            .query("section == 'law'")[["text", "paragraph", "article", "complaint"]]
            .to_csv(index=False)
        )

    chance = random.Random(seed)
    pages = paged(chance.randint(65, 110), chance.randint(20, 45))
    assert reasoning("\f".join(map("\n".join, pages))) == reasoning("\n".join(LINES))


@pytest.mark.filterwarnings("ignore:.*no sentence that reads as an argument")
def test_text_notes_go_but_bracketed_paragraph_numbers_stay():
    assert text_paragraphs("He left.[1] She stayed.\n[1] A note.") == ["He left. She stayed."]
    assert text_paragraphs("He left[*].\n[*] A note.") == ["He left."]
    sentences = read("[1] He left, as in [2004] UKHL 5.\n[2] She stayed.")
    assert [(s.paragraph, s.text) for s in sentences.itertuples()] == [
        (1, "He left, as in [2004] UKHL 5."),
        (2, "She stayed."),
    ]


@pytest.mark.filterwarnings("ignore:.*no sentence that reads as an argument")
@pytest.mark.parametrize(
    ("heading", "article"),
    [
        ("ARTICLE 6 §§ 1 AND 3 (c) OF THE CONVENTION", "6"),
        ("ARTICLES 3, 6 and 13 OF THE CONVENTION", "3, 6, 13"),
        ("ARTICLE 14 TAKEN WITH ARTICLE 1 OF PROTOCOL No. 1", "14, P1-1"),
        ("ARTICLE 5 PARA. 4 (art. 5-4)", "5"),
    ],
)
def test_articles(heading, article):
    blocks = ["THE LAW", f"I. ALLEGED VIOLATION OF {heading}", "A. Merits", "9. The Court agrees."]
    assert read("\n".join(blocks))["article"][0] == article


def test_another_court_has_no_speakers_even_with_a_law_heading(tmp_path):
    text = "THE LAW\n1. In my view that submission cannot be right, because the Act does not require it."
    (tmp_path / "a.txt").write_text(text)
    table = kpa.read_judgments(tmp_path)
    assert table["section"].tolist() == ["body"] and table["speaker"].isna().all()


def test_every_unreadable_file_is_named_with_its_cause(tmp_path, halvern):
    shutil.copy(HALVERN, tmp_path)
    (tmp_path / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    (tmp_path / "locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    (tmp_path / "half.html").write_text("<html><body><p>The Court considers that")
    (tmp_path / "empty.txt").write_text("")
    for path in (
        write_docx(tmp_path / "half.docx", "<w:p/>"),
        write_pdf(tmp_path / "half.pdf", [typeset("ab")]),
    ):
        path.write_bytes(path.read_bytes()[:-40])
    key = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    write_pdf(tmp_path / "locked.pdf", [typeset("ab")], key)
    write_pdf(tmp_path / "picture.pdf", ["595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI"])
    with pytest.raises(ValueError, match="8 of 9 files(?s:.*)skip_unreadable=True") as error:
        kpa.read_judgments(tmp_path)
    causes = {
        "old.doc": "an old Word",
        "picture.pdf": "a scan",
        "locked.docx": "encrypted",
        "locked.pdf": "encrypted",
    }
    for name, cause in (causes | dict.fromkeys(["half.html", "half.docx", "half.pdf"], "cut off")).items():
        assert f"{name}: it is {cause}" in str(error.value)
    with pytest.warns(UserWarning, match="8 of 9 files(?s:.*)empty.txt"):
        assert kpa.read_judgments(tmp_path, skip_unreadable=True).equals(halvern)


def test_folders(tmp_path):
    for name in ["2031/a.txt", "2032/a.txt", "b.txt", ".hidden/c.txt", "~$b.docx", ".d.txt", "notes.csv"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join([*LINES, f"This is the copy {name}."]), "utf-8")
    with pytest.warns(UserWarning, match="Left out.*notes.csv"):
        table = kpa.read_judgments([tmp_path, tmp_path / "b.txt"])
    assert table["document"].unique().tolist() == ["2031/a.txt", "2032/a.txt", "b.txt"]
    assert table["premise_id"].is_unique
    with pytest.raises(FileNotFoundError, match="absent"):
        kpa.read_judgments(tmp_path / "absent")
    with pytest.raises(ValueError, match="no judgments"):
        kpa.read_judgments([])


def test_limits(tmp_path):
    write_docx(tmp_path / "tags.docx", "<w:p/>" * LIMITS["tags"])
    (tmp_path / "lines.txt").write_text("a\n" * LIMITS["lines"])
    (tmp_path / "sentence.txt").write_text("and so on " * 10_001)
    with pdfium.PdfDocument.new() as document:
        for _ in range(LIMITS["pages"] + 1):
            document.new_page(10, 10).close()
        document.save(tmp_path / "pages.pdf")
    with pytest.raises(ValueError) as error:
        kpa.read_judgments(tmp_path)
    for what in ("tags", "lines", "characters in one sentence", "pages"):
        assert f"{what}; the limit is {LIMITS[what]:,}" in str(error.value)


def test_workers_give_the_same_table():
    with joblib.parallel_config("loky", n_jobs=2):
        in_workers = kpa.read_judgments(BUNDLED)
    assert in_workers.equals(kpa.read_judgments(BUNDLED))


def test_downloaded_judgments(data_dir):
    files = (data_dir / "documents").iterdir()
    table = pd.concat([kpa.read_judgments(path, all_sentences=True) for path in files], ignore_index=True)
    premises = table[table["is_premise"]]
    assert premises.groupby("document").size().between(25, 450).sum() == 7
    assert not premises["text"].str.contains("RUSSIA JUDGMENT|Cite as:|HUDOC|———").any()
    assert premises.loc[premises["section"] == "body", "speaker"].isna().all()
    assert set(premises.loc[premises["section"] == "separate opinion", "speaker"]) == {"judge"}
    last = table.groupby("document")["paragraph"].max()
    assert (last["hudoc_001-175180.docx"], last["uk_tna_test1.docx"]) == (122, 82)
    assert (
        row(
            table, "against the second applicant are still pending before the Diyarbakır Assize Court"
        ).paragraph
        == 22
    )
    assert row(table, "I adhere to the view").section == "separate opinion"
    assert row(table, "They put forward no reason for failing").speaker == "court"
    pdf, page = (premises[premises["document"].str.endswith(end)] for end in (".pdf", ".html"))
    assert pdf[PLACE + CASE[1:]].to_csv(index=False) == page[PLACE + CASE[1:]].to_csv(index=False)
    with pytest.warns(UserWarning, match="russia.html was used, and not hudoc_barsova_v_russia.pdf$"):
        assert kpa.read_judgments(data_dir / "documents")["document"].nunique() == 6


def test_measured_quality_holds(data_dir, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    from benchmarks import mining

    right, total = mining.speaker_outcomes()
    assert right.total() / total.total() >= 0.93
    assert mining.argument_f1()[2] >= 0.78
    assert mining.argument_f1(lambda table: table["is_premise"])[2] >= 0.73
    assert mining.argued_share() >= 0.95


def test_cases_are_read_as_well_as_measured(data_dir, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    from benchmarks import cases

    scores = {name: score for name, (score, _) in cases.scores().items()}
    assert min(scores[name] for name in ("case", "application_no", "date", "state", "speaker")) >= 0.98
    assert scores["F1 of violations and non-violations"] >= 0.95
    assert min(scores["article"], scores["outcome"]) >= 0.94


def test_a_party_that_argues_in_the_present_tense_is_the_speaker(tmp_path):
    (path := tmp_path / "decision.txt").write_text(
        "THE LAW\n\nThe Government submit that the applicant has not exhausted domestic remedies. They "
        "argue that he could have appealed.\n\n"
        "The applicant contends that an appeal had no prospect of success.\n\n"
        "The Court considers that the applicant was not required to appeal.\n\nFOR THESE REASONS, THE COURT\n"
    )
    speakers = kpa.read_judgments(path, all_sentences=True)["speaker"].tolist()
    assert speakers == ["government", "government", "applicant", "court"]


@pytest.mark.filterwarnings("ignore:.*no sentence that reads as an argument")
@pytest.mark.parametrize(
    "fragment", ["1", "A", " ", "-", "(", ")", "“", '"', ".", ", 1", " JOINT", " ARTICLE 6,"]
)
def test_long_runs_in_a_heading_and_a_sentence(tmp_path, fragment):
    run = fragment * (90_000 // len(fragment))
    long, short = f"The Court notes {run}x and agrees.", "The Court agrees."
    heading = f"I. ALLEGED VIOLATION OF ARTICLE 6 AS TO {run * 5}X"
    blocks = ["THE LAW", heading, f"1. {long}", *[short] * 2_000]
    (tmp_path / "a.txt").write_text("\n".join(blocks), "utf-8")
    table = kpa.read_judgments(tmp_path, all_sentences=True)
    assert table["text"].tolist() == [" ".join(long.split()), *[short] * 2_000]
    assert table[["paragraph", "section", "article"]].drop_duplicates().values.tolist() == [[1, "law", "6"]]
