"""Scores `read_judgments`: finding arguments, telling who argues, and agreement between formats.

KPA_DATA_DIR=... python -m benchmarks.mining      (docs/judgments.md says what the folder holds)
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import kpa_lib as kpa
from kpa_lib.sources.datasets import echr_corpus
from kpa_lib.sources.judgments.alignment import letters, locate
from kpa_lib.sources.judgments.mining import THRESHOLD
from kpa_lib.vocabulary import DISPUTING, REPORTING, SPEAKERS, inflected
from training.labelled import data_dir

TAGS = {
    "Beschwerdeführer": "applicant",
    "Staat": "government",
    "EGMR": "court",
    "Kommission/Kammer": "earlier_body",
    "Dritte": "third_party",
}
_FRAME = re.compile(
    rf"(?:^|, )(?:{'|'.join(f'(?P<{who}>{names})' for who, names in SPEAKERS.items())})"
    rf" (?:\w+ )?(?:{inflected(REPORTING + DISPUTING)})\b",
    re.IGNORECASE,
)


def is_report(judgment: dict[str, Any]) -> bool:
    """The 14 judgments of the ECHR corpus that nothing is trained or tuned on."""
    return int(judgment["name"][:2]) % 3 == 0


def clauses(judgment: dict[str, Any]) -> list[tuple[slice, bool]]:
    """Each clause's place among the judgment's letters, and whether it is a premise or a conclusion."""
    argued = {clause for a in judgment["arguments"] for clause in [*a["premises"], a["conclusion"]]}
    at = np.cumsum([0, *map(str.isalnum, judgment["text"])])
    return [(slice(at[c["start"]], at[c["end"]]), c["_id"] in argued) for c in judgment["clauses"]]


def clause_outcomes(judgment: dict[str, Any], texts: Sequence[str], chosen: Sequence[bool]) -> Counter:
    """Clauses by (argumentative, found). One is found if most of it lies in chosen sentences."""
    whole = letters(judgment["text"])
    returned = np.zeros(len(whole), bool)
    for span, is_chosen in zip(locate(texts, whole), chosen, strict=True):
        returned[span] = is_chosen
    return Counter((argued, 2 * returned[s].sum() > s.stop - s.start) for s, argued in clauses(judgment))


def precision_recall_f1(outcomes: Counter) -> tuple[float, float, float]:
    right, extra, missed = outcomes[True, True], outcomes[False, True], outcomes[True, False]
    return right / (right + extra), right / (right + missed), 2 * right / (2 * right + extra + missed)


def tagged_case(path: Path) -> tuple[str, str, np.ndarray]:
    """A case of Habernal et al.: its full text, the letters of its tagged part, and its tokens.

    A token has the place of its last letter (`at`) and a speaker, or "O" outside arguments (`tag`). Where the
    full text is not published, the tagged paragraphs stand in for it, without their headings.
    """
    rows = pd.read_csv(path, sep="\t").map(ast.literal_eval).to_numpy()
    pairs = [
        (letters(token), TAGS.get(tag[2:], "O")) for row in rows for token, tag in zip(*row, strict=True)
    ]
    whole = "".join(token for token, _ in pairs)
    # A punctuation mark is a token too. It is put at the letter before it.
    ends = np.cumsum([len(token) for token, _ in pairs])
    tags = np.rec.fromarrays([np.maximum(ends - 1, 0), [tag for _, tag in pairs]], names="at,tag")
    full = data_dir() / "judgments" / f"{path.stem}.txt"
    rebuilt = (re.sub(r" (?=[.,;:)”]|’s)|(?<=[(“]) ", "", " ".join(tokens)) for tokens, _ in rows)
    text = (
        full.read_text("utf-8")
        if full.exists()
        else "\n".join(["THE LAW", *rebuilt, "FOR THESE REASONS, THE COURT"])
    )
    return text, whole, tags


def tags_by_sentence(texts: Sequence[str], whole: str, tags: Any) -> list[Counter]:
    """The tags of each sentence's tokens. No token counts twice."""
    owner = np.full(len(whole), len(texts))
    for row, span in enumerate(locate(texts, whole)):
        owner[span] = row
    counts: list[Counter] = [Counter() for _ in range(len(texts) + 1)]
    for row, tag in zip(owner[tags.at].tolist(), tags.tag.tolist(), strict=True):
        counts[row][tag] += 1
    return counts[:-1]


