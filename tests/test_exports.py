import csv
import datetime
import json
import os
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import analyses
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kpa_lib as kpa
from kpa_lib.runtime.files import replacing

VERSION_1 = Path(__file__).parent / "fixtures" / "analysis_v1.json"
FORMULAS = [
    "=1+1",
    "{=1+1}",
    "+A1",
    "-A1",
    "@SUM(1)",
    "\t=1+1",
    "<r>x & y</r>",
    "mailto:a@example.org",
    "007",
]


def with_columns(**columns):
    result = analyses.pooled()
    return replace(result, matches=result.matches.assign(**columns))


def assert_round_trip(result, path):
    result.save(path)
    loaded = kpa.load_analysis(path)
    for table in ("key_points", "matches", "cases", "_nearest", "_reserve", "_pairs"):
        pd.testing.assert_frame_equal(getattr(loaded, table), getattr(result, table), check_exact=True)
    assert loaded.settings == result.settings
    return loaded


def test_the_workbook_holds_key_points_matches_and_notes(tmp_path):
    analyses.with_parents(analyses.pooled(), ["Privacy", None]).to_excel(tmp_path / "out.xlsx")
    points, matches, settings, cases = pd.read_excel(
        tmp_path / "out.xlsx", sheet_name=None, engine="openpyxl"
    ).values()
    assert points.iloc[0].tolist() == ["K1", "The search was unlawful.", 4, 0.5, 2, "applicant", 0, "Privacy"]
    assert (
        matches["key_point_speaker"].fillna("").tolist() == ["applicant"] * 4 + ["government"] * 2 + [""] * 2
    )
    assert settings.iloc[-1].tolist() == ["note", "A cap applied."]
    assert cases["citation"].tolist() == ["a.txt, § 12", "a.txt, § 30", "b.txt, § 8", "a.txt, § 16"]


def test_text_stays_text_in_a_workbook(tmp_path):
    texts = [*FORMULAS, "a\x00b\ud800", "long " * 8_000]
    table = pd.DataFrame({"premise_id": [10**17 + n for n in range(len(texts))], "text": texts, "=A1": 1})
    kpa.analyze(table, analyses.ByOpening()).to_excel(tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["Matches"]
    assert {cell.data_type for cell in (*sheet["A"], *sheet["B"], *sheet[1])} == {"s"}
    *ordinary, long = (cell.value for cell in sheet["B"][1:])
    assert ordinary == [*FORMULAS, "a\ufffdb\ufffd"]
    assert long.endswith("[cut at Excel's limit for a cell]")
    assert sheet["A3"].value == "100000000000000001"


def test_csv_has_a_row_per_premise_and_no_formula(tmp_path):
    with_columns(key_point=["-1", "Łódź\r", *FORMULAS[:6]], stance=-1).to_csv(tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    expected = ["-1", "Łódź\r", "'=1+1", "{=1+1}", "'+A1", "'-A1", "'@SUM(1)", "'\t=1+1"]
    assert [row["key_point_input"] for row in rows] == expected
    names = ["key_point", "key_point_speaker", "key_point_documents", "paragraph", "stance", "analysis_notes"]
    assert [rows[0][n] for n in names] == [
        "The search was unlawful.",
        "applicant",
        "2",
        "12",
        "-1",
        "A cap applied.",
    ]
    assert rows[-1]["key_point"] == rows[-1]["text"] == ""


@pytest.mark.parametrize("make", [analyses.pooled, analyses.hostile, analyses.empty])
def test_every_kind_of_result_is_written_and_read_back(make, tmp_path):
    assert_round_trip(make(), tmp_path / "run.json")
    make().to_excel(tmp_path / "out.xlsx")
    make().to_csv(tmp_path / "out.csv")
    assert len(pd.read_csv(tmp_path / "out.csv")) == len(make().matches)


def test_column_types_survive(tmp_path):
    days = pd.date_range("2020-01-01", periods=8, freq="40D")
    odd = ["007", 7, None, np.nan, [1, (2, {3: "x"})], datetime.date(2020, 1, 2), Decimal("1.10"), Path("a")]
    result = with_columns(
        odd=odd,
        huge=2**63 - 1,
        small=np.float32(0.1),
        endless=[np.inf, np.nan] * 4,
        flag=pd.array([True, None] * 4),
        name=pd.array(["NA", None] * 4, dtype="string"),
        day=days.where(days.month > 1),
        zoned=days.tz_localize("Europe/Paris"),
        wait=days - days[0] + pd.Timedelta(1, "ns"),
        month=days.where(days.month > 1).to_period("M"),
        rank=pd.Categorical(["b", None] * 4, ["b", "a"], ordered=True),
        band=pd.cut(range(8), 2),
    )
    assert_round_trip(
        replace(result, matches=result.matches.rename(columns={"huge": 2020})), tmp_path / "run.json"
    )


@given(st.lists(st.none() | st.text() | st.integers() | st.floats(), min_size=8, max_size=8))
def test_any_plain_values_survive(tmp_path_factory, values):
    result = with_columns(extra=pd.Series(values, dtype=object))
    assert_round_trip(result, tmp_path_factory.getbasetemp() / "any.json")


def test_a_version_1_file_loads_and_can_be_recounted():
    result = kpa.load_analysis(VERSION_1)
    assert result.key_points["count"].tolist() == [3]
    assert result.matches["paragraph"].dtype == "Int64"
    assert result.with_threshold(0).key_points["count"].tolist() == [4, 2]


def test_a_version_1_file_gains_its_cases_and_is_saved_as_version_2(tmp_path):
    result = kpa.load_analysis(VERSION_1)
    stated = result.matches.dropna(subset="key_point_id")[["key_point_id", "document", "speaker"]]
    assert sorted(result.cases[list(stated)].to_numpy().tolist()) == sorted(
        stated.drop_duplicates().to_numpy().tolist()
    )
    assert result.cases["document"].nunique() == result.key_points["documents"][0]
    assert result.with_threshold(0).cases["key_point_id"].nunique() == 2
    assert_round_trip(result, tmp_path / "run.json")
    assert json.loads((tmp_path / "run.json").read_text())["version"] == 2


def test_further_statements_and_wordings_are_saved(tmp_path):
    assert len(assert_round_trip(analyses.coded(), tmp_path / "run.json").cases) == 6


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda saved: json.dumps(saved)[:-50], "damaged"),
        (lambda saved: "[]", "not a saved analysis"),
        (lambda saved: json.dumps(saved | {"version": 3}), "format version 3"),
        (lambda saved: json.dumps(saved | {"matches": saved["matches"][1:]}), "damaged.*premise_id"),
        (lambda saved: json.dumps(saved | {"settings": None}), "damaged"),
        (lambda saved: json.dumps(saved).replace('"values": [3]', '"values": [9]'), "counts disagree"),
        (lambda saved: json.dumps(saved).replace("[12, 30,", "[12,"), "differ in length"),
    ],
)
def test_a_newer_or_damaged_file_is_named(damage, message, tmp_path):
    (tmp_path / "run.json").write_text(damage(json.loads(VERSION_1.read_text())))
    with pytest.raises(ValueError, match=f"run.json.*{message}"):
        kpa.load_analysis(tmp_path / "run.json")


