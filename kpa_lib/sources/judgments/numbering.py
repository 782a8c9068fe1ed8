"""The labels of paragraphs, headings and list items, and which numbers are a judgment's own, not quoted."""

import re

LABEL = re.compile(
    r"(?:(?P<number>\d{1,4})(?:\.(?!\d)| \.)|\[(?P<bracketed>\d{1,3})\]"
    r"|(?:\(?(?:\d{1,2}|[a-zα-ω]{1,2}|[ivx]{3,5})\)|(?:[IVX]{1,5}|[A-H]|[a-h]|[ivx]{1,5})\.|[-–—•])(?=\s|$))\s*"
)
_ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_MAX_QUOTATION_BLOCKS = 100  # A quotation that is still open after this many blocks was never closed.
_QUOTED_SCORE = 0.3  # What a number inside a quotation adds to a run. Any other number adds 1.
_MAX_STEP, _SKIP_COST = 5, 0.1  # A run may rise by up to this step, at this cost for each number skipped.
_JUMP_COST = 1.5  # The cost of a rise of any size.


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


def quotations(blocks: list[str], numbers: dict[int, int]) -> list[bool]:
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


def own_numbers(blocks: list[str]) -> dict[int, int]:
    """The judgment's own paragraph numbers, by block: the longest rising run, unlike those that it quotes."""
    quoted = quotations(blocks, {})
    ending_in: dict[int, tuple[float, int]] = {}  # Score and last row of the best run that ends in a number.
    links: dict[int, tuple[int, int]] = {}  # Each row's number, and the row before it in its run.
    best = (0.0, -1)
    for row, block in enumerate(blocks):
        label = LABEL.match(block)
        if not label or not (digits := label["number"] or label["bracketed"]):
            continue
        number = int(digits)
        runs = [(0.0, -1)]
        if best[1] >= 0 and links[best[1]][0] < number:
            runs.append((best[0] - _JUMP_COST, best[1]))
        for last in ending_in.keys() & range(number - _MAX_STEP, number):
            runs.append((ending_in[last][0] - _SKIP_COST * (number - last - 1), ending_in[last][1]))
        score, before = max(runs)
        run, links[row] = (score + (_QUOTED_SCORE if quoted[row] else 1), row), (number, before)
        ending_in[number], best = max(run, ending_in.get(number, run)), max(run, best)
    numbers, row = {}, best[1] if best[0] >= 1 else -1
    while row >= 0:
        numbers[row], row = links[row]
    return numbers
