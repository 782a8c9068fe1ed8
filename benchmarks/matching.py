"""The matcher's scores beside the stock encoder's: `python -m benchmarks.matching`. Needs KPA_DATA_DIR."""

from pathlib import Path

import pandas as pd
from sklearn.metrics import average_precision_score, cohen_kappa_score

import kpa_lib as kpa
from kpa_lib.embedding import embed
from kpa_lib.evaluation import calibration_error, mean_average_precision
from kpa_lib.matching import THRESHOLDS, pair_scores
from training.labelled import legal_pairs

OPPOSED = Path(__file__).with_name("opposed_pairs.tsv")


def argkp(matcher: str) -> dict[str, float]:
    """Calibration and precision are over each argument's best pair, where the annotators decided it."""
    arguments, key_points, labels = kpa.load_argkp("dev")
    result = kpa.match(arguments, key_points, by=["topic", "stance"], threshold=0, matcher=matcher)
    best = result.matches.merge(labels)
    row = {f"mAP, {name}": value for name, value in mean_average_precision(result, labels)._asdict().items()}
    row["calibration error"] = calibration_error(best["score"], best["label"])
    for name, threshold in THRESHOLDS.items():
        row[f"{name}: precision"] = best["label"][best["score"] >= threshold].mean()
        row[f"{name}: coverage"] = result.with_threshold(threshold).coverage
    return row


def legal(matcher: str) -> dict[str, float]:
    """Each pair of the 14 report judgments, scored on its own."""
    pairs = legal_pairs().query("split == 'report'")
    scores, right = (
        pair_scores(pairs["premise"].tolist(), pairs["key_point"].tolist(), matcher),
        pairs["label"],
    )
    if matcher == "cosine":  # The stronger of its two forms: whole premises, or their best sentences.
        whole = (embed(pairs["premise"]) * embed(pairs["key_point"])).sum(axis=1).clip(0, 1)
        scores = max(scores, whole, key=lambda one: average_precision_score(right, one))
    row = {"average precision": average_precision_score(right, scores)}
    row["calibration error"] = calibration_error(scores, right)
    for name, threshold in THRESHOLDS.items():
        row[f"{name}: precision"] = right[scores >= threshold].mean()
        row[f"{name}: recall"] = (scores >= threshold)[right == 1].mean()
    return row


def opposites(matcher: str) -> dict[str, float]:
    """A pair stays apart if neither matches the other. Paraphrases show that not everything does."""
    pairs = pd.read_csv(OPPOSED, sep="\t")

    def matched(premise: str, point: str) -> bool:
        return kpa.match([premise], [point], matcher=matcher).coverage == 1

    def merged(one: str, other: str) -> bool:
        found = kpa.analyze([one, other] * 2, kpa.ClaimSelection(matcher=matcher))
        return bool((found.key_points["count"] > 2).any())

    both = list(zip(pairs["claim"], pairs["opposite"], strict=True))
    return {
        "apart in match": sum(not (matched(a, b) or matched(b, a)) for a, b in both),
        "apart in analyze": sum(not merged(a, b) for a, b in both),
        "paraphrases matched": sum(map(matched, pairs["paraphrase"], pairs["claim"], strict=True)),
    }


if __name__ == "__main__":
    for measure in (argkp, legal, opposites):
        table = pd.DataFrame({matcher: measure(matcher) for matcher in ("cosine", "default")})
        print(f"\n{measure.__name__}\n{table.round(3).to_string()}", flush=True)
    labelled = legal_pairs()
    twice = labelled[labelled["second_kind"] != ""][["kind", "second_kind"]] == "match"
    agreement = (twice["kind"] == twice["second_kind"]).mean()
    print(f"\n{len(twice)} pairs labelled twice: agreement {agreement:.3f}, kappa", end=" ")
    print(f"{cohen_kappa_score(twice['kind'], twice['second_kind']):.3f}")
    print(pd.crosstab(labelled["kind"], [labelled["document"].str.endswith(".txt"), labelled["split"]]))
