"""`analyze` and `match`: split the premises into groups, run a method on each, and count."""

from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial
from numbers import Integral
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis, tally
from kpa_lib.matching import Matcher, best_matches, resolve_threshold
from kpa_lib.methods import resolve_method
from kpa_lib.methods.base import Finding, Group, KeyPoint, Method
from kpa_lib.premises import Grouping, Premises, as_premises, as_table, group_numbers, grouping_columns, tidy
from kpa_lib.runtime.cache import remembering
from kpa_lib.runtime.progress import in_parallel
from kpa_lib.version import __version__


@dataclass(frozen=True)
class _Part:
    """A group, and where its texts stand in the table."""

    group: Group
    members: np.ndarray
    rows: np.ndarray  # The members that are not blank.
    positions: np.ndarray  # Where each of those rows' text stands in the group.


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
    if max_key_points is not None and not (isinstance(max_key_points, Integral) and max_key_points >= 1):
        raise ValueError(f"max_key_points must be a whole number of at least 1, not {max_key_points!r}.")
    limit = int(max_key_points) if max_key_points else None
    table, columns = _prepare(premises, by)
    parts = _split(table, group_numbers(table, columns), limit)
    findings = list(in_parallel(partial(_find, method), [part.group for part in parts], "Finding key points"))
    points, target, scores = _join(table, parts, findings)

    order = np.argsort(-np.bincount(target[target >= 0], minlength=len(points)), kind="stable")
    ids = pd.array([f"K{number + 1}" for number in range(len(points))], dtype="str")[np.argsort(order)]
    pool = table[columns].iloc[points["row"]].reset_index(drop=True)
    pool = pool.assign(key_point_id=ids, text=points["text"].astype("str"))
    pool["source_id"] = _take(table["premise_id"], points["source"].to_numpy(int))
    if "speaker" not in columns:
        pool["speaker"] = points["speaker"].astype("str")
    settings = {
        "method": method.name,
        **_describe(method),
        "by": columns,
        "max_key_points": limit,
        "threshold": next((finding.threshold for finding in findings if finding.threshold is not None), None),
        "supplied": ids[points["supplied"].to_numpy(bool)].tolist(),
        "seconds": round(perf_counter() - started, 2),
    }
    return _count(table, pool, target, scores, settings, parts, findings)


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
    if by == "auto" and isinstance(key_points, Analysis):
        by = key_points.settings["by"]
    elif by == "auto":
        by = "document" if isinstance(key_points, pd.DataFrame) and "document" in key_points else None
    table, columns = _prepare(premises, by)
    pool = _supplied(key_points, table, columns)
    numbers = group_numbers(pd.concat([table[columns], pool[columns]], ignore_index=True), columns).to_numpy()
    parts = _split(table, pd.Series(numbers[: len(table)]), None)
    options = pool.groupby(numbers[len(table) :]).indices
    offered = [options.get(numbers[part.members[0]], np.empty(0, int)) for part in parts]
    if not any(map(len, offered)):
        raise ValueError(
            f"No key point has the same {columns} as any premise. To use them all, pass by=None."
        )
    texts = tidy(pool["text"]).to_numpy()
    offered = [rows[np.argsort(texts[rows], kind="stable")] for rows in offered]
    jobs = [(part.group, list(texts[rows]), matcher) for part, rows in zip(parts, offered, strict=True)]
    findings = list(in_parallel(_match_group, jobs, "Matching"))
    target, scores = _spread(len(table), parts, findings, offered)
    settings = {"method": "match", "matcher": _plain(matcher), "by": columns, "threshold": least}
    settings["seconds"] = round(perf_counter() - started, 2)
    return _count(
        table, pool, target, scores, settings | {"supplied": pool["key_point_id"].tolist()}, parts, findings
    )


@remembering()
def _find(method: Method, group: Group) -> Finding:
    return method.find(group)


@remembering()
def _match_group(job: tuple[Group, list[str], str | Path | Matcher]) -> Finding:
    group, key_points, matcher = job
    if not key_points:
        return Finding.nothing(group, "No key point was supplied for this group.")
    return Finding(
        [KeyPoint(text) for text in key_points], *best_matches(group.texts, key_points, matcher, group.topic)
    )


def _prepare(premises: Premises, by: Grouping) -> tuple[pd.DataFrame, list[str]]:
    table = as_premises(premises)
    columns = grouping_columns(table, by)
    for column in ("key_point_id", "score"):
        name = column
        while name in table:
            name += "_input"
        table = table.rename(columns={column: name})
    return table, columns


def _split(table: pd.DataFrame, numbers: pd.Series, limit: int | None) -> list[_Part]:
    texts = tidy(table["text"]).to_numpy()
    speakers, topics = (
        table[column].to_numpy(object) if column in table else np.full(len(table), None)
        for column in ("speaker", "topic")
    )
    parts = []
    for _, members in sorted(table.groupby(numbers).indices.items()):
        if len(rows := members[texts[members] != ""]):
            distinct, positions, weights = np.unique(texts[rows], return_inverse=True, return_counts=True)
            copies = np.split(rows[np.argsort(positions, kind="stable")], np.cumsum(weights)[:-1])
            who = [_agreed(speakers[same]) for same in copies]
            parts.append(
                _Part(
                    Group(list(distinct), weights, who, _agreed(topics[rows]), limit),
                    members,
                    rows,
                    positions,
                )
            )
    return parts


