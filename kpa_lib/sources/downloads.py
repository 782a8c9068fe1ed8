"""Finds a file of public data: under `KPA_DATA_DIR`, or downloaded once from its pinned address."""

import csv
import hashlib
import os
from pathlib import Path

from kpa_lib.runtime.cache import cache_folder

_PINS = Path(__file__).with_name("downloads.tsv")


def fetch(name: str) -> Path:
    """The path of a file such as `"echr/ECHR_Corpus.json"`, checked against its pinned SHA-256."""
    with _PINS.open(encoding="utf-8") as file:
        pin = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}[name]
    if setting := os.environ.get("KPA_DATA_DIR"):
        folder = Path(setting).expanduser()
        if not folder.is_dir():
            raise NotADirectoryError(f"KPA_DATA_DIR is {setting!r}, which is not a folder.")
        if (path := folder / name).exists():
            if not _has_checksum(path, pin["sha256"]):
                raise ValueError(
                    f"{path} is damaged or another version: its SHA-256 should be {pin['sha256']}. "
                    f"Replace it with {pin['url']}"
                )
            return path
    try:
        path = cache_folder("data") / name
        if not _has_checksum(path, pin["sha256"]):
            import pooch

            pooch.retrieve(pin["url"], pin["sha256"], fname=path.name, path=path.parent)
        return path
    except (OSError, ValueError) as error:
        place = Path(setting, name) if setting else f"DIR/{name}, with KPA_DATA_DIR set to that folder DIR"
        raise OSError(
            f"{name} is not on this machine and could not be downloaded. Fetch {pin['url']} and save it "
            f"as {place}. load_sample() needs no download.\nThe cause: {error}"
        ) from None


def _has_checksum(path: Path, sha256: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256
