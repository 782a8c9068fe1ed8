"""From a table of premises to the groups that a method sees, and from its findings back to the rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kpa_lib.methods.base import Finding, Group
from kpa_lib.sources.premises import tidy


@dataclass(frozen=True)
class Part:
    """A group, and where its texts stand in the table."""

    group: Group
    members: np.ndarray
    rows: np.ndarray  # The members that are not blank.
    positions: np.ndarray  # Where each of those rows' text stands in the group.


def split(table: pd.DataFrame, numbers: np.ndarray, limit: int | None = None) -> list[Part]:
    """A part for each group number that has any text."""
    texts = tidy(table["text"]).to_numpy()
    speakers, topics = (
        table[column].to_numpy(object) if column in table else np.full(len(table), None)
        for column in ("speaker", "topic")
    )
    parts = []
    for _, members in sorted(table.groupby(numbers).indices.items()):
        if len(rows := members[texts[members] != ""]):
            distinct, positions, weights = np.unique(texts[rows], return_inverse=True, return_counts=True)
            copies = np.split(rows[np.argsort(positions, kind="stable")], np.cumsum(weights)[:-1])
            who = [_agreed(speakers[same]) for same in copies]
            group = Group(list(distinct), weights, who, _agreed(topics[rows]), limit)
            parts.append(Part(group, members, rows, positions))
    return parts


def gather(
    table: pd.DataFrame, parts: list[Part], findings: list[Finding]
) -> tuple[pd.DataFrame, list[np.ndarray]]:
    """All groups' key points in one table, with equal ones of a group merged, and the row that each went to.

    In the table, `row` is a row of the key point's group and `source` that of its premise, or -1.
    """
    ids = table["premise_id"].tolist()
    points: list[tuple[Any, ...]] = []
    places = []
    for part, finding in zip(parts, findings, strict=True):
        place: dict[str, int] = {}
        for point in finding.key_points:
            if place.setdefault(point.text, len(points)) == len(points):
                source, speaker = -1, point.speaker
                if point.source is not None:
                    source = min(part.rows[part.positions == point.source], key=lambda row: str(ids[row]))
                    speaker = speaker or part.group.speakers[point.source]
                points.append((part.members[0], source, point.text, speaker, point.parent, point.supplied))
        places.append(np.array([place[point.text] for point in finding.key_points], int))
    types = {"row": int, "source": int, "text": "str", "speaker": "str", "parent": "str", "supplied": bool}
    return pd.DataFrame(points, columns=list(types)).astype(types), places


def spread(
    size: int, parts: list[Part], findings: list[Finding], places: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Each input row's nearest key point, as a place or -1, and its score."""
    target, scores = np.full(size, -1), np.full(size, np.nan)
    for part, finding, place in zip(parts, findings, places, strict=True):
        target[part.rows] = np.append(place, -1)[finding.nearest][part.positions]
        scores[part.rows] = finding.scores[part.positions]
    return target, np.where(target >= 0, scores.round(6), np.nan)


def take(ids: pd.Series, positions: np.ndarray) -> Any:
    """The ids at `positions`, missing at -1, without turning whole numbers into floats."""
    values = ids.convert_dtypes() if pd.api.types.is_integer_dtype(ids) else ids
    return values.array.take(positions, allow_fill=True)


def _agreed(values: np.ndarray) -> str | None:
    known = {value for value in values if isinstance(value, str) and value.strip()}
    return known.pop() if len(known) == 1 else None
