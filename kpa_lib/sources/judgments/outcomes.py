"""Reads a ruling's outcomes, and the articles that each is about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kpa_lib.sources.judgments.grounds import grounds

VIOLATION, NO_VIOLATION, INADMISSIBLE, ADMISSIBLE = "violation", "no violation", "inadmissible", "admissible"
STRUCK_OUT, NOT_EXAMINED = "struck out", "not examined"
MERITS = frozenset({VIOLATION, NO_VIOLATION})

_BREACH = r"(?:violat(?:ions?|e[sd]?)|breach(?:es|ed)?|infringe(?:ment|d)?|contrary to(?= articles? \d))\b"
# A violation that is only mentioned, as in "a victim of the alleged violation", is no finding.
_MENTION = re.compile(
    r"(?i)\b(?:(?:of(?: such)?(?: an?)?|the|alleged|above(?:-mentioned)?) )(?:violation|breach)(?:e?s)?\b"
)
_ASIDE = re.compile(
    r"(?i)(?:, (?:which|in the circumstances)|,? (?:having regard to|in view of)|(?<=absorbed) by) [^,]*+,?"
)
_DUTY = r"(?:(?:its|their|the) (?:\w+ )?(?:obligation|requirement)|articles? \d)"
_NEEDLESS = r"(?:(?:un|no[tr] (?:\w+ ){,3})necessary|no (?:need|cause|call)|need not|not (?:required|called))"
_EXAMINE = r"(?:examin|consider|rul|determin|decid|deal|pursu|giv|[ei]nquir|address)"
# The first that fits a clause gives its outcome. None is for a clause that decides no complaint.
_OUTCOMES = [
    (None, r"just ?satisfaction|pecuniary damage|not ready for decision|takes note|adjourn|not to strike"),
    (None, r"(?:state|government) (?:is to|are to|must|shall|should)\b"),
    (None, r"\b(?:dismiss|reject)\w*(?:(?!\band\b).){,200} (?:objection|request|plea)"),
    (NOT_EXAMINED, rf"{_NEEDLESS}(?:,[^,]{{,80}},)? (?:\w+ ){{,4}}?{_EXAMINE}"),
    (NOT_EXAMINED, r"(?:no|not(?: \w+){1,4}) (?:separate|distinct|further) (?:issue|question|examin|ruling)"),
    (NOT_EXAMINED, r"separate examination.{,150} not (?:warranted|necessary|required|called)"),
    (NOT_EXAMINED, r"not to pursue|absorbed|outside the scope of (?:its|the case)"),
    (STRUCK_OUT, r"\b(?:strikes?|struck)\b.{,200}?\b(?:out|off)\b|struck from"),
    (NO_VIOLATION, rf"\b(?:no|not|neither|nor)\b(?: (?!that|and)[\w,]+){{,5}} {_BREACH}"),
    (NO_VIOLATION, rf"not (?:been )?(?:established|shown|proved) that .{{,80}}{_BREACH}"),
    (NO_VIOLATION, rf"(?:not fa(?:iled|llen)|no failure) (?:\w+ ){{1,9}}{_DUTY}|has complied with {_DUTY}"),
    (VIOLATION, rf"{_BREACH}|short of {_DUTY}"),
    (VIOLATION, rf"(?:failed|failure|not) (?:\w+ ){{,6}}(?:compl\w+ with|fulfil\w*|discharge) {_DUTY}"),
    (INADMISSIBLE, r"\b(?:upholds|allows|accepts)\b.{,80}objection|no jurisdiction"),
    (INADMISSIBLE, r"(?:cannot|unable to) (?:consider|examine|take cogni[sz]ance of|deal with) the merits"),
    (INADMISSIBLE, r"(?:cannot|may not|no longer) claim to be (?:a |the )?.?victim"),
    (NO_VIOLATION, r"(?:article|provision)\b.{,80}(?:does not apply|(?:is|was|are) (?:not |in)applicable)"),
]
_PATTERNS = [(outcome, re.compile(pattern, re.I)) for outcome, pattern in _OUTCOMES]
_CLAUSE_END = re.compile(
    r"(?i);|,? (?:and|but),? (?=(?:that|there|holds|finds|concludes|declares|decides|dismisses|rejects)\b"
    rf"|by \w+ votes|unanimously|(?:no|a) {_BREACH}|(?<=but )(?:not|none) )"
)
_QUALIFIER = re.compile(
    r"(?i)\b(?:on (?:the )?account of|in respect of|as regards|in that|concerning|with (?:regard|respect) to"
    r"|regarding|in ?so ?far as|because|if|by reason of|due to|owing to|arising from)\b"
)
_REASON = re.compile(rf"{_QUALIFIER.pattern}|\b(?:as|since) the\b|\b{_BREACH}")
_NEXT_LIMB = re.compile(r"(?i)(?:,| and| or) (?:of|under) (?=articles? \d)")
_EXPLANATION = re.compile(r"(?i)(?:meaning of|accordance with|pursuant to|light of) articles? \d+")
_REFERS_BACK = re.compile(r"(?i)\bth(?:at|is|e same|e said) (?:article|provision)\b")
_ADMISSIBILITY = re.compile(r"(?i)\b(in)?admissible\b")
_DECLARES_FIRST = re.compile(r"(?i)declares\W*(?:unanimously|by [\w -]{,30}?)?\W*(?:in)?admissible")


class Finding(NamedTuple):
    article: str | None
    outcome: str
    clause: str


def findings(ruling: str, last_article: str | None = None) -> Iterator[Finding]:
    """What a ruling finds, clause by clause. `last_article` is what "that provision" would mean."""
    outcome = None
    for clause in _CLAUSE_END.split(ruling):
        said = _MENTION.sub("it", _ASIDE.sub("", clause))
        main = _without_reasons(said)
        if _ADMISSIBILITY.search(main):
            yield from _declarations(clause)
            continue
        is_exception = outcome == VIOLATION and re.match("not |none ", clause)  # "..., but not by B".
        outcome = NO_VIOLATION if is_exception else next((o for o, p in _PATTERNS if p.search(main)), None)
        if outcome:
            named: list[str | None] = [*_subject(said, outcome)]
            means_last = outcome in MERITS and "Convention" not in main or bool(_REFERS_BACK.search(clause))
            for article in named or [last_article if means_last else None]:
                yield Finding(article, outcome, clause)
        last_article = next(iter(grounds(clause)), last_article)


def _without_reasons(clause: str) -> str:
    """A finding of a violation, or of none, may go on to say anything about why."""
    breach = re.search(_BREACH, clause, re.I)
    reason = breach and _REASON.search(clause, breach.end())
    return clause[: reason.start()] if reason and not re.match(r"(?i)\W*declares", clause) else clause


def _declarations(clause: str) -> Iterator[Finding]:
    """Either "Declares A admissible and B inadmissible", or "Declares admissible A and inadmissible B"."""
    parts = _ADMISSIBILITY.split(clause)
    texts, signs = parts[::2], parts[1::2]
    subjects = texts[1:] if _DECLARES_FIRST.search(clause) else [*texts[:-2], texts[-2] + texts[-1]]
    for sign, subject in zip(signs, subjects, strict=True):
        named: list[str | None] = [*grounds(_EXPLANATION.sub("", subject))]
        yield from (Finding(one, INADMISSIBLE if sign else ADMISSIBLE, clause) for one in named or [None])


def _subject(clause: str, outcome: str) -> list[str]:
    """The grounds of a finding, without the articles that only explain it."""
    clause = _EXPLANATION.sub("", clause)
    named = [ground for ground in grounds(clause) if outcome != STRUCK_OUT or ground not in ("37", "39")]
    if outcome in MERITS or named[:1] == ["13"]:  # Article 13 is a remedy in respect of other articles.
        breach = re.search(_BREACH, clause, re.I) if outcome in MERITS else None
        limbs = map(_QUALIFIER.split, _NEXT_LIMB.split(clause[breach.start() if breach else 0 :]))
        found = [ground for parts in limbs for ground in next(filter(None, map(grounds, parts)), [])]
        return list(dict.fromkeys(found)) or named
    return named
