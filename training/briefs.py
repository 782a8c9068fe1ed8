"""The judgments that were read for their points, as examples for the brief model.

`benchmarks/labels/README.md` describes the labels.
"""

import json
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import kpa_lib as kpa
from kpa_lib.embedding import embed
from kpa_lib.methods.default.brief.judgment import Judgment
from kpa_lib.methods.default.brief.model import ROLES
from kpa_lib.methods.default.brief.wording import POINTER, PRONOUN, TAGS
from kpa_lib.pipeline.parts import as_part
from kpa_lib.sources.datasets import echr_corpus, echr_premises
from kpa_lib.sources.judgments.alignment import letters, locate
from training.labelled import LABELS, data_dir, in_report_judgments

IMPORTANCE = {3: 1.0, 2: 0.45, 1: 0.15}  # Of the sentence that heads a point, by the point's rank.
RESTATED = 0.6  # Another sentence that states the point has this share of it.
SAME_WORDING = 0.4, 0.65  # Between these cosines, a sentence comes to say what the wording of a point says.
Spans = list[list[int]]


@cache
def text_of(name: str) -> str:
    if name.startswith("corpus-"):
        return _corpus_judgment(name)["text"]
    return (data_dir() / "judgments" / f"{name}.txt").read_text("utf-8")


def read_labels(path: Path) -> dict[str, list[dict[str, Any]]]:
    """Each judgment's points."""
    return {one["id"]: one["points"] for one in map(json.loads, path.read_text("utf-8").splitlines())}


@cache
def premises_of(name: str) -> pd.DataFrame:
    """What `read_judgments` gives, with where each premise starts and ends among the text's letters."""
    with warnings.catch_warnings(action="ignore"):
        whole = pd.DataFrame({"document": [name], "whole": [text_of(name)]})
        table = kpa.read_judgments(whole, text="whole", all_sentences=True)
    table[["start", "end"]] = sentence_spans(table["text"].tolist(), text_of(name))
    table["document"] = name
    return table[table.pop("is_premise")].reset_index(drop=True)


def sentence_spans(sentences: list[str], whole: str) -> Spans:
    """A sentence that the reader tidied is not in the text as it stands. It follows the one before."""
    spans = [[0, 0]]
    for sentence, span in zip(sentences, locate(sentences, letters(whole)), strict=True):
        start = span.start if span.stop else spans[-1][1]
        spans.append([start, start + len(letters(sentence))])
    return spans[1:]


class Line(NamedTuple):
    """A key point that was read blind. `usable` is NaN if it was only read with premises."""

    text: str
    usable: float
    head: int  # Where its premise stands among the judgment's letters, or in `Example.lines` its row.
    counts: dict[int, bool]  # Likewise the other premises, and whether each counts for it.


@dataclass
class Example:
    """A judgment and its targets. A target that is unknown is NaN."""

    judgment: Judgment
    roles: np.ndarray
    lines: list[Line]
    links: dict[int, dict[int, bool]] = field(default_factory=dict)
    """For each sentence that states a point: its point's other premises, and whether each states it too."""
    tags: dict[int, np.ndarray] = field(default_factory=dict)


def example(name: str, points: list[dict[str, Any]], hidden: tuple[str, ...] = ()) -> Example:
    """`hidden` columns are withheld from the model, as they are missing in other courts' judgments."""
    premises = premises_of(name)
    premises = premises[~premises["text"].map(in_report_judgments)].reset_index(drop=True)
    judgment = Judgment.of(as_part(premises.drop(columns=list(hidden)), None, True).group)
    premises = premises.iloc[judgment.rows].reset_index(drop=True)
    lines = [
        Line(text, usable, row, {other: counts[at] for at in counts for other in rows_at(premises, [at])})
        for text, usable, head, counts in judged_lines().get(name, [])
        for row in rows_at(premises, [head])
    ]
    found = Example(judgment, _roles(name, points, premises, judgment.texts), lines)
    for point in points:
        states, supports = (rows_at(premises, point[relation]) for relation in ("states", "supports"))
        for row in states:
            found.links[row] = dict.fromkeys(supports, False) | found.links.get(row, {})
            found.links[row] |= dict.fromkeys(states, True)
        for row in rows_at(premises, point["states"][:1]):
            tags = _tags(judgment.texts[row], premises.iloc[row], point)
            found.tags |= {} if tags is None or row in found.tags else {row: tags}
    return found


