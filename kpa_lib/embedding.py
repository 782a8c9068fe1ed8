"""Texts to unit vectors."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from kpa_lib.runtime.backend import device, per_process, quietly
from kpa_lib.runtime.cache import cached
from kpa_lib.runtime.hub import BI_ENCODER, fingerprint, loading, model_folder
from kpa_lib.runtime.network import Network, mean_by_row

DEFAULT_ENCODER, LEGAL_BERT = BI_ENCODER, "nlpaueb/legal-bert-base-uncased"
_SPARE_TOKENS = 8  # In a window: the special tokens, and a word that is cut where it starts.
_DEFAULT_NETWORK = Network(DEFAULT_ENCODER)


class OwnEncoder(Protocol):
    """Anything that gives one vector per text, such as a `SentenceTransformer`."""

    def encode(self, texts: list[str], /) -> Any: ...


Encoder = str | Path | OwnEncoder


def embed(texts: Iterable[str], encoder: Encoder = DEFAULT_ENCODER) -> np.ndarray:
    """One unit vector per text, so that `vectors @ vectors.T` holds cosines.

    `encoder` is a hub name, a folder or your own object. A model without a pooling configuration,
    such as Legal-BERT, is mean-pooled. Equal texts get equal vectors. With a name or a folder, vectors
    are cached, and a text longer than the model's input is read whole, in windows.
    """
    if isinstance(texts, str):
        raise TypeError("embed takes a list of texts, not one string.")
    texts = list(texts)
    if not texts:
        return np.empty((0, 0), np.float32)
    if encoder == DEFAULT_ENCODER:
        return unit(_DEFAULT_NETWORK.encode(texts))
    if isinstance(encoder, str | Path):
        key = fingerprint(model_folder(encoder))
        return unit(cached(f"{key} sentence-transformers", texts, partial(_encode_whole, encoder, key)))
    rows = {text: row for row, text in enumerate(sorted(set(texts)))}
    vectors = np.asarray(encoder.encode(list(rows)), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(rows) or not np.isfinite(vectors).all():
        raise ValueError(f"The encoder must return {len(rows)} finite vectors, not shape {vectors.shape}.")
    return unit(vectors)[[rows[text] for text in texts]]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each vector scaled to length one. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _encode_whole(name: str | Path, key: str, texts: list[str]) -> np.ndarray:
    model = _sentence_transformer(name, key)
    room = model.max_seq_length - _SPARE_TOKENS
    offsets = model.tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    rows, windows = [], []
    for row, (text, spans) in enumerate(zip(texts, offsets["offset_mapping"], strict=True)):
        starts = [0, *(start for start, _ in spans[room::room])]
        windows += [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
        rows += [row] * len(starts)
    vectors = model.encode(windows, show_progress_bar=False)
    return mean_by_row(vectors, np.array(rows), np.array([len(window) + 1 for window in windows]))


@partial(per_process, size=2)
def _sentence_transformer(name: str | Path, key: str) -> Any:
    from sentence_transformers import SentenceTransformer

    with loading(name), quietly():
        return SentenceTransformer(str(model_folder(name)), device=device(), local_files_only=True)