def _read(text: str) -> Any:
    with TemporaryDirectory() as folder:
        Path(folder, "judgment.txt").write_bytes(text.encode())
        return kpa.read_judgments(folder, all_sentences=True)


def argument_f1(
    choose: Callable[[Any], Any] = lambda table: table["argument_score"] >= THRESHOLD,
) -> tuple[float, float, float]:
    """Of the sentences that `choose` marks in each table: by default, those that the model scores high."""
    outcomes: Counter = Counter()
    for judgment in filter(is_report, echr_corpus()):
        table = _read(judgment["text"])
        outcomes += clause_outcomes(judgment, table["text"], choose(table))
    return precision_recall_f1(outcomes)


def carried_frames(texts: Iterable[str]) -> Iterator[str]:
    """The baseline: whoever last "submitted", "notes" or the like is still speaking."""
    speaker = "court"
    for frame in map(_FRAME.search, texts):
        speaker = frame and frame.lastgroup or speaker
        yield speaker


@cache
def _validation_cases() -> list[tuple[Any, list[Counter], Counter]]:
    """Each case's table, the tags of each of its sentences, and its argument tokens by speaker."""
    cases = []
    for path in sorted((data_dir() / "rmu_echr/data/val/agent").glob("*.csv")):
        text, whole, tags = tagged_case(path)
        table = _read(text)
        argued = Counter(tags.tag[tags.tag != "O"].tolist())
        cases.append((table, tags_by_sentence(table["text"], whole, tags), argued))
    return cases


def speaker_outcomes(baseline: bool = False) -> tuple[Counter, Counter]:
    """By speaker, the argument tokens given rightly and all of them. One that is not returned is wrong."""
    right: Counter = Counter()
    for table, tags, _ in _validation_cases():
        speakers = carried_frames(table["text"]) if baseline else table["speaker"]
        for speaker, counts in zip(speakers, tags, strict=True):
            right[speaker] += counts[speaker]
    return right, sum((argued for *_, argued in _validation_cases()), Counter())


def argued_share() -> float:
    """The share of the validation cases' argument tokens that lie in premises."""
    returned = sum(
        counts.total() - counts["O"]
        for table, tags, _ in _validation_cases()
        for is_premise, counts in zip(table["is_premise"], tags, strict=True)
        if is_premise
    )
    return returned / sum(argued.total() for *_, argued in _validation_cases())


def format_agreement(first: Path, second: Path) -> float:
    """Of the premises that either file gives, the share that both give, to the letter."""
    one, other = (set(kpa.read_judgments(path)["text"]) for path in (first, second))
    return len(one & other) / len(one | other)


if __name__ == "__main__":
    for name, choose in {
        "the premises returned": lambda table: table["is_premise"],
        "those that the model scores high": lambda table: table["argument_score"] >= THRESHOLD,
        "every sentence after THE LAW": lambda table: (table["section"] == "law").cummax(),
    }.items():
        print(
            "Finding arguments, {}: precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(
                name, *argument_f1(choose)
            )
        )
    right, total = speaker_outcomes()
    print(f"Who argues: accuracy {right.total() / total.total():.3f} on {total.total():,} tokens")
    for speaker, count in total.most_common():
        print(f"  {speaker}: recall {right[speaker] / count:.3f} on {count:,}")
    print(f"  frames carried forward: {speaker_outcomes(baseline=True)[0].total() / total.total():.3f}")
    print(f"Argument tokens returned as premises: {argued_share():.3f}")
    for pdf in sorted((data_dir() / "documents").glob("*.pdf")):
        if (page := pdf.with_suffix(".html")).exists():
            print(f"{pdf.stem}, PDF against HTML: {format_agreement(pdf, page):.3f} of premises agree")
