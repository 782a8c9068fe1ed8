"""The brief model: a sentence encoder, and small layers that read each sentence in its context.

`training/train_brief.py` runs `context` and `links` on torch tensors, so they use only what numpy and torch
share.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from kpa_lib.matching.trained import sigmoid
from kpa_lib.methods.default.brief.judgment import Judgment
from kpa_lib.runtime.hub import BI_ENCODER, loading
from kpa_lib.runtime.linear import WEIGHTS_FOLDER
from kpa_lib.runtime.network import Network

WEIGHTS = WEIGHTS_FOLDER / "brief.safetensors"
ROLES = ["importance", "principle", "heads a point", "essential", "in a point", "in a guide", "conclusion"]
"""What is predicted of a premise. A brief uses `importance`, `principle` and `essential`."""
LINKS = ["counts", "states", "linked"]
"""What is predicted of a line and a premise: a blind reader counts the premise for the line; it states the
line's point; a reader of the whole judgment links the two, which only serves training."""
LAYERS = 2
_NETWORK = Network(BI_ENCODER, WEIGHTS)


class Reading(NamedTuple):
    """What the model makes of each premise of a judgment."""

    judgment: Judgment
    vectors: np.ndarray
    states: np.ndarray
    importance: np.ndarray
    principle: np.ndarray  # The probability that it recites the general case-law.
    tags: list[np.ndarray]  # For each word, as `wording.excerpts` takes them.

    def links(self, heads: np.ndarray, lines: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """For lines cut from `heads`: how likely each premise is to count for each, and to state it."""
        pairs, features = self.judgment.pairs(heads)
        logits = links(_weights(), self.vectors, self.states, _NETWORK.encode(lines), pairs, features)
        found = np.zeros((len(LINKS), len(heads), len(self.states)))
        found[:, pairs[:, 0], pairs[:, 2]] = sigmoid(logits).T
        return found[0], found[1]


def read(judgment: Judgment) -> Reading:
    weights = _weights()
    vectors, tags = _NETWORK.tag(judgment.texts, weights["tags"])
    states, roles = context(weights, vectors, judgment.features(), judgment.windows())
    importance, principle, _, essential, *_ = sigmoid(roles).T
    tags = [own + weights["tags_bias"] for own in tags]
    return Reading(judgment, vectors, states, (importance + essential) / 2, principle, tags)


def usability(lines: list[str]) -> np.ndarray:
    """The probability that each line is whole, makes a point and is clear on its own."""
    return sigmoid(_layer(_weights(), "usable", _NETWORK.encode(lines)))[:, 0]


def context(weights: dict[str, Any], vectors: Any, features: Any, windows: Any) -> tuple[Any, Any]:
    """Each premise's state after reading its neighbours, and the logits of `ROLES`."""
    states = _layer(weights, "vector", vectors) + features @ weights["features"]
    for layer in range(LAYERS):
        totals, mixed = states.cumsum(0), _layer(weights, f"own{layer}", states)
        for number, (first, end) in enumerate(windows):
            means = (totals[end - 1] - totals[first] + states[first]) / (end - first)[:, None]
            mixed = mixed + means @ weights[f"window{layer}"][number]
        states = states + _layer(weights, f"out{layer}", mixed.clip(0))
    return states, _layer(weights, "roles", states)


def links(weights: dict[str, Any], vectors: Any, states: Any, lines: Any, pairs: Any, features: Any) -> Any:
    """The logits of `LINKS` for each row of `pairs`: a line, the premise that it is cut from, and another."""
    line, head, premise = pairs.T
    mixed = _layer(weights, "head", states)[head] + (states @ weights["premise"])[premise]
    mixed = mixed + (lines @ weights["line"])[line] + features @ weights["pair"]
    mixed = mixed + (lines[line] * vectors[premise]) @ weights["alike"]
    return _layer(weights, "links", mixed.clip(0))


def _layer(weights: dict[str, Any], name: str, inputs: Any) -> Any:
    return inputs @ weights[name] + weights[f"{name}_bias"]


@cache
def _weights() -> dict[str, np.ndarray]:
    from safetensors.numpy import load_file

    with loading(WEIGHTS):
        return {name: value.astype(float) for name, value in load_file(WEIGHTS).items() if "." not in name}
