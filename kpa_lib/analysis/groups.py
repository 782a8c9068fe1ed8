"""Which rows of a table belong together."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

Grouping = str | Sequence[str] | None
_RESULT_COLUMNS = {"key_point_id", "text", "count", "share", "score", "source_id", "documents", "parent"}
_RESULT_COLUMNS |= {"relation", "brief_order"}


def grouping_columns(premises: pd.DataFrame, by: Grouping) -> list[str]:
    """`by` as a list of columns. The default, `"document"`, is one group where there is no such column."""
    if by is None or (by == "document" and "document" not in premises):
        return []
    columns = [by] if isinstance(by, str) else list(dict.fromkeys(by))
    for column in columns:
        if column not in premises:
            raise ValueError(f"Cannot group by {column!r}. The columns are {list(premises.columns)}.")
        if column in _RESULT_COLUMNS:
            raise ValueError(f"Cannot group by {column!r}, which is a column of the results. Rename it.")
        check_single_values(premises, column)
    return columns


def check_single_values(premises: pd.DataFrame, column: str) -> None:
    """A premise can be in only one group or subset."""
    if premises[column].dtype == object and not premises[column].map(pd.api.types.is_hashable).all():
        raise ValueError(f"Cannot group by {column!r}, which holds lists. Make a column of single values.")


def group_numbers(table: pd.DataFrame, by: list[str]) -> pd.Series:
    """The number of each row's group, in sorted order. A missing value is a group like any other."""
    if not by:
        return pd.Series(0, table.index)
    return table.groupby(by, dropna=False, observed=True).ngroup()


def shared_group_numbers(
    one: pd.DataFrame, other: pd.DataFrame, by: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """`group_numbers` for two tables, such as premises and key points, numbered alike."""
    numbers = group_numbers(pd.concat([one[by], other[by]], ignore_index=True), by).to_numpy()
    return numbers[: len(one)], numbers[len(one) :]
