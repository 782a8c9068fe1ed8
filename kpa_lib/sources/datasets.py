"""The bundled sample and the public corpora, as tables. `data/README.md` gives their credits."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kpa_lib.sources.downloads import fetch
from kpa_lib.sources.judgments.alignment import letters, locate
from kpa_lib.sources.judgments.details import find_details
from kpa_lib.sources.judgments.formats import text_paragraphs
from kpa_lib.sources.judgments.sections import find_sections
from kpa_lib.sources.judgments.table import sentence_table
from kpa_lib.sources.premises import JUDGMENT_TYPES

PUBLISHED = {
    "candidates": "results_judgments_separately.xlsx",
    "candidates-pooled": "results_judgments_separately.xlsx",
    "legal-pegasus": "echr_arguments_kp_berttopic_peg_l.xls",
    "lexrank": "echr_arguments_kp_berttopic_lex_rank.xls",
    "pagerank-quantitative": "result_kp.json",
    "pagerank-clustering": "result_kp_cluser_legalbert.json",
}


class ArgKP(NamedTuple):
    """One split of ArgKP-2021. A pair that `labels` lacks is one on which the annotators did not agree."""

    arguments: pd.DataFrame  # premise_id, text, topic, stance
    key_points: pd.DataFrame  # key_point_id, text, topic, stance
    labels: pd.DataFrame  # premise_id, key_point_id, label


def load_sample() -> pd.DataFrame:
    """The premises of five invented, model-written judgments, with the columns of `load_echr`."""
    here = Path(__file__)
    in_wheel, in_checkout = here.with_name("sample.csv"), here.parents[2] / "data" / "sample.csv"
    table = pd.read_csv(in_wheel if in_wheel.exists() else in_checkout, dtype=str)
    return table.astype({name: kind for name, kind in JUDGMENT_TYPES.items() if name in table})


def load_echr() -> pd.DataFrame:
    """The 1,951 premises of the ECHR corpus (Poudyal et al. 2020), downloaded on first use.

    The columns are `premise_id` (such as `"00-001"`), `text`, `document` (such as `"00.txt"`) and
    `clause_id`, the corpus's own id. A judgment's premises come in the order of its arguments. The other
    columns are those of `read_judgments`, read from the full texts, with `position` counting clauses.
    """
    return pd.concat(map(_with_case_columns, _by_name()), ignore_index=True)


def echr_premises() -> pd.DataFrame:
    """The corpus's own columns of `load_echr`, which take no reading of the full texts."""
    return pd.concat(map(_premises, _by_name()), ignore_index=True)


def _by_name() -> list[dict[str, Any]]:
    return sorted(echr_corpus(), key=lambda judgment: judgment["name"])


def _premises(judgment: dict[str, Any]) -> pd.DataFrame:
    name, whole = judgment["name"], judgment["text"]
    spans = {clause["_id"]: slice(clause["start"], clause["end"]) for clause in judgment["clauses"]}
    keys = [key for argument in judgment["arguments"] for key in argument["premises"]]
    rows = [  # Offsets count the CRLFs, so slice first.
        (f"{Path(name).stem}-{number:03}", _one_line(whole[spans[key]]), name, key)
        for number, key in enumerate(keys, 1)
    ]
    return pd.DataFrame(rows, columns=["premise_id", "text", "document", "clause_id"])


def _with_case_columns(judgment: dict[str, Any]) -> pd.DataFrame:
    """Each premise takes its columns from the sentence that holds its middle."""
    table, whole = _premises(judgment), judgment["text"]
    starts = pd.Series({clause["_id"]: clause["start"] for clause in judgment["clauses"]})
    table["position"] = table["clause_id"].map(starts.rank(method="first").astype(int))
    letters_before = np.cumsum(np.char.isalnum(np.array([whole]).view("U1")))
    middles = letters_before[starts[table["clause_id"]]] + table["text"].map(letters).str.len() // 2
    sections = find_sections(text_paragraphs(whole))
    sentences = sentence_table(judgment["name"], sections, find_details(sections))
    ends = np.maximum.accumulate([span.stop for span in locate(sentences["text"], letters(whole))])
    around = sentences.iloc[np.searchsorted(ends, middles).clip(max=len(ends) - 1)].reset_index(drop=True)
    return table.join(around.drop(columns=["argument_score", "is_premise", *table], errors="ignore"))


def echr_corpus() -> list[dict[str, Any]]:
    """The ECHR corpus as released: each judgment's `name`, `text`, `clauses` and `arguments`."""
    return json.loads(fetch("echr/ECHR_Corpus.json").read_bytes())


def load_argkp(split: str = "dev") -> ArgKP:
    """ArgKP-2021 (Bar-Haim et al. 2020): `"train"`, `"dev"` or `"test"`, downloaded on first use."""
    _check("ArgKP split", split, ["train", "dev", "test"])
    names = {"arg_id": "premise_id", "argument": "text", "key_point": "text"}
    return ArgKP(*(_csv(f"argkp/{part}_{split}.csv").rename(columns=names) for part in ArgKP._fields))


def load_argq(split: str) -> pd.DataFrame:
    """IBM-ArgQ-Rank-30k (Gretz et al. 2020), `"train"` or `"test"`, in file order. `label` is the quality."""
    _check("ArgQ split", split, ["train", "test"])
    return _csv(f"argq/{split}_30k.csv")


def load_published(name: str) -> pd.DataFrame:
    """An output that the paper's authors released (Sultan, Dhahri and Mardan 2022).

    - Method I, `"candidates"` and `"candidates-pooled"`: `key_point`, `text` (the matched sentences) and
      `score`. The release names no judgment or premise.
    - Method II, `"legal-pegasus"` and `"lexrank"`: `premise_id`, `text`, `document` and `key_point`,
      row for row as in `load_echr`.
    - Method III, `"pagerank-quantitative"` and `"pagerank-clustering"`: `document` and `key_point`.
      The release holds no matches.
    """
    _check("published output", name, PUBLISHED)
    path = fetch(f"published/{PUBLISHED[name]}")
    if name.startswith("candidates"):
        sheet = "KPForAllTexts" if name.endswith("pooled") else "KPPerTextSeparately"
        columns = ["key_point", "text", "score"]
        table = pd.read_excel(path, sheet, header=None, names=columns, engine="calamine")
        table = table[table["score"] != "match_score"]  # The sheets were sorted along with their headers.
        table = table.assign(text=table["text"].map(_one_line)).astype({"score": float})
    elif name.startswith("pagerank"):
        points = pd.Series(json.loads(path.read_bytes())).explode()
        documents = points.index.str.removeprefix("section ").str.replace("kp", ".txt")
        table = pd.DataFrame({"document": documents, "key_point": points.tolist()})
    else:
        released = pd.read_excel(path, engine="calamine").sort_values(["name", "id"])
        table = echr_premises().drop(columns="clause_id").assign(key_point=released["kp"].to_numpy())
    return table.assign(key_point=table["key_point"].map(_one_line)).reset_index(drop=True)


def _check(what: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise ValueError(f"There is no {what} named {name!r}. Choose from: {', '.join(choices)}.")


def _csv(name: str) -> pd.DataFrame:
    return pd.read_csv(fetch(name), keep_default_na=False)


def _one_line(text: str) -> str:
    return " ".join(text.split())
