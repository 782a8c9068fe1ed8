"""Scores a result against labels, or by a blind reading.

Labels are a table of `premise_id`, `key_point_id` and `label` (1 for a match, 0 for none).
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kpa_lib.analysis import Analysis, with_merges
from kpa_lib.analysis.groups import Grouping, group_numbers, grouping_columns, shared_group_numbers
from kpa_lib.evaluation.blind import RUBRIC, export_blind_sheet, score_blind_sheet
from kpa_lib.sources.premises import Premises, as_table, tidy

__all__ = ["grouping", "mean_average_precision", "precision_coverage", "recall", "rouge"]
__all__ += ["calibration_bins", "calibration_error", "RUBRIC", "export_blind_sheet", "score_blind_sheet"]

_PAIR = ["premise_id", "key_point_id"]
_ARGKP_GROUPS = ("topic", "stance")
_NO_PREDICTION = 0.99  # The shared task ranks a missing prediction here, so that leaving one out never pays.


class AveragePrecision(NamedTuple):
    strict: float
    """A pair without a label counts as wrong."""
    relaxed: float
    """A pair without a label counts as right."""


def mean_average_precision(
    result: Analysis | pd.DataFrame, labels: pd.DataFrame, by: Grouping = "auto"
) -> AveragePrecision:
    """ArgKP's measure of matching, on the better-scoring half of each group's premises.

    Args:
        result: An `Analysis`, whose threshold is ignored, or a table of `premise_id`, `key_point_id` and
            `score`, of which each premise's best pair counts. A labelled premise without one is wrong.
        labels: The labelled pairs.
        by: The groups to average over: by default the `Analysis`'s, or a table's `topic` and `stance`.
    """
    from sklearn.metrics import average_precision_score

    def precision(half: pd.DataFrame, reading: str) -> float:
        right, ranks = half[reading], half["score"].rank(na_option="top")
        return average_precision_score(right, ranks) * right.mean() if right.any() else 0.0

    pairs = _best_pairs(result, labels, by)
    if not isinstance(result, Analysis):
        pairs = pairs.fillna({"score": _NO_PREDICTION})
    halves = [group.head(len(group) // 2) for _, group in pairs.groupby("group") if len(group) >= 2]
    if not halves:
        raise ValueError("Mean average precision needs a group of at least two premises.")
    means = (np.mean([precision(half, reading) for half in halves]) for reading in AveragePrecision._fields)
    return AveragePrecision(*map(float, means))


def precision_coverage(result: Analysis | pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """A row per `threshold`, highest first: the `coverage` that it gives, and how many matches are right.

    `precision` is over the labelled matches; `strict` and `relaxed` count the others as wrong and as right.
    """
    pairs = _best_pairs(result, labels, None)
    above = pairs.assign(matched=1, labelled=pairs["label"].notna())
    above = above.groupby("score")[["matched", "labelled", "strict", "relaxed"]].sum()[::-1].cumsum()
    curve = above[["strict", "relaxed"]].div(above["matched"], axis=0)
    curve.insert(0, "precision", above["strict"] / above["labelled"])
    curve.insert(0, "coverage", above["matched"] / len(pairs))
    return curve.rename_axis("threshold").reset_index()


def grouping(result: Analysis, labels: pd.DataFrame) -> float:
    """The adjusted Rand index between the result's key points and the labels', averaged over groups.

    Only premises with exactly one key point in the labels count. Each unmatched one is a group of its own.
    """
    from sklearn.metrics import adjusted_rand_score

    rows = _with_experts(result, labels).drop_duplicates("premise_id", keep=False)
    if rows.empty:
        raise ValueError("Grouping needs premises that the labels match with exactly one key point.")
    found, _ = pd.factorize(rows["key_point_id"])
    rows = rows.assign(found=np.where(found >= 0, found, -1 - np.arange(len(rows))))
    return float(np.mean([adjusted_rand_score(g["expert"], g["found"]) for _, g in rows.groupby("group")]))


def recall(result: Analysis, labels: pd.DataFrame) -> float:
    """The share of the labels' key points that the result found, averaged over groups.

    A key point of the result finds those that its top-scoring premise is labelled with.
    """
    ranked = _ranked(result.matches, result.settings["by"]).dropna(subset="key_point_id")
    tops = ranked.drop_duplicates("key_point_id")["premise_id"]
    rows = _with_experts(result, labels)
    found = rows["premise_id"].isin(tops).groupby([rows["group"], rows["expert"]]).any()
    return float(found.groupby("group").mean().mean())


def calibration_bins(probabilities: ArrayLike, labels: ArrayLike, bins: int = 10) -> pd.DataFrame:
    """For each equal-width bin that has any pairs: their mean `probability`, `observed` rate and `count`."""
    predicted, observed = np.asarray(probabilities, float), np.asarray(labels, float)
    if predicted.ndim != 1 or predicted.shape != observed.shape or not predicted.size:
        raise ValueError(f"Expected one label per probability, not {observed.shape} for {predicted.shape}.")
    if not (((predicted >= 0) & (predicted <= 1)).all() and np.isin(observed, (0, 1)).all()):
        raise ValueError("Probabilities must lie between 0 and 1, and labels must be 0 or 1.")
    pairs = pd.DataFrame({"probability": predicted, "observed": observed})
    binned = pairs.groupby(np.minimum(np.floor(predicted * bins), bins - 1))
    return binned.mean().assign(count=binned.size()).reset_index(drop=True)


def calibration_error(probabilities: ArrayLike, labels: ArrayLike, bins: int = 10) -> float:
    """Expected calibration error: the gap between probability and observed rate, averaged over the pairs."""
    table = calibration_bins(probabilities, labels, bins)
    return float(np.average((table["probability"] - table["observed"]).abs(), weights=table["count"]))


def rouge(key_points: Analysis | Premises, references: Premises) -> dict[str, float]:
    """ROUGE-1, -2 and -L: each reference's best F1 with any key point, averaged over references.

    Where the references have an `Analysis`'s grouping columns, each meets only its own group's key points.
    """
    from rouge_score.rouge_scorer import RougeScorer

    wanted = as_table(references, "references", "key_point_id")
    if wanted.empty:
        raise ValueError("There are no reference key points.")
    if isinstance(key_points, Analysis):
        found, by = key_points.key_points, [name for name in key_points.settings["by"] if name in wanted]
    else:
        found, by = as_table(key_points, "key points", "key_point_id"), []
    found_groups, wanted_groups = shared_group_numbers(found[by].astype(str), wanted[by].astype(str), by)
    texts = tidy(found["text"])
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    scores = [
        [scorer.score(reference, text) for text in texts[found_groups == group]]
        for reference, group in zip(tidy(wanted["text"]), wanted_groups, strict=True)
    ]
    kinds = scorer.rouge_types
    best = [[max((s[kind].fmeasure for s in row), default=0) for row in scores] for kind in kinds]
    return dict(zip(kinds, np.mean(best, axis=1).tolist(), strict=True))


def _best_pairs(result: Analysis | pd.DataFrame, labels: pd.DataFrame, by: Grouping) -> pd.DataFrame:
    """Each premise's best pair, best first, and whether it is right on a `strict` and a `relaxed` reading."""
    if isinstance(result, Analysis):
        table = result.matches.assign(**with_merges(result._nearest, result.settings))
        pairs = _ranked(table, result.settings["by"] if by == "auto" else grouping_columns(table, by))
    else:
        _require(result, [*_PAIR, "score"], "pairs")
        usual = [name for name in _ARGKP_GROUPS if name in result]
        columns = grouping_columns(result, usual if by == "auto" else by)
        pairs = _ranked(result, columns)
        pairs = pd.concat([pairs, _left_out(pairs, _checked(labels), bool(columns))])
    pairs = pairs.drop_duplicates("premise_id").merge(_checked(labels), how="left", on=_PAIR)
    if pairs["label"].isna().all():
        raise ValueError("None of the result's pairs has a label: premise_id and key_point_id must agree.")
    predicted = pairs["key_point_id"].notna()
    return pairs.assign(strict=pairs["label"] == 1, relaxed=(pairs["label"] != 0) & predicted)


