"""The paragraphs of a saved web page, without the site around them."""

import re
from typing import Any

from lxml import etree, html

from kpa_lib.sources.judgments.formats import lines
from kpa_lib.sources.judgments.formats.labels import counter
from kpa_lib.sources.judgments.formats.limits import check

_SITE = [
    "head",
    "script",
    "style",
    "noscript",
    "template",
    "nav",
    "footer",
    "aside",
    "button",
    "select",
    "svg",
]
_BLOCKS = {
    *("address", "article", "blockquote", "body", "center", "dd", "div", "dt", "form", "header", "hr", "li"),
    *(
        "main",
        "ol",
        "p",
        "pre",
        "section",
        "table",
        "td",
        "th",
        "tr",
        "ul",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
    ),
}
_NOTE_OR_SITE = re.compile(
    r"(?:^| )(?:_?ftn\d|fn:?\d|(?:doc-)?(?:foot|end)notes?\b|cookie|navigation\b|footer\b)"
)
_MARK = re.compile(r"\[?\d{1,3}\]?|\*")


def paragraphs(markup: str) -> list[str]:
    """The blocks of the smallest part of the page that holds all its prose."""
    if "<html" in markup[:2000].lower() and not re.search(r"</(?:body|html)>", markup, re.I):
        raise ValueError("it is cut off: the page has no end tag")
    check("tags", markup.count("<"))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(markup.encode(), parser)
    if page is None or parser.error_log.filter_from_fatals():
        raise ValueError("it is empty or damaged")
    etree.strip_elements(page, *_SITE, with_tail=False)
    for element in list(page.iterfind("body//*")):
        if _is_furniture(element):
            element.drop_tree()
    _drop_menus(page)
    for numbered in page.iter("ol"):
        _write_numbers(numbered)
    blocks = _blocks(page)
    prose = [block for block, text in blocks if len(text) > 150 and re.search(r"\w{2}\W?[.:]\W?$", text[-6:])]
    around_last = set(prose[-1].iterancestors()) if prose else set()
    main = next((e for block in prose[:1] for e in block.iterancestors() if e in around_last), page)
    inside = set(main.iter())
    return [text for block, text in blocks if block in inside]


def _is_furniture(element: Any) -> bool:
    if (
        element.tag == "sup"
        or element.tag == "a"
        and re.match(r"#_?(?:ftn|fn|foot|edn)", element.get("href", ""))
    ):
        opens_block = element.getprevious() is None and not (element.getparent().text or "").strip()
        return bool(_MARK.fullmatch(element.text_content().strip())) and not (
            opens_block and element.tag == "sup"
        )
    names = " ".join(element.get(name, "") for name in ("id", "class", "role"))
    return bool(_NOTE_OR_SITE.search(names.lower()))


def _drop_menus(page: Any) -> None:
    """On the way down to the bulk of the text, drop the parts beside it that are thick with links."""
    for _ in range(30):
        sizes = {child: len(child.text_content()) for child in page}
        bulk = max(sizes, key=sizes.__getitem__, default=None)
        if bulk is None or sizes[bulk] < sum(sizes.values()) / 2:
            return
        for child, size in sizes.items():
            links = [len(link.text_content()) for link in child.iterfind(".//a[@href]")]
            if child is not bulk and child.tag != "p" and len(links) > 4 and sum(links) > size / 4:
                child.drop_tree()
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
        if tag in _BLOCKS:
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
