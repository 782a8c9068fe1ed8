"""The numbers and letters that open paragraphs, headings and list items."""

import re

LABEL = re.compile(
    r"(?:(?P<number>\d{1,4})(?:\.(?!\d)| \.)|\[(?P<bracketed>\d{1,3})\]"
    r"|(?:\(?(?:\d{1,2}|[a-zα-ω]{1,2}|[ivx]{3,5})\)|(?:[IVX]{1,5}|[A-H]|[a-h]|[ivx]{1,5})\.|[-–—•])(?=\s|$))\s*"
)

_ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


def unlabelled(block: str) -> str:
    """A block without its opening number, letter or bullet."""
    label = LABEL.match(block)
    return block[label.end() :] if label else block


def counter(value: int, style: str) -> str:
    """A list counter as shown, in one of HTML's styles: "1", "a", "A", "i" or "I"."""
    if style in ("a", "A"):
        return chr(ord(style) + (value - 1) % 26)
    if style in ("i", "I") and 0 < value < 40:
        roman = "x" * (value // 10) + _ROMAN[value % 10]
        return roman.upper() if style == "I" else roman
    return str(value)
