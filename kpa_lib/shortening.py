"""Cuts a claim down to clauses that could stand as key points, without changing what it asserts."""

import re

from kpa_lib.claims import as_sentence
from kpa_lib.sentences import words
from kpa_lib.vocabulary import NEGATION

MIN_WORDS, MAX_WORDS = 3, 32
_MAX_CHARACTERS = 15 * MAX_WORDS  # Keeps out a long run without spaces.
_REFERENCE_WORDS = 13  # Up to so many, "within the meaning of ..." only names a provision.
_MAIN_CLAUSE_WORDS = 8  # From so many, what stands before a comma is more than a subject.

# A reason or a reported clause, cut off from its main clause, asserts what follows its first word.
_DETACHED_REASON = re.compile(r"^(?:Since(?! the \w+ of)|Because|Given that) (?=(?:the|there|an?|no) [^,]*$)")
_SERIES = re.compile(r"; (?:and )?(?:that )?|,? and that ")
_ELABORATION = re.compile(
    r", (?:which|since|as(?! (?:such|well|a|to)\b)|because|given|in that|in particular|particularly"
    r"|especially|notably|namely|including|such as|for (?:example|instance)|having regard|bearing in mind"
    r"|thereby|thus|so that|that is|i\.e\.|the determination of which|and (?:the|it|there|this|he|she"
    r"|they|therefore|thus))\b| (?:because|in that|on the grounds? that|within the meaning of"
    r"|for the purposes of Article)\b"
)
_LEAD_IN = re.compile(
    r"^(?:although|while|whilst|even though|since|given|having regard to|in (?:view|the light) of"
    r"|as (?:regards|to|for)|with (?:regard|respect) to|according to (?:its|the Court['’]s)[^,]* case-law"
    r"|bearing in mind)[^,]*, (?=the |an? |there |it )",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(?:if|unless|only|provided|except|save|but|until|where|when|whether|assuming|long as|so far as"
    r"|insofar|subject to|however|yet|although|though|nevertheless|rather|otherwise|wrong\w*|untrue"
    r"|unfounded|reject\w*)\b",
    re.IGNORECASE,
)
_NAME = r"(?<=\w )[A-Z](?!ourt|onvention)"
_PARTICULAR = re.compile(rf"\d|\b(?:first|second|third|other|remaining|former|latter)\b|{_NAME}")
_ENDS_ON_QUALIFIER = re.compile(r"(?:ly|\b(?:just|part|is|was|are|were|be|been))$")  # "solely because"
_EMBEDDING = re.compile(r"\b(?:that|whether)\b")
_OPENS_ON_CONTEXT = re.compile(
    r"(?:he|she|they|his|her|their|its|this|that|these|those|such|nor|neither of|which|or|of|see|cf|whether"
    r"|namely|i|we think)\b|it (?!is |was not |would be |cannot be )",
    re.IGNORECASE,
)
_ABOUT_THE_TEXT = re.compile(
    r"\bI (?=[a-z])|(?<=[a-z] )I\b(?! of)|\b(?:my|explained|noted|stated|set out) (?:view|opinion|above"
    r"|below)\b"
)
_CONVENTION = re.compile(r"(?<=[\d)]) of the Convention\b")


def shortenings(claim: str) -> list[str]:
    """The claim and its shorter forms, as sentences of a key point's length that do not open on a pronoun.

    A cut is refused if what it drops holds a condition, or could fall under a negation in what it keeps.
    """
    claim = _DETACHED_REASON.sub("", claim)
    parts = _SERIES.split(claim)
    if _CONDITION.search(claim) or _EMBEDDING.search(parts[0]) or ":" in claim:
        parts = []  # The later clauses may hang on the first: "It is untrue that A and that B".
    forms = [claim, *parts]
    for form in list(forms):
        lead = _LEAD_IN.match(form)
        if lead and not _CONDITION.search(lead[0].partition(" ")[2]) and not _PARTICULAR.search(lead[0]):
            forms.append(form[lead.end() :])
    cuts = [(form, cut) for form in forms for cut in _ELABORATION.finditer(form)]
    forms += [form[: cut.start()] for form, cut in cuts if _may_cut(form, cut)]
    sentences = (as_sentence(_CONVENTION.sub("", form)) for form in forms)
    return list(dict.fromkeys(filter(_stands_alone, sentences)))


def _may_cut(text: str, cut: re.Match[str]) -> bool:
    kept, dropped = text[: cut.start()], text[cut.start() :]
    at_comma = cut[0].startswith(",")
    negated = not at_comma and "within" not in cut[0] and NEGATION.search(kept)
    if negated or _CONDITION.search(dropped) or (not at_comma and _ENDS_ON_QUALIFIER.search(kept)):
        return False
    if cut[0].endswith(("meaning of", "Article")) and len(words(dropped)) > _REFERENCE_WORDS:
        return False
    # A second comma may close an aside, after which the main clause goes on.
    return "," not in dropped[1:] or (len(words(kept)) >= _MAIN_CLAUSE_WORDS and "," not in kept)


def _stands_alone(sentence: str) -> bool:
    return (
        all(sentence.count(opening) == sentence.count(closing) for opening, closing in ("()", "[]", "“”"))
        and sentence.count('"') % 2 == 0
        and not ("..." in sentence or sentence.endswith("?"))
        and MIN_WORDS <= len(words(sentence)) <= MAX_WORDS
        and len(sentence) <= _MAX_CHARACTERS
        and not (_OPENS_ON_CONTEXT.match(sentence) or _ABOUT_THE_TEXT.search(sentence))
    )
