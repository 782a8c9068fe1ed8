"""`analyze` and `match`: split the premises into groups, run a method on each, and count."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis, tally
from kpa_lib.analysis.groups import Grouping, group_numbers, grouping_columns, shared_group_numbers
from kpa_lib.analysis.thresholds import resolve_threshold
from kpa_lib.matching import Matcher, models_of
from kpa_lib.methods import resolve_method
from kpa_lib.methods.assignment import assign
from kpa_lib.methods.base import Finding, Group, KeyPoint, Method
from kpa_lib.methods.checks import check_count
from kpa_lib.pipeline.parts import Part, gather, split, spread, take
from kpa_lib.pipeline.supplied import supplied_key_points
from kpa_lib.runtime.backend import cores
from kpa_lib.runtime.cache import remembering
from kpa_lib.runtime.progress import in_parallel
from kpa_lib.runtime.version import __version__
from kpa_lib.sources.premises import Premises, as_premises, make_room, tidy


def analyze(
    premises: Premises,
    method: Method | str = "default",
    *,
    by: Grouping = "document",
    max_key_points: int | None = None,
) -> Analysis:
    """Find the key points of each group of premises, and count the premises that make each.

    Args:
        premises: Strings, a Series, or a DataFrame with a `text` column. Other columns ride along.
        method: A method, such as `PageRank(variant="clustering")`, or its short name.
        by: The column or columns that make a group. `None` pools all premises.
        max_key_points: The most key points that a group may have.
    """
    started = perf_counter()
    method = resolve_method(method)
    check_count(max_key_points=max_key_points)
    table, columns = _prepare(premises, by)
    parts = split(table, group_numbers(table, columns).to_numpy(), _plain(max_key_points))
    groups = [part.group for part in parts]
    findings = _each(
        partial(_find, method), groups, "Finding key points", getattr(method, "thread_safe", False)
    )
    points, places = gather(table, parts, findings)
    target, scores = spread(len(table), parts, findings, places)

    threshold = next((finding.threshold for finding in findings if finding.threshold is not None), None)
    counts = np.bincount(target[scores >= (threshold or 0)], minlength=len(points))
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    ids = pd.array([f"K{rank + 1}" for rank in ranks], dtype="str")
    pool = table[columns].iloc[points["row"]].reset_index(drop=True)
    pool = pool.assign(key_point_id=ids, source_id=take(table["premise_id"], points["source"].to_numpy()))
    pool = pool.join(points[[column for column in ("text", "speaker", "parent") if column not in columns]])
    if pool["parent"].isna().all():
        pool = pool.drop(columns="parent")
    options: dict[str, Any] = (
        {item.name: getattr(method, item.name) for item in fields(method)} if is_dataclass(method) else {}
    )
    settings = {"method": method.name, **options, "by": columns, "max_key_points": max_key_points}
    settings |= {"threshold": threshold, "supplied": ids[points["supplied"].to_numpy()].tolist()}
    return _count(table, pool, target, scores, settings, parts, findings, started)


def match(
    premises: Premises,
    key_points: Premises | Analysis,
    *,
    by: Grouping = "auto",
    threshold: float | str = "normal",
    matcher: str | Path | Matcher = "default",
) -> Analysis:
    """Count the premises that make each of your own key points.

    Args:
        premises: As for `analyze`.
        key_points: Strings, a table with a `text` column, or an earlier `Analysis`. Key points in a table
            with the grouping columns apply to their own group; any others apply to every group.
        by: The column or columns that make a group. `None` pools all premises. By default the premises are
            grouped as the key points are: by the `Analysis`'s groups, by a table's `document`, or not at all.
        threshold: The least probability that counts as a match: a number, `"strict"`, `"normal"` or
            `"loose"`. With 0, every premise is matched.
        matcher: `"default"`, `"cosine"`, an encoder's name, a fine-tuned matcher's folder or your own object.
    """
    started = perf_counter()
    least = resolve_threshold(threshold)
    if isinstance(key_points, Analysis):
        by, key_points = key_points.settings["by"] if by == "auto" else by, key_points.key_points
    elif by == "auto":
        by = "document" if isinstance(key_points, pd.DataFrame) and "document" in key_points else None
    table, columns = _prepare(premises, by)
    pool = supplied_key_points(key_points, table, columns)
    premise_group, pool_group = shared_group_numbers(table, pool, columns)
    if not np.isin(premise_group[tidy(table["text"]) != ""], pool_group).any():
        raise ValueError(
            f"No key point has the same {columns} as any premise. To use them all, pass by=None."
        )
    target, scores, parts, findings = match_groups(table, pool, columns, matcher, least)
    settings = {"method": "match", "matcher": matcher, "by": columns, "threshold": least}
    settings["supplied"] = pool["key_point_id"].tolist()
    return _count(table, pool, target, scores, settings, parts, findings, started)


def match_groups(
    table: pd.DataFrame, pool: pd.DataFrame, by: list[str], matcher: str | Path | Matcher, threshold: float
) -> tuple[np.ndarray, np.ndarray, list[Part], list[Finding]]:
    """Each premise's nearest key point of its group (a position in `pool`, or -1) and its score."""
    numbers, pool_numbers = shared_group_numbers(table, pool, by)
    parts, texts = split(table, numbers), tidy(pool["text"]).to_numpy()
    order = np.argsort(texts, kind="stable")
    options = pool.groupby(pool_numbers[order]).indices
    offered = [order[options.get(numbers[part.members[0]], [])] for part in parts]
    jobs = [
        (part.group, [KeyPoint(text, supplied=True) for text in texts[rows]])
        for part, rows in zip(parts, offered, strict=True)
    ]
    findings = _each(partial(_match_group, matcher, threshold), jobs, "Matching", matcher == "default")
    return *spread(len(table), parts, findings, offered), parts, findings


