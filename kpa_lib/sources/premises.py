"""The table that every analysis starts from."""

import re
from collections.abc import Iterable

import pandas as pd

MAX_PREMISE_CHARACTERS = 100_000
JUDGMENT_TYPES = {"position": "int64", "paragraph": "Int64", "argument_score": "float64"}
JUDGMENT_TYPES |= {"date": "datetime64[us]", "article": "str"}
STRUCTURE = ["paragraph", "section", "complaint", "article", "outcome", "opinion"]
"""With `position` and `speaker`, the columns that a brief reads."""
_READER = "read_judgments(table, text=...)"
_JUDGMENT_CHARACTERS, _JUDGMENT_PARAGRAPHS = 2_000, 15  # A premise has less of one or the other.
_NUMBERED_PARAGRAPH = re.compile(r"(?m)^\s{,9}\d{1,3}\.\s.{60}")
_JUDGMENT_FORMULA = re.compile(r"(?s)THE LAW.*?(?i:for these reasons,? the co)")

type Premises = pd.DataFrame | pd.Series | Iterable[str | None]


def as_premises(premises: Premises) -> pd.DataFrame:
    """A checked copy with `premise_id` and `text`. Premises without ids are numbered from 0."""
    table = as_table(premises, "premises", "premise_id")
    if "premise_id" not in table:
        table.insert(0, "premise_id", range(len(table)))
    if not (tidy(table["text"]) != "").any():
        raise ValueError("There are no premises: the input is empty, or every text in it is blank.")
    return table


def refuse_judgments(table: pd.DataFrame) -> None:
    """Whole judgments would be cut off by the models, and each counted as one premise."""
    for row, text in table["text"].dropna().items():
        is_long = len(text) > _JUDGMENT_CHARACTERS
        has_sections = "THE LAW" in text and _JUDGMENT_FORMULA.match(text, text.index("THE LAW"))
        if has_sections or is_long and len(_NUMBERED_PARAGRAPH.findall(text)) >= _JUDGMENT_PARAGRAPHS:
            raise ValueError(
                f"Row {row} holds a whole judgment, not a premise. To find its premises, use {_READER}."
            )


def as_table(texts: Premises, what: str, id_column: str, unique: bool = True) -> pd.DataFrame:
    """Strings, a Series or a DataFrame as a DataFrame with a `text` column, and sound ids if it has any."""
    if isinstance(texts, str | bytes | dict) or not isinstance(texts, Iterable):
        raise TypeError(
            f"The {what} must be a list of strings, a Series or a DataFrame, not a {type(texts).__name__}. "
            "To read a file, use read_premises or read_judgments."
        )
    table = texts if isinstance(texts, pd.DataFrame) else pd.DataFrame({"text": list(texts)})
    table = table.reset_index(drop=True)
    if len(twice := table.columns[table.columns.duplicated()]):
        raise ValueError(f"The {what} have two columns named {twice[0]!r}.")
    if "text" not in table:
        raise ValueError(f"The {what} need a 'text' column. Their columns are {list(table.columns)}.")
    for row, text in table["text"].dropna().items():
        if not isinstance(text, str):
            raise TypeError(f"Row {row} of the {what} holds {text!r:.60} where text is expected.")
        if len(text) > MAX_PREMISE_CHARACTERS:
            size = f"{len(text):,} characters; the limit is {MAX_PREMISE_CHARACTERS:,}"
            raise ValueError(f"Row {row} of the {what} has {size}. For whole judgments, use {_READER}.")
    if id_column in table:
        ids = table[id_column]
        if ids.isna().any():
            raise ValueError(f"{id_column} is missing in row {ids.isna().idxmax()} of the {what}.")
        if repeats := unique and ids[ids.duplicated()].tolist():
            raise ValueError(f"{id_column} must be unique, but {repeats[0]!r} repeats.")
    return table


def tidy(texts: pd.Series) -> pd.Series:
    """Texts as the models see them: single spaces, valid Unicode, and "" where missing."""
    spaced = (" ".join(text.split()) if isinstance(text, str) else "" for text in texts)
    return pd.Series([text.encode(errors="replace").decode() for text in spaced], texts.index, dtype=object)


def make_room(table: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
    """`table`, with the suffix `_input` on any column of the user's that has one of these names."""
    for column in columns:
        name = column
        while name in table:
            name += "_input"
        table = table.rename(columns={column: name})
    return table
