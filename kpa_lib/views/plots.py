"""Plots, one to a function. Each returns a matplotlib `Figure`: show it, change it or call `savefig`."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.views.diagnostics import (
    plot_calibration,
    plot_graph,
    plot_precision_coverage,
    plot_premises_per_judgment,
    plot_tsne,
)
from kpa_lib.views.labels import COLOURS, line, speaker_bands, speaker_name
from kpa_lib.views.outline import Point, points
from kpa_lib.views.subsets import breakdown, contrast

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = [
    "plot_breakdown",
    "plot_calibration",
    "plot_contrast",
    "plot_graph",
    "plot_key_points",
    "plot_precision_coverage",
    "plot_premises_per_judgment",
    "plot_tsne",
]

MAX_ROWS, MAX_COLUMNS = 100, 45
_WHITE_TEXT_ABOVE = 0.65  # Cells above this share of the largest value are too dark for black text.


def plot_key_points(result: Analysis, top: int = 12) -> "Figure":
    """The `top` key points with most premises, as bars split by the premises' speakers."""
    from kpa_lib.views import canvas

    shown = _top(result, top)
    figure, axes = canvas.point_chart(shown, "Premises")
    bands, colours = speaker_bands(result.matches)
    ends, bars = np.zeros(len(shown), int), {}
    for name, colour in colours.items():
        counted = result.matches["key_point_id"][bands == name].value_counts()
        counts = np.array([counted.get(point.id, 0) for point in shown], int)
        if counts.any():
            bars[name] = axes.barh(range(len(shown)), counts, 0.5, ends, color=colour, edgecolor="white")
            ends = ends + counts
    for row, n in enumerate(ends):
        axes.annotate(f"{n:,}", (n, row), (4, 0), textcoords="offset points", va="center", size=canvas.SMALL)
    axes.set_xlim(0, max(ends.max(initial=0), 1) * 1.1)
    axes.locator_params(axis="x", integer=True, nbins=6)
    if any(bars):
        canvas.legend(axes, list(bars.values()), list(bars), min(len(bars), 6))
    canvas.footnote(figure, _notes(result, len(shown)))
    return figure


def plot_breakdown(result: Analysis, column: str, top: int = 12, *, share: bool = False) -> "Figure":
    """`breakdown` for the `top` key points, as a shaded table."""
    from kpa_lib.views import canvas

    shown, table = _top(result, top), breakdown(result, column, share=share)
    if table.shape[1] > MAX_COLUMNS:
        raise ValueError(
            f"{column!r} has {table.shape[1]:,} values, and a plot has room for {MAX_COLUMNS}. "
            "Put them in broader classes, or use the table that breakdown returns."
        )
    table = table.set_axis(result.key_points["key_point_id"]).loc[[point.id for point in shown]]
    names = [canvas.plain((speaker_name if column == "speaker" else line)(name), 28) for name in table]
    measure = "Share of the premises of each" if share else "Premises by"
    step = 0.8 if len(names) <= 6 else 0.36
    figure, axes = canvas.point_chart(shown, f"{measure} {column}", 4.6 + step * max(len(names), 3))
    cells = table.to_numpy(float)
    darkest = np.nanmax(cells, initial=0) or 1
    if shown:
        edges = np.arange(len(names) + 1) - 0.5, np.arange(len(shown) + 1) - 0.5
        axes.pcolormesh(*edges, cells, cmap="Blues", vmin=0, vmax=darkest * 1.15, edgecolors="white")
    for row, place in np.argwhere(cells > 0):
        value = cells[row, place]
        colour = "white" if value > _WHITE_TEXT_ABOVE * darkest else canvas.INK
        text = f"{value:.0%}" if share and value >= 0.01 else "<1%" if share else f"{value:,.0f}"
        axes.text(place, row, text, ha="center", va="center", size=canvas.SMALL, color=colour)
    slanted = max(map(len, names)) > 15 * step
    axes.set_xticks(range(len(names)), names, rotation=40 * slanted, ha="right" if slanted else "center")
    axes.tick_params(axis="x", length=0)
    axes.spines["bottom"].set_visible(False)
    canvas.footnote(figure, _notes(result, len(shown)))
    return figure


def plot_contrast(result: Analysis, column: str, a: Any, b: Any, top: int = 12) -> "Figure":
    """`contrast` for the `top` key points on which the subsets differ most, with the 95% intervals."""
    from kpa_lib.views import canvas

    table = contrast(result, column, a, b)
    table = table.loc[table["difference"].abs().nlargest(_checked_top(top)).index.sort_values()]
    known = {point.id: point for point in points(result)}
    shown = [known[key] for key in table["key_point_id"]]
    figure, axes = canvas.point_chart(shown, "Difference in share of premises (percentage points)")
    palette = speaker_bands(result.matches)[1] if column == "speaker" else {}
    dots, names = [], []
    more_in_a = table["difference"] >= 0
    for side, rows, default in ((b, ~more_in_a, COLOURS[1]), (a, more_in_a, COLOURS[0])):
        values = side if pd.api.types.is_list_like(side) else [side]
        name = ", ".join(map(speaker_name if column == "speaker" else line, values))
        colour, part = palette.get(name, default), 100 * table.loc[rows, ["difference", "low", "high"]]
        axes.hlines(np.flatnonzero(rows), part["low"], part["high"], colour, linewidth=1.4)
        dots.append(axes.scatter(part["difference"], np.flatnonzero(rows), 26, color=colour, zorder=3))
        names.append(f"More often: {name}")
    axes.axvline(0, color=canvas.SOFT, linewidth=0.8)
    axes.grid(axis="x", color=canvas.RULE)
    canvas.legend(axes, dots, names, 2)
    canvas.footnote(figure, ["Lines are 95% intervals.", *_notes(result, len(shown), "most different")])
    return figure


def _checked_top(top: int) -> int:
    if not 1 <= top <= MAX_ROWS:
        raise ValueError(f"top must be between 1 and {MAX_ROWS}, not {top!r}.")
    return top


def _top(result: Analysis, top: int) -> list[Point]:
    return sorted(points(result), key=lambda point: -point.count)[: _checked_top(top)]


def _notes(result: Analysis, shown: int, which: str = "most frequent") -> list[str]:
    total, notes = len(result.key_points), result.settings.get("notes", [])
    return [f"The {shown} {which} of {total:,} key points."] * (shown < total) + notes
