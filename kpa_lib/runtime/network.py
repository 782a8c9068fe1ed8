"""A BERT-like network, with an optional adapter, that turns a text or a pair of texts into one vector."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from kpa_lib.runtime.backend import backend, cores, device, per_process, quietly
from kpa_lib.runtime.cache import Input, cached, cached_rows
from kpa_lib.runtime.conversion import INT8_FORMAT, converted
from kpa_lib.runtime.hub import fingerprint, loading, model_folder

MAX_TOKENS = 256
_BATCH_TOKENS, _GPU_BATCH_TOKENS = 512, 16_384


@dataclass(frozen=True)
class Network:
    """`base` is a hub name or folder. `adapter` is a safetensors file of low-rank weight differences."""

    base: str
    adapter: Path | None = None

    @cached_property
    def key(self) -> str:
        """Identifies the weights."""
        return fingerprint(model_folder(self.base), *filter(None, [self.adapter]))

    def encode(self, inputs: Sequence[Input]) -> np.ndarray:
        """The mean token vector of each text, or the first token's vector of each pair."""
        return cached(self._cache_key, inputs, self._compute)

    def tag(self, texts: Sequence[str], head: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """Each text's mean token vector, and for each of its words that word's mean vector times `head`.

        Words are separated by spaces. Only the first `MAX_TOKENS` are read. `head` is part of the adapter.
        """
        rows, size = cached_rows(f"{self._cache_key} tags", texts, partial(self._tag, head)), len(head)
        return np.array([row[:size] for row in rows]), [row[size:].reshape(-1, head.shape[1]) for row in rows]

    @property
    def _cache_key(self) -> str:
        return f"{self.key} {INT8_FORMAT if backend() == 'int8' else backend()}"

    def torch_model(self) -> Any:
        """The transformers model, with the adapter added to its weights."""
        from safetensors.torch import load_file
        from transformers import AutoModel

        with quietly():
            model = AutoModel.from_pretrained(model_folder(self.base))
        tensors = load_file(self.adapter) if self.adapter else {}
        for name, weight in model.state_dict().items():
            if f"{name}.up" in tensors:
                weight += tensors[f"{name}.up"].double() @ tensors[f"{name}.down"].double()
        return model.eval()

    def _save(self, folder: Path) -> Path:
        weights = shutil.ignore_patterns("*.safetensors", "*.bin")
        shutil.copytree(model_folder(self.base), folder, ignore=weights)
        self.torch_model().save_pretrained(folder)
        return folder

    def _compute(self, inputs: Sequence[Input]) -> np.ndarray:
        """An input over `MAX_TOKENS` is read in windows, which count by their length."""
        encodings = _load(self, self.key, backend())[0].encode_batch(list(inputs))
        windows = [[encoding, *encoding.overflowing] for encoding in encodings]
        flat, is_pair = [window for own in windows for window in own], not isinstance(inputs[0], str)
        vectors = self._run(flat, lambda _, states: states[0].copy() if is_pair else states.mean(axis=0))
        rows = np.repeat(np.arange(len(inputs)), list(map(len, windows)))
        return mean_by_row(np.array(vectors), rows, np.array(list(map(len, flat))))

    def _tag(self, head: np.ndarray, texts: Sequence[str]) -> list[np.ndarray]:
        def pooled(encoding: Any, states: np.ndarray) -> np.ndarray:
            by_word = word_means(encoding.word_ids) @ (states.astype(float) @ head)
            return np.append(states.mean(axis=0), by_word)

        tokenizer = _load(self, self.key, backend())[0]
        return self._run(
            tokenizer.encode_batch([text.split() for text in texts], is_pretokenized=True), pooled
        )

    def _run(self, windows: list[Any], pooled: Callable[[Any, np.ndarray], np.ndarray]) -> list[np.ndarray]:
        """Batches hold one length only. Without padding, a vector does not depend on its batch."""
        forward, batches = _load(self, self.key, backend())[1], _batches(windows)

        def run(rows: list[int]) -> dict[int, np.ndarray]:
            states = forward([windows[row].ids for row in rows])
            return {row: pooled(windows[row], own) for row, own in zip(rows, states, strict=True)}

        with ThreadPoolExecutor(cores() if backend() == "int8" else 1) as pool:
            vectors = {row: vector for done in pool.map(run, batches) for row, vector in done.items()}
        return [vectors[row] for row in range(len(windows))]


def _batches(windows: list[Any]) -> list[list[int]]:
    """The windows' rows, in batches of one length, longest first."""
    by_length: dict[int, list[int]] = defaultdict(list)
    for row, window in enumerate(windows):
        by_length[len(window)].append(row)
    tokens = _GPU_BATCH_TOKENS if backend() == "cuda" else _BATCH_TOKENS
    sizes = [(same, tokens // length) for length, same in sorted(by_length.items(), reverse=True)]
    return [same[start : start + size] for same, size in sizes for start in range(0, len(same), size)]


def word_means(word_ids: list[int | None]) -> np.ndarray:
    """The matrix that averages each word's tokens, given each token's word."""
    ids = np.array([-1 if word is None else word for word in word_ids])
    belongs = np.arange(ids.max() + 1)[:, None] == ids
    return belongs / belongs.sum(axis=1, keepdims=True).clip(min=1)


def mean_by_row(vectors: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted mean of the vectors that share a row number."""
    total = np.zeros((rows.max() + 1, vectors.shape[1]))
    np.add.at(total, rows, vectors * weights[:, None].astype(float))
    return total / np.bincount(rows, weights)[:, None]


@per_process
def _load(network: Network, key: str, runtime: str) -> tuple[Any, Callable[[list[list[int]]], np.ndarray]]:
    from tokenizers import Tokenizer

    with loading(network.base):
        tokenizer = Tokenizer.from_file(str(model_folder(network.base) / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        if runtime == "int8":
            from ctranslate2 import Encoder

            folder = str(converted(key, network._save))
            # It limits OpenMP in the thread that makes it, which would slow the user's own torch code.
            with ThreadPoolExecutor(1) as apart:
                settings = {"compute_type": "int8", "inter_threads": cores(), "intra_threads": 1}
                encoder = apart.submit(Encoder, folder, **settings).result()
            return tokenizer, lambda ids: np.array(encoder.forward_batch(ids).last_hidden_state)
        import torch

        model = network.torch_model().requires_grad_(False).to(device())
        return tokenizer, lambda ids: model(torch.tensor(ids).to(device())).last_hidden_state.cpu().numpy()
