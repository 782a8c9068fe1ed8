"""The words and colours that all views share."""

import re
from typing import Any

import pandas as pd

from kpa_lib.analysis.cases import speakers
from kpa_lib.vocabulary import SPEAKERS

UNKNOWN = "Unknown"
GREY = "#A9AFB7"
COLOURS = ["#2B6CA3", "#D1642E", "#2A8F72", "#B36FA3", "#DDA629", "#6DB8E0", "#7A5B45", "#5B4B9A", "#94A83D"]
_SPEAKER_NAMES = {speaker: speaker.replace("_", " ").capitalize() for speaker in SPEAKERS}

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Text with a replacement mark for each character that a terminal would obey or a file cannot hold."""
    return _UNPRINTABLE.sub("\ufffd", text)


def missing(value: Any) -> bool:
    return pd.isna(value) is True


def line(value: Any, limit: int | None = None) -> str:
    """Any value as one printable line, empty where it is missing, and cut with an ellipsis at `limit`."""
    if missing(value):
        return ""
    if isinstance(value, float) and value.is_integer():  # A column of years with a gap holds floats.
        value = int(value)
    text = printable(" ".join(str(value).split()))
    return text if limit is None or len(text) <= limit else text[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def speaker_name(speaker: Any) -> str:
    return _SPEAKER_NAMES.get(line(speaker), line(speaker))


def speaker_bands(matches: pd.DataFrame) -> tuple[pd.Series, dict[str, str]]:
    """Each premise's band (its segment of a stacked bar), and each band's colour, in the legend's order.

    The usual speakers always have the same colours. Others get those left over, most frequent first.
    """
    names = speakers(matches).astype(object).map(speaker_name) if "speaker" in matches else None
    if names is None or not names.any():
        return pd.Series("", matches.index), {"": COLOURS[0]}
    counts = names.replace("", UNKNOWN).value_counts().sort_index()
    counts = counts.sort_values(ascending=False, kind="stable")
    usual = zip(_SPEAKER_NAMES.values(), COLOURS, strict=False)
    colours = {name: colour for name, colour in usual if name in counts}
    own = [name for name in counts.index if name not in (*colours, UNKNOWN, "Other")]
    colours |= dict(zip(own, [colour for colour in COLOURS if colour not in colours.values()], strict=False))
    bands = names.where(names.isin([*colours, "", UNKNOWN]), "Other").replace("", UNKNOWN)
    rest = {"Other": "#5C636B", UNKNOWN: GREY}
    return bands, colours | {name: colour for name, colour in rest.items() if (bands == name).any()}
