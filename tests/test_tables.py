import csv
import json
import struct
import zipfile
from datetime import datetime

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import kpa_lib as kpa
from kpa_lib.sources import files
from kpa_lib.sources.tables import read_table

A, B = "The detention was unlawful, and too long.", "Mr Müller’s claim under § 3 failed."
CSV = f'premise_id,text\n007,"{A}"\n008,{B}\n009,NA\n'
ROWS = [["premise_id", "text"], ["007", A], ["008", B], ["009", "NA"]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
FRAME = pd.DataFrame(RECORDS)


@pytest.fixture
def read(tmp_path):
    def read(name, content, encoding="utf-8", **options):
        (path := tmp_path / name).write_bytes(content.encode(encoding))
        return kpa.read_premises(path, **options)

    return read


def workbook(path, change=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    if change:
        change(page)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *[("a.csv", FRAME.to_csv(index=False, sep=separator)) for separator in ",;\t|"],
        *[(name, FRAME.to_csv(index=False, sep="\t")) for name in ("a.tsv", "a.txt", "A.CSV")],
        *[("a.csv", CSV.replace("\n", end)) for end in ("\r\n", "\r", "\n\n", ",\n", "  \n", "\n,\n")],
        *[("a.csv", top + CSV) for top in ("Premises\nExported 3 May, 2024\n\n", "Document,X\n", "sep=,\n")],
        ("a.csv", CSV.replace("premise_id,text", " Premise ID , TEXT")),
        ("a.csv", CSV.replace("text", "Argument")),
        ("a.csv", CSV + "Total,3\n"),
        ("a.csv", CSV.replace("008", "premise_id,text\n008")),
        ("a.csv", f"```csv\n{CSV}```\n"),
        ("a.txt", CSV),
        *[("a.json", FRAME.to_json(orient=shape)) for shape in ("records", "columns", "split")],
        ("a.json", json.dumps(FRAME.to_dict("list"))),
        ("a.json", json.dumps({"version": 1, "premises": RECORDS})),
        ("a.json", json.dumps(ROWS)),
        ("a.json", json.dumps(RECORDS).replace('"text"', '"Text"', 1)),
        *[(name, "\n\n".join(map(json.dumps, RECORDS))) for name in ("a.jsonl", "a.json")],
    ],
)
def test_one_table_however_it_is_saved(read, name, content):
    pd.testing.assert_frame_equal(read(name, content), FRAME)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac_roman"])
def test_encodings(read, encoding):
    pd.testing.assert_frame_equal(read("a.csv", CSV, encoding), FRAME)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_far_into_the_file(read, encoding):
    assert read("a.txt", f"{A}\n" * 10_000 + B, encoding)["text"].iloc[-1] == B


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
@pytest.mark.parametrize("header", ["", "text\n", "Premises\n"])
def test_a_single_column_is_not_cut_at_its_punctuation(read, name, header):
    texts = [A, "First, it was late; second, it was wrong.", '"Necessary" does not mean useful, it said.']
    assert read(name, header + "\n".join(texts))["text"].tolist() == texts


def test_plain_lines_keep_every_line_as_typed(read):
    texts = ['"It was unlawful."', "Arguments", 'An open " mark.', "The argument, text, and all.", "007"]
    assert read("a.txt", "\n".join(texts))["text"].tolist() == texts


@pytest.mark.parametrize("content", [[A, B], {"premises": [A, B]}, {"x": {"text": A}, "y": {"text": B}}])
def test_other_json_shapes(read, content):
    assert read("a.json", json.dumps(content))["text"].tolist() == [A, B]


def test_other_columns_ride_along(read):
    table = read("a.csv", f"ID,Text,Speaker,score,count\n01,{B},Third party,1.10,2\n02,,Mr X,,3\n")
    assert table.fillna("-").to_dict("list") == {
        "premise_id": ["01", "02"],
        "id": ["01", "02"],
        "text": [B, "-"],
        "speaker": ["third_party", "Mr X"],
        "score": ["1.10", "-"],
        "count": ["2", "3"],
    }


def test_an_id_column_that_repeats_is_not_the_premises_id(read):
    assert read("a.csv", f"id,text\n1,{B}\n1,{B}\n")["premise_id"].tolist() == [0, 1]


def test_naming_the_text_column(read):
    table = read(
        "a.csv",
        f"Survey\nref;What do you think of the ruling?;text\n1;{A};x\n",
        text="what do you think of the ruling",
    )
    assert table.loc[0, ["text", "text_input"]].tolist() == [A, "x"]


