"""An `Analysis` as JSON, with each column's type."""

import datetime
import json
import math
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.analysis.cases import nearest_as_pairs
from kpa_lib.runtime.files import replacing

FORMAT = "kpa_lib.analysis"
VERSION = 2

_TABLES = ("key_points", "matches", "nearest", "reserve", "pairs")
_AS_TEXT: dict[str, tuple[type, Callable[[str], Any]]] = {
    # Values that JSON lacks and their own text restores. A subclass comes before its base.
    "float": (float, float),
    "missing": (type(pd.NA), lambda _: pd.NA),
    "no time": (type(pd.NaT), lambda _: pd.NaT),
    "timestamp": (pd.Timestamp, pd.Timestamp),
    "timedelta": (datetime.timedelta, pd.Timedelta),
    "datetime": (datetime.datetime, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.fromisoformat),
    "decimal": (Decimal, Decimal),
    "path": (Path, Path),
    "uuid": (UUID, UUID),
}


def save_analysis(result: Analysis, path: str | Path) -> None:
    """Write everything that `load_analysis` needs to give back an equal `Analysis`."""
    tables = (result.key_points, result.matches, result._nearest, result._reserve, result._pairs)
    saved = {"format": FORMAT, "version": VERSION}
    saved["settings"] = {name: _encode(value) for name, value in result.settings.items()}
    for name, table in zip(_TABLES, tables, strict=True):
        saved[name] = [_encode_column(label, column) for label, column in table.items()]
    with replacing(path) as draft:
        draft.write_text(json.dumps(saved, allow_nan=False), encoding="ascii")


def load_analysis(path: str | Path) -> Analysis:
    """Read what `Analysis.save` wrote. No model runs, and nothing in the file is executed."""
    try:
        saved = json.loads(Path(path).expanduser().read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a saved analysis: {error}") from error
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise ValueError(f"{path} is not a saved analysis. To read a table of premises, use read_premises.")
    if saved.get("version") not in (1, VERSION):
        versions = f"format version {saved.get('version')!r}, and this kpa_lib reads versions 1 to {VERSION}"
        raise ValueError(f"{path} has {versions}. If a newer kpa_lib saved it, upgrade.")
    try:
        key_points, matches, nearest, reserve = (_decode_table(saved[name]) for name in _TABLES[:-1])
        # In version 1 a premise states one key point at most.
        pairs = nearest_as_pairs(nearest) if saved["version"] == 1 else _decode_table(saved["pairs"])
        settings = {name: _decode(value) for name, value in saved["settings"].items()}
        return _checked(Analysis(key_points, matches, settings, nearest, reserve, pairs))
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise ValueError(f"{path} is damaged: {type(error).__name__}: {error}") from error


def _checked(result: Analysis) -> Analysis:
    by = result.settings["by"]
    points = result.key_points[["key_point_id", "text", "count", "share", *by]]
    matched = result.matches[["premise_id", "text", "key_point_id", "score", *by]]["key_point_id"].dropna()
    counts = matched.value_counts().reindex(points["key_point_id"], fill_value=0)
    if counts.tolist() != points["count"].tolist() or counts.sum() != len(matched):
        raise ValueError("the key points' counts disagree with the matches")
    if not result._pairs[["row", "key_point_id", "score"]]["row"].isin(result.matches.index).all():
        raise ValueError("a pair refers to a premise that is not there")
    return result


def _encode_column(name: Any, column: pd.Series) -> dict[str, Any]:
    saved = {"name": _encode(name), "dtype": str(column.dtype)}
    if isinstance(column.dtype, pd.CategoricalDtype):
        categories = _encode_column(name, pd.Series(column.cat.categories))
        codes = list(column.cat.codes)
        return saved | {"categories": categories, "ordered": column.cat.ordered, "values": codes}
    if column.dtype != object:
        column = column.astype(str) if isinstance(column.dtype, pd.PeriodDtype) else column
        column = column.astype(object).where(column.notna(), None)
    try:
        return saved | {"values": [_encode(value) for value in column]}
    except TypeError as error:
        raise TypeError(f"Cannot save the column {name!r}: {error} Convert it to text, or drop it.") from None


def _decode_table(columns: list[dict[str, Any]]) -> pd.DataFrame:
    if len({len(column["values"]) for column in columns}) > 1:
        raise ValueError("the columns of a table differ in length")
    return pd.DataFrame({_decode(column["name"]): _decode_column(column) for column in columns})


def _decode_column(saved: dict[str, Any]) -> Any:
    if saved["dtype"] == "category":
        categories = pd.Index(_decode_column(saved["categories"]))
        return pd.Series(pd.Categorical.from_codes(saved["values"], categories, saved["ordered"]))
    return pd.Series([_decode(value) for value in saved["values"]], dtype=saved["dtype"])


def _encode(value: Any) -> Any:
    if isinstance(value, np.number | np.bool_ | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": _encode(list(value))}
    if isinstance(value, dict):
        return {"dict": [_encode(list(pair)) for pair in value.items()]}
    if isinstance(value, pd.Interval):
        return {"interval": _encode([value.left, value.right, value.closed])}
    for tag, (kind, _) in _AS_TEXT.items():
        if isinstance(value, kind):
            return {tag: str(value)}
    raise TypeError(f"JSON cannot hold a {type(value).__name__}.")


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return [_decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    [(tag, content)] = value.items()
    if tag in _AS_TEXT:
        return _AS_TEXT[tag][1](content)
    if tag == "interval":
        return pd.Interval(*_decode(content))
    return {"tuple": tuple, "dict": dict}[tag](_decode(content))
