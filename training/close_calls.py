"""Picks the pairs that are worth the cross-encoder's training time."""

import numpy as np
import pandas as pd

from kpa_lib.embedding import embed

# The most pairs that the cross-encoder sees from each source. Any other source is read whole.
BUDGET = {"argkp": 7000, "argq": 5000, "written": 4500, "argument pairs": 2000}


def close_calls(pairs: pd.DataFrame) -> pd.DataFrame:
    """The matches, the opposites and each premise's nearest wrong key point, by the stock encoder."""
    pairs = pairs.dropna(subset="label")
    plentiful = pairs[pairs["source"].isin(BUDGET)]
    cosines = pd.Series(np.nan, plentiful.index)
    for _, group in plentiful.groupby("group"):
        cosines[group.index] = (embed(group["premise"]) * embed(group["key_point"])).sum(axis=1)
    wrong = plentiful[plentiful["label"] == 0].assign(cosine=cosines).sort_values("cosine", ascending=False)
    wrong = wrong.drop_duplicates(["group", "premise"])
    wrong = wrong[wrong.groupby("source")["cosine"].rank(pct=True) > 0.15]
    telling = plentiful[(plentiful["label"] == 1) | (plentiful["opposed"] == 1)]
    chosen = pd.concat([telling, wrong, _argument_pairs(pairs[pairs["source"].isin(["argkp", "argq"])])])
    chosen = chosen.drop_duplicates(["premise", "key_point"]).sample(frac=1, random_state=0)
    chosen = chosen[chosen.groupby("source").cumcount() < chosen["source"].map(BUDGET)]
    return pd.concat([chosen, pairs[~pairs["source"].isin(BUDGET)]], ignore_index=True)


def _argument_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """Short arguments with one key point, standing in for it, as extracted key points do."""
    random, rows = np.random.default_rng(0), []
    for _, group in pairs.groupby("group"):
        made = group.pivot_table("label", "premise", "key_point").fillna(0)
        vectors, texts, labels = embed(made.index), made.index, made.to_numpy()
        for row in np.flatnonzero((labels.sum(axis=1) == 1) & (texts.str.count(" ") < 18)):
            near = random.choice(np.argsort(-vectors @ vectors[row])[1:25])
            rows.append((texts[near], texts[row], labels[near] @ labels[row]))
    return pd.DataFrame(rows, columns=["premise", "key_point", "label"]).assign(
        source="argument pairs", opposed=0.0
    )
