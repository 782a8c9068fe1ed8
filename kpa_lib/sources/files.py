"""What every reader of users' files shares: the size limits, and bytes to text."""

import re
import zipfile
import zlib
from pathlib import Path

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 250_000_000

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = ("ascii", "gb18030", "big5", *(f"cp{n}" for n in (874, 932, 949, *range(1250, 1259))))
_WEB = ("koi8-r", "koi8-u", "shift_jis", "euc-jp", *(f"iso8859-{n}" for n in (1, 2, 5, 7, 9, 13, 15)))
# UTF-8 for ’ and the like, or for § or é in a place where no code page would have those two bytes.
_UTF8_TRACE = re.compile(rb"\xe2\x80[\x80-\xbf]|[ a-z][\xc2-\xc5][\x80-\xbf][ -~]|[A-Z]\xc3[\xa0-\xbf][a-z]")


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


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """The text of a file, with `\\n` for every kind of line end. Its encoding is detected unless given."""
    check_size(path)
    encoding = encoding or _detect(Path(path))
    try:
        return Path(path).read_text(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try utf-8, cp1252 or cp1250.") from None
    except UnicodeError as error:
        raise ValueError(
            f"{path} is cut off, or not all in {encoding} ({error}). Save it as UTF-8, or pass encoding=."
        ) from None


def _detect(path: Path) -> str:
    import chardet

    data = path.read_bytes()
    # Excel for Mac writes Mac Roman, in which a Windows "Š" is a plausible "ä". Windows ends lines in CRLF.
    candidates = _UNICODE + _WINDOWS + _WEB + (() if b"\r\n" in data else ("mac-roman",))
    found = chardet.detect(data, max_bytes=MAX_FILE_BYTES, include_encodings=candidates, prefer_superset=True)
    if (encoding := found["encoding"]) is None:
        raise ValueError(f"{path} is not a text file: it is full of binary data or control characters.")
    if encoding.lower() not in _UNICODE and _UTF8_TRACE.search(data):
        raise ValueError(f"{path} mixes UTF-8 with another encoding. Save it as UTF-8, or pass encoding=.")
    return encoding


def _check_unpacked(path: Path, archive: zipfile.ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise ValueError(f"{path} unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}.")
    # An archive can understate its sizes. zipfile stops at the stated size, where the checksum then fails.
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(f"its part {damaged!r} cannot be unpacked")
