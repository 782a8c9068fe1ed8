"""Splits a judgment into sentences, each with its section, headings and paragraph number."""

import re
from dataclasses import dataclass
from itertools import groupby

from kpa_lib.sentences import split_sentences
from kpa_lib.sources.judgments.formats.labels import unlabelled
from kpa_lib.sources.judgments.formats.limits import check
from kpa_lib.sources.judgments.numbering import own_numbers, quotations
from kpa_lib.sources.judgments.sections import LAW, find_sections, is_heading
from kpa_lib.vocabulary import articles

_COMMISSION_DECIDES = re.compile(r"(?i)for these reasons,? the commission\W*(?:$|unanim|by |decl)")
_MAX_HEADING_CHARACTERS = 1_000  # Longer headings are cut, since each sentence below searches them again.
_COUNTER_STYLES = {r"[ivx]+": "#", r"[a-z]+": "a", r"[A-Z]+": "A", r"\d+": "1", r"[α-ω]+": "α"}


@dataclass(frozen=True)
class Sentence:
    """A sentence and its place. `block` counts printed paragraphs, numbered or not."""

    text: str
    section: str
    block: int
    paragraph: int | None
    headings: tuple[str, ...]
    quoted: bool
    by_commission: bool

    @property
    def model_text(self) -> str:
        """The text as the models read it, with the deciding body called the Court."""
        return self.text.replace("Commission", "Court") if self.by_commission else self.text

    @property
    def article(self) -> str | None:
        """The articles of the nearest heading that names any, as in "8", "8, 14" or "P1-1"."""
        for heading in reversed(self.headings if self.section == LAW else ()):
            if found := [str(one) for one in articles(heading) if one.instrument != "other"]:
                return ", ".join(dict.fromkeys(found))
        return None


def parse(blocks: list[str]) -> list[Sentence]:
    """The sentences of a judgment's paragraphs. Headings and paragraph numbers are not sentences."""
    sections = find_sections(blocks)
    by_commission = any(map(_COMMISSION_DECIDES.match, blocks))
    is_head = [is_heading(block) for block in blocks]
    numbers: dict[int, int] = {}
    # The Court numbers its paragraphs straight through. The Commission and each opinion start afresh.
    series = [(0, LAW) if s[1] in ("procedure", "facts", LAW) and not by_commission else s for s in sections]
    for (_, section), members in groupby(range(len(blocks)), series.__getitem__):
        rows = [row for row in members if not is_head[row]]
        if section not in ("front matter", "operative provisions"):
            numbers |= {rows[at]: number for at, number in own_numbers([blocks[row] for row in rows]).items()}
    quoted = quotations(blocks, numbers)
    sentences: list[Sentence] = []
    for (_, section), members in groupby(range(len(blocks)), sections.__getitem__):
        paragraph = None
        outline: dict[str, str] = {}
        for row in members:
            text = unlabelled(blocks[row])
            if not is_head[row]:
                paragraph = numbers.get(row, paragraph)
                place = (section, row, paragraph, tuple(outline.values()), quoted[row], by_commission)
                sentences += [Sentence(sentence, *place) for sentence in split_sentences(text)]
                check("sentences", len(sentences))
            elif any(map(str.isalpha, text)) and not (quoted[row] and quoted[row - 1]):
                is_caption = text == blocks[row] and not text.isupper() and any(quoted[row + 1 : row + 2])
                outline = outline if is_caption else _with_heading(outline, blocks[row])
    check("characters in one sentence", max((len(sentence.text) for sentence in sentences), default=0))
    return sentences


def _with_heading(outline: dict[str, str], block: str) -> dict[str, str]:
    """The headings in force, by label style. A new one replaces that of its style and all below that."""
    text = unlabelled(block)
    style, text = block.removesuffix(text).strip(), text[:_MAX_HEADING_CHARACTERS]
    if re.match(r"\W*[A-Z]{3,} [A-Z]|[A-Z]{5}", text):
        return {"capitals": text}
    for pattern, sign in _COUNTER_STYLES.items():
        style = re.sub(pattern, sign, style)
    above = list(outline)[: list(outline).index(style)] if style in outline else [s for s in outline if s]
    return {kept: outline[kept] for kept in above} | {style: text}
