"""The result of an analysis."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from kpa_lib.analysis.counting import count
from kpa_lib.analysis.thresholds import resolve_threshold


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Key points, and the premises that make them.

    Attributes:
        key_points: A row per key point, most prevalent first within its group: `key_point_id`, the grouping
            columns, `text`, `count`, `share` (of the group's premises), `documents` (where a group can span
            several), `speaker` and `source_id`.
        matches: A row per input premise, in input order: its own columns, `key_point_id` and `score`.
        settings: The method and its settings, `by`, `threshold`, the models and the library version.
            `notes` lists any cap that applied, and why a group has no key point.
    """

    key_points: pd.DataFrame
    matches: pd.DataFrame
    settings: dict[str, Any]
    _nearest: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`key_point_id` and `score` of each premise's best key point, whatever the threshold."""
    _reserve: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Key points that are not shown: merged ones, and those that a lower threshold may bring back."""

    @property
    def coverage(self) -> float:
        """The share of premises that have a key point."""
        return float(self.matches["key_point_id"].notna().mean())

    @property
    def unmatched(self) -> pd.DataFrame:
        """The premises that fit no key point."""
        return self.matches[self.matches["key_point_id"].isna()]

    def with_threshold(self, threshold: float | str) -> "Analysis":
        """The same key points, counted at another threshold. No model runs."""
        settings = self.settings | {"threshold": resolve_threshold(threshold)}
        return tally(self._premises, self._pool, self._nearest, settings)

    @property
    def _premises(self) -> pd.DataFrame:
        return self.matches.drop(columns=["key_point_id", "score"])

    @property
    def _pool(self) -> pd.DataFrame:
        return pd.concat([self.key_points, self._reserve], ignore_index=True)

    def to_html(self, path: str | Path) -> None:
        """Write a report as one self-contained page."""
        from kpa_lib.views.report import write_report

        write_report(self, path)

    def to_excel(self, path: str | Path) -> None:
        """Write a workbook with the key points, the matches and the settings."""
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
        from kpa_lib.views.text import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from kpa_lib.views.report import notebook_html

        return notebook_html(self)


def tally(
    premises: pd.DataFrame, pool: pd.DataFrame, nearest: pd.DataFrame, settings: dict[str, Any]
) -> Analysis:
    """The `Analysis` of the key points in `pool`, given each premise's nearest."""
    key_points, matches, reserve = count(premises, pool, nearest, settings)
    return Analysis(key_points, matches, settings, nearest, reserve)
