"""Train the argument quality head on ArgQ, and report its correlation on the test file.

Run `python -m training.train_quality`. It overwrites the weights that the library ships.
"""

import numpy as np
from scipy.stats import pearsonr, spearmanr
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold

from kpa_lib.embedding import embed
from kpa_lib.quality import WEIGHTS, argument_quality
from kpa_lib.sentences import words
from kpa_lib.sources.datasets import load_argkp, load_argq

SAMPLE = 10_000


def main() -> None:
    train, test = load_argq("train"), load_argq("test")
    train = train[~train["topic"].isin(load_argkp("dev").arguments["topic"])].sample(SAMPLE, random_state=0)
    folds = list(GroupKFold(5).split(train, groups=train["topic"]))
    head = RidgeCV(alphas=(1, 3, 10, 30), cv=folds).fit(embed(train["text"]).astype(float), train["label"])
    np.savez(WEIGHTS, weights=head.coef_, bias=head.intercept_)
    print(f"Trained on {len(train):,} arguments about {train['topic'].nunique()} topics; alpha {head.alpha_}")

    print(f"Tested on {len(test):,} arguments about {test['topic'].nunique()} other topics")
    systems = {"head": argument_quality(test["text"]), "word count": test["text"].map(words).map(len)}
    for name, scores in systems.items():
        pearson, spearman = (measure(scores, test["label"]).statistic for measure in (pearsonr, spearmanr))
        print(f"{name}: Pearson {pearson:.3f}, Spearman {spearman:.3f}")


if __name__ == "__main__":
    main()
