"""The paragraphs of a saved web page, without the site around them."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree, html

from kpa_lib.sources.judgments import check_limit
from kpa_lib.sources.judgments.numbering import counter

_SITE_TAGS = re.compile(r"noscript|template|nav|footer|aside|button|select|svg")
_TEXT_TAGS = re.compile(r"blockquote|caption|center|d[dt]|h[1-6]|li|p|pre|t[dh]")
_BOX_TAGS = re.compile(r"address|article|aside|body|div|footer|form|header|hr|main|[ou]l|section|table|tr")
_OPENING_CHARACTERS = 2000  # A whole page, unlike a fragment, has its <html> tag within these.
_PROSE_CHARACTERS = 150  # A longer block that ends like a sentence is prose.
_PROSE_SHARE = 0.1  # With less prose, a page is typed line by line, and the prose is the site's.
_MENU_LINKS, _MENU_SHARE = 4, 0.25  # A menu has more links than this, and more of its text in them.
_NOTE_OR_SITE = re.compile(
    r"(?:^| )(?:_?ftn\d|fn:?\d|(?:doc-)?(?:foot|end)notes?\b|cookie|navigation\b|footer\b"
    r"|star.?pag|(?:doc-)?pagebreak$|page.?(?:number|label)\b)"
)
_HIDDEN = re.compile(r"display:\s*none(?!.*display:)|visibility:\s*hidden", re.I)
_CAPITALS = re.compile(r"text-transform:\s*uppercase", re.I)
_NOTE_MARK = re.compile(r"\[?\d{1,3}\]?|\*")
_SENTENCE_END = re.compile(r"\w{2}\W?[.:]\W?$")
_WINDOWS_1252 = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}


def paragraphs(markup: str) -> list[str]:
    """The blocks of the smallest part that holds all prose, and the paragraphs next to it."""
    lower = markup.lower()
    is_open = lower.count("<div") > lower.count("</div") or markup.rstrip()[-1:] not in '>.?!”"'
    if is_open and "<html" in lower[:_OPENING_CHARACTERS] and not re.search(r"</(?:body|html)\s*>", lower):
        raise ValueError("it is cut off: the page stops in mid-sentence or inside an element")
    check_limit("tags", markup.count("<"))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(markup.translate(_WINDOWS_1252).encode(), parser)
    if page is None or parser.error_log.filter_from_fatals():
        raise ValueError("it is empty or damaged")
    _apply_class_rules(page)
    _drop(list(page.iter("head", "script", "style")))
    _drop(list(_boilerplate(page, set(_wrappers(page)))))
    wrappers = _wrappers(page)
    _drop([e for wrapper in wrappers[:-1] for e in wrapper if e not in wrappers and _is_menu(e)])
    for numbered in page.iter("ol"):
        _write_numbers(numbered)
    blocks = _blocks(page)
    prose = [(e, text) for e, text in blocks if len(text) > _PROSE_CHARACTERS and _SENTENCE_END.search(text)]
    main = wrappers[-1] if wrappers else page
    if sum(len(text) for _, text in prose) > _PROSE_SHARE * sum(len(text) for _, text in blocks):
        around_last = set(prose[-1][0].iterancestors())
        main = next((e for e in prose[0][0].iterancestors() if e in around_last), page)
    inside = set(main.iter())
    near = set(next((e for e in main.iterancestors() if len(e) > 1), main).iter())
    return [text for e, text in blocks if e in inside or e in near and _TEXT_TAGS.fullmatch(e.tag)]


def _apply_class_rules(page: Any) -> None:
    """Adds the plain ".name {…}" rules, by which a converted Word file is styled, to the elements."""
    sheet = "".join(style.text or "" for style in page.iter("style") if style.get("media") != "print")
    sheet = re.sub(r"@media[^{@]*\{(?:[^{}]*\{[^{}]*\})*", "", sheet)
    found = re.findall(r"(?:^|(?<=\}))\s*\.([\w-]+)\s*\{([^{}]*)", sheet)
    rules = {
        name: rule[0] for name, text in found if (rule := _HIDDEN.search(text) or _CAPITALS.search(text))
    }
    for element in page.iterfind(".//*[@class]"):
        if styles := [rules[name] for name in element.get("class").split() if name in rules]:
            element.set("style", ";".join([*styles, element.get("style", "")]))


def _wrappers(page: Any) -> list[Any]:
    """The elements around more than half of the running text, which is measured in lower-case words."""
    sizes: dict[Any, int] = {}
    for _, e in etree.iterwalk(page):
        own = "".join([e.text or "", *(child.tail or "" for child in e)])
        sizes[e] = len(re.findall(r"\s[a-z]", own)) + sum(sizes[child] for child in e)
    return [e for e in page.iter() if len(e) and sizes[e] > sizes[page] / 2]


def _drop(elements: list[Any]) -> None:
    for element in elements:  # Removing them and keeping the text after each would take quadratic time.
        element.clear(keep_tail=True)
        element.tag = "span"


def _boilerplate(page: Any, wrappers: set[Any]) -> Iterator[Any]:
    """Notes, marks, hidden text and the site's parts. A raised number that opens a block is its label."""
    leading = {None}  # What may precede the opening of a block: nothing, or boilerplate that opened it.
    for element in page.iterfind("body//*"):
        tag, previous = element.tag, element.getprevious()
        before = element.getparent().text if previous is None else previous.tail
        opens = previous in leading and not (before or "").strip()
        if tag == "sup" or tag == "a" and re.match(r"#_?(?:ftn|fn|foot|edn)", element.get("href", "")):
            found = None if opens and tag == "sup" else _NOTE_MARK.fullmatch(element.text_content().strip())
        else:
            names = " ".join(element.get(name, "") for name in ("id", "class", "role"))
            found = _SITE_TAGS.fullmatch(tag) or _NOTE_OR_SITE.search(names.lower())
        is_hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
        if (found or is_hidden) and element not in wrappers:
            leading.add(element if opens else None)
            yield element


