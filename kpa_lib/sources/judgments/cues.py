"""What a judgment itself says of who speaks: its headings, and frames such as "The Government argued"."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from kpa_lib.sources.judgments.sections import LAW
from kpa_lib.sources.judgments.structure import Sentence
from kpa_lib.vocabulary import ADVERBS, ARGUING, DISPUTING, NAMES, PLEADING, REPORTING, inflected

_REACH = 600  # A frame is looked for in this many first characters.
_STEM = 4  # A State and its adjective share this many letters.
_PROPER = r"(?:[Tt]he )?[A-Z][\w.-]*+(?: (?:(?:of|for|on|de)(?: the)? |and )?[A-Z][\w.-]*+){,8}+"
_WHO, _OWN = rf"(?:(?i:{'|'.join(NAMES.values())})\b(?! [A-Z]| of [A-Z])|{_PROPER})", r" ?['’] ?s?"
_VIEW = r"(?:view|opinion|submission|contention)"
_ARGUES = (*ARGUING, *DISPUTING, "complain", "claim", "allege")  # These make a frame even without "that".
_FRAME = re.compile(
    rf"(?:[Aa]ccording to|[Ii]n the {_VIEW} of|^For(?=[\w ]{{,30}},)) (?P<source>{_WHO})(?!{_OWN})"
    rf"|[Ii]n (?P<owner>{_WHO}){_OWN} {_VIEW}\b|(?P<subject>{_WHO}|s?he)(?P<aside>(?:(?:,[^,]*+){{1,2}}?,"
    rf"| and (?:the|Mrs?) [\w ]{{,30}}?| (?:{ADVERBS}|ha(?:ve|s)|d\w+ not)\b){{,3}}) (?P<verb>"
    rf"(?P<argues>{inflected(_ARGUES)}|(?:took|takes?|\w+ of) the {_VIEW})"
    rf"|(?P<reports>{inflected(REPORTING + PLEADING)}|ma[dk]es? no|dr[ae]ws?|left (?:it|the matter))"
    r"|[a-z]+)\b(?P<that>[^;]{,40}\bthat\b)?"
)
_INSERTION = re.compile(r'^[Ww]hereas,? | \([^()]*\)| “[^“”]*”| "[^"]*"')  # Frames are read without these.
_REPORTED = re.compile(r"[“\":;]|(?:ed|s|out) that,")  # No frame starts after this.
_LEAD = re.compile(  # A frame opens its sentence, or follows a comma or an opening phrase.
    rf"(?<!that), |^(?:(?i:{ADVERBS})|(?:In|On|At|As \w+|For|By|Before|With) (?:(?!that the|which)[^,])"
    r"{,80}?(?<!\b(?:of|by|to|as))(?<!\band)) (?=the (?:appl|[GCD]))"
)
_PRESENT = re.compile(r" (?:(?![hw]?as$)\w+s|will|cannot|does not \w+|(?:takes|is of) the \w+)$")
_DISPOSAL = re.compile(  # A paragraph that opens so is the Court's, though it does not name the Court.
    r"(?=It follows that|Accordingly,|This (?:part of the application|complaint)|There has)"
    r".{,80}?\b(?:(?:must|cannot) (?:\w+ )?be (?:rejected|declared)|is manifestly ill"
    r"|been (?:a|no) violation)"
)
_PERSON = re.compile(r"(?:Mrs?|Ms|Miss|[Ss]he|[Hh]e)\b")
_NARRATIVE = re.compile(r"(?i)(?:\w+, )?(?:[oi]n (?:\d+ )?(?:\w+ )?\d{4}|before the (?:domestic|national))")
_CASE = r"(?:submissions?|arguments?|observations|comments|position|contentions?|views?)"
_RULING = r"(?:assessment|consideration|analysis|evaluation|decision|finding|conclusion|ruling|reasoning)s?"
_HEADINGS = {  # The first is for the parties together.
    "": rf"^(?:the )?(?:parties(?:$|{_OWN} {_CASE})|{_CASE}(?:$| \w+ (?:the parties|those|the court)))",
    "court": rf"(?:^|the )(?:court|grand chamber){_OWN} {_RULING}|^{_RULING} \w+ the (?:court|grand chamber)",
    "third_party": rf"third\W+part(?:y|ies)(?:{_OWN})?(?:$|,|\W*(?:{_CASE}|interv))|interven[eo]r|amic[ui]",
    "earlier_body": rf"^(?:the )?(?:(?:chamber|commission)(?:{_OWN})? (?:judgment|report|opinion|{_RULING})"
    rf"|(?:judgment|opinion|{_RULING}) of the (?:chamber|commission))",
}
_HEADING_NAME = re.compile(rf"(?i)(?:(?:the )?{_CASE} (?:of|by|from) )?(.*?)(?:{_OWN} {_CASE}.*| \(.*|$)")
_INTERVENTION = re.compile(
    r"leave\b.{,80} to (?:intervene|\w+ written)|hird.part(?:y|ies) (?:comm|interv|subm|obs)"
    r"|as (?:a )?third.part|The third.part|Article 36\b|right to intervene|amic(?:us|i) curiae"
)
_TITLE, _TITLE_REACH = re.compile(r"In the (?:case of )?(.{,100}?) (?:v\.|[Cc]ase)"), 10_000
_RESPONDENT = re.compile(r"Governments? (?:\(.the [\w ]{,30}Government|were represented)")
_NAME_WORD = re.compile(
    r"\b(?!(?:The|They|These|He|She|It|In|Both|Court|Governments?|President|Chamber|Grand|Section|Article"
    r"|Rules?|Convention|State|Commission|Contracting|Mrs?|Ms)\b)[A-Z]\w+"
)


class Cue(NamedTuple):
    """Whom a sentence's headings name, whom its frame names, and who is its subject. "" stands for nobody."""

    heading: str
    frame: str
    subject: str


