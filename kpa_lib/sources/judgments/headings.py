"""Tells headings from prose, and keeps the outline that they form."""

import re

from kpa_lib.sentences import split_sentences
from kpa_lib.sources.judgments.numbering import unlabelled

_HEADING_LENGTH = 220  # A heading is shorter than this, unless it is in capitals or names a complaint.
_ENDING = 8  # A block's closing punctuation is looked for in this many last characters.
_MAX_HEADING_CHARACTERS = 1_000  # Longer headings are cut, since each sentence below searches them again.
_MAIN = "main"  # The outline's key for a heading of the highest rank.
_COUNTER_STYLES = {r"[ivx]+": "#", r"[a-z]+": "a", r"[A-Z]+": "A", r"\d+": "1", r"[α-ω]+": "α"}
_ROMAN = re.compile(r"[ivx]*[IVX][IVXivx]*\.")
_CAPITALS = re.compile(r"\W*[A-Z]{3,} [A-Z]|[A-Z]{5}")
_AMOUNT = re.compile(r"[A-Z]{3} [\d,. ]+")
# Text that was exported from Word has lost the capitals and the numbers of these.
_MAIN_TITLE = re.compile(
    r"(?i)(?:as to |on )?(?:the )?(?:(?:other )?alleged (?:violation|breach)|other complaints|remaining compl"
    r"|application of articles? (?:41|46|50)|joinder of)"
)


def is_heading(block: str) -> bool:
    text = unlabelled(block)
    if text.isupper() or not any(map(str.isalpha, text)):
        return True
    if re.search(r"(?:[.!:;,…][\"'’”)\]]*|\?[\"'’”)\]]+|; or|; and)$", text[-_ENDING:]):
        return False
    if text[-1] == "?":
        return text != block and ". " not in text and len(text) < _HEADING_LENGTH
    is_title = len(text) < _HEADING_LENGTH and not text[0].islower()
    return bool(is_title or _MAIN_TITLE.match(text)) and len(split_sentences(text)) == 1


class Outline:
    """The headings in force, from the highest rank down. A label's style gives its rank."""

    def __init__(self) -> None:
        self.titles: dict[str, str] = {}
        self.main_style = self.last_letter = ""

    def add(self, block: str, by_quotation: bool) -> None:
        """A heading replaces that of its rank and all below. A quoted provision's caption is no heading."""
        text = unlabelled(block)
        label, text = block.removesuffix(text).strip(), text[:_MAX_HEADING_CHARACTERS]
        if by_quotation and not label and not _MAIN_TITLE.match(text):
            return
        if self._is_main(label, text):
            self.titles, self.last_letter = {_MAIN: text}, ""
            self.main_style = "" if _ROMAN.fullmatch(label) else _style(label)
            return
        style, styles = _style(label), list(self.titles)
        above = styles[: styles.index(style)] if style in styles else filter(None, styles)
        self.titles = {kept: self.titles[kept] for kept in above} | {style: text}
        self.last_letter = label if style == "A." else self.last_letter

    @property
    def main(self) -> str | None:
        return self.titles.get(_MAIN)

    def _is_main(self, label: str, text: str) -> bool:
        if _ROMAN.fullmatch(label):
            return label != "I." or self.last_letter != "H."
        if not label:
            return bool(_MAIN_TITLE.match(text) or _CAPITALS.match(text) and not _AMOUNT.fullmatch(text))
        is_misnumbered = label[0] in "123456789ivx" and _MAIN_TITLE.match(text)
        is_sibling = not self.main or _style(label) == self.main_style or is_misnumbered
        return bool(_CAPITALS.match(text) and is_sibling)


def _style(label: str) -> str:
    for pattern, sign in _COUNTER_STYLES.items():
        label = re.sub(pattern, sign, label)
    return label
