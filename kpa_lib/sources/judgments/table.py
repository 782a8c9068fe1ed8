"""One judgment as a table of its sentences."""

import numpy as np
import pandas as pd

from kpa_lib.sources.judgments.complaints import find_complaints
from kpa_lib.sources.judgments.details import Details
from kpa_lib.sources.judgments.holdings import find_holdings
from kpa_lib.sources.judgments.mining import argument_scores, is_premise
from kpa_lib.sources.judgments.sections import Section
from kpa_lib.sources.judgments.speakers import speakers
from kpa_lib.sources.judgments.structure import parse
from kpa_lib.sources.premises import JUDGMENT_TYPES


def sentence_table(name: str, sections: list[Section], details: Details) -> pd.DataFrame:
    """Every sentence, with the columns of `read_judgments`."""
    if not (sentences := parse(sections)):
        raise ValueError("it holds no sentences")
    who = speakers(sentences)
    complaints = find_complaints(sentences, who, find_holdings(sections))
    scores = argument_scores(sentences).round(3)
    positions = range(1, len(sentences) + 1)
    columns = {
        "premise_id": [f"{name}:{position}" for position in positions],
        "text": [sentence.text for sentence in sentences],
        "document": [name] * len(sentences),
        "paragraph": [sentence.paragraph for sentence in sentences],
        "section": [sentence.section for sentence in sentences],
        "speaker": who,
        "article": [complaint.article for complaint in complaints],
        "argument_score": scores,
        "position": positions,
        "complaint": [complaint.name for complaint in complaints],
        "outcome": [complaint.outcome for complaint in complaints],
        "opinion": [sentence.opinion for sentence in sentences],
        **{column: [value] * len(sentences) for column, value in details._asdict().items()},
    }
    typed = {key: pd.Series(cells, dtype=JUDGMENT_TYPES.get(key, "str")) for key, cells in columns.items()}
    return pd.DataFrame(
        typed | {"is_premise": np.array(list(map(is_premise, sentences, who, scores, strict=True)), bool)}
    )
