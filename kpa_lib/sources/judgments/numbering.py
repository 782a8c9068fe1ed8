"""The labels of paragraphs, headings and list items, and which numbers are a judgment's own, not quoted."""

import re
from collections.abc import Container
from itertools import accumulate
from typing import NamedTuple

from kpa_lib.vocabulary import MONTHS

LABEL = re.compile(
    r"(?:(?P<number>\d{1,4})(?:\.(?!\d)| \.)|\[(?P<bracketed>\d{1,3})\]"
    r"|(?:\(?(?:\d{1,3}|[a-zα-ω]{1,2}|[ivx]{3,5})\)|(?:[IVXivx]{1,5}|[A-Ha-h])\.|[-–—•])(?=\s|$))\s*"
)
_ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_MAX_QUOTATION_BLOCKS = 100  # A quotation that is still open after this many blocks was never closed.
_BARE_NUMBER = re.compile(rf"(\d{{1,3}}) (?!(?:{MONTHS})\b)(?=[A-Z])")  # The Court of Justice's style.
_CLOSED_NUMBER = re.compile(r"\(?(\d{1,3})\) ")
_MAX_NUMBER = 1_500  # A larger number is a year, unless a run reaches it step by step.
# A run gains 1 for each sure number, so doubtful ones only fill its gaps. It pays for each number it skips.
_DOUBT_COST, _SKIP_COST, _MAX_SKIPPED = 0.01, 0.15, 4
_MAX_LISTS = 20  # A paragraph may hold this many lists that start at 1.
_LONG_RUN = 10  # A run of this many numbers is no list or quotation, whatever follows it.
_RARE_STYLE_SHARE = 1 / 3  # "1" and "(1)" mark footnotes and lists, unless this share of the prose has one.


class _Number(NamedTuple):
    row: int
    value: int
    sure: bool


def unlabelled(block: str) -> str:
    """A block without its opening number, letter or bullet."""
    label = LABEL.match(block)
    return block[label.end() :] if label else block


def unnumbered(block: str) -> str:
    """A numbered paragraph without its number, which may lack a full stop."""
    label = LABEL.match(block) or _BARE_NUMBER.match(block)
    return block[label.end() :] if label else block


def counter(value: int, style: str) -> str:
    """A list counter as shown, in one of HTML's styles: "1", "a", "A", "i" or "I"."""
    if style in ("a", "A"):
        return chr(ord(style) + (value - 1) % 26)
    if style in ("i", "I") and 0 < value < 40:
        roman = "x" * (value // 10) + _ROMAN[value % 10]
        return roman.upper() if style == "I" else roman
    return str(value)


def quotations(blocks: list[str], numbers: Container[int]) -> list[bool]:
    """Which blocks are block quotations. One that is never closed is taken to end with its first block."""
    quoted, start = [False] * len(blocks), None
    for row, block in enumerate(blocks):
        odd, closes = len(re.findall('[“”"]', block)) % 2, re.search(r'[”"»]\W?$', block[-2:])
        if row in numbers or start is not None and row - start > _MAX_QUOTATION_BLOCKS:
            start = None
        elif start is None and block[0] in '“"‘«':
            quoted[row] = bool(odd or closes or blocks[row - 1].endswith(":"))
            start = row if odd and not closes else None
        elif start is not None and closes:
            quoted[start : row + 1], start = [True] * (row + 1 - start), None
        elif odd and block[0] not in '“"':
            start = None
    return quoted


def own_numbers(blocks: list[str], headings: list[bool]) -> dict[int, int | None]:
    """A text's own paragraph numbers, by block, and None at a block where its numbering ends.

    They are the best rising run of its longest series. A run that spans little of the text is quoted.
    """
    if not (series := _series(_candidates(blocks, headings))):
        return {}
    prose = [0, *accumulate(0 if h else len(block) for block, h in zip(blocks, headings, strict=True))]
    ends = [*(later[0].row for later in series[1:]), len(blocks)]
    longest, end = max(zip(series, ends, strict=True), key=lambda s: prose[s[1]] - prose[s[0][0].row])
    run = _best_run(longest)
    before, through = prose[run[0].row], prose[run[-1].row + 1]
    spanned = (through - before) * (len(run) + 1) / len(run)  # The last paragraph may go on too.
    is_list = len(run) < _LONG_RUN and (run[0].value > 1 or run[-1].row - run[0].row < len(run))
    is_own = not before or 2 * spanned > prose[end] or not is_list and 2 * before < prose[end]
    return {number.row: number.value for number in run} | {end: None} if is_own else {}


def _candidates(blocks: list[str], headings: list[bool]) -> list[_Number]:
    """A number is doubtful in a heading, a quotation, a list after a colon, or the text's rarer style."""
    labels = ((row, LABEL.match(block)) for row, block in enumerate(blocks))
    dotted = {row: int(n) for row, label in labels if label and (n := label["number"] or label["bracketed"])}
    bare, closed = (
        {row: int(label[1]) for row, block in enumerate(blocks) if (label := style.match(block))}
        for style in (_BARE_NUMBER, _CLOSED_NUMBER)
    )
    least = max(1, _RARE_STYLE_SHARE * headings.count(False))
    styles = [dotted, *(style for style in (bare, closed) if len(style) > least)]
    usual = max(styles, key=lambda style: len(set(style.values())))
    quoted, found = quotations(blocks, ()), []
    last_sure, last_listed = 0, None
    for row, value in sorted((dotted | bare | usual).items()):
        in_list = blocks[row - 1].endswith(":") or last_listed == value - 1
        last_listed = value if in_list and last_sure not in (0, value - 1) else None
        sure = row in usual and not (headings[row] or quoted[row] or last_listed is not None)
        last_sure = value if sure else last_sure
        found.append(_Number(row, value, sure))
    return found


def _series(numbers: list[_Number]) -> list[list[_Number]]:
    """Notes and annexes start again at 1. So does a list, but after it the earlier numbering goes on."""
    series: list[list[_Number]] = []
    last: list[int] = []  # The last sure number of each series.
    for number in numbers:
        if number.sure and (not series or number.value == 1):
            series.append([])
            last.append(number.value)
        elif number.sure:
            if number.value - 1 != last[-1] and number.value - 1 in last[-_MAX_LISTS:]:
                while number.value - 1 != last[-1]:
                    inner, _ = series.pop(), last.pop()
                    series[-1] += inner
            last[-1] = number.value
        if series:
            series[-1].append(number)
    return series


def _best_run(numbers: list[_Number]) -> list[_Number]:
    ending_in: dict[int, tuple[float, int]] = {}  # Score and last place of the best run that ends in a value.
    links, best = [], (0.0, -1)
    for place, (_, value, sure) in enumerate(numbers):
        runs = [(0.0, -1)]
        if sure and best[1] >= 0 and numbers[best[1]].value < value <= _MAX_NUMBER:
            runs.append((best[0] - _SKIP_COST * _MAX_SKIPPED, best[1]))
        for last in ending_in.keys() & range(value - _MAX_SKIPPED, value):
            runs.append((ending_in[last][0] - _SKIP_COST * (value - last - 1), ending_in[last][1]))
        score, before = max(runs)
        links.append(before)
        run = (score + (1 if sure else -_DOUBT_COST), place)
        ending_in[value], best = max(run, ending_in.get(value, run)), max(run, best)
    chosen, place = [], best[1]
    while place >= 0:
        chosen.append(numbers[place])
        place = links[place]
    return chosen[::-1]
