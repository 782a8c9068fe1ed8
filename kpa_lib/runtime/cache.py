"""Vectors on disk, under a hash of the model, its weights and the text. The text itself is never stored."""

import hashlib
import os
import sqlite3
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from kpa_lib.runtime.progress import in_parallel

MAX_BYTES = 1 << 30
_CHUNK = 512  # Texts computed between two commits: the most that an interrupted run loses.
_BYTES_USED = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_DROP_OLDEST = f"DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY rowid LIMIT {_CHUNK})"

type Input = str | tuple[str, str]
_memory: ContextVar[dict[bytes, np.ndarray]] = ContextVar("memory")


def cache_folder(name: str) -> Path:
    """A subfolder of the cache that only this user can read."""
    folder = Path(os.environ.get("KPA_CACHE_DIR") or user_cache_path("kpa_lib")).expanduser() / name
    with writing_to_cache(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def writing_to_cache(folder: Path) -> Iterator[None]:
    """Turns a refusal by the file system into an error that says how to move the cache."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        cause = f"The cache in {folder} cannot be written ({error.strerror})."
        raise OSError(f"{cause} Set KPA_CACHE_DIR to a folder that can.") from error


@contextmanager
def remembering() -> Iterator[None]:
    """Inside the block, vectors also stay in memory, so that none is computed twice even with no cache."""
    token = _memory.set({})
    try:
        yield
    finally:
        _memory.reset(token)


def cached[T: Input](model: str, inputs: Sequence[T], compute: Callable[[list[T]], np.ndarray]) -> np.ndarray:
    """One vector per input. `compute` sees each input once, and only if the cache lacks it."""
    return np.array(cached_rows(model, inputs, compute))


def cached_rows[T: Input](
    model: str, inputs: Sequence[T], compute: Callable[[list[T]], Iterable[np.ndarray]]
) -> list[np.ndarray]:
    """As `cached`, for vectors that differ in length."""
    keys = {item: hashlib.blake2b(ascii((model, item)).encode(), digest_size=16).digest() for item in inputs}
    vectors = _memory.get({})
    vectors |= _read([key for key in keys.values() if key not in vectors])
    missing = sorted((item for item in keys if keys[item] not in vectors), key=lambda x: (len(repr(x)), x))
    chunks = [missing[start : start + _CHUNK] for start in range(0, len(missing), _CHUNK)]
    for chunk, computed in zip(chunks, in_parallel(compute, chunks, "Encoding"), strict=True):
        new = {keys[item]: vector.astype(np.float32) for item, vector in zip(chunk, computed, strict=True)}
        _write(new)
        vectors |= new
    return [vectors[keys[item]] for item in inputs]


def _read(keys: list[bytes]) -> dict[bytes, np.ndarray]:
    def select(database: sqlite3.Connection) -> list:
        return [row for key in keys for row in database.execute("SELECT * FROM vectors WHERE key = ?", [key])]

    rows = _transact(select) if keys else None
    return {key: np.frombuffer(vector, np.float32) for key, vector in rows or []}


def _write(vectors: dict[bytes, np.ndarray]) -> None:
    def insert(database: sqlite3.Connection) -> None:
        rows = [(key, vector.tobytes()) for key, vector in vectors.items()]
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        while database.execute(_BYTES_USED).fetchone()[0] > MAX_BYTES:
            if not database.execute(_DROP_OLDEST).rowcount:
                break

    _transact(insert)


def _transact(work: Callable[[sqlite3.Connection], Any]) -> Any:
    """A cache that is off, full, read-only or damaged costs time, never the result."""
    if os.environ.get("KPA_NO_CACHE", "") not in ("", "0"):
        return None
    try:
        path = cache_folder("vectors") / "vectors.sqlite"
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            database.execute("PRAGMA synchronous = OFF")  # The journal still undoes a killed run's write.
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
            database.execute("BEGIN")
            return work(database)
    except (OSError, sqlite3.OperationalError) as error:
        warnings.warn(f"The vector cache is not in use (KPA_CACHE_DIR moves it): {error}", stacklevel=1)
    except sqlite3.DatabaseError:
        with suppress(OSError):
            path.unlink()
