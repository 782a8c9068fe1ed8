"""A researcher's edits to the key points of a result."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

import pandas as pd

from kpa_lib.analysis import Analysis, brief_order, tally
from kpa_lib.analysis.groups import group_numbers
from kpa_lib.analysis.thresholds import MIN_COUNT, THRESHOLDS
from kpa_lib.matching import Matcher
from kpa_lib.pipeline.run import Run
from kpa_lib.pipeline.supplied import match_pool


def revise(
    result: Analysis,
    *,
    rename: Mapping[Hashable, str] | None = None,
    merge: Iterable[Sequence[Hashable]] = (),
    drop: Iterable[Hashable] = (),
    matcher: Matcher | None = None,
) -> Analysis:
    """Edit key points by their ids. The others stay as they are, and so does `result`.

    Args:
        rename: A new wording for each id. Its premises, and the unmatched ones, are matched against that.
            In a brief only the wording changes.
        merge: Lists of ids. The first of a list keeps its wording, and counts the premises of all.
        drop: Ids to leave out. Their premises become unmatched.
        matcher: For `rename`. By default that of `result`: pass it again if it was your own object.
    """
    merge, drop = list(merge), [drop] if isinstance(drop, str) else list(drop)
    _check(result, rename or {}, merge, drop)
    if rename:
        result = _renamed(result, rename, matcher or result.settings.get("matcher", "default"))
    for head, *parts in merge:
        result = _without(result, parts, head)
    return _without(result, drop)


def _check(result: Analysis, rename: Mapping, merge: list[Sequence[Hashable]], drop: list) -> None:
    if not all(isinstance(ids, list | tuple) and len(ids) > 1 for ids in merge):
        raise TypeError('merge takes lists of two or more ids, such as [["K1", "K4"]].')
    points, by = result.key_points.set_index("key_point_id"), result.settings["by"]
    moved = [*drop, *(one for ids in merge for one in ids)]
    for one in [*rename, *moved]:
        if one not in points.index:
            raise ValueError(f"There is no key point {one!r}. See result.key_points for the ids.")
        if moved.count(one) > 1:
            raise ValueError(f"{one!r} is merged or dropped more than once.")
    for ids in merge:
        if by and len(points.loc[list(ids), by].drop_duplicates()) > 1:
            raise ValueError(f"Cannot merge {list(ids)}: they belong to different groups.")
        in_brief = points.loc[list(ids)][lambda rows: brief_order(rows).notna()]
        if len(in_brief.filter(["speaker", "complaint", "opinion"]).drop_duplicates()) > 1:
            raise ValueError(
                f"Cannot merge {list(ids)}: a point of a brief has one speaker and one complaint."
            )
    for one, text in rename.items():
        if not isinstance(text, str) or not text.strip():
            raise ValueError(f"The new wording of {one!r} is blank.")


def _renamed(result: Analysis, texts: Mapping[Hashable, str], matcher: Matcher) -> Analysis:
    """Premises that came with a merged key point stay: its wording has not changed."""
    settings, before, pool = result.settings, result._pool, result._pool
    new = pool["key_point_id"].map(texts)
    changed = new.notna() & (new != pool["text"])
    if not changed.any():
        return result
    pool.loc[changed, "text"] = new[changed]
    for row in pool.index[changed] if "parent" in pool else []:
        pool.loc[_children(before, row, settings), "parent"] = new[row]
    changed &= brief_order(pool).isna()
    if not changed.any():
        return tally(result._premises, pool, result._nearest, settings, result._pairs)

    pool.loc[changed, "source_id"] = None
    ids, nearest = pool["key_point_id"][changed], result._nearest.copy()
    own = nearest["key_point_id"].isin(ids).to_numpy()
    least = THRESHOLDS["normal"] if settings["threshold"] is None else settings["threshold"]
    others = settings.get("wordings", {})
    renamed = pool[changed].assign(speaker=None, wordings=[tuple(others.get(one, ())) for one in ids])
    found = match_pool(Run(result._premises, settings["by"]), renamed, matcher, least).with_ids(ids)
    # Without a threshold every nearest key point counts, so only a match may become one.
    taken = (found.nearest["score"] >= least) | (own & (settings["threshold"] is not None))
    taken &= own | result.matches["key_point_id"].isna()
    nearest.loc[own] = None
    nearest.loc[taken] = found.nearest.loc[taken, nearest.columns]
    new = found.pairs[found.pairs["score"] >= (least if settings["threshold"] is None else 0)]
    pairs = pd.concat([result._pairs[~result._pairs["key_point_id"].isin(ids)], new], ignore_index=True)
    supplied = list(dict.fromkeys([*settings["supplied"], *ids.tolist()]))
    return tally(result._premises, pool, nearest, settings | {"supplied": supplied}, pairs)


def _without(result: Analysis, ids: list, head: Hashable | None = None) -> Analysis:
    """Drop key points, or merge them into `head`. A merged one stays in reserve, with its premises.

    Their children become their own parents, and what `max_key_points` left out does not take their place.
    """
    pool, settings = result._pool, dict(result.settings)
    leaving, groups = pool["key_point_id"].isin(ids), group_numbers(pool, settings["by"])
    for row in pool.index[leaving] if "parent" in pool else []:
        pool["parent"] = pool["parent"].mask(_children(pool, row, settings), pool["text"])
    recurs = pool.filter(["count", "documents"]).max(axis=1) >= MIN_COUNT
    gone = (pool.index >= len(result.key_points)) & recurs & groups.isin(groups[leaving])

    merged = settings.pop("merged", {})
    parts = [*ids, *(part for part, into in merged.items() if into in ids)]
    settings["supplied"] = [one for one in settings["supplied"] if one not in ids]
    merged = {part: into for part, into in merged.items() if part not in parts}
    if head is None:
        gone |= pool["key_point_id"].isin(parts)
    else:
        merged |= dict.fromkeys(parts, head)
        is_head = pool["key_point_id"] == head
        if pool["speaker"][leaving | is_head].nunique(dropna=False) > 1:  # It is no longer one speaker's.
            pool.loc[is_head, "speaker"] = None
    pool = pool[~gone].reset_index(drop=True)
    nearest = result._nearest.where(result._nearest["key_point_id"].isin(pool["key_point_id"]))
    pairs = result._pairs[result._pairs["key_point_id"].isin(pool["key_point_id"])].reset_index(drop=True)
    return tally(result._premises, pool, nearest, settings | ({"merged": merged} if merged else {}), pairs)


def _children(pool: pd.DataFrame, row: int, settings: dict) -> pd.Series:
    groups = group_numbers(pool, settings["by"])
    return (pool["parent"] == pool["text"][row]) & (groups == groups[row])
