"""Who says what: each key point's premises or cases, split by one of the premises' columns."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.groups import group_numbers
from kpa_lib.views.labels import UNKNOWN
from kpa_lib.views.units import Units, values_of

_QUANTILE = 0.975  # A two-sided 95% interval.
_EPSILON = 1e-15  # A smaller divisor is zero but for rounding.
_VALUES_IN_ERROR = 20


class _Share(NamedTuple):
    """One subset's share of each key point."""

    counts: np.ndarray
    share: np.ndarray
    sizes: np.ndarray  # Its units in each document that has any.
    others: float  # How many others share the average unit's document.
    residuals: np.ndarray  # Observed less expected share, by document (row) and key point (column).
    icc: np.ndarray  # The intraclass correlation: how alike the units of one document are.


def breakdown(result: Analysis, column: str, *, share: bool = False, unit: str = "premise") -> pd.DataFrame:
    """A row per key point and a column per value of `column`, holding the number of premises or of cases.

    Args:
        column: Any column of the premises, or `"year"` where they have a `date`.
        share: Divide by all the premises or cases that have the value, within the key point's group.
        unit: `"premise"`, or `"case"` for the documents in which a premise with the value states the point.
    """
    codes, values = pd.factorize(values_of(result, column), sort=True, use_na_sentinel=False)
    units = Units.of(result, unit)
    cells = units.counts(codes, len(values))
    if share:
        sizes = units.sizes(codes, len(values))
        cells = cells / np.where(sizes > 0, sizes, np.nan)
    names = pd.Index([UNKNOWN if pd.isna(value) else value for value in values], name=column)
    return pd.DataFrame(cells, pd.MultiIndex.from_frame(_key_point_columns(result)), names)


def contrast(result: Analysis, column: str, a: Any, b: Any, *, unit: str = "premise") -> pd.DataFrame:
    """How much more often one subset of the premises makes each key point than another.

    `a` and `b` are each a value of `column`, or a list of values. The result has `count_a`, `share_a`,
    `count_b`, `share_b`, their `difference`, and its 95% interval from `low` to `high`. Where a subset spans
    several documents, the interval allows for premises of one document being alike. Key points whose group
    lacks either subset are left out. `column` and `unit` are as for `breakdown`.
    """
    in_a, in_b = (_subset(result, column, values) for values in (a, b))
    if (in_a & in_b).any():
        raise ValueError(f"The subsets {a!r} and {b!r} overlap.")
    units = Units.of(result, unit)
    in_a, in_b = in_a & (units.unit >= 0), in_b & (units.unit >= 0)
    shared = np.intersect1d(units.group[in_a], units.group[in_b])
    if not len(shared):
        raise ValueError(f"No group has both {a!r} and {b!r}, so they share no key point. Use by=None.")
    documents = group_numbers(result.matches, ["document"] if "document" in result.matches else []).to_numpy()
    tables = []
    for group in shared:
        points, rows = np.flatnonzero(units.point_group == group), units.group == group
        sources = np.full(len(rows), -1)
        sources[rows], found = pd.factorize(documents[rows])
        own = units.of_points(points)
        one, two = (_share(own, np.where(side, sources, -1), len(found)) for side in (in_a, in_b))
        tables.append(pd.DataFrame(_difference(one, two), points))
    table = _key_point_columns(result).join(pd.concat(tables), how="inner")
    return table.sort_values("difference", ascending=False, kind="stable", ignore_index=True)


def _share(units: Units, documents: np.ndarray, total: int) -> _Share:
    """`documents` numbers the document of each premise in the subset, and is -1 for any other premise."""
    counts, rows = units.counts(documents, total).T, np.flatnonzero(documents >= 0)
    sizes = np.bincount(documents[rows][np.unique(units.unit[rows], return_index=True)[1]], minlength=total)
    size, clusters = sizes.sum(), np.count_nonzero(sizes)
    share = counts.sum(axis=0) / size
    residuals = (counts - np.outer(sizes, share)) / size * (clusters > 1)
    variance = (residuals**2).sum(axis=0) * clusters / max(clusters - 1, 1)
    design_effect = _ratio(variance, share * (1 - share) / size)
    others = (sizes**2).sum() / size - 1
    icc = np.clip(_ratio(design_effect - 1, others), 0, 1)
    return _Share(counts.sum(axis=0), share, sizes[sizes > 0], others, residuals, icc)


def _wilson_margins(subset: _Share, icc: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The margins of the Wilson score interval below and above the share, on the effective sample size."""
    from scipy.stats import norm, t

    share, sizes = subset.share, subset.sizes
    weight = norm.ppf(_QUANTILE) ** 2 / sizes.sum()
    if len(sizes) > 1:
        weight = t.ppf(_QUANTILE, len(sizes) - 1) ** 2 * (1 + icc * subset.others) / sizes.sum()
    centre = (share + weight / 2) / (1 + weight)
    margin = np.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return share - centre + margin, centre + margin - share


def _difference(a: _Share, b: _Share) -> dict[str, np.ndarray]:
    """Newcombe's interval. It is widened where the subsets' residuals are negatively correlated."""
    icc = np.maximum(a.icc, b.icc)  # A subset that seldom makes a point has too few cases to estimate it.
    (a_below, a_above), (b_below, b_above) = _wilson_margins(a, icc), _wilson_margins(b, icc)
    norms = np.linalg.norm(a.residuals, axis=0) * np.linalg.norm(b.residuals, axis=0)
    anticorrelation = np.maximum(0, -_ratio((a.residuals * b.residuals).sum(axis=0), norms))
    down = np.sqrt(a_below**2 + b_above**2 + 2 * anticorrelation * a_below * b_above)
    up = np.sqrt(a_above**2 + b_below**2 + 2 * anticorrelation * a_above * b_below)
    difference = a.share - b.share
    shares = {"count_a": a.counts, "share_a": a.share, "count_b": b.counts, "share_b": b.share}
    return shares | {"difference": difference, "low": difference - down, "high": difference + up}


def _ratio(top: np.ndarray, bottom: np.ndarray | float) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > _EPSILON)


def _key_point_columns(result: Analysis) -> pd.DataFrame:
    """The columns that tell a reader which key point a row is about."""
    points = result.key_points
    extras = [name for name in ("parent", "speaker", "documents") if name in points and points[name].count()]
    return points[list(dict.fromkeys(["key_point_id", *result.settings["by"], "text", *extras]))]


def _subset(result: Analysis, column: str, wanted: Any) -> np.ndarray:
    values = values_of(result, column)
    chosen = values.isin(wanted if pd.api.types.is_list_like(wanted) else [wanted]).to_numpy(bool)
    if not chosen.any():
        known = values.dropna().drop_duplicates().head(_VALUES_IN_ERROR).tolist()
        raise ValueError(f"No premise has the {column} {wanted!r}. Its values include {known}.")
    return chosen
