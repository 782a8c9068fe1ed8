"""A cluster of texts to one sentence."""

import warnings
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Protocol, runtime_checkable

import numpy as np

from kpa_lib.embedding import embed
from kpa_lib.faithfulness import stem, stop_words
from kpa_lib.generation import MODELS, Generator, ask, keep_faithful, reword
from kpa_lib.sentences import split_sentences, words
from kpa_lib.shortening import MIN_WORDS

# Each one's module in sumy, and its class without "Summarizer".
EXTRACTIVE = {"lexrank": "lex_rank:LexRank", "lsa": "lsa:Lsa", "luhn": "luhn:Luhn", "kl": "kl:KL"}
MAX_SENTENCES = 100  # KL-Sum's time is cubic in this, and LexRank's quadratic.
_TIE_DECIMALS = 6  # Texts whose centrality agrees to so many decimals are equally central.


@runtime_checkable
class Summarizer(Protocol):
    """Anything that turns a cluster's texts, most central first, into one sentence."""

    def summarize(self, texts: list[str], /) -> str: ...


def summarize(texts: Iterable[str], summarizer: Generator | Summarizer = "lexrank") -> str:
    """One sentence for all the texts. A cap that applied, or a sentence turned down, is a warning.

    `"lexrank"`, `"lsa"`, `"luhn"` and `"kl"` pick one of the texts' sentences. `"bart"`, `"pegasus"`,
    `"legal-pegasus"`, any sequence-to-sequence model's name or folder, a function from prompt to answer,
    or a `Summarizer` writes a new one. If that is not faithful to the texts, LexRank's is returned.
    """
    if isinstance(texts, str):
        raise TypeError("summarize takes a list of texts, not one string.")
    distinct = sorted({" ".join(text.split()) for text in texts} - {""})
    if not distinct:
        raise ValueError("There is nothing to summarise: the input is empty, or every text in it is blank.")
    vectors = embed(distinct)
    order = np.argsort(-(vectors @ vectors.mean(axis=0)).round(_TIE_DECIMALS), kind="stable")
    (summary,), notes = summarize_clusters([[distinct[row] for row in order]], summarizer)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return summary


def summarize_clusters(
    clusters: Sequence[Sequence[str]], summarizer: Generator | Summarizer, beams: int = 4, penalty: float = 1
) -> tuple[list[str], list[str]]:
    """A sentence for each cluster, whose texts come most central first, and notes on any cap or refusal."""
    check_summarizer(summarizer)
    extractive = isinstance(summarizer, str) and summarizer in EXTRACTIVE
    algorithm = str(summarizer) if extractive else "lexrank"
    candidates = [_sentences(texts) for texts in clusters]
    extracted = [_extract(sentences[:MAX_SENTENCES], algorithm) for sentences in candidates]
    if isinstance(summarizer, Summarizer):
        written = (ask(summarizer.summarize, list(texts), "summarizer") for texts in clusters)
        return keep_faithful([" ".join(text.split()) for text in written], extracted, clusters)
    if not extractive:
        return reword(extracted, clusters, summarizer, beams=beams, length_penalty=penalty)
    return extracted, [
        f"{algorithm} read the {MAX_SENTENCES} most central of a cluster's {len(sentences):,} sentences."
        for sentences in candidates
        if len(sentences) > MAX_SENTENCES
    ]


def check_summarizer(summarizer: object) -> None:
    """Refuse what can be no summariser, and a misspelt short name before it is sought on the hub."""
    names = [*EXTRACTIVE, *MODELS]
    if not (isinstance(summarizer, str | Path | Summarizer) or callable(summarizer)):
        kinds = "a name, a folder, a function or an object with a summarize method"
        raise TypeError(f"A summarizer is {kinds}, not a {type(summarizer).__name__}.")
    if not isinstance(summarizer, str) or summarizer in names or "/" in summarizer:
        return
    if not summarizer or (get_close_matches(summarizer.lower(), names) and not Path(summarizer).is_dir()):
        raise ValueError(f"There is no summarizer {summarizer!r}. The short names are {', '.join(names)}.")


def _sentences(texts: Sequence[str]) -> list[str]:
    """The distinct sentences, without scraps such as "Ibid." unless there is nothing else."""
    sentences = list(dict.fromkeys(sentence for text in texts for sentence in split_sentences(text)))
    return [sentence for sentence in sentences if len(words(sentence)) >= MIN_WORDS] or sentences


def _extract(sentences: list[str], algorithm: str) -> str:
    """The sentence that sumy rates highest. On a tie, or with no word to rate, that is the first."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence

    build = resolve_name(f"sumy.summarizers.{EXTRACTIVE[algorithm]}Summarizer")
    # LSA orders its rows by hash, which for strings changes with the process and would tip a tie.
    numbers: dict[str, int] = {}
    rate = build(stem if algorithm != "lsa" else lambda word: numbers.setdefault(stem(word), len(numbers)))
    rate.stop_words = stop_words()
    tokenizer = SimpleNamespace(to_words=lambda text: words(text.lower()))  # sumy's own needs a download.
    document = ObjectDocumentModel([Paragraph([Sentence(sentence, tokenizer) for sentence in sentences])])
    with warnings.catch_warnings(action="ignore"):  # About clusters with few words, or none in common.
        return str(next(iter(rate(document, 1)), sentences[0]))