def _left_out(pairs: pd.DataFrame, labels: pd.DataFrame, grouped: bool) -> pd.DataFrame:
    """The labelled premises that have no pair, each in the group of the premises that labels link it with."""
    import networkx as nx

    group_of = dict(zip(pairs["premise_id"], pairs["group"], strict=True))
    graph = nx.Graph((premise, (point,)) for premise, point in labels[_PAIR].to_numpy())
    rows = []
    for number, linked in enumerate(nx.connected_components(graph), len(pairs)):
        absent = sorted(node for node in linked if isinstance(node, str) and node not in group_of)
        groups = {group_of[node] for node in linked if node in group_of} or {number * grouped}
        if absent and len(groups) > 1:
            raise ValueError(
                f"The labelled premise {absent[0]!r} has no pair, and its group is unclear. "
                "Give it a row without key_point_id and score, or leave out its labels."
            )
        rows += [(premise, *groups) for premise in absent]
    return pd.DataFrame(rows, columns=["premise_id", "group"]).astype({"premise_id": "str", "group": int})


def _with_experts(result: Analysis, labels: pd.DataFrame) -> pd.DataFrame:
    """A row for each premise and each `expert` key point that the labels match it with."""
    experts = _checked(labels).query("label == 1").rename(columns={"key_point_id": "expert"})
    rows = _ranked(result.matches, result.settings["by"]).merge(experts, on="premise_id")
    if rows.empty:
        raise ValueError("The labels match none of the result's premises. Both must use the same premise_id.")
    return rows


def _ranked(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Pairs by falling score, with their group's number. Ids become text: a file's "1" is the table's 1."""
    pairs = table[_PAIR].astype("str").assign(score=table["score"], group=group_numbers(table, by))
    return pairs.sort_values(["score", *_PAIR], ascending=[False, True, True])


def _checked(labels: pd.DataFrame) -> pd.DataFrame:
    """The labelled pairs, once each. A missing label is no label."""
    _require(labels, [*_PAIR, "label"], "labels")
    labels = labels.dropna(subset=[*_PAIR, "label"])
    values = pd.to_numeric(labels["label"], errors="coerce").astype(float)
    if len(odd := labels["label"][~values.isin([0, 1])]):
        raise ValueError(f"A label must be 1 or 0, not {odd.tolist()[0]!r}.")
    table = labels[_PAIR].astype("str").assign(label=values).drop_duplicates()
    if len(twice := table[table.duplicated(_PAIR)]):
        raise ValueError(f"The pair {tuple(twice[_PAIR].iloc[0])} is labelled both 1 and 0.")
    return table


def _require(table: pd.DataFrame, columns: list[str], what: str) -> None:
    if missing := [column for column in columns if column not in table]:
        raise ValueError(f"The {what} lack the columns {missing}. Their columns are {list(table.columns)}.")
