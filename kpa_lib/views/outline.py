"""An `Analysis` in reading order: groups, headings and key points. Also as plain text."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis, brief_order
from kpa_lib.analysis.cases import documents_by_speaker
from kpa_lib.analysis.citations import citation
from kpa_lib.analysis.groups import shared_group_numbers
from kpa_lib.views.brief import headed
from kpa_lib.views.labels import UNKNOWN, line, missing, plural, speaker_name
from kpa_lib.views.units import Units

_WIDTH = 100  # Characters in a line of plain text.
SHORT_CHARACTERS, _SHORT_NOTES, _SHORT_POINTS_PER_GROUP = 300, 5, 4  # For an outline with a limit.
_LONGEST_BRIEF_POINT = 1000
_MOST_VOICES = 6


@dataclass(frozen=True)
class Point:
    id: Any
    text: str
    count: int
    share: float
    details: str  # Who makes the point, and in how many documents each.
    parent: str
    group: str
    speaker: str
    paragraph: str  # In a brief, such as "§ 41".
    cases: tuple[int, int] | None  # Its documents and its group's, if the group has several.

    @property
    def size(self) -> tuple[int, float]:
        """What it is ranked by, as a number and a share: documents if there are several, or else premises."""
        return (self.cases[0], self.cases[0] / self.cases[1]) if self.cases else (self.count, self.share)


class Part(NamedTuple):
    """A complaint, a separate opinion or a general point, with the key points under it."""

    heading: str
    points: list[Point]


class Section(NamedTuple):
    label: str
    size: int
    parts: list[Part]
    is_brief: bool

    @property
    def extent(self) -> str:
        """Its documents, if key points are counted in those, and its premises."""
        cases = next((point.cases for point in self.points if point.cases), None)
        return f"{plural(cases[1], 'document') + ', ' if cases else ''}{plural(self.size, 'premise')}"

    @property
    def points(self) -> list[Point]:
        return [point for part in self.parts for point in part.points]


class Outline(NamedTuple):
    sections: list[Section]
    notes: list[str]
    omitted: str  # What a limit left out, in words.


def points(result: Analysis, width: int | None = None) -> list[Point]:
    """The rows of `key_points`, ready to show."""
    shown, sizes, voices = [], _documents_of_groups(result), _voices(result)
    for row, size in zip(result.key_points.to_dict("records"), sizes, strict=True):
        speaker, paragraph = line(speaker_name(row.get("speaker")), width), line(row.get("paragraph"), width)
        paragraph = f"§ {paragraph}" if paragraph and not missing(row.get("brief_order")) else ""
        cases = (row["documents"], size) if size > 1 else None
        details = ", ".join(filter(None, [speaker, paragraph]))
        details = line(voices.get(row["key_point_id"]), width) if cases else details
        longest = width if missing(row.get("brief_order")) else width and _LONGEST_BRIEF_POINT
        text, parent = line(row["text"], longest), line(row.get("parent"), width)
        group = line(_label(row, result.settings["by"]), width)
        counted = row["key_point_id"], text, row["count"], row["share"]
        shown.append(Point(*counted, details, parent, group, speaker, paragraph, cases))
    return shown


def _documents_of_groups(result: Analysis) -> list[int]:
    """For each key point, how many documents its group has."""
    if "documents" not in result.key_points:
        return [1] * len(result.key_points)
    return Units.of(result, "case").sizes(np.zeros(len(result.matches), int), 1)[:, 0].tolist()


def _voices(result: Analysis) -> dict[Any, str]:
    """Each speaker's own number of documents, such as "Government in 11, Court in 4"."""
    if "documents" not in result.key_points or "speaker" in result.settings["by"]:
        return {}
    own = documents_by_speaker(result._statements).groupby("key_point_id").head(_MOST_VOICES)
    said = [f"{speaker_name(who)} in {number:,}" for who, number in own[["speaker", "documents"]].to_numpy()]
    return pd.Series(said, own["key_point_id"], object).groupby(level=0).agg(", ".join).to_dict()


