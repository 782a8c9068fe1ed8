"""Where a sentence may be cut without changing what its speaker asserts."""

import re
from functools import cache

from kpa_lib.claims import CONNECTIVE, FILLER, REPORTS
from kpa_lib.vocabulary import (
    ADVERBS,
    ARGUING,
    DECIDING,
    DISPUTING,
    NAMES,
    NEGATION,
    STATING,
    inflected,
    present,
)

_CONCEDES = inflected(
    ("concede", "admit", "aver", "affirm", "reaffirm", "confirm", "highlight", "object", "indicate")
)
_AFFIRMS = (
    rf"(?:(?:{ADVERBS}|cannot but|can only|must|went on to|(?:like|wishes|is \w+) to) ){{,2}}"
    rf"(?:{REPORTS}|{_CONCEDES}|think|recognises|finds it established"
    r"|(?:accept|agree|share)s (?:with )?the \S+ \w+|agrees with the \w+"
    r"|(?:is|are|was|were|am) (?:\w+(?<!not) )?(?:satisfied|persuaded|convinced|of the (?:view|opinion))"
    r"|(?:expressed|reache[sd]|comes to) the (?:view|opinion|conclusion))"
)
_NO_THAT = r"(?:(?!\b(?:that|whether|not?)\b)[^;])"
_ASIDE = rf"(?:(?: (?:in|under|on|at|from|before|with|as|for|above)\b|,){_NO_THAT}{{,120}}?)?"
_PLEADS = inflected((*ARGUING, *STATING, "add", "emphasise", "insist", "underline"))
_DECIDES = present((*DECIDING, "accept", "agree", "stress", "emphasise", "acknowledge"))
_PRONOUNS = {  # In the Court's reasoning, "it found" and "they argued" report someone else.
    "court": rf"it{FILLER} (?:{_DECIDES}|points out|is satisfied|has (?:\w+ )?(?:held|found))",
    "applicant": rf"(?:s?he|they){FILLER} (?:{_AFFIRMS})|it{FILLER} (?:{inflected(ARGUING)})",
    "government": rf"they{FILLER} (?:{_AFFIRMS})",
    "third_party": rf"(?:they|it){FILLER} (?:{_PLEADS})",
}
_OTHER_NAMES = {"court": r"the commission(?= (?:\w+ )?\w+s )", "judge": "I|we", "": "I|we"}
_OTHER_NAMES["applicant"] = r"^(?:Mr|Mrs|Ms) \S+"
_OWNERS = {"applicant": "his|her|their", "government": "their", "court": "its"}
_IMPERSONAL = (
    r"(?:it|this|that)(?: \w+)? (?:follows|followed|means|meant|(?:is|was) (?:also |thus |therefore )?"
    r"(?:clear|true|evident|obvious|apparent|undisputed|not (?:dispute|conteste)d|not in dispute|noted"
    r"|common ground|established)"
    r"|(?:should|must|is to|has to) (?:also )?be (?:noted|observed|recalled|concluded))"
    r"|there (?:is|was|can be) no (?:doubt|dispute)|the fact remains|it seems to (?:me|us)"
    r"|(?:sufficient (?:for|to enable)|leads?|enables?) the court to (?:conclude|find|the conclusion)"
)

