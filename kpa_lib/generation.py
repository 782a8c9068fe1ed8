"""Key points written by a generator, and kept only where they are faithful to their premises."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any

from kpa_lib.claims import as_sentence
from kpa_lib.faithfulness import is_faithful
from kpa_lib.runtime import seq2seq
from kpa_lib.runtime.progress import in_parallel
from kpa_lib.sentences import split_sentences, words
from kpa_lib.shortening import MIN_WORDS

Generator = str | Path | Callable[[str], str]
"""A sequence-to-sequence model's short name, hub name or folder, or a function from prompt to answer."""

MODELS = {
    "bart": "facebook/bart-large-cnn",
    "pegasus": "google/pegasus-xsum",
    "legal-pegasus": "nsi319/legal-pegasus",
}
MAX_PROMPT_CHARACTERS = 12_000  # For a function, whose tokens cannot be counted.

_BATCH = 8
_REQUEST = (
    "Write the point that the premises below share as one short sentence that can be understood alone. "
    "Add no name, number, article or outcome. Answer with the sentence only.\n\nDraft: {}\n\nPremises: "
)
_PREAMBLE_OR_STRAY_SPACE = re.compile(r"^\s*(?:summary|key point):| (?=[.,](?:\s|$))", re.IGNORECASE)


def reword(
    key_points: Sequence[str],
    premises: Sequence[Sequence[str]],
    generator: Generator,
    *,
    instruction: str | None = None,
    beams: int = 4,
    length_penalty: float = 1.0,
) -> tuple[list[str], list[str]]:
    """Each key point as the generator words it, and notes on what was left out or turned down.

    A key point keeps its wording unless the generator gives a whole sentence that passes `is_faithful`.

    Args:
        key_points: The extracted wordings.
        premises: Each key point's premises, most central first: a long list loses its end.
        generator: A model reads the premises. A function also reads the key point, as a draft.
        instruction: What stands before the premises in a prompt, in place of the generator's usual one.
        beams, length_penalty: For a model's beam search.
    """
    check_search(beams, length_penalty)
    fitted = build_prompts(key_points, premises, generator, instruction)
    written = generate([prompt for prompt, _ in fitted], generator, beams, length_penalty)
    texts, notes = keep_faithful(written, key_points, premises)
    if cut := sum(not whole for _, whole in fitted):
        cause = f"For {cut} of {len(texts)} key points the premises exceed the generator's input."
        notes.append(f"{cause} It read as many as fit, most central first.")
    return texts, notes


def keep_faithful(
    written: Sequence[str], extracted: Sequence[str], premises: Sequence[Sequence[str]]
) -> tuple[list[str], list[str]]:
    """Each written text if it is faithful, or else the extracted one, and a note if that happened."""
    passed = [is_faithful(text, own) for text, own in zip(written, premises, strict=True)]
    texts = [new if good else old for new, old, good in zip(written, extracted, passed, strict=True)]
    note = (
        f"{passed.count(False)} of {len(texts)} key points keep their extracted wording: "
        "the generated one was not a whole sentence, or not faithful to the premises."
    )
    return texts, [] if all(passed) else [note]


def generate(
    prompts: Sequence[str], generator: Generator, beams: int = 4, length_penalty: float = 1.0
) -> list[str]:
    """The first sentence of each answer, not checked for faithfulness, or "" where there is no whole one."""
    if callable(generator):
        return list(map(first_sentence, in_parallel(partial(ask, generator), prompts, "Writing")))
    distinct = sorted(set(prompts), key=lambda prompt: (len(prompt), prompt))
    batches = [distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH)]
    answers = in_parallel(partial(_write, generator, beams, length_penalty), batches, "Writing")
    written = dict(zip(distinct, chain.from_iterable(answers), strict=True))
    return [written[prompt] for prompt in prompts]


def build_prompts(
    drafts: Sequence[str], premises: Sequence[Sequence[str]], generator: Generator, opening: str | None = None
) -> list[tuple[str, bool]]:
    """Each key point's prompt, and whether all of its premises fit into it."""
    count: Callable[[str], int]
    if callable(generator):
        count, limit, usual = len, MAX_PROMPT_CHARACTERS, _REQUEST
    else:
        model = _model(generator)
        count, limit = model.count, model.limit
        usual = "summarize: " if model.architecture.endswith("t5") else ""

    def fit(draft: str, texts: Sequence[str]) -> tuple[str, bool]:
        start = usual.format(draft) if opening is None else opening
        kept: list[str] = []
        used = count(start)
        for sentence in chain.from_iterable(map(split_sentences, texts)):
            used += count(sentence) + 1
            if used > limit:
                return start + (" ".join(kept) or sentence[:MAX_PROMPT_CHARACTERS]), False
            kept.append(sentence)
        return start + " ".join(kept), True

    return [fit(draft, texts) for draft, texts in zip(drafts, premises, strict=True)]


def first_sentence(text: str, finished: bool = True) -> str:
    """The first sentence of a generator's answer, or "" if that is cut off, garbled or a mere word or two."""
    first, *rest = split_sentences(_PREAMBLE_OR_STRAY_SPACE.sub("", text)) or [""]
    if not (finished or rest) or len(words(first)) < MIN_WORDS or "\ufffd" in first or first[-1] in ",;:-":
        return ""
    return as_sentence(first)


def check_search(beams: int, length_penalty: float) -> None:
    """Refuse settings that beam search cannot run with."""
    if not isinstance(beams, Integral) or beams < 1:
        raise ValueError(f"beams must be a whole number of at least 1, not {beams!r}.")
    if not isinstance(length_penalty, int | float) or not length_penalty >= 0:
        raise ValueError(f"length_penalty must be a number of at least 0, not {length_penalty!r}.")


def ask(function: Callable[[Any], str], question: str | list[str], role: str = "generator") -> str:
    """The answer of a user's function, which must be a string."""
    answer = function(question)
    if not isinstance(answer, str):
        raise TypeError(f"The {role} must return a string, not a {type(answer).__name__}.")
    return answer


def _model(generator: str | Path) -> seq2seq.Seq2Seq:
    if not isinstance(generator, str | Path):
        raise TypeError(f"A generator is a name, a folder or a function, not a {type(generator).__name__}.")
    return seq2seq.load(MODELS.get(generator, generator) if isinstance(generator, str) else generator)


def _write(generator: str | Path, beams: int, length_penalty: float, prompts: list[str]) -> list[str]:
    return [first_sentence(*answer) for answer in _model(generator).write(prompts, beams, length_penalty)]
