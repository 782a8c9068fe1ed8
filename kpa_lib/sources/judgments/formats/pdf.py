"""The text of a PDF's pages, less footnotes and their marks, which small type gives away."""

import re
import threading
import warnings
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2 as pdfium

from kpa_lib.sources.judgments.formats.limits import check

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.


class _Line(NamedTuple):
    text: str
    foot: float
    size: float
    marks: list[str]


def pages(path: Path) -> list[str]:
    """One string of lines for each page."""
    data = path.read_bytes()
    if b"%%EOF" not in data[-2048:]:
        raise ValueError("it is cut off, or not a PDF")
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as document:
            check("pages", len(document))
            read = [_read(page) for page in document]
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise ValueError("it is encrypted. Save a copy without the password") from error
        raise ValueError(f"it is damaged ({error})") from error
    scans = [number for number, lines in enumerate(read, 1) if lines is None]
    if len(scans) > len(read) / 2:
        raise ValueError("it is a scan, with pictures of pages in place of text. Run OCR on it first")
    if scans:
        warnings.warn(f"Pages {scans} of {path} are pictures, and were not read.", stacklevel=1)
    return _without_footnotes([lines for lines in read if lines])


def _read(page: Any) -> list[_Line] | None:
    """A page's lines, or None for a scan, which may bear a stamp in real text."""
    with closing(page), closing(page.get_textpage()) as characters:
        text = characters.get_text_range(errors="replace")
        if len(text) < 150 and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
            return None

        lines: list[_Line] = []
        # PDFium joins a line that ends in a hyphen to the next, and puts U+FFFE for the hyphen.
        for found in re.finditer(r"[^\r\n\ufffe]+\ufffe?", text):
            line = _line(characters, found, lines[-1] if lines else _Line("", 0, 0, []))
            # It also breaks a line around a raised mark.
            start = len(lines) - (2 if len(lines) > 1 and not lines[-1].text.strip() else 1)
            if (
                lines
                and (line.marks or lines[-1].marks)
                and abs(line.foot - lines[start].foot) < line.size / 4
            ):
                parts = [*lines[start:], line]
                marks = [mark for part in parts for mark in part.marks]
                lines[start:] = [line._replace(text="".join(part.text for part in parts), marks=marks)]
            else:
                lines.append(line)
        return lines


def _line(characters: Any, found: re.Match[str], before: _Line) -> _Line:
    def foot_and_size(at: int) -> tuple[float, float]:
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(characters, found.start() + at)
        _, bottom, _, top = characters.get_charbox(index, loose=True) if index >= 0 else (0, 0, 0, 0)
        return bottom, round(top - bottom, 1)

    text, marks = found[0].replace("\ufffe", "-"), []
    letters = [letter.start() for letter in re.finditer(r"\b[^\W\d]", text)]
    foot, size = foot_and_size(letters[len(letters) // 2]) if letters else (foot_and_size(0)[0], before.size)
    opens_line = bool(letters) and abs(foot - before.foot) >= size / 4
    for digits in reversed(list(re.finditer(r"\d+", text))):
        if (digits.start() or not opens_line) and foot_and_size(digits.start())[1] < 0.85 * size:
            marks.append(digits[0])
            text = text[: digits.start()] + text[digits.end() :]
    return _Line(text, foot, size, marks)


def _without_footnotes(pages: list[list[_Line]]) -> list[str]:
    """Footnotes are small type at the foot that opens with a mark, or runs on from the last page."""
    sizes = Counter(line.size for page in pages for line in page if len(line.text) > 40)
    body = max((size for size, count in sizes.items() if count > sizes.total() / 5), default=0)
    texts, had_notes = [], False
    for page in pages:
        marks = {mark for line in page for mark in line.marks}
        small = 1 + max(
            (i for i, x in enumerate(page) if x.size > 0.95 * body and len(x.text) > 12), default=0
        )
        notes = [i for i in range(small, len(page)) if re.split(r"\D", page[i].text.lstrip())[0] in marks]
        notes += [i for i in range(small, len(page)) if page[i].marks and not page[i].text.strip()]
        if had_notes:
            notes += [i for i in range(small, len(page))[:1] if page[i].text[:1].islower()]
        had_notes = bool(notes)
        texts.append("\n".join(line.text for line in page[: min(notes, default=None)] if line.text.strip()))
    return texts
