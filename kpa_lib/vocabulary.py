"""The legal English that the rules look for: speakers, reporting verbs, negation and articles."""

import re
from typing import NamedTuple

SPEAKERS = {
    "applicant": r"the (?:(?:first|second|third) )?applicants?",
    "government": r"the (?:respondent )?government",
    "court": r"the court|the grand chamber",
    "earlier_body": r"the commission|the chamber",
    "third_party": r"the (?:third[- ]party )?interveners?|the third part(?:y|ies)",
    "judge": r"(?!)",  # The author of a separate opinion, whom the section identifies and no name does.
}
"""Each value of the `speaker` column, and how a judgment names it. The speaker model has this order."""

_OTHER_NAMES = {
    "applicant": r"(?:counsel|the lawyers?) for the applicants?"
    r"|the applicant['’]?s['’]? (?:counsel|lawyer|representative)s?"
    r"|(?:the|all|both|some) (?:\w+ (?:and (?:the )?\w+ )?)?applicants?"
    r"(?: (?:compan|part[yi]|association|organi[sz]ation|church|union|communit"
    r"|foundation|NGO|govern|state)\w*)?",
    "government": r"the (?:agent of|counsel for) the government|the government['’]s agent"
    r"|the (?:respondent )?governments",
    "earlier_body": r"the (?:commission['’]s |principal )?delegates?(?: of the commission)?"
    r"|(?:the|a) m(?:aj|in)ority of the (?:commission|chamber)",
    "third_party": r"the (?:third[- ]party|intervening) \w+|the interven[eo]rs?|the amic(?:us|i)(?: curiae)?",
}
NAMES = SPEAKERS | {who: f"{names}|{SPEAKERS[who]}" for who, names in _OTHER_NAMES.items()}
"""Every name that tells who speaks. Only those in `SPEAKERS` are dropped from a claim."""

PARTY_NOUN = "applicant|government|court|commission|chamber|plaintiff|defendant|claimant|appellant|respondent"

# Verbs that affirm the clause that follows them.
ARGUING = ("submit", "argue", "contend", "maintain", "assert", "reply")
STATING = ("claim", "allege", "complain", "state", "stress", "say", "consider")
DECIDING = ("consider", "note", "observe", "recall", "reiterate", "conclude", "find")
REPORTING = (
    *(ARGUING + STATING + DECIDING),
    *("hold", "rule", "emphasise", "emphasize", "underline", "add", "insist", "explain", "accept"),
    *("acknowledge", "agree", "believe"),
)
# Verbs that report a view by denying the other side's.
DISPUTING = ("contest", "dispute")
# Other verbs for what a party does in its pleadings.
PLEADING = (
    *("object", "disagree", "deny", "concede", "admit", "aver", "plead", "point", "refer", "rely", "invoke"),
    *("request", "ask", "invite", "urge", "seek", "suggest", "challenge", "criticise", "question", "oppose"),
    *("comment", "respond", "highlight", "affirm", "reaffirm", "confirm", "deem", "cite", "endorse"),
    *("repeat", "raise", "express", "support", "reason", "advance"),
)
ADVERBS = (
    r"\w+ly|also|first|then|next|further|furthermore|thus|therefore|moreover|nevertheless|however|again|both"
    r"|for \w+ part|in (?:turn|reply|addition|substance|particular|essence|effect|fact)"
)
"""What may stand before a speaker's name, or between it and the verb."""
_THIRD_PERSON = {"reply": "replies", "stress": "stresses", "deny": "denies", "rely": "relies"}
_THIRD_PERSON |= {"express": "expresses"}
_PAST = {"submit": "submitted", "reply": "replied", "say": "said", "find": "found", "hold": "held"}
_PAST |= {"deny": "denied", "admit": "admitted", "aver": "averred", "refer": "referred", "rely": "relied"}
_PAST |= {"seek": "sought"}

RULING = re.compile(
    r"\b(?:(?:been|be|was|is|finds?) (?:an?|no) (?:\w+ )?(?:violation|breach)|manifestly ill.founded"
    r"|be (?:\w+ )?(?:rejected|dismissed|declared|struck|upheld|joined|awarded|reserved)|no separate issue"
    r"|dismisses|rejects|upholds|awards|declares|joins|allows (?:it|th\w+ claims?)|to (?:award|strike|join)"
    r"|(?:no|an|any) (?:award|causal link)|sufficient just satisfaction|ready for decision"
    r"|(?:sustained|suffered) (?:\w+ )?non.pecuniary"
    r"|(?:not (?:\w+ it )?|un)necessary to (?:examine|consider|rule)|no need to (?:examine|give))\b"
)
"""How the Court disposes of an objection, a complaint or a claim."""

