"""Whole judgments, from files to a table of premises or of holdings."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd

from kpa_lib.runtime.progress import in_parallel
from kpa_lib.sources.judgments.copies import Fingerprint, find_copies, fingerprint
from kpa_lib.sources.judgments.details import Details, find_details
from kpa_lib.sources.judgments.documents import Collection, Document, Source, collect
from kpa_lib.sources.judgments.holdings import Holding, find_holdings
from kpa_lib.sources.judgments.sections import OPERATIVE, Section, find_sections
from kpa_lib.sources.judgments.table import sentence_table
from kpa_lib.sources.premises import make_room

# From this many sentences on, a text is taken for English only if this share of them has the word "the".
_ENGLISH_SENTENCES, _ENGLISH_SHARE = 20, 0.2

_Extract = Callable[[str, list[Section], Details], tuple[pd.DataFrame, str]]  # Gives a table, and any doubt.


class _Read(NamedTuple):
    table: pd.DataFrame
    doubt: str
    fingerprint: Fingerprint


def read_judgments(
    source: Source,
    *,
    text: str | None = None,
    all_sentences: bool = False,
    skip_unreadable: bool = False,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The argumentative sentences of judgments, each with its case, place, speaker, complaint and outcome.

    A judgment that is there twice is read once, with a warning. `docs/judgments.md` lists the columns.

    Args:
        source: A Word, PDF, HTML or text file, a folder or a list of them. With `text`, a table of whole
            judgments: a JSON, JSON Lines or CSV file, or a DataFrame. Its other columns ride along.
        text: The table's column of judgments.
        all_sentences: Add the sentences that are no premises, and the column `is_premise`.
        skip_unreadable: Name the judgments that cannot be read in a warning, not in a `ValueError`.
        encoding: That of the text and HTML files, which is otherwise detected.
    """
    collection = collect(source, text, encoding)
    table = _read_all(collection, partial(_premises, all_sentences=all_sentences), skip_unreadable, encoding)
    if collection.columns.columns.empty:
        return table
    rows = pd.Index([document.name for document in collection.documents]).get_indexer(table["document"])
    return table.join(make_room(collection.columns, table.columns).iloc[rows].reset_index(drop=True))


def read_holdings(
    source: Source, *, text: str | None = None, skip_unreadable: bool = False, encoding: str | None = None
) -> pd.DataFrame:
    """Each finding of Strasbourg judgments and decisions: `document`, `article`, `outcome`, `vote`, `text`.

    The arguments are those of `read_judgments`, and so are the documents' names.
    """
    return _read_all(collect(source, text, encoding), _holdings, skip_unreadable, encoding)


def _premises(
    name: str, sections: list[Section], details: Details, all_sentences: bool
) -> tuple[pd.DataFrame, str]:
    table = sentence_table(name, sections, details)
    premises = table[table["is_premise"]].drop(columns="is_premise")
    doubt = "has no sentence that reads as an argument." if premises.empty else ""
    if len(table) >= _ENGLISH_SENTENCES and table["text"].str.contains(r"\b[Tt]he\b").mean() < _ENGLISH_SHARE:
        doubt = "does not seem to be in English, so its premises are unreliable."
    return table if all_sentences else premises, doubt


def _holdings(name: str, sections: list[Section], _: Details) -> tuple[pd.DataFrame, str]:
    rows = [(name, *holding) for holding in find_holdings(sections)]
    doubt = "has no finding on a complaint in its operative provisions."
    if all(section.name != OPERATIVE for section in sections):
        doubt = "has no operative provisions of a Strasbourg judgment or decision in English."
    return pd.DataFrame(rows, columns=["document", *Holding._fields], dtype="str"), "" if rows else doubt


def _read_all(collection: Collection, extract: _Extract, skip: bool, encoding: str | None) -> pd.DataFrame:
    documents = collection.documents
    results = list(in_parallel(partial(_read, extract=extract, encoding=encoding), documents, "Reading"))
    read = {d: result for d, result in zip(documents, results, strict=True) if isinstance(result, _Read)}
    copies = find_copies({document.name: one.fingerprint for document, one in read.items()})
    read = {document: one for document, one in read.items() if document.name not in copies}
    notes = [f"{document.origin} {one.doubt}" for document, one in read.items() if one.doubt]
    if failures := [result for result in results if isinstance(result, str)]:
        kind = "rows" if isinstance(documents[0].content, str) else "files"
        message = "\n  ".join([f"Cannot read {len(failures)} of {len(documents)} {kind}:", *failures])
        if not read:
            raise ValueError(message)
        if not skip:
            raise ValueError(f"{message}\nTo go on without them, pass skip_unreadable=True.")
        notes.append(message)
    if copies:
        pairs = (f"{used} was used, and not {copy}" for copy, used in sorted(copies.items()))
        notes.append("\n  ".join(["The same judgment is read once:", *pairs]))
    if collection.ignored:
        kinds = "a table" if isinstance(documents[0].content, str) else "Word, PDF, HTML or text"
        notes.append(f"Left out, as not {kinds}: {', '.join(map(str, collection.ignored))}")
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return pd.concat([one.table for one in read.values()], ignore_index=True)


def _read(document: Document, extract: _Extract, encoding: str | None) -> _Read | str:
    """What a document gives, or why it cannot be read."""
    try:
        if not (blocks := document.paragraphs(encoding)):
            raise ValueError("it holds no sentences")
        sections = find_sections(blocks)
        details = find_details(sections)
        table, doubt = extract(document.name, sections, details)
    except OSError as error:
        return f"{document.origin}: {error.strerror}."
    except ValueError as error:
        return str(error) if str(error).startswith(document.origin + " ") else f"{document.origin}: {error}."
    return _Read(table, doubt, fingerprint(blocks, details, document.format))
