import json
import subprocess
import sys
from pathlib import Path

import analyses
import pytest

import kpa_lib as kpa
from kpa_lib.cli import main
from kpa_lib.methods import METHODS

JUDGMENT = """THE LAW

I. ALLEGED VIOLATION OF ARTICLE 8 OF THE CONVENTION

1. The applicant submitted that the search of his home had been unlawful, since no judge had approved it.

2. The Court considers that the interference was not in accordance with the law, as it lacked safeguards.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(METHODS, "by-opening", analyses.ByOpening)
    analyses.premises().to_csv("mine.csv", index=False)
    Path("cases").mkdir()
    Path("cases/one.txt").write_text(JUDGMENT)


def analyze(arguments):
    return main(["analyze", "--method", "by-opening", *arguments.split()])


def test_key_points_are_printed_for_each_document_or_pooled(capsys):
    assert analyze("mine.csv") == 0
    assert "b.txt (3 premises)\n     2  67%  The search was unlawful." in capsys.readouterr().out
    assert analyze("mine.csv --by none --max-key-points 1") == 0
    assert capsys.readouterr().out.endswith("2  67%  The search was unlawful. [Applicant in 2, Court in 1]\n")


def test_each_output_takes_its_format_from_its_name():
    starts = {"a.HTML": b"<!doctype", "a.xlsx": b"PK", "a.csv": b"\xef\xbb\xbfpremise_id", "a.json": b"{"}
    starts |= {"a.png": b"\x89PNG", "a.svg": b"<?xml", "a.pdf": b"%PDF"}
    assert analyze("mine.csv --by document speaker " + " ".join(f"--out {name}" for name in starts)) == 0
    assert all(Path(name).read_bytes().startswith(start) for name, start in starts.items())
    assert kpa.load_analysis("a.json").settings["by"] == ["document", "speaker"]


def test_match_counts_key_points_from_a_file():
    Path("points.txt").write_text("The search was unlawful.\nThe applicant did not exhaust remedies.\n")
    assert (
        main(["match", "mine.csv", "--key-points", "points.txt", "--threshold", "0", "--out", "a.json"]) == 0
    )
    assert kpa.load_analysis("a.json").matches["key_point_id"].tolist()[:6] == ["K1"] * 4 + ["K2"] * 2


def test_a_lone_text_file_is_a_judgment_unless_it_is_lines(capsys):
    assert analyze("cases/one.txt --out a.json") == 0
    assert "as a judgment" in capsys.readouterr().err
    assert kpa.load_analysis("a.json").matches["paragraph"].iloc[-1] == 2
    Path("lines.txt").write_text("It was late: by a day\nIt was late: by a year\n")
    assert analyze("lines.txt --lines") == 0
    assert "2 100%  It was late." in capsys.readouterr().out


@pytest.mark.parametrize("arguments", ["cases", "cases/one.txt --lines"])
def test_a_stated_encoding_reaches_judgments_and_tables(arguments, capsys):
    Path("cases/one.txt").write_text(JUDGMENT.replace("his home", "the home of Ms Kovačić"), "cp852")
    assert analyze(f"{arguments} --encoding cp852 --out a.json") == 0
    assert kpa.load_analysis("a.json").matches["text"].str.contains("Kovačić").any()
    assert analyze(f"{arguments} --encoding utf-8") == 1
    assert "pass --encoding" in capsys.readouterr().err


def test_an_unreadable_judgment_stops_the_run_unless_skipped(capsys):
    Path("cases/two.docx").write_bytes(b"PK\x03\x04 cut off")
    assert analyze("cases") == 1
    assert "pass --skip-unreadable" in capsys.readouterr().err
    assert analyze("cases --skip-unreadable") == 0
    assert "two.docx" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv --out report.doc", "must end in"),
        ("absent.csv --out nowhere/report.html", "there is no folder"),
        ("absent.csv --method best", "no method 'best'"),
        ("absent.csv", "absent.csv"),
        ("mine.csv --out cases/../mine.csv", "it is an input"),
        ("cases --out cases/report.html", "read as a judgment"),
        ("mine.csv cases", "one table"),
        ("mine.csv --by article", "Cannot group by 'article'"),
    ],
)
def test_errors_are_one_message(arguments, message, capsys):
    assert analyze(arguments) == 1
    error = capsys.readouterr().err
    assert error.startswith("kpa: error: ")
    assert message in error


def test_the_command_starts_without_heavy_libraries():
    heavy = "{'matplotlib', 'jinja2', 'scipy', 'sklearn', 'networkx', 'xlsxwriter', 'torch'}"
    code = f"import sys, kpa_lib.cli, kpa_lib.evaluation; print({heavy} & set(sys.modules))"
    root = Path(kpa.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip() == "set()"


def test_a_table_of_whole_judgments_needs_its_own_flag(capsys):
    judgment = (Path(__file__).parents[1] / "data/judgments/halvern_v_norland.txt").read_text("utf-8")
    Path("whole.json").write_text(json.dumps([{"itemid": "001-1", "body": judgment}]))
    assert analyze("whole.json --text body") == 1
    assert (
        "a whole judgment, not a premise. To find its premises, use --judgments COLUMN."
        in capsys.readouterr().err
    )
    assert analyze("whole.json --judgments body --out a.json --out a.xlsx --out a.html") == 0
    assert set(kpa.load_analysis("a.json").matches["case"]) == {"Halvern v. Norland"}
