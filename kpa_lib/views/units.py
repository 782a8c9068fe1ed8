"""What a view counts: premises, or cases."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.cases import speakers
from kpa_lib.analysis.groups import check_single_values, group_numbers, shared_group_numbers


class Units(NamedTuple):
    """An analysis as numbers. A unit is a premise, or a document."""

    unit: np.ndarray  # Of each premise, or -1 if it has no document.
    group: np.ndarray  # Of each premise.
    point_group: np.ndarray  # Of each key point.
    rows: np.ndarray  # A premise that counts for a key point,
    points: np.ndarray  # and that key point's row in `key_points`.

    @classmethod
    def of(cls, result: Analysis, unit: str) -> Units:
        """By premise, each counts for its key point in `matches`. By case, for every one that it states."""
        matches, ids = result.matches, pd.Index(result.key_points["key_point_id"])
        groups = shared_group_numbers(matches, result.key_points, result.settings["by"])
        if unit == "premise":
            points, rows = ids.get_indexer(matches["key_point_id"]), np.arange(len(matches))
            return cls(rows, *groups, rows[points >= 0], points[points >= 0])
        if unit != "case":
            raise ValueError(f"unit must be 'premise' or 'case', not {unit!r}.")
        if "document" not in matches:
            raise ValueError("To count cases, the premises need a 'document' column.")
        documents = group_numbers(matches, ["document"]).where(matches["document"].notna(), -1).to_numpy()
        rows, points = (
            result._statements["row"].to_numpy(),
            ids.get_indexer(result._statements["key_point_id"]),
        )
        return cls(documents, *groups, rows, points)

    def of_points(self, points: np.ndarray) -> Units:
        """Only these key points, numbered from 0."""
        own = np.isin(self.points, points)
        places = np.searchsorted(points, self.points[own])
        return self._replace(point_group=self.point_group[points], rows=self.rows[own], points=places)

    def counts(self, codes: np.ndarray, size: int) -> np.ndarray:
        """The units that make each key point (row) in a premise with each code (column). Code -1 is none."""
        return _distinct(self.points, codes[self.rows], self.unit[self.rows], (len(self.point_group), size))

    def sizes(self, codes: np.ndarray, size: int) -> np.ndarray:
        """Likewise, all the units of each key point's group that have a premise with each code."""
        groups = np.append(self.group, self.point_group).max() + 1
        return _distinct(self.group, codes, self.unit, (groups, size))[self.point_group]


def values_of(result: Analysis, column: str) -> pd.Series:
    """A column of the premises. Without one of that name, `year` is that of `date`."""
    matches = result.matches
    if column == "year" and column not in matches and "date" in matches:
        if not pd.api.types.is_datetime64_any_dtype(matches["date"]):
            raise ValueError("The premises have no 'year', and their 'date' is not a column of dates.")
        return matches["date"].dt.year.astype("Int64")
    if column not in matches:
        raise ValueError(f"The premises have no column {column!r}. Theirs are {list(matches)}.")
    check_single_values(matches, column)
    return speakers(matches) if column == "speaker" else matches[column]


def _distinct(rows: np.ndarray, columns: np.ndarray, units: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    cells = pd.DataFrame({"row": rows, "column": columns, "unit": units})
    cells, counts = cells[(columns >= 0) & (units >= 0)].drop_duplicates(), np.zeros(shape, int)
    np.add.at(counts, (cells["row"], cells["column"]), 1)
    return counts
