"""Chooses the points of a brief, gives them their premises, and puts them in order."""

from typing import NamedTuple

import numpy as np

from kpa_lib.matching import Matcher, estimate
from kpa_lib.methods.base import Finding, Group, KeyPoint
from kpa_lib.methods.default.brief.judgment import Judgment
from kpa_lib.methods.default.brief.model import Reading, read, usability
from kpa_lib.methods.default.brief.wording import USUAL_WORDS, excerpts

_FEWEST_POINTS, _MOST_POINTS, _PREMISES_PER_POINT = 6, 20, 2  # The allowance at the usual granularity.
# `python -m benchmarks.briefs development` scores a change to any of these.
_LEAST_WORTH = 0.06  # Of a point in a brief of the usual granularity.
_CANDIDATES, _CANDIDATES_PER_VOICE = 50, 3  # The most important premises are cut down and compared.
_USABILITY = 0.25, 0.8  # Between these probabilities, a line comes to have its premise's full worth.
_SHORT_LINE = 16  # With fewer words, a line is often a formula.
_SAME_WORDS = 0.4, 0.85  # Between these tf-idf cosines, two lines of one voice come to be the same point.
_USABLE, _NEXT_EXCERPT = 0.8, 0.9  # Under the first, a further excerpt is tried, and counts by the second.
_MISLEADING = 0.1  # The factor on a premise that misleads when read alone.
_FIRST_OF_VOICE = 1.2  # The factor on a point whose speaker has none yet under that complaint.
_OPINION_WORTH, _POINTS_PER_OPINION = 0.25, 2  # The first point of a separate opinion is worth at least this.
_SUPPORT_WORTH = 0.15  # Each premise that a point newly accounts for adds this share to its worth.
_EARLIER_PREMISES = 4  # Where a pronoun's antecedent is looked for.
_SPEAKER_ORDER = {"": 0, "applicant": 1, "government": 2, "third_party": 3, "earlier_body": 5, "court": 6}
_OTHER_SPEAKERS = 4


class _Candidates(NamedTuple):
    """`counts` and `states` have a row for each candidate, and a column for each premise."""

    rows: np.ndarray
    lines: list[str]
    worth: np.ndarray
    counts: np.ndarray
    states: np.ndarray


def brief(group: Group, limit: int | None, factor: float, matcher: Matcher, threshold: float) -> Finding:
    """The most important points, at most `limit` of them. `factor` makes the brief longer or shorter."""
    judgment = Judgment.of(group)
    if not len(judgment.rows):
        return Finding.nothing(group, "No premise has any words.")
    reading = read(judgment)
    found = _candidates(reading, limit or 0)
    chosen = _chosen(found, judgment, limit, factor)
    chosen.sort(key=lambda one: _reading_order(reading, found.rows[one]))
    heads, lines, counts = found.rows[chosen], [found.lines[one] for one in chosen], found.counts[chosen]
    if matcher != "default":
        counts = estimate(judgment.texts, lines, matcher, group.topic).T * (counts > 0)
    counts[:, heads] = np.eye(len(heads))

    nearest, scores = np.full(len(group.texts), -1), np.full(len(group.texts), np.nan)
    best, supports = counts.argmax(axis=0), np.zeros(len(group.texts), bool)
    nearest[judgment.rows], scores[judgment.rows] = np.where(counts.any(axis=0), best, -1), counts.max(axis=0)
    states = found.states[chosen][best, np.arange(len(best))]
    supports[judgment.rows] = states < counts.max(axis=0) / 2
    supports[judgment.rows[heads]] = False
    points = [
        KeyPoint(line, int(source), group.speakers[source], brief_order=order)
        for order, (line, source) in enumerate(zip(lines, judgment.rows[heads], strict=True), 1)
    ]
    return Finding(points, nearest, scores, threshold, supports=supports)


