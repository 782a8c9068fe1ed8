"""Finds a model on disk, downloading it the first time, and tells its weights from any others."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

_CONFIGURATION = ["*.json", "*.txt", "*.model", "*.spm"]
_WEIGHTS = ["*.safetensors", "*pytorch_model*.bin"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
_FETCHING = Lock()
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
    with _FETCHING, loading(model):
        from huggingface_hub import try_to_load_from_cache

        config = try_to_load_from_cache(str(model), "config.json")
        if isinstance(config, str) and _has_weights(Path(config).parent):
            return Path(config).parent
        from huggingface_hub import snapshot_download

        # Weights come last, so that an interrupted download never looks complete.
        for patterns in (_CONFIGURATION, _WEIGHTS[:1], _WEIGHTS[1:]):
            folder = Path(
                snapshot_download(str(model), allow_patterns=patterns, ignore_patterns=_OTHER_RUNTIMES)
            )
            if patterns is not _CONFIGURATION and _has_weights(folder):
                return folder
        raise FileNotFoundError("it has no safetensors or PyTorch weights")


def fingerprint(*paths: Path) -> str:
    """A digest that changes with the files: small ones count by content, large ones by size and date."""
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(filter(Path.is_file, [path, *path.rglob("*")])):
            stat = file.stat()
            small = stat.st_size <= _HASHED_BYTES
            digest.update(
                file.read_bytes() if small else f"{file.resolve()} {stat.st_size} {stat.st_mtime_ns}".encode()
            )
    return digest.hexdigest()[:24]


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _WEIGHTS)
