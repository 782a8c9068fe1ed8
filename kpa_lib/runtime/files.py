"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


def writable(path: str | Path) -> Path:
    """The file that `path` stands for, or an error that says why it cannot be written."""
    target = Path(path).expanduser().resolve()
    if target.exists() and not target.is_file():
        raise OSError(f"Cannot write {path}: it is {'a folder' if target.is_dir() else 'not a plain file'}.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {target.parent}.")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise PermissionError(f"Cannot write {path}: it is read-only, or its folder is.")
    return target


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block succeeds."""
    target = writable(path)
    # Beside the target, not in a temporary folder: on Windows it would keep that folder's owner-only access.
    draft = target.with_name(f".kpa-{uuid4().hex}{Path(path).suffix}")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
