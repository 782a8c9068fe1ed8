"""Excel and OpenDocument workbooks."""

from collections import defaultdict
from datetime import date, datetime, time
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from kpa_lib.sources.tabular.grid import check_shape, clean, to_frame
from kpa_lib.sources.tabular.header import Names, Row, named_header
from kpa_lib.sources.tabular.sheet_xml import Facts, survey

_SHOWN = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
_EXACT_INTEGERS = 2**53  # calamine gives every number as a float.


def read_workbook(path: Path, names: Names, sheet: str | None) -> pd.DataFrame:
    """The table on the named sheet, or on the one visible sheet that has the expected header."""
    try:
        facts = defaultdict(lambda: Facts({}), survey(path, sheet))
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise ValueError(f"It has no sheet named {sheet!r}. Its sheets are {book.sheet_names}.")
            shown = [page.name for page in book.sheets_metadata if (page.typ, page.visible) == _SHOWN]
            sheets = {title: _rows(book, title, facts[title]) for title in ([sheet] if sheet else shown)}
    except (BadZipFile, CalamineError, LookupError, SyntaxError) as error:
        raise ValueError(f"It is not an Excel workbook, or is damaged or has a password: {error}") from None
    fits = defaultdict(list)
    for title, rows in sheets.items():
        place = named_header(rows, names)
        if rows or facts[title].fault:
            fits[names.fit([] if place is None else rows[place])[1]].append(title)
    if not fits:
        raise ValueError("It has no rows of data.")
    if len(best := fits[max(fits)]) > 1:
        raise ValueError(f"The table could be on any of the sheets {best}. Name one with sheet=.")
    if fault := facts[best[0]].fault:
        raise ValueError(fault)
    return to_frame(sheets[best[0]], names)


def _rows(book: CalamineWorkbook, title: str, facts: Facts) -> list[Row]:
    page = book.get_sheet_by_name(title, load_merged_cells=facts.lists_merged_cells)
    check_shape(page.total_height + 1, (page.total_height + 1) * (page.total_width + 1))
    rows = [clean(map(_value, row)) for row in page.to_python(skip_empty_area=False, preserve_errors=True)]
    for (row, column), digits in facts.zero_padded.items():
        if type(rows[row][column]) is int:
            rows[row][column] = str(rows[row][column]).zfill(digits)
    # A cell merged down over several rows, such as a judgment's name, belongs to each of them.
    merged = page.merged_cell_ranges if facts.lists_merged_cells else []
    check_shape(0, sum(abs(bottom - top) for (top, _), (bottom, _) in merged))
    for (top, left), (bottom, _) in merged:
        if top < len(rows) and left < len(rows[top]):
            for below in filter(None, rows[top + 1 : bottom + 1]):
                below[left] = rows[top][left]
    return list(filter(None, rows))


def _value(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n")
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < _EXACT_INTEGERS:
        return int(cell)
    if type(cell) is date:
        return datetime.combine(cell, time())
    return cell.value if isinstance(cell, CellError) else cell
