"""Which row is the header. The rows above it are titles."""

import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from statistics import mode
from typing import Any

HEAD = 50  # The header is among this many filled rows.
_LABEL_WORDS = 4  # The longest name of a column, as against a sentence.
_LONE_LABEL_WORDS = 2  # The same where there is no second column to go by.

Row = list[Any]  # A blank cell is None.


class Names:
    """The columns to expect. The `wanted` ones, the most telling first, mark the header."""

    def __init__(self, wanted: Sequence[str], others: Sequence[str] = ()) -> None:
        self.wanted = [key(name) for name in wanted]
        self.known = (*wanted, *others)
        self.spelling = {key(name): name for name in reversed(self.known)}

    def spell(self, label: Any) -> str:
        return label if label in self.known else self.spelling.get(key(label), str(label))

    def count(self, row: Row) -> int:
        return len(self.spelling.keys() & map(key, filled(row)))

    def rank(self, row: Row) -> int:
        """0 for a row with the most telling name, and so on."""
        keys = set(map(key, filled(row)))
        return next((rank for rank, name in enumerate(self.wanted) if name in keys), len(self.wanted))


def key(name: Any) -> str:
    """What is left of a name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name)).casefold())) or str(name)


def filled(row: Row) -> Row:
    return [cell for cell in row if cell is not None]


def is_labels(row: Row) -> bool:
    return len(filled(row)) > 1 and all(map(_is_label, filled(row)))


def named_headers(rows: Sequence[Row], names: Names) -> list[int]:
    """The rows that could be the header by their names, the likeliest first."""
    top = rows[:HEAD]
    found = [
        place for place in range(len(top)) if _is_header(top[place], top[:place], top[place + 1 :], names)
    ]
    return sorted(found, key=lambda place: (-names.count(top[place]), names.rank(top[place])))


def find_header(rows: Sequence[Row], names: Names) -> int:
    """Where the header stands, or -1 for a single column that has none."""
    if not rows:
        raise ValueError("It has no rows of data.")
    widths = [len(filled(row)) for row in rows[:HEAD]]
    if found := named_headers(rows, names):
        place, header = found[0], rows[found[0]]
        rival = min(found) < place - 1 and names.count(rows[min(found)]) == names.count(header)
        in_a_list = max(widths) == 1 and (names.rank(header) > 0 or any(map(_has_sentence, rows[:place])))
        unclear = place > 0 and (rival or in_a_list) and names.known[0] not in header
    elif max(widths) > 1:
        usual = mode(width for width in widths if width > 1)
        # A header may leave one column, such as pandas' index, without a name.
        place = next(
            n
            for n, width in enumerate(widths)
            if width >= usual or (width == usual - 1 and is_labels(rows[n]))
        )
        unclear = names.rank(rows[place]) < len(names.wanted) or _has_sentence(rows[place])
    else:
        place, unclear = -1, _is_label(filled(rows[0])[0], _LONE_LABEL_WORDS)
    if unclear:
        raise ValueError(
            f"The header is not evident: {filled(rows[max(place, 0)])} may be a row of data. Make the "
            "header the first row, with 'text' over the texts, or name their column with text=."
        )
    return place


def _is_header(row: Row, above: Sequence[Row], below: Sequence[Row], names: Names) -> bool:
    """Whether a wanted name heads a column, and is neither a title nor a value in a row of data."""
    width, rank = len(filled(row)), names.rank(row)
    is_title = width == 1 and rank > 0 and is_labels(next((r for r in below if len(filled(r)) > 1), []))
    if rank == len(names.wanted) or is_title:
        return False
    columns = list(zip_longest(row, *(other for other in below if filled(other) != filled(row))))
    longest = max(columns, key=lambda column: sum(len(str(cell or "")) for cell in column[1:]))
    if (below and key(longest[0]) in names.wanted) or names.count(row) == width > 1:
        return True
    is_value = any(key(name) in names.wanted and name in cells for name, *cells in columns)
    is_prose = _has_sentence(row) and key(row[0]) not in names.wanted
    evident = (rank == 0 and not is_prose) or names.count(row) > 1 or _is_label(longest[0], _LONE_LABEL_WORDS)
    return evident and not is_value and all(len(filled(title)) < width for title in above)


def _is_label(cell: Any, words: int = _LABEL_WORDS) -> bool:
    return (
        isinstance(cell, str) and len(cell.split()) <= words and cell[-1] not in ".!?" and not cell.isdigit()
    )


def _has_sentence(row: Row) -> bool:
    return any(isinstance(c, str) and c.endswith(".") and len(c.split()) >= _LABEL_WORDS for c in row)
