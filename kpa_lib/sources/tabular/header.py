"""Which row is the header: the one near the top that names the most columns. The rows above are titles."""

import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from statistics import fmean, mode
from typing import Any

HEAD = 50  # The header is among this many filled rows.
_LABEL_WORDS, _LONE_LABEL_WORDS = 4, 2  # The longest name of a column: beside others, and alone.

Row = list[Any]  # A blank cell is None.


class Names:
    """The columns to expect, the most telling first. `texts` are the names that the text column may have."""

    def __init__(self, others: Sequence[str], texts: Sequence[str] = ()) -> None:
        self.known, self.texts = (*texts, *others), set(map(key, texts))
        self.spelling = {key(name): name for name in reversed(self.known)}

    def spell(self, label: Any) -> str:
        return label if label in self.known else self.spelling.get(key(label), str(label))

    def fit(self, row: Row) -> tuple[int, int, int]:
        """How many of the names a row holds, how telling the best is (at most 0), and its width."""
        places = {self.known.index(name) for name in map(self.spell, filled(row)) if name in self.known}
        return len(places), -min(places, default=len(self.known)), len(filled(row))


def key(name: Any) -> str:
    """What is left of a name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name)).casefold())) or str(name)


def filled(row: Row) -> Row:
    return [cell for cell in row if cell is not None]


def is_labels(row: Row, words: int = _LABEL_WORDS) -> bool:
    """Whether every cell reads as the name of a column."""
    return all(
        isinstance(cell, str) and len(cell.split()) <= words and cell[-1] not in ".!?" and not cell.isdigit()
        for cell in filled(row)
    )


def named_header(rows: Sequence[Row], names: Names) -> int | None:
    """The place of the row that best fits the names, if any does."""
    top = rows[:HEAD]
    found = [place for place, row in enumerate(top) if _names_columns(row, top[place + 1 :], names)]
    return max(found, key=lambda place: names.fit(top[place]), default=None)


def find_header(rows: Sequence[Row], names: Names) -> int:
    """Where the header stands, or -1 for a single column that has none. A doubt is an error."""
    if not rows:
        raise ValueError("It has no rows of data.")
    place, widths = named_header(rows, names), [len(filled(row)) for row in rows[:HEAD]]
    if max(widths) > 1 and place is None:  # The first full row. pandas leaves its index unnamed.
        usual = mode(width for width in widths if width > 1)
        place = next(n for n, width in enumerate(widths) if width + (rows[n][0] is None) >= usual)
        may_be_values = names.texts - {"text"}
        unclear = not is_labels(rows[place]) or any(key(cell) in may_be_values for cell in rows[place])
    elif place is None:
        place, unclear = -1, is_labels(rows[0], _LONE_LABEL_WORDS)
    else:  # In a single column, the rows above may be premises, and the name a short one.
        above = [str(filled(row)[0]) for row in rows[:place]]
        in_a_list = any(c.endswith(".") for c in above) or any(key(c) in names.texts for c in above[:-1])
        weak = names.fit(rows[place])[1] < 0 or (in_a_list and names.known[0] not in rows[place])
        unclear = max(widths) == 1 and place > 0 and weak
    if unclear:
        raise ValueError(
            f"The header is not evident: {filled(rows[max(place, 0)])} may be a row of data. Make the "
            "header the first row, with 'text' over the texts, or name their column with text=."
        )
    return place


def _names_columns(row: Row, below: Sequence[Row], names: Names) -> bool:
    """One name alone may be a value ("premise") or a title ("Premises"), so it must stand over texts."""
    count, best, width = names.fit(row)
    if count != 1 or not names.texts:
        return count > 0
    if width == 1 and best < 0 and any(len(filled(other)) > 1 and is_labels(other) for other in below):
        return False
    columns = list(zip_longest(row, *below))
    words = [fmean([len(str(cell).split()) for cell in filled(cells)] or [0]) for _, *cells in columns]
    least = min(max(words), _LONE_LABEL_WORDS + 1) if below or width == 1 else 1
    return any(key(name) in names.texts and n >= least for (name, *_), n in zip(columns, words, strict=True))
