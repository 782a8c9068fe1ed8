"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from kpa_lib.sources.tabular.grid import check_shape, clean, to_frame
from kpa_lib.sources.tabular.header import Names, key

_SPACE = re.compile(r"\s*")


def read_records(text: str, names: Names) -> pd.DataFrame:
    """Objects or strings: in a list, one after another, or in the shapes that pandas writes."""
    check_shape(0, text.count(",") + text.count("\n"))
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        raise ValueError(f"It is not valid JSON. {error}.") from None
    except RecursionError:
        raise ValueError("Its JSON is nested too deeply.") from None
    records = _records(values[0], names) if len(values) == 1 else values
    check_shape(len(records), 0)
    if records and all(isinstance(record, list) for record in records):
        return to_frame(list(filter(None, map(clean, records))), names)
    records = [_record(record, names) for record in records]
    header = list(dict.fromkeys(name for record in records for name in record))
    check_shape(len(records), len(records) * len(header))
    rows = [clean(map(record.get, header)) for record in records]
    return to_frame([header, *filter(None, rows)], names, place=0)


def _values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(parse_constant=lambda _: None), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _records(value: Any, names: Names) -> list[Any]:
    """The records in a file that is a single JSON value."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    parts = list(value.values())
    if all(isinstance(part, dict) for part in parts):
        if any(key(name) in names.spelling for name in value):  # {column: {row: cell}}
            rows = dict.fromkeys(row for part in parts for row in part)
            check_shape(len(rows), len(rows) * len(parts))
            return [{name: part.get(row) for name, part in value.items()} for row in rows]
        return [{"id": name} | part for name, part in value.items()]
    lists = {name: part for name, part in value.items() if isinstance(part, list)}
    if nested := [name for name, part in lists.items() if part and isinstance(part[0], dict)]:
        if len(nested) > 1:
            raise ValueError(f"It holds several lists of records: {nested}. Save one as a file of its own.")
        beside = {name: part for name, part in value.items() if name in names.known and name not in lists}
        beside.pop("id", None)  # The file's own, unlike a document or topic that is stated once for all.
        return [beside | _record(record, names) for record in lists[nested[0]]]
    if len(lists) == len(parts):  # {column: [cell, ...]}
        if len(set(map(len, parts))) > 1:
            raise ValueError(f"Its lists {list(lists)} differ in length, so they are not a table's columns.")
        return [dict(zip(lists, row, strict=True)) for row in zip(*parts, strict=True)]
    if len(lists) == 1 and not any(key(name) == "text" for name in value.keys() - lists.keys()):
        [(name, part)] = lists.items()
        return [value | {name: cell} for cell in part]
    return [value]


def _record(record: Any, names: Names) -> dict[str, Any]:
    if isinstance(record, dict):
        named = {names.spell(name): cell for name, cell in record.items()}
        return named if len(named) == len(record) else record
    if record is None or isinstance(record, str):
        return {"text": record}
    raise ValueError(f"It holds {record!r:.60} where an object or a string is expected.")
