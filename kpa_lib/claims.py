"""What a sentence asserts, and who asserts it, without its numbering, citations and reporting frame."""

import re
from dataclasses import dataclass
from functools import lru_cache

from kpa_lib.sentences import split_sentences
from kpa_lib.vocabulary import DECIDING, REPORTING, SPEAKERS, inflected

_MAX_WORDS = 90  # A longer sentence is read in pieces,
_OVERLAP = 15  # which share this many words.
_WORD = re.compile(r"\S{1,100}")  # A longer run without a space counts as several words.
_MAX_FRAMES = 4  # "The Court notes that the applicant argued that" is two.

_BRACKETS = re.compile(r" ?\((?:[^()]|\([^()]*\))*(?:\)|$)")
_CITATION = re.compile(
    r"\W*(?:see|cf|compare|ibid|idem|e\.g|eur|no\. ?\d|nos\.|p{1,2}\.|paras?\b|paragraphs? \d|§|loc\."
    r"|op\.|series a)|.*(?:\b(?:judgment of \d|cited above|above-mentioned|D\.R\.|ECHR \d|Series A"
    r"|paragraphs? \d.{,200} (?:above|below))| v\. )",
    re.IGNORECASE,
)
_ARTICLE_IN_BRACKETS = re.compile(r" \((?:[Aa]rts?\. ?\d|P\d+-\d)[^()]*\)")
_NUMBER = re.compile(r"^(?:(?:\d{1,3}\.|\(?(?:[a-z]|[ivx]{1,4}|\d{1,2})\)|[-–•]) )+")
CONNECTIVE = (
    r"moreover|furthermore|further|however|accordingly|consequently|therefore|thus|hence|nevertheless"
    r"|nonetheless|indeed|also|finally|lastly|first(?:ly)?(?=,)|firstly|second(?:ly)?(?=,)|secondly"
    r"|thirdly|similarly|likewise|additionally|besides(?=,)|admittedly|in (?:addition|particular|fact|sum"
    r"|short|conclusion|consequence)(?=,| the)|in any (?:event|case)(?=,| the)|in (?:this"
    r"|that) (?:respect|regard|connection|context)|what is more|in (?:these|those) circumstances"
    r"|in the (?:present|instant) case|on the (?:one|other) hand|as a result(?=,)"
    r"|in the circumstances(?: of the(?: present)? case)?(?=,| the)|at the same time(?=,)|on the contrary"
    r"|inter alia|in (?:view|the light) of the (?:above|foregoing)(?: considerations)?(?=,| the)"
    r"|in the first place(?=,)|at the outset|that being so|for (?:these|those) reasons|in other words"
)
# "Further evidence was needed" and "However clear a law may be" do not open with a connective.
_PART_OF_THE_CLAIM = r"(?:further|however|similarly) (?!(?:the|it|there|an?|s?he|they|this|that|in|no)\b)"
_OPENING = re.compile(
    rf"^(?:(?!{_PART_OF_THE_CLAIM})(?:{CONNECTIVE}|and|but|yet|it follows that)\b,? )+", re.IGNORECASE
)
ASIDE = re.compile(
    r", (?:however|moreover|furthermore|therefore|nevertheless|accordingly|inter alia|in addition),"
    r"| (?:therefore|moreover|furthermore|accordingly|thus(?! far))(?= )"
)
_PARTIES = SPEAKERS | {"": r"it|he|she|they"}
_WHO = "|".join(_PARTIES.values())
REPORTS = (
    rf"{inflected(REPORTING)}|point(?:s|ed)? out|(?:takes?|took) the view"
    r"|(?:is|are|was|were) (?:satisfied|of the (?:view|opinion))"
)
_ADVERB = rf"{CONNECTIVE}|first|next|then|again|has|have|would|already|consistently|repeatedly"
FILLER = rf"(?:,? (?:{_ADVERB})){{,4}},?"
_SCOPE = (
    r"(?:as (?:regards|to|for)|with (?:regard|respect) to|regarding|concerning|having regard|in (?:view"
    r"|the light) of|in support of|bearing in mind)(?:(?!\b(?:that|if|whether)\b)[^;]){1,160}?"
)
_FRAME = re.compile(
    rf"^(?:(?P<scope>{_SCOPE}),? )?(?:(?P<who>{_WHO}){FILLER} (?P<verb>{REPORTS}){FILLER}"
    rf"(?P<article> under Article [^,;]{{1,40}}?)? that,? "
    rf"|(?:according to|in the (?:view|opinion) of) (?P<source>{_WHO}), "
    rf"|in (?P<owner>{_WHO})['’]s? (?:view|opinion|submission),? )",
    re.IGNORECASE,
)
_PARENTHETICAL_FRAME = re.compile(rf", (?P<frame>(?:{_WHO}) (?:{REPORTS})),", re.IGNORECASE)


