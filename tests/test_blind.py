import analyses
import openpyxl
import pandas as pd
import pytest

import kpa_lib as kpa
from kpa_lib.evaluation import RUBRIC, export_blind_sheet, score_blind_sheet


def exported(results, path, **options):
    export_blind_sheet(results, path, **options)
    return pd.read_csv(path)


def test_the_sheet_hides_system_and_score_and_skips_sources_and_their_copies(tmp_path):
    table = analyses.premises()
    result = kpa.analyze(pd.concat([table, table.head(1)]), analyses.ByOpening(), by=None)
    sheet = exported({"secret": result}, tmp_path / "sheet.csv")
    assert list(sheet) == ["item", "question", "speaker", "key_point", "premise", "answer", "rubric"]
    assert sheet["question"].tolist() == ["usable"] * 2 + ["match"] * 4
    assert set(sheet["premise"].dropna()) == set(table["text"][[1, 2, 3, 5]])
    assert set(sheet["speaker"]) == {"Applicant", "Government"}
    assert sheet["rubric"].dropna().tolist() == [RUBRIC["usable"], RUBRIC["match"]]
    assert "secret" not in (tmp_path / "sheet.csv").read_text(encoding="utf-8")


def test_the_sample_follows_the_seed_and_not_the_row_order(tmp_path):
    result = analyses.large(400)
    rows = result.matches[["text", "document", "speaker"]].sample(frac=1, random_state=0)
    shuffled = kpa.analyze(rows, analyses.ByOpening(), by=None)
    one, same, other = (
        exported(r, tmp_path / f"{n}.csv", pairs=20, key_points=5, seed=seed)
        for n, (r, seed) in enumerate([(result, 0), (shuffled, 0), (result, 1)])
    )
    assert len(one) == 25
    assert one.equals(same)
    assert set(one["item"]) != set(other["item"])


def test_a_filled_workbook_is_scored_for_each_system(tmp_path):
    results, path = (
        {"small": analyses.pooled(), "none": analyses.empty(), "big": analyses.large(400)},
        tmp_path / "s.xlsx",
    )
    export_blind_sheet(results, path, pairs=20, key_points=5)
    book = openpyxl.load_workbook(path)
    for _, question, _, key_point, _, answer, _ in book.active.iter_rows(min_row=2):
        if key_point.value.startswith("Point"):
            answer.value = True if question.value == "match" else None
        else:
            answer.value = " Yes" if "search" in key_point.value else 0
    book.save(path)
    scores = score_blind_sheet(results, path)
    small = scores.loc[
        "small", ["pairs", "precision", "precision_low", "precision_high", "correct_coverage", "usable"]
    ]
    assert small.tolist() == pytest.approx([4, 0.75, 0.3006, 0.9544, 3 / 8, 0.5], abs=1e-4)
    assert scores.loc["big", ["pairs", "precision", "key_points"]].tolist() == [20, 1, 0]
    assert scores.loc["none", "correct_coverage"] == 0
    assert scores["suggested_threshold"].isna().tolist() == [True, True, False]


def test_the_suggested_threshold_is_the_lowest_that_reaches_the_target(tmp_path):
    result = kpa.analyze([f"A point: {'x' * n}" for n in range(1, 22)], analyses.ByOpening())
    sheet = exported(result, tmp_path / "sheet.csv")
    sheet["answer"] = sheet["premise"].str.count("x").le(13).map({True: "yes", False: "no"})
    sheet[::-1].to_csv(tmp_path / "sheet.csv", sep=";", index=False)
    for target, last in ((0.8, 16), (1, 13)):  # Twelve are right: of the best 15, and of the best 12.
        scores = score_blind_sheet(result, tmp_path / "sheet.csv", target=target)
        assert scores["suggested_threshold"].item() == result.matches["score"][last - 1]


def test_sheets_that_cannot_be_scored_or_written(tmp_path):
    result, path = analyses.pooled(), tmp_path / "sheet.csv"
    sheet = exported(result, path)
    with pytest.raises(FileExistsError, match="may hold answers"):
        export_blind_sheet(result, path)
    for answer, results, message in [
        (None, result, "no answers yet"),
        ("perhaps", result, "is 'perhaps'"),
        ("yes", {"renamed": result}, "under the same names"),
    ]:
        sheet.assign(answer=answer).to_csv(path, index=False)
        with pytest.raises(ValueError, match=message):
            score_blind_sheet(results, path)
