"""Splits legal text into sentences, and sentences into words."""

import re

_ABBREVIATIONS = frozenset(
    """
    al ann app appl apps apr arg art arts assn aug bd bros cal cap capt cf ch cir cit civ cl co col comm corp
    cr crim ct dec dept dist doc dr ed eds educ eg eur feb fed ff gen govt hon ibid id inc insp jan jj jr loc
    lt ltd maj messrs mm mr mrs ms no nos nov nr oct op para paras pp proc prof pt reg rep rev rt sch sec sept
    seq sgt sh ss st stat supp tex tr univ viz vol vs ye yu
    """.split()  # noqa: SIM905
)
_NEVER_LAST = ("v", "vs", "cf", "e.g", "i.e", "mr", "mrs", "ms", "dr")
_BRACKET_REACH, _WORD_REACH = 80, 30  # Characters around a full stop that are read for each.
_END = re.compile(r"(?<=[.?!])[\"'’”)\]]* (?=[\"“‘(\[]*[^\W_])")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)*[^\W\d]")
_LABEL = re.compile(r"(?:^|[:;] )[\"“‘(]?(?:\d{1,4}|[IVX]+|[ivx]+)\.$|^[A-Za-z]\.$")
_OPENER = re.compile(
    r"(?:The|It|In|This|That|These|Those|They|He|She|We|There|His|Her|Its|Their|Such|(?:An?|No)(?= [a-z])|On"
    r"|At|As|By|For|After|Before|During|When|While|Whilst|Although|If|Since|Once|But|Even|Having|According"
    r"|However|Accordingly|Moreover|Furthermore|Subsequently|Consequently|Finally|Lastly|Later)\b(?![.-])"
)
_MID_CITATION = re.compile(r"\d[\d/–-]*(?:[,;]\s|\))")
_WORD = re.compile(r"\w+(?:[-'’/]\w+)*")


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, verbatim apart from white space.

    Citations such as "no. 12345/67, para. 4" stay whole, and a paragraph number stays with what follows it.
    """
    text = " ".join(text.split())
    sentences, start = [], 0
    for end in _END.finditer(text):
        before = text[max(start, end.start() - _BRACKET_REACH) : end.start()]
        after = text[end.end() : end.end() + _BRACKET_REACH]
        bracket_open = (before + end[0]).rfind("(") > (before + end[0]).rfind(")")
        in_brackets = bracket_open and ")" in after.partition("(")[0]
        if not in_brackets and _ends_sentence(before[-_WORD_REACH:], after):
            sentences.append(text[start : end.end() - 1])
            start = end.end()
    return [*sentences, text[start:]] if text else []


def words(text: str) -> list[str]:
    """The words and numbers of a text, without punctuation."""
    return _WORD.findall(text)


def _ends_sentence(before: str, after: str) -> bool:
    runs_on = after.lstrip('"“‘([')[:1].islower() or _MID_CITATION.match(after)
    if runs_on or _LABEL.search(before) or before.endswith("..."):
        return False
    last = before.rpartition(" ")[2].lstrip('"“‘([')[:-1]
    if last.lower() in _ABBREVIATIONS or _INITIALS.fullmatch(last):
        return last.lower() not in _NEVER_LAST and bool(_OPENER.match(after))
    return True
