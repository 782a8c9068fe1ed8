"""An `Analysis` in reading order: groups, general points and key points. Also as plain text."""

import textwrap
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.groups import shared_group_numbers
from kpa_lib.views.labels import UNKNOWN, line, plural, speaker_name

_WIDTH = 100  # Characters in a line of plain text.
SHORT_CHARACTERS, _SHORT_NOTES, _SHORT_POINTS_PER_GROUP = 300, 5, 4  # For an outline with a limit.


@dataclass(frozen=True)
class Point:
    id: Any
    text: str
    count: int
    share: float
    details: str  # Who makes the point and in how many documents, as far as that is known.
    parent: str
    group: str


class Section(NamedTuple):
    label: str
    size: int
    points: list[Point]


class Outline(NamedTuple):
    sections: list[Section]
    notes: list[str]
    omitted: str  # What a limit left out, in words.


def points(result: Analysis, width: int | None = None) -> list[Point]:
    """The rows of `key_points`, ready to show."""
    shown = []
    for row in result.key_points.to_dict("records"):
        documents = plural(row["documents"], "document") if "documents" in row else ""
        details = ", ".join(filter(None, [line(speaker_name(row.get("speaker")), width), documents]))
        text, parent = line(row["text"], width), line(row.get("parent"), width)
        group = line(_label(row, result.settings["by"]), width)
        shown.append(Point(row["key_point_id"], text, row["count"], row["share"], details, parent, group))
    return shown


def outline(result: Analysis, limit: int | None = None) -> Outline:
    """Every group with its key points. With a `limit`, about that many key points from the first groups."""
    by, width = result.settings["by"], SHORT_CHARACTERS if limit else None
    premise_group, point_group = shared_group_numbers(result.matches, result.key_points, by)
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
        shown = sorted(sections, key=lambda section: not section.points)
        shown = shown[: max(1, limit // _SHORT_POINTS_PER_GROUP)]
        shown_notes = notes[:_SHORT_NOTES]
        if len(result.key_points) > limit:
            each = limit // sum(bool(section.points) for section in shown)
    shown = [Section(section.label, section.size, _by_parent(section.points[:each])) for section in shown]
    left = {
        "key point": len(result.key_points) - sum(len(section.points) for section in shown),
        "group": len(sections) - len(shown),
        "note": len(notes) - len(shown_notes),
    }
    return Outline(shown, shown_notes, ", ".join(plural(n, noun) for noun, n in left.items() if n))


def as_text(result: Analysis, limit: int | None = 30) -> str:
    """Each group's key points with their count and share: at most `limit` of them, or all with `None`."""
    shown = outline(result, limit)
    lines = [headline(result)]
    for section in shown.sections:
        lines += ["", f"{section.label} ({plural(section.size, 'premise')})"] if section.label else [""]
        for parent, points in groupby(section.points, lambda point: point.parent):
            if parent:
                lines.append(_wrapped("  ", parent))
            for point in points:
                text = f"{point.text} [{point.details}]" if point.details else point.text
                lines.append(_wrapped(f"{point.count:>6,} {point.share:>4.0%}  {'- ' * bool(parent)}", text))
        if not section.points:
            lines.append("  No key points.")
    if shown.notes:
        lines += ["", *(_wrapped("Note: ", note) for note in shown.notes)]
    if shown.omitted:
        lines += ["", f"Not shown: {shown.omitted}. See .key_points and .settings."]
    return "\n".join(lines)


def headline(result: Analysis) -> str:
    """The size of the result, in a sentence."""
    documents = result.matches["document"].nunique() if "document" in result.matches else 0
    found, premises = plural(len(result.key_points), "key point"), plural(len(result.matches), "premise")
    where = f" in {plural(documents, 'document')}" if documents else ""
    return f"{found}, covering {result.coverage:.0%} of {premises}{where}."


def settings(result: Analysis) -> dict[str, str]:
    """The settings in words, apart from the notes."""
    shown = {name: value for name, value in result.settings.items() if name != "notes"}
    shown["supplied"] = plural(len(shown.get("supplied", [])), "key point")
    shown |= {name: ", ".join(map(str, value)) for name, value in shown.items() if isinstance(value, list)}
    return {name: line(value) or "none" for name, value in shown.items()}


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


def _wrapped(lead: str, text: str) -> str:
    indent = " " * len(lead)
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=indent, break_on_hyphens=False)
