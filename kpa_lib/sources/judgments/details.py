"""What a Strasbourg judgment or decision is cited by, and the names of its separate opinions."""

import datetime
import re
import unicodedata
from itertools import takewhile
from typing import NamedTuple

from kpa_lib.sources.judgments.headings import is_heading
from kpa_lib.sources.judgments.sections import APPENDIX, BODY, FRONT, OPENING, OPERATIVE, OPINION, Section
from kpa_lib.vocabulary import MONTHS

_OPENING_CHARACTERS = 30_000  # The details are looked for in this much of the front matter.
_FIRST_PARAGRAPHS = 5  # The applications' origin is told within this many blocks of the first section.
_MAX_NAME_BLOCKS, _MAX_NAME_CHARACTERS = 5, 600  # An opinion's heading has at most these.
_ACRONYM_LETTERS, _PARTICLE_LETTERS = 4, 3  # The longest words that may stay as "RTBF" and as "van".
_WORD = re.compile(r"[^\W\d]+")
_NUMBER = re.compile(r"(?<![\d/])\d{1,6}/\d\d(?![\d/])")
_NUMBERS = r"\d{1,6}/\d\d(?:\W{1,3}(?:and )?(?:nos?\. ?)?\d{1,6}/\d\d)*+"
_APPLICATIONS = re.compile(rf"(?i)\bapplications?\W{{1,2}}n[o°]s?\.? ?{_NUMBERS}")
_ORIGIN = re.compile(r"(?:origin(?:ated)? in|regard to:? the application).{,2000}?(?= lodged|;|\. [A-Z]|$)")
_CITED_CASE = re.compile(rf"\bv\. .{{,100}}?\bnos?\. ?{_NUMBERS}")
_DATE = rf"(?P<day>\d\d?)(?:st|nd|rd|th)? ?(?:day of )?(?P<month>(?i:{MONTHS})),? ?(?P<year>\d{{4}})"
# In order of trust: a judgment's cover, a decision's sitting, and the closing line.
_DATES = [
    re.compile(rf"(?:STRASBOURG|Strasbourg|JUDGMENT)[, ]+{_DATE}"),
    re.compile(
        rf"(?:sitting\b[^.:]{{,60}}?|deliberated(?=[^.:]{{,150}}decides))"
        rf" on (?:\d[\w ,]{{,60}}? and (?:on )?)?{_DATE}"
    ),
    re.compile(rf"Done in\b.{{,200}}?\b{_DATE}"),
]
_SERIAL = r"(?: ?\((?:(?i:no)s?\.? ?\d[^()]{,12}|[IVX]+)\))"
_COVER_TITLE = re.compile(
    r"CASE (?:OF )?(?P<applicant>.{1,300}?) (?:v\.?|V\.(?!.{,300}? v\. )) ?"
    r"(?P<state>(?:(?! (?:JUDGMENT|DECISION|STRASBOURG|ARRÊT|AFFAIRE))[^\da-z(\[*]|\d+ OTHER){2,400})"
    rf"(?![a-z])(?P<serial>{_SERIAL})?"
)
_OPENING_TITLE = re.compile(
    rf"In the case of (?P<applicant>.{{1,300}}?) v\.? (?P<state>[^\d(\[*]{{2,200}}?)(?P<serial>{_SERIAL})?"
    r"(?: ?[\d(\[*]|\W* The European|\W*$)"
)
_DECISION_TITLE = re.compile(
    rf"{_NUMBERS}\)?(?: and \d+ others?)? (?:by )?(?P<applicant>[^/]{{1,400}}?)"
    rf" against (?P<state>[^\d(\[*]{{2,200}}?)"
    rf"(?P<serial>{_SERIAL})?(?: and (?:\d|[A-Z]\w+ [A-Z]{{2}})| ?[\d(\[*]|\W* (?:The European|lodged)|\W*$)"
)
_SAME_STATE = re.compile(r" against (.{2,60}?),? (?:and )?(?=[^/]{1,100}? against \1)")
_INTRODUCED = re.compile(  # The Commission's early decisions have no title.
    r"introduced on [\w ]{,20}? by (?P<applicant>.{1,200}?) against (?P<state>.{2,60}?)(?P<serial>) and regis"
)
_ONE_STATE = re.compile(r"(?i)(bosnia|serbia|great britain) and (?=herzegovina|montenegro|northern)")
_LOWER_CASE = frozenset(
    """v and the of former for joint partly partially concurring dissenting separate individual collective
    supplementary opinion declaration statement dissent by joined approved with no nos""".split()  # noqa: SIM905
)
_UNFINISHED_NAME = re.compile(r"(?i)(?:,|\b(?:opinion|of|by|judges?|and))$")
_CONTINUED_NAME = re.compile(r"(?i)(?:of|and|joined|approved)\b")


class Details(NamedTuple):
    """Each is None where the text does not say. Several applications or States are joined by commas."""

    case: str | None = None
    application_no: str | None = None
    date: datetime.date | None = None
    state: str | None = None


