"""The result of an analysis, and the counting that makes it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kpa_lib.analysis.cases import best_statements, nearest_as_pairs, statements, with_documents
from kpa_lib.analysis.groups import shared_group_numbers
from kpa_lib.analysis.thresholds import MIN_COUNT, resolve_threshold

SOURCE_COLUMNS = ["complaint", "outcome", "opinion", "paragraph"]
"""What a brief's key point takes from the premise that it was cut from."""
_COLUMNS = ["text", "count", "share", "documents", "speaker", "source_id", "parent"]
_COLUMNS += [*SOURCE_COLUMNS, "brief_order"]


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Key points, and the premises that make them.

    Attributes:
        key_points: A row per key point, most prevalent first within its group: `key_point_id`, the grouping
            columns, `text`, `count` (its rows in `matches`), `share` (of the group's premises), `documents`
            (those in `cases`, where a group can span several), `speaker` and `source_id`. A brief's key
            points come in `brief_order`, with their `complaint`, `outcome`, `opinion` and `paragraph`.
        matches: A row per input premise, in input order: its own columns, `key_point_id`, `score` and
            `relation`, which says whether it `states` or `supports` the key point.
        settings: The method and its settings, `by`, `threshold`, the models and the library version.
            `notes` lists any cap that applied, and why a group has no key point.
    """

    key_points: pd.DataFrame
    matches: pd.DataFrame
    settings: dict[str, Any]
    _nearest: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`key_point_id`, `score` and `relation` of each premise's best key point, whatever the threshold."""
    _reserve: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Key points that are not shown: merged ones, and those that a lower threshold may bring back."""
    _pairs: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`row`, `key_point_id` and `score` for every key point that a premise may state, not only its best."""

    @cached_property
    def cases(self) -> pd.DataFrame:
        """A row per key point, document and speaker that states it.

        It has `key_point_id`, `document`, `speaker`, the best `premise_id`, its `score` and a `citation`.
        One premise can state several key points.
        """
        return best_statements(self._statements, self.matches, self.key_points["key_point_id"])

    @property
    def coverage(self) -> float:
        """The share of premises that have a key point."""
        return float(self.matches["key_point_id"].notna().mean())

    @property
    def unmatched(self) -> pd.DataFrame:
        """The premises that fit no key point."""
        return self.matches[self.matches["key_point_id"].isna()]

    def with_threshold(self, threshold: float | str) -> Analysis:
        """The same key points, counted at another threshold. No model runs."""
        settings = self.settings | {"threshold": resolve_threshold(threshold)}
        return tally(self._premises, self._pool, self._nearest, settings, self._pairs)

    @cached_property
    def _statements(self) -> pd.DataFrame:
        stated = statements(self.matches, with_merges(self._pairs, self.settings), self.settings["threshold"])
        return stated[stated["key_point_id"].isin(self.key_points["key_point_id"])]

    @property
    def _premises(self) -> pd.DataFrame:
        return self.matches.drop(columns=self._nearest.columns)

    @property
    def _pool(self) -> pd.DataFrame:
        return pd.concat([self.key_points, self._reserve], ignore_index=True)

    def to_html(self, path: str | Path) -> None:
        """Write a report as one self-contained page."""
        from kpa_lib.views.report import write_report

        write_report(self, path)

    def to_excel(self, path: str | Path) -> None:
        """Write a workbook with the key points, the cases, the matches and the settings."""
        from kpa_lib.views.sheets import write_excel

        write_excel(self, path)

    def to_csv(self, path: str | Path) -> None:
        """Write a row per premise, with the text of its key point."""
        from kpa_lib.views.sheets import write_csv

        write_csv(self, path)

    def save(self, path: str | Path) -> None:
        """Write JSON that `load_analysis` reads back."""
        from kpa_lib.analysis.storage import save_analysis

        save_analysis(self, path)

    def __repr__(self) -> str:
        from kpa_lib.views.outline import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from kpa_lib.views.report import as_html

        return as_html(self, page=False)


def tally(
    premises: pd.DataFrame,
    pool: pd.DataFrame,
    nearest: pd.DataFrame,
    settings: dict[str, Any],
    pairs: pd.DataFrame | None = None,
) -> Analysis:
    """The `Analysis` of the key points in `pool`, given each premise's nearest and all its `pairs`.

    The counts of documents, and then of premises, decide which are shown. One that the user supplied
    (`settings["supplied"]` lists their ids) is shown whatever its count, and so is a brief's.
    """
    pairs = nearest_as_pairs(nearest) if pairs is None else pairs
    by, threshold, best = settings["by"], settings["threshold"], with_merges(nearest, settings)
    target = pd.Index(pool["key_point_id"]).get_indexer(best["key_point_id"])
    if threshold is not None:
        target[~(best["score"].to_numpy() >= threshold)] = -1
    matched = target >= 0
    premise_group, pool_group = shared_group_numbers(premises, pool, by)

    counts = np.bincount(target[matched], minlength=len(pool))
    sizes = np.bincount(premise_group, minlength=pool_group.max(initial=0) + 1)[pool_group]
    pool = pool.assign(count=counts, share=counts / np.maximum(sizes, 1))
    if "document" in premises and "document" not in by:
        stated = statements(premises, with_merges(pairs, settings), threshold)
        pool = with_documents(pool, stated.assign(speaker=None) if "speaker" in by else stated)
    pool = pool[[column for column in dict.fromkeys(["key_point_id", *by, *_COLUMNS]) if column in pool]]

    supplied = pool["key_point_id"].isin(settings["supplied"]).to_numpy()
    places = brief_order(pool)
    documents = pool.get("documents", 0)
    order = pd.DataFrame({"group": pool_group, "place": places, "documents": -documents, "count": -counts})
    order = order.assign(text=pool["text"]).sort_values([*order, "text"])
    is_merged = pool["key_point_id"].isin(list(settings.get("merged", ())))
    recurs = np.maximum(counts, documents) >= MIN_COUNT
    eligible = order[(supplied | (places.notna() & ~is_merged) | recurs)[order.index]]
    if limit := settings.get("max_key_points"):
        eligible = eligible.sort_values("group", key=lambda group: ~supplied[group.index], kind="stable")
        eligible = eligible[supplied[eligible.index] | (eligible.groupby("group").cumcount() < limit)]
    kept = order.index.isin(eligible.index)

    matched &= np.isin(target, eligible.index)
    matches = premises.assign(**{name: best[name].where(matched) for name in best})
    key_points, reserve = (pool.loc[order.index[rows]].reset_index(drop=True) for rows in (kept, ~kept))
    return Analysis(key_points, matches, settings, nearest, reserve, pairs)


def brief_order(key_points: pd.DataFrame) -> pd.Series:
    """Each key point's place in its brief. It is missing in a pooled group."""
    return key_points.reindex(columns=["brief_order"])["brief_order"].astype(float)


def with_merges(table: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """`table`, with the id of each merged key point replaced by the id that it counts for."""
    return table.replace({"key_point_id": settings["merged"]}) if settings.get("merged") else table
