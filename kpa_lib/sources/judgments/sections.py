"""Finds a judgment's sections: procedure, facts, law, operative provisions, separate opinions and so on."""

import re
from typing import NamedTuple

from kpa_lib.sources.judgments.headings import is_heading
from kpa_lib.sources.judgments.numbering import unlabelled

FRONT, LAW, OPERATIVE, OPINION = "front matter", "law", "operative provisions", "separate opinion"
APPENDIX, BODY = "appendix", "body"
_MAX_OPENING_HEADINGS = 4  # Headings further than this above the first prose are a table of contents.

OPENING = re.compile(r"The European (Court|Commission) of Human Rights\b.{,80}\b(?:sitting|plenary|composed)")
_CLOSING = (
    r"(?:(?:for|on) (?:these|those|the above|the foregoing) (?:reasons|grounds)|now,? therefore)"
    r",? ?the (?:court|commission)\W*(?:$|unanimously|by (?:a majority|[\w-]+ votes)"
    r"|(?-i:\d\. |(?:[Dd]eclares|Decides|Holds|DECLARES|DECIDES)\b))"
)
_RUN_IN_CLOSING = re.compile(rf"(?<=[.)”] )(?=F|N)(?i:{_CLOSING})")
_OPINION_KIND = (
    r"(?:(?:joint|partly|partially|and|concurring|dissenting|separate|individual|collective"
    r"|supplementary),? )+"
)
_OPINION_HEADING = (  # The list of annexed opinions, unlike their headings, has "opinion of Mr Ek".
    r"(?![a-z].* of M(?:rs?|s)\b|.*; and$)"
    rf"(?i:{_OPINION_KIND}op\w{{3,6}}n(?:$| (?:of|by)\b(?:(?-i:[^a-z]*)|.{{,250}}[^.;:,])$)"
    r"|(?:joint )?(?:declaration|statement of dissent) (?:of|by) judge.{,250}[^.;:]$)"
)
_STRASBOURG_HEADINGS = {
    OPINION: _OPINION_HEADING,
    "procedure": r"(?:PROCEDURE|INTRODUCTION|PROCEEDINGS BEFORE THE COMMISSION)$|FINAL SUBMISSIONS",
    "facts": r"(?:(?:AS TO )?(?:THE )?FACTS|(?:THE )?FACTS AND PROCEDURE|PROCEDURE AND FACTS)$"
    r"|(?i:SUBJECT MATTER OF THE CASE$)",
    "complaints": r"COMPLAINTS?$",
    LAW: r"(?i:(?:AS TO )?THE LAW$)|THE COURT.S ASSESSMENT$|ALLEGED VIOLATIONS? OF ARTICLE",
    OPERATIVE: rf"(?i:{_CLOSING}|for these reasons,?$)",
    APPENDIX: r"(?:APPENDIX|ANNEX)\b|(?:Appendix|Annex)(?: [\dIVX]+)?$",
}
_OTHER_HEADINGS = {
    OPINION: rf"(?![a-z]){_OPINION_HEADING}"
    r"|.{,60}(?:JUSTICE|Justice|Judge|\bJ\.).{,150}, (?:concurring|dissenting)[\w ]{,60}[.:]$",
    BODY: r".{,60} delivered the opinion of the Court\.$",
}
_HEADINGS = [
    re.compile("|".join(f"(?P<_{place}>{pattern})" for place, pattern in enumerate(headings.values())))
    for headings in (_STRASBOURG_HEADINGS, _OTHER_HEADINGS)
]
_STRASBOURG_PHRASE = re.compile(
    r".{,40}ALLEGED VIOLATION|FOR THESE REASONS,? THE COURT|(?:For these reasons|Now,? therefore),? the Com"
)
_FOLLOWS = {LAW: (OPERATIVE, OPINION), OPERATIVE: (OPINION, APPENDIX, LAW), OPINION: (OPINION, APPENDIX)}
_FOLLOWS |= {APPENDIX: (OPINION,)}


class Section(NamedTuple):
    """`blocks` start with the section's heading, if it has one."""

    name: str
    blocks: list[str]


def find_sections(blocks: list[str]) -> list[Section]:
    """The sections in order. Another court's judgment has only a body, opinions and perhaps front matter."""
    blocks = [part for block in blocks for part in _cut_at_closing(block)]
    starts = _starts(blocks, _HEADINGS[0], list(_STRASBOURG_HEADINGS))
    has_law = LAW in starts.values()
    if not any(OPENING.match(block) or has_law and _STRASBOURG_PHRASE.match(block) for block in blocks):
        starts = {}
    elif not has_law and OPERATIVE in starts.values():  # A short decision reasons in its last section.
        closing = min(row for row, name in starts.items() if name == OPERATIVE)
        starts[max((row for row in starts if row < closing), default=0)] = LAW
    if LAW not in starts.values():
        starts = _starts(blocks, _HEADINGS[1], list(_OTHER_HEADINGS))
        starts = starts if BODY in starts.values() else {0: BODY} | starts
    rows = sorted({0, *starts})
    return [Section(starts.get(a, FRONT), blocks[a:b]) for a, b in zip(rows, [*rows[1:], None], strict=True)]


def by_commission(sections: list[Section]) -> bool:
    """Whether the Commission decides, rather than the Court."""
    openings = (OPENING.match(block) for block in sections[0].blocks)
    closings = (" ".join(section.blocks[:2])[:60] for section in sections if section.name == OPERATIVE)
    return any(found and found[1] == "Commission" for found in openings) or any(
        "the commission" in closing.lower() for closing in closings
    )


def _cut_at_closing(block: str) -> list[str]:
    """The closing formula may run on from the last paragraph."""
    closing = _RUN_IN_CLOSING.search(block)
    return [block[: closing.start() - 1], block[closing.start() :]] if closing else [block]


def _starts(blocks: list[str], headings: re.Pattern[str], names: list[str]) -> dict[int, str]:
    """Sections come in order, so a heading in a table of contents or in an opinion starts none."""
    matches = enumerate(map(headings.match, map(unlabelled, blocks)))
    found = [(row, names[int(str(match.lastgroup)[1:])]) for row, match in matches if match]
    first_prose = next((row for row, block in enumerate(blocks) if not is_heading(block)), 0)
    last_facts = max((row for row, name in found if name == "facts"), default=0)
    last_law = max((row for row, name in found if name == LAW), default=-1)
    operative = max((row for row, name in found if name == OPERATIVE), default=0)
    starts, current = {}, ""
    for row, name in found:
        out_of_order = {
            OPINION: row < operative and current != OPERATIVE,
            LAW: row < last_facts < operative or current == OPERATIVE and row > operative,
            OPERATIVE: current != LAW and last_law >= 0,
            APPENDIX: row < operative,
        }
        in_contents = name != LAW and first_prose - row > _MAX_OPENING_HEADINGS
        if not out_of_order.get(name) and not in_contents and name in _FOLLOWS.get(current, names):
            starts[row], current = name, name
    return starts
