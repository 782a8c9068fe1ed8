"""The labelled data behind the matcher, as pairs.

Files in `labels/` point into the public corpora by id and offset; the text is read from there.
"""

import os
import re
from functools import cache
from pathlib import Path

import pandas as pd

from kpa_lib.claims import as_sentence, claims
from kpa_lib.sources.datasets import echr_premises, load_argkp, load_argq

LABELS = Path(__file__).parent / "labels"
COLUMNS = ["source", "group", "topic", "premise", "key_point", "label", "opposed", "split"]


def data_dir() -> Path:
    if not os.environ.get("KPA_DATA_DIR"):
        raise SystemExit("Set KPA_DATA_DIR to the folder that docs/judgments.md describes.")
    return Path(os.environ["KPA_DATA_DIR"])


def all_pairs() -> pd.DataFrame:
    """Every pair but those of `recurring.py`. `split` is "train", "calibrate" (held out) or "report"."""
    sources = (argkp_pairs, argq_pairs, legal_pairs, written_legal_pairs, polarity_pairs, confusable_pairs)
    pairs = pd.concat([source() for source in (*sources, denial_pairs)])
    pairs = pairs.reindex(columns=COLUMNS).reset_index(drop=True)
    recurs = pairs["premise"].map(in_report_judgments) | pairs["key_point"].map(in_report_judgments)
    return pairs[(pairs["split"] == "report") | ~recurs]


def argkp_pairs() -> pd.DataFrame:
    """ArgKP train. A pair that the annotators left undecided has no label."""
    arguments, key_points, labels = load_argkp("train")
    pairs = arguments.merge(key_points, on=["topic", "stance"]).merge(labels, how="left")
    held_out = sorted(set(arguments["topic"]))[1::4]
    return pairs.rename(columns={"text_x": "premise", "text_y": "key_point"}).assign(
        source="argkp",
        opposed=0.0,
        group=pairs["topic"] + pairs["stance"].astype(str),
        split=pairs["topic"].isin(held_out).map({True: "calibrate", False: "train"}),
    )


def argq_pairs() -> pd.DataFrame:
    """Model-written key points for ArgQ's other topics. Ids are row numbers of its train file."""
    arguments = load_argq("train")
    pairs = _expand(_read("argq_key_points.tsv"))
    rows = arguments.iloc[pairs["id"].astype(int)]
    return pairs.assign(
        source="argq", premise=rows["text"].to_numpy(), topic=rows["topic"].to_numpy(), split="train"
    )


def legal_pairs() -> pd.DataFrame:
    """The legal matching set: premises and extracted key points of the ECHR corpus, model-labelled."""
    pairs = _judged("legal_pairs.tsv")
    return pairs.assign(
        source="legal",
        group=pairs["document"],
        premise=list(map(passage, pairs["premise_document"], pairs["premise_clause"], strict=True)),
        key_point=list(map(extract, pairs["document"], pairs["clause"], pairs["spans"], strict=True)),
        split=pairs["document"].map(split_of),
    )


def written_legal_pairs() -> pd.DataFrame:
    """Model-written key points for training judgments."""
    pairs = _expand(_read("legal_key_points.tsv"))
    premises = list(map(passage, pairs["group"], pairs["id"], strict=True))
    return pairs.assign(source="written", premise=premises, split=pairs["group"].map(split_of))


def polarity_pairs() -> pd.DataFrame:
    """Model-written claims, each with a paraphrase, two opposites and a neighbour that is neither."""
    relations = [
        ("same", "claim", 1, 0),
        ("opposite_reworded", "opposite", 1, 0),
        ("opposite", "claim", 0, 1),
        ("claim", "opposite", 0, 1),
        ("opposite_reworded", "claim", 0, 1),
        ("same", "opposite", 0, 1),
        ("neighbour", "claim", 0, 0),
    ]
    rows = [
        (
            f"polarity {n // 6}",
            row[premise],
            row[point],
            label,
            opposed,
            "calibrate" if n // 6 % 8 == 0 else "train",
        )
        for n, row in _read("polarity.tsv").iterrows()
        for premise, point, label, opposed in relations
    ]
    return pd.DataFrame(rows, columns=["group", *COLUMNS[3:]]).assign(source="polarity")


