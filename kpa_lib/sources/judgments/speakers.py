"""Says who argues in each sentence of a Strasbourg judgment: first by its words, then by its neighbours."""

import re
from collections.abc import Iterator

import numpy as np

from kpa_lib.runtime.linear import Bags, bags, load_weights, run_means, runs, shifted, terms, tokens
from kpa_lib.sources.judgments.mining import WEIGHTS
from kpa_lib.sources.judgments.sections import LAW
from kpa_lib.sources.judgments.structure import Sentence
from kpa_lib.vocabulary import ARGUING, DISPUTING, SPEAKERS, STATING, present

_ASSESSMENT = re.compile(
    r"(?i)court.s (?:assess|consider|analysis|eval)|(?:assessment|considerations?) (?:of|by) the court"
)
_PRESENT_SUBMISSION = re.compile(
    r"(?i)(?:(?:(?!court|commission)[^,]){0,80}, )?the (?:respondent )?(government|applicant)s?"
    rf"(?: also| further)? (?:{present(ARGUING + STATING + DISPUTING)})\b"
)
_DECIDING_BODY = re.compile(r"\b[Tt]he (?:Court|Commission)\b(?! of)")
_BY_SECTION = {"complaints": "applicant", "operative provisions": "court"}
_OPENING_WORDS, _HEADING_WORDS = 8, 6  # Words used from a paragraph's start and from a heading, as trained.


def speakers(sentences: list[Sentence]) -> list[str | None]:
    """None in the facts, in separate opinions, and throughout another court's judgment."""
    found = [_BY_SECTION.get(sentence.section) for sentence in sentences]
    rows = [row for row, sentence in enumerate(sentences) if sentence.section == LAW]
    if rows:
        law, model = [sentences[row] for row in rows], load_weights(WEIGHTS, np.float32)
        by_words = speaker_words(law).times(model["speaker_words"])
        logits = speaker_context(law, by_words) @ model["speaker_context"]
        for row, party, best in zip(rows, _submitting_parties(law), logits.argmax(axis=1), strict=True):
            found[row] = party or list(SPEAKERS)[best]
    return found


def _submitting_parties(sentences: list[Sentence]) -> Iterator[str | None]:
    """Older decisions report the parties in the present tense, under no heading, which the model never saw.

    Such a report runs to the end of its paragraph, or until the deciding body is named.
    """
    party, block = None, None
    for sentence in sentences:
        if sentence.block != block or _DECIDING_BODY.search(sentence.text):
            party, block = None, sentence.block
        report = _PRESENT_SUBMISSION.match(sentence.text)
        if report and not any(map(_ASSESSMENT.search, sentence.headings)):
            party = report[1].lower()
        yield party


def speaker_words(sentences: list[Sentence]) -> Bags:
    """Features: the terms of a sentence, of its headings, and of the first words of its paragraph."""
    rows = []
    openings: dict[int, list[str]] = {}
    for sentence in sentences:
        words = tokens(sentence.model_text)
        opening = openings.setdefault(sentence.block, terms(words[:_OPENING_WORDS]))
        # Under the Court's assessment, a subheading that names a party is about that party, not by it.
        nearest = list(filter(_ASSESSMENT.search, sentence.headings)) or sentence.headings[:-3:-1]
        headings = [
            f"h{height}:{term}"
            for height, heading in enumerate(nearest)
            for term in terms(tokens(heading)[:_HEADING_WORDS])
        ]
        rows.append([*terms(words), *(f"o:{term}" for term in opening), *headings])
    return bags(rows)


def speaker_context(sentences: list[Sentence], logits: np.ndarray) -> np.ndarray:
    """Features: the word model's output for a sentence, its neighbours, its paragraph and its subsection."""
    centred = logits - logits.max(axis=1, keepdims=True)
    probs = np.exp(centred) / np.exp(centred).sum(axis=1, keepdims=True)
    block, part = runs([s.block for s in sentences]), runs([s.headings for s in sentences])
    paragraph = runs([s.paragraph or -s.block for s in sentences])
    before, after = ((shifted(block, by) == block)[:, None] * shifted(probs, by) for by in (-1, 1))
    previous, following = (
        (shifted(part, by) == part)[:, None] * run_means(probs, paragraph, by) for by in (-1, 1)
    )
    around = [run_means(probs, run) for run in (block, paragraph, part)]
    assessed = [(1, any(map(_ASSESSMENT.search, sentence.headings))) for sentence in sentences]
    return np.hstack([centred, probs, before, after, previous, following, *around, assessed])
