"""The complaint that each sentence of the law belongs to, with its articles and how it ended."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from kpa_lib.sources.judgments.grounds import grounds, in_order
from kpa_lib.sources.judgments.holdings import Holding
from kpa_lib.sources.judgments.outcomes import (
    ADMISSIBLE,
    INADMISSIBLE,
    MERITS,
    STRUCK_OUT,
    Finding,
)
from kpa_lib.sources.judgments.rulings import ADJOURNED, rulings
from kpa_lib.sources.judgments.sections import LAW
from kpa_lib.sources.judgments.structure import Sentence

_LAST_RIGHT = 18  # The later articles of the Convention are on procedure.
_COMPLAINS = re.compile(
    r"(?i)(?:(?!court|commission).){,160}?\b(?:applicants?|he|she|they)\b(?:(?! not | that )[^.]){,120}?"
    r"\b(?:complain(?:s|ed)?\b|invok|alleg(?:es?|ed) )|Article (?:41|50) .{,30}provides"
)
_NO_COMPLAINT = re.compile(
    r"(?i)articles? (?:41|46|50)\b|joinder|of rule \d|just satisfaction|scope of the"
    r"|preliminary (?:remark|observation)"
)
_OBJECTION = re.compile(r"(?i)objection|preliminary|victim|locus standi|standing|exhaustion")
_REMAINDER = re.compile(r"(?i)(?:the )?(?:other|remain)")
_ADDED_ARTICLES = {"13", "14", "18"}  # These are taken together with another, which a text may leave out.


class Complaint(NamedTuple):
    name: str | None = None
    article: str | None = None
    outcome: str | None = None


class _Head(NamedTuple):
    """`main` is the main heading above the complaint, or else its own name."""

    name: str = ""
    grounds: tuple[str, ...] = ()
    main: str = ""


def find_complaints(
    sentences: list[Sentence], speakers: list[str | None], holdings: list[Holding]
) -> list[Complaint]:
    """One for each sentence. It is empty outside the law."""
    law = {row: sentence for row, sentence in enumerate(sentences) if sentence.section == LAW}
    ruled = [[] if s.quoted or speakers[row] != "court" else rulings(s.text) for row, s in law.items()]
    is_decision = bool(holdings) and not any(holding.outcome in MERITS for holding in holdings)
    # A judgment goes on from a complaint's admissibility to its merits.
    closes = [any(is_decision or finding.outcome != ADMISSIBLE for finding in found) for found in ruled]
    heads = dict(zip(law, _heads(list(law.values()), closes), strict=True))
    if not any(head.name for head in heads.values()):
        heads = dict.fromkeys(law, _from_earlier_sections(sentences))
    stated: dict[_Head, list[Finding]] = defaultdict(list)
    for head, found in zip(heads.values(), ruled, strict=True):
        stated[head] += found
    shared = Counter(key for key, _ in {(_key(g), head.main) for head in stated for g in head.grounds})
    complaints = {
        head: Complaint(
            head.name or None, in_order(head.grounds) or None, _outcome(head, own, holdings, shared)
        )
        for head, own in stated.items()
    }
    return [complaints[heads[row]] if row in law else Complaint() for row in range(len(sentences))]


def _heads(law: list[Sentence], closes: list[bool]) -> Iterator[_Head]:
    """Where no heading names a complaint, as in most decisions, the sentence that opens it does."""
    opened, is_closed, paragraph = _Head(), True, None
    blocks = [list(run) for _, run in groupby(zip(law, closes, strict=True), lambda pair: pair[0].block)]
    for place, block in enumerate(blocks):
        first = block[0][0]
        head = _from_headings(first.headings, first.main_heading)
        is_award = _NO_COMPLAINT.match(first.text)
        is_next = is_closed or is_award or first.by_commission and first.paragraph != paragraph
        if not head and is_next and not first.quoted and _COMPLAINS.match(first.text):
            texts = (" ".join(sentence.text for sentence, _ in one) for one in blocks[place : place + 2])
            named = ([g for g in grounds(text) if is_award or _is_right(g)] for text in texts)
            opened, is_closed = _Head(first.text, tuple(next(filter(None, named), ())), first.text), False
        is_closed |= any(closing for _, closing in block)
        paragraph = first.paragraph
        yield from [head or opened] * len(block)


def _from_earlier_sections(sentences: list[Sentence]) -> _Head:
    """A short decision states its complaints before the law, and rules on them together."""
    earlier = (s.text for s in sentences if s.section in ("facts", "complaints") and not s.quoted)
    texts = [text for text in earlier if "omplain" in text and re.search("the Convention|Protocol No", text)]
    named = tuple(dict.fromkeys(ground for text in texts for ground in grounds(text) if _is_right(ground)))
    return _Head(texts[0], named, texts[0]) if named else _Head()


@lru_cache(maxsize=1 << 8)
def _from_headings(headings: tuple[str, ...], main: str | None) -> _Head | None:
    """The main heading, unless it only gathers complaints that its subheadings name."""
    head = _Head(main, tuple(grounds(main)), main) if main else None
    for heading in headings[bool(main) :]:
        named = tuple(filter(_is_right, grounds(heading)))
        if head is None:
            if named or re.search(r"(?i)complaints?\b", heading) or _NO_COMPLAINT.search(heading):
                head = _Head(heading, tuple(grounds(heading)), heading)
        elif named and (set(named) < set(head.grounds) or _is_umbrella(head)):
            head = _Head(heading, named, head.main if head.grounds else heading)
    return head


def _is_umbrella(head: _Head) -> bool:
    return not (head.grounds or _OBJECTION.search(head.name) or _NO_COMPLAINT.search(head.name))


def _is_right(ground: str) -> bool:
    return any(one[0] == "P" or float(one) <= _LAST_RIGHT for one in ground.split(", "))


def _key(ground: str | None) -> frozenset[str]:
    """What a heading and a holding on the same complaint agree in."""
    named = frozenset((ground or "").split(", "))
    return named & _ADDED_ARTICLES or named


def _outcome(head: _Head, stated: list[Finding], holdings: list[Holding], shared: Counter) -> str | None:
    """The operative provisions decide. The reasoning tells apart complaints that share an article."""
    overall = {holding.outcome for holding in holdings}
    if _NO_COMPLAINT.search(head.name) and not any(map(_is_right, head.grounds)):
        return None
    if any(finding.outcome == ADJOURNED for finding in stated) and not overall & MERITS:
        return None
    if overall in ({INADMISSIBLE}, {ADMISSIBLE}, {STRUCK_OUT}):
        return overall.pop()
    keys = set(map(_key, head.grounds))
    held = [holding.outcome for holding in holdings if holding.article and _key(holding.article) in keys]
    if not head.name and not shared:  # The law is undivided.
        held = [holding.outcome for holding in holdings]
    if head.grounds:
        possible = set(held)
    else:  # A finding on the merits that its own words name, or that no other complaint accounts for.
        named = {_key(finding.article) for finding in stated}
        possible = {h.outcome for h in holdings if _key(h.article) in named or _key(h.article) not in shared}
    excluded = {ADJOURNED, *(MERITS - possible if holdings else ())}
    said = [finding.outcome for finding in stated if finding.outcome not in excluded]
    if not head.grounds and head.name == head.main and _OBJECTION.search(head.name) and head.name[-1:] != ".":
        return next((outcome for outcome in reversed(said) if outcome in (INADMISSIBLE, STRUCK_OUT)), None)
    is_shared = any(shared[key] > 1 for key in keys)
    decided = [outcome for outcome in held if outcome != ADMISSIBLE]
    found = said if not decided or is_shared and set(said) - {ADMISSIBLE} else held
    if not head.grounds and _REMAINDER.match(head.name) and not set(said) - {ADMISSIBLE}:
        found = sorted(possible - {ADMISSIBLE}) or said
    if merits := MERITS.intersection(found):
        return min(merits) if len(merits) == 1 else "mixed"
    if {ADMISSIBLE, INADMISSIBLE} <= {*found, *said} and not overall & MERITS:
        return "mixed"
    return next(reversed(found or held), None)
