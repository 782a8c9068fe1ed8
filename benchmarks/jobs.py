"""The work that speed.py times. Each job imports only what it needs, since imports are part of the time."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import kpa_lib as kpa
from kpa_lib.embedding import DEFAULT_ENCODER, embed

JUDGMENTS = Path(os.environ["KPA_DATA_DIR"]) / "judgments"


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = perf_counter()
    yield
    print(f"  {label}: {perf_counter() - start:.2f} s", flush=True)


def warm_up() -> None:
    kpa.analyze(kpa.load_sample())
    kpa.analyze(kpa.load_sample(), by=None)


def corpus() -> None:
    kpa.analyze(kpa.load_echr())


def bertopic() -> None:
    """The same encoder, one encoding pass, seeded UMAP and topics of at least three premises."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from umap import UMAP

    from kpa_lib.runtime.hub import model_folder

    premises = kpa.load_echr()
    vectors = SentenceTransformer(str(model_folder(DEFAULT_ENCODER))).encode(premises["text"].tolist())
    for rows in premises.groupby("document").indices.values():
        reducer = UMAP(min(15, len(rows) - 1), 5, "cosine", min_dist=0.0, random_state=0, n_jobs=1)
        BERTopic(umap_model=reducer, min_topic_size=3).fit(premises["text"][rows].tolist(), vectors[rows])


def encoding() -> None:
    from sentence_transformers import SentenceTransformer

    from kpa_lib.runtime.hub import model_folder

    texts, peer = kpa.load_echr()["text"].tolist(), SentenceTransformer(str(model_folder(DEFAULT_ENCODER)))
    embed(["Warm up."])
    peer.encode(["Warm up."])
    with timed("kpa_lib"):
        ours = embed(texts)
    with timed("sentence-transformers"):
        theirs = peer.encode(texts, normalize_embeddings=True)
    print(f"  mean cosine: {(ours * theirs).sum(axis=1).mean():.4f}")


def methods() -> None:
    premises = kpa.load_echr()
    names = ["default", "candidate-selection", "cluster-summary", "pagerank", "pagerank-clustering"]
    results = {name: kpa.analyze(premises, name) for name in [*names, "smatchtopr", "potential-kps"]}
    print(kpa.compare(results).round(2).to_string())


def views() -> None:
    """Summarisers, exports and plots, on a small input and on one ten times its size or more."""
    import pandas as pd

    from kpa_lib.summarization import summarize

    premises = kpa.load_echr()
    summarize(["Warm up.", "Warm up again."])
    for summarizer in ("lexrank", "lsa", "luhn", "kl"):
        for size in (20, 1000):
            with timed(f"{summarizer}, {size} premises"):
                summarize(premises["text"][:size], summarizer)
    for copies in (1, 10):
        result = kpa.analyze(pd.concat([premises[["text", "document"]]] * copies), "cluster-summary", by=None)
        writers = {"html": result.to_html, "xlsx": result.to_excel, "csv": result.to_csv, "json": result.save}
        writers["png"] = lambda path, result=result: kpa.plot_key_points(result).savefig(path)
        with tempfile.TemporaryDirectory() as folder:
            for suffix, write in writers.items():
                with timed(f"{suffix}, {len(result.matches)} premises"):
                    write(f"{folder}/result.{suffix}")


def judgments() -> None:
    with timed("reading"):
        premises = kpa.read_judgments(JUDGMENTS)
    with timed(f"analysing {len(premises):,} premises"):
        result = kpa.analyze(premises, by=None)
    with tempfile.TemporaryDirectory() as folder, timed("report"):
        result.to_html(f"{folder}/report.html")
    print(f"  {len(result.key_points)} key points, coverage {result.coverage:.3f}")


def briefs() -> None:
    """One judgment, a folder, and one document of ten times the longest judgment's premises."""
    premises = kpa.read_judgments(JUDGMENTS)
    sizes = premises["document"].value_counts()
    kpa.analyze(kpa.load_sample())
    long = premises[-10 * sizes.max() :].assign(document="long", position=lambda rows: range(len(rows)))
    usual = premises[premises["document"] == sizes.index[len(sizes) // 2]]
    for label, rows in {"a usual judgment": usual, "one long document": long, "the folder": premises}.items():
        with timed(f"{label}, {len(rows):,} premises"):
            kpa.analyze(rows)


def scale(size: str) -> None:
    """Distinct sentences of the full judgments, whatever their section."""
    import random

    from kpa_lib.sentences import split_sentences

    lines = (line for file in JUDGMENTS.glob("*.txt") for line in file.read_text("utf-8").splitlines())
    sentences = sorted({sentence for line in lines for sentence in split_sentences(line)})
    random.Random(0).shuffle(sentences)
    sentences = sentences[: int(size)]
    warm_up()
    with timed(f"analysing {len(sentences):,} sentences"):
        result = kpa.analyze(sentences)
    print(f"  {len(result.key_points)} key points, coverage {result.coverage:.3f}")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