def _candidates(reading: Reading, limit: int) -> _Candidates:
    judgment, texts = reading.judgment, reading.judgment.texts
    ranked = judgment.table.assign(voice=judgment.voices).iloc[np.argsort(-reading.importance, kind="stable")]
    is_best = ranked.groupby("voice").cumcount() < _CANDIDATES_PER_VOICE
    ranked = ranked[is_best | (np.arange(len(ranked)) < max(_CANDIDATES, limit))]
    options = [
        excerpts(texts[row], reading.tags[row], role, " ".join(texts[max(row - _EARLIER_PREMISES, 0) : row]))
        for row, role in ranked["role"].items()
    ]
    lines, usable = _most_usable(options)
    rows = ranked.index.to_numpy()
    fullness = np.sqrt([min(len(line.split()) / _SHORT_LINE, 1) for line in lines])
    worth = reading.importance[rows] * usable * fullness * np.where(judgment.misleads[rows], _MISLEADING, 1)
    return _Candidates(rows, lines, worth, *reading.links(rows, lines))


def _most_usable(options: list[list[str]]) -> tuple[list[str], np.ndarray]:
    """Each premise's best excerpt, or its next where that is doubtful, and how well it serves, up to 1."""
    lines, scores = [own[0] for own in options], np.zeros(len(options))
    for turn in range(max(map(len, options))):
        rows = [row for row, own in enumerate(options) if turn < len(own) and scores[row] < _USABLE]
        tried = [options[row][turn] for row in rows]
        for row, line, usable in zip(rows, tried, usability(tried) if tried else [], strict=True):
            length = min(USUAL_WORDS / len(line.split()), 1) ** 0.5
            score = np.interp(usable, _USABILITY, (0.1, 1)) * length * _NEXT_EXCERPT**turn
            if score > scores[row]:
                lines[row], scores[row] = line, score
    return lines, scores


def _chosen(found: _Candidates, judgment: Judgment, limit: int | None, factor: float) -> list[int]:
    """Each next point is the one worth most, less the chance that a chosen point says the same.

    Without a limit of the user's, every separate opinion has a point, even if that makes the brief longer.
    """
    voices, speakers = judgment.voices[found.rows], judgment.table["role"].to_numpy()[found.rows]
    restates = np.maximum(found.states[:, found.rows], found.states[:, found.rows].T)
    same = np.maximum(
        restates / 2, np.interp(judgment.likeness(found.rows, found.lines), _SAME_WORDS, (0, 1))
    )
    same[np.equal.outer(found.lines, found.lines) & np.equal.outer(speakers, speakers)] = 1
    in_opinion, covered = speakers == "judge", np.zeros(len(judgment.rows))
    best_in_voice = np.array([found.worth[voices == voice].max() for voice in voices])
    allowance = np.clip(len(judgment.rows) / _PREMISES_PER_POINT, _FEWEST_POINTS, _MOST_POINTS) * factor
    chosen: list[int] = []
    while True:
        taken = (voices[:, None] == voices[chosen]).sum(axis=1)
        gains = found.worth * (1 + _SUPPORT_WORTH * (found.counts - covered).clip(0).sum(axis=1))
        gains *= np.where(taken, 1, _FIRST_OF_VOICE)
        unheard = in_opinion & (taken == 0) & (found.worth == best_in_voice)
        gains[unheard] = gains[unheard].clip(_OPINION_WORTH)
        gains *= (1 - same[:, chosen]).prod(axis=1) * ~(in_opinion & (taken >= _POINTS_PER_OPINION))
        is_full = len(chosen) >= (limit or allowance)
        if chosen and (is_full or gains.max() < _LEAST_WORTH / factor**2):
            return chosen if limit else chosen + np.flatnonzero(unheard).tolist()
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, found.counts[chosen[-1]])
        covered[found.rows[chosen[-1]]] = 1


def _reading_order(reading: Reading, row: int) -> tuple:
    """Complaints, then opinions. In each the parties, then the Court, whose general principles come last."""
    role = reading.judgment.table["role"][row]
    is_principle = role == "court" and reading.principle[row] > 0.5
    speaker = _SPEAKER_ORDER.get(role, _OTHER_SPEAKERS), role
    return role == "judge", reading.judgment.parts[row], speaker, is_principle, row
