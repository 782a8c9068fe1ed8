"""Turns the two models' scores into probabilities, on groups that neither was trained on."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from kpa_lib.matching.trained import CALIBRATION, LEAST_ESTIMATE, TrainedMatcher, features, sigmoid


def calibrate(pairs: pd.DataFrame, folder: Path) -> None:
    """Fit both logistic regressions on the pairs that a user would see, and write them into `folder`."""
    matcher = TrainedMatcher(folder)
    pairs = contenders(pairs, matcher)
    estimate = _fit(np.column_stack([pairs["cosine"], np.ones(len(pairs))]), pairs)
    plausible = sigmoid(estimate[0] * pairs["cosine"] + estimate[1]) >= LEAST_ESTIMATE
    pairs = pairs[
        plausible & ~(pairs["runner_up"] - pairs["cosine"] > 0.08)
    ]  # A distant second is seldom read.
    pairs = pairs.assign(
        makes=matcher.logits(list(zip(pairs["premise"], pairs["key_point"], strict=True)))[:, 0]
    )
    pairs["on_topic"] = np.nan
    for topic, group in pairs.groupby("topic"):
        pairs.loc[group.index, "on_topic"] = matcher.on_topic(group["premise"].tolist(), topic)
    # A user may offer a single key point, so each pair also counts as if it had no runner_up.
    pairs = pd.concat([pairs.dropna(subset="runner_up"), pairs.assign(runner_up=np.nan)])
    own, runner_up = (
        sigmoid(estimate[0] * pairs[column].to_numpy() + estimate[1]) for column in ("cosine", "runner_up")
    )
    confirm = _fit(features(pairs["makes"].to_numpy(), own, runner_up, pairs["on_topic"].to_numpy()), pairs)
    weights = {"estimate": estimate.round(4).tolist(), "confirm": confirm.round(4).tolist()}
    (folder / CALIBRATION).write_text(json.dumps(weights) + "\n")


def contenders(pairs: pd.DataFrame, matcher: TrainedMatcher) -> pd.DataFrame:
    """The labelled pairs among each premise's two nearest key points. `runner_up` is the other's cosine."""
    pairs = pairs.assign(cosine=matcher.closeness(pairs["premise"], pairs["key_point"])).sort_values(
        "cosine", ascending=False
    )
    pairs = pairs.groupby(["source", "group", "premise"]).head(2)
    both = pairs.groupby(["source", "group", "premise"])["cosine"]
    runner_up = (both.transform("sum") - pairs["cosine"]).where(both.transform("size") == 2)
    return pairs.assign(runner_up=runner_up).dropna(subset="label")


def _fit(evidence: np.ndarray, pairs: pd.DataFrame) -> np.ndarray:
    return (
        LogisticRegression(alpha=0.01, fit_intercept=False, max_iter=1000)
        .fit(evidence, pairs["label"])
        .coef_[0]
    )
