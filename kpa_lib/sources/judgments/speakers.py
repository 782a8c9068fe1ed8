"""Says who argues in each sentence of a Strasbourg judgment: by its cues, and between them by its words."""

import numpy as np

from kpa_lib.runtime.linear import load_weights, runs
from kpa_lib.sources.judgments.cues import Cue, cues, is_list_item
from kpa_lib.sources.judgments.mining import WEIGHTS, law_words
from kpa_lib.sources.judgments.sections import LAW, OPERATIVE, OPINION
from kpa_lib.sources.judgments.structure import Sentence
from kpa_lib.vocabulary import SPEAKERS

CLASSES = np.array([speaker for speaker in SPEAKERS if speaker != "judge"])
_BY_SECTION = {"complaints": "applicant", OPERATIVE: "court", OPINION: "judge"}
# These are in logits, and were chosen on the cross-validated accuracy that training/train_mining.py prints.
_PRIOR = np.array([0, 0, -1, 2, 0])  # In training, the Court has most of the text and an earlier body little.
_HEADING_BONUS = np.array([2, 2, 6, 2, 2])
_CHANGE_COSTS = [0, 1, 4, 8]  # Of a change of speaker: at a heading, a paragraph, a block, or inside a block.
_UNNAMED_COST = 8  # Added for a change to anyone but the Court whom no cue names. Halved at a heading.
_PRESENT_TRUST = 0.5  # The weight of a party's words in a Commission decision, which has the Court's tense.


def speakers(sentences: list[Sentence]) -> list[str | None]:
    """Outside the law, the section decides. The procedure, the facts and another court's `body` get None."""
    law, model = [s for s in sentences if s.section == LAW], load_weights(WEIGHTS, np.float32)
    found = iter(decode(law, cues(sentences), law_words(law).times(model["speaker_words"])) if law else ())
    return [next(found) if s.section == LAW else _BY_SECTION.get(s.section) for s in sentences]


def decode(law: list[Sentence], law_cues: list[Cue], logits: np.ndarray) -> list[str]:
    """The likeliest speakers that the cues allow, where every change of speaker has a cost (Viterbi)."""
    heading, frame, subject = np.array(law_cues).T[:, :, None] == CLASSES
    places = [s.headings for s in law], [s.paragraph or -s.block for s in law], [s.block for s in law]
    is_item = np.array(list(map(is_list_item, law)))
    starts = [(np.diff(runs(place), prepend=-1) > 0) & ~is_item for place in places]
    is_framed = frame.any(axis=1)
    carried = frame[np.maximum.accumulate(np.arange(len(law)) * (is_framed | starts[0]))]
    trust = np.where(law[0].by_commission & carried[:, CLASSES != "court"].any(axis=1), _PRESENT_TRUST, 1)
    # A frame settles its sentence. Under a speaker's heading, only a frame brings in someone else.
    allowed = np.where(is_framed[:, None], frame, heading | carried | ~heading.any(axis=1)[:, None])
    scores = np.where(allowed, trust[:, None] * (logits + _PRIOR) + _HEADING_BONUS * heading, -np.inf)
    costs = _UNNAMED_COST * ~(heading | frame | subject | (CLASSES == "court"))
    costs[starts[0]] //= 2
    costs += np.select(starts, _CHANGE_COSTS[:-1], _CHANGE_COSTS[-1])[:, None]
    costs[is_item] += _UNNAMED_COST
    scores[0] -= costs[0]
    for row in range(1, len(law)):
        scores[row] += np.maximum(scores[row - 1], scores[row - 1].max() - costs[row])
    path = [scores[-1].argmax()]
    for score, cost in zip(scores[-2::-1], costs[:0:-1], strict=True):
        path.append(path[-1] if score[path[-1]] >= score.max() - cost[path[-1]] else score.argmax())
    return CLASSES[path[::-1]].tolist()
