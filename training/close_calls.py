"""Picks the pairs that are worth the cross-encoder's training time."""

import numpy as np
import pandas as pd

from kpa_lib.matching.trained import TrainedMatcher
from training import recurring

# The pairs that the cross-encoder sees from each source.
BUDGET = {"recurring": 17_000, "opposites": 1500, "points": 2000, "legal": 2200, "written": 1500}
BUDGET |= {"argkp": 5500, "argq": 3500, "argument pairs": 1500}
BUDGET |= {"polarity": 2400, "confusable": 1000, "denials": 1700}
_FIRST_WORDING = 0.25  # The share of pairs that keep a recurring point's usual wording.
_WRONG_SHARE, _FEWEST_WRONG = 0.7, 800  # Wrong pairs for each match or opposite of a source, and in any case.


def close_calls(pairs: pd.DataFrame, matcher: TrainedMatcher) -> pd.DataFrame:
    """The matches, the opposites, and the wrong pairs that the bi-encoder puts closest."""
    pairs, random = pairs.dropna(subset="label"), np.random.default_rng(0)
    derived = [
        _argument_pairs(pairs[pairs["source"].isin(["argkp", "argq"])], matcher, random),
        _opposites(pairs[(pairs["source"] == "recurring") & (pairs["label"] == 1)]),
        _point_pairs(set(pairs["key_point"]), random),
    ]
    pairs = pairs.assign(key_point=[_any_wording(point, random) for point in pairs["key_point"]])
    is_telling = (pairs["label"] > 0) | (pairs["opposed"] == 1)
    wrong = pairs[~is_telling]
    wrong = wrong.iloc[np.argsort(-matcher.closeness(wrong["premise"], wrong["key_point"]), kind="stable")]
    wanted = (is_telling.groupby(pairs["source"]).sum() * _WRONG_SHARE).clip(_FEWEST_WRONG)
    wrong = wrong[wrong.groupby("source").cumcount() < wrong["source"].map(wanted)]
    twice = pairs[pairs["source"] == "denials"]
    chosen = pd.concat([pairs[is_telling], wrong, twice, *derived]).sample(frac=1, random_state=0)
    return chosen[chosen.groupby("source").cumcount() < chosen["source"].map(BUDGET)]


def _any_wording(point: str, random: np.random.Generator) -> str:
    return point if random.random() < _FIRST_WORDING else str(random.choice(recurring.wordings(point)))


def _opposites(matches: pd.DataFrame) -> pd.DataFrame:
    """A real sentence that states a point opposes that point's opposite."""
    opposites = [recurring.points()[point]["opposite"] for point in matches["key_point"]]
    return matches.assign(source="opposites", key_point=opposites, label=0.0, opposed=1.0)


def _point_pairs(allowed: set[str], random: np.random.Generator) -> pd.DataFrame:
    """A variant makes its general point, but not the reverse, nor its siblings. A rewording makes it too."""
    points = {text: point for text, point in recurring.points().items() if text in allowed}
    rows = []
    for text, point in points.items():
        if (parent := point["parent"]) in points:
            siblings = [other for other in points if points[other]["parent"] == parent and other != text]
            rows += [(text, parent, 1, 0), (parent, text, 0, 0), (_any_wording(text, random), parent, 1, 0)]
            rows += [(text, str(other), 0, 0) for other in random.permutation(siblings)[:1]]
        first, second = map(str, random.choice(point["wordings"], 2, replace=False))
        rows.append((first, second, 1, 0) if random.random() < 0.5 else (point["opposite"], second, 0, 1))
    return pd.DataFrame(rows, columns=["premise", "key_point", "label", "opposed"]).assign(source="points")


def _argument_pairs(
    pairs: pd.DataFrame, matcher: TrainedMatcher, random: np.random.Generator
) -> pd.DataFrame:
    """Short arguments with one key point, standing in for it, as extracted key points do."""
    rows = []
    for _, group in pairs.groupby("group"):
        made = group.pivot_table("label", "premise", "key_point").fillna(0)
        vectors, texts, labels = matcher.vectors(list(made.index)), made.index, made.to_numpy()
        for row in np.flatnonzero((labels.sum(axis=1) == 1) & (texts.str.count(" ") < 18)):
            near = random.choice(np.argsort(-vectors @ vectors[row])[1:50])
            rows.append((texts[near], texts[row], labels[near] @ labels[row]))
    return pd.DataFrame(rows, columns=["premise", "key_point", "label"]).assign(
        source="argument pairs", opposed=0.0
    )
