"""Splits a judgment into sentences, each with its section, headings and paragraph number."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from kpa_lib.sentences import split_sentences
from kpa_lib.sources.judgments import check_limit
from kpa_lib.sources.judgments.details import opinion_name
from kpa_lib.sources.judgments.headings import Outline, is_heading
from kpa_lib.sources.judgments.numbering import own_numbers, quotations, unlabelled, unnumbered
from kpa_lib.sources.judgments.sections import BODY, LAW, OPINION, Section, by_commission

_MAIN_TEXT = ("procedure", "facts", "complaints", LAW)
_MAX_HEADING_NUMBER = 9  # What looks like a heading and bears a later paragraph's number lacks a full stop.
_LAW_TITLE = re.compile(r"(?i)(?:as to )?the (?:law|court.s assessment)")


class Sentence(NamedTuple):
    """A sentence and its place. `block` counts printed paragraphs, numbered or not.

    `main_heading` is the first of `headings`, if that has the rank of "I. ALLEGED VIOLATION OF ARTICLE 8".
    """

    text: str
    section: str
    block: int
    paragraph: int | None
    headings: tuple[str, ...]
    quoted: bool
    by_commission: bool
    main_heading: str | None
    opinion: str | None

    @property
    def model_text(self) -> str:
        """The text as the models read it, with the deciding body called the Court."""
        return self.text.replace("Commission", "Court") if self.by_commission else self.text


def parse(sections: list[Section]) -> list[Sentence]:
    """The sentences of a judgment. Headings and paragraph numbers are not sentences."""
    blocks = [block for section in sections for block in section.blocks]
    commission, headings = by_commission(sections), list(map(is_heading, blocks))
    numbers: dict[int, int | None] = {}
    for name, rows in _numbered_parts(sections, commission):
        if name in (*_MAIN_TEXT, OPINION, BODY):
            found = own_numbers(blocks[rows], headings[rows])
            numbers |= {rows.start + at: n for at, n in found.items() if rows.start + at < rows.stop}
    quoted = [*quotations(blocks, numbers), False]
    sentences: list[Sentence] = []
    start = 0
    for section in sections:
        paragraph, outline = None, Outline()
        opinion, title_blocks = opinion_name(section, sections[0]) if section.name == OPINION else (None, 0)
        title_blocks += bool(section.name == LAW and _LAW_TITLE.fullmatch(unlabelled(blocks[start])))
        for row in range(start + title_blocks, start + len(section.blocks)):
            number, paragraph = numbers.get(row), numbers.get(row, paragraph)
            text = unnumbered(blocks[row]) if number else unlabelled(blocks[row])
            if not headings[row] or (number or 0) > _MAX_HEADING_NUMBER:
                titles, main = tuple(outline.titles.values()), outline.main
                sentences += [
                    Sentence(
                        one, section.name, row, paragraph, titles, quoted[row], commission, main, opinion
                    )
                    for one in split_sentences(text)
                ]
                check_limit("sentences", len(sentences))
            elif any(map(str.isalpha, text)) and not (quoted[row] and quoted[row - 1]):
                outline.add(blocks[row], quoted[row + 1] or blocks[row - 1].endswith(":"))
        start += len(section.blocks)
    check_limit("characters in one sentence", max((len(sentence.text) for sentence in sentences), default=0))
    return sentences


def _numbered_parts(sections: list[Section], commission: bool) -> Iterator[tuple[str, slice]]:
    """A judgment numbers its paragraphs straight through. Old decisions and each opinion start afresh."""
    restarts = commission or any(
        s.name == LAW and s is not sections[0] and next(filter(_is_prose, s.blocks), "").startswith("1. ")
        for s in sections
    )
    start = 0
    for _, part in groupby(sections, lambda s: s.name in _MAIN_TEXT and not restarts or id(s)):
        names, sizes = zip(*((section.name, len(section.blocks)) for section in part), strict=True)
        yield names[0], slice(start, start := start + sum(sizes))


def _is_prose(block: str) -> bool:
    return not is_heading(block)
