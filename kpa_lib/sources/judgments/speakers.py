"""Says who argues in each sentence of a Strasbourg judgment: first by its words, then by its neighbours."""

import re
from collections.abc import Iterator

import numpy as np

from kpa_lib.runtime.terms import Bags, bags, terms, tokens
from kpa_lib.sources.judgments.linear import run_means, runs, shifted, softmax, weights
from kpa_lib.sources.judgments.sections import LAW
from kpa_lib.sources.judgments.structure import Sentence
from kpa_lib.vocabulary import ARGUING, DISPUTING, SPEAKERS, STATING, present

_ASSESSMENT = re.compile(
    r"(?i)court.s (?:assess|consider|analysis|eval)|(?:assessment|considerations?) (?:of|by) the court"
)
_PLEADS = re.compile(
    r"(?i)(?:(?:(?!court|commission)[^,]){0,80}, )?the (?:respondent )?(government|applicant)s?"
    rf"(?: also| further)? (?:{present(ARGUING + STATING + DISPUTING)})\b"
)
_DECIDER = re.compile(r"\b[Tt]he (?:Court|Commission)\b(?! of)")
_BY_SECTION = {"complaints": "applicant", "operative provisions": "court"}


def speakers(sentences: list[Sentence]) -> list[str | None]:
    """None in the facts, in separate opinions, and throughout another court's judgment."""
    found = [_BY_SECTION.get(sentence.section) for sentence in sentences]
    rows = [row for row, sentence in enumerate(sentences) if sentence.section == LAW]
    if rows:
        law, model = [sentences[row] for row in rows], weights()
        logits = (
            speaker_context(law, speaker_words(law).times(model["speaker_words"])) @ model["speaker_context"]
        )
        for row, best in zip(rows, logits.argmax(axis=1), strict=True):
            found[row] = list(SPEAKERS)[best]
        for row, party in zip(rows, _pleading(law), strict=True):
            found[row] = party or found[row]
    return found


def _pleading(sentences: list[Sentence]) -> Iterator[str | None]:
    """Older decisions report the parties in the present tense, under no heading, which the model never saw.

    Such a report runs to the end of its paragraph, or until the deciding body is named.
    """
    party, block = None, None
    for sentence in sentences:
        if sentence.block != block or _DECIDER.search(sentence.text):
            party, block = None, sentence.block
        if (report := _PLEADS.match(sentence.text)) and not any(map(_ASSESSMENT.search, sentence.headings)):
            party = report[1].lower()
        yield party


def speaker_words(sentences: list[Sentence]) -> Bags:
    """A sentence's terms, the words of its headings, and the opening of its paragraph, which carries over."""
    rows = []
    openings: dict[int, list[str]] = {}
    for sentence in sentences:
        words = tokens(sentence.voiced)
        opening = openings.setdefault(sentence.block, terms(words[:8]))
        # Under the Court's assessment, a subheading that names a party is about that party, not by it.
        nearest = list(filter(_ASSESSMENT.search, sentence.headings)) or sentence.headings[:-3:-1]
        headings = [
            f"h{height}:{term}"
            for height, heading in enumerate(nearest)
            for term in terms(tokens(heading)[:6])
        ]
        rows.append([*terms(words), *(f"o:{term}" for term in opening), *headings])
    return bags(rows)


def speaker_context(sentences: list[Sentence], logits: np.ndarray) -> np.ndarray:
    """The word model's view of the sentence, its neighbours, its paragraph and all under its heading."""
    shares = softmax(logits)
    block, part = runs([s.block for s in sentences]), runs([s.headings for s in sentences])
    paragraph = runs([s.paragraph or -s.block for s in sentences])
    before, after = ((shifted(block, by) == block)[:, None] * shifted(shares, by) for by in (-1, 1))
    previous, following = (
        (shifted(part, by) == part)[:, None] * run_means(shares, paragraph, by) for by in (-1, 1)
    )
    around = [run_means(shares, run) for run in (block, paragraph, part)]
    centred = logits - logits.max(axis=1, keepdims=True)
    assessed = [(1, any(map(_ASSESSMENT.search, sentence.headings))) for sentence in sentences]
    return np.hstack([centred, shares, before, after, previous, following, *around, assessed])
