"""Tells a judgment's own numbered paragraphs from the passages that it quotes."""

import re

from kpa_lib.sources.judgments.formats.labels import LABEL


def quotations(blocks: list[str], numbers: dict[int, int]) -> list[bool]:
    """Which blocks are set-off quotations. One that is never closed is taken to end with its first block."""
    quoted, start = [False] * len(blocks), None
    for row, block in enumerate(blocks):
        odd, closes = len(re.findall('[“”"]', block)) % 2, re.search(r'[”"»]\W?$', block[-2:])
        if row in numbers or start is not None and row - start > 100:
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
    ending_in: dict[
        int, tuple[float, int]
    ] = {}  # The best run that ends in a number: its worth and last row.
    links: dict[int, tuple[int, int]] = {}
    best = (0.0, -1)
    for row, block in enumerate(blocks):
        label = LABEL.match(block)
        if not label or not (digits := label["number"] or label["bracketed"]):
            continue
        number = int(digits)
        runs = [
            (0.0, -1),
            *([(best[0] - 1.5, best[1])] if best[1] >= 0 and links[best[1]][0] < number else []),
        ]
        runs += [
            (ending_in[n][0] - (number - n - 1) / 10, ending_in[n][1])
            for n in range(number - 5, number)
            if n in ending_in
        ]
        worth, before = max(runs)
        run, links[row] = (worth + (0.3 if quoted[row] else 1), row), (number, before)
        ending_in[number], best = max(run, ending_in.get(number, run)), max(run, best)
    numbers, row = {}, best[1] if best[0] >= 1 else -1
    while row >= 0:
        numbers[row], row = links[row]
    return numbers
