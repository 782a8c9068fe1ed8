"""Finds a model on disk, downloading it the first time, and tells its weights from any others."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kpa_lib.runtime.backend import per_process

BI_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/nli-MiniLM2-L6-H768"
# The shipped adapters and heads fit these weights alone.
_REVISIONS = {
    BI_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    CROSS_ENCODER: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
}

_TOKENIZER = ["tokenizer.json", "vocab.*", "*.model", "*.spm"]
_CONFIGURATION = ["*.json", "*.txt", "*.model", "*.spm"]
_WEIGHTS = ["*.safetensors", "*pytorch_model*.bin"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
_HASHED_BYTES = 16 << 20


class ModelError(OSError):
    """A model could not be loaded."""


@contextmanager
def loading(model: str | Path) -> Iterator[None]:
    """Turn any failure inside the block into an error that names the model."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(f"Cannot load the model {str(model)!r}: {cause}") from error


def model_folder(model: str | Path) -> Path:
    """The folder of a model given by path or hub name. Only a model not yet on disk is fetched."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder
    with loading(model):
        return _snapshot(str(model))


@per_process
def _snapshot(name: str) -> Path:
    """The hub's listing of a model's files says whether those on disk are all: another program may have
    fetched only some. Without a listing the hub is asked, and if it cannot be reached, the disk decides.
    """
    from huggingface_hub import get_cached_repo_tree

    with suppress(Exception):
        get_cached_repo_tree(name, revision=_REVISIONS.get(name))
        return _fetch(name, local=True)
    return _fetch(name, local=False)


def _fetch(name: str, local: bool) -> Path:
    from huggingface_hub import snapshot_download

    options: dict = {"revision": _REVISIONS.get(name), "ignore_patterns": _OTHER_RUNTIMES}
    for weights in _WEIGHTS:
        patterns = [*_CONFIGURATION, weights]
        path = Path(snapshot_download(name, allow_patterns=patterns, local_files_only=local, **options))
        if any(path.glob(weights)):
            if not any(any(path.glob(pattern)) for pattern in _TOKENIZER):
                raise FileNotFoundError(f"there is no tokenizer in {path}")
            return path
    raise FileNotFoundError("it has no safetensors or PyTorch weights")


def fingerprint(*paths: Path) -> str:
    """A digest that changes with the files: small ones count by content, large ones by size and date."""
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(filter(Path.is_file, [path, *path.rglob("*")])):
            stat = file.stat()
            stamp = f"{file.resolve()} {stat.st_size} {stat.st_mtime_ns}".encode()
            digest.update(file.read_bytes() if stat.st_size <= _HASHED_BYTES else stamp)
    return digest.hexdigest()[:24]