def test_a_column_that_cannot_be_saved_is_named(tmp_path):
    with pytest.raises(TypeError, match="'model'"):
        with_columns(model=object()).save(tmp_path / "run.json")


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    path.chmod(0o600)
    private = 0o666 if os.name == "nt" else 0o600  # Windows has no such modes.
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with replacing(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", private)


def test_the_real_corpus_comes_back_from_every_format(data_dir, tmp_path):
    premises = kpa.load_echr()
    result = kpa.analyze(premises, analyses.ByOpening())
    assert_round_trip(result, tmp_path / "run.json")
    result.to_excel(tmp_path / "out.xlsx")
    assert kpa.read_premises(tmp_path / "out.xlsx", sheet="Matches")["text"].equals(premises["text"])
    result.to_csv(tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["text"].str.lstrip("'").equals(premises["text"].str.lstrip("'"))


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "html", "json"])
def test_a_full_disk_is_an_os_error_and_the_old_file_stays(tmp_path, suffix):
    resource, result = pytest.importorskip("resource"), analyses.large(100)
    write = {"xlsx": result.to_excel, "csv": result.to_csv, "html": result.to_html, "json": result.save}[
        suffix
    ]
    write(path := tmp_path / f"a.{suffix}")
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError):
            write(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_draft_is_made_beside_its_target_and_so_has_that_folders_access(tmp_path):
    (plain := tmp_path / "plain").touch()
    with replacing(tmp_path / "a.csv") as draft:
        assert draft.parent == tmp_path
    assert (tmp_path / "a.csv").stat().st_mode == plain.stat().st_mode


def test_a_day_is_written_without_a_time(tmp_path):
    premises = analyses.premises().assign(date=pd.Timestamp("2014-05-03"))
    kpa.analyze(premises, analyses.ByOpening()).to_csv(tmp_path / "a.csv")
    assert set(pd.read_csv(tmp_path / "a.csv")["date"]) == {"2014-05-03"}