@dataclass(frozen=True)
class Claim:
    text: str
    speaker: str | None = None
    """Who the dropped frame named: a speaker, "" for a bare pronoun, or None where there was no frame."""


@lru_cache(maxsize=1 << 12)
def claims(premise: str) -> tuple[Claim, ...]:
    """A claim for each sentence of a premise. Only a frame that affirms is dropped, so "denies that" stays.

    A premise that is only a citation has none.
    """
    whole = map(_claim, split_sentences(without_citations(premise)))
    pieces = (Claim(piece, claim.speaker) for claim in whole for piece in _pieces(claim.text))
    return tuple(dict.fromkeys(piece for piece in pieces if re.search(r"\w", piece.text)))


def without_citations(text: str) -> str:
    """Without the brackets that only cite a source, a paragraph or an article."""
    text = _ARTICLE_IN_BRACKETS.sub("", text)
    return _BRACKETS.sub(lambda found: "" if _CITATION.match(found[0]) else found[0], text)


def as_sentence(text: str) -> str:
    """With a capital first letter and a full stop."""
    text = text.strip(" ,;:-–")
    return text[:1].upper() + text[1:] + ("" if text.rstrip("\"”’'").endswith((".", "?", "!")) else ".")


def _claim(sentence: str) -> Claim:
    text, speaker = _OPENING.sub("", _NUMBER.sub("", sentence)), None
    aside = _PARENTHETICAL_FRAME.search(text)  # "It is, she says, rare."
    if aside and not re.search(r"\b(?:that|which)\b", text[: aside.start()]):
        text = f"{aside['frame']} that {text[: aside.start()]}{text[aside.end() :]}"
    for _ in range(_MAX_FRAMES):
        if not (frame := _FRAME.match(text)):
            break
        named = _speaker(frame)
        if speaker and speaker != "court" and named != speaker:
            break  # One party's account of what another said stays whole.
        speaker = named or speaker or ""
        kept = "".join(f"{part.strip()}, " for part in frame.group("scope", "article") if part)
        text = kept + _OPENING.sub("", text[frame.end() :])
    return Claim(as_sentence(ASIDE.sub("", text)), speaker)


def _speaker(frame: re.Match[str]) -> str:
    who, verb = (frame["who"] or frame["source"] or frame["owner"]).lower(), frame["verb"] or ""
    if who in ("it", "the commission") and verb.endswith("s") and verb[:-1] in DECIDING:
        return "court"  # In the present tense, it is the body that is deciding.
    if who == "the commission" and not verb:
        return ""
    return next(speaker for speaker, pattern in _PARTIES.items() if re.fullmatch(pattern, who))


def _pieces(text: str) -> list[str]:
    words = _WORD.findall(text)
    if len(words) <= _MAX_WORDS:
        return [text]
    step = _MAX_WORDS // 2
    ends = range(len(words), _OVERLAP, -step)
    return [" ".join(words[max(end - step - _OVERLAP, 0) : end]) for end in reversed(ends)]
