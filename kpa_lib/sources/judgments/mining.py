"""Scores how likely each sentence is to argue: first by its words, then by its place and its neighbours."""

import re
from functools import lru_cache

import numpy as np

from kpa_lib.runtime import linear
from kpa_lib.runtime.linear import Bags, bags, run_means, runs, shifted, terms, tokens
from kpa_lib.sources.judgments.sections import BODY, LAW, OPINION
from kpa_lib.sources.judgments.structure import Sentence
from kpa_lib.vocabulary import ARGUING, DECIDING, DISPUTING, PLEADING, RULING, STATING, inflected, present

WEIGHTS = linear.WEIGHTS_FOLDER / "mining.npz"  # The speaker model is there too.
THRESHOLD = 0.4  # A score that makes a premise. training/train_mining.py prints the F1 of each threshold.
_STYLE_WINDOW = 5  # Style logits are averaged over this many sentences on each side.
_TYPICAL_LENGTH, _LENGTH_CAP = 150, 300  # Scale and cap of the length feature. Retrain after a change.
# Prose has a few lower-case words, which are either a fair share of its words or many outright.
_FEW_WORDS, _FAIR_SHARE, _MANY_WORDS = 3, 1 / 3, 12
_AWARD = re.compile(r"(?i)application of articles? (?:41|50)|just satisfaction|costs|damage|default interest")
_SUBMISSIONS_HEADING = re.compile(r"(?i)submissions|arguments|^the (?:applicants?|government)$")
_SUBMITS = re.compile(rf"\b(?:{inflected(ARGUING + STATING + DISPUTING)}|that|because)\b(?!:)")
_PLEADS = re.compile(rf" (?:{inflected(ARGUING + STATING + DISPUTING + PLEADING)})\b")
_FINDS = re.compile(rf"The Court (?:\w+ )?(?:{present(DECIDING)}) that ")
_STUB = re.compile(  # Only names a provision, or introduces its text.
    r"(?=.*:$).*(?:\b(?:reads?|provide[sd]?|worded|states?)\b[^.]{,60}|as follows):$"
    r"|(?:[\w,]+ ){1,6}(?:rel\w+ on|invoke[sd]?),? (?:\w+ ){,3}Articles? (?:(?!ing )[^;]){,120}$"
)
_STYLE_WORDS = frozenset(
    """
    a about accept accordingly after agree all also although an and any appear appears are argue argued
    argues argument arguments as assume at be because been before being but by can cannot clear clearly
    conclude conclusion consequently consider considers contend contended contends contrary correct could
    did disagree do does doubt during either enough even fact fail follow follows for from further
    furthermore had has have he hence her here his hold however i if in indeed instead is it its itself
    justified justify later may me mean means mere merely might more moreover must my necessarily necessary
    neither never nevertheless no nor not nothing of on only opinion or ought our principle provides
    question rather reason reasonable reasoning reasons require requires right said see seems shall she
    should simply since so stated submission submit submits submitted such sufficient than that the their
    then there therefore these they think this those though thus to true under unless until us view was we
    were what when where whether which while who why will with without would wrong yet : ? “ ” ( 0 00 0000
    """.split()  # noqa: SIM905
)


def argument_scores(sentences: list[Sentence]) -> np.ndarray:
    """From 0 to 1. The facts, the procedure, the operative provisions, quotations and citations get 0."""
    logits, model = np.full(len(sentences), -np.inf), linear.load_weights(WEIGHTS, np.float32)
    for section in {LAW, OPINION, BODY} & {sentence.section for sentence in sentences}:
        rows = [row for row, sentence in enumerate(sentences) if sentence.section == section]
        part = [sentences[row] for row in rows]
        if section == LAW:
            logits[rows] = law_context(part, law_words(part).times(model["law_words"])) @ model["law_context"]
        else:
            logits[rows] = style_logits(part, model["style_words"])
    return np.array([s.section in (LAW, OPINION, BODY) and can_argue(s) for s in sentences]) / (
        1 + np.exp(-logits)
    )


