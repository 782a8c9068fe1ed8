"""Rebuilds paragraphs from pages of lines, without headers, footers, footnotes or wrapping."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import median

from kpa_lib.sources.judgments import check_limit
from kpa_lib.sources.judgments.numbering import LABEL

_EDGE_LINES = 3  # Headers and footers are looked for in this many lines at each end of a page.
_HEADER_PAGES = 3  # A header or footer recurs on this many pages, or on 2 in a shorter text.
_MAX_FOOTNOTE_LINES = 100  # A rule with more lines than this below it does not start footnotes.
_WRAPPED_SHARE = 1 / 12  # A text is wrapped if more of its lines than this end in mid-sentence.
_ADJACENT_SHARE = 1 / 10  # It is double-spaced if fewer of its lines than this directly follow another.
_UNWRAPPED_SHARE = 1 / 10  # A typed document has less of its text than this in very long blocks.
_FULL_LINE, _SHORT_LINE = 0.85, 0.5  # As shares of the width at which the text is wrapped.
_SHORT_HEADING = 30  # A line of capitals with fewer characters may be a whole heading.
_LONG_BLOCK, _VERY_LONG_BLOCK = 60, 100  # Longer blocks may continue in lower case, or in a digit, § or (.
_LAST_WORD = 12  # A block's last word is looked for in this many characters.
_STOP = re.compile(r"[.?!:;][\"'’”)\]]*$")
_PAGE_NUMBER = re.compile(r"(?:page )?[-–\[ ]*#(?: ?(?:of|/) ?#)?[-–\] ]*")
_FOOTNOTE_RULE = re.compile(r"[—―]{3,30}")
_STRASBOURG_HEAD = re.compile(r".{,150}\bv\. .{,150}\b(?:JUDGMENT|DECISION)\b")
_END_OF_HEAD = re.compile(r"(?:.*OPINION.*\n(?:.+\n)?)?\n|\W*(?:SEPARATE +)?OPINIONS?\n")
_HEADING_GOES_ON = re.compile(r"(?:\b(?:AND|BY|OF|WITH|JUDGES?)\n|\n(?:AND|JOINED|OF|TAKEN|WITH)\b)")
_SMALL_IN_CAPITALS = re.compile(r"\((?:[a-z]+|art\. [^()]*)\)|\b(?:[Nn]os?\.|paras?\.|v\.|and\b)")
_ABBREVIATED = re.compile(r"\b(?:(?i:arts?|nos?|paras?)|pp?|v)\.$|§$|\bM(?:r|rs|s) (?:[A-Z]\.)+$")
_COMPOUND_OPENERS = ("above", "case", "cross", "ill", "non", "quasi", "self", "three", "two", "well")
_UNFINISHED = re.compile(r"(?<!;) (?:a|an|and|at|by|for|from|in|of|on|or|see|that|the|to|under|with)$")
_CITATION = re.compile(
    r"(?:\b(?:articles?|paragraphs?|paras?\.|sections?|rule|nos?\.|pp?\.|and)|[§,])$", re.I
)


def paragraphs(pages: list[str]) -> list[str]:
    """The paragraphs of a text that has either one to a line or lines broken at a margin."""
    check_limit("characters", sum(map(len, pages)))
    check_limit("lines", sum(page.count("\n") + 1 for page in pages))
    lines = [line for page in _without_headers(pages) for line in _without_footnotes(page)]
    filled = [line.rstrip() for line in lines if line.strip()]
    broken = [len(a) for a, b in pairwise(filled) if a.rstrip("-")[-1:].isalpha() and b.lstrip()[0].islower()]
    if len(broken) <= _WRAPPED_SHARE * len(filled):
        return filled
    if sum(bool(a.strip() and b.strip()) for a, b in pairwise(lines)) < _ADJACENT_SHARE * len(filled):
        lines = [line for line in lines if line.strip()]  # Double spacing: blank lines mean nothing.
    width, line_end = median(broken), _dehyphenator("\n".join(map(str.strip, filled)))
    blocks: list[list[str]] = []
    previous, gap, number = "", False, 0
    for line, following in pairwise([*lines, ""]):
        if not line.strip():
            gap = True
            continue
        numbered = re.match(r"\s*(\d{1,4})\.\s", line)
        is_next = bool(numbered and int(numbered[1]) == number + 1 and not _CITATION.search(previous))
        if not blocks or is_next or _starts_paragraph(previous, line, following, gap, width):
            blocks.append([line.strip()])
            number = int(numbered[1]) if numbered and (is_next or int(numbered[1]) > number) else number
        else:
            blocks[-1][-1] = line_end(blocks[-1][-1], line.strip())
            blocks[-1].append(line.strip())
        previous, gap = line.rstrip(), False
    return ["".join(block) for block in blocks]


def unwrapped(blocks: list[str]) -> list[str]:
    """The paragraphs of a Word file or web page. A typed one has a block for each line."""
    if sum(len(b) for b in blocks if len(b) > _VERY_LONG_BLOCK) < _UNWRAPPED_SHARE * sum(map(len, blocks)):
        return paragraphs(["\n".join(blocks)])
    return [part for block in blocks for part in (paragraphs([block]) if "\n" in block else [block])]


def rejoined(blocks: list[str]) -> list[str]:
    """Joins what a stray break cuts: a sentence, a title in capitals, or a label and its text."""
    joined = [[block] for block in blocks[:1]]
    for before, block in pairwise(blocks):
        runs_on = block[0].islower() and len(before) > _LONG_BLOCK
        runs_on |= block[0] in "0123456789§(" and len(before) > _VERY_LONG_BLOCK
        is_cut = bool(_UNFINISHED.search(before[-_LAST_WORD:])) or runs_on and before[-1].isalnum()
        if block.isupper() or _is_capitals(block):
            is_cut = _is_capitals(before) and bool(_HEADING_GOES_ON.search(f"{before}\n{block}"))
        if (is_cut or LABEL.fullmatch(before)) and not LABEL.match(block):
            joined[-1].append(block)
        else:
            joined.append([block])
    return [" ".join(parts) for parts in joined]


def _starts_paragraph(previous: str, line: str, following: str, gap: bool, width: float) -> bool:
    before, text = " ".join(previous.split()), " ".join(line.split())
    stopped, labelled = bool(_STOP.search(before)), bool(LABEL.match(text)) and not text.startswith("v. ")
    if text[0].islower() and not labelled or _ABBREVIATED.search(before[-_LAST_WORD:]):
        return gap and stopped
    had_room = len(previous) + len(text.split()[0]) < _FULL_LINE * width  # The next word would have fitted.
    if _is_capitals(before) and not gap:
        goes_on = _is_capitals(text) or not (had_room or re.search(r"[a-z]{4}|___", text))
        return labelled and text[0] != "(" or not goes_on or had_room and len(before) < _SHORT_HEADING
    if gap or _is_capitals(text) and (stopped or had_room):
        return True
    if stopped:
        indented = _indent(line) > min(_indent(previous), _indent(following or line))
        is_title = len(text) < _SHORT_LINE * width and not _STOP.search(text)
        return had_room or indented or is_title or labelled or before[-1] == ":" and text[0] in '“"'
    return had_room and (labelled or len(before) < _SHORT_LINE * width)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_capitals(text: str) -> bool:
    text = _SMALL_IN_CAPITALS.sub("", text)
    return text.isupper() and text[-1] != "." and bool(re.search(r"[A-Z]{3,}\W+[A-Z]{2}|[A-Z]{5}", text))


def _dehyphenator(text: str) -> Callable[[str, str], str]:
    """A function that ends a line for joining. A hyphen stays or goes as the word is spelt elsewhere."""
    text = text.lower()
    spelt = set(re.findall(r"\w+(?:-\w+)?", text))
    halves = re.findall(r"\b(\w+)-\n(\w+)", text)
    hyphenates = sum((head + tail in spelt) - (f"{head}-{tail}" in spelt) for head, tail in halves) > 0

    def line_end(line: str, following: str) -> str:
        if line.endswith("\xad"):
            return line[:-1]
        end, start = re.search(r"\b(\w+)[-‑–—]$", line), re.match(r"\w+", following)
        if not end or not start:
            return line + " "
        head, tail = end[1].lower(), start[0].lower()
        is_split = head + tail in spelt or hyphenates and head not in _COMPOUND_OPENERS
        one_word = f"{head}-{tail}" not in spelt and is_split
        return line[:-1] if line[-1] == "-" and following[0].islower() and one_word else line

    return line_end


def _without_headers(pages: list[str]) -> list[list[str]]:
    """Each page's lines, less page numbers and the lines that recur at the edges of pages."""
    split = [page.splitlines() for page in pages]
    if len(pages) == 1:
        return split
    filled = ([line for line in page if line.strip()] for page in split)
    edges = (page[:_EDGE_LINES] + page[-_EDGE_LINES:] for page in filled)
    counts = Counter(form for edge in edges for form in {_normalised(line).strip("# ") for line in edge})
    least = min(_HEADER_PAGES, max(2, len(pages) - 1))

    def furniture(page: list[str], is_top: bool) -> int:
        """How many lines to drop. A title stays if it follows the end of the head, or repeats it."""
        seen, end = set(), 0
        for row, line in enumerate(page):
            form = _normalised(line)
            is_prose = form.endswith(".") and not line.strip().isupper()
            if is_top and not end and _STRASBOURG_HEAD.match(" ".join(line.split())):
                rest = _END_OF_HEAD.match(
                    "".join(f"{x.strip()}\n" for x in page[row + 1 : row + 1 + _EDGE_LINES])
                )
                end = row + 1 + rest[0].count("\n") if rest else 0
            elif not end and counts[form.strip("# ")] >= least and not is_prose and form not in seen:
                seen.add(form)
            elif form and row >= end and not _PAGE_NUMBER.fullmatch(form):
                return row
        return len(page)

    for number, page in enumerate(split):
        is_cover = not number and "\n".join(page).lstrip().startswith("CASE OF")
        del page[: 0 if is_cover else furniture(page, number > 0)]
        del page[len(page) - furniture(page[::-1], False) :]
    return split


def _normalised(line: str) -> str:
    return re.sub(r"\d+", "#", " ".join(line.lower().split()))


def _without_footnotes(page: list[str]) -> list[str]:
    """A page down to the rule above its footnotes, less the marks that point to them."""
    rule = next((i for i, line in enumerate(page) if _FOOTNOTE_RULE.fullmatch(line.strip())), None)
    if rule is None or len(page) - rule > _MAX_FOOTNOTE_LINES:
        return page
    marks = {line.split()[0] for line in page[rule:] if line.strip()}
    mark = re.compile(r"(?<=[a-z)”][.,;:”])\d{1,3}(?!\S)")
    body = "\n".join(page[:rule]).rstrip()
    return mark.sub(lambda found: "" if found[0] in marks else found[0], body).splitlines()
