"""Excel workbooks, read row by row so that a stray cell far away costs no memory."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, is_zipfile

import pandas as pd

from kpa_lib.sources.files import MAX_UNPACKED_BYTES
from kpa_lib.sources.tabular import grid
from kpa_lib.sources.tabular.grid import Row


def read_workbook(path: Path, names: Sequence[str], sheet: str | None) -> pd.DataFrame:
    """The table on the named sheet, or on the one visible sheet that has the expected header."""
    from openpyxl import load_workbook

    if not is_zipfile(path):
        raise ValueError("It is not an Excel workbook, or it is cut off or protected by a password.")
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles that it would not write back.
            with closing(load_workbook(path, read_only=True, data_only=True)) as book:
                page = _choose(book.worksheets, names, sheet)
                numbered = dict(_rows(page))
                _spread_merged(page, numbered)
    except (BadZipFile, LookupError, OSError, SyntaxError, TypeError) as error:
        raise ValueError(f"It is not an Excel workbook, or it is damaged: {error}") from None
    rows = list(numbered.values())
    # One long text can stand behind any number of cells.
    if sum(len(cell) for row in rows for cell in row if isinstance(cell, str)) > MAX_UNPACKED_BYTES:
        raise ValueError(f"Its cells are past the limit of {MAX_UNPACKED_BYTES:,} characters in all.")
    return grid.to_frame(rows, grid.header_position(rows, names), names)


def _choose(pages: list[Any], names: Sequence[str], sheet: str | None) -> Any:
    if sheet is not None:
        titles = {page.title: page for page in pages}
        if sheet not in titles:
            raise ValueError(f"It has no sheet named {sheet!r}. Its sheets are {list(titles)}.")
        return titles[sheet]
    fits: dict[int, list[Any]] = {}
    for page in pages:
        if page.sheet_state == "visible" and (head := [row for _, row in islice(_rows(page), grid.HEAD)]):
            header = grid.named_header(head, names)
            fits.setdefault(header.rank[0] if header else -len(names), []).append(page)
    if not fits:
        raise ValueError("It has no rows of data.")
    if len(best := fits[max(fits)]) > 1:
        raise ValueError(
            f"The table could be on any of the sheets {[page.title for page in best]}. "
            "Name one with sheet=, or save it as a file of its own."
        )
    return best[0]


def _rows(page: Any) -> Iterator[tuple[int, Row]]:
    """Each filled row, with its number."""
    page.reset_dimensions()  # Many programs state the wrong size.
    size = 0
    for number, cells in enumerate(page.iter_rows(), 1):
        size += len(cells)
        grid.check_shape(number, size)
        if grid.filled(row := [grid.clean(_value(cell)) for cell in cells]):
            yield number, row


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str) and "_x00" in value:  # Excel writes a carriage return as _x000D_.
        value = re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
        return value.replace("\r\n", "\n")
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # The 7 that Excel shows as 007.
        return str(value).zfill(len(cell.number_format))
    return value


def _spread_merged(page: Any, rows: dict[int, Row]) -> None:
    """A cell merged down over several rows, such as a judgment's name, belongs to each of them."""
    from openpyxl.utils import column_index_from_string

    with page._get_source() as source:  # A read-only sheet has no public list of its merged cells.
        ranges = re.findall(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"', source.read())
    size = 0
    for letters, top, bottom in ranges:
        place, first = column_index_from_string(letters.decode()) - 1, rows.get(int(top), [])
        below = range(int(top) + 1, int(bottom) + 1)
        size += len(below) * (place + 1)
        grid.check_shape(0, size)
        if place < len(first):
            for row in filter(None, map(rows.get, below)):
                row += [None] * (place + 1 - len(row))
                row[place] = first[place]
