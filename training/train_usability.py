"""Trains the head that tells a usable key point: `python -m training.train_usability`.

It reads the shipped matcher's vectors, so run it again after `train_matcher`.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from kpa_lib.claims import as_sentence
from kpa_lib.runtime.linear import BUCKETS
from kpa_lib.usability import WEIGHTS, features
from training.labelled import argkp_pairs, polarity_pairs, usable_sentences

WRITTEN_WEIGHT = 0.3  # More keeps few more short claims, and lets in more of the judgments' formulas.


def main() -> None:
    judged = usable_sentences()
    # Judgments have few very short points and no debate, so written key points stand in for both.
    debated, legal = argkp_pairs().drop_duplicates("key_point"), polarity_pairs().drop_duplicates("key_point")
    written = [
        pd.DataFrame(
            {"text": pairs["key_point"].map(as_sentence), "document": pairs["group"], "weight": weight}
        )
        for pairs, weight in ((debated, 1), (legal, WRITTEN_WEIGHT))
    ]
    table = pd.concat([judged, *written], ignore_index=True).fillna({"usable": 1, "weight": 1})
    words, dense = features(table["text"].tolist())
    matrix = sparse.hstack([sparse.csr_matrix(words, shape=(len(table), BUCKETS)), dense]).tocsr()

    model, usable = LogisticRegression(alpha=1 / 3, max_iter=500), judged["usable"].to_numpy()
    weighted, folds = {"sample_weight": table["weight"]}, GroupKFold(5).split(table, groups=table["document"])
    predicted = cross_val_predict(
        model, matrix, table["usable"], cv=folds, method="predict_proba", params=weighted
    )
    scores, short = (
        predicted[: len(judged), 1],
        predicted[-len(legal) :, 1][legal["key_point"].str.count(" ") < 6],
    )
    print(f"Cross-validated by judgment: AUC {roc_auc_score(usable, scores):.3f}, {usable.mean():.2f} usable")
    for bar in (0.5, 0.6, 0.7, 0.8):
        kept = scores >= bar
        print(f"  from {bar}: {kept.mean():.2f} kept, of which {usable[kept].mean():.2f} usable", end="; ")
        print(f"{(short >= bar).mean():.2f} of the short written claims kept")
    weights = model.fit(matrix, table["usable"], **weighted).coef_[0].astype(np.float16)
    np.savez_compressed(WEIGHTS, words=weights[:BUCKETS], dense=weights[BUCKETS:], bias=model.intercept_)


if __name__ == "__main__":
    main()