_CONDITION = re.compile(
    r"(?i)\b(?<!even )(?:if|unless|(?<!not )only|provided that|except|save|until|assuming|supposing|long as"
    r"|so far as|insofar|subject to|on condition|to the extent|in the event|otherwise|other than"
    r"|apart from)\b"
)
_OPENING_CONDITION = re.compile(
    r"(?i)(?:^|, |that,? )(?:where|when|whenever|once|had|were|should|without|during|prior to|in the absence"
    r"|in (?:(?:that |those )?cases?|order)|for (?:an?|the) \w+ to)\b"
    r"|\b(?:first|second|third|fourth|other|remaining) (?:applicant|set of)|\bperiod\b"
    r"|\b(?:as regards|as to|in respect of) [^,]*Article"
)
_REPORTED = re.compile(
    r"(?i)\b(?:(?<!\bin )(?<!\bon )(?<!\bof )(?<!for )that(?! being)|whether|why|according to|(?<!in )view"
    rf"|opinion|submissions?|{inflected(ARGUING + DISPUTING)}|claimed|alleged|held|found)\b"
)
_CLAUSE_END = re.compile(
    rf"(?i)(?:^|[,;:–]|\b(?:and|but|yet|because|since)|(?:^ ?|, )(?:{CONNECTIVE})|^\(?\w+[.)]|^[-•])$"
)
_CONTRAST = re.compile(
    r"(?i)\b(?:but(?! also)|yet|however|nevertheless|nonetheless|wrong|untrue|unfounded)\b"
)
_RESTRICTS = re.compile(
    r"(?i)(?:or|nor|than|where|when|whether|whenever|in (?:respect of|relation to)|as regards"
    r"|with (?:respect|regard) to|under Article \d+, paragraph)\b|\(\w\)"
)
_EXPLAINS = re.compile(r"(?:since|because|given|which|in that|as (?:the|it|s?he|they|there))\b")
_LAST_ASIDE = r"(?:\([^()]*\)|–[^–]*–?)(?:[.,;]|$| and )"
_ADDS = re.compile(
    r"(?!\w+ which)(?:and|because|since|as|in|within|for|under|on|by|at|given|despite|thus|having|while"
    r"|with|during|through|pursuant|notwithstanding|owing|due|so|provided for)\b"
    rf"|{_LAST_ASIDE}"
)
_ADDS_TO_NEGATION = re.compile(
    r"(?:and,? (?:that|the|it|there|therefore|thus|had|was|were|has|did|s?he|they)|within the meaning"
    r"|as (?:required|guaranteed|provided|the|it|s?he|they|there)|for the purposes|given|despite"
    r"|since(?= [a-z])|in (?:breach|violation|the (?:present|instant) case|that|view of))\b"
    rf"|{_LAST_ASIDE}"
)
_QUALIFIED = re.compile(r"(?i)\b(?:only|solely|merely|any|so|such|too|both|between|either)\b")
_ADDS_AFTER_COMMA = re.compile(
    rf"{_ADDS.pattern}|(?:\w+ )?(?:which|who|whose|whom)\b|\w+ing\b|(?:namely|such as|contrary|even|whereas"
    r"|especially|particularly|notably|let alone|rather|without|from|that|although|regardless|a fact)\b"
)
_OWED_VERB = re.compile(  # The line would be only the subject of this verb.
    r"(?!and |that )(?:[^;]*?, )?(?:\w+ly )?(?:ha[sd]|have|was|were|is|are|did|does"
    r"|[cw]ould|should|must|may|cannot|constitute[sd]|amount(?:s|ed)|violate[sd])\b"
)
_UNFINISHED = re.compile(
    r"\b(?:between|both|balancing|either|neither)\b(?!.* (?:and|n?or) )(?! the (?:\w+ )?\w+s\b)"
    r"|on the one hand(?!.* other)|\b(?:to [a-z]+,|(?:and|or|but|that|namely|i\.e\.),?)$"
    r"|(?<! be)(?<!been)(?<!was)(?<!were)(?<! is)(?<!are)(?<!not)(?<!ly)"
    r" (?:\w{3,}ed|set forth|set out|laid down)$"
    r"|(?:^|, |that,? )(?:[Ii]f|[Ww]here|[Ww]hen|[Aa]lthough|[Hh]ad|As for|As to)\b[^,]*,?$"
)
_SERIES = re.compile(  # A cut, at the bar, within a pair or a list.
    r" between [^|]*\|and |, [^,|]{,45},?\|(?:\w+ ){,3}and |[A-Z]\S*\|and [A-Z]"
)
_ASKS = inflected(("ask", "request", "invite", "reject"))
_SECOND_VERB = re.compile(
    rf"(?:\b(?:and|but),?|, it) (?:(?:{ADVERBS}) )?(?:{REPORTS}|{_ASKS}|dismisses)"
    r" (?:that|the|an?|it|no|his|her|their)\b|, that (?:the|s?he|they|there)\b"
)
_OPEN_CLAUSE = re.compile(
    r"(?i)\b(?:while|whilst|(?:al)?though) [^,]*\bthat\b|^however$|^the \w+ and$"
    r"|(?:^|that,? )(?:since|because)$|\bas it stood|\bin (?:a number of|several|other|previous|some) cases"
    r"|^In (?-i:[A-Z][a-z]+(?: v\. [^,]+)?),?$"
    r"|^(?:in (?:view|the light) of|having|given|on account of|bearing)\b[^,]* and$"
)
_MID_CLAUSE = re.compile(
    r"(?i)(?:^ ?|; )(?:the|an?|it|there|s?he|they|th[ie]se?|his|her|their|no|I|we) [^;]*,$"
)
_OTHER_CASE = re.compile(r"(?i)\bthe court(?: (?!ha[sd])\w+)? (?:\w+ed|found|held)\b")
_NO_ASIDE = re.compile(
    r"(?:such as|while|whereas|and|but|although|because|since|that|in one case|paragraph)\b"
)