def _agreed(values: np.ndarray) -> str | None:
    known = {value for value in values if isinstance(value, str) and value.strip()}
    return known.pop() if len(known) == 1 else None


def _join(
    table: pd.DataFrame, parts: list[_Part], findings: list[Finding]
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """All groups' key points in one table, with equal ones of a group merged, and each row's nearest."""
    ids = table["premise_id"].tolist()
    points: list[tuple[int, str, int, str | None, bool]] = []
    places = []
    for part, finding in zip(parts, findings, strict=True):
        place: dict[str, int] = {}
        for point in finding.key_points:
            if place.setdefault(point.text, len(points)) == len(points):
                source, speaker = -1, point.speaker
                if point.source is not None:
                    source = min(part.rows[part.positions == point.source], key=lambda row: str(ids[row]))
                    speaker = speaker or part.group.speakers[point.source]
                points.append((part.members[0], point.text, source, speaker, point.supplied))
        places.append(np.array([place[point.text] for point in finding.key_points], int))
    joined = pd.DataFrame(points, columns=["row", "text", "source", "speaker", "supplied"]).astype(
        {"row": int}
    )
    return joined, *_spread(len(table), parts, findings, places)


def _spread(
    size: int, parts: list[_Part], findings: list[Finding], places: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """From each group's distinct texts back to the input rows."""
    target, scores = np.full(size, -1), np.full(size, np.nan)
    for part, finding, place in zip(parts, findings, places, strict=True):
        target[part.rows] = np.append(place, -1)[finding.nearest][part.positions]
        scores[part.rows] = finding.scores[part.positions]
    return target, np.where(target >= 0, scores.round(6), np.nan)


def _supplied(key_points: Premises | Analysis, table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The user's key points, with a row for each group that they apply to."""
    pool = as_table(
        key_points.key_points if isinstance(key_points, Analysis) else key_points,
        "key points",
        "key_point_id",
    )
    pool = pool[tidy(pool["text"]) != ""]
    if pool.empty:
        raise ValueError("There are no key points to match against.")
    own = [column for column in by if column in pool]
    pool = pool[[column for column in pool if column in ("key_point_id", "text", "speaker", *own)]]
    for column in own:  # A file's "1" is the table's 1.
        known = {str(value): value for value in table[column].dropna().unique()}
        pool[column] = [known.get(str(value), value) for value in pool[column]]
    if own != by:
        groups = table[by].drop_duplicates().sort_values(by)
        pool = groups.merge(pool, on=own) if own else groups.merge(pool, how="cross")
    if "key_point_id" not in pool:
        pool = pool.drop_duplicates([*by, "text"])
        pool["key_point_id"] = [f"K{number + 1}" for number in range(len(pool))]
    elif pool["key_point_id"].duplicated().any():
        pool["key_point_id"] = (
            pool["key_point_id"].astype(str) + "." + (group_numbers(pool, by) + 1).astype(str)
        )
    pool = pool.reset_index(drop=True)
    pool["key_point_id"] = _take(pool["key_point_id"], np.arange(len(pool)))
    pool["source_id"] = _take(table["premise_id"], np.full(len(pool), -1))
    return pool if "speaker" in pool else pool.assign(speaker=pd.array([None] * len(pool), dtype="str"))


def _count(
    table: pd.DataFrame,
    pool: pd.DataFrame,
    target: np.ndarray,
    scores: np.ndarray,
    settings: dict[str, Any],
    parts: list[_Part],
    findings: list[Finding],
) -> Analysis:
    nearest = pd.DataFrame({"key_point_id": _take(pool["key_point_id"], target), "score": scores})
    result = tally(table, pool, nearest, settings | {"seed": 0, "version": __version__} | settings)
    found = result.matches["key_point_id"].notna().to_numpy()
    notes = []
    for part, finding in zip(parts, findings, strict=True):
        said = finding.notes
        if not said and not found[part.rows].any() and not settings["supplied"]:
            said = [f"No point is made by two or more of the {len(part.rows)} premises."]
        label = ", ".join(str(table[column].iloc[part.members[0]]) for column in settings["by"])
        notes += [f"{label}: {note}" if label else note for note in said]
    return replace(result, settings=result.settings | {"notes": notes})


def _take(ids: pd.Series, positions: np.ndarray) -> Any:
    """The ids at `positions`, missing at -1, without turning whole numbers into floats."""
    values = ids.convert_dtypes() if pd.api.types.is_integer_dtype(ids) else ids
    return values.array.take(positions, allow_fill=True)


def _describe(method: Method) -> dict[str, Any]:
    return (
        {item.name: _plain(getattr(method, item.name)) for item in fields(method)}
        if is_dataclass(method)
        else {}
    )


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
