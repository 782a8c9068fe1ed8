"""Analyses whose matches are written in the premises, so that tests of the views need no model."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

import kpa_lib as kpa
from kpa_lib.methods.base import Finding, KeyPoint

HOSTILE = '</p><script>document.title="run"</script><img src=x.png> $x^$ \x1b[31m\x00 \ud800 Łódź {{ 7*7 }}'


@dataclass(frozen=True)
class ByOpening:
    """A premise's key point is what precedes its colon. Shorter premises score higher."""

    name: ClassVar[str] = "by-opening"
    note: str | None = None

    def find(self, group):
        openings = [text.partition(":")[0] if ":" in text else None for text in group.texts]
        nearest, distinct = pd.factorize(pd.Series(openings))
        points = [KeyPoint(f"{opening}.", openings.index(opening)) for opening in distinct]
        scores = np.array([1 - len(text) / (len(text) + 200) for text in group.texts])
        return Finding(points, nearest, scores, 0.0, [self.note] if self.note else [])


def premises():
    rows = [
        ("The search was unlawful: a warrant was lacking", "a.txt", "applicant", 12, 2001),
        ("The search was unlawful: no judge had approved it", "a.txt", "court", 30, 2001),
        ("The search was unlawful: the café was not named", "b.txt", "applicant", 7, 2010),
        ("The search was unlawful: the order had expired", "b.txt", "applicant", 8, 2010),
        ("Remedies were not exhausted: no appeal was lodged", "a.txt", "government", 15, 2001),
        ("Remedies were not exhausted: the appeal was late", "a.txt", "government", 16, 2001),
        ("The hearing was held in May", "b.txt", None, None, 2010),
        (None, "c.txt", "court", 3, None),
    ]
    table = pd.DataFrame(rows, columns=["text", "document", "speaker", "paragraph", "year"])
    return table.astype({"paragraph": "Int64"})


def pooled():
    return kpa.analyze(premises(), ByOpening("A cap applied."), by=None)


def with_parents(result, parents):
    return replace(result, key_points=result.key_points.assign(parent=pd.array(parents, dtype="str")))


def hostile():
    table = pd.DataFrame({"text": ["a: 1", "a: 2", HOSTILE], "document": HOSTILE, "speaker": HOSTILE})
    result = kpa.analyze(table, ByOpening(HOSTILE))
    return with_parents(replace(result, key_points=result.key_points.assign(text=HOSTILE)), [HOSTILE])


def empty():
    return kpa.analyze(["Nothing recurs"], ByOpening())


def large(size, by=None):
    """`size` premises of ordinary length, fifty to a document. Half of them make one of 40 points."""
    random = np.random.default_rng(0)
    filler = "the domestic courts did not examine the complaint with the care that was required " * 2
    texts = [
        f"Point {point}{':' * (point < 40)} {filler} n{n}x"
        for n, point in enumerate(random.integers(80, size=size).tolist())
    ]
    table = pd.DataFrame({"text": texts, "document": [f"case {n // 50}" for n in range(size)]})
    table["speaker"] = random.choice(["applicant", "government", "court"], size)
    return kpa.analyze(table, ByOpening(), by=by)
