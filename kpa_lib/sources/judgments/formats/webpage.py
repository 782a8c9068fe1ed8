"""The paragraphs of a saved web page, without the site around them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lxml import etree, html

from kpa_lib.sources.judgments import check_limit
from kpa_lib.sources.judgments.formats import lines
from kpa_lib.sources.judgments.numbering import counter

_SITE_TAGS = "head script style noscript template nav footer aside button select svg".split()  # noqa: SIM905
_BLOCK_TAGS = frozenset(
    """address article blockquote body center dd div dt form h1 h2 h3 h4 h5 h6 header hr li main ol p pre
    section table td th tr ul""".split()  # noqa: SIM905
)
_OPENING_CHARACTERS = 2000  # A whole page, unlike a fragment, has its <html> tag within these.
_PROSE_CHARACTERS = 150  # A longer block that ends like a sentence is prose.
_MENU_LINKS, _MENU_SHARE = 4, 0.25  # A menu has more links than this, and more of its text in them.
_MENU_DEPTH = 30  # Menus are looked for down to this many levels.
_NOTE_OR_SITE = re.compile(
    r"(?:^| )(?:_?ftn\d|fn:?\d|(?:doc-)?(?:foot|end)notes?\b|cookie|navigation\b|footer\b)"
)
_NOTE_MARK = re.compile(r"\[?\d{1,3}\]?|\*")
_SENTENCE_END = re.compile(r"\w{2}\W?[.:]\W?$")


def paragraphs(markup: str) -> list[str]:
    """The blocks of the smallest part of the page that holds all its prose."""
    if "<html" in markup[:_OPENING_CHARACTERS].lower() and not re.search(r"</(?:body|html)>", markup, re.I):
        raise ValueError("it is cut off: the page has no end tag")
    check_limit("tags", markup.count("<"))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(markup.encode(), parser)
    if page is None or parser.error_log.filter_from_fatals():
        raise ValueError("it is empty or damaged")
    _drop(list(page.iter(*_SITE_TAGS)))
    _drop(list(_boilerplate(page)))
    _drop_menus(page)
    for numbered in page.iter("ol"):
        _write_numbers(numbered)
    blocks = _blocks(page)
    prose = [block for block, text in blocks if len(text) > _PROSE_CHARACTERS and _SENTENCE_END.search(text)]
    around_last = set(prose[-1].iterancestors()) if prose else set()
    main = next((e for block in prose[:1] for e in block.iterancestors() if e in around_last), page)
    inside = set(main.iter())
    return [text for block, text in blocks if block in inside]


def _drop(elements: list[Any]) -> None:
    """Remove elements and keep the text after them. lxml's `drop_tree` takes quadratic time on many."""
    tails = defaultdict(list)
    for element in elements:
        previous, parent = element.getprevious(), element.getparent()
        tails[(parent, "text") if previous is None else (previous, "tail")].append(element.tail or "")
        parent.remove(element)
    for (kept, field), texts in tails.items():
        setattr(kept, field, "".join([getattr(kept, field) or "", *texts]))


def _boilerplate(page: Any) -> Iterator[Any]:
    """Footnotes, their marks and the site's own parts. A raised number that opens a block is its label."""
    leading = {None}  # What may precede the opening of a block: nothing, or boilerplate that opened it.
    for element in page.iterfind("body//*"):
        tag, previous = element.tag, element.getprevious()
        before = element.getparent().text if previous is None else previous.tail
        opens = previous in leading and not (before or "").strip()
        if tag == "sup" or tag == "a" and re.match(r"#_?(?:ftn|fn|foot|edn)", element.get("href", "")):
            found = None if opens and tag == "sup" else _NOTE_MARK.fullmatch(element.text_content().strip())
        else:
            names = " ".join(element.get(name, "") for name in ("id", "class", "role"))
            found = _NOTE_OR_SITE.search(names.lower())
        if found:
            leading.add(element if opens else None)
            yield element


def _drop_menus(page: Any) -> None:
    """On the way down to the bulk of the text, drop the parts beside it that have many links."""
    for _ in range(_MENU_DEPTH):
        sizes = {child: len(child.text_content()) for child in page}
        bulk = max(sizes, key=sizes.__getitem__, default=None)
        if bulk is None or sizes[bulk] < sum(sizes.values()) / 2:
            return
        beside = [child for child in page if child is not bulk and child.tag != "p"]
        links = {child: [len(a.text_content()) for a in child.iterfind(".//a[@href]")] for child in beside}
        _drop([e for e in beside if len(links[e]) > _MENU_LINKS and sum(links[e]) > _MENU_SHARE * sizes[e]])
        page = bulk


def _write_numbers(numbered: Any) -> None:
    value = 0
    for position, item in enumerate(numbered.iterchildren("li")):
        given = item.get("value", "" if position else numbered.get("start", ""))
        value = int(given) if given.isdecimal() else value + 1
        first = item[0] if len(item) and item[0].tag == "p" and not (item.text or "").strip() else item
        first.text = f"{counter(value, numbered.get('type', '1'))}. {first.text or ''}"


def _blocks(page: Any) -> list[tuple[Any, str]]:
    """Each run of text that is more than links, with the block that encloses it."""
    blocks: list[tuple[Any, str]] = []
    enclosing = [page]
    pieces: list[str] = []
    links, unlinked = 0, False
    for event, element in etree.iterwalk(page, ("start", "end")):
        opens, tag = event == "start", element.tag
        if tag in _BLOCK_TAGS:
            if unlinked:
                text = "".join(pieces)
                blocks += [(enclosing[-1], p.replace("‑", "-")) for p in lines.paragraphs([text])]
            pieces, unlinked = [], False
            enclosing = [*enclosing, element] if opens else enclosing[:-1]
        if tag == "a" and element.get("href"):
            links += 1 if opens else -1
        text = (element.text if opens else element.tail) or ""
        unlinked |= not links and any(character.isalnum() for character in text)
        pieces.append("\n" if tag == "br" and opens else text if tag == "pre" else re.sub(r"\s+", " ", text))
    return blocks