def _each(work: Callable[[Any], Finding], jobs: list[Any], label: str, thread_safe: bool) -> list[Finding]:
    """A small group cannot keep every core busy, so work that is safe in threads takes several at once."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):  # Idle BLAS threads spin, on the cores that the models need.
        return list(in_parallel(work, jobs, label, cores() + 1 if thread_safe else None))


@remembering()
def _find(method: Method, group: Group) -> Finding:
    return method.find(group)


@remembering()
def _match_group(
    matcher: str | Path | Matcher, threshold: float, job: tuple[Group, list[KeyPoint]]
) -> Finding:
    group, key_points = job
    if not key_points:
        return Finding.nothing(group, "No key point was supplied for this group.")
    return assign(group, key_points, matcher, threshold)


def _prepare(premises: Premises, by: Grouping) -> tuple[pd.DataFrame, list[str]]:
    table = as_premises(premises)
    return make_room(table, ["key_point_id", "score"]), grouping_columns(table, by)


def _count(
    table: pd.DataFrame,
    pool: pd.DataFrame,
    target: np.ndarray,
    scores: np.ndarray,
    settings: dict[str, Any],
    parts: list[Part],
    findings: list[Finding],
    started: float,
) -> Analysis:
    models = {"models": models_of(settings["matcher"])} if "matcher" in settings else {}
    settings = {name: _plain(value) for name, value in settings.items()} | models
    nearest = pd.DataFrame({"key_point_id": take(pool["key_point_id"], target), "score": scores})
    result = tally(table, pool, nearest, settings)
    found = result.matches["key_point_id"].notna().to_numpy()
    notes = []
    for part, finding in zip(parts, findings, strict=True):
        said = finding.notes
        if not said and not found[part.rows].any() and not settings["supplied"]:
            said = [f"No point is made by two or more of the {len(part.rows)} premises."]
        label = ", ".join(str(table[column].iloc[part.members[0]]) for column in settings["by"])
        notes += [f"{label}: {note}" if label else note for note in said]
    record = {
        "seed": 0,
        "version": __version__,
        "seconds": round(perf_counter() - started, 2),
        "notes": notes,
    }
    return replace(result, settings=settings | record)


def _plain(value: Any) -> Any:
    """A setting as JSON can hold it. An object is recorded by name only: its repr could hold an API key."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return getattr(value, "__name__", type(value).__name__)
