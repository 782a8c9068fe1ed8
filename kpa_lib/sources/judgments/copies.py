"""Finds the documents that are the same judgment, so that it is counted once."""

import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from kpa_lib.sources.judgments.alignment import letters
from kpa_lib.sources.judgments.details import Details

_PREFERRED = (".docx", ".html", ".htm", ".txt", ".pdf")  # The earlier formats lose less of the structure.
_PASSAGE_END = re.compile(r"[.;:]\s")
_MIN_PASSAGE = 30  # A passage with fewer letters could be in any judgment.
_LOOKUPS = 5  # Other formats of a text are looked up by this many of its longest passages.
_SAME_CITATION, _OTHER_FORMAT = 0.5, 0.8  # The share of passages that copies have in common, in each case.
_COMPLETE = 0.9  # A copy with this share of the longest one's passages is complete.


class Fingerprint(NamedTuple):
    """`passages` are checksums, longest passage first. `digest` is that of all the letters and digits."""

    format: str
    citation: tuple | None
    digest: bytes
    passages: np.ndarray


def fingerprint(blocks: list[str], details: Details, format: str) -> Fingerprint:
    """What stays the same whatever the spacing and the punctuation marks."""
    parts = [letters(part).encode() for part in _PASSAGE_END.split(" ".join(blocks))]
    passages = sorted({part for part in parts if len(part) >= _MIN_PASSAGE}, key=lambda p: (-len(p), p))
    first = details.application_no and details.application_no.split(", ")[0]
    citation = (first, details.date) if first and details.date else None
    digest = hashlib.sha256(b"".join(parts)).digest()
    return Fingerprint(format, citation, digest, np.array(list(map(zlib.crc32, passages)), np.uint32))


def find_copies(prints: dict[str, Fingerprint]) -> dict[str, str]:
    """For each document that repeats another, the one to use: the most complete, in the best format."""
    groups: dict[str, list[str]] = {}
    known: dict[Hashable, list[str]] = defaultdict(list)
    for name, one in sorted(prints.items(), key=lambda item: (-len(item[1].passages), item[0])):
        keys = [one.digest, *filter(None, [one.citation])]
        lookups = one.passages[:_LOOKUPS].tolist()
        others = [(passage, form) for passage in lookups for form in _PREFERRED if form != one.format]
        candidates = dict.fromkeys(first for key in keys + others for first in known.get(key, ()))
        first = next((first for first in candidates if _is_same(one, prints[first])), name)
        groups.setdefault(first, []).append(name)
        for key in [*keys, *((passage, one.format) for passage in lookups)] if first == name else ():
            known[key].append(name)
    copies: dict[str, str] = {}
    for first, names in groups.items():
        complete = (n for n in names if len(prints[n].passages) >= _COMPLETE * len(prints[first].passages))
        used = min(complete, key=lambda name: (_PREFERRED.index(prints[name].format), len(name), name))
        copies |= {name: used for name in names if name != used}
    return copies


def _is_same(shorter: Fingerprint, longer: Fingerprint) -> bool:
    """Judgments on one template share most of their text, so differing citations always tell them apart."""
    if shorter.digest == longer.digest:
        return True
    shared = int(np.isin(shorter.passages, longer.passages).sum())
    if shorter.citation and longer.citation:
        return shorter.citation == longer.citation and shared > _SAME_CITATION * len(shorter.passages)
    return shared > _OTHER_FORMAT * len(longer.passages)
