"""`match`: counts the premises of key points that the user supplies."""

from functools import partial

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.groups import Grouping, group_numbers, shared_group_numbers
from kpa_lib.analysis.thresholds import resolve_threshold
from kpa_lib.matching import Matcher
from kpa_lib.methods.assignment import assign
from kpa_lib.methods.base import KeyPoint
from kpa_lib.pipeline.codebook import Codebook, as_codebook, codebook_of
from kpa_lib.pipeline.run import Run, Scored, take
from kpa_lib.sources.premises import Premises, as_premises, tidy


def match(
    premises: Premises,
    key_points: Codebook | Analysis,
    *,
    by: Grouping = "auto",
    threshold: float | str = "normal",
    matcher: Matcher = "default",
) -> Analysis:
    """Count the premises that make each of your own key points.

    Args:
        premises: As for `analyze`.
        key_points: Strings; a dict from each id to its wording, or to a list of wordings; a table with a
            `text` column; or an earlier `Analysis`. In a table, rows with one `key_point_id` are wordings of
            one key point, and a `speaker` or the grouping columns say whose premises it applies to.
        by: The column or columns that make a group. `None` pools all premises. By default the premises are
            grouped as the key points are: by the `Analysis`'s groups, by a table's `document`, or not at all.
        threshold: The least probability that counts as a match: a number, `"strict"`, `"normal"` or
            `"loose"`. With 0, every premise is matched.
        matcher: `"default"`, `"cosine"`, an encoder's name, a fine-tuned matcher's folder or your own object.
    """
    least = resolve_threshold(threshold)
    if isinstance(key_points, Analysis):
        by, key_points = key_points.settings["by"] if by == "auto" else by, codebook_of(key_points)
    elif by == "auto":
        by = "document" if isinstance(key_points, pd.DataFrame) and "document" in key_points else None
    run = Run(as_premises(premises), by)
    pool = _as_pool(as_codebook(key_points, run.by), run.table, run.by)
    scored = match_pool(run, pool, matcher, least)
    if (scored.nearest["target"] < 0).all():
        raise ValueError(f"No key point has the same {run.by} as any premise. To use them all, pass by=None.")
    settings = {"method": "match", "matcher": matcher, "by": run.by, "threshold": least}
    return run.result(pool, scored, settings | {"supplied": pool["key_point_id"].tolist()})


def match_pool(run: Run, pool: pd.DataFrame, matcher: Matcher, threshold: float) -> Scored:
    """Each premise against the key points of its group. A target is a position in `pool`."""
    numbers, pool_numbers = shared_group_numbers(run.table, pool, run.by)
    texts, speakers = tidy(pool["text"]).to_numpy(), tidy(pool["speaker"])
    points = [
        KeyPoint(text, speaker=speaker or None, supplied=True, wordings=others)
        for text, speaker, others in zip(texts, speakers, pool["wordings"], strict=True)
    ]
    order = np.argsort(texts, kind="stable")
    options = pool.groupby(pool_numbers[order]).indices
    offered = [order[options.get(numbers[part.rows[0]], [])] for part in run.parts]
    jobs = [
        partial(assign, part.group, [points[row] for row in rows], matcher, threshold)
        for part, rows in zip(run.parts, offered, strict=True)
    ]
    run.find(jobs, "Matching", matcher == "default")
    return run.scored(offered)


def _as_pool(pool: pd.DataFrame, premises: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The key points as a result lists them, with a row for each group of premises that they apply to."""
    own = [column for column in by if column in pool]
    pool = pool.filter({"key_point_id", "text", "wordings", "speaker", "parent", *own})
    for column in own:  # A file's "1" is the table's 1.
        known = {str(value): value for value in premises[column].dropna().unique()}
        pool[column] = [known.get(str(value), value) for value in pool[column]]
    if own != by:
        groups = premises[by].drop_duplicates().sort_values(by)
        pool = groups.merge(pool, on=own) if own else groups.merge(pool, how="cross")
    if "key_point_id" not in pool:
        pool = pool.drop_duplicates([*{*by, "text", *pool.filter(["speaker"])}])
        pool["key_point_id"] = [f"K{number + 1}" for number in range(len(pool))]
    elif pool["key_point_id"].duplicated().any():
        suffix = "." + (group_numbers(pool, by) + 1).astype(str)
        pool["key_point_id"] = pool["key_point_id"].astype(str) + suffix
    pool = pool.reset_index(drop=True)
    pool["key_point_id"] = take(pool["key_point_id"], np.arange(len(pool)))
    pool["source_id"] = take(premises["premise_id"], np.full(len(pool), -1))
    return pool if "speaker" in pool else pool.assign(speaker=pd.array([None] * len(pool), dtype="str"))
