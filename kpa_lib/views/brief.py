"""The headings of a brief: each complaint with its outcome, then each separate opinion."""

import re
from typing import Any

import pandas as pd

from kpa_lib.views.labels import line

_HEADING_CHARACTERS = 140
_FORMULA = re.compile(
    r"(?i)^(?:the )?alleged (?:violations?|breach(?:es)?) of (?=art)| (?:of|to) the convention\b"
    r"| \((?:art\.|P\d)[^()]*\)"
)
_NO_TITLE = re.compile(
    r"\b(?:complain(?:s|ed)|alleg(?:es|ed) th)|[.:]$|^$|(?i:^alleged violations?(?: of the convention)?$)"
)
_CAPITALISED = re.compile(
    r"\b(?:article|protocol|no\.|convention|government|court|commission|grand|chamber|rule\b)"
)


def headed(points: pd.DataFrame, premises: pd.DataFrame) -> list[tuple[str, list[Any]]]:
    """Each heading of one judgment, with the ids of its key points.

    A decided complaint and an opinion are there even without a key point.
    """
    columns = ["complaint", "opinion", "speaker", "article", "outcome"]
    order = pd.to_numeric(premises["position"], errors="coerce").to_numpy().argsort(kind="stable")
    rows = premises.reindex(columns=columns).iloc[order].set_axis(premises["premise_id"].iloc[order])
    rows = rows.astype(object).map(line)
    rows["opinion"] = rows["opinion"].mask((rows["speaker"] == "judge") & (rows["opinion"] == ""), "Opinions")
    rows["complaint"] = rows["complaint"].where(rows["opinion"] == "", "")
    parts = rows.groupby(["opinion", "complaint"], sort=False).ngroup()

    own = points["brief_order"].notna()
    ids = points["key_point_id"][own].groupby(points["source_id"][own].map(parts)).agg(list)
    found = []
    for part, first in sorted(
        rows.groupby(parts).first().iterrows(), key=lambda one: one[1]["opinion"] != ""
    ):
        if part in ids or first["outcome"] or first["opinion"]:
            unnamed = "Other matters" if rows["complaint"].any() else ""
            found.append((_heading(first, unnamed), ids.get(part, [])))
    return found + [("Your key points", points["key_point_id"][~own].tolist())] * (not own.all())


def _heading(premise: pd.Series, unnamed: str) -> str:
    """Where no heading names a complaint, `complaint` is the sentence that opens it."""
    title = premise["complaint"]
    if premise["article"] and (_NO_TITLE.search(title)):
        title = " and ".join(map(_article, premise["article"].split(", ")))
    title = _FORMULA.sub("", title)
    if title.replace("No.", "").isupper():
        title = _CAPITALISED.sub(lambda word: word[0].title(), title.lower())
    title = line(premise["opinion"] or title[:1].upper() + title[1:], _HEADING_CHARACTERS) or unnamed
    return ": ".join(filter(None, [title, "" if premise["opinion"] else premise["outcome"]]))


def _article(article: str) -> str:
    protocol = re.fullmatch(r"P(\d+)-(\d+)", article)
    return f"Article {protocol[2]} of Protocol No. {protocol[1]}" if protocol else f"Article {article}"
