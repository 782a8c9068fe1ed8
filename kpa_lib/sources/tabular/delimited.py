"""CSV, TSV and plain lines."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import pandas as pd

from kpa_lib.sources.tabular import grid
from kpa_lib.sources.tabular.grid import Row

_SEPARATORS = "\t;,|"
_ONE_COLUMN = "\ud800"  # A separator that no decoded text holds.


def read_delimited(text: str, names: Sequence[str]) -> pd.DataFrame:
    """A table whose separator is the one that gives it a header."""
    lines = _lines(text)
    if declared := re.match(r'"?sep=(.)"?\s*$', lines[0], re.IGNORECASE):
        separator, lines[0] = declared[1], "\n"
    else:
        separator = _named_separator(lines, names) or _regular_separator(lines)
    numbered = list(_rows(lines, separator))
    rows = [row for _, row in numbered]
    position = grid.header_position(rows, names)
    if position >= 0:
        _check_widths(rows[position], numbered[position + 1 :], separator)
    return grid.to_frame(rows, position, names)


def read_lines(text: str, names: Sequence[str]) -> pd.DataFrame:
    """One row per filled line, unless the file is a table under another extension."""
    lines = _lines(text)
    separator = _named_separator(lines, names)
    if separator == "\t" or (separator and grid.is_labels(_head(lines, separator)[0])):
        return read_delimited(text, names)
    rows = [[line.strip()] for line in lines if line.strip()]
    return grid.to_frame(rows, 0 if grid.named_header(rows[:1], names) else -1, names)


def _lines(text: str) -> list[str]:
    grid.check_shape(text.count("\n"), max(map(text.count, _SEPARATORS)))
    return [line + "\n" for line in text.split("\n")]


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, Row]]:
    """Each filled row, with the number of the line on which it starts."""
    padding = re.compile(f'(?<!")((?:"")*+") +(?=[{re.escape(separator)}\n])')  # After a closing mark.
    unpadded = (padding.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            if "field limit" in str(error):
                raise ValueError(
                    f"Line {start + 1} has a cell past the limit of {csv.field_size_limit():,} characters, "
                    "or a quotation mark that is never closed."
                ) from None
            cells = lines[start].split(separator)
            if not all(map(_is_unquoted, cells)):
                raise ValueError(
                    f"Line {start + 1} has a quotation mark that is never closed, or one that should be "
                    'doubled (""). The file may be cut off.'
                ) from None
        if grid.filled(row := [grid.clean(cell) for cell in cells]):
            yield start + 1, row


def _is_unquoted(cell: str) -> bool:
    """Whether a cell's quotation marks are its own, as in: "Necessary" does not mean useful."""
    cell = cell.strip()
    return cell.count('"') % 2 == 0 and not (cell.startswith('"') and cell.endswith('"'))


def _head(lines: list[str], separator: str) -> list[Row]:
    """The first filled rows, read leniently because the separator may be the wrong one."""
    rows: list[Row] = []
    with suppress(csv.Error):
        for cells in islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 10 * grid.HEAD):
            if grid.filled(row := [grid.clean(cell) for cell in cells]):
                rows.append(row)
    return rows[: grid.HEAD]


def _named_separator(lines: list[str], names: Sequence[str]) -> str | None:
    """The separator under which the most expected names appear in one row."""
    headers = {}
    for separator in _SEPARATORS:
        rows = _head(lines, separator)
        if header := grid.named_header(rows, names):
            headers[separator] = (header.rank[1], header.rank, len(rows[header.position]))
    if wide := [separator for separator, (*_, width) in headers.items() if width > 1]:
        best = max(wide, key=headers.__getitem__)
        if headers[best] == max(headers.values()):
            return best
    # A lone name is a title if any separator reveals a header below it.
    return _ONE_COLUMN if len(headers) == len(_SEPARATORS) else None


def _regular_separator(lines: list[str]) -> str:
    """The separator that cuts most rows, and is not just the punctuation of sentences."""
    top = [line for line in lines[: 10 * grid.HEAD] if line.strip()]
    for separator in _SEPARATORS:
        rows = _head(lines, separator)
        unspaced = sum(bool(re.search(re.escape(separator) + r"\S", line)) for line in top) > len(top) / 2
        cut = sum(len(row) > 1 for row in rows) > len(rows) / 2
        if cut and (unspaced or separator == "\t" or grid.is_labels(rows[0])):
            return separator
    return _ONE_COLUMN


def _check_widths(header: Row, numbered: list[tuple[int, Row]], separator: str) -> None:
    """A surplus cell means that a text was cut at a separator. An empty one after every row does not."""
    width = max(len(header), min((len(row) for _, row in numbered), default=0))
    for line, row in numbered:
        if len(row) > width or grid.filled(row[len(header) :]):
            raise ValueError(
                f"Line {line} has {len(row)} cells, but the header has {len(header)}. "
                f"Put quotation marks around any text that holds {separator!r}."
            )
