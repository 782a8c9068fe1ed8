"""What every reader of users' files shares: the size limits, and bytes to text."""

import zipfile
import zlib
from pathlib import Path

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 250_000_000


def check_size(path: str | Path) -> None:
    """Refuse a file that is too large, or a zip archive (Word, Excel) that unpacks to too much."""
    path = Path(path)
    size = path.stat().st_size
    if not path.is_file():
        raise ValueError(f"{path} is {'a folder, ' * path.is_dir()}not a file.")
    if size > MAX_FILE_BYTES:
        raise ValueError(f"{path} has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}. Split it.")
    if zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                _check_unpacked(path, archive)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ValueError(f"{path} is damaged or encrypted: {error}") from None


def read_text(path: str | Path) -> str:
    """The text of a file in any common encoding, with `\\n` for every kind of line end."""
    import chardet

    check_size(path)
    data = Path(path).read_bytes()
    encoding = chardet.detect(data, max_bytes=MAX_FILE_BYTES)["encoding"]
    if encoding is None:
        raise ValueError(f"{path} is not a text file: it is full of binary data or control characters.")
    try:
        return Path(path).read_text(encoding)
    except UnicodeError as error:
        raise ValueError(f"{path} is cut off or mixes encodings ({error}). Save it as UTF-8.") from None


def _check_unpacked(path: Path, archive: zipfile.ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise ValueError(f"{path} unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}.")
    # An archive can understate its sizes. zipfile stops at the stated size, where the checksum then fails.
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(f"its part {damaged!r} cannot be unpacked")
