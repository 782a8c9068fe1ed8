import csv
import json
import struct
import zipfile
from datetime import datetime

import pandas as pd
import pytest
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
