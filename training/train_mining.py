"""Fits the argument and speaker models of `read_judgments`, and prints their cross-validated scores.

KPA_DATA_DIR=... python -m training.train_mining      (docs/judgments.md says what the folder holds)
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from benchmarks import mining as gold
from kpa_lib.runtime.linear import BUCKETS, Bags
from kpa_lib.sources.datasets import echr_corpus
from kpa_lib.sources.judgments import mining, speakers
from kpa_lib.sources.judgments.formats import text_paragraphs
from kpa_lib.sources.judgments.sections import LAW, OPINION, find_sections
from kpa_lib.sources.judgments.structure import Sentence, parse

FOLDS = 4
REPORT_CASES = {"001-57960", "001-58022", "001-58030"}  # The ECHR corpus's report judgments have these too.


class Case(NamedTuple):
    """A judgment's sentences, each with a count of its labels. One that must not be trained on has none."""

    sentences: list[Sentence]
    labels: list[Counter]

    def only(self, *sections: str) -> "Case":
        rows = [row for row, sentence in enumerate(self.sentences) if sentence.section in sections]
        return Case([self.sentences[row] for row in rows], [self.labels[row] for row in rows])


def load_cases() -> tuple[list[Case], list[Case]]:
    """The ECHR corpus labelled True or False by clause, and Habernal et al.'s cases labelled by token."""
    folder = gold.data_dir() / "rmu_echr/data"
    report = [
        s.text
        for j in echr_corpus()
        if gold.is_report(j)
        for s in parse(find_sections(text_paragraphs(j["text"])))
    ]
    unseen = {gold.letters(text)[:80] for text in report}
    val = [gold.tagged_case(path)[1] for path in (folder / "val/agent").glob("*.csv")]

    def case(sentences: list[Sentence], labels: list[Counter]) -> Case:
        pairs = zip(sentences, labels, strict=True)
        return Case(sentences, [Counter() if gold.letters(s.text)[:80] in unseen else c for s, c in pairs])

    corpus, tagged = [], []
    for judgment in echr_corpus():
        whole = gold.letters(judgment["text"])
        if not gold.is_report(judgment) and not any(text[len(text) // 2 :][:600] in whole for text in val):
            sentences = parse(find_sections(text_paragraphs(judgment["text"])))
            corpus.append(case(sentences, _clause_labels(judgment, sentences)))
    for path in sorted((folder / "train/agent").glob("*.csv")):
        if path.stem not in REPORT_CASES:
            text, whole, tags = gold.tagged_case(path)
            sentences = parse(find_sections(text_paragraphs(text)))
            if any(sentence.section == LAW for sentence in sentences):
                labels = gold.tags_by_sentence([s.text for s in sentences], whole, tags)
                tagged.append(
                    case(
                        sentences,
                        [
                            c if s.section == LAW else _by_section(s)
                            for s, c in zip(sentences, labels, strict=True)
                        ],
                    )
                )
    return corpus, tagged


def _clause_labels(judgment: dict[str, Any], sentences: list[Sentence]) -> list[Counter]:
    whole = gold.letters(judgment["text"])
    owner = np.full(len(whole) + 1, len(sentences))
    for row, span in enumerate(gold.locate([sentence.text for sentence in sentences], whole)):
        owner[span] = row
    labels: list[Counter] = [Counter() for _ in range(len(sentences) + 1)]
    for span, argued in gold.clauses(judgment):
        labels[owner[(span.start + span.stop) // 2]][argued] += 1
    return labels[:-1]


def _by_section(sentence: Sentence) -> Counter:
    """Only the law has its arguments tagged. The facts count as none, and separate opinions as argument."""
    return Counter({"facts": ["O"], OPINION: [] if sentence.quoted else ["judge"]}.get(sentence.section, []))


def matrix(bags: Sequence[Bags]) -> Any:
    return sparse.vstack([sparse.csr_matrix(b, shape=(len(b.starts) - 1, BUCKETS)) for b in bags]).tocsr()


def fit(features: Any, labels: Sequence[Counter], strength: float) -> np.ndarray:
    """Logistic regression's weights, a column for each class (one for two). A row weighs as its labels do."""
    rows, classes, counts = zip(
        *((row, *item) for row, c in enumerate(labels) for item in c.items()), strict=True
    )
    model = LogisticRegression(C=strength, fit_intercept=False, max_iter=300, tol=3e-4)
    return model.fit(features[list(rows)], classes, np.array(counts) / np.mean(counts)).coef_.T


def out_of_fold(features: Any, cases: list[Case], strength: float) -> list[np.ndarray]:
    """Each case's logits, from a model that has not seen it."""
    sizes = [len(case.labels) for case in cases]
    labels, fold = flat(cases), np.repeat(np.arange(len(cases)) % FOLDS, sizes)
    models = [
        fit(features, [Counter() if f == held else c for c, f in zip(labels, fold, strict=True)], strength)
        for held in range(FOLDS)
    ]
    ends = np.cumsum(sizes)
    return [
        features[end - size : end] @ models[i % FOLDS]
        for i, (size, end) in enumerate(zip(sizes, ends, strict=True))
    ]


def flat(cases: list[Case]) -> list[Counter]:
    return [counts for case in cases for counts in case.labels]


def train_arguments(corpus: list[Case], tagged: list[Case]) -> dict[str, np.ndarray]:
    """For the law, a word model from each corpus and a model of context. For the rest, one of style."""
    tagged = [
        Case(s, [Counter([c.most_common(1)[0][0] != "O"] if c else []) for c in cs]) for s, cs in tagged
    ]
    tagged_law, law = ([case.only(LAW) for case in cases] for cases in (tagged, corpus))
    borrowed = fit(matrix([mining.law_words(case.sentences) for case in tagged_law]), flat(tagged_law), 3)
    bags = [mining.law_words(case.sentences) for case in law]
    law_context = np.vstack(
        [
            mining.law_context(case.sentences, np.hstack([own, words.times(borrowed)]))
            for case, words, own in zip(law, bags, out_of_fold(matrix(bags), law, 3), strict=True)
        ]
    )
    style = fit(matrix([mining.style_words(case.sentences) for case in tagged]), flat(tagged), 1)
    opinions = [part for case in corpus if (part := case.only(OPINION)).sentences]
    held_out = zip(law, out_of_fold(law_context, law, 0.1), strict=True)
    logits = [found[:, 0] + mining.submission_bonus(case.sentences) for case, found in held_out]
    logits += [mining.style_logits(case.sentences, style) for case in opinions]
    _print_f1("Arguments", logits, law + opinions, corpus)
    _print_f1(
        "Arguments by style alone, with no headings",
        [mining.style_logits(c.sentences, style) for c in corpus],
        corpus,
        corpus,
    )
    return {
        "law_words": np.hstack([fit(matrix(bags), flat(law), 3), borrowed]),
        "law_context": fit(law_context, flat(law), 0.1)[:, 0],
        "style_words": style,
    }


def _print_f1(name: str, logits: list[np.ndarray], scored: list[Case], whole: list[Case]) -> None:
    scores, argued = (
        1 / (1 + np.exp(-np.concatenate(list(map(np.ravel, logits))))),
        sum(c[True] for c in flat(whole)),
    )
    scores *= [mining.can_argue(sentence) for case in scored for sentence in case.sentences]
    counts = np.array([(c[True], c.total()) for c in flat(scored)])
    found = {threshold: counts[scores >= threshold].sum(axis=0) for threshold in (0.3, 0.4, 0.5, 0.6)}
    print(
        f"{name}, F1 by threshold:", {t: round(float(2 * r / (n + argued)), 3) for t, (r, n) in found.items()}
    )


def train_speakers(tagged: list[Case]) -> dict[str, np.ndarray]:
    """A word model, then a model of its context."""
    cases = [
        Case(
            sentences,
            [Counter({i: c[name] for i, name in enumerate(speakers.SPEAKERS) if c[name]}) for c in labels],
        )
        for sentences, labels in (case.only(LAW) for case in tagged)
    ]
    words, labels = matrix([speakers.speaker_words(case.sentences) for case in cases]), flat(cases)
    by_words = out_of_fold(words, cases, 10)
    context = np.vstack(
        [speakers.speaker_context(c.sentences, w) for c, w in zip(cases, by_words, strict=True)]
    )
    for name, logits in (("words", by_words), ("context", out_of_fold(context, cases, 1))):
        right = sum(c[best] for c, best in zip(labels, np.vstack(logits).argmax(axis=1), strict=True))
        print(f"Speakers by {name}, accuracy: {right / sum(c.total() for c in labels):.3f}")
    return {"speaker_words": fit(words, labels, 10), "speaker_context": fit(context, labels, 1)}


if __name__ == "__main__":
    corpus, tagged = load_cases()
    print(f"Training on {len(corpus)} and {len(tagged)} judgments")
    arrays = train_arguments(corpus, tagged) | train_speakers(tagged)
    np.savez_compressed(mining.WEIGHTS, **{name: array.astype(np.float16) for name, array in arrays.items()})
