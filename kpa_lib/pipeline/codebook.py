"""A user's key points, in any of their forms, as one table."""

from collections.abc import Hashable, Iterable, Mapping

import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.sources.premises import Premises, as_table, tidy

type Codebook = Premises | Mapping[Hashable, str | Iterable[str]]


def as_codebook(key_points: Codebook, by: list[str]) -> pd.DataFrame:
    """A row per key point, with its first wording as `text` and a tuple of the others as `wordings`."""
    if isinstance(key_points, Mapping):
        key_points = pd.DataFrame(_entries(key_points), columns=["key_point_id", "text"])
    table = as_table(key_points, "key points", "key_point_id", unique=False)
    table = table[tidy(table["text"]) != ""]
    if table.empty:
        raise ValueError("There are no key points to match against.")
    ids = table["key_point_id"] if "key_point_id" in table else table.index.to_series()
    for column in table.filter({"speaker", *by}):
        if (values := table[column].groupby(ids).nunique()).max() > 1:
            raise ValueError(f"key_point_id {values.idxmax()!r} repeats, in rows that differ in {column}.")
    wordings = tidy(table["text"]).groupby(ids).agg(lambda texts: tuple(dict.fromkeys(texts))[1:])
    return table.assign(wordings=ids.map(wordings))[~ids.duplicated()]


def codebook_of(result: Analysis) -> pd.DataFrame:
    """A row for each wording of a result's key points, with those that were merged into them."""
    points = result.key_points.drop(columns={"speaker"} - set(result.settings["by"]), errors="ignore")
    wordings = wordings_of(result)
    return points.assign(text=[wordings[one] for one in points["key_point_id"]]).explode("text")


def wordings_of(result: Analysis) -> dict[Hashable, list[str]]:
    """All the wordings of each key point, its own first."""
    others, pool = result.settings.get("wordings", {}), result._pool
    wordings = {
        one: [text, *others.get(one, ())]
        for one, text in zip(pool["key_point_id"], pool["text"], strict=True)
    }
    for part, head in result.settings.get("merged", {}).items():
        wordings[head] += wordings[part]
    return wordings


def _entries(codebook: Mapping) -> list[tuple[Hashable, str]]:
    entries = []
    for name, given in codebook.items():
        texts = list(given) if pd.api.types.is_list_like(given) else [given]
        if isinstance(given, set | Mapping) or not all(isinstance(text, str) for text in texts):
            raise TypeError(
                f"The key point {name!r} must be a string or a list of strings, not {given!r:.60}."
            )
        if not any(map(str.strip, texts)):
            raise ValueError(f"The key point {name!r} has no wording.")
        entries += [(name, text) for text in texts]
    return entries
