"""The text of a PDF's pages, less footnotes and their marks, which are told by their small type."""

import math
import re
import threading
import warnings
from collections import Counter
from contextlib import closing
from ctypes import c_double
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import pypdfium2 as pdfium

from kpa_lib.sources.judgments import check_limit

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe.
_TRAILER_BYTES = 2048  # The end-of-file marker is looked for in this many last bytes.
_SCAN_CHARACTERS = 150  # A page with a picture and less text than this is a scan.
_SAME_LINE = 0.25  # Text is on one line if its baselines differ by less than this share of its size.
_MARK_SIZE, _NOTE_SIZE = 0.85, 0.95  # The largest type of a footnote mark and of a note, relative to text.
_BODY_LINE, _BODY_SHARE = 40, 0.2  # Body type is the largest that over this share of longer lines have.
_STRAY_LINE = 12  # A line this short, such as a page number, may stand below the notes in any type.
_GAP = 1.25  # Lines that are this many times further apart than usual have a blank line between them.
_MAX_COLUMNS, _MAX_STRETCH = 200, 1.8  # A line that is stretched further is a row of a table.


class _Line(NamedTuple):
    text: str
    start: complex  # The two ends of the baseline, with the page turned so that the text is upright.
    end: complex
    size: float
    marks: list[str]


def pages(path: Path) -> list[str]:
    """One string of lines for each page."""
    data = path.read_bytes()
    if b"%%EOF" not in data[-_TRAILER_BYTES:]:
        raise ValueError("it is cut off, or not a PDF")
    try:
        with _PDFIUM_LOCK, closing(pdfium.PdfDocument(data)) as document:
            check_limit("pages", len(document))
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
    return _as_text(_without_footnotes([lines for lines in read if lines]))


def _read(page: Any) -> list[_Line] | None:
    """A page's lines, or None for a scan, which may bear a stamp in real text."""
    with closing(page), closing(page.get_textpage()) as characters:
        text = characters.get_text_range(errors="replace")
        if len(text) < _SCAN_CHARACTERS and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
            return None
        lines: list[list[_Line]] = []  # Each in pieces, since PDFium breaks a line around a raised mark.
        # PDFium joins a line that ends in a hyphen to the next, and puts U+FFFE for the hyphen.
        for found in re.finditer(r"[^\r\n\ufffe]+\ufffe?", text):
            last = lines[-1] if lines else [_Line("", 0, 0, 0, [])]
            piece = _line(characters, found, last[-1])
            only_mark = len(lines) > 1 and not any(part.text.strip() for part in last)
            by_mark = lines and (piece.marks or any(part.marks for part in last))
            if by_mark and abs((piece.end - lines[-1 - only_mark][-1].end).imag) < _SAME_LINE * piece.size:
                pieces = [*lines.pop(), piece] if only_mark else [piece]
                lines[-1] += pieces
            else:
                lines.append([piece])
    return [
        _Line("".join(p.text for p in ps), ps[0].start, *ps[-1][2:4], [m for p in ps for m in p.marks])
        for ps in lines
    ]


def _line(characters: Any, found: re.Match[str], before: _Line) -> _Line:
    def place(at: int) -> tuple[complex, float]:
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(characters, found.start() + at)
        x, y, matrix = c_double(), c_double(), pdfium.raw.FS_MATRIX()
        pdfium.raw.FPDFText_GetCharOrigin(characters, index, x, y)
        pdfium.raw.FPDFText_GetMatrix(characters, index, matrix)
        size = pdfium.raw.FPDFText_GetFontSize(characters, index) * math.hypot(matrix.c, matrix.d)
        quarter_turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))
        return complex(x.value, y.value) / 1j**quarter_turns, round(size, 1)

    text = found[0].replace("\ufffe", "-")
    words = [initial.start() for initial in re.finditer(r"\b[^\W\d]", text)]
    (start, _), (end, _) = place(len(text) - len(text.lstrip())), place(max(len(text.rstrip()) - 1, 0))
    middle, size = place(words[len(words) // 2]) if words else (start, before.size)
    opens_line = bool(words) and abs((middle - before.end).imag) >= _SAME_LINE * size
    numbers = {n.start(): n[0] for n in re.finditer(r"\d+", text) if n.start() or not opens_line}
    marks = {at: number for at, number in numbers.items() if place(at)[1] < _MARK_SIZE * size}
    text = re.sub(r"\d+", lambda number: "" if number.start() in marks else number[0], text)
    return _Line(text, start, complex(end.real, middle.imag), size, list(marks.values()))


def _without_footnotes(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Footnotes are small type at the foot that opens with a mark, or runs on from the last page."""
    sizes = [line.size for page in pages for line in page if len(line.text) > _BODY_LINE]
    body = max((size for size, n in Counter(sizes).items() if n > _BODY_SHARE * len(sizes)), default=0)
    kept, had_notes = [], False
    for page in pages:
        marks = {mark for line in page for mark in line.marks}
        large = [i for i, x in enumerate(page) if x.size > _NOTE_SIZE * body and len(x.text) > _STRAY_LINE]
        below = range(max(large, default=0) + 1, len(page))
        notes = [i for i in below if re.split(r"\D", page[i].text.lstrip())[0] in marks]
        notes += [i for i in below if page[i].marks and not page[i].text.strip()]
        notes += [i for i in below[:1] if had_notes and page[i].text[:1].islower()]
        had_notes = bool(notes)
        kept.append([line for line in page[: min(notes, default=None)] if line.text.strip()])
    return kept


def _as_text(pages: list[list[_Line]]) -> list[str]:
    """Each page as it would be typed: spaces give a line its indent and width, and a blank line a gap."""
    lines = [line for page in pages for line in page]
    pitch = median([abs(x.end - x.start) / len(x.text) for x in lines] or [1]) or 1
    usual = median([_step(*pair) for pair in pairwise(lines)] or [0])
    texts = []
    for page in pages:
        margin, typed = min((line.start.real for line in page), default=0), []
        for above, line in pairwise(page[:1] + page):
            left, right = (min(int((x.real - margin) / pitch), _MAX_COLUMNS) for x in (line.start, line.end))
            width = min(right - left, int(_MAX_STRETCH * len(line.text)))
            text = line.text.strip().replace(" ", " " * max(1, width - len(line.text)), 1)
            typed.append("\n" * (_step(above, line) > _GAP * usual) + " " * left + text)
        texts.append("\n".join(typed))
    return texts


def _step(above: _Line, line: _Line) -> float:
    return abs((above.end - line.end).imag) / (line.size or 1)