def cues(sentences: list[Sentence]) -> list[Cue]:
    """A cue for each sentence of the law. Interveners are known from the sentences that give them leave."""
    texts = [s.text for s in sentences if s.section in ("front matter", "procedure", LAW)]
    leave = " ".join(re.split("(?:ed|s) that ", text)[0] for text in filter(_INTERVENTION.search, texts))
    interveners = set(_NAME_WORD.findall(leave))
    respondents = set(_NAME_WORD.findall(" ".join(filter(_RESPONDENT.search, texts))))
    applicants = set(_NAME_WORD.findall(" ".join(_TITLE.findall(" ".join(texts)[:_TITLE_REACH])[:1])))
    is_interstate = any("applicant Government" in text for text in texts)
    stems = {word[:_STEM] for word in applicants}

    @cache
    def named(name: str) -> str:
        if who := next((who for who, names in NAMES.items() if re.fullmatch(names, name, re.I)), None):
            return "" if name.endswith((" court", " commission", " chamber")) else who
        words = set(_NAME_WORD.findall(name))
        if is_interstate and name.endswith("Government") and any(w[:_STEM] in stems for w in words):
            return "applicant"
        if words and re.search(r"Government$|^(?:[Tt]he )?Governments? of", name):
            is_other = words & interveners or interveners and respondents and name.endswith("Government")
            return "third_party" if is_other and not words & respondents else "government"
        if name.rpartition(" ")[2] in applicants - {"Others"}:
            return "applicant"
        is_name = not re.search(r"\b(?!(?:of|for|on|and|the|de)\b)[a-z]{2}|Court$", name)
        return "third_party" if is_name and 2 * len(words & interveners) > len(words) else ""

    headed = cache(lambda headings: _heading_speaker(headings, named))
    found, block, court_block, lapsed = [], None, None, None
    for sentence in (sentence for sentence in sentences if sentence.section == LAW):
        text = "" if sentence.quoted else _INSERTION.sub("", sentence.model_text[:_REACH])
        if headed(sentence.headings) == "third_party" and "Government" in sentence.headings[-1]:
            text = re.sub(r"he (?:[A-Z]\w+ )?Government", "he intervener", text)  # An intervening State.
        text = "" if is_list_item(sentence) else text
        heading = "" if sentence.headings == lapsed else headed(sentence.headings)
        found.append(_cue(text, heading, sentence.block == court_block, named))
        if not (heading or found[-1].frame) and sentence.block != block and _DISPOSAL.match(text):
            found[-1] = Cue(heading, "court", "court")
        block = sentence.block
        if found[-1].frame == "court":  # Under another speaker's heading, the Court's own must be missing.
            court_block, lapsed = (
                sentence.block,
                sentence.headings if heading not in ("", "court") else lapsed,
            )
    return found


def is_list_item(sentence: Sentence) -> bool:
    """An item that starts in lower case completes the sentence before it, and so has its speaker."""
    return sentence.text[0].islower() and not sentence.text.startswith("whereas")


def _heading_speaker(headings: tuple[str, ...], named: Callable[[str], str]) -> str:
    """The nearest heading decides, except that under the Court's assessment a bare name is only a topic."""
    found = ""
    for heading in headings:
        who = next((who for who, pattern in _HEADINGS.items() if re.search(pattern, heading, re.I)), None)
        name = _HEADING_NAME.sub(r"\1", heading)
        if who is None and (found != "court" or name != heading or name == "The Government"):
            is_intervener = found == "third_party" and _NAME_WORD.search(name)
            who = found if is_intervener else named(name) or None
        # In capitals, the Court's assessment is the title of a short judgment's whole law.
        found = found if who is None or who == "court" and heading.isupper() else who
    return found


def _cue(text: str, heading: str, after_court: bool, named: Callable[[str], str]) -> Cue:
    """A frame gives someone's view. Inside the Court's reasoning, only an explicit one counts."""
    is_open, subject = not heading and not after_court, ""
    speaks: object
    leads = _LEAD.finditer(_REPORTED.split(text, maxsplit=1)[0])
    for match in filter(None, (_FRAME.match(text, at) for at in [0, *(lead.end() for lead in leads)])):
        name = match["source"] or match["owner"] or match["subject"]
        verb, aside = match["verb"], match["aside"] or ""
        argues = not verb or match["argues"]
        is_explicit = (argues or match["reports"] and match["that"]) and " not" not in aside
        who = named(name) or ("applicant" if argues and is_open and _PERSON.match(name) else "")
        if who == "court":  # The Court speaks in the present tense. A party may cite what it "has held".
            speaks = not verb or _PRESENT.search(aside + " " + verb) or not heading and " has" in aside
        elif who == "earlier_body":
            is_recounted = "Chamber" in name or not match.start()  # "In X, the Commission" is a precedent.
            speaks = is_open and verb != "had" or is_explicit and is_recounted and heading in ("", "court")
        else:
            is_history = who == "applicant" and _NARRATIVE.match(text)
            speaks = not is_history and (is_explicit or is_open and (argues or match["reports"]))
        if who and speaks:
            return Cue(heading, who, who)
        subject = subject or who
    return Cue(heading, "", subject)
