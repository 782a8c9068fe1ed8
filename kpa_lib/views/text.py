"""An `Analysis` as plain text."""

import textwrap
from itertools import groupby

from kpa_lib.analysis import Analysis
from kpa_lib.views.labels import plural
from kpa_lib.views.outline import headline, outline

_WIDTH = 100  # Characters in a line.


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


def _wrapped(lead: str, text: str) -> str:
    indent = " " * len(lead)
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=indent, break_on_hyphens=False)