def _roles(name: str, points: list[dict[str, Any]], premises: pd.DataFrame, texts: list[str]) -> np.ndarray:
    """Half of a premise's importance is for stating a point, and half for saying what its wording says."""
    roles = pd.DataFrame(0.0, premises.index, ROLES).assign(principle=np.nan)
    stated, resembles = np.zeros((2, len(points), len(premises)))
    cosines = embed(point["point"] for point in points) @ embed(texts).T
    for number, point in enumerate(points):
        states, supports = (rows_at(premises, point[relation]) for relation in ("states", "supports"))
        stated[number, states], stated[number, rows_at(premises, point["states"][:1])] = RESTATED, 1
        near = [row for row in [*states, *supports] if row in states or _is_in(premises, row, point)]
        resembles[number, near] = np.interp(cosines[number, near], SAME_WORDING, (0, 1))
        roles.loc[[*states, *supports], "in a point"] = 1
        roles.loc[states, "principle"] = float(point["kind"] == "principle")
    ranks = np.array([[point["rank"]] for point in points])
    worth = np.array([[IMPORTANCE[point["rank"]]] for point in points])
    roles["importance"] = ((worth * stated).max(axis=0) + (worth * resembles).max(axis=0)) / 2
    roles["heads a point"], roles["essential"] = stated.max(axis=0), (stated * (ranks == 3)).max(axis=0)
    cited, concluded = _guide_paragraphs().get(name), rows_at(premises, _conclusions(name))
    roles["in a guide"] = premises["paragraph"].isin(cited) if cited else np.nan
    roles["conclusion"] = premises.index.isin(concluded) if concluded else np.nan
    return roles.to_numpy(float)


def _is_in(premises: pd.DataFrame, row: int, point: dict[str, Any]) -> bool:
    return premises["paragraph"][row] in set(point["paragraphs"])


def rows_at(premises: pd.DataFrame, offsets: list[int]) -> list[int]:
    starts, ends = premises["start"].to_numpy(), premises["end"].to_numpy()
    return [row for offset in offsets for row in np.flatnonzero((starts <= offset) & (offset < ends))[:1]]


def word_offsets(text: str, premise: pd.Series) -> np.ndarray:
    """Where each word of a premise without its citations starts among the judgment's letters."""
    whole, starts, cursor = premise["text"], [], 0
    for word in text.split():
        stem = word.rstrip(".,;:")
        found = re.compile(rf"(?<![^\s)]){re.escape(stem)}(?!\w)").search(whole, cursor)
        starts.append(premise["start"] + len(letters(whole[: found.start() if found else cursor])))
        cursor = found.end() if found else cursor
    return np.array(starts)


def _tags(text: str, premise: pd.Series, point: dict[str, Any]) -> np.ndarray | None:
    """The `TAGS` of each word of the premise that heads a point."""
    words, starts = text.split(), word_offsets(text, premise)
    kept = np.flatnonzero([any(a <= start < b for a, b in point["cut"]) for start in starts])
    if not len(kept):
        return None
    tags = np.zeros((len(words), len(TAGS)))
    tags[kept, 0], tags[kept[0], 1], tags[kept[-1], 2], tags[:, 3:] = 1, 1, 1, np.nan
    replaced, is_named = {start: new.lower() for start, _, new in point["replaced"]}, False
    for place in kept:
        new = replaced.get(starts[place], "")
        if PRONOUN.match(words[place]) and not is_named:
            tags[place, 3] = bool(re.fullmatch(r"the (?:\w+ )?applicants?(?:['’]s?)?", new))
        elif POINTER.match(words[place]):
            tags[place, 4] = new == "the"
        is_named |= "applicant" in words[place] + new
    return tags


@cache
def judged_lines() -> dict[str, list[Line]]:
    """By judgment. A name that ends in ".txt" is the ECHR corpus's, whose premises have ids."""
    lines, clauses = defaultdict(list), echr_premises().set_index("premise_id")["text"]
    table = pd.read_csv(LABELS / "brief_lines.tsv", sep="\t", dtype=str, keep_default_na=False, quoting=3)
    for name, head, words, verdict, yes, no in table.to_numpy():
        if name.endswith(".txt"):
            source, head = clauses[head], 0
        else:
            source = premises_of(name)["text"][rows_at(premises_of(name), [int(head)])[0]]
        text = re.sub(r"<(\d+):(\d+)>", partial(_words_at, source.split()), words)
        counts = {int(at): answer for answer, offsets in ((True, yes), (False, no)) for at in offsets.split()}
        lines[name].append(Line(text, float(verdict == "usable") if verdict else np.nan, int(head), counts))
    return lines


def _words_at(words: list[str], span: re.Match[str]) -> str:
    return " ".join(words[int(span[1]) : int(span[2])])


@cache
def _guide_paragraphs() -> dict[str, list[int]]:
    cited = pd.read_csv(data_dir() / "guide_paragraphs.tsv", sep="\t")
    return cited.groupby("case")["paragraph"].agg(list).to_dict()


def _conclusions(name: str) -> list[int]:
    """Where the ECHR corpus's annotators marked a conclusion."""
    if not name.startswith("corpus-"):
        return []
    judgment = _corpus_judgment(name)
    middles = {clause["_id"]: (clause["start"] + clause["end"]) // 2 for clause in judgment["clauses"]}
    return [len(letters(judgment["text"][: middles[one["conclusion"]]])) for one in judgment["arguments"]]


def _corpus_judgment(name: str) -> dict[str, Any]:
    return next(one for one in echr_corpus() if one["name"][:2] == name[-2:])


def labelled_judgments() -> dict[str, list[dict[str, Any]]]:
    return read_labels(LABELS / "briefs.jsonl")
