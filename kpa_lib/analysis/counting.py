"""Counts the premises of each key point, and decides which key points are shown."""

from typing import Any

import numpy as np
import pandas as pd

from kpa_lib.analysis.groups import shared_group_numbers
from kpa_lib.analysis.thresholds import MIN_COUNT

_COLUMNS = ["text", "count", "share", "documents", "speaker", "source_id", "parent"]


def count(
    premises: pd.DataFrame, pool: pd.DataFrame, nearest: pd.DataFrame, settings: dict[str, Any]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The key points of `pool` that are shown, the matches, and the other key points.

    One that the user supplied (`settings["supplied"]` lists their ids) is shown whatever its count.
    """
    by, threshold, nearest = settings["by"], settings["threshold"], with_merges(nearest, settings)
    target = pd.Index(pool["key_point_id"]).get_indexer(nearest["key_point_id"])
    if threshold is not None:
        target[~(nearest["score"].to_numpy() >= threshold)] = -1
    matched = target >= 0
    premise_group, pool_group = shared_group_numbers(premises, pool, by)

    counts = np.bincount(target[matched], minlength=len(pool))
    sizes = np.bincount(premise_group, minlength=pool_group.max(initial=0) + 1)[pool_group]
    pool = pool.assign(count=counts, share=counts / np.maximum(sizes, 1))
    if "document" in premises and "document" not in by:
        documents = premises["document"][matched].groupby(target[matched]).nunique()
        pool["documents"] = documents.reindex(pool.index, fill_value=0).astype(int)
    pool = pool[[column for column in dict.fromkeys(["key_point_id", *by, *_COLUMNS]) if column in pool]]

    supplied = pool["key_point_id"].isin(settings["supplied"]).to_numpy()
    order = pd.DataFrame({"group": pool_group, "rank": -counts, "text": pool["text"]})
    order = order.sort_values(["group", "rank", "text"])
    eligible = order[(supplied | (counts >= MIN_COUNT))[order.index]]
    if limit := settings.get("max_key_points"):
        eligible = eligible.sort_values("group", key=lambda group: ~supplied[group.index], kind="stable")
        eligible = eligible[supplied[eligible.index] | (eligible.groupby("group").cumcount() < limit)]
    kept = order.index.isin(eligible.index)

    matched &= np.isin(target, eligible.index)
    matches = premises.assign(
        key_point_id=nearest["key_point_id"].where(matched), score=nearest["score"].where(matched)
    )
    key_points, reserve = (pool.loc[order.index[rows]].reset_index(drop=True) for rows in (kept, ~kept))
    return key_points, matches, reserve


def with_merges(nearest: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """`nearest`, with the id of each merged key point replaced by the id that it counts for."""
    return nearest.replace({"key_point_id": settings["merged"]}) if settings.get("merged") else nearest