def outline(result: Analysis, limit: int | None = None) -> Outline:
    """Every group with its key points. With a `limit`, about that many key points from the first groups.

    A brief is shown whole or not at all.
    """
    by, width = result.settings["by"], SHORT_CHARACTERS if limit else None
    premise_group, point_group = shared_group_numbers(result.matches, result.key_points, by)
    premises, members = (pd.Series(group).groupby(group).indices for group in (premise_group, point_group))
    all_points, in_brief = points(result, width), brief_order(result.key_points).notna().to_numpy()
    notes = [line(note, width) for note in result.settings.get("notes", [])]

    def section(group: int, most: int | None) -> Section:
        rows, own = result.matches.iloc[premises.get(group, [])], members.get(group, [])
        ranked = [all_points[row] for row in own]
        if not in_brief[own].any():
            label = ranked[0].group if ranked else line(_label(rows[by].iloc[0], by), width)
            parts = groupby(_by_parent(ranked[:most]), lambda point: point.parent)
            return Section(label, len(rows), [Part(parent, list(under)) for parent, under in parts], False)
        known, headings = {point.id: point for point in ranked}, headed(result.key_points.iloc[own], rows)
        first = rows[rows["key_point_id"].notna()].iloc[0]
        label = " · ".join(filter(None, [citation(first), _label(first, [c for c in by if c != "document"])]))
        headed_points = [Part(heading, [known[one] for one in ids]) for heading, ids in headings]
        return Section(line(label, width), len(rows), headed_points, True)

    groups = chosen = [*premises, *(group for group in members if group not in premises)]
    shown_notes, each = notes, None
    if limit:
        chosen = sorted(groups, key=lambda group: group not in members)
        chosen, shown_notes = chosen[: max(1, limit // _SHORT_POINTS_PER_GROUP)], notes[:_SHORT_NOTES]
        if in_brief.any():
            totals = accumulate(len(members.get(group, [])) for group in chosen)
            chosen, each = chosen[: max(1, sum(total <= limit for total in totals))], limit
        elif len(result.key_points) > limit:
            each = limit // sum(group in members for group in chosen)
    shown = [section(group, each) for group in chosen]
    left = {
        "key point": len(result.key_points) - sum(len(section.points) for section in shown),
        "group": len(groups) - len(shown),
        "note": len(notes) - len(shown_notes),
    }
    return Outline(shown, shown_notes, ", ".join(plural(n, noun) for noun, n in left.items() if n))


def as_text(result: Analysis, limit: int | None = 30) -> str:
    """Each group's key points with their count and share, or its brief: about `limit` key points, or all."""
    shown = outline(result, limit)
    lines = [headline(result)]
    for section in shown.sections:
        lines += ["", f"{section.label} ({section.extent})"] if section.label else [""]
        lines += _brief_lines(section) if section.is_brief else _ranked_lines(section)
        if not section.points:
            lines.append("  No key points.")
    if shown.notes:
        lines += ["", *(_wrapped("Note: ", note) for note in shown.notes)]
    if shown.omitted:
        lines += ["", f"Not shown: {shown.omitted}. See .key_points and .settings."]
    return "\n".join(lines)


def _ranked_lines(section: Section) -> Iterator[str]:
    if any(point.cases for point in section.points):
        yield "  Documents"
    for parent, under in section.parts:
        if parent and under[0].text != parent:
            yield _wrapped("  ", parent)
        for point in under:
            text = f"{point.text} [{point.details}]" if point.details else point.text
            indent = "- " * (parent not in ("", point.text))
            yield _wrapped("{:>6,} {:>4.0%}  {}".format(*point.size, indent), text)


def _brief_lines(section: Section) -> Iterator[str]:
    """A key point's line has its paragraph first, and in brackets its premises, if it has several."""
    width = max(len(point.paragraph) for point in section.points)
    for heading, under in section.parts:
        yield from ["", _wrapped("", heading)] if heading else [""]
        for speaker, run in groupby(under, lambda point: point.speaker):
            if speaker not in ("", "Judge"):
                yield _wrapped("  ", speaker)
            for point in run:
                text = point.text if point.count == 1 else f"{point.text} [{point.count:,} premises]"
                yield _wrapped(f"    {point.paragraph:<{width}}  " if width else "    - ", text)


def headline(result: Analysis) -> str:
    """The size of the result, in a sentence."""
    documents = result.matches["document"].nunique() if "document" in result.matches else 0
    found, premises = plural(len(result.key_points), "key point"), plural(len(result.matches), "premise")
    where = f" in {plural(documents, 'document')}" if documents else ""
    return f"{found}, covering {result.coverage:.0%} of {premises}{where}."


def settings(result: Analysis) -> dict[str, str]:
    """The settings in words, apart from the notes."""
    shown = {name: value for name, value in result.settings.items() if name not in ("notes", "wordings")}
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
    """Key points with one parent stand together, behind it if it is one of them.

    They rank by their premises in all, or by the documents of the commonest: documents do not add up.
    """
    totals: Counter[str] = Counter()
    for point in ranked:
        total = totals[point.parent]
        totals[point.parent] = max(total, point.size[0]) if point.cases else total + point.count
    if not any(totals):
        return ranked
    return sorted(
        ranked, key=lambda p: (-(totals[p.parent] if p.parent else p.size[0]), p.parent, p.text != p.parent)
    )


def _wrapped(lead: str, text: str) -> str:
    indent = " " * len(lead)
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=indent, break_on_hyphens=False)
