"""Finds the sentences of the reasoning in which the Court concludes on a complaint."""

import re

from kpa_lib.sources.judgments.outcomes import ADMISSIBLE, INADMISSIBLE, NOT_EXAMINED, Finding, findings

ADJOURNED = "adjourned"  # Such a complaint has no outcome yet.
_MAX_CHARACTERS = 1_000  # Only this much of a sentence is read.
_CITATION = re.compile(r" \((?:see|cf)\b(?:[^()]|\([^()]*\))*+\)?")
_OUTCOME_WORD = re.compile(
    r"violat|breach|infring|admiss|founded|incompat|reject|necessary|need|separate|str[iu]|appl[yi]\b|applicab|victim"
)
_ADJOURNS = re.compile(r"to give notice of th|(?:must|should) (?:\w+ )?be adjourned|decides to adjourn")
_CONCLUDES = re.compile(
    r"(?i)\b(?:accordingly|therefore|consequently|thus|hence|it follows|conclu(?:des?|sion)|in sum|must be"
    r"|should be|appropriate to|there (?:has|have|would)|discloses?"
    r"|(?:court|commission) (?:\w+ )?(?:finds|considers|deems|holds|decides|does not))\b"
)
_ADMITTED = re.compile(
    r"declared? (?:\w+ ){,4}admissible|not (?:\w+ ){,4}manifestly ill.?founded"
    r"|not,? (?:\w+,? ){,4}declared (?:inadm|manif)|[Nn]o other grounds? (?:for|of) (?:\w+ ){,3}inadm"
)
_REJECTED = re.compile(
    r"\b(?:is|are|as|being|be|declare[sd]?) (?:\w+ ){,4}?"
    r"(?:manifestly ill.? ?founded|inadmissible|incompatible rat)"
    r"|(?:complaints?|application|part)\b.{,200}\bbe rejected|(?:no|any) appearance of (?:a )?violation"
)
_ON_AN_OBJECTION = re.compile(
    r"objection.{,80}be rejected|not (?:\w+ ){,2}be (?:rej|reg|con)|examine .{,40}objection"
)
_RECOUNTS = re.compile(
    r"\bv\. |\b(?:has|had) (?:\w+ )?(?:found|held)|reiterates|recalls|alleg\w+ (?:violation|breach)"
    r"|\b(?:[Ww]hether|[Ii]f) (?:there|the|such)"
)


def rulings(sentence: str) -> list[Finding]:
    """What a sentence concludes. An account of other cases, or of an objection's fate, concludes nothing."""
    text = _CITATION.sub("", sentence[:_MAX_CHARACTERS])
    if _ADJOURNS.search(text):
        return [Finding(None, ADJOURNED, text)]
    if not _OUTCOME_WORD.search(text):
        return []
    if _ADMITTED.search(text):
        return [Finding(None, ADMISSIBLE, text)]
    if not _CONCLUDES.search(text):
        return []
    if _REJECTED.search(text):
        return [] if _ON_AN_OBJECTION.search(text) else [Finding(None, INADMISSIBLE, text)]
    return [
        finding
        for finding in findings(text)
        if not (_ON_AN_OBJECTION if finding.outcome == NOT_EXAMINED else _RECOUNTS).search(text)
    ]
