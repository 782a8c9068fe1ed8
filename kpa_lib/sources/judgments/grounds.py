"""The Convention articles that a heading or a ruling is about."""

import re
from collections.abc import Iterable

from kpa_lib.vocabulary import Article, articles

_MAX_CHARACTERS = 3_000  # Only this much of a text is read.
_RESPELLINGS = [
    (re.compile(r"(?i)(articles? \d+) \(P(\d+)-[^()]*\)"), r"\1 of Protocol \2"),  # Article 1 (P1-1)
    (re.compile(r"(?i) ?\((?:art|P\d)[^()]*\)"), ""),  # Article 14 (art. 14+8)
    (re.compile(r"(?i)of the protocol\b(?! n)"), "of Protocol 1"),
    (
        re.compile(r"(?<=\d) of the (?!convention|\w+ (?i:protocol|convention))(?=[a-z])"),
        ": ",
    ),  # of the delay
]
_MENTION = re.compile(r"(?i)(?=\barticles? ?\d)")
_TOGETHER = re.compile(
    r"(?i)(?:(?:conjunction|together|combination|connection|combined|taken|read) with|in relation to)"
    r" (?:both |the \w+ \w+ of )?$"
)
_ALL_TOGETHER = re.compile(r"(?i)(?:taken|read) (?:together|in conjunction)(?! with)\b")
_ALONE = re.compile(r"(?i)\balone\b|on its own|separately (?:or|and)|in isolation")
_NEW_GROUND = re.compile(r"(?i)(?:\b(?:and|or)|,) (?:[\w’']+ ){,4}(?:of|under) $")


def grounds(text: str) -> list[str]:
    """The separate grounds that a text names: "Articles 3 and 13" is two, and "14 taken with 8" is one."""
    text = text[:_MAX_CHARACTERS]
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    before, *mentions = _MENTION.split(text)
    groups: list[list[Article]] = []
    heads: list[list[Article]] = []  # The groups of the last mention that was not joined to another.
    joining = False
    for mention in mentions:
        named = [article for article in articles(mention) if article.instrument != "other"]
        if heads and _TOGETHER.search(before):
            groups += [group[:1] for group in heads] if _ALONE.search(before) else []
            joining = True
        elif _NEW_GROUND.search(before):
            joining = False
        if not joining:
            heads = [named] if named and _ALL_TOGETHER.search(mention) else [[article] for article in named]
            groups += heads
        for group in heads if joining else ():
            group += named
        before = mention
    return list(dict.fromkeys(in_order([str(article) for article in group]) for group in groups))


def in_order(names: Iterable[str]) -> str:
    """Articles, or lists of them, as one list in numerical order with the protocols last: "3, 14, P1-1"."""
    distinct = {one for name in names for one in name.split(", ")}
    return ", ".join(
        sorted(
            distinct,
            key=lambda one: [(len(n), n) for n in re.findall(r"\d+", one if "P" in one else f"0-{one}")],
        )
    )
