"""Divides a judgment into its procedure, facts, law, operative provisions and separate opinions."""

import re

from kpa_lib.sentences import split_sentences
from kpa_lib.sources.judgments.formats.labels import unlabelled

LAW, OPINION, BODY = "law", "separate opinion", "body"
_HEADING_LENGTH = 220  # A heading is shorter than this, unless it is in capitals.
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


def find_sections(blocks: list[str]) -> list[tuple[int, str]]:
    """For each block, where its section starts and what it is."""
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
    first_prose = next((row for row, block in enumerate(blocks) if not is_heading(block)), 0)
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


def is_heading(block: str) -> bool:
    text = unlabelled(block)
    if text.isupper() or not any(map(str.isalpha, text)):
        return True
    is_question = text != block and text[-1] == "?" and ". " not in text
    is_title = not re.search(r"(?:[.?!:;,…][\"'’”)\]]*|; or|; and)$", text[-8:]) and not text[0].islower()
    return len(text) < _HEADING_LENGTH and (is_question or is_title and len(split_sentences(text)) == 1)
