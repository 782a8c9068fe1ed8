"""Which row is the header: the one near the top that names the most columns. The rows above are titles."""

import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from statistics import mode
from typing import Any

HEAD = 50  # The header is among this many filled rows.
_LABEL_WORDS, _LONE_LABEL_WORDS = 4, 2  # The longest name of a column: beside others, and alone.
_TITLE_ROWS = 2  # The most above a single column whose header is in doubt.

Row = list[Any]  # A blank cell is None.


class Names:
    """The columns to expect, the most telling first. `texts` are the names that the text column may have."""

    def __init__(self, others: Sequence[str], texts: Sequence[str] = ()) -> None:
        self.known, self.texts = (*texts, *others), set(map(key, texts))
        self.spelling = {key(name): name for name in reversed(self.known)}

    def spell(self, label: Any) -> str:
        return label if label in self.known else self.spelling.get(key(label), str(label))

    def has_text(self, row: Row) -> bool:
        return not self.texts.isdisjoint(map(key, row))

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
    found = [n for n, row in enumerate(top) if _is_header(row, top[:n], top[n + 1 :], names)]
    return max(found, key=lambda n: (names.has_text(top[n]), names.fit(top[n])), default=None)


def find_header(rows: Sequence[Row], names: Names) -> int:
    """Where the header stands, or -1 for a single column that has none. A doubt is an error."""
    if not rows:
        raise ValueError("It has no rows of data.")
    place, widths = named_header(rows, names), [len(filled(row)) for row in rows[:HEAD]]
    if max(widths) > 1 and place is None:  # The first full row. pandas leaves its index unnamed.
        usual = mode(width for width in widths if width > 1)
        place = next(n for n, width in enumerate(widths) if width + (rows[n][0] is None) >= usual)
        unclear = not is_labels(rows[place]) or names.has_text(rows[place])
    elif place is None:
        place, unclear = -1, is_labels(rows[0], _LONE_LABEL_WORDS)
    else:
        unclear = max(widths) == 1 and not _under_titles(rows, place, names)
    if unclear:
        raise ValueError(
            f"The header is not evident: {filled(rows[max(place, 0)])} may be a row of data. Make the "
            "header the first row, with 'text' over the texts, or name their column with text=."
        )
    return place


def _is_header(row: Row, above: Sequence[Row], below: Sequence[Row], names: Names) -> bool:
    """A name such as "premise" may also be a value in a row of data, or a title."""
    count, best, width = names.fit(row)
    if not names.has_text(row):
        heads_a_list = len(above) <= _TITLE_ROWS and all(len(filled(other)) == 1 for other in [row, *below])
        return count > 1 or (count == 1 and (heads_a_list or not names.texts))
    if width == 1 and best < 0 and any(len(filled(other)) > 1 and is_labels(other) for other in below):
        return False
    columns = [(name, filled(cells)) for name, *cells in zip_longest(row, *(r for r in below if r != row))]
    wordiest, _ = max(columns, key=lambda column: sum(len(str(cell).split()) for cell in column[1]))
    evident = count > 1 or key(wordiest) in names.texts
    others = [str(cell) for cell in filled(row) if key(cell) not in names.spelling and str(cell)[-1] != "?"]
    is_data = any(key(name) in names.texts and name in cells for name, cells in columns)
    is_data |= any(" " in cell and not is_labels([cell]) for cell in others)
    if any(len(filled(title)) >= width > 1 for title in above):  # It would displace a possible header.
        return not is_data and (evident or len(names.texts) == 1)
    lower_case_value = best < 0 and " " in str(wordiest) and any(cell in names.known for cell in row)
    return evident or not (is_data or lower_case_value)


def _under_titles(rows: Sequence[Row], place: int, names: Names) -> bool:
    """In a single column, the rows above a name may be premises, and the name a short one."""
    *above, name, last = (str(filled(row)[0]) for row in [*rows[: place + 1], rows[-1]])
    few, under_a_header = place <= _TITLE_ROWS, names.has_text(above[:-1])
    if name == names.known[0]:
        return few or not under_a_header
    unlike_premises = names.fit([name])[1] == 0 or is_labels(above) or last.endswith(".")
    return few and not under_a_header and unlike_premises and not any(cell.endswith(".") for cell in above)
