"""Workbooks and CSV files, in which a user's text is never a formula."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.runtime.files import replacing
from kpa_lib.sources.premises import make_room
from kpa_lib.views.labels import missing, printable
from kpa_lib.views.outline import settings

MAX_ROWS, MAX_COLUMNS, MAX_CELL_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's own.
_MAX_NUMBER, _MAX_COLUMN_WIDTH = 1e15, 70  # Excel has 15 digits. Wider text is wrapped.
_CUT = " [cut at Excel's limit for a cell]"
_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)\s*[-+=@]")


def write_excel(result: Analysis, path: str | Path) -> None:
    """The key points, the premises with their key points, the settings and notes, and any cases."""
    rows = [*settings(result).items(), *(("note", note) for note in result.settings.get("notes", []))]
    listed, matches = pd.DataFrame(rows, columns=["setting", "value"]), _with_key_points(result)
    sheets = {"Key points": result.key_points, "Matches": matches, "Settings": listed}
    write_workbook(sheets | ({"Cases": _cases(result)} if "document" in result.matches else {}), path)


def write_csv(result: Analysis, path: str | Path) -> None:
    """A row per premise, with its key point. Any notes are in the first row of a last column."""
    table = _with_key_points(result)
    if notes := result.settings.get("notes"):
        table = make_room(table, ["analysis_notes"]).assign(analysis_notes=pd.Series(["\n".join(notes)]))
    write_table(table, path)


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """CSV that Excel opens as UTF-8. Text that it would run as a formula gets an apostrophe in front."""

    def inert(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return printable(f"'{value}" if _FORMULA.match(value) else value)

    rows = [map(inert, row) for row in table.astype(object).to_numpy()]
    cells = pd.DataFrame(rows, columns=[inert(name) for name in table], dtype=object)
    with replacing(path) as draft:
        cells.to_csv(draft, index=False, encoding="utf-8-sig", lineterminator="\r\n")


def write_workbook(sheets: Mapping[str, pd.DataFrame], path: str | Path) -> None:
    """A sheet per table, with a fixed header, filters and wrapped text."""
    from xlsxwriter import Workbook

    if Path(path).suffix.lower() != ".xlsx":
        raise ValueError(f"Cannot write {path}: Excel opens a workbook only if its name ends in .xlsx.")
    for name, table in sheets.items():
        if len(table) > MAX_ROWS or table.shape[1] > MAX_COLUMNS:
            raise ValueError(f"{name} has {table.shape} rows and columns, more than Excel holds. Use CSV.")
    content = io.BytesIO()  # On a full disk, XlsxWriter would raise an error of its own.
    with Workbook(content, {"in_memory": True}) as book:
        header = book.add_format({"bold": True, "bg_color": "#EEF1F4", "bottom": 1})
        body = book.add_format({"text_wrap": True, "valign": "top"})
        percent = book.add_format({"num_format": "0.0%", "valign": "top"})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
            for column, (label, values) in enumerate(table.items()):
                cells = [str(label), *values.tolist()]
                style = percent if (name, label) == ("Key points", "share") else body
                longest = max(len(str(cell)) for cell in cells)
                sheet.set_column(column, column, min(_MAX_COLUMN_WIDTH, longest + 4))
                for row, cell in enumerate(cells):
                    _write_cell(sheet, row, column, cell, style if row else header)
    with replacing(path) as draft:
        draft.write_bytes(content.getbuffer())


def _write_cell(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    if missing(value):
        return
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value, style)
    elif isinstance(value, int | float) and abs(value) < _MAX_NUMBER:
        sheet.write_number(row, column, value, style)
    else:
        text = printable(str(value))
        if len(text) > MAX_CELL_CHARACTERS:
            text = text[: MAX_CELL_CHARACTERS - len(_CUT)] + _CUT
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(row, column, text, style)


def _cases(result: Analysis) -> pd.DataFrame:
    """`cases`, with the texts of the key point and of the premise."""
    point = result.key_points.set_index("key_point_id")["text"].reindex(result.cases["key_point_id"])
    premise = result.matches.set_index("premise_id")["text"].reindex(result.cases["premise_id"])
    return result.cases.assign(key_point=point.to_numpy(), text=premise.to_numpy())


def _with_key_points(result: Analysis) -> pd.DataFrame:
    """The matches with their key points. A user's own column of the same name gets the suffix `_input`."""
    points = result.key_points.set_index("key_point_id")
    points = points[[name for name in ("text", "speaker", "documents", "parent") if name in points]]
    points = points.astype(object).add_prefix("key_point_").rename(columns={"key_point_text": "key_point"})
    added = points.reindex(result.matches["key_point_id"]).reset_index(drop=True)
    table = make_room(result.matches, added.columns).join(added)
    for name, times in table.select_dtypes("datetime").items():
        table[name] = times.dt.date if times.equals(times.dt.normalize()) else times  # Days have no time.
    return table