def test_a_file_of_key_points(read):
    table = read("a.csv", f"Key point ID,Key point\n01,{B}\n")
    assert table.loc[0, ["key_point_id", "text"]].tolist() == ["01", B]


def test_any_table_is_read_under_the_expected_names(tmp_path):
    (path := tmp_path / "a.csv").write_text("Filled in on Monday;;\nItem;ANSWER;Note\n01; yes ;\n")
    assert read_table(path, ["answer", "item"]).fillna("-").to_dict("records") == [
        {"item": "01", "answer": "yes", "Note": "-"}
    ]
    assert list(read_table(path)) == ["Item", "ANSWER", "Note"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", f"ref,body\n1,{B}\n", r"not evident.*\['ref', 'body'\]"),
        ("a.csv", f"Premises\nref,body\n1,{B}\n", r"not evident.*\['ref', 'body'\]"),
        ("a.csv", f"premise,clause\n1,{B}\n", "not evident"),
        ("a.csv", f"premise,argument\n{B},{B}\n", "not evident"),
        ("a.csv", f"1,{B}\n2,{B}\n", "not evident"),
        ("a.csv", f"text,Text\n{B},{B}\n", "two columns named 'text'"),
        ("a.csv", f"id,text\n1,{B}\n2,{A}\n", "Line 3 has 3 cells"),
        ("a.csv", f"ref,body\n1,{B}\n2,{A}\n", "Line 3 has 3 cells"),
        ("a.csv", f"id,text,note\n1,{B},\n2,{A},\n", "Line 3 has 4 cells"),
        ("a.csv", f'id,text\n1,"{B}\n2,{B}\n', "Line 2 has a quotation mark"),
        ("a.csv", f'id,text\n1,"{B}\n2,"{A}"\n', "Line 2 has a quotation mark"),
        ("a.csv", CSV + "007,Again\n", "'007' repeats"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", "id,text\n1,\n", "no premises"),
        *[(name, "", "no rows") for name in ("a.csv", "a.txt", "a.json")],
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "not valid JSON.*line 2"),
        ("a.json", "[1, 2]", "holds 1"),
        ("a.json", json.dumps({"train": RECORDS, "test": RECORDS}), "several lists"),
        ("a.xlsx", CSV, "not an Excel workbook"),
        ("a.pdf", "%PDF", "read_judgments"),
        ("a.csv", "\x00\x01\x02\x03\x04" * 9, "not a text file"),
        pytest.param("a.json", "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("a.txt", "word " * 30_000, "limit is 100,000", id="long line"),
        pytest.param("a.csv", "id,text\n1," + "word " * 30_000, "Line 2 .* past the limit", id="long cell"),
        pytest.param("a.csv", "a\n" * 2_000_001, "limit of 2,000,000 rows", id="many rows"),
    ],
)
def test_errors_name_the_file_and_the_cause(read, name, content, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read(name, content)


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    rows = [["Premises"], [], *[[None, *row] for row in ROWS]]
    path = workbook(tmp_path / "a.xlsx", Notes=[["Document", "Smith"], ["Read me"]], Data=rows)
    pd.testing.assert_frame_equal(kpa.read_premises(path), FRAME)


def test_several_sheets_of_premises_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", One=ROWS[:2], Two=ROWS)
    with pytest.raises(ValueError, match=r"\['One', 'Two'\].*sheet="):
        kpa.read_premises(path)
    pd.testing.assert_frame_equal(kpa.read_premises(path, sheet="Two"), FRAME)


def test_cells_are_read_as_excel_shows_them(tmp_path):
    def change(page):
        page["A2"].number_format = "000"
        page.merge_cells("C2:C3")

    day = datetime(2024, 5, 3)
    rows = [["premise_id", "text", "document", "count", "date"], [7, "a_x000D_\nb", 12, 1, day], [8, 1984]]
    table = kpa.read_premises(workbook(tmp_path / "a.xlsx", change, Data=rows))
    assert table.iloc[0].tolist() == ["007", "a\nb", "12", 1, day]
    assert table.iloc[1, :3].tolist() == ["8", "1984", "12"]


def test_a_cell_in_the_far_corner_is_refused(tmp_path):
    rows = [*ROWS, *[[str(number), A] for number in range(2000)]]
    path = workbook(tmp_path / "a.xlsx", lambda page: page.cell(9000, 16384, "x"), Data=rows)
    with pytest.raises(ValueError, match="20,000,000 cells"):
        kpa.read_premises(path)


def test_an_oversized_file_is_refused(tmp_path):
    with (path := tmp_path / "a.csv").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(ValueError, match="100,000,001 bytes; the limit is 100,000,000"):
        kpa.read_premises(path)


@pytest.mark.parametrize(("stated", "cause"), [(4_000_000_000, "unpacks to 4,000,000,000"), (10, "damaged")])
def test_an_archive_that_unpacks_to_too_much_is_refused_even_if_it_hides_it(tmp_path, stated, cause):
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", b" " * 1_000_000)
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 1_000_000), struct.pack("<I", stated)))
    with pytest.raises(ValueError, match=cause):
        files.check_size(path)


