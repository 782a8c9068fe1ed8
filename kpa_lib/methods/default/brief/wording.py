"""Cuts a premise down to a line of a brief: the model scores its words, and `cuts` says what is allowed."""

import re
from itertools import accumulate, islice, pairwise, product

import numpy as np

from kpa_lib.claims import ASIDE, as_sentence
from kpa_lib.methods.default.brief.cuts import may_drop_aside, may_drop_ending, may_drop_opening
from kpa_lib.sentences import split_sentences

TAGS = ["keep", "first", "last", "applicant", "the"]
"""A word's logits: the line keeps it, opens on it or ends on it; "the applicant" or "the" can replace it."""
USUAL_WORDS = 26  # Each word beyond these counts against a line.
_FEWEST_WORDS, _EXCERPTS = 4, 3
_OPTIONS = 6  # The best first words, and the best last words, that are tried.
_SURE = 1.0  # The logit from which an aside is dropped or a word replaced.

PRONOUN = re.compile(r"(?i)(?:he|she|him|his|her|they|them|their)\b(?!-|/)")
POINTER = re.compile(r"(?i)(?:this|that|these|those)$")
_APPLICANT = re.compile(r"\b[Tt]he (?:(?:first|second|third|fourth|fifth) )?applicants?\b")
_SOMEONE = re.compile(  # Named since the applicant last was, so a pronoun may stand for either.
    r"\b(?:Mrs?|Ms|Dr)\b|\b[A-Z]\.(?! [A-Z][a-z])"
    r"|\bthe (?:judge|prosecutor|lawyer|father|mother|child|victim)\b"
)
_NEEDLESS = re.compile(  # Also the last words of a premise that leads into a quotation or another clause.
    r"(?<=[\d)]) of(?: the Convention\b|$)"
    r"|,? (?:(?:and )?which\b[^:]{,40}(?:provides|reads)[^:]{,40}:|and,?|but,?)$"
)
_SECOND_THAT = re.compile(
    r"^((?:(?!\bthat\b).)*\b(?:and|but)) that(?= (?:the|there|it|an?|no|s?he|they|his) )"
)
# "Her" is an object after a verb that takes two, or where no noun follows.
_HER_AS_OBJECT = re.compile(
    r"(?i)(?:grant|giv|gave|afford|allow|caus|offer|den[yi]|award|owe|paid|pay|made|mak|left|leav|render)\w*"
    r" her (?!\w+s\b|claim|request|appeal|application|complaint|access|child|daughter|son)"
    r"|\S* her(?:\W*$|[,;]| (?:an?|the|to|of|in|on|at|by|for|from|with|and|or|as|that"
    r"|any|no|was|were|had|has|is|would|could)\b)"
)
_ADVERB = re.compile(
    r"(?:(?<=\bwas)|(?<=\bwere)|(?<=\bha[sd])|(?<=\bhave)|(?<=\bis)) (?:also|further(?= \w+ed))\b"
    r"| (?:above-?mentioned|aforementioned)(?= )"
)


def excerpts(text: str, tags: np.ndarray, speaker: str, earlier: str) -> list[str]:
    """The best allowed stretches of the premise's sentences, best first. `earlier` is the text before it."""
    words, options = text.split(), []
    tags = np.vstack([tags, np.full((len(words) - len(tags), len(TAGS)), -_SURE)])
    ends = accumulate((len(sentence.split()) for sentence in split_sentences(text)), initial=0)
    for start, end in pairwise(ends):
        for score, kept in _stretches(words[start:end], tags[start:end], speaker):
            options.append((score, [start + place for place in kept]))
    best = sorted(options, reverse=True)[:_EXCERPTS]
    return [_line(_resolved(words, kept, tags, earlier), kept) for _, kept in best]


def _line(words: list[str], kept: list[int]) -> str:
    """An aside takes both its commas, unless a clause follows. Without its frame, "and that" is "and"."""
    line = [
        words[a].rstrip(",") if b > a + 1 and _takes_commas(words, a, b) else words[a]
        for a, b in pairwise(kept)
    ]
    text = _NEEDLESS.sub("", ASIDE.sub("", " ".join([*line, words[kept[-1]]])))
    if "that" in (word.rstrip(",") for word in words[: kept[0]]):
        text = _SECOND_THAT.sub(r"\1", text)
    return as_sentence(_ADVERB.sub("", text))


