"""Whole judgments, from files to a table of premises."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from kpa_lib.runtime.progress import in_parallel
from kpa_lib.sources.judgments.formats import CONVERTIBLE, READABLE, read_paragraphs
from kpa_lib.sources.judgments.mining import THRESHOLD, argument_scores
from kpa_lib.sources.judgments.speakers import speakers
from kpa_lib.sources.judgments.structure import parse

_NamedFile = tuple[Path, str]
_HIDDEN = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$", re.I)
_COLUMNS = ["premise_id", "text", "document", "paragraph", "section", "speaker", "article"]
_TYPES = dict.fromkeys(_COLUMNS, "str") | {"paragraph": "Int64"}
# From this many sentences on, a text is taken for English only if this share of them has the word "the".
_ENGLISH_SENTENCES, _ENGLISH_SHARE = 20, 0.2


def read_judgments(
    source: str | Path | Iterable[str | Path],
    *,
    all_sentences: bool = False,
    skip_unreadable: bool = False,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The argumentative sentences of Word, PDF, HTML or text judgments: a file, a folder or a list.

    The columns are `premise_id`, `text`, `document`, `paragraph`, `section`, `speaker`, `article` and
    `argument_score`. `all_sentences=True` adds the sentences that scored too low to be premises.
    A `ValueError` names every file that cannot be read; `skip_unreadable=True` makes that a warning.
    `encoding` is that of the text and HTML files, which is otherwise detected.
    """
    files, others = _files(source)
    read = partial(_read, all_sentences=all_sentences, encoding=encoding)
    results = list(in_parallel(read, _with_names(files), "Reading"))
    tables = [table for table, _ in results if table is not None]
    doubts = [remark for table, remark in results if table is not None and remark]
    if failures := [remark for table, remark in results if table is None]:
        message = "\n  ".join([f"Cannot read {len(failures)} of {len(files)} files:", *failures])
        if not tables:
            raise ValueError(message)
        if not skip_unreadable:
            raise ValueError(f"{message}\nTo go on without them, pass skip_unreadable=True.")
        doubts.append(message)
    if others:
        doubts.append(f"Left out, as not Word, PDF, HTML or text: {', '.join(map(str, others))}")
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return pd.concat(tables, ignore_index=True)


def _read(file: _NamedFile, all_sentences: bool, encoding: str | None) -> tuple[pd.DataFrame | None, str]:
    """A file's table and any doubt about it, or None and the reason."""
    path, name = file
    try:
        sentences = parse(read_paragraphs(path, encoding))
        if not sentences:
            raise ValueError("it holds no sentences")
    except OSError as error:
        return None, f"{path}: {error.strerror}."
    except ValueError as error:
        return None, str(error) if str(path) in str(error) else f"{path}: {error}."
    rows = [
        (f"{name}:{row + 1}", s.text, name, s.paragraph, s.section, speaker, s.article)
        for row, (s, speaker) in enumerate(zip(sentences, speakers(sentences), strict=True))
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS).astype(_TYPES)
    table["argument_score"] = argument_scores(sentences).round(3)
    premises = table[table["argument_score"] >= THRESHOLD]
    remark = f"{path} has no sentence that reads as an argument." if premises.empty else ""
    if len(table) >= _ENGLISH_SENTENCES and table["text"].str.contains(r"\b[Tt]he\b").mean() < _ENGLISH_SHARE:
        remark = f"{path} does not seem to be in English, so its premises are unreliable."
    return table if all_sentences else premises, remark


def _files(source: str | Path | Iterable[str | Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, each once, and those in the folders that are no kind of document."""
    sources = [source] if isinstance(source, str | os.PathLike) else source
    given = [Path(path).expanduser() for path in sources]
    files: list[Path] = []
    others: list[Path] = []
    for path in given:
        if path.is_dir():
            for file in _walk(path):
                (files if file.suffix.lower() in READABLE + CONVERTIBLE else others).append(file)
        elif not path.exists():
            raise FileNotFoundError(f"There is no file or folder {str(path)!r:.300}.")
        elif len(given) == 1 or not _HIDDEN.match(path.name):
            files.append(path)
    if not files:
        where = ", ".join(map(str, given)) or "an empty list"
        raise ValueError(f"There are no judgments ({', '.join(READABLE)}) in {where}.")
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


def _with_names(files: list[Path]) -> list[_NamedFile]:
    """Each file and its name, with as much of the path as tells namesakes apart."""
    namesakes = defaultdict(list)
    for file in files:
        namesakes[file.name].append(file.parent)
    roots = {name: os.path.commonpath(folders) for name, folders in namesakes.items()}
    return [(file, file.relative_to(roots[file.name]).as_posix()) for file in files]
