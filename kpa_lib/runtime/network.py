"""A BERT-like network, with an optional adapter, that turns a text or a pair of texts into one vector."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kpa_lib.runtime.backend import backend, cores, device, per_process, quietly
from kpa_lib.runtime.cache import Input, cached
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
        precision = INT8_FORMAT if backend() == "int8" else backend()
        return cached(f"{self.key} {precision}", inputs, self._compute)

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
        """Batches hold one length only. Without padding, a vector does not depend on its batch.

        An input over `MAX_TOKENS` is read in windows, which count by their length.
        """
        tokenizer, forward = _load(self, self.key, backend())
        batches = _batches(tokenizer.encode_batch(list(inputs)))

        def pooled(batch: list[tuple[int, list[int]]]) -> np.ndarray:
            states = forward([ids for _, ids in batch])
            return states.mean(axis=1) if isinstance(inputs[0], str) else states[:, 0].copy()

        with ThreadPoolExecutor(cores() if backend() == "int8" else 1) as pool:
            vectors = np.concatenate(list(pool.map(pooled, batches)))
        rows, lengths = zip(*((row, len(ids)) for batch in batches for row, ids in batch), strict=True)
        return mean_by_row(vectors, np.array(rows), np.array(lengths))


def _batches(encodings: list[Any]) -> list[list[tuple[int, list[int]]]]:
    """Each window's row and token ids, in batches of one length, longest first."""
    by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
    for row in range(len(encodings)):
        for window in [encodings[row], *encodings[row].overflowing]:
            by_length[len(window)].append((row, window.ids))
    tokens = _GPU_BATCH_TOKENS if backend() == "cuda" else _BATCH_TOKENS
    sizes = [(same, tokens // length) for length, same in sorted(by_length.items(), reverse=True)]
    return [same[start : start + size] for same, size in sizes for start in range(0, len(same), size)]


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
