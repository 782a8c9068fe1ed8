"""A blind reading: a shuffled sample to judge by hand, and the scores that the answers give.

An item's code is a hash of its system's name and its texts. So the sheet gives nothing away, and there is
no key to keep: scoring finds each item again in the analyses.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from kpa_lib.analysis import Analysis
from kpa_lib.evaluation.comparison import named
from kpa_lib.sources.premises import tidy
from kpa_lib.sources.tables import read_table
from kpa_lib.views.labels import speaker_name
from kpa_lib.views.sheets import write_table, write_workbook

RUBRIC = {
    "usable": (
        "Read the key point alone. Answer yes if it is one complete sentence that makes a point, which "
        "someone who has not seen the judgment would understand. Answer no if it is cut off, a fragment or a"
        ' citation, if it depends on a word whose referent is missing ("He", "this finding", "Thus"), or if '
        "it is an empty formula that would suit any case."
    ),
    "match": (
        "Answer yes if a lawyer who is counting how often the key point is made would count this premise: it"
        " states or restates the point, or is a direct instance of it or a direct reason for it. Answer no "
        "if they share only a subject, an article or a case, if they take opposite sides, or if the key "
        "point says too little to be matched."
    ),
}
_ANSWERS = dict.fromkeys(["yes", "y", "true", "1"], 1.0) | dict.fromkeys(["no", "n", "false", "0"], 0.0)
_FEWEST_FOR_THRESHOLD = 10


def export_blind_sheet(
    results: Analysis | Mapping[str, Analysis],
    path: str | Path,
    *,
    pairs: int = 100,
    key_points: int = 40,
    seed: int = 0,
) -> None:
    """Write a sheet (.xlsx or .csv) whose `answer` column is to be filled in with yes or no.

    Each analysis gives a random sample of at most `key_points` key points, to be judged alone, and of `pairs`
    matches. A key point's matches with its own source, and with copies of it, are left out. Systems are
    shuffled together, and neither they nor the scores are shown. An existing file is never replaced, as it
    may hold someone's answers.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".xlsx", ".csv"):
        raise ValueError(f"Cannot write {path}: a blind sheet is an .xlsx or a .csv file.")
    if Path(path).expanduser().exists():
        raise FileExistsError(f"{path} exists, and may hold answers. Delete it, or choose another name.")
    items = _items(results)
    items = items.assign(draw=[_digest(seed, item) for item in items["item"]]).sort_values("draw")
    quota = items["question"].map({"usable": key_points, "match": pairs})
    items = items[items.groupby(["system", "question"]).cumcount() < quota]
    if items.empty:
        raise ValueError("There is nothing to judge: no key points were found, or none were asked for.")
    # A second shuffle, as a large system's sample holds the smallest draws. Key points precede any premise.
    items = items.assign(draw=items["draw"].map(_digest)).sort_values(["question", "draw"], ascending=False)
    sheet = items[["item", "question", "speaker", "key_point", "premise"]].assign(
        answer=None, rubric=items["question"].drop_duplicates().map(RUBRIC)
    )
    if suffix == ".csv":
        write_table(sheet, path)
    else:
        write_workbook({"Sample": sheet}, path)


def score_blind_sheet(
    results: Analysis | Mapping[str, Analysis], path: str | Path, *, target: float = 0.8
) -> pd.DataFrame:
    """A row of scores for each analysis that the sheet was exported from. Blank answers are skipped.

    - `pairs` answered, and their `precision` with a 95% interval (`precision_low`, `precision_high`).
    - `correct_coverage`: precision times the share of premises with a match of the kind that was sampled.
    - `key_points` answered, and the `usable` share with its interval.
    - `suggested_threshold`: the lowest score from which ten or more answered pairs reach a precision of
      `target`. It is missing if there is none.
    """
    if not 0 < target <= 1:
        raise ValueError(f"target is a precision, above 0 and at most 1, not {target!r}.")
    items = answered_items(results, path)
    rows = {}
    for name, result in _systems(results).items():
        own = items[items["system"] == str(name)]
        matches, points = (own[own["question"] == question] for question in ("match", "usable"))
        row = {"pairs": matches["right"].count(), **_proportion("precision", matches["right"])}
        correct = row["precision"] * len(matches)
        row["correct_coverage"] = correct / len(result.matches) if len(matches) else 0.0
        row |= {"key_points": points["right"].count(), **_proportion("usable", points["right"])}
        rows[name] = row | {"suggested_threshold": _threshold(matches, target)}
    return pd.DataFrame(rows.values(), pd.Index(list(rows), name="method"))


