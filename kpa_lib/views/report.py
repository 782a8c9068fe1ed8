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
    counts = Counter(zip(result.matches["key_point_id"].tolist(), numbers, strict=True))

    rows = result.matches.assign(_band=numbers).sort_values("score", ascending=False, kind="stable")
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
        top_share=max((point.share for point in points), default=0) or 1,
        premises=premises,
        filters={field: {name: n for n, name in enumerate(names)} for field, names in filters.items()},
        plural=plural,
        **extras,
    )


def _premise(row: dict[str, Any], width: int | None) -> _Premise:
    document, speaker = line(row.get("document"), width), line(speaker_name(row.get("speaker")), width)
    paragraph, section = line(row.get("paragraph"), width), line(row.get("section"), _SECTION_CHARACTERS)
    number = line(row["premise_id"], width).removeprefix(f"{document}:")
    place = f"§ {paragraph}" if paragraph else f"premise {number}"
    score = "" if pd.isna(row["score"]) else f"score {row['score']:.2f}"
    relation = "supports" if row.get("relation") == "supports" else ""
    citation = " · ".join(filter(None, [speaker, document, place, section, relation, score]))
    return _Premise(line(row["text"], width), document or UNKNOWN, speaker or UNKNOWN, row["_band"], citation)
