"""`analyze`: a method finds the key points of each group."""

from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kpa_lib.analysis import SOURCE_COLUMNS, Analysis
from kpa_lib.analysis.groups import Grouping, group_numbers
from kpa_lib.methods import resolve_method
from kpa_lib.methods.base import Method
from kpa_lib.methods.checks import checked
from kpa_lib.pipeline.run import Run, Scored, take
from kpa_lib.sources.premises import Premises, as_premises


def analyze(
    premises: Premises,
    method: Method | str = "default",
    *,
    by: Grouping = "document",
    max_key_points: int | None = None,
) -> Analysis:
    """Find the key points of each group of premises, and count the premises that make each.

    With the default method, a group that is one document with `position` gets a brief.

    Args:
        premises: Strings, a Series, or a DataFrame with a `text` column. Other columns ride along.
        method: A method, such as `PageRank(variant="clustering")`, or its short name.
        by: The column or columns that make a group. `None` pools all premises.
        max_key_points: The most key points that a group may have.
    """
    method = resolve_method(method)
    limit = None if max_key_points is None else checked("max_key_points", max_key_points)
    run = Run(as_premises(premises), by, limit, getattr(method, "writes_briefs", False))
    jobs = [partial(method.find, part.group) for part in run.parts]
    run.find(jobs, "Finding key points", getattr(method, "thread_safe", False))
    points, places = _gathered(run)
    scored = run.scored(places)

    threshold = next((finding.threshold for finding in run.findings if finding.threshold is not None), None)
    in_brief = points["brief_order"].notna().to_numpy()
    ranks = np.argsort(np.lexsort(np.where(in_brief, 0, -_counts(run, scored, threshold, len(points)))))
    ids = pd.array([f"K{rank + 1}" for rank in ranks], dtype="str")
    pool = run.table[run.by].iloc[points["row"]].reset_index(drop=True)
    pool = pool.assign(key_point_id=ids, source_id=take(run.table["premise_id"], points["source"].to_numpy()))
    shown = ["text", "speaker", "parent"] if points["parent"].notna().any() else ["text", "speaker"]
    pool = pool.join(points[[column for column in shown if column not in run.by]])
    if in_brief.any():
        sources = run.table.filter(set(SOURCE_COLUMNS) - set(run.by)).reindex(
            points["source"].where(in_brief)
        )
        pool = pool.join(sources.reset_index(drop=True)).join(points["brief_order"])
    names: list[str] = [item.name for item in fields(method)] if is_dataclass(method) else []
    settings = {"method": method.name, **{name: getattr(method, name) for name in names}}
    settings |= {"by": run.by, "max_key_points": max_key_points, "threshold": threshold}
    settings["supplied"] = ids[points["supplied"].to_numpy()].tolist()
    return run.result(pool.join(points["wordings"]), scored, settings)


def _counts(run: Run, scored: Scored, threshold: float | None, points: int) -> np.ndarray:
    """Each key point's premises and, where a group can span several, its documents."""
    nearest, pairs = (table[table["score"] >= (threshold or 0)] for table in scored)
    documents = group_numbers(run.table, ["document"] if "document" in run.table else []).to_numpy()
    cases = pairs.assign(document=documents[pairs["row"]]).drop_duplicates(["target", "document"])
    return np.array([np.bincount(table["target"], minlength=points) for table in (nearest, cases)])


def _gathered(run: Run) -> tuple[pd.DataFrame, list[np.ndarray]]:
    """All groups' key points in one table, with equal ones of a group merged, and the row that each went to.

    In the table, `row` is a row of the key point's group and `source` that of its premise, or -1.
    """
    ids = run.table["premise_id"].tolist()
    points: list[tuple[Any, ...]] = []
    places = []
    for part, finding in zip(run.parts, run.findings, strict=True):
        place: dict[tuple[str, int | None], int] = {}
        for point in finding.key_points:
            if place.setdefault((point.text, point.brief_order), len(points)) == len(points):
                source, speaker = -1, point.speaker
                if point.source is not None:
                    source = min(part.rows[part.positions == point.source], key=lambda row: str(ids[row]))
                    speaker = speaker or part.group.speakers[point.source]
                shown = point.text, speaker, point.parent, point.supplied, point.wordings, point.brief_order
                points.append((part.rows[0], source, *shown))
        places.append(np.array([place[one.text, one.brief_order] for one in finding.key_points], int))
    types = {"row": int, "source": int, "text": "str", "speaker": "str", "parent": "str", "supplied": bool}
    types |= {"wordings": object, "brief_order": "Int64"}
    return pd.DataFrame(points, columns=list(types)).astype(types), places
