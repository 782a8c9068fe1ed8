"""A Word, PDF, HTML or text file as a list of paragraphs."""

import re
from itertools import pairwise
from pathlib import Path

from kpa_lib.sources.files import check_size, read_text
from kpa_lib.sources.judgments import check_limit
from kpa_lib.sources.judgments.formats import lines

READABLE = (".docx", ".pdf", ".html", ".htm", ".txt")
CONVERTIBLE = (".doc", ".rtf", ".odt", ".docm", ".wpd", ".pages", ".mht", ".mhtml", ".webarchive")
_NOTE_MARK = re.compile(r"(?<=[^\s(\[–—-])\[(\d{1,3}|\*)\]")
_SECTION = re.compile("PROCEDURE|THE FACTS|COMPLAINTS|THE LAW|THE COURT.S ASSESSMENT|FOR THESE REASONS")
_PARAGRAPH_NUMBER = re.compile(r"[^\W\d]\W{1,4}(\d{1,3})\. [A-Z]")
_FLAT_PARAGRAPHS = 10  # One line with fewer consecutive paragraph numbers is an excerpt.
_INVISIBLE = re.compile("[\x00-\x08\x1a\xad\u200b\ufeff\uf02a]")


def read_paragraphs(path: Path, encoding: str | None = None) -> list[str]:
    """The paragraphs and headings of a file. A `ValueError` says why it cannot be read."""
    suffix = path.suffix.lower()
    if suffix not in READABLE:
        kind = "an old Word file (.doc)" if suffix == ".doc" else "not in a format that can be read"
        raise ValueError(f"it is {kind}. Save it as one of {', '.join(READABLE)}")
    check_size(path)
    if suffix == ".txt":
        return text_paragraphs(read_text(path, encoding))
    from kpa_lib.sources.judgments.formats import pdf, webpage, word

    if suffix == ".docx":
        return _tidy(lines.unwrapped(word.paragraphs(path)))
    if suffix == ".pdf":
        return _tidy(lines.paragraphs(pdf.pages(path)))
    return _tidy(lines.unwrapped(webpage.paragraphs(read_text(path, encoding))))


def text_paragraphs(text: str) -> list[str]:
    """The paragraphs and headings of plain text, whose pages, if it has any, end in form feeds."""
    return _tidy(lines.paragraphs(text.split("\f")))


def _tidy(blocks: list[str]) -> list[str]:
    check_limit("characters", sum(map(len, blocks)))
    check_limit("lines", len(blocks))
    blocks = [text for block in blocks if (text := " ".join(_INVISIBLE.sub("", block).split()))]
    if _is_flattened(blocks):
        raise ValueError("its line breaks are missing, so its structure is lost. Get a copy that has them")
    return lines.rejoined(_without_notes(blocks))


def _is_flattened(blocks: list[str]) -> bool:
    """Whether most of the text is one line, with several section headings or paragraph numbers in it."""
    line = max(blocks, key=len, default="")
    steps = sum(b == a + 1 for a, b in pairwise(map(int, _PARAGRAPH_NUMBER.findall(line))))
    has_parts = steps >= _FLAT_PARAGRAPHS or len(set(_SECTION.findall(line))) > 1
    return has_parts and len(line) > sum(map(len, blocks)) / 2


def _without_notes(blocks: list[str]) -> list[str]:
    """Notes and their marks in the form that Word exports: "word[1]", and later "[1] The note"."""
    marks: set[str] = set()
    notes: dict[int, str] = {}
    for row, block in enumerate(blocks):
        if (note := re.match(r"\[(\d{1,3}|\*)\]", block)) and note[1] in marks:
            notes[row] = note[1]
        marks.update(_NOTE_MARK.findall(block))
    noted = set(notes.values())
    body = (block for row, block in enumerate(blocks) if row not in notes)
    return [_NOTE_MARK.sub(lambda mark: "" if mark[1] in noted else mark[0], block) for block in body]
