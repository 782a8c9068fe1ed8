"""A user's own table of premises or key points."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kpa_lib.sources.files import check_size, read_text
from kpa_lib.sources.premises import JUDGMENT_TYPES, STRUCTURE, as_premises, make_room
from kpa_lib.sources.tabular.delimited import read_delimited, read_lines
from kpa_lib.sources.tabular.grid import as_text, typed
from kpa_lib.sources.tabular.header import Names, key
from kpa_lib.sources.tabular.records import read_records
from kpa_lib.sources.tabular.workbook import read_workbook
from kpa_lib.vocabulary import SPEAKERS

_TEXT_FORMATS = {".csv": read_delimited, ".tsv": read_delimited, ".txt": read_lines, "": read_lines}
_TEXT_FORMATS |= dict.fromkeys([".json", ".jsonl", ".ndjson"], read_records)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # Around a table that was pasted from Markdown.
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_PRINTED_LIST = r"""(?s)\[(?:["'].*["'])?\]"""  # What pandas writes to a cell for a list of strings.
_UNITS = ("premise", "argument", "sentence", "key_point")
_TEXT_NAMES = ("texts", *(unit + ending for unit in _UNITS for ending in ("", "s", "_text")))
_ID_NAMES = ("premise_id", "arg_id", "id")
_KNOWN_NAMES = (*_ID_NAMES, "key_point_id", "document", "speaker", "topic")
_SPEAKERS = {key(name): name for name in SPEAKERS}


def read_premises(
    path: str | Path, text: str | None = None, *, sheet: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """Read premises, or key points, from CSV, TSV, a workbook, JSON, JSON Lines or plain lines.

    Ids and texts stay as typed, and other columns ride along. Without a `premise_id` column, a complete
    and unique `id` column gives the ids; failing that, the rows are numbered from 0.

    Args:
        path: The file. Its extension gives the format.
        text: The column that holds the text, unless it is the only one or has a name such as `text`,
            `premise` or `argument`.
        sheet: The sheet of a workbook, where several hold such a table.
        encoding: The encoding of a text file, such as `cp1250`. By default it is detected.
    """
    wanted = ("text", *_TEXT_NAMES) if text is None else (text,)
    table = _read(path, Names(("text", *_KNOWN_NAMES), wanted), sheet, encoding)
    with _naming(path):
        if (column := _text_column(table, text)) != "text":
            table = make_room(table, ["text"]).rename(columns={column: "text"})
        table = typed(whole_texts(table, "text"), as_typed=("text", *_KNOWN_NAMES))
        table = _with_judgment_types(_with_structure_names(table))
        if "premise_id" in table:  # A row with neither is a remark or a sum, not a premise.
            table = table.dropna(subset=["premise_id", "text"], how="all")
        if "speaker" in table:
            usual = {name: _SPEAKERS.get(key(name), name) for name in table["speaker"].dropna().unique()}
            table["speaker"] = table["speaker"].map(usual).astype("str")
        for name in _ID_NAMES:
            if "premise_id" not in table and name in table and table[name].nunique() == len(table):
                table.insert(0, "premise_id", table[name])
        return as_premises(table)


def read_table(
    path: str | Path, names: Sequence[str] = (), *, sheet: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """Any table that a person has saved, without its title rows and empty rows.

    Cells lose the white space around them, and blank ones are missing. Those of a text file are strings.
    `names` are the columns to expect, the most telling first. They mark the header and the sheet, in any case
    or spacing, and come back spelt as given here. None has to be there. The rest is as for `read_premises`.
    """
    return typed(_read(path, Names(names), sheet, encoding))


def read_texts(path: Path, text: str, encoding: str | None, longest: int) -> pd.DataFrame:
    """A table whose `text` column holds whole documents, of up to `longest` characters."""
    usual_limit = csv.field_size_limit(longest)
    try:
        table = _read(path, Names((text,), (text,)), None, encoding)
    finally:
        csv.field_size_limit(usual_limit)
    with _naming(path):
        return typed(whole_texts(table, text), as_typed=(text,))


def whole_texts(table: pd.DataFrame, text: str) -> pd.DataFrame:
    """`table` with a string in each filled cell of its `text` column. A list of paragraphs is joined."""
    if len(twice := table.columns[table.columns.duplicated()]):
        raise ValueError(f"It has two columns named {twice[0]!r}. Rename one.")
    texts = table[_text_column(table, text)].astype(object).map(_joined, na_action="ignore")
    if texts.count() and texts.dropna().str.fullmatch(_PRINTED_LIST).all():
        raise ValueError(f"Its texts are printed lists, like {texts.dropna().iloc[0]:.60}. Use JSON.")
    table = table.copy(deep=False)
    table[text] = texts
    return table


def _read(path: str | Path, names: Names, sheet: str | None, encoding: str | None) -> pd.DataFrame:
    path = Path(path).expanduser()
    check_size(path)
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        with _naming(path):
            return read_workbook(path, names, sheet)
    if suffix not in _TEXT_FORMATS:
        raise ValueError(
            f"{path}: A table must be saved as .csv, .tsv, .xlsx, .xls, .ods, .json, .jsonl or .txt, "
            f"not as {suffix}. For whole judgments, use read_judgments."
        )
    if sheet is not None:
        raise ValueError(f"{path}: Only a workbook has sheets.")
    content = _FENCE.sub("", read_text(path, encoding))
    with _naming(path):
        return _TEXT_FORMATS[suffix](content, names)


def _with_structure_names(table: pd.DataFrame) -> pd.DataFrame:
    """Beside a `Position` of numbers, `Complaint` is a judgment's column. In a survey it is left alone."""
    usual = {key(str(name)): name for name in table if key(str(name)) in ("position", *STRUCTURE)}
    renamed = table.rename(columns={typed: name for name, typed in usual.items() if name not in table})
    has_order = "position" in renamed and pd.to_numeric(renamed["position"], errors="coerce").notna().any()
    return renamed if has_order else table


def _with_judgment_types(table: pd.DataFrame) -> pd.DataFrame:
    """Premises that were saved from `read_judgments` get their numbers and dates back."""
    if "position" in table and "complaint" in table:
        for name in JUDGMENT_TYPES.keys() & set(table):
            cells = table[name].map(as_text, na_action="ignore").astype("str")
            with suppress(ValueError):  # A column that was edited into something else stays as typed.
                cells = pd.to_datetime(cells, format="ISO8601") if name == "date" else cells
                table[name] = cells.astype(pd.api.types.pandas_dtype(JUDGMENT_TYPES[name]))
    return table


def _text_column(table: pd.DataFrame, text: str | None) -> str:
    columns = list(table.columns)
    if text is not None:
        if text not in columns:
            raise ValueError(f"It has no column {text!r}. Its columns are {columns}.")
        return text
    if "text" in columns:
        return "text"
    # A column named "premise" or "argument" may hold numbers or flags instead.
    named = [name for name in columns if name in _TEXT_NAMES or len(columns) == 1]
    choices = [name for name in named if table[name].astype("str").str.contains(" ").any()]
    if len(choices) != 1:
        raise ValueError(f"The text column is not evident among {columns}. Pass text=, or head it 'text'.")
    return choices[0]


def _joined(cell: Any) -> str | None:
    cell = list(cell) if isinstance(cell, np.ndarray | tuple) else cell
    if not isinstance(cell, list | dict):
        return as_text(cell)
    if isinstance(cell, dict) or not all(isinstance(part, str | None) for part in cell):
        raise ValueError(f"It holds {as_text(cell):.60} where a text or a list of paragraphs is expected.")
    return "\n\n".join(part.strip() for part in cell if part and part.strip()) or None


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
