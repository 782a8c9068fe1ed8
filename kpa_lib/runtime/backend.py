"""Chooses between the int8 runtime and torch, and converts a model for the former once."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from kpa_lib.runtime.cache import cache_folder


@cache
def backend() -> str:
    """`"cuda"` (torch on a GPU), `"int8"` (CTranslate2) or, where that is not installed, `"cpu"` (torch)."""
    fast = find_spec("ctranslate2") is not None
    if fast:
        import ctranslate2

        if not ctranslate2.get_cuda_device_count():
            return "int8"
    import torch

    return "cuda" if torch.cuda.is_available() else "int8" if fast else "cpu"


def device() -> str:
    """Where torch models run."""
    return "cuda" if backend() == "cuda" else "cpu"


@cache
def cores() -> int:
    """The cores that this process may use."""
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdigit() and int(asked) else cpu_count()


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the loading bars and reports of transformers."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def converted(key: str, source: Callable[[Path], Path]) -> Path:
    """The folder of a model's int8 conversion, made on first use.

    `source` gets a scratch folder and returns the transformers model folder to convert.
    """
    target = cache_folder("models") / key
    if not target.exists():
        from ctranslate2.converters import TransformersConverter
        from filelock import FileLock

        with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch, quietly():
            if not target.exists():
                converter = TransformersConverter(str(source(Path(scratch))))
                Path(converter.convert(f"{scratch}/int8", quantization="int8")).rename(target)
    return target
