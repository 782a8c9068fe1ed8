"""Converts a model to int8 once, in a form that every processor multiplies alike."""

import shutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kpa_lib.runtime.backend import quietly
from kpa_lib.runtime.cache import cache_folder, writing_to_cache

# Without VNNI, x86 adds two products of a weight and an input (0 to 255) in 16 bits, and saturates.
# 2 * 255 * 63 fits. Embeddings are only looked up, so they keep the whole range.
_LINEAR_RANGE, _EMBEDDING_RANGE = 63, 127
INT8_FORMAT = f"int8-{_LINEAR_RANGE}"
"""Part of the name of every conversion and cached vector, so that those of another format are never used."""

_CHECKSUM = "checksum"


def converted(key: str, source: Callable[[Path], Path]) -> Path:
    """The folder of a model's int8 conversion, made on first use and again if it is damaged.

    `source` gets a scratch folder and returns the transformers model folder to convert.
    """
    target = cache_folder("models") / f"{key}-{INT8_FORMAT}"
    if _is_intact(target):
        return target
    from filelock import FileLock

    scratch = target.with_name("scratch")  # One name under one lock: a killed run's remains go with the next.
    with writing_to_cache(target.parent), FileLock(target.with_name("lock")), quietly():
        if not _is_intact(target):
            for stale in (scratch, target):
                shutil.rmtree(stale, ignore_errors=True)
            try:
                _convert(source(scratch), scratch / "int8")
                (scratch / "int8" / _CHECKSUM).write_bytes(_checksum(scratch / "int8"))
                (scratch / "int8").rename(target)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return target


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from ctranslate2.specs.model_spec import visit_spec

    class Converter(TransformersConverter):
        def _load(self) -> Any:
            spec = super()._load()
            visit_spec(spec, _quantize)
            return spec

    Converter(str(source)).convert(str(target))


def _quantize(layer: Any, name: str, value: Any) -> None:
    """CTranslate2's own scheme, a scale for each row, in a range that its converter does not offer."""
    from ctranslate2.specs.common_spec import EmbeddingsSpec

    if name.endswith("/weight") and hasattr(layer, "weight_scale"):
        weight = value.detach().double().numpy()
        largest = abs(weight).max(axis=1).clip(min=1e-12)
        scale = (_EMBEDDING_RANGE if isinstance(layer, EmbeddingsSpec) else _LINEAR_RANGE) / largest
        layer.weight, layer.weight_scale = (weight * scale[:, None]).round().astype("int8"), scale


def _is_intact(folder: Path) -> bool:
    return (folder / _CHECKSUM).is_file() and (folder / _CHECKSUM).read_bytes() == _checksum(folder)


def _checksum(folder: Path) -> bytes:
    total = 0
    for path in sorted(set(folder.iterdir()) - {folder / _CHECKSUM}):
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                total = zlib.crc32(block, total)
    return b"%08x" % total