def confusable_pairs() -> pd.DataFrame:
    """Short model-written points, each with sentences that the encoder puts near it, model-labelled."""
    pairs = _judged("confusable_pairs.tsv")
    number = pairs.groupby("key_point").ngroup()
    return pairs.assign(
        source="confusable",
        group=number.astype(str),
        premise=[
            passage(name, text) if name else text for name, text in pairs[["document", "premise"]].to_numpy()
        ],
        split=(number % 5 == 0).map({True: "calibrate", False: "train"}),
    )


def denial_pairs() -> pd.DataFrame:
    """Model-written double negatives, swapped roles, recounted views and other people's names."""
    pairs = _judged("denials.tsv").fillna({"opposed": 0.0})
    number = pairs.groupby("key_point", sort=False).ngroup()
    split = (number % 8 == 0).map({True: "calibrate", False: "train"})
    return pairs.assign(source="denials", group=(number // 10).astype(str), split=split)


def usable_sentences() -> pd.DataFrame:
    """Candidate key points from training judgments, model-labelled as usable or not."""
    table = _read("usable.tsv")
    table["text"] = list(map(extract, table["document"], table["clause"], table["spans"], strict=True))
    return table[~table["text"].map(in_report_judgments)].astype({"usable": int})


def split_of(document: str) -> str:
    """ECHR judgments whose number is divisible by 3 are for reporting only."""
    number = int(re.sub(r"\D", "", document))
    if document.endswith(".txt"):
        return "report" if number % 3 == 0 else "calibrate" if number % 4 == 2 else "train"
    return "calibrate" if number % 8 == 0 else "train"


def passage(document: str, clause: str) -> str:
    """A clause of the ECHR corpus by its id, or the characters "start:end" of a full judgment."""
    if document.endswith(".txt"):
        return _clauses()[document, clause]
    start, end = map(int, clause.split(":"))
    return " ".join(_judgment(document)[start:end].split())


def extract(document: str, clause: str, spans: str) -> str:
    """The sentence made of the given "start:end" spans of a passage."""
    text = passage(document, clause)
    return as_sentence("".join(text[slice(*map(int, span.split(":")))] for span in spans.split()))


@cache
def in_report_judgments(text: str) -> bool:
    """Formulas recur from judgment to judgment. Those of the report judgments stay out of training."""
    sentences = [_letters(claim.text) for claim in claims(text)]
    return any(
        len(sentence) > 30 and sentence in _report_sentences().get(sentence[:30], "")
        for sentence in sentences
    )


@cache
def _report_sentences() -> dict[str, str]:
    from kpa_lib.sources.datasets import echr_corpus

    texts = [judgment["text"] for judgment in echr_corpus() if split_of(judgment["name"]) == "report"]
    texts += [text for (document, _), text in _clauses().items() if split_of(document) == "report"]
    by_opening: dict[str, str] = {}
    for sentence in (_letters(claim.text) for text in texts for claim in claims(" ".join(text.split()))):
        by_opening[sentence[:30]] = f"{by_opening.get(sentence[:30], '')} {sentence}"
    return by_opening


def _letters(text: str) -> str:
    return re.sub(r"\W|of the convention", "", text.lower())


def _expand(key_points: pd.DataFrame) -> pd.DataFrame:
    """From a row per key point to a row per pair. The row without a key point lists what matched none."""
    rows = []
    for group, points in key_points.groupby("group"):
        everyone = sorted(set(" ".join(points["matching"]).split()))
        for point in points[points["key_point"] != ""].to_dict("records"):
            matching, opposing = point["matching"].split(), point.get("opposing", "").split()
            rows += [
                (group, point["key_point"], one, float(one in matching), float(one in opposing))
                for one in everyone
            ]
    return pd.DataFrame(rows, columns=["group", "key_point", "id", "label", "opposed"])


def _judged(name: str) -> pd.DataFrame:
    pairs = _read(name)
    opposed = pairs["kind"].map({"opposite": 1.0, "match": 0.0, "same subject": 0.0})
    return pairs.assign(label=(pairs["kind"] == "match").astype(float), opposed=opposed)


def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(LABELS / name, sep="\t", dtype=str, keep_default_na=False)


@cache
def _clauses() -> dict[tuple[str, str], str]:
    return echr_premises().set_index(["document", "clause_id"])["text"].to_dict()


@cache
def _judgment(name: str) -> str:
    return (data_dir() / "judgments" / f"{name}.txt").read_bytes().decode()
