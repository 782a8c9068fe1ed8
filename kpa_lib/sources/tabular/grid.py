"""From rows of cells to a DataFrame: finding the header, naming the columns and typing them."""

import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, time
from typing import Any, NamedTuple

import pandas as pd

MAX_ROWS = 2_000_000
MAX_CELLS = 20_000_000
HEAD = 50  # The header is among this many filled rows.

Row = list[Any]  # A blank cell is None.


class Header(NamedTuple):
    """A row that holds expected names. Of two, the one with the higher `rank` is the likelier header."""

    position: int
    rank: tuple[int, int, bool]  # The most wanted name in it, how many it holds, and whether it is wide.


def check_shape(rows: int, cells: int) -> None:
    """Refuse a table before it fills the memory."""
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise ValueError(f"It is past the limit of {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Split it.")


def key(name: Any) -> str:
    """What is left of a name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name)).casefold())) or str(name)


def clean(cell: Any) -> Any:
    """A cell without the white space around it, or None where nothing else is in it."""
    return (cell.strip() or None) if isinstance(cell, str) else cell


def filled(row: Row) -> Row:
    return [cell for cell in row if cell is not None]


def is_labels(row: Row) -> bool:
    """Whether a row reads as the names of two or more columns."""
    return len(filled(row)) > 1 and all(_is_label(cell, words=4) for cell in filled(row))


def named_header(rows: Sequence[Row], names: Sequence[str]) -> Header | None:
    """The row near the top that best fits `names`, which come most wanted first."""
    places = {key(name): place for place, name in reversed(list(enumerate(names)))}
    headers = []
    for position, row in enumerate(rows[:HEAD]):
        found = {places[name] for name in map(key, filled(row)) if name in places}
        wide = len(filled(row)) > 1
        is_title = not wide and 0 not in found and any(map(is_labels, rows[position + 1 : position + 4]))
        is_data = any(_is_sentence(cell) and key(cell) not in places for cell in filled(row))
        if found and not is_title and not is_data:
            headers.append(Header(position, (-min(found), len(found), wide)))
    return max(headers, key=lambda header: (header.rank[1], header.rank), default=None)


def header_position(rows: Sequence[Row], names: Sequence[str]) -> int:
    """Where the header stands, or -1 for a single column that has none."""
    if header := named_header(rows, names):
        return header.position
    widths = [len(filled(row)) for row in rows[:HEAD]]
    if max(widths, default=0) <= 1:
        return 0 if rows and _is_label(filled(rows[0])[0], words=2) else -1
    usual = Counter(width for width in widths if width > 1).most_common(1)[0][0]
    return next(position for position, width in enumerate(widths) if width >= usual)


def to_frame(rows: Sequence[Row], position: int, names: Sequence[str]) -> pd.DataFrame:
    """The rows under the header at `position`. Columns that `names` lists take its spelling."""
    header = rows[position] if position >= 0 else []
    body = [row for row in rows[position + 1 :] if row != header or len(filled(header)) == 1]
    if body and len(header) > 1 and key(filled(body[-1])[0]) in ("total", "totals", "grandtotal"):
        body.pop()
    if not body:
        raise ValueError("It has no rows of data.")
    width = max(len(header), *map(len, body))
    check_shape(len(body), len(body) * width)
    spelling = {key(name): name for name in reversed(names)}
    columns: dict[str, Any] = {}
    for place in range(width):
        label = header[place] if place < len(header) else None
        cells = [row[place] if place < len(row) else None for row in body]
        if label is None and not filled(cells):
            continue
        if label is None:
            label = f"column_{place + 1}" if header or columns else "text"
        name = str(label) if label in names else spelling.get(key(label), str(label))
        if name in columns and name in names:
            raise ValueError(f"It has two columns named {name!r}. Rename one.")
        while name in columns:
            name += f"_{place + 1}"
        columns[name] = _column(cells)
    return pd.DataFrame(columns)


def as_text(cell: Any) -> str:
    """A cell as a person would have typed it."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _column(cells: Row) -> Any:
    """Numbers, booleans and dates keep the type that their file gave them, if the whole column has it."""
    kinds = set(map(type, filled(cells)))
    if kinds in ({int}, {float}, {int, float}, {bool}, {datetime}):
        return pd.array(cells)
    return pd.array([cell if cell is None else as_text(cell) for cell in cells], dtype="str")


def _is_label(cell: Any, words: int) -> bool:
    return (
        isinstance(cell, str) and len(cell.split()) <= words and cell[-1] not in ".!?" and not cell.isdigit()
    )


def _is_sentence(cell: Any) -> bool:
    return isinstance(cell, str) and cell.endswith(".") and len(cell.split()) >= 4