def can_argue(sentence: Sentence) -> bool:
    """False also for a bare citation, which is mostly names and numbers."""
    lower, spaces = len(re.findall(r" [a-z]{2,}\b", sentence.text)), sentence.text.count(" ")
    is_prose = lower >= _FEW_WORDS and (lower > _FAIR_SHARE * spaces or lower > _MANY_WORDS)
    return is_prose and not _is_reference(sentence)


def is_premise(sentence: Sentence, speaker: str | None, score: float) -> bool:
    """A party's submission and the Court's finding are premises at any score."""
    if score >= THRESHOLD or sentence.section != LAW or _is_reference(sentence):
        return score >= THRESHOLD
    if speaker == "court":
        return bool(RULING.search(sentence.text) or _FINDS.match(sentence.model_text))
    is_citation = re.search(r"\d", sentence.text) and not (
        can_argue(sentence) or _PLEADS.search(sentence.text)
    )
    return speaker != "earlier_body" and not is_citation and " " in sentence.text


def _is_reference(sentence: Sentence) -> bool:
    """A block quotation, a pointer to a source, or the words that only introduce a provision."""
    is_stub = sentence.section == LAW and _STUB.match(sentence.text) and not _SUBMITS.search(sentence.text)
    return bool(sentence.quoted or is_stub or re.match(r"\(?(?:See|Cf|Id|Ibid)\b", sentence.text))


def law_words(sentences: list[Sentence]) -> Bags:
    return _words(tuple(sentence.model_text for sentence in sentences))


@lru_cache(maxsize=1)  # The speaker model reads the same words just before.
def _words(texts: tuple[str, ...]) -> Bags:
    return bags(terms(tokens(text)) for text in texts)


def style_words(sentences: list[Sentence]) -> Bags:
    """Only function words and words of reasoning, since ECHR terms mislead in other courts' judgments."""
    return bags(
        terms([w if w in _STYLE_WORDS else "-ed" if w.endswith("ed") else "-" for w in tokens(s.text)])
        for s in sentences
    )


def style_logits(sentences: list[Sentence], model: np.ndarray) -> np.ndarray:
    """Reasoning comes in stretches, so the paragraph and the sentences around count too."""
    own = style_words(sentences).times(model)
    paragraph = run_means(own, runs([sentence.block for sentence in sentences]))
    around = np.mean([shifted(own, by) for by in range(-_STYLE_WINDOW, _STYLE_WINDOW + 1)], axis=0)
    return ((own + paragraph) / 2 + around)[:, 0]


def law_context(sentences: list[Sentence], by_words: np.ndarray) -> np.ndarray:
    """Features: the word models' logits for a sentence and its neighbours, its form, and its position."""
    block, part = runs([s.block for s in sentences]), runs([s.headings for s in sentences])
    nearby = [shifted(by_words, -1), shifted(by_words, 1), run_means(by_words, part)]
    nearby += [run_means(by_words, block, by) for by in (-1, 0, 1)]
    opening = np.searchsorted(part, part)
    form_and_place: list[np.ndarray | list] = [
        np.ones(len(sentences)),
        [s.text.endswith(":") for s in sentences],
        [np.log(min(len(s.text), _LENGTH_CAP) / _TYPICAL_LENGTH) for s in sentences],
        np.array([any(map(_AWARD.search, sentences[row].headings)) for row in np.unique(opening)])[part],
        [any(map(_SUBMISSIONS_HEADING.search, s.headings[-2:])) for s in sentences],
        np.log(np.bincount(block)[block]),
        block != shifted(block, -1),
        block != shifted(block, 1),
        block == block[opening],
        (np.arange(len(part)) - opening) / np.bincount(part)[part],
    ]
    return np.column_stack([by_words, *nearby, *form_and_place])
