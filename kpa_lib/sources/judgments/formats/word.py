"""The paragraphs of a Word file as Word would show them. Headers and notes are other parts."""

import re
from pathlib import Path
from typing import Any

from lxml import etree

from kpa_lib.sources.judgments.formats.word_lists import Lists
from kpa_lib.sources.judgments.formats.word_parts import Styles, W, inherited, is_on, read_parts, value

_CHARACTERS = {f"{W}{tag}": "\t" for tag in ("tab", "ptab")} | {f"{W}br": " ", f"{W}cr": " "}
_CHARACTERS[f"{W}noBreakHyphen"] = "-"
_REMOVED = [f"{W}del", f"{W}moveFrom"]
_BARE_NUMBER = re.compile(r"\A(\s*\d{1,3}) *(?=\t)")


def paragraphs(path: Path) -> list[str]:
    """Tracked changes count as accepted, so a paragraph whose mark is deleted runs on into the next."""
    document, style_part, list_part = read_parts(path)
    styles = Styles(style_part)
    lists = Lists(list_part, styles)
    for versions in list(document.iter("{*}AlternateContent")):
        del versions[:-1]
    merged = {p for tag in _REMOVED for p in document.iterfind(f".//{W}p/{W}pPr/{W}rPr/{tag}/../../..")}
    etree.strip_elements(document, *_REMOVED, f"{W}txbxContent")
    blocks, pieces = [], []
    for paragraph in document.iter(f"{W}p"):
        sources, mark = styles.of(paragraph), paragraph.find(f"{W}pPr")
        only_break = value(mark, "sectPr") and paragraph.find(f".//{W}t") is None
        label = "" if paragraph in merged or only_break else lists.label([paragraph, *sources])
        pieces.append(_text(paragraph, sources, styles, lists))
        if paragraph not in merged:
            text, pieces = "".join(pieces), []
            is_shown = label and (text.strip() or not _has("vanish", mark, sources, styles))
            blocks.append(_BARE_NUMBER.sub(r"\1.", f"{label}\t{text}" if is_shown else text))
    return [*blocks, "".join(pieces)]


def _has(effect: str, run: Any, sources: list[Any], styles: Styles) -> bool:
    """A run's own setting decides. Otherwise its character style toggles what the paragraph inherits."""
    if own := value(run, f"rPr/{effect}"):
        return is_on(own)
    character_style = styles.chains.get(value(run, "rPr/rStyle"), [])
    return is_on(inherited(character_style, f"rPr/{effect}")) != is_on(inherited(sources, f"rPr/{effect}"))


def _text(paragraph: Any, sources: list[Any], styles: Styles, lists: Lists) -> str:
    """The visible text. A field shows its stored result, and failing that the number that it counts to."""
    pieces: list[str] = []
    fields: list[tuple[int, list[str]]] = []  # Where each open field began, and its code.
    for element in paragraph.iter(f"{W}t", f"{W}fldChar", f"{W}instrText", f"{W}fldSimple", *_CHARACTERS):
        run, edge = element.getparent(), element.get(f"{W}fldCharType")
        text = _CHARACTERS.get(element.tag, element.text or "")
        if element.tag == f"{W}fldSimple":
            text = lists.field(element.get(f"{W}instr", "")) * (element.find(f".//{W}t") is None)
        elif edge == "begin":
            fields.append((len(pieces), []))
        elif edge == "end" and fields:
            start, code = fields.pop()
            text = lists.field("".join(code)) * (start == len(pieces))
        elif element.tag == f"{W}instrText" and fields:
            fields[-1][1].append(text)
        if not text or element.tag == f"{W}instrText" or run.tag == f"{W}tabs":
            continue
        is_note_mark = text.isdigit() and value(run, "rPr/vertAlign") == "superscript"
        if not is_note_mark and not _has("vanish", run, sources, styles):
            pieces.append(text.upper() if _has("caps", run, sources, styles) else text)
    return "".join(pieces).replace("‑", "-").replace("\n", " ")
