"""Splits a judgment into sentences, each with its section, headings and paragraph number."""

import re
from itertools import groupby
from typing import NamedTuple

from kpa_lib.sentences import split_sentences
from kpa_lib.sources.judgments import check_limit
from kpa_lib.sources.judgments.numbering import own_numbers, quotations, unlabelled
from kpa_lib.vocabulary import articles

LAW, OPINION, BODY = "law", "separate opinion", "body"
_HEADING_LENGTH = 220  # A heading is shorter than this, unless it is in capitals.
_ENDING = 8  # A block's closing punctuation is looked for in this many last characters.
_MAX_OPENING_HEADINGS = 4  # Headings further than this above the first prose are a table of contents.

_OPINION_HEADING = (
    r"(?:(?:JOINT|PARTLY|PARTIALLY|AND|CONCURRING|DISSENTING|SEPARATE|INDIVIDUAL),? )+"
    r"OPINION(?:$| OF\b| BY\b)"
    r"|(?:JOINT )?(?:DECLARATION|STATEMENT OF DISSENT) (?:OF|BY) JUDGE"
    r"|(?:Joint|Partly|Concurring|Dissenting|Separate)(?i: (?:\w+ ){0,4}opinion of judge.{,150}[^.;]$)"
)
_STRASBOURG_HEADINGS = {
    OPINION: _OPINION_HEADING,
    "procedure": r"(?:PROCEDURE|INTRODUCTION|PROCEEDINGS BEFORE THE COMMISSION)$|FINAL SUBMISSIONS",
    "facts": r"(?:(?:AS TO )?THE FACTS|FACTS AND PROCEDURE|SUBJECT MATTER OF THE CASE)$",
    "complaints": r"COMPLAINTS?$",
    LAW: r"(?i:(?:AS TO )?THE LAW$)|THE COURT.S ASSESSMENT$|ALLEGED VIOLATIONS? OF ARTICLE",
    "operative provisions": r"(?i:FOR THESE REASONS,? THE (?:COURT|COMMISSION)\W*(?:$|unanim|by |decl))"
    r"|For these reasons,$",
    "appendix": r"(?:APPENDIX|ANNEX)\b",
}
_OTHER_HEADINGS = {
    OPINION: _OPINION_HEADING
    + r"|.{,60}(?:JUSTICE|Justice|Judge|\bJ\.).{,150}, (?:concurring|dissenting)[\w ]{,60}[.:]$",
    BODY: r".{,60} delivered the opinion of the Court\.$",
}
_STRASBOURG_PHRASES = re.compile(
    r"The European (?:Court|Commission) of Human Rights.{,40}sitting|.{,40}ALLEGED VIOLATION"
    r"|FOR THESE REASONS,? THE COURT|For these reasons,? the Commission"
)
_COMMISSION_DECIDES = re.compile(r"(?i)for these reasons,? the commission\W*(?:$|unanim|by |decl)")
_MAX_HEADING_CHARACTERS = 1_000  # Longer headings are cut, since each sentence below searches them again.
_COUNTER_STYLES = {r"[ivx]+": "#", r"[a-z]+": "a", r"[A-Z]+": "A", r"\d+": "1", r"[α-ω]+": "α"}


class Sentence(NamedTuple):
    """A sentence and its place. `block` counts printed paragraphs, numbered or not."""

    text: str
    section: str
    block: int
    paragraph: int | None
    headings: tuple[str, ...]
    quoted: bool
    by_commission: bool

    @property
    def model_text(self) -> str:
        """The text as the models read it, with the deciding body called the Court."""
        return self.text.replace("Commission", "Court") if self.by_commission else self.text

    @property
    def article(self) -> str | None:
        """The articles of the nearest heading that names any, as in "8", "8, 14" or "P1-1"."""
        for heading in reversed(self.headings if self.section == LAW else ()):
            if found := [str(one) for one in articles(heading) if one.instrument != "other"]:
                return ", ".join(dict.fromkeys(found))
        return None