def find_details(sections: list[Section]) -> Details:
    """From the cover, or failing that from the opening formula, the first paragraphs and the closing line."""
    if any(section.name == BODY for section in sections) and not any(map(OPENING.match, sections[0].blocks)):
        return Details()
    front = sections[0].blocks if sections[0].name in (FRONT, BODY) else []
    cover = " ".join(takewhile(lambda block: not OPENING.match(block), front))[:_OPENING_CHARACTERS]
    first = next((s.blocks[:_FIRST_PARAGRAPHS] for s in sections if s.name != FRONT), [])
    opening = " ".join([*front, *first])[:_OPENING_CHARACTERS]
    closing = " ".join(block for s in sections if s.name == OPERATIVE for block in s.blocks)
    case, state = _title(cover, opening)
    numbers = _application_numbers(cover, opening, sections)
    return Details(case, ", ".join(numbers) or None, _date([cover, opening, closing]), state)


def opinion_name(opinion: Section, front: Section) -> tuple[str, int]:
    """An opinion's heading, such as "Dissenting opinion of Judge Ek", and how many blocks it fills."""
    name, *following = opinion.blocks[:_MAX_NAME_BLOCKS]
    size = 1
    for block in following:
        is_name = is_heading(block.rstrip(",")) or block[0].islower() and block[-1].isalpha()
        has_names = block.isupper() and re.search(r"(?i)judges (?!.* and )", name)
        if not (is_name and (_UNFINISHED_NAME.search(name) or _CONTINUED_NAME.match(block) or has_names)):
            break
        name, size = f"{name} {block}", size + 1
    name = re.sub(r"(?i) ?\((?:provisional )?translation\)|[\d.:*\[\]]+$", "", name[:_MAX_NAME_CHARACTERS])
    name = _recased(name, " ".join(front.blocks if front.name != OPINION else [])[:_OPENING_CHARACTERS])
    return name[:1].upper() + name[1:], size


def _title(cover: str, opening: str) -> tuple[str | None, str | None]:
    if found := _COVER_TITLE.search(cover):
        spelling = opening.partition("In the ")[2]
        applicant, state = (_recased(found[part].strip(), spelling, True) for part in ("applicant", "state"))
    elif found := _OPENING_TITLE.search(cover):
        applicant, state = found["applicant"], found["state"]
    elif found := _DECISION_TITLE.search(_SAME_STATE.sub(" and ", cover)) or _INTRODUCED.search(opening):
        others = " and Others" * bool(re.search(r"and \d+ other", cover))
        applicant, state = _surnames(found["applicant"] + others), _recased(found["state"], "")
    else:
        return None, None
    states = re.split(r",? and |, ", _ONE_STATE.sub(r"\1 & ", state))
    named = (re.sub(r"(?i)^\W*the |[“”\"]", "", one).replace(" & ", " and ") for one in states)
    serial = f" {found['serial'].strip().replace('N', 'n').replace('O', 'o')}" if found["serial"] else ""
    case = f"{applicant[:1].upper()}{applicant[1:]} v. {state}{serial}"
    return case, ", ".join(one for one in named if not re.search(r"(?i)\bothers?\b", one))


def _surnames(applicants: str) -> str:
    """A decision's title has surnames in capitals. "Ada VENN, Bo EK and Cy HOLT" is "Venn and Others"."""
    names = []
    for applicant in re.split(r",? and |, | \d+\. ", applicants):
        words = [word for word in applicant.split() if word[-2:].isupper() and len(word.strip(".")) > 1]
        names.append(" ".join(words) or (applicant if applicant.lower() == "others" else ""))
    names = list(dict.fromkeys(filter(None, names)))
    short = f"{names[0]} and Others" if len(names) > 2 else " and ".join(names)
    return _recased(short if names and names[0].lower() != "others" else applicants, "")


def _recased(text: str, spelling: str, has_acronyms: bool = False) -> str:
    """Text in capitals in ordinary letter case, with each name as `spelling` first has it."""
    words = reversed(_WORD.findall(spelling))
    known = {_key(w): w for w in words if not w.isupper() or has_acronyms and len(w) <= _ACRONYM_LETTERS}

    def recase(found: re.Match[str]) -> str:
        word = found[0]
        if len(word) > 1 and word.lower() in _LOWER_CASE:
            return word.lower()
        if len(word) == 1 or not (word[-2:].isupper() or word.islower()):
            return word
        spelt = known.get(_key(word), "")
        if spelt and (not spelt.islower() or len(spelt) <= _PARTICLE_LETTERS):
            return spelt
        usual = word[0].upper() + word[1:].replace("İ", "i").lower()
        return "Mc" + usual[2:].capitalize() if usual.startswith("Mc") else usual

    return _WORD.sub(recase, text)


def _key(word: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word.upper())))


def _application_numbers(cover: str, opening: str, sections: list[Section]) -> list[str]:
    """The cover may say "and 15 others", and leave the rest to the first paragraph or an appendix."""
    title = _APPLICATIONS.search(cover)
    texts = [cover[title.start() :].partition("JUDGMENT")[0] if title else ""]
    if not title or re.search(r"(?i)\d other|\blist|et al", texts[0]):
        texts += _ORIGIN.findall(opening)[:1]
        listed = (block for section in sections if section.name == APPENDIX for block in section.blocks)
        texts += [_CITED_CASE.sub("", block) for block in listed] if title else []
    return list(dict.fromkeys(_NUMBER.findall(" ".join(texts))))


def _date(texts: list[str]) -> datetime.date | None:
    for pattern, text in zip(_DATES, texts, strict=True):
        if found := pattern.search(text):
            month = MONTHS.split("|").index(found["month"].title()) + 1
            try:
                return datetime.date(int(found["year"]), month, int(found["day"]))
            except ValueError:  # A misprint, such as 31 June.
                continue
    return None
