"""An `Analysis` in reading order: groups, general points and key points."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.groups import shared_group_numbers
from kpa_lib.views.labels import UNKNOWN, line, plural, speaker_name


@dataclass(frozen=True)
class Point:
    id: Any
    text: str
    count: int
    share: float
    speaker: str
    documents: str
    parent: str
    group: str

    @property
    def details(self) -> str:
        """Who makes the point and in how many documents, as far as that is known."""
        return ", ".join(filter(None, [self.speaker, self.documents]))


@dataclass(frozen=True)
class Section:
    label: str
    size: int
    points: list[Point]


@dataclass(frozen=True)
class Outline:
    sections: list[Section]
    notes: list[str]
    omitted: str
    """What a limit left out, in words."""


def groups(result: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """The number of each premise's group, and of each key point's."""
    return shared_group_numbers(result.matches, result.key_points, result.settings["by"])


def points(result: Analysis, width: int | None = None) -> list[Point]:
    """The rows of `key_points`, ready to show."""
    by = result.settings["by"]
    return [
        Point(
            row["key_point_id"],
            line(row["text"], width),
            row["count"],
            row["share"],
            line(speaker_name(row.get("speaker")), width),
            plural(row["documents"], "document") if "documents" in row else "",
            line(row.get("parent"), width),
            line(_label(row, by), width),
        )
        for row in result.key_points.to_dict("records")
    ]


def outline(result: Analysis, limit: int | None = None) -> Outline:
    """Every group with its key points. With a `limit`, about that many key points from the first groups."""
    by, width = result.settings["by"], 300 if limit else None
    premise_group, point_group = groups(result)
    members: dict[int, list[Point]] = {}
    for number, point in zip(point_group, points(result, width), strict=True):
        members.setdefault(number, []).append(point)
    numbers, firsts, sizes = np.unique(premise_group, return_index=True, return_counts=True)
    sections = [
        Section(line(_label(result.matches[by].iloc[first], by), width), int(count), members.pop(group, []))
        for group, first, count in zip(numbers, firsts, sizes, strict=True)
    ]
    sections += [Section(rest[0].group, 0, rest) for rest in members.values()]
    notes = [line(note, width) for note in result.settings.get("notes", [])]

    shown, shown_notes, each = sections, notes, None
    if limit:
        shown = sorted(sections, key=lambda section: not section.points)[: max(1, limit // 4)]
        shown_notes = notes[:5]
        if len(result.key_points) > limit:
            each = limit // sum(bool(section.points) for section in shown)
    shown = [Section(section.label, section.size, _by_parent(section.points[:each])) for section in shown]
    left = {
        "key point": len(result.key_points) - sum(len(section.points) for section in shown),
        "group": len(sections) - len(shown),
        "note": len(notes) - len(shown_notes),
    }
    return Outline(shown, shown_notes, ", ".join(plural(n, noun) for noun, n in left.items() if n))


def headline(result: Analysis) -> str:
    """The size of the result, in a sentence."""
    matches = result.matches
    documents = matches["document"].nunique() if "document" in matches else 0
    return (
        f"{plural(len(result.key_points), 'key point')}, covering {result.coverage:.0%} of "
        f"{plural(len(matches), 'premise')}{' in ' + plural(documents, 'document') if documents else ''}."
    )


def settings(result: Analysis) -> dict[str, str]:
    """The settings in words, apart from the notes."""
    shown = {name: value for name, value in result.settings.items() if name != "notes"}
    shown["supplied"] = plural(len(shown.get("supplied", [])), "key point")
    return {
        name: line(", ".join(map(str, value)) if isinstance(value, list) else value) or "none"
        for name, value in shown.items()
    }


def _label(row: Any, by: list[str]) -> str:
    """A group's name. A bare number, such as a stance, gets its column's name."""
    parts = []
    for column in by:
        value = (speaker_name if column == "speaker" else line)(row[column]) or UNKNOWN
        bare = value == UNKNOWN or value.lstrip("-").isdigit()
        parts.append(f"{column}: {value}" if bare else value)
    return " · ".join(parts)


def _by_parent(ranked: list[Point]) -> list[Point]:
    """Key points with one parent stand together, and rank by their total."""
    totals: Counter[str] = Counter()
    for point in ranked:
        totals[point.parent] += point.count
    if not any(totals):
        return ranked
    return sorted(ranked, key=lambda p: (-(totals[p.parent] if p.parent else p.count), p.parent))
