"""CSV, TSV and plain lines. They are cut by `csv`, since `pd.read_csv` hides faulty quotation marks."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pandas as pd

from kpa_lib.sources.tabular.grid import check_shape, clean, to_frame
from kpa_lib.sources.tabular.header import HEAD, Names, Row, filled, find_header, is_labels, named_header

_SEPARATORS = "\t;,|"
_ONE_COLUMN = "\ud800"  # A separator that no decoded text holds.


def read_delimited(text: str, names: Names) -> pd.DataFrame:
    """A table whose separator is the one that gives it a header."""
    lines = _lines(text)
    if declared := re.match(r'"?sep=([^ "\n])"?\s*$', lines[0], re.IGNORECASE):
        separator, text = declared[1], text[len(lines[0]) - 1 :]
    else:
        separator = _named_separator(heads := _heads(lines), names) or _regular_separator(heads)
    numbered = dict(_rows(text, separator))
    rows = list(numbered.values())
    place = find_header(rows, names)
    # A surplus cell means that a text was cut at a separator. An empty one after every row does not.
    width, shortest = len(rows[max(place, 0)]), min(map(len, rows[place + 1 :]), default=0)
    for line, row in islice(numbered.items(), place + 1, None):
        if len(row) > max(width, shortest) or filled(row[width:]):
            raise ValueError(
                f"Line {line} has {len(row)} cells, but the header has {width}. "
                f"Put quotation marks around any text that holds {separator!r}."
            )
    return to_frame(rows, names, place)


def read_lines(text: str, names: Names) -> pd.DataFrame:
    """One row per filled line, unless the file is a table under another extension."""
    lines = _lines(text)
    separator = _named_separator(heads := _heads(lines), names)
    if separator == "\t" or _is_table(heads[separator or "\t"]):
        return read_delimited(text, names)
    rows = [[line.strip()] for line in lines if line.strip()]
    return to_frame(rows, names, 0 if named_header(rows[:1], names) == 0 else -1)


def _lines(text: str) -> list[str]:
    check_shape(text.count("\n"), max(map(text.count, _SEPARATORS)))
    return [line + "\n" for line in text.split("\n")]


def _rows(text: str, separator: str) -> Iterator[tuple[int, Row]]:
    """Each filled row, with the number of the line on which it starts."""
    if '" ' in text:  # Drop spaces after a quoted cell. Each is consumed whole, so no text is scanned twice.
        mark = re.escape(separator)
        text = re.sub(f'(?m)((?:^|{mark}) *+"(?:[^"]++|"")*+"?)(?: ++(?={mark}|$))?', r"\1", text)
    lines = _lines(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            cells = lines[start].split(separator)
            if "field limit" in str(error):
                fault = f"a cell past the limit of {csv.field_size_limit():,} characters, or a quotation mark"
                raise ValueError(f"Line {start + 1} has {fault} that is never closed.") from None
            if reader.line_num > start + 1 or not all(map(_is_unquoted, cells)):
                fault = 'a quotation mark that is never closed, or one that should be doubled ("")'
                raise ValueError(f"Line {start + 1} has {fault}. The file may be cut off.") from None
        if row := clean(cells):
            yield start + 1, row


def _is_unquoted(cell: str) -> bool:
    """Whether a cell's quotation marks are its own, as in: "Necessary" does not mean useful."""
    cell = cell.strip()
    return cell.count('"') % 2 == 0 and not (cell.startswith('"') and cell.endswith('"'))


def _heads(lines: list[str]) -> dict[str, list[Row]]:
    """The first filled rows under each separator, read leniently because most are the wrong one."""
    heads: dict[str, list[Row]] = {separator: [] for separator in _ONE_COLUMN + _SEPARATORS}
    for separator, rows in heads.items():
        with suppress(csv.Error):
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            rows.extend(islice(filter(None, map(clean, reader)), HEAD))
    return heads


def _named_separator(heads: dict[str, list[Row]], names: Names) -> str | None:
    """The separator whose header fits best. A lone name is a title if any separator reveals a table below."""
    fits = {}
    for separator, rows in heads.items():
        if (place := named_header(rows, names)) is not None:
            fits[separator] = names.fit(rows[place]), len(rows[place])
    best = max(fits, key=fits.__getitem__, default=None)
    return None if best == _ONE_COLUMN and fits.keys() != heads.keys() else best


def _regular_separator(heads: dict[str, list[Row]]) -> str:
    """The separator that cuts most rows, and is not just the punctuation of sentences."""
    for separator in _SEPARATORS:
        rows, mark = heads[separator], re.compile(re.escape(separator) + r"\S")
        unspaced = sum(bool(mark.search(line)) for (line,) in heads[_ONE_COLUMN]) > len(rows) / 2
        cut = sum(len(row) > 1 for row in rows) > len(rows) / 2
        if cut and (unspaced or separator == "\t" or _is_table(rows)):
            return separator
    return _ONE_COLUMN


def _is_table(rows: list[Row]) -> bool:
    return any(len(filled(first)) > 1 and is_labels(first) for first in rows[:1])
