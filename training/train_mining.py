"""Fits the argument and speaker models of `read_judgments`, and prints their cross-validated scores.

KPA_DATA_DIR=... python -m training.train_mining      (docs/judgments.md says what the folder holds)
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from benchmarks import mining as gold
from kpa_lib.runtime.linear import BUCKETS, Bags
from kpa_lib.sources.datasets import echr_corpus
from kpa_lib.sources.judgments import mining, speakers
from kpa_lib.sources.judgments.alignment import letters, locate
from kpa_lib.sources.judgments.cues import Cue, cues
from kpa_lib.sources.judgments.formats import text_paragraphs
from kpa_lib.sources.judgments.sections import LAW, OPINION, find_sections
from kpa_lib.sources.judgments.structure import Sentence, parse

FOLDS = 4
REPORT_CASES = {"001-57960", "001-58022", "001-58030"}  # The ECHR corpus's report judgments have these too.


class Case(NamedTuple):
    """A judgment's sentences, each with a count of its labels. One that must not be trained on has none."""

    sentences: list[Sentence]
    labels: list[Counter]

    def only(self, *sections: str) -> Case:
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
    unseen = {letters(text)[:80] for text in report}
    val = [gold.tagged_case(path)[1] for path in (folder / "val/agent").glob("*.csv")]

    def case(sentences: list[Sentence], labels: list[Counter]) -> Case:
        pairs = zip(sentences, labels, strict=True)
        return Case(sentences, [Counter() if letters(s.text)[:80] in unseen else c for s, c in pairs])

    corpus, tagged = [], []
    for judgment in echr_corpus():
        whole = letters(judgment["text"])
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
    whole = letters(judgment["text"])
    owner = np.full(len(whole) + 1, len(sentences))
    for row, span in enumerate(locate([sentence.text for sentence in sentences], whole)):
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
    model = LogisticRegression(alpha=1 / strength, fit_intercept=False, max_iter=300, tol=3e-4)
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
    logits = [found[:, 0] for found in out_of_fold(law_context, law, 0.1)]
    logits += [mining.style_logits(case.sentences, style) for case in opinions]
    _print_f1("Arguments", logits, law + opinions, corpus)
    by_style = [mining.style_logits(case.sentences, style) for case in corpus]
    _print_f1("Arguments by style alone, with no headings", by_style, corpus, corpus)
    return {
        "law_words": np.hstack([fit(matrix(bags), flat(law), 3), borrowed]),
        "law_context": fit(law_context, flat(law), 0.1)[:, 0],
        "style_words": style,
    }


def _print_f1(name: str, logits: list[np.ndarray], scored: list[Case], whole: list[Case]) -> None:
    sentences = [sentence for case in scored for sentence in case.sentences]
    by_model, argued = 1 / (1 + np.exp(-np.concatenate(logits))), sum(c[True] for c in flat(whole))
    scores = by_model.ravel() * list(map(mining.can_argue, sentences))
    counts = np.array([(c[True], c.total()) for c in flat(scored)])
    found = {threshold: counts[scores >= threshold].sum(axis=0) for threshold in (0.3, 0.4, 0.5, 0.6)}
    print(
        f"{name}, F1 by threshold:", {t: round(float(2 * r / (n + argued)), 3) for t, (r, n) in found.items()}
    )


def train_speakers(tagged: list[Case]) -> np.ndarray:
    """The word model. Its scores are those of the whole decoder, on the tagged tokens."""
    law, law_cues = [case.only(LAW) for case in tagged], [cues(case.sentences) for case in tagged]
    cases = list(map(_with_speaker_labels, law, law_cues, strict=True))
    words = matrix([mining.law_words(case.sentences) for case in cases])
    logits, tags = out_of_fold(words, cases, 10), flat(law)
    total = sum(tags, Counter())
    del total["O"]
    found = {
        "words alone": speakers.CLASSES[np.vstack(logits).argmax(axis=1)],
        "frames carried forward": chain(*(gold.carried_frames(s.text for s in c.sentences) for c in law)),
        "cues and words": chain(
            *map(speakers.decode, (case.sentences for case in law), law_cues, logits, strict=True)
        ),
        "frames, and the tags elsewhere": [
            cue.frame or max(speakers.CLASSES, key=counts.__getitem__)
            for cue, counts in zip(chain(*law_cues), tags, strict=True)
        ],
    }
    for name, speaking in found.items():
        right: Counter = Counter()
        for speaker, counts in zip(speaking, tags, strict=True):
            right[speaker] += counts[speaker]
        recalls = {speaker: round(right[speaker] / count, 3) for speaker, count in total.items()}
        print(f"Speakers by {name}, accuracy: {right.total() / total.total():.3f}, recall: {recalls}")
    return fit(words, flat(cases), 10)


def _with_speaker_labels(law: Case, law_cues: list[Cue]) -> Case:
    """Just satisfaction is seldom tagged. An untagged sentence takes its frame, or its block's only one."""
    frames = defaultdict(set)
    for sentence, cue in zip(law.sentences, law_cues, strict=True):
        frames[sentence.block] |= {cue.frame} - {""}
    labels = []
    for sentence, counts, cue in zip(*law, law_cues, strict=True):
        framed = {cue.frame} if cue.frame else frames[sentence.block]
        if len(framed) == 1 and counts.keys() <= {"O"}:
            counts = Counter(dict.fromkeys(framed, len(sentence.text.split())))
        labels.append(Counter({i: counts[name] for i, name in enumerate(speakers.CLASSES) if counts[name]}))
    return Case(law.sentences, labels)


if __name__ == "__main__":
    corpus, tagged = load_cases()
    print(f"Training on {len(corpus)} and {len(tagged)} judgments")
    arrays = train_arguments(corpus, tagged) | {"speaker_words": train_speakers(tagged)}
    np.savez_compressed(mining.WEIGHTS, **{name: array.astype(np.float16) for name, array in arrays.items()})
