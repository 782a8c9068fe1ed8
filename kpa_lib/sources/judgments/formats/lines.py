"""Rebuilds paragraphs from pages of lines, without running heads, footnotes or wrapping."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import median

from kpa_lib.sources.judgments.formats.labels import LABEL
from kpa_lib.sources.judgments.formats.limits import check

_EDGE = 3  # Running heads and feet are looked for in this many lines at each end of a page.
_STOP = re.compile(r"[.?!:;][\"'’”)\]]*$")
_PAGE_NUMBER = re.compile(r"(?:page )?[-–\[ ]*#(?: ?(?:of|/) ?#)?[-–\] ]*")
_FOOTNOTE_RULE = re.compile(r"[—―]{3,30}")
_HANGING = re.compile(r"(?<!;) (?:a|an|and|at|by|for|from|in|of|on|or|see|that|the|to|under|with)$")
_CITING = re.compile(r"(?:\b(?:articles?|paragraphs?|paras?\.|sections?|rule|nos?\.|pp?\.|and)|[§,])$", re.I)


def paragraphs(pages: list[str]) -> list[str]:
    """The paragraphs of a text that has either one to a line or lines broken at a margin."""
    check("characters", sum(map(len, pages)))
    check("lines", sum(page.count("\n") + 1 for page in pages))
    lines = [line for page in _without_furniture(pages) for line in _without_footnotes(page)]
    filled = [line.strip() for line in lines if line.strip()]
    broken = [len(line) for line, after in pairwise(filled) if line[-1].isalpha() and after[0].islower()]
    if len(broken) <= len(filled) / 12:
        return filled
    if sum(bool(line.strip() and after.strip()) for line, after in pairwise(lines)) < len(filled) / 10:
        lines = [line for line in lines if line.strip()]  # Double spacing: blank lines mean nothing.
    width, mend = median(broken), _hyphen_mender("\n".join(filled))
    blocks: list[list[str]] = []
    previous, gap, number = "", False, 0
    for line, following in pairwise([*lines, ""]):
        if not line.strip():
            gap = True
            continue
        numbered = re.match(r"\s*(\d{1,4})\.\s", line)
        is_next = bool(numbered and int(numbered[1]) == number + 1 and not _CITING.search(previous))
        if not blocks or is_next or _starts_paragraph(previous, line, following, gap, width):
            blocks.append([line.strip()])
            number = int(numbered[1]) if numbered and (is_next or int(numbered[1]) > number) else number
        else:
            blocks[-1][-1] = mend(blocks[-1][-1], line.strip())
            blocks[-1].append(line.strip())
        previous, gap = line.rstrip(), False
    return ["".join(block) for block in blocks]


def rejoined(blocks: list[str]) -> list[str]:
    """The paragraphs again, with those mended that a stray break cuts in mid-sentence."""
    joined = [[block] for block in blocks[:1]]
    for before, block in pairwise(blocks):
        runs_on = block[0].islower() and len(before) > 60 or block[0] in "0123456789§(" and len(before) > 100
        is_cut = _HANGING.search(before[-12:]) or runs_on and before[-1].isalnum()
        if is_cut and not LABEL.match(block) and not block.isupper():
            joined[-1].append(block)
        else:
            joined.append([block])
    return [" ".join(parts) for parts in joined]


def _starts_paragraph(previous: str, line: str, following: str, gap: bool, width: float) -> bool:
    before, text = previous.strip(), line.strip()
    stopped, label = bool(_STOP.search(before[-8:])), not text.startswith("v. ") and LABEL.match(text)
    if text[0].islower() and not label:
        return gap and stopped
    had_room = len(before) + len(text.split()[0]) < 0.85 * width
    if gap or (_is_capitals(before) != _is_capitals(text) and (stopped or had_room or _is_capitals(before))):
        return True
    if _is_capitals(before):
        return bool(label) or had_room and len(before) < 30
    if stopped:
        indented = _indent(line) > min(_indent(previous), _indent(following or line))
        is_title = len(text) < width / 2 and not _STOP.search(text)
        return had_room or indented or is_title or bool(label) or before[-1] == ":" and text[0] in '“"'
    return had_room and (bool(label) or len(before) < width / 2)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_capitals(text: str) -> bool:
    return text.isupper() and text[-1] != "." and bool(re.search(r"[A-Z]{3,}\W+[A-Z]{2}|[A-Z]{5}", text))


def _hyphen_mender(text: str) -> Callable[[str, str], str]:
    """A function that readies a line to be joined to the next. The text's own spelling decides on hyphens."""
    text = text.lower()
    spelt = set(re.findall(r"\w+(?:-\w+)?", text))
    halves = re.findall(r"\b(\w+)-\n(\w+)", text)
    hyphenates = sum((a + b in spelt) - (f"{a}-{b}" in spelt) for a, b in halves) > 0

    def mend(line: str, following: str) -> str:
        if line.endswith("\xad"):
            return line[:-1]
        end, start = re.search(r"(\w+)[-‑–—]$", line[-40:]), re.match(r"\w+", following)
        if not end or not start:
            return line + " "
        a, b = end[1].lower(), start[0].lower()
        one_word = f"{a}-{b}" not in spelt and (a + b in spelt or hyphenates)
        return line[:-1] if line[-1] == "-" and following[0].islower() and one_word else line

    return mend


def _without_furniture(pages: list[str]) -> list[list[str]]:
    """Each page's lines, less page numbers and the lines that recur at the edges of pages."""
    split = [page.splitlines() for page in pages]
    if len(pages) == 1:
        return split
    counts = Counter(form for page in split for form in {_form(line).strip("# ") for line in _edges(page)})
    recurring = {form for form, count in counts.items() if count >= min(3, max(2, len(pages) - 1))}

    def is_furniture(line: str) -> bool:
        form = _form(line)
        is_prose = form.endswith(".") and not line.strip().isupper()
        return (
            not form or bool(_PAGE_NUMBER.fullmatch(form)) or form.strip("# ") in recurring and not is_prose
        )

    for page in split:
        for _ in range(2):
            del page[: next((i for i, line in enumerate(page) if not is_furniture(line)), len(page))]
            page.reverse()
    return split


def _edges(page: list[str]) -> list[str]:
    filled = [line for line in page if line.strip()]
    return filled[:_EDGE] + filled[-_EDGE:]


def _form(line: str) -> str:
    return re.sub(r"\d+", "#", " ".join(line.lower().split()))


def _without_footnotes(page: list[str]) -> list[str]:
    """A page down to the rule above its footnotes, less the marks that point to them."""
    rule = next((i for i, line in enumerate(page) if _FOOTNOTE_RULE.fullmatch(line.strip())), None)
    if rule is None or len(page) - rule > 100:
        return page
    marks = {line.split()[0] for line in page[rule:] if line.strip()}
    mark = re.compile(r"(?<=[a-z)”][.,;:”])\d{1,3}(?!\S)")
    body = "\n".join(page[:rule]).rstrip()
    return mark.sub(lambda found: "" if found[0] in marks else found[0], body).splitlines()
