"""From a table of premises to the groups that a method sees, and from its findings to an `Analysis`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis, tally
from kpa_lib.analysis.groups import Grouping, group_numbers, grouping_columns
from kpa_lib.matching import models_of
from kpa_lib.methods.base import Finding
from kpa_lib.pipeline.exclusions import ruled_out
from kpa_lib.pipeline.parts import Part, as_part
from kpa_lib.runtime.backend import cores
from kpa_lib.runtime.cache import remembering
from kpa_lib.runtime.progress import in_parallel
from kpa_lib.runtime.version import __version__
from kpa_lib.sources.premises import make_room, refuse_judgments, tidy

_NO_PAIRS = pd.DataFrame({"row": [], "target": [], "score": []}).astype({"row": int, "target": int})


class Scored(NamedTuple):
    """A `target` is a position among the key points, or -1."""

    nearest: pd.DataFrame
    """Each row's best `target`, its `score` and its `relation`."""
    pairs: pd.DataFrame
    """`row`, `target` and `score` for each key point that a row may state."""

    def with_ids(self, ids: pd.Series) -> Scored:
        """With `key_point_id` in place of `target`."""
        tables = (table.assign(target=take(ids, table["target"].to_numpy())) for table in self)
        return Scored(*(table.rename(columns={"target": "key_point_id"}) for table in tables))


class Run:
    """One pass over a checked table of premises. It has a part for each group that has any text."""

    def __init__(
        self, table: pd.DataFrame, by: Grouping, limit: int | None = None, briefs: bool = False
    ) -> None:
        self.started = perf_counter()
        refuse_judgments(table)
        self.by = grouping_columns(table, by)
        self.table = make_room(table, ["key_point_id", "score", "relation"])
        self.findings: list[Finding] = []
        self.tidied = tidied = table.assign(text=tidy(table["text"])).reset_index(drop=True)
        filled = tidied["text"] != ""
        groups = tidied[filled].groupby(group_numbers(tidied, self.by)[filled])
        self.parts = [as_part(rows, limit, briefs) for _, rows in groups]

    def find(self, jobs: Sequence[Callable[[], Finding]], label: str, thread_safe: bool) -> None:
        """Do each part's job. A small one cannot keep every core busy, so several may run in threads."""
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, "blas"):  # Idle BLAS threads spin, on the cores that the models need.
            self.findings = list(in_parallel(_do, jobs, label, cores() + 1 if thread_safe else None))

    def scored(self, places: list[np.ndarray]) -> Scored:
        """The findings by row. `places` numbers each finding's key points."""
        target, scores = np.full(len(self.table), -1), np.full(len(self.table), np.nan)
        supports, pairs = np.zeros(len(target), bool), [_NO_PAIRS]
        for part, finding, place in zip(self.parts, self.findings, places, strict=True):
            own = self._pairs(part, finding)
            own["target"] = place[own.pop("point")]
            best = own.drop_duplicates("row")
            target[best["row"]], scores[best["row"]] = best["target"], best["score"]
            if finding.supports is not None:
                supports[part.rows] = finding.supports[part.positions]
            pairs.append(own[(own["target"] != target[own["row"]]) | ~supports[own["row"]]])
        relation = pd.Series(np.where(supports, "supports", "states"), dtype="str").where(target >= 0)
        nearest = pd.DataFrame({"target": target, "score": scores, "relation": relation})
        return Scored(nearest, pd.concat(pairs, ignore_index=True))

    def _pairs(self, part: Part, finding: Finding) -> pd.DataFrame:
        """`row`, `point` and `score`, with each row's nearest first. A pair that is ruled out scores 0."""
        nearest = {"text": np.arange(len(finding.nearest)), "point": finding.nearest, "score": finding.scores}
        pairs = pd.concat([pd.DataFrame(nearest), finding.pairs]).drop_duplicates(["text", "point"])
        rows = pd.DataFrame({"text": part.positions, "row": part.rows})
        pairs = pairs[pairs["point"] >= 0].merge(rows).drop(columns="text").astype({"score": float}).round(6)
        if part.group.structure is None:
            premises, points = self.tidied.iloc[pairs["row"]], pairs["point"].to_numpy()
            out = ruled_out(premises, finding.key_points, points, part.group.parties)
            pairs = pd.concat([pairs[~out], pairs[out].assign(score=0.0)])
        return pairs

    def result(self, pool: pd.DataFrame, scored: Scored, settings: dict) -> Analysis:
        """Count the key points of `pool`, and record their `wordings`, the settings and the notes."""
        models = {"models": models_of(settings["matcher"])} if "matcher" in settings else {}
        if wordings := {
            one: others for one, others in pool[["key_point_id", "wordings"]].to_numpy() if others
        }:
            settings = settings | {"wordings": wordings}
        settings = {name: _plain(value) for name, value in settings.items()} | models
        nearest, pairs = scored.with_ids(pool["key_point_id"])
        result = tally(self.table, pool, nearest, settings, pairs)
        found = result.matches["key_point_id"].notna().to_numpy()
        notes = []
        for part, finding in zip(self.parts, self.findings, strict=True):
            said = finding.notes
            if not said and not found[part.rows].any() and not settings["supplied"]:
                said = [f"No point is made by two or more of the {len(part.rows)} premises."]
            label = ", ".join(str(self.table[column].iloc[part.rows[0]]) for column in self.by)
            notes += [f"{label}: {note}" if label else note for note in filter(None, [part.note, *said])]
        record = {"seed": 0, "version": __version__, "seconds": round(perf_counter() - self.started, 2)}
        return replace(result, settings=settings | record | {"notes": notes})


def take(ids: pd.Series, positions: np.ndarray) -> Any:
    """The ids at `positions`, missing at -1, without turning whole numbers into floats."""
    values = ids.convert_dtypes() if pd.api.types.is_integer_dtype(ids) else ids
    return values.array.take(positions, allow_fill=True)


@remembering()
def _do(job: Callable[[], Finding]) -> Finding:
    return job()


def _plain(value: Any) -> Any:
    """A setting as JSON can hold it. An object is recorded by name only: its repr could hold an API key."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Path) else getattr(value, "__name__", type(value).__name__)
