"""From rows of cells to a DataFrame: naming the columns and typing them."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from itertools import zip_longest
from typing import Any

import pandas as pd

from kpa_lib.sources.tabular.header import Names, Row, filled, find_header, key

MAX_ROWS = 2_000_000
MAX_CELLS = 20_000_000
_KEPT_TYPES = ("integer", "floating", "mixed-integer-float", "boolean", "datetime")


def check_shape(rows: int, cells: int) -> None:
    """Refuse a table before it fills the memory."""
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise ValueError(f"It is past the limit of {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Split it.")


def clean(cells: Iterable[Any]) -> Row:
    """Cells without the white space around them, and None for blank ones. A blank row is empty."""
    row = [(cell.strip() or None) if isinstance(cell, str) else cell for cell in cells]
    return row if row.count(None) < len(row) else []


def to_frame(rows: Sequence[Row], names: Names, place: int | None = None) -> pd.DataFrame:
    """The cells under the header, which is looked for unless its `place` is given."""
    place = find_header(rows, names) if place is None else place
    header = rows[place] if place >= 0 else []
    body = [row for row in rows[place + 1 :] if row != header or len(filled(header)) == 1]
    if body and len(header) > 1 and key(filled(body[-1])[0]) in ("total", "totals", "grandtotal"):
        body = body if any(str(cell).endswith(".") for cell in body[-1]) else body[:-1]
    if not body:
        raise ValueError("It has no rows of data.")
    check_shape(len(body), len(body) * max(len(header), *map(len, body)))
    columns: dict[str, Row] = {}
    for number, (label, *cells) in enumerate(zip_longest(header, *body), 1):
        if label is None and not filled(cells):
            continue
        unnamed = f"column_{number}" if header or columns else "text"
        name = unnamed if label is None else names.spell(label)
        if name in columns and name in names.known:
            raise ValueError(f"It has two columns named {name!r}. Rename one.")
        while name in columns:
            name += f"_{number}"
        columns[name] = cells
    return pd.DataFrame(columns, dtype=object)


def typed(table: pd.DataFrame, as_typed: Sequence[str] = ()) -> pd.DataFrame:
    """Columns of strings. Those that are all numbers, booleans or dates keep that type, unless `as_typed`."""
    return pd.DataFrame(
        {
            name: pd.array(cells.tolist())
            if name not in as_typed and pd.api.types.infer_dtype(cells) in _KEPT_TYPES
            else cells.map(as_text, na_action="ignore").astype("str")
            for name, cells in table.items()
        }
    )


def as_text(cell: Any) -> str:
    """A cell as a person would have typed it."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
