"""The paragraphs of a Word file, with the numbers that Word would show. Headers and notes are other parts."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from kpa_lib.sources.judgments import check_limit
from kpa_lib.sources.judgments.numbering import counter

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}{tag}": " " for tag in ("tab", "ptab", "br", "cr")} | {f"{_W}noBreakHyphen": "-"}
_SKIPPED_TAGS = [f"{_W}{tag}" for tag in ("del", "moveFrom", "txbxContent")]
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # The container of Word 97-2003 files, and of encrypted newer ones.
_MAX_STYLE_DEPTH = 20  # Styles can be based on each other in a circle.


def paragraphs(path: Path) -> list[str]:
    """Tracked changes count as accepted."""
    with path.open("rb") as file:
        if file.read(len(_OLD_OFFICE)) == _OLD_OFFICE:
            raise ValueError("it is encrypted, or an old .doc renamed. Save it as .docx, with no password")
    try:
        with zipfile.ZipFile(path) as archive:
            document, styles, lists = (_part(archive, name) for name in ("document", "styles", "numbering"))
    except (zipfile.BadZipFile, zlib.error, EOFError, etree.XMLSyntaxError, RuntimeError) as error:
        raise ValueError(f"it is cut off, damaged or not a Word file ({error})") from error
    if document.tag != f"{_W}document":
        raise ValueError("it holds no ordinary Word document. Save it again as 'Word Document (.docx)'")
    etree.strip_elements(document, *_SKIPPED_TAGS)
    numbering = _Numbering(styles, lists)
    return [f"{numbering.label(p)} {''.join(_text(p))}" for p in document.iter(f"{_W}p")]


def _part(archive: zipfile.ZipFile, name: str) -> Any:
    if f"word/{name}.xml" not in archive.namelist():
        return etree.Element("absent")
    part = archive.read(f"word/{name}.xml")
    check_limit("tags", part.count(b"<"))
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


def _value(element: Any, path: str) -> str | None:
    found = None if element is None else element.find(_W + path.replace("/", f"/{_W}"))
    return None if found is None else found.get(f"{_W}val")


def _text(paragraph: Any) -> Iterator[str]:
    for run in paragraph.iter(f"{_W}r"):
        text = "".join((e.text or "") if e.tag == f"{_W}t" else _CHARACTERS.get(e.tag, "") for e in run)
        if not (text.isdigit() and _value(run, "rPr/vertAlign") == "superscript"):
            yield text.replace("‑", "-")


class _Numbering:
    """Counts through automatic lists, whose numbers the file does not store."""

    def __init__(self, styles: Any, lists: Any) -> None:
        self.styles = {style.get(f"{_W}styleId"): style for style in styles}
        self.levels = {
            definition.get(f"{_W}abstractNumId"): {e.get(f"{_W}ilvl"): e for e in definition.iter(f"{_W}lvl")}
            for definition in lists.iter(f"{_W}abstractNum")
        }
        self.lists = {e.get(f"{_W}numId"): e for e in lists.iter(f"{_W}num")}
        self.counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self.begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: Any) -> str:
        name, depth = self._inherited(paragraph, "numId"), int(self._inherited(paragraph, "ilvl") or 0)
        definition = _value(self.lists.get(name), "abstractNumId")
        if (levels := self.levels.get(definition)) is None:
            return ""
        counts, level = self.counts[definition], levels.get(str(depth))
        counts[depth] = counts[depth] + 1 if depth in counts else int(_value(level, "start") or 1)
        override = self.lists[name].find(f"{_W}lvlOverride[@{_W}ilvl='{depth}']")
        if (name, depth) not in self.begun and (start := _value(override, "startOverride")):
            counts[depth] = int(start)
        self.begun.add((name, depth))
        counts = self.counts[definition] = {at: count for at, count in counts.items() if at <= depth}
        if _value(level, "numFmt") == "bullet":
            return "•"

        def shown(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            return counter(counts.get(at, 1), _STYLES.get(_value(levels.get(str(at)), "numFmt") or "", "1"))

        label = re.sub(r"%(\d)", shown, _value(level, "lvlText") or "")
        return f"{label}." if label.isdigit() else label

    def _inherited(self, paragraph: Any, setting: str) -> str | None:
        element, parent = paragraph, _value(paragraph, "pPr/pStyle")
        for _ in range(_MAX_STYLE_DEPTH):
            if (value := _value(element, f"pPr/numPr/{setting}")) or not parent or parent not in self.styles:
                return value
            element = self.styles[parent]
            parent = _value(element, "basedOn")
        return None