def test_a_folder_or_a_missing_file(tmp_path):
    with pytest.raises(ValueError, match="a folder"):
        kpa.read_premises(tmp_path)
    with pytest.raises(FileNotFoundError, match="a.csv"):
        kpa.read_premises(tmp_path / "a.csv")


@given(
    st.lists(st.text("ab ,;|\t\n\"'é§=0", min_size=1).map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_is_written_is_read_back(tmp_path_factory, texts, separator, quoting):
    table = pd.DataFrame({"premise_id": [f"{number:03}" for number in range(len(texts))], "text": texts})
    path = tmp_path_factory.mktemp("tables") / "a.csv"
    table.to_csv(path, index=False, sep=separator, quoting=quoting)
    pd.testing.assert_frame_equal(kpa.read_premises(path), table)


def test_real_files(data_dir, tmp_path):
    arguments = kpa.load_argkp().arguments
    table = kpa.read_premises(data_dir / "argkp/arguments_dev.csv")
    assert table["premise_id"].equals(arguments["premise_id"])
    assert table["text"].equals(arguments["text"].str.strip())
    echr = kpa.load_echr()
    echr.to_csv(tmp_path / "a.csv", index=False, sep=";", encoding="utf-16")
    echr.to_excel(tmp_path / "a.xlsx", index=False)
    for name in ("a.csv", "a.xlsx"):
        pd.testing.assert_frame_equal(kpa.read_premises(tmp_path / name), echr)


def test_spaces_after_a_quotation_inside_a_cell_are_kept(read):
    assert read("a.csv", 'id,text\n1,"It said ""no"" , twice." \n')["text"][0] == 'It said "no" , twice.'


CLAIMS = ["The hearing was not public", "The appeal came too late", "No reasons were given"]


@pytest.mark.parametrize(
    "kinds",
    [
        ("claim", "premise", "claim"),
        ("premise", "text", "sentence"),
        ("text",) * 3,
        ("premise", "main claim", "main claim"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\n\n"])
def test_a_value_that_reads_like_a_column_name_is_data(read, kinds, end):
    rows = "".join(f"{claim},{kind}{end}" for claim, kind in zip(CLAIMS, kinds, strict=True))
    assert read("a.csv", f"sentence,role{end}{rows}")["text"].tolist() == CLAIMS
    assert read("a.csv", f"body,role{end}{rows}", text="body")["text"].tolist() == CLAIMS
    for header in (f"body,role{end}", ""):
        with pytest.raises(ValueError, match="not evident"):
            read("a.csv", header + rows)


@pytest.mark.parametrize(
    "title", ["Premises", "Topic,Fair trial", "Arguments, first draft", "Draft.\nBy,Ann"]
)
@pytest.mark.parametrize("header", ["text,year", "Text,Document"])
def test_a_title_is_not_the_header(read, title, header):
    rows = "".join(f"{claim},2020\n" for claim in CLAIMS)
    assert read("a.csv", f"{title}\n{header}\n{rows}")["text"].tolist() == CLAIMS


@pytest.mark.parametrize(
    ("lines", "row"),
    [
        (["Late appeal", "Closed hearing"], "Late appeal"),
        (["Complaints", *CLAIMS], "Complaints"),
        ([CLAIMS[0], "Arguments", CLAIMS[1]], "Arguments"),
        ([B, "Text", CLAIMS[1]], "Text"),
        (["Sentence", CLAIMS[0], "Text", CLAIMS[1]], "Text"),
    ],
)
def test_a_single_column_whose_header_is_unclear(read, tmp_path, lines, row):
    with pytest.raises(ValueError, match=f"header is not evident.*{row}.*text="):
        read("a.csv", "\n".join(lines))
    with pytest.raises(ValueError, match=f"header is not evident.*{row}.*text="):
        kpa.read_premises(workbook(tmp_path / "a.xlsx", Data=[[line] for line in lines]))


def test_a_single_column_whose_header_is_settled(read):
    lines = "\n".join(CLAIMS)
    assert read("a.csv", f"Complaints\n{lines}", text="complaints")["text"].tolist() == CLAIMS
    assert read("a.csv", f"First draft\n\ntext\n{lines}")["text"].tolist() == CLAIMS
    assert read("a.txt", f"Late appeal\n{lines}")["text"].tolist() == ["Late appeal", *CLAIMS]


def test_a_list_of_paragraphs_is_one_text(read):
    records = [{"text": [A, " ", B], "articles": [3, 6]}, {"text": [], "articles": [8]}, {"text": A}]
    table = read("a.jsonl", "\n".join(map(json.dumps, records))).fillna("-")
    assert table["text"].tolist() == [f"{A}\n\n{B}", "-", A]
    assert table["articles"].tolist() == ["[3, 6]", "[8]", "-"]


@pytest.mark.parametrize("cell", [{"en": A}, [[A], [B]], [101, 2003]])
def test_other_nested_texts_are_refused(read, cell):
    with pytest.raises(ValueError, match="list of paragraphs is expected"):
        read("a.json", json.dumps([{"text": cell}]))


def test_lists_printed_into_a_csv_file_are_refused(read):
    with pytest.raises(ValueError, match="printed lists"):
        read("a.csv", pd.DataFrame({"text": [[A, B], [B]]}).to_csv())


@pytest.mark.parametrize(
    ("name", "encoding"), [("Ångström", "cp1252"), ("Šimek", "cp1250"), ("Петров", "cp1251")]
)
def test_a_name_in_a_file_saved_on_windows(read, name, encoding):
    text = f"The arrest of Mr {name} was arbitrary."
    assert read("a.csv", f"id,text\r\n1,{text}\r\n", encoding)["text"][0] == text


@pytest.mark.parametrize(("name", "encoding"), [("Kudła", "iso-8859-2"), ("Doğan", "iso-8859-9")])
def test_a_web_page_is_read_in_the_encoding_that_it_declares(tmp_path, name, encoding):
    page = f'<meta charset="{encoding}"><p>Mr {name} appealed.'
    (path := tmp_path / "a.html").write_text(page, encoding)
    assert files.read_text(path) == page


def test_a_stated_encoding_overrides_the_detected_one(tmp_path):
    (path := tmp_path / "a.csv").write_text("text\nMs Kovačić appealed.", "cp852")
    assert kpa.read_premises(path, encoding="cp852")["text"][0] == "Ms Kovačić appealed."
    assert read_table(path, ["text"], encoding="cp852")["text"][0] == "Ms Kovačić appealed."
    for encoding, cause in (("utf-8", "not all in utf-8"), ("ansii", "no encoding 'ansii'")):
        with pytest.raises(ValueError, match=cause):
            kpa.read_premises(path, encoding=encoding)
    path.write_text(A, "utf-8-sig")
    assert kpa.read_premises(path, encoding="utf-8")["text"][0] == A


@pytest.mark.parametrize("text", [B, "Ms Pérez appealed."])
def test_two_encodings_in_one_file_are_refused(tmp_path, text):
    (path := tmp_path / "a.txt").write_bytes(f"{text}\n".encode() + f"{text}\n".encode("cp1252"))
    with pytest.raises(ValueError, match="Save it as UTF-8"):
        kpa.read_premises(path)


def test_a_formula_needs_a_saved_value(tmp_path):
    rows = [["id", "text"], [1, A], [2, "=B2"]]
    with pytest.raises(ValueError, match="B3 of sheet 'Data' has no saved value"):
        kpa.read_premises(workbook(tmp_path / "a.xlsx", Data=rows))
    pd.DataFrame(rows).to_excel(tmp_path / "a.xlsx", engine="xlsxwriter")  # It stores 0.
    with pytest.raises(ValueError, match="has no saved value"):
        kpa.read_premises(tmp_path / "a.xlsx")
    path = workbook(tmp_path / "a.xlsx", Sums=[["Rows", "=COUNTA(Data!A:A)"]], Data=ROWS)
    pd.testing.assert_frame_equal(kpa.read_premises(path), FRAME)


def test_formulas_give_their_saved_values(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["text", "note"])
        page.write_formula(1, 0, "=Z1", value=A)
        page.write_formula(1, 1, "=NA()", value="#N/A")
    assert kpa.read_premises(path).loc[0, ["text", "note"]].tolist() == [A, "#N/A"]


def test_a_far_cell_or_a_repeated_text_is_refused_before_loading(tmp_path, monkeypatch):
    monkeypatch.setattr("kpa_lib.sources.tabular.workbook._rows", None)
    path = workbook(tmp_path / "a.xlsx", lambda page: page.cell(6000, 16384, "x"), Data=ROWS)
    with pytest.raises(ValueError, match="20,000,000 cells"):
        kpa.read_premises(path)
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, ["word " * 6000] * 9000)
    with pytest.raises(ValueError, match="250,000,000 characters"):
        kpa.read_premises(path)


def test_an_opendocument_workbook(tmp_path):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))

    def save(attribute=""):
        cell = (
            f'<table:table-cell office:value-type="string" {attribute}><text:p>%s</text:p></table:table-cell>'
        )
        rows = "".join(f"<table:table-row>{cell * 2}</table:table-row>" % tuple(row) for row in ROWS)
        with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr("content.xml", f'<table:table {spaces} table:name="Data">{rows}</table:table>')
        return tmp_path / "a.ods"

    pd.testing.assert_frame_equal(kpa.read_premises(save()), FRAME)
    with pytest.raises(ValueError, match="merged downwards.*Save it as .xlsx"):
        kpa.read_premises(save('table:number-rows-spanned="2"'))
    with pytest.raises(ValueError, match="20,000,000 cells"):
        kpa.read_premises(save('table:number-columns-repeated="9000000"'))


def test_a_header_with_an_unnamed_column_and_no_expected_name(tmp_path):
    pd.DataFrame({"body": CLAIMS, "role": "claim"}).to_csv(path := tmp_path / "a.csv")
    assert read_table(path)["body"].tolist() == CLAIMS


def test_an_old_excel_workbook(data_dir):
    path = data_dir / "published/echr_arguments_kp_berttopic_peg_l.xls"
    table = kpa.read_premises(path)
    assert (len(table), list(table)[-4:]) == (1951, ["id", "name", "text", "kp"])
    assert table["text"][0].endswith("by the first instance court to 18 months' imprisonment.")


def test_a_quotation_mark_that_opens_a_cell_keeps_its_space(read):
    assert read("a.csv", 'id,text\n1,""" , it began."\n')["text"][0] == '" , it began.'


def test_a_short_first_row_of_data_is_not_the_header(read):
    with pytest.raises(ValueError, match="header is not evident"):
        read("a.csv", "Unfair trial,premise\nThe judge was biased,main claim\n")


@pytest.mark.parametrize(
    ("content", "column", "texts"),
    [
        (
            "Premise,Source\nIt was late.,Text\nIt was high.,Opinion of Judge X",
            None,
            "It was late.|It was high.",
        ),
        (
            "Premise,Kind,Form\nIt was late.,Argument,Text\nIt was high.,Fact,Scan",
            None,
            "It was late.|It was high.",
        ),
        ("Premise,Format\nUnfair,text\nToo slow,text", None, "Unfair|Too slow"),
        ("Case name,Key point\nVenn v. Norland,Late appeal", None, "Late appeal"),
        ("No.,Key point,Definition\n1,Late appeal,The appeal was lodged late.", None, "Late appeal"),
        ("Time,How was the hearing?\n2024-01-01 10:00,Unfair", "How was the hearing?", "Unfair"),
        ("Time,text,Have you any other comments?\n1,Unfair,I waited a long time", None, "Unfair"),
        ("Survey,,\nExported,1 May,Jo\nWho,Answer,Note\n1,Unfair,I waited a long time", "Answer", "Unfair"),
        ("text,\nUnfair,\nSlow,check this\n", None, "Unfair|Slow"),
        ("Venn v Norland\n\nPremises\nIt was late.", None, "It was late."),
        ("Venn v Norland: my own notes\n\nPremises\nIt was late.", None, "It was late."),
        ("Answer,Format,Source\nUnfair,text,document\nSlow,text,document", "Answer", "Unfair|Slow"),
        ("document,text\nShell,It was late.\nTotal,It was high.", None, "It was late.|It was high."),
    ],
)
def test_the_header_of_short_texts_and_of_values_that_read_like_names(read, content, column, texts):
    assert read("a.csv", content, text=column)["text"].tolist() == texts.split("|")


@pytest.mark.parametrize(
    "content",
    [
        "Passage,Type\nIt was late.,Argument\nIt was high.,Finding of a fact",
        "How shall we reach you?\nBy email\nPhone\nText\nLetter",
    ],
)
def test_a_value_does_not_stand_in_for_a_missing_name(read, content):
    with pytest.raises(ValueError, match="not evident"):
        read("a.csv", content)
