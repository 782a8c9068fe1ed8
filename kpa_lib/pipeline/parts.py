"""One group's rows, as a method sees them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kpa_lib.methods.base import Group
from kpa_lib.pipeline.exclusions import known_names
from kpa_lib.sources.premises import STRUCTURE, tidy

_AWARD = r"41(?:, 46)?|50"  # The article on just satisfaction, which was 50 until 1998.
_NO_ORDER = "There is no brief, since `position` {}. The premises were grouped by meaning."


@dataclass(frozen=True)
class Part:
    """A group, and where its texts stand in the table."""

    group: Group
    rows: np.ndarray  # The group's rows that are not blank.
    positions: np.ndarray  # Where each of those rows' text stands in the group.
    note: str = ""  # Why a judgment gets no brief.


def as_part(table: pd.DataFrame, limit: int | None, may_be_brief: bool) -> Part:
    """`table` is a group's rows, with tidy texts. One document with `position` gets a brief."""
    rows, texts = table.index.to_numpy(), table["text"].to_numpy()
    speakers, topics = table.reindex(columns=["speaker", "topic"]).to_numpy(object).T
    is_judgment = may_be_brief and _is_judgment(table)
    note = _fault_in_order(table) if is_judgment else ""
    if note or not is_judgment:
        distinct, positions, weights = np.unique(texts, return_inverse=True, return_counts=True)
        copies = np.split(np.argsort(positions, kind="stable"), np.cumsum(weights)[:-1])
        who = [_agreed(speakers[same]) for same in copies]
        group = Group(list(distinct), weights, who, _agreed(topics), limit, parties=known_names(table))
        return Part(_with_documents(group, table, copies), rows, positions, note)
    cells = table.reindex(columns=["speaker", *STRUCTURE]).apply(_as_strings)
    cells = cells.assign(position=pd.to_numeric(table["position"]).astype(float), text=texts)
    copies_of = cells.groupby(["position", "text", "speaker", *STRUCTURE])
    places = copies_of.size().reset_index()
    texts, weights, who = (places.pop(column).to_numpy() for column in ("text", 0, "speaker"))
    group = Group(list(texts), weights, [one or None for one in who], _agreed(topics), limit, places)
    return Part(group, rows, copies_of.ngroup().to_numpy())


def _with_documents(group: Group, table: pd.DataFrame, copies: list[np.ndarray]) -> Group:
    """`copies` holds each text's rows. Several documents with `position` are whole judgments."""
    if "document" not in table or table["document"].nunique() < 2:
        return group
    numbers = pd.factorize(_as_strings(table["document"]), sort=True)[0]
    documents = [tuple(sorted(set(numbers[same].tolist()))) for same in copies]
    group = replace(group, documents=documents)
    if not _has_positions(table):
        return group
    in_award = _as_strings(table.reindex(columns=["article"])["article"]).str.fullmatch(_AWARD).to_numpy(bool)
    return replace(group, in_award=np.array([in_award[same].all() for same in copies]))


def _is_judgment(table: pd.DataFrame) -> bool:
    return _has_positions(table) and ("document" not in table or len(set(_as_strings(table["document"]))) < 2)


def _has_positions(table: pd.DataFrame) -> bool:
    """A survey's `position` may be a job title."""
    return (
        "position" in table and pd.to_numeric(_as_strings(table["position"]), errors="coerce").notna().any()
    )


def _fault_in_order(table: pd.DataFrame) -> str:
    places = pd.to_numeric(_as_strings(table["position"]), errors="coerce")
    if unplaced := (~np.isfinite(places)).sum():
        return _NO_ORDER.format(f"is no number in {unplaced:,} of {len(table):,} rows")
    if (table["text"].groupby(places).nunique() > 1).any():
        return _NO_ORDER.format("is the same for different premises")
    return ""


def _as_strings(cells: pd.Series) -> pd.Series:
    """A column of whole numbers with a gap holds floats."""
    return tidy(cells.astype(object).map(lambda cell: str(cell).removesuffix(".0"), na_action="ignore"))


def _agreed(values: np.ndarray) -> str | None:
    known = {value for value in values if isinstance(value, str) and value.strip()}
    return known.pop() if len(known) == 1 else None