def parse(blocks: list[str]) -> list[Sentence]:
    """The sentences of a judgment's paragraphs. Headings and paragraph numbers are not sentences."""
    sections = _find_sections(blocks)
    by_commission = any(map(_COMMISSION_DECIDES.match, blocks))
    heading_rows = {row for row, block in enumerate(blocks) if _is_heading(block)}
    numbers: dict[int, int] = {}
    # The Court numbers its paragraphs straight through. The Commission and each opinion start afresh.
    series = [(0, LAW) if s[1] in ("procedure", "facts", LAW) and not by_commission else s for s in sections]
    for (_, section), members in groupby(range(len(blocks)), series.__getitem__):
        rows = [row for row in members if row not in heading_rows]
        if section not in ("front matter", "operative provisions"):
            numbers |= {rows[at]: number for at, number in own_numbers([blocks[row] for row in rows]).items()}
    quoted = quotations(blocks, numbers)
    sentences: list[Sentence] = []
    for (_, section), members in groupby(range(len(blocks)), sections.__getitem__):
        paragraph = None
        outline: dict[str, str] = {}
        for row in members:
            text = unlabelled(blocks[row])
            if row not in heading_rows:
                paragraph = numbers.get(row, paragraph)
                place = (section, row, paragraph, tuple(outline.values()), quoted[row], by_commission)
                sentences += [Sentence(sentence, *place) for sentence in split_sentences(text)]
                check_limit("sentences", len(sentences))
            elif any(map(str.isalpha, text)) and not (quoted[row] and quoted[row - 1]):
                is_caption = text == blocks[row] and not text.isupper() and any(quoted[row + 1 : row + 2])
                outline = outline if is_caption else _with_heading(outline, blocks[row])
    check_limit("characters in one sentence", max((len(sentence.text) for sentence in sentences), default=0))
    return sentences


def _with_heading(outline: dict[str, str], block: str) -> dict[str, str]:
    """The headings in force, by label style. A new one replaces that of its style and all below that."""
    text = unlabelled(block)
    style, text = block.removesuffix(text).strip(), text[:_MAX_HEADING_CHARACTERS]
    if re.match(r"\W*[A-Z]{3,} [A-Z]|[A-Z]{5}", text):
        return {"capitals": text}
    for pattern, sign in _COUNTER_STYLES.items():
        style = re.sub(pattern, sign, style)
    above = list(outline)[: list(outline).index(style)] if style in outline else [s for s in outline if s]
    return {kept: outline[kept] for kept in above} | {style: text}


def _find_sections(blocks: list[str]) -> list[tuple[int, str]]:
    """For each block, where its section starts and what it is: procedure, facts, law, opinion and so on."""
    starts = _section_starts(blocks, _STRASBOURG_HEADINGS)
    if LAW not in starts.values() or not any(map(_STRASBOURG_PHRASES.match, blocks)):
        starts = _section_starts(blocks, _OTHER_HEADINGS)
        starts = starts if BODY in starts.values() else starts | {0: starts.get(0, BODY)}
    sections = [(0, "front matter")]
    for row in range(len(blocks)):
        sections.append((row, starts[row]) if row in starts else sections[-1])
    return sections[1:]


def _section_starts(blocks: list[str], headings: dict[str, str]) -> dict[int, str]:
    """Sections come in order, so a heading in a table of contents or in an opinion starts none."""
    texts = enumerate(map(unlabelled, blocks))
    found = [(row, name) for row, text in texts for name in headings if re.match(headings[name], text)]
    first_prose = next((row for row, block in enumerate(blocks) if not _is_heading(block)), 0)
    last_facts = max((row for row, name in found if name == "facts"), default=0)
    operative = max((row for row, name in found if name == "operative provisions"), default=0)
    follows = {LAW: ("operative provisions", OPINION), "operative provisions": (OPINION, "appendix", LAW)}
    follows |= {OPINION: (OPINION, "appendix"), "appendix": (OPINION,)}
    starts, current = {}, ""
    for row, name in found:
        out_of_order = {
            OPINION: row < operative and current != "operative provisions",
            LAW: row < last_facts < operative or current == "operative provisions" and row > operative,
            "operative provisions": current != LAW,
            "appendix": row < operative,
        }
        in_contents = name != LAW and first_prose - row > _MAX_OPENING_HEADINGS
        if not out_of_order.get(name) and not in_contents and name in follows.get(current, headings):
            starts[row], current = name, name
    return starts


def _is_heading(block: str) -> bool:
    text = unlabelled(block)
    if text.isupper() or not any(map(str.isalpha, text)):
        return True
    is_question = text != block and text[-1] == "?" and ". " not in text
    is_title = (
        not re.search(r"(?:[.?!:;,…][\"'’”)\]]*|; or|; and)$", text[-_ENDING:]) and not text[0].islower()
    )
    return len(text) < _HEADING_LENGTH and (is_question or is_title and len(split_sentences(text)) == 1)
