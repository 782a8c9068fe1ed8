"""Plots, one to a function. Each returns a matplotlib `Figure`: show it, change it or call `savefig`."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from kpa_lib.analysis import Analysis
from kpa_lib.views import canvas
from kpa_lib.views.labels import COLOURS, GREY, UNKNOWN, line, speaker_bands, speaker_name
from kpa_lib.views.outline import Point, points
from kpa_lib.views.subsets import breakdown, contrast
from kpa_lib.views.units import Units

MAX_ROWS, MAX_COLUMNS, MAX_NODES = 100, 45, 2_000
_BAR_HEIGHT, _BARS_HEIGHT = 0.5, 0.8  # Of one bar, and of a key point's bars side by side, in rows.
_WHITE_TEXT_ABOVE = 0.65  # Cells above this share of the largest value are too dark for black text.
_MAX_LEGEND_LABELS, _MAX_TICK_LABELS = 12, 50  # More would not be legible.
_MARKERS = "o^DvP"  # The next is taken when the colours run out.
_PERPLEXITY = 30  # scikit-learn's default for t-SNE.
_COPY_DECIMALS = 5  # Vectors that agree this far count as equal. Copies can crash t-SNE.
_TOTAL_DOT_AREA, _DOT_AREAS = 6000, (6, 36)  # In square points: all dots share the first, within the second.
_LEAST_BIN_AREA, _TOTAL_BIN_AREA = 8, 220  # Likewise for the dots of a calibration plot.
_LABEL_INCHES, _WIDE_INCHES, _NARROW_INCHES, _MAX_WIDE_COLUMNS = 4.6, 0.8, 0.36, 6  # A breakdown's columns.
_COLUMN_CHARACTERS, _DOCUMENT_CHARACTERS, _SHORT_LEGEND_CHARACTERS = 28, 24, 16
_LEVEL_CHARACTERS_PER_INCH, _MAX_LEVEL_DOCUMENTS = 15, 5  # Beyond these, tick labels are turned.


def plot_key_points(result: Analysis, top: int = 12, *, unit: str = "premise") -> Figure:
    """The `top` key points with most premises or cases, as bars for each speaker.

    Premises add up, so their bars are stacked. A case can count for several speakers, so these are not.
    """
    units, everyone = Units.of(result, unit), np.zeros(len(result.matches), int)
    shown, rows = _top(result, top, unit)
    figure, axes = canvas.point_chart(shown, "Cases" if unit == "case" else "Premises")
    bands, colours = speaker_bands(result.matches)
    counts = units.counts(pd.Index(list(colours)).get_indexer(bands), len(colours))[rows]
    if unit == "case":
        voices, turns = (counts > 0).sum(axis=1, keepdims=True).clip(1), (counts > 0).cumsum(axis=1)
        height = np.minimum(_BAR_HEIGHT, _BARS_HEIGHT / voices.max(initial=1))
        offsets, starts = (turns - (voices + 1) / 2) * height, 0 * counts
    else:
        height, offsets, starts = _BAR_HEIGHT, 0 * counts, counts.cumsum(axis=1) - counts
    places = np.arange(len(shown))[:, None] + offsets
    bars = {
        name: axes.barh(places[:, n], counts[:, n], height, starts[:, n], color=colour, edgecolor="white")
        for n, (name, colour) in enumerate(colours.items())
        if counts[:, n].any()
    }
    ends = (starts + counts).max(axis=1, initial=0)
    for row, total in enumerate(units.counts(everyone, 1)[rows, 0]):
        label = f"{total:,} in all" if total > ends[row] else f"{total:,}"
        axes.annotate(
            label, (ends[row], row), (4, 0), textcoords="offset points", va="center", size=canvas.SMALL
        )
    axes.set_xlim(0, max(ends.max(initial=0), 1) * (1.25 if unit == "case" else 1.1))
    axes.locator_params(axis="x", integer=True, nbins=6)
    if any(bars):
        canvas.legend(axes, list(bars.values()), list(bars), min(len(bars), 6))
    canvas.footnote(figure, _notes(result, len(shown)))
    return figure


def plot_breakdown(
    result: Analysis, column: str, top: int = 12, *, share: bool = False, unit: str = "premise"
) -> Figure:
    """`breakdown` for the `top` key points, as a shaded table."""
    table, (shown, rows) = breakdown(result, column, share=share, unit=unit), _top(result, top, unit)
    if table.shape[1] > MAX_COLUMNS:
        raise ValueError(
            f"{column!r} has {table.shape[1]:,} values, and a plot has room for {MAX_COLUMNS}. "
            "Put them in broader classes, or use the table that breakdown returns."
        )
    table = table.iloc[rows]
    name_of = speaker_name if column == "speaker" else line
    names = [canvas.plain(name_of(value), _COLUMN_CHARACTERS) for value in table]
    measure = f"Share of the {unit}s of each" if share else f"{unit.title()}s by"
    step = _WIDE_INCHES if len(names) <= _MAX_WIDE_COLUMNS else _NARROW_INCHES
    figure, axes = canvas.point_chart(shown, f"{measure} {column}", _LABEL_INCHES + step * max(len(names), 3))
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
    slanted = max(map(len, names)) > _LEVEL_CHARACTERS_PER_INCH * step
    axes.set_xticks(range(len(names)), names, rotation=40 * slanted, ha="right" if slanted else "center")
    axes.tick_params(axis="x", length=0)
    axes.spines["bottom"].set_visible(False)
    canvas.footnote(figure, _notes(result, len(shown)))
    return figure


def plot_contrast(
    result: Analysis, column: str, a: Any, b: Any, top: int = 12, *, unit: str = "premise"
) -> Figure:
    """`contrast` for the `top` key points on which the subsets differ most, with the 95% intervals."""
    table = contrast(result, column, a, b, unit=unit)
    table = table.loc[table["difference"].abs().nlargest(_checked_top(top)).index.sort_values()]
    known = {point.id: point for point in points(result)}
    shown = [known[key] for key in table["key_point_id"]]
    figure, axes = canvas.point_chart(shown, f"Difference in share of {unit}s (percentage points)")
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


def plot_tsne(
    vectors: ArrayLike, labels: Any = None, marked: int | None = None, *, axes: Axes | None = None
) -> Figure:
    """Vectors in two dimensions, coloured by `labels` (-1 is noise), with a square on the row `marked`.

    Equal vectors share a place. To put several side by side, pass each its own `axes`.
    """
    x, y = _tsne(np.asarray(vectors, np.float32)).T
    labels = pd.Series([0] * len(x) if labels is None else list(labels), dtype=object)
    if len(labels) != len(x):
        raise ValueError(f"There are {len(x)} vectors, but {len(labels)} labels.")
    axes = canvas.without_ticks(axes or canvas.chart(size=(5.2, 4.6))[1])
    size, dots = float(np.clip(_TOTAL_DOT_AREA / len(x), *_DOT_AREAS)), {}
    codes, names = pd.factorize(labels.where(labels != -1), sort=True)
    if (codes < 0).any():
        name = "Noise" if (labels == -1).any() else UNKNOWN
        dots[name] = axes.scatter(x[codes < 0], y[codes < 0], s=size, color=GREY, marker="x", linewidths=0.8)
    for code, name in enumerate(names):
        rows, marker = codes == code, _MARKERS[code // len(COLOURS) % len(_MARKERS)]
        dot = axes.scatter(x[rows], y[rows], s=size, color=COLOURS[code % len(COLOURS)], marker=marker, lw=0)
        if len(names) <= _MAX_LEGEND_LABELS and labels.nunique(dropna=False) > 1:
            dots[f"Cluster {name}" if isinstance(name, int | np.integer) else line(name)] = dot
    if marked is not None:
        square = axes.scatter(x[marked], y[marked], s=150, c="none", marker="s", edgecolors=canvas.INK)
        dots["Marked premise"] = square
    if dots:
        columns = 4 if max(map(len, dots)) < _SHORT_LEGEND_CHARACTERS else 2
        canvas.legend(axes, list(dots.values()), list(dots), columns, below=True)
    return axes.figure.figure


def plot_premises_per_judgment(premises: pd.DataFrame, schedule: Mapping[int, int]) -> Figure:
    """Each document's number of premises. `schedule` maps a least size to a number of key points."""
    if "document" not in premises:
        raise ValueError(f"The premises need a 'document' column. Their columns are {list(premises)}.")
    sizes = premises.groupby("document").size()
    figure, axes = canvas.chart("Judgment", "Premises", (8, 3.6))
    axes.bar(range(len(sizes)), sizes, 0.7, color=COLOURS[0])
    named = range(0, len(sizes), -(-len(sizes) // _MAX_TICK_LABELS))
    names = [canvas.plain(sizes.index[n], _DOCUMENT_CHARACTERS) for n in named]
    axes.set_xticks(named, names, rotation=90 * (len(sizes) > _MAX_LEVEL_DOCUMENTS))
    axes.margins(x=0.01)
    edges = [*sorted(schedule), max(sizes.max() * 1.05, max(schedule, default=0) * 1.25)]
    for low, high in zip(sorted(schedule), edges[1:], strict=True):
        if low:
            axes.axhline(low, color=canvas.SOFT, linewidth=0.8, linestyle="--")
        place = (1.01, (low + high) / 2, f"{schedule[low]} key points")
        axes.text(*place, transform=axes.get_yaxis_transform(), va="center", size=canvas.SMALL)
    axes.set_ylim(0, edges[-1])
    return figure


def plot_graph(graph: nx.Graph, marked: Mapping[int, str] | Sequence[int] = ()) -> Figure:
    """A similarity graph, with the `marked` nodes numbered in order. Their texts, if given, go below."""
    if not 0 < len(graph) <= MAX_NODES:
        raise ValueError(f"A drawn graph needs 1 to {MAX_NODES:,} nodes, and this one has {len(graph):,}.")
    if unknown := [node for node in marked if node not in graph]:
        raise ValueError(f"The graph has no node {unknown[0]!r}.")
    figure, axes = canvas.chart(size=(6.4, 4.6))
    places = nx.forceatlas2_layout(graph, max_iter=200, weight="weight", strong_gravity=True, seed=0)
    nx.draw_networkx_edges(graph, places, ax=axes, edge_color=GREY, width=0.6, alpha=0.7)
    xs, ys = np.array(list(places.values())).T
    canvas.without_ticks(axes).scatter(xs, ys, s=22, color=COLOURS[0], linewidths=0, zorder=2)
    for number, node in enumerate(marked, 1):
        x, y = places[node]
        axes.scatter(x, y, s=170, color=COLOURS[1], edgecolors="white", zorder=3)
        axes.text(x, y, str(number), color="white", size=canvas.SMALL, ha="center", va="center_baseline")
    if isinstance(marked, Mapping):
        canvas.footnote(figure, [f"{n}. {text}" for n, text in enumerate(marked.values(), 1)], len(marked))
    return figure


def plot_calibration(bins: pd.DataFrame | Mapping[str, pd.DataFrame]) -> Figure:
    """The table of `evaluation.calibration_bins`, or a dict of several. A dot's area follows its count."""
    figure, axes = canvas.chart("Predicted probability", "Share of pairs that match", (4.4, 4.4))
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.8, linestyle="--")
    for table, colour in _curves(axes, bins, "probability", "observed"):
        areas = _LEAST_BIN_AREA + _TOTAL_BIN_AREA * table["count"] / table["count"].sum()
        axes.scatter(table["probability"], table["observed"], areas, colour, linewidths=0, clip_on=False)
    return figure


def plot_precision_coverage(
    curves: pd.DataFrame | Mapping[str, pd.DataFrame], measure: str = "precision"
) -> Figure:
    """The table of `evaluation.precision_coverage`, or a dict of several. `measure` names its column."""
    label = "Precision" if measure == "precision" else f"Precision ({measure})"
    figure, axes = canvas.chart("Coverage", label)
    _curves(axes, curves, "coverage", measure)
    return figure


def _checked_top(top: int) -> int:
    if not 1 <= top <= MAX_ROWS:
        raise ValueError(f"top must be between 1 and {MAX_ROWS}, not {top!r}.")
    return top


def _top(result: Analysis, top: int, unit: str) -> tuple[list[Point], np.ndarray]:
    """The key points with most of the unit, and their rows in `key_points`."""
    totals = Units.of(result, unit).counts(np.zeros(len(result.matches), int), 1)[:, 0]
    rows, known = np.argsort(-totals, kind="stable")[: _checked_top(top)], points(result)
    return [known[row] for row in rows], rows


def _notes(result: Analysis, shown: int, which: str = "most frequent") -> list[str]:
    total, notes = len(result.key_points), result.settings.get("notes", [])
    return [f"The {shown} {which} of {total:,} key points."] * (shown < total) + notes


def _curves(axes: Axes, tables: Any, x: str, y: str) -> list[tuple[pd.DataFrame, str]]:
    """A line for each table on axes from 0 to 1. Returns the tables with their colours."""
    tables = tables if isinstance(tables, Mapping) else {"": tables}
    drawn = [(table, COLOURS[n % len(COLOURS)]) for n, table in enumerate(tables.values())]
    lines = [axes.plot(table[x], table[y], color=colour, clip_on=False)[0] for table, colour in drawn]
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.grid(color=canvas.RULE)
    if any(tables):
        canvas.legend(axes, lines, list(tables), 2)
    return drawn


def _tsne(vectors: np.ndarray) -> np.ndarray:
    from sklearn.manifold import TSNE

    if vectors.ndim != 2 or not len(vectors) or vectors.shape[1] < 2 or not np.isfinite(vectors).all():
        raise ValueError(f"Expected a row of finite numbers for each point, but got shape {vectors.shape}.")
    distinct, rows = np.unique(vectors.round(_COPY_DECIMALS), axis=0, return_inverse=True)
    if len(distinct) <= 3:  # They lie in a plane already.
        left, lengths, _ = np.linalg.svd(distinct - distinct.mean(axis=0), full_matrices=False)
        return np.pad(left * lengths, ((0, 0), (0, 1)))[rows.ravel(), :2]
    perplexity = min(_PERPLEXITY, (len(distinct) - 1) / 3)
    return TSNE(perplexity=perplexity, init="pca", random_state=0).fit_transform(distinct)[rows.ravel()]
