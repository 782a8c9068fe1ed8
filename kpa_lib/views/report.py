"""The report page, and its short form for notebooks."""

import base64
import hashlib
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kpa_lib.analysis import Analysis
from kpa_lib.runtime.files import replacing
from kpa_lib.views.labels import UNKNOWN, line, plural, speaker_bands, speaker_name
from kpa_lib.views.outline import SHORT_CHARACTERS, headline, outline, settings

_TEMPLATES = Path(__file__).with_name("templates")
_JINJA = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_JINJA.loader = FileSystemLoader(_TEMPLATES)
_NOTEBOOK_POINTS, _NOTEBOOK_PREMISES = 16, 3  # What the short form shows.
_SECTION_CHARACTERS = 80  # Of the heading in a premise's citation.


class _Premise(NamedTuple):
    text: str
    document: str
    speaker: str
    band: int
    citation: str
    number: int


def write_report(result: Analysis, path: str | Path) -> None:
    """One page that holds every premise and loads nothing else."""
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = as_html(result, page=True, script=script, digest=digest, settings=settings(result))
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def as_html(result: Analysis, page: bool, **extras: Any) -> str:
    """The whole page, or for a notebook the first key points with their best premises, and no script."""
    shown = outline(result, None if page else _NOTEBOOK_POINTS)
    points = [point for section in shown.sections for point in section.points]
    bands, colours = speaker_bands(result.matches)
    numbers = bands.map({name: number for number, name in enumerate(colours)})
    by_case = [point.id for point in points if point.cases]
    rows = _evidence(result, by_case)
    rows = rows.assign(_band=numbers[rows.index].to_numpy(), _row=rows.index)
    same_case = rows.duplicated([*rows.filter(["key_point_id", "document", "_band"])])
    units = rows[~(same_case & rows["key_point_id"].isin(by_case))]
    counts = Counter(zip(units["key_point_id"].tolist(), units["_band"], strict=True))
    totals = Counter(rows["key_point_id"].tolist())

    rows = rows.sort_values("score", ascending=False, kind="stable")
    if not page:
        rows = rows[rows["key_point_id"].isin([point.id for point in points])]
        rows = rows.groupby("key_point_id").head(_NOTEBOOK_PREMISES)
    premises = defaultdict(list)
    for row in rows.to_dict("records"):
        key = None if pd.isna(row["key_point_id"]) else row["key_point_id"]
        premises[key].append(_premise(row, None if page else SHORT_CHARACTERS))
    listed = [premise for own in premises.values() for premise in own]
    filters = {field: sorted({getattr(one, field) for one in listed}) for field in ("document", "speaker")}
    return _JINJA.get_template("report.html").render(
        page=page,
        headline=headline(result),
        outline=shown,
        colours=colours,
        counts=counts,
        totals=totals,
        top_share=max((point.size[1] for point in points), default=0) or 1,
        premises=premises,
        filters={field: {name: n for n, name in enumerate(names)} for field, names in filters.items()},
        plural=plural,
        **extras,
    )


def _evidence(result: Analysis, by_case: list) -> pd.DataFrame:
    """`matches`, with a further row wherever a premise also states one of these key points."""
    matches = result.matches
    stated = result._statements[result._statements["key_point_id"].isin(by_case)].set_index("row")
    further = stated[
        stated["key_point_id"].to_numpy(object)
        != matches["key_point_id"].to_numpy(object, na_value=None)[stated.index]
    ]
    also = matches.iloc[further.index].assign(
        **{name: further[name].array for name in ("key_point_id", "score")}
    )
    return pd.concat([matches[matches["key_point_id"].notna() | ~matches.index.isin(also.index)], also])


def _premise(row: dict[str, Any], width: int | None) -> _Premise:
    document, speaker = line(row.get("document"), width), line(speaker_name(row.get("speaker")), width)
    paragraph, section = line(row.get("paragraph"), width), line(row.get("section"), _SECTION_CHARACTERS)
    number = line(row["premise_id"], width).removeprefix(f"{document}:")
    place = f"§ {paragraph}" if paragraph else f"premise {number}"
    score = "" if pd.isna(row["score"]) else f"score {row['score']:.2f}"
    relation = "supports" if row.get("relation") == "supports" else ""
    citation = " · ".join(filter(None, [speaker, document, place, section, relation, score]))
    shown = line(row["text"], width), document or UNKNOWN, speaker or UNKNOWN
    return _Premise(*shown, row["_band"], citation, row["_row"])
