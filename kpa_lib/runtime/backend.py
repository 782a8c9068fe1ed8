"""Where models run: int8 or torch, on which device, and on how many cores."""

import ctypes
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from threading import Lock
from typing import Any


@cache
def backend() -> str:
    """`"cuda"` (torch on a GPU), `"int8"` (CTranslate2) or, where that is not installed, `"cpu"` (torch)."""
    fast = find_spec("ctranslate2") is not None
    if fast:
        import ctranslate2

        if not ctranslate2.get_cuda_device_count():
            return "int8"
    return "cuda" if _gpu_works() else "int8" if fast else "cpu"


def _gpu_works() -> bool:
    """torch also reports a GPU that it has no kernels for, such as an old one. Only a trial tells."""
    import torch

    try:
        return torch.cuda.is_available() and bool(torch.ones(2, 2, device="cuda").matrix_power(2).sum())
    except RuntimeError as error:
        warnings.warn(f"Models run on the CPU, since torch cannot use the GPU: {error}", stacklevel=1)
        return False


def device() -> str:
    """Where torch models run."""
    return "cuda" if backend() == "cuda" else "cpu"


@cache
def cores() -> int:
    """The cores that this process may use. A Dask worker has as many as it has threads."""
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked in ("", "1") and (dask := sys.modules.get("distributed")):
        with suppress(ValueError):  # This is no worker.
            return min(dask.get_worker().state.nthreads, cpu_count())
        # Dask sets the variable to 1, with this one, even in the process that only starts its workers.
        asked = "" if "MALLOC_TRIM_THRESHOLD_" in os.environ else asked
    return int(asked) if asked.isdigit() and int(asked) else cpu_count()


def per_process(load: Callable[..., Any], size: int | None = None) -> Callable[..., Any]:
    """`load`, with its last results cached. A forked child loads its own: it lacks their threads."""
    cached, lock = lru_cache(size)(load), Lock()

    def once(*arguments: Any) -> Any:
        with lock:
            return cached(*arguments)

    def start_afresh() -> None:
        nonlocal cached, lock
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(cached))  # To free a model would wait for its threads.
        if cached.cache_info().currsize and (torch := sys.modules.get("torch")):
            torch.set_num_threads(1)  # OpenMP hangs in a child, once the parent has used it.
        cached, lock = lru_cache(size)(load), Lock()

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=start_afresh)
    return once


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
