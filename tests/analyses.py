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


class ByWords:
    """A sentence makes a key point if it has the key point's last word. An earlier word scores higher."""

    def score(self, sentences, key_points, topic):
        words = [point.split()[-1].strip(".") for point in key_points]
        return [[0.95 - one.index(word) / 1000 if word in one else 0 for word in words] for one in sentences]


CODEBOOK = {"remedy": "He ignored a remedy.", "late": ["It was late.", "It was overdue."]}


def judgments():
    rows = [
        ("a", "government", 12, "He ignored a remedy, and besides he was late."),
        ("a", "government", 13, "That remedy was open to him."),
        ("a", "court", 20, "He did ignore the remedy."),
        ("b", "government", 30, "The application was overdue."),
        ("b", "government", 31, "There was a remedy."),
        ("c", "court", 8, "He did ignore the remedy."),
        ("c", "government", 5, "The sum is excessive."),
        ("d", "government", 9, "The sum is excessive."),
    ]
    table = pd.DataFrame(rows, columns=["document", "speaker", "paragraph", "text"])
    about = {
        "a": ("Venn v. Norland", "1234/11", "2001-05-03", "Norland"),
        "b": ("Young v. Poland", "5/99", "2001-06-01", "Poland"),
        "c": ("Novak v. Poland", "6/08", "2010-01-09", "Poland"),
        "d": ("A.B. v. Romania", "7/08", "2010-02-02", "Romania"),
    }
    table[["case", "application_no", "date", "state"]] = table["document"].map(about).tolist()
    return table.astype({"date": "datetime64[us]"}).assign(premise_id=[f"p{n}" for n in range(len(rows))])


def coded(premises=None, codebook=CODEBOOK, **settings):
    return kpa.match(judgments() if premises is None else premises, codebook, matcher=ByWords(), **settings)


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
