"""A researcher's edits to the key points of a result."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path

from kpa_lib.analysis import Analysis, tally
from kpa_lib.matching import Matcher
from kpa_lib.pipeline.run import match


def revise(
    result: Analysis,
    *,
    rename: Mapping[Hashable, str] | None = None,
    merge: Iterable[Sequence[Hashable]] = (),
    drop: Iterable[Hashable] = (),
    matcher: str | Path | Matcher | None = None,
) -> Analysis:
    """Edit key points by their ids, and match the premises again. `result` is left as it is.

    Args:
        rename: A new wording for each id.
        merge: Lists of ids. The first of a list keeps its wording, and counts the premises of all.
        drop: Ids to leave out. Their premises may go to another key point.
        matcher: By default the one that `result` was made with. Pass it again if it was your own object.
    """
    rename, merge, drop = dict(rename or {}), list(merge), [drop] if isinstance(drop, str) else list(drop)
    if not all(isinstance(ids, list | tuple) and len(ids) > 1 for ids in merge):
        raise TypeError('merge takes lists of two or more ids, such as [["K1", "K4"]].')
    points, settings = result.key_points.set_index("key_point_id"), result.settings
    moved = [*drop, *(one for ids in merge for one in ids)]
    for one in [*rename, *moved]:
        if one not in points.index:
            raise ValueError(f"There is no key point {one!r}. See result.key_points for the ids.")
        if moved.count(one) > 1:
            raise ValueError(f"{one!r} is merged or dropped more than once.")
    for ids in merge:
        if len(points.loc[list(ids), settings["by"]].drop_duplicates()) > 1 and settings["by"]:
            raise ValueError(f"Cannot merge {list(ids)}: they belong to different groups.")
    for one, text in rename.items():
        if not isinstance(text, str) or not text.strip():
            raise ValueError(f"The new wording of {one!r} is blank.")
        if "parent" in points:
            points["parent"] = points["parent"].replace(points.loc[one, "text"], text)
        points.loc[one, ["text", "source_id"]] = [text, None]

    pool = points.drop(index=drop).reset_index()
    if "parent" in pool:  # A key point whose parent has gone is its own.
        gone = points.loc[[*drop, *(one for ids in merge for one in ids[1:])], "text"]
        pool["parent"] = pool["parent"].mask(pool["parent"].isin(gone), pool["text"])
    premises = result.matches.drop(columns=["key_point_id", "score"])
    threshold = "normal" if settings["threshold"] is None else settings["threshold"]
    matcher = matcher or settings.get("matcher", "default")
    again = match(premises, pool, by=settings["by"], threshold=threshold, matcher=matcher)
    heads = {one: ids[0] for ids in merge for one in ids[1:]}
    for ids in merge:  # A point that several speakers make is no longer one speaker's.
        if points.loc[list(ids), "speaker"].nunique(dropna=False) > 1:
            pool.loc[pool["key_point_id"] == ids[0], "speaker"] = None
    nearest = again._nearest.replace({"key_point_id": heads})
    return tally(
        premises, pool[~pool["key_point_id"].isin(heads)].reset_index(drop=True), nearest, again.settings
    )
