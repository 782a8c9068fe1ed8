"""The findings of the operative provisions, each with its article, outcome and vote."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from kpa_lib.sources.judgments.grounds import grounds
from kpa_lib.sources.judgments.numbering import unlabelled
from kpa_lib.sources.judgments.outcomes import findings
from kpa_lib.sources.judgments.sections import OPERATIVE, Section

_VERBS = "Holds|Declares|Decides|Dismisses|Rejects|Joins|Upholds|Allows|Accepts|Finds|Strikes|Takes|Reserves"
_VERB = re.compile(rf"(?i)(?:(?:unanimously|by .{{,40}}?),? )?(?:{_VERBS}|states)\b")
_VOTE = re.compile(r"(?i:\bunanimously|\bby (?:a majority|[\w-]+ votes? (?:to|against) [\w-]+))")
_RUN_IN_ITEM = re.compile(  # An item may run on from the last, with its label or its vote before its verb.
    rf" (?=(?:\d\d?\. )?(?:{_VERBS}|{_VERBS.upper()})\b|Done in)(?<!\d\. )"
    r"|(?<=the Commission) (?=declares)"
    rf"|(?<= and) (?={_VOTE.pattern},? [A-Z])|(?<=[;:,s]) (?=\([a-z]{{1,4}}\) (?:that|by|unan))"
)
_END = re.compile(r"Done in|(?:Deputy |Acting )?Secretary to")
_MAX_ITEM_CHARACTERS = 3_000  # Only this much of an item is read. A longer one is a list of awards.


class Holding(NamedTuple):
    article: str | None
    outcome: str
    vote: str | None
    text: str


def find_holdings(sections: list[Section]) -> list[Holding]:
    """In order. Awards, joinders and dismissed objections are no findings."""
    holdings, article = [], None
    for item, vote in (item for s in sections if s.name == OPERATIVE for item in _items(s.blocks)):
        start = item[:_MAX_ITEM_CHARACTERS]
        for found in findings(start, article) if _VERB.match(item) else ():
            holdings.append(Holding(found.article, found.outcome, _vote(found.clause, -1) or vote, item))
        article = next(iter(grounds(start)), article)
    return holdings


def _items(blocks: list[str]) -> Iterator[tuple[str, str | None]]:
    """Each item, after the words that lead into it if it is a sub-item, and with the vote that covers it."""
    parts = (part for block in blocks for part in _RUN_IN_ITEM.split(block))
    texts = [(unlabelled(part), part) for part in takewhile(lambda part: not _END.match(part), parts)]
    texts = [(text, part) for text, part in texts if text]
    is_sub_item = [
        not (_VERB.match(text) or part[0].isupper() or _VOTE.fullmatch(text.strip(",")))
        for text, part in texts
    ]
    lead, overall = "", None
    for (text, _), is_sub, leads in zip(texts, is_sub_item, [*is_sub_item[1:], False], strict=True):
        if _VERB.match(text):
            lead = text[:_MAX_ITEM_CHARACTERS]
            if not leads or text[-1] in ";.":
                yield text, _vote(text) or overall
                lead = _VERB.findall(text)[0] + (f" {vote}" if (vote := _vote(text)) else "")
        elif lead and is_sub:
            yield f"{lead} {text}", _vote(text) or _vote(lead) or overall
        else:  # The opening formula, a vote that stands alone, or a heading.
            overall, lead = _vote(text, -1) or overall, ""
            yield text, None


def _vote(text: str, which: int = 0) -> str | None:
    """The first vote in a text, or with -1 the last: a sub-item's own follows that of its lead."""
    votes = _VOTE.findall(text)
    return votes[which].lower() if votes else None