def _takes_commas(words: list[str], before: int, after: int) -> bool:
    opens_clause = words[after] in ("the", "a", "an", "it", "there") and words[before] not in (
        "that,",
        "and,",
        "but,",
    )
    return words[after - 1].endswith(",") and not opens_clause


def _stretches(words: list[str], tags: np.ndarray, speaker: str) -> list[tuple[float, list[int]]]:
    keep, first, last = tags.T[:3]
    asides, found = _asides(words, keep, speaker), []
    firsts, lasts = np.argsort(-first)[:_OPTIONS].tolist(), (np.argsort(-last)[:_OPTIONS] + 1).tolist()
    for a, b in product({0, *firsts}, {len(words), *lasts}):
        dropped = {place for aside in asides if a < aside.start and aside.stop < b for place in aside}
        kept = [place for place in range(a, b) if place not in dropped]
        excess = max(len(kept) - USUAL_WORDS, 0)
        found.append(((keep[kept].sum() - excess) / 2 + first[a] + last[b - 1], kept))
    allowed = (one for one in sorted(found, reverse=True) if _is_allowed(words, one[1], speaker))
    return list(islice(allowed, _EXCERPTS))


def _is_allowed(words: list[str], kept: list[int], speaker: str) -> bool:
    if len(kept) < min(_FEWEST_WORDS, len(words)):
        return False
    opening, ending = " ".join(words[: kept[0]]), " ".join(words[kept[-1] + 1 :])
    line = " ".join(words[place] for place in kept)
    return (
        (not (opening or ending) or _is_closed(line))
        and (not ending or may_drop_ending(line, ending))
        and (not opening or may_drop_opening(opening, line, speaker))
    )


def _asides(words: list[str], keep: np.ndarray, speaker: str) -> list[range]:
    """What stands between brackets, dashes or commas and is not worth keeping. No two adjoin."""
    text = " ".join(words)
    found: list[range] = []
    for match in re.finditer(r"(?<= )(?=(\([^()]*\)|[–‒—] [^–‒—]* [–‒—]|(?<=, )[^,;()]*,) )", text):
        start = text.count(" ", 0, match.start())
        aside = range(start, start + match[1].count(" ") + 1)
        is_free = not found or found[-1].stop < start
        if is_free and keep[aside].mean() < -_SURE and may_drop_aside(match[1], speaker):
            found.append(aside)
    return found


def _is_closed(line: str) -> bool:
    pairs = all(line.count(opening) == line.count(closing) for opening, closing in ("()", "[]", "“”"))
    return pairs and line.count('"') % 2 == 0 and not re.search(r"^[^–]* – (?:which|who)\b[^–]*–?$", line)


def _resolved(words: list[str], kept: list[int], tags: np.ndarray, earlier: str) -> list[str]:
    """The first pronoun that stands for the applicant is spelt out, unless the line has named them."""
    words, is_named = list(words), False
    for place in kept:
        *_, applicant, pointer = tags[place]
        is_named |= words[place].lower().startswith("applicant")
        if pointer > _SURE and POINTER.match(words[place]):
            words[place] = "the"
        elif not is_named and applicant > _SURE and (pronoun := PRONOUN.match(words[place])):
            before = " ".join([earlier, *words[:place]])
            names = [] if _SOMEONE.search(_APPLICANT.split(before)[-1]) else _APPLICANT.findall(before)
            if names and names[-1].endswith("s") == pronoun[0].lower().startswith("the"):
                around = " ".join(["", *words][place : place + 3])
                owns = pronoun[0].lower() in ("his", "her", "their") and not _HER_AS_OBJECT.match(around)
                name = names[-1].lower() + ("’" if names[-1].endswith("s") else "’s") * bool(owns)
                words[place], is_named = name + words[place][pronoun.end() :], True
    return words
