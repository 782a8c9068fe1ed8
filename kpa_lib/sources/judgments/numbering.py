"""Tells a judgment's own numbered paragraphs from the passages that it quotes."""

import re

from kpa_lib.sources.judgments.formats.labels import LABEL

_MAX_QUOTATION_BLOCKS = 100  # A quotation that is still open after this many blocks was never closed.
_QUOTED_SCORE = 0.3  # What a number inside a quotation adds to a run. Any other number adds 1.
_MAX_STEP, _SKIP_COST = 5, 0.1  # A run may rise by up to this step, at this cost for each number skipped.
_JUMP_COST = 1.5  # The cost of a rise of any size.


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
