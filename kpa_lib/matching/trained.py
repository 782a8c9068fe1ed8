"""The default matcher. A bi-encoder estimates every pair; a cross-encoder scores the few that matter."""

import json
import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from kpa_lib.claims import claims
from kpa_lib.embedding import unit
from kpa_lib.runtime.hub import BI_ENCODER, CROSS_ENCODER, fingerprint, loading
from kpa_lib.runtime.network import Network
from kpa_lib.vocabulary import articles

SHIPPED = Path(__file__).parents[1] / "weights" / "matcher"
CALIBRATION = "calibration.json"
BI_ENCODER_FILE, CROSS_ENCODER_FILE = "encoder.safetensors", "reader.safetensors"
# training/calibration.py fits the probabilities to these.
LEAST_ESTIMATE = 0.05  # Pairs that the bi-encoder scores under this skip the cross-encoder.
_MAX_MARGIN = 3  # Logits. A larger margin over the runner-up adds nothing.
_LONG_RUN = re.compile(r"(\S{100})\S+")  # It is no word, and would cost thousands of tokens.


class TrainedMatcher:
    """A folder of two adapters and their calibration, as `training/train_matcher.py` writes it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.models = folder, [BI_ENCODER, CROSS_ENCODER]
        self.bi_encoder = Network(BI_ENCODER, folder / BI_ENCODER_FILE)
        self.cross_encoder = Network(CROSS_ENCODER, folder / CROSS_ENCODER_FILE)

    @cached_property
    def calibration(self) -> dict[str, np.ndarray]:
        """The weights of two logistic regressions, with the intercept last."""
        with loading(self.folder):
            saved = json.loads((self.folder / CALIBRATION).read_text())
        return {name: np.array(weights) for name, weights in saved.items()}

    def sentences(self, premise: str) -> list[str]:
        return [claim.text for claim in claims(premise)] or [premise]

    def plain(self, text: str) -> str:
        """A key point as the models read it."""
        return " ".join(self.sentences(text))

    def vectors(self, sentences: list[str]) -> np.ndarray:
        return unit(self.bi_encoder.encode(sentences))

    def estimate(self, sentences: list[str], key_points: list[str], topic: str | None) -> np.ndarray:
        return self.against(sentences, self.vectors([self.plain(point) for point in key_points]))

    def against(self, sentences: list[str], points: np.ndarray) -> np.ndarray:
        """`estimate`, given the key points' vectors."""
        slope, intercept = self.calibration["estimate"].tolist()
        return sigmoid(slope * ((self.vectors(sentences) + self._breadth) @ points.T) + intercept)

    def closeness(self, sentences: Iterable[str], key_points: Iterable[str]) -> np.ndarray:
        """What `estimate` is made from, for each sentence and the key point at the same position."""
        return ((self.vectors(list(sentences)) + self._breadth) * self.vectors(list(key_points))).sum(axis=1)

    def confirm(
        self, pairs: list[tuple[str, str]], estimates: np.ndarray, runners_up: np.ndarray, topic: str | None
    ) -> np.ndarray:
        """The probability of each pair, given its estimate and the best other key point's (NaN if none)."""
        pairs = [(sentence, self.plain(point)) for sentence, point in pairs]
        scores = np.array([sentence.casefold() == point.casefold() for sentence, point in pairs], float)
        unsettled = [row for row, pair in enumerate(pairs) if not (scores[row] or _other_articles(*pair))]
        if unsettled:
            makes, opposes = self.logits([pairs[row] for row in unsettled]).T
            on_topic = self.on_topic([pairs[row][0] for row in unsettled], topic)
            evidence = features(makes, estimates[unsettled], runners_up[unsettled], on_topic)
            veto = np.minimum(2 * sigmoid(-opposes), 1)  # It starts where opposition is more likely than not.
            scores[unsettled] = sigmoid(evidence @ self.calibration["confirm"]) * veto
        return scores

    def on_topic(self, sentences: list[str], topic: str | None) -> np.ndarray:
        """Each sentence's cosine with the topic, or NaN without one."""
        if not topic:
            return np.full(len(sentences), np.nan)
        return self.vectors(sentences) @ self.vectors([self.plain(topic)])[0]

    def logits(self, pairs: list[tuple[str, str]]) -> np.ndarray:
        """Two logits per pair: the sentence makes the key point; the sentence opposes it."""
        pairs = [(_LONG_RUN.sub(r"\1", one), _LONG_RUN.sub(r"\1", other)) for one, other in pairs]
        head, states = self._head, self.cross_encoder.encode(pairs).astype(float)
        return np.tanh(states @ head["hidden"].T + head["hidden_bias"]) @ head["out"].T + head["out_bias"]

    @cached_property
    def _head(self) -> dict[str, np.ndarray]:
        return self._extras(CROSS_ENCODER_FILE)

    @cached_property
    def _breadth(self) -> np.ndarray:
        """A broad key point lies further from its premises. Its product with this is added to the cosine."""
        return self._extras(BI_ENCODER_FILE).get("breadth", np.zeros(1)).astype(np.float32)

    def _extras(self, file: str) -> dict[str, np.ndarray]:
        from safetensors.numpy import load_file

        with loading(self.folder):
            tensors = load_file(self.folder / file)
        return {name: value.astype(float) for name, value in tensors.items() if "." not in name}


def trained_matcher(folder: Path | None = None) -> TrainedMatcher:
    """The shipped matcher, or the one in `folder`, loaded again if it has been retrained."""
    return _loaded(folder, fingerprint(folder)) if folder else _loaded(SHIPPED, "")


_loaded = cache(lambda folder, version: TrainedMatcher(folder))


def features(
    makes: np.ndarray, estimates: np.ndarray, runners_up: np.ndarray, on_topic: np.ndarray
) -> np.ndarray:
    """Both models' logits, the margin over the runner-up and whether there is one, and the topic.

    A lead counts only within a topic, where key points compete. Beating an unrelated one proves nothing.
    """
    own, alone, no_topic = _logit(estimates), ~(runners_up >= LEAST_ESTIMATE), np.isnan(on_topic)
    margin = np.clip(own - _logit(runners_up), -_MAX_MARGIN, np.where(no_topic, 0, _MAX_MARGIN))
    context = [np.where(alone, 0, margin), alone | no_topic, np.nan_to_num(on_topic)]
    return np.column_stack([makes, own, *context, np.ones(len(own))])


def _other_articles(one: str, other: str) -> bool:
    """Whether both texts name articles, and none in common."""
    first, second = articles(one), articles(other)
    return bool(first and second) and not any(a.may_be(b) for a in first for b in second)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits))


def _logit(probabilities: np.ndarray) -> np.ndarray:
    probabilities = np.clip(probabilities.astype(float), 1e-6, 1 - 1e-6)
    return np.log(probabilities / (1 - probabilities))