def may_drop_opening(opening: str, kept: str, speaker: str) -> bool:
    """Whether `kept` is still the speaker's own assertion without the words before it."""
    *framed, rest = _own_frame(speaker).split(opening)
    if _OPEN_CLAUSE.search(opening) or framed and _SECOND_VERB.search(kept):
        return False
    if speaker == "court" and _OTHER_CASE.search(opening):  # Of this case it speaks in the present tense.
        return False
    if any(_CONDITION.search(part) or _OPENING_CONDITION.search(part.strip()) for part in (*framed, rest)):
        return False
    if speaker in NAMES and re.match(rf"(?i)(?:{NAMES[speaker]})\b", kept) and speaker != "applicant":
        return not re.search(r"\b(?:that|whether|of|to|by|for|before),?$", rest)
    if _MID_CLAUSE.search(rest) or rest.endswith("but") and kept.startswith("the Court"):
        return False
    rest = re.sub(r"(?:\band|;) that,?$", ";", rest)
    is_negated = NEGATION.search(rest) and rest.endswith((":", "because"))
    return bool(_CLAUSE_END.search(rest)) and not (_REPORTED.search(rest) or is_negated)


def may_drop_ending(kept: str, ending: str) -> bool:
    """Whether `kept` is whole without the words after it, and says no more than with them."""
    if title := re.match(r"of the Convention([,;]?) (?=.)", ending):
        return may_drop_ending(kept + title[1], ending[title.end() :])
    clause = re.split(r";|,? and (?:that|the|it) ", f" {ending}")[0]
    is_apart = kept.endswith((",", ";"))
    if not (is_apart and _EXPLAINS.match(ending)) and _CONDITION.search(clause):
        return False
    if _CONTRAST.search(ending) or _RESTRICTS.match(ending) or _UNFINISHED.search(kept):
        return False
    if ending.startswith("and") and _CONDITION.search(kept) or _SERIES.search(f"{kept}|{ending}"):
        return False
    if is_apart:
        return kept.endswith(";") or bool(_ADDS_AFTER_COMMA.match(ending) and not _OWED_VERB.match(ending))
    is_qualified = NEGATION.search(kept) or _QUALIFIED.search(kept)
    return bool((_ADDS_TO_NEGATION if is_qualified else _ADDS).match(ending))


def may_drop_aside(aside: str, speaker: str) -> bool:
    """For words between commas, dashes or brackets."""
    is_attribution = _REPORTED.search(_own_frame(speaker).sub("", aside))
    restricts = _CONDITION.search(aside) or _OPENING_CONDITION.search(aside) or _RESTRICTS.match(aside)
    return not (is_attribution or restricts or NEGATION.search(aside) or _NO_ASIDE.match(aside))


@cache
def _own_frame(speaker: str) -> re.Pattern[str]:
    """The words with which a speaker affirms a clause, such as "The Court further notes that"."""
    name = "|".join(filter(None, [NAMES.get(speaker), _OTHER_NAMES.get(speaker)])) or "(?!)"
    # "The applicant, relying on Article 8, argued" and "The Government disagreed and argued".
    between = rf"(?:,{_NO_THAT}{{1,120}}?,| \w+ed(?: \w+){{,3}},? and)?"
    return re.compile(
        rf"(?i)\b(?:(?:{name}){between}{FILLER} (?:{_AFFIRMS})|{_PRONOUNS.get(speaker, '(?!)')}"
        rf"|(?:{_IMPERSONAL})){FILLER}{_ASIDE} that\b,?"
        rf"|\b(?:(?:according to|in the (?:view|opinion) of) (?:{name})"
        rf"|in (?:(?:{name})['’]s?|{_OWNERS.get(speaker, 'my|our')}) (?:view|opinion|submissions?))\b,?"
    )
