"""Abstractive key points: kpa_lib against transformers run on one cluster at a time.

    python -m benchmarks.generation --model facebook/bart-large-cnn

Both get the same model, prompts, beams and length limit. Loading and the one-off conversion are not timed.
"""

import argparse
from time import perf_counter

import pandas as pd

from kpa_lib import analyze
from kpa_lib.faithfulness import is_faithful
from kpa_lib.generation import MODELS, build_prompts, first_sentence, generate
from kpa_lib.methods.cluster_summary import ClusterSummary
from kpa_lib.runtime.seq2seq import Seq2Seq
from kpa_lib.sources.datasets import load_echr


def measure(model: str = MODELS["bart"], judgments: int = 3, beams: int = 4) -> pd.DataFrame:
    """A row per system, over the clusters of the corpus's first judgments: time, and the faithful share.

    `faithful` is the share of answers that are a whole sentence and pass `is_faithful`, before any fallback.
    """
    premises = load_echr()
    premises = premises[premises["document"].isin(premises["document"].unique()[:judgments])]
    matches = analyze(premises, ClusterSummary()).matches.sort_values(["score", "text"], ascending=False)
    groups = [
        [list(texts) for texts in rows.groupby("key_point_id")["text"].unique()]
        for _, rows in matches.groupby("document")
    ]
    clusters = [texts for group in groups for texts in group]
    prompts = [[prompt for prompt, _ in build_prompts([""] * len(group), group, model)] for group in groups]
    peer = Seq2Seq(model, "", "cpu")

    def ours(group: list[str]) -> list[str]:
        return generate(group, model, beams)

    def transformers(group: list[str]) -> list[str]:
        return [first_sentence(*peer.write([prompt], beams, 1.0)[0]) for prompt in group]

    rows = {}
    for name, write in {"transformers": transformers, "kpa_lib": ours}.items():
        write(["The detention was unlawful."])
        start = perf_counter()
        written = [text for group in prompts for text in write(group)]
        seconds = perf_counter() - start
        faithful = sum(map(is_faithful, written, clusters, strict=True)) / len(clusters)
        rows[name] = {"clusters": len(clusters), "seconds": seconds, "faithful": faithful}
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table.assign(speedup=table["seconds"].iloc[0] / table["seconds"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default=MODELS["bart"], help="a hub name or a folder")
    parser.add_argument("--judgments", type=int, default=3)
    parser.add_argument("--beams", type=int, default=4)
    print(measure(**vars(parser.parse_args())).round(2).to_string())
