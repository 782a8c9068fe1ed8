"""Plots of what goes into an analysis, and of how well it scores. Each returns a matplotlib `Figure`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kpa_lib.views.labels import COLOURS, GREY, UNKNOWN, line

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_NODES = 2_000
_MAX_LEGEND_LABELS, _MAX_TICK_LABELS = 12, 50  # More would not be legible.
_MARKERS = "o^DvP"  # The next is taken when the colours run out.
_PERPLEXITY = 30  # scikit-learn's default for t-SNE.


def plot_tsne(
    vectors: ArrayLike, labels: Any = None, marked: int | None = None, *, axes: "Axes | None" = None
) -> "Figure":
    """Vectors in two dimensions, coloured by `labels` (-1 is noise), with a square on the row `marked`.

    Equal vectors share a place. To put several side by side, pass each its own `axes`.
    """
    from kpa_lib.views import canvas

    x, y = _tsne(np.asarray(vectors, np.float32)).T
    labels = pd.Series([0] * len(x) if labels is None else list(labels), dtype=object)
    if len(labels) != len(x):
        raise ValueError(f"There are {len(x)} vectors, but {len(labels)} labels.")
    axes = canvas.without_ticks(axes or canvas.chart(size=(5.2, 4.6))[1])
    size, dots = float(np.clip(6000 / len(x), 6, 36)), {}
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
        dots["Marked premise"] = axes.scatter(
            x[marked], y[marked], s=150, c="none", marker="s", edgecolors=canvas.INK
        )
    if dots:
        canvas.legend(axes, list(dots.values()), list(dots), 4 if max(map(len, dots)) < 16 else 2, below=True)
    return axes.figure.figure


def plot_premises_per_judgment(premises: pd.DataFrame, schedule: Mapping[int, int]) -> "Figure":
    """Each document's number of premises. `schedule` maps a least size to a number of key points."""
    from kpa_lib.views import canvas

    if "document" not in premises:
        raise ValueError(f"The premises need a 'document' column. Their columns are {list(premises)}.")
    sizes = premises.groupby("document").size()
    figure, axes = canvas.chart("Judgment", "Premises", (8, 3.6))
    axes.bar(range(len(sizes)), sizes, 0.7, color=COLOURS[0])
    named = range(0, len(sizes), -(-len(sizes) // _MAX_TICK_LABELS))
    axes.set_xticks(named, [canvas.plain(sizes.index[n], 24) for n in named], rotation=90 * (len(sizes) > 5))
    axes.margins(x=0.01)
    edges = [*sorted(schedule), max(sizes.max() * 1.05, max(schedule, default=0) * 1.25)]
    for low, high in zip(sorted(schedule), edges[1:], strict=True):
        if low:
            axes.axhline(low, color=canvas.SOFT, linewidth=0.8, linestyle="--")
        place = (1.01, (low + high) / 2, f"{schedule[low]} key points")
        axes.text(*place, transform=axes.get_yaxis_transform(), va="center", size=canvas.SMALL)
    axes.set_ylim(0, edges[-1])
    return figure


def plot_graph(graph: "nx.Graph", marked: Mapping[int, str] | Sequence[int] = ()) -> "Figure":
    """A similarity graph, with the `marked` nodes numbered in order. Their texts, if given, go below."""
    import networkx as nx

    from kpa_lib.views import canvas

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


def plot_calibration(bins: pd.DataFrame | Mapping[str, pd.DataFrame]) -> "Figure":
    """The table of `evaluation.calibration_bins`, or a dict of several. A dot's area follows its count."""
    from kpa_lib.views import canvas

    figure, axes = canvas.chart("Predicted probability", "Share of pairs that match", (4.4, 4.4))
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.8, linestyle="--")
    for table, colour in _curves(axes, bins, "probability", "observed"):
        areas = 8 + 220 * table["count"] / table["count"].sum()
        axes.scatter(table["probability"], table["observed"], areas, colour, linewidths=0, clip_on=False)
    return figure


def plot_precision_coverage(
    curves: pd.DataFrame | Mapping[str, pd.DataFrame], measure: str = "precision"
) -> "Figure":
    """The table of `evaluation.precision_coverage`, or a dict of several. `measure` names its column."""
    from kpa_lib.views import canvas

    label = "Precision" if measure == "precision" else f"Precision ({measure})"
    figure, axes = canvas.chart("Coverage", label)
    _curves(axes, curves, "coverage", measure)
    return figure


def _curves(axes: "Axes", tables: Any, x: str, y: str) -> list[tuple[pd.DataFrame, str]]:
    """A line for each table on axes from 0 to 1. Returns the tables with their colours."""
    from kpa_lib.views import canvas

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
    distinct, rows = np.unique(vectors.round(5), axis=0, return_inverse=True)  # Copies can crash t-SNE.
    if len(distinct) <= 3:  # They lie in a plane already.
        left, lengths, _ = np.linalg.svd(distinct - distinct.mean(axis=0), full_matrices=False)
        return np.pad(left * lengths, ((0, 0), (0, 1)))[rows.ravel(), :2]
    perplexity = min(_PERPLEXITY, (len(distinct) - 1) / 3)
    return TSNE(perplexity=perplexity, init="pca", random_state=0).fit_transform(distinct)[rows.ravel()]