def _is_link(element: Any) -> bool:
    """Whether it is a link in words. A linked application number is part of the text."""
    return element.tag == "a" and "href" in element.attrib and any(map(str.isalpha, element.text_content()))


def _is_menu(part: Any) -> bool:
    links = [len(link.text_content()) for link in filter(_is_link, part.iter("a"))]
    return (
        part.tag != "p" and len(links) > _MENU_LINKS and sum(links) > _MENU_SHARE * len(part.text_content())
    )


def _write_numbers(numbered: Any) -> None:
    value = 0
    for position, item in enumerate(numbered.iterchildren("li")):
        given = item.get("value", "" if position else numbered.get("start", ""))
        value = int(given) if given.isdecimal() else value + 1
        item.text = f"{counter(value, numbered.get('type', '1'))}. {item.text or ''}"


def _blocks(page: Any) -> list[tuple[Any, str]]:
    """Each run of text that is more than links, and each blank line, with the block that encloses it."""
    blocks: list[tuple[Any, str]] = []
    enclosing, pieces = [page], [""]
    links, capitals, unlinked = 0, 0, False
    for event, element in etree.iterwalk(page, ("start", "end")):
        opens, tag = event == "start", element.tag
        if _TEXT_TAGS.fullmatch(tag) or _BOX_TAGS.fullmatch(tag):
            text = "".join(pieces)
            if unlinked or text.strip(" ").isspace():
                blocks.append((enclosing[-1], text.replace("‑", "-")))
            pieces, unlinked = [], False
            enclosing = [*enclosing, element] if opens else enclosing[:-1]
        links += _is_link(element) * (1 if opens else -1)
        capitals += bool(_CAPITALS.search(element.get("style", ""))) * (1 if opens else -1)
        text = (element.text if opens else element.tail) or ""
        text = text if enclosing[-1].tag == "pre" else re.sub(r"[ \t\r\n]+", " ", text)
        unlinked |= not links and any(character.isalnum() for character in text)
        pieces.append("\n" if tag == "br" and opens else text.upper() if capitals else text)
    return blocks
