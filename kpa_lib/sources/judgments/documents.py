"""The documents that a user points to: files, folders, or the rows of a table."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from kpa_lib.sources.judgments import LIMITS
from kpa_lib.sources.judgments.formats import CONVERTIBLE, READABLE, read_paragraphs, text_paragraphs
from kpa_lib.sources.tables import read_texts, whole_texts
from kpa_lib.sources.tabular.header import key

type Source = str | Path | Iterable[str | Path] | pd.DataFrame

_TABLES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")  # Excel cuts a cell at 32,767 characters.
_ID_COLUMNS = ("document", "itemid", "id")  # In any case and spacing. HUDOC's own is "itemid".
_MARKUP = re.compile(r"(?i)\s*<(?:!doctype|html|head|body|style|div|p)\b")
_HIDDEN = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$", re.I)


class Document(NamedTuple):
    """`origin` is how messages name it. `content` is a file, or the text in a table's cell."""

    name: str
    origin: str
    content: Path | str

    @property
    def format(self) -> str:
        return self.content.suffix.lower() if isinstance(self.content, Path) else ".txt"

    def paragraphs(self, encoding: str | None) -> list[str]:
        if isinstance(self.content, Path):
            return read_paragraphs(self.content, encoding)
        if _MARKUP.match(self.content):
            raise ValueError("it is HTML, not text. Save each page as an .html file")
        return text_paragraphs(self.content)


class Collection(NamedTuple):
    """`columns` are a table's other columns, with a row for each document."""

    documents: list[Document]
    columns: pd.DataFrame
    ignored: list[Path]


def collect(source: Source, text: str | None, encoding: str | None) -> Collection:
    """With `text`, the source is one or more tables, and that column holds the judgments."""
    if isinstance(source, pd.DataFrame):
        if text is None:
            raise ValueError(f"Pass text= to say which column holds the judgments: {list(source.columns)}.")
        is_named = source.index.name is not None and source.index.name not in source
        return _rows({"": whole_texts(source.reset_index(drop=not is_named), text)}, text, [])
    files, ignored = _files(source, READABLE + CONVERTIBLE if text is None else _TABLES)
    for file in files:
        if text is not None and file.suffix.lower() not in _TABLES:
            raise ValueError(f"{file}: text= is for a table of judgments, saved as {', '.join(_TABLES)}.")
        if text is None and len(files) == 1 and file.suffix.lower() in _TABLES:
            raise ValueError(f"{file} is a table. Pass text= to say which column holds the judgments.")
    named = _with_names(files)
    if text is None:
        return Collection([Document(name, str(file), file) for file, name in named], pd.DataFrame(), ignored)
    tables = {name: read_texts(file, text, encoding, LIMITS["characters"]) for file, name in named}
    return _rows(tables, text, ignored)


def _rows(tables: dict[str, pd.DataFrame], text: str, ignored: list[Path]) -> Collection:
    table = pd.concat(tables.values(), ignore_index=True)
    if table.empty:
        raise ValueError("There are no judgments: the table has no rows.")
    places = [f"{name} row {row + 1}".strip() for name, part in tables.items() for row in range(len(part))]
    complete = {key(name): name for name in table if name != text and table[name].notna().all()}
    column = next((complete[name] for name in _ID_COLUMNS if name in complete), None)
    ids: Any = table[column].astype("str") if column else pd.Series(places)
    names = ids.mask(ids.duplicated(), ids + " (" + pd.Series(places) + ")")
    texts = table.pop(text).fillna("")
    documents = [Document(name, name, cell) for name, cell in zip(names, texts, strict=True)]
    return Collection(documents, table.drop(columns="document") if column == "document" else table, ignored)


def _files(
    source: str | Path | Iterable[str | Path], suffixes: tuple[str, ...]
) -> tuple[list[Path], list[Path]]:
    """The files to read, each once, and those in the folders that are no kind of document."""
    sources: list[Any] = [source] if isinstance(source, str | os.PathLike | dict) else list(source)
    for one in sources:
        if not isinstance(one, str | os.PathLike) or "\n" in str(one):
            raise TypeError(
                f"{one!r:.60} is no path. Put texts in a DataFrame, and name their column with text=."
            )
    given = [Path(path).expanduser() for path in sources]
    files: list[Path] = []
    others: list[Path] = []
    for path in given:
        if path.is_dir():
            for file in _walk(path):
                (files if file.suffix.lower() in suffixes else others).append(file)
        elif not path.exists():
            raise FileNotFoundError(f"There is no file or folder {str(path)!r:.300}.")
        elif len(given) == 1 or not _HIDDEN.match(path.name):
            files.append(path)
    if not files:
        where = ", ".join(map(str, given)) or "an empty list"
        hint = " For tables, pass text=." * any(file.suffix.lower() in _TABLES for file in others)
        kinds = ", ".join(suffix for suffix in suffixes if suffix not in CONVERTIBLE)
        raise ValueError(f"There are no judgments ({kinds}) in {where}.{hint}")
    return list(dict.fromkeys(Path(os.path.abspath(file)) for file in files)), others


def _walk(folder: Path) -> Iterator[Path]:
    """The visible files at any depth. A browser saves a page's pictures and frames in "<page>_files"."""
    entries = sorted(entry for entry in folder.iterdir() if not _HIDDEN.match(entry.name))
    assets = {f"{entry.stem}_files" for entry in entries if entry.suffix.lower() in (".html", ".htm")}
    for entry in entries:
        if not entry.is_dir():
            yield entry
        elif entry.name not in assets and entry.resolve() not in [above.resolve() for above in entry.parents]:
            yield from _walk(entry)


def _with_names(files: list[Path]) -> list[tuple[Path, str]]:
    """Each file and its name, with as much of the path as tells namesakes apart."""
    namesakes = defaultdict(list)
    for file in files:
        namesakes[file.name].append(file.parent)
    roots = {name: os.path.commonpath(folders) for name, folders in namesakes.items()}
    return [(file, file.relative_to(roots[file.name]).as_posix()) for file in files]