NEGATION = re.compile(
    r"\b(?:not?|never|none|neither|nor|nothing|cannot|\w+n['’]t|without|hardly|absence|unable"
    r"|fail(?:s|ed|ing|ure)?|lack(?:s|ed|ing)?|den(?:y|ies|ied|ial)|refus(?:es?|ed|al))\b",
    re.IGNORECASE,
)

MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"

_ORDINALS = {"first": 1, "additional": 1, "fourth": 4, "sixth": 6, "seventh": 7, "twelfth": 12}
_NUMERALS = {"i": 1, "iv": 4, "vi": 6, "vii": 7, "xii": 12}
_PROTOCOL = (
    rf"(?:protocol (?:no\.? ?|number )?(?:\d{{1,2}}|{'|'.join(_NUMERALS)})\b"
    rf"|(?:the )?\b(?:{'|'.join(_ORDINALS)}|\d{{1,2}}(?:st|th)) protocol)"
)
_SHORT_FORM = re.compile(r"\b(?:p(\d{1,2})-(\d{1,2})|a(\d{1,2})p(\d{1,2}))\b")  # P1-3 and A3P1.
_SUBDIVISION = re.compile(
    r"\((?:(?!prot)[^()]*\))?"
    r"|(?:§§?|para(?:s?\.|graphs?)) ?\d(?:-\d\b)?(?:, \d\b(?! §))*(?: and \d\b(?! §| of prot))?"
)
# After "Articles", what follows a single paragraph is another article: "Articles 6 § 1 and 8".
_ONE_PARAGRAPH = re.compile(r"(?<!§)(?:§|para\.) ?\d\b(?!(?:,| and) \d \()")
_ARTICLE_LIST = re.compile(
    rf"(?:(?P<before>{_PROTOCOL}),? )?\bart(?:icles?|s?\.) ?"
    rf"(?P<list>\d(?:(?:of )?{_PROTOCOL}|[\d ,]|and\b|or\b|of the convention(?= and \d))*+)"
    r"(?P<instrument>of the (?:european |said |of the )?\w+)?"
)


def present(verbs: tuple[str, ...]) -> str:
    """A pattern for the verbs in the present tense."""
    return "|".join(f"{_THIRD_PERSON.get(verb, verb + 's')}|{verb}" for verb in verbs)


def inflected(verbs: tuple[str, ...]) -> str:
    """A pattern for the verbs in the past or the present tense."""
    past = (_PAST.get(verb, f"{verb.removesuffix('e')}ed") for verb in verbs)
    return "|".join([*past, present(verbs)])


class Article(NamedTuple):
    """`instrument` is a protocol such as "P1", "convention", "other", or "" where the text does not say."""

    number: str
    instrument: str

    def __str__(self) -> str:
        return f"{self.instrument}-{self.number}" if self.instrument.startswith("P") else self.number

    def may_be(self, other: Article) -> bool:
        """A bare "Article 3" may be that of the Convention or of a statute, but not that of a protocol."""
        return str(self) == str(other) and len({self.instrument, other.instrument} - {""}) <= 1


def articles(text: str) -> list[Article]:
    """The articles that a text names, once each and in its order, without their paragraphs."""
    text = _ONE_PARAGRAPH.sub(" ", text.lower()) if "articles" in text.lower() else text.lower()
    text = _SHORT_FORM.sub(r"article \2\3 of protocol \1\4", _SUBDIVISION.sub(" ", text))
    found = []
    for mention in _ARTICLE_LIST.finditer(" ".join(text.split())):
        named = mention["instrument"] or ""
        instrument = "convention" if named.endswith("convention") else "other" if named else ""
        *closed, rest = re.split(f"({_PROTOCOL})", mention["list"])
        for listed, protocol in zip(closed[::2], closed[1::2], strict=True):
            found += _up_to_protocol(listed, protocol)
        instrument = _protocol(mention["before"]) if mention["before"] and not named else instrument
        found += [Article(number, instrument) for number in re.findall(r"\d+", rest)]
    return list(dict.fromkeys(found))


def _up_to_protocol(listed: str, protocol: str) -> list[Article]:
    """In "6, 2 and 3 of Protocol No. 1", the protocol has the rising run at the end."""
    before, _, listed = listed.rpartition("convention")
    numbers = re.findall(r"\d+", listed)
    start = len(numbers) - 1
    while start > 0 and float(numbers[start - 1]) < float(numbers[start]):
        start -= 1
    unnamed = [Article(number, "") for number in re.findall(r"\d+", before) + numbers[:start]]
    return unnamed + [Article(number, _protocol(protocol)) for number in numbers[start:]]


def _protocol(name: str) -> str:
    spelt = [number for word, number in (_ORDINALS | _NUMERALS).items() if word in re.split("[ .]", name)]
    return f"P{spelt[0] if spelt else re.sub('[^0-9]', '', name)}"