def answered_items(results: Analysis | Mapping[str, Analysis], path: str | Path) -> pd.DataFrame:
    """Every item that could be asked, with `right` 1 or 0 where the sheet answers it."""
    items, answers = _items(results), _answers(path)
    if len(unknown := answers.index.difference(items["item"])):
        raise ValueError(
            f"{len(unknown)} items of {path}, such as {unknown[0]}, are in none of these analyses. "
            "Pass the analyses that it was exported from, under the same names."
        )
    return items.assign(right=items["item"].map(answers))


def _systems(results: Analysis | Mapping[str, Analysis]) -> Mapping[str, Analysis]:
    return {results.settings["method"]: results} if isinstance(results, Analysis) else named(results)


def _items(results: Analysis | Mapping[str, Analysis]) -> pd.DataFrame:
    """Everything that could be asked about each system, with its code."""
    questions = [_questions(result).assign(system=str(name)) for name, result in _systems(results).items()]
    items = pd.concat(questions, ignore_index=True).sort_values("score", kind="stable")
    shown = ["system", "question", "speaker", "key_point", "premise"]
    parts = items[shown].assign(copy=items.groupby(shown).cumcount())
    return items.assign(item=[f"Q{_digest(*row)}" for row in parts.itertuples(index=False)])


def _questions(result: Analysis) -> pd.DataFrame:
    points, matches = result.key_points.set_index("key_point_id"), result.matches
    texts = tidy(matches["text"])
    points = pd.DataFrame(index=points.index).assign(
        speaker=points["speaker"].astype(object).map(speaker_name),
        key_point=tidy(points["text"]),
        source=texts.set_axis(matches["premise_id"]).reindex(points["source_id"]).to_numpy(),
    )
    pairs = points.reindex(matches["key_point_id"]).set_axis(matches.index)
    pairs = pairs.assign(premise=texts, premise_id=matches["premise_id"], score=matches["score"])
    pairs = pairs[matches["key_point_id"].notna()]
    pairs = pairs[(pairs["premise"] != pairs["source"]) & (pairs["premise"] != pairs["key_point"])]
    return pd.concat([points.assign(question="usable", premise=""), pairs.assign(question="match")])


def _answers(path: str | Path) -> pd.Series:
    """1 or 0 for each answered item."""
    sheet = read_table(path, ("item", "answer"))
    if not {"item", "answer"} <= set(sheet):
        raise ValueError(f"{path} needs the columns 'item' and 'answer'. It has {list(sheet.columns)}.")
    given = sheet.dropna(subset="answer").set_index("item")["answer"]
    answers = given.astype(object).map(lambda answer: _ANSWERS.get(str(answer).lower().removesuffix(".0")))
    if given.empty:
        raise ValueError(f"{path} has no answers yet. Put yes or no in its 'answer' column.")
    if len(odd := given[answers.isna()]):
        raise ValueError(f"The answer to {odd.index[0]} in {path} is {odd.iloc[0]!r}. Put yes or no.")
    if answers.index.has_duplicates:
        raise ValueError(f"{answers.index[answers.index.duplicated()][0]} is answered twice in {path}.")
    return answers.astype(float)


def _proportion(name: str, right: pd.Series) -> dict[str, float]:
    from scipy.stats import binomtest

    low = high = np.nan
    if right.count():
        low, high = binomtest(int(right.sum()), right.count()).proportion_ci(method="wilson")
    return {name: right.mean(), f"{name}_low": low, f"{name}_high": high}


def _threshold(matches: pd.DataFrame, target: float) -> float:
    above = matches.dropna(subset="right").groupby("score")["right"].agg(["sum", "count"])[::-1].cumsum()
    good = (above["count"] >= _FEWEST_FOR_THRESHOLD) & (above["sum"] / above["count"] >= target)
    return float(above.index[good].min())


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii([str(part) for part in parts]).encode(), digest_size=6).hexdigest()
