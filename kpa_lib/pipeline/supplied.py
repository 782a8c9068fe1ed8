"""Key points that the user supplies."""

import numpy as np
import pandas as pd

from kpa_lib.analysis.groups import group_numbers
from kpa_lib.pipeline.parts import take
from kpa_lib.sources.premises import Premises, as_table, tidy


def supplied_key_points(key_points: Premises, premises: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The key points as a result lists them, with a row for each group of premises that they apply to."""
    pool = as_table(key_points, "key points", "key_point_id")
    pool = pool[tidy(pool["text"]) != ""]
    if pool.empty:
        raise ValueError("There are no key points to match against.")
    own = [column for column in by if column in pool]
    pool = pool[[column for column in pool if column in ("key_point_id", "text", "speaker", "parent", *own)]]
    for column in own:  # A file's "1" is the table's 1.
        known = {str(value): value for value in premises[column].dropna().unique()}
        pool[column] = [known.get(str(value), value) for value in pool[column]]
    if own != by:
        groups = premises[by].drop_duplicates().sort_values(by)
        pool = groups.merge(pool, on=own) if own else groups.merge(pool, how="cross")
    if "key_point_id" not in pool:
        pool = pool.drop_duplicates([*by, "text"])
        pool["key_point_id"] = [f"K{number + 1}" for number in range(len(pool))]
    elif pool["key_point_id"].duplicated().any():
        pool["key_point_id"] = (
            pool["key_point_id"].astype(str) + "." + (group_numbers(pool, by) + 1).astype(str)
        )
    pool = pool.reset_index(drop=True)
    pool["key_point_id"] = take(pool["key_point_id"], np.arange(len(pool)))
    pool["source_id"] = take(premises["premise_id"], np.full(len(pool), -1))
    return pool if "speaker" in pool else pool.assign(speaker=pd.array([None] * len(pool), dtype="str"))
