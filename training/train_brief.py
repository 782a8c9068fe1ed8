"""Trains the brief model: `python -m training.train_brief`.

It takes 30 to 60 minutes on two cores.
"""

import random
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from kpa_lib.methods.default.brief import model
from kpa_lib.methods.default.brief.wording import TAGS
from kpa_lib.runtime.backend import device
from kpa_lib.runtime.hub import BI_ENCODER
from kpa_lib.runtime.network import MAX_TOKENS, Network, word_means
from training.adapters import Trainee, write
from training.briefs import Example, Line, example, judged_lines, labelled_judgments

EPOCHS, RATE, RANK, WIDTH, DROPOUT = 3, 1.5e-3, 32, 96, 0.1
# The weights in the loss of `ROLES`, `TAGS`, `LINKS` and usability.
ROLE_WEIGHTS, TAG_WEIGHTS = [4, 0.5, 1, 1, 1, 0.3, 0.3], [1, 8, 8, 0.2, 0.2]
LINK_WEIGHTS, USABLE_WEIGHT = [1.5, 3, 2], 1.5
OTHER_HEADS = 0.1  # The share of the other premises that are shown to head no point.
UNREAD_SHARE, UNREAD_COUNTS = 0.005, 0.1  # Such pairs that are shown, and their target.
BARE, BARE_SHARE = ("speaker", "complaint", "article", "outcome"), 0.15  # Steps without these columns.
CLAUSE_LINES = 4  # Of the lines cut from the ECHR corpus's clauses, in each step.
_BATCH = 64 if device() == "cuda" else 8


class BriefTrainee(Trainee):
    """The encoder's adapter, and every layer of `model`."""

    def __init__(self, sample: Example) -> None:
        super().__init__(Network(BI_ENCODER), RANK, range(6))
        size, judgment = self.model.config.hidden_size, sample.judgment
        layers = {"vector": (size, WIDTH), "tags": (size, len(TAGS)), "usable": (size, 1)}
        layers |= {
            "roles": (WIDTH, len(model.ROLES)),
            "head": (WIDTH, WIDTH),
            "links": (WIDTH, len(model.LINKS)),
        }
        layers |= {f"{name}{n}": (WIDTH, WIDTH) for name in ("own", "out") for n in range(model.LAYERS)}
        shapes = layers | {"premise": (WIDTH, WIDTH), "line": (size, WIDTH), "alike": (size, WIDTH)}
        shapes |= {f"window{n}": (len(judgment.windows()), WIDTH, WIDTH) for n in range(model.LAYERS)}
        shapes["features"] = judgment.features().shape[1], WIDTH
        shapes["pair"] = judgment.pairs(np.arange(1))[1].shape[1], WIDTH
        weights = {
            name: torch.randn(shape) / (3 * np.prod(shape[:-1])) ** 0.5 for name, shape in shapes.items()
        }
        weights |= {f"{name}_bias": torch.zeros(shape[-1]) for name, shape in layers.items()}
        self.layers = {name: weight.to(device()).requires_grad_() for name, weight in weights.items()}
        self.to(device())

    def tag(self, texts: list[str], tagged: Any = ()) -> tuple[torch.Tensor, dict[int, torch.Tensor]]:
        """As `Network.tag`, with tags only for the rows in `tagged`."""
        words, vectors, tags = [text.split() for text in texts], [], {}
        order = np.argsort(list(map(len, texts)), kind="stable")
        for rows in np.split(order, range(_BATCH, len(order), _BATCH)):
            options = {"truncation": True, "max_length": MAX_TOKENS, "padding": True, "return_tensors": "pt"}
            batch = self.tokenizer([words[row] for row in rows], is_split_into_words=True, **options).to(
                device()
            )
            states, mask = self.model(**batch).last_hidden_state, batch["attention_mask"][..., None]
            vectors.append((states * mask).sum(1) / mask.sum(1))
            for place, row in enumerate(rows):
                if row in tagged:
                    by_word = _tensor(word_means(batch.word_ids(place))) @ states[place]
                    tags[row] = by_word @ self.layers["tags"] + self.layers["tags_bias"]
        return torch.cat(vectors)[order.argsort()], tags

    def loss(self, batch: tuple[Example, list[Line]]) -> torch.Tensor:
        (one, others), layers = batch, self.layers
        judgment, lines = one.judgment, [*one.lines, *others]
        vectors, tags = self.tag([*judgment.texts, *(line.text for line in lines)], one.tags)
        vectors, of_lines = dropout(vectors, DROPOUT).split([len(judgment.texts), len(lines)])
        windows = torch.tensor(judgment.windows(), device=device())
        states, roles = model.context(layers, vectors, _tensor(judgment.features()), windows)
        usable = of_lines @ layers["usable"] + layers["usable_bias"]
        loss = _error(roles, one.roles, ROLE_WEIGHTS)
        loss += _error(usable, np.array([[line.usable] for line in lines]), [USABLE_WEIGHT])
        if tags:
            wanted = np.vstack([one.tags[row][: len(own)] for row, own in tags.items()])
            loss += _error(torch.cat(list(tags.values())), wanted, TAG_WEIGHTS)

        # A premise that no line was cut from stands in for its own line.
        whole = [row for row in range(len(states)) if row in one.links or random.random() < OTHER_HEADS]
        pairs, features = judgment.pairs(np.array([*whole, *(line.head for line in one.lines)]))
        counts = [{}] * len(whole) + [line.counts for line in one.lines]
        wanted = [
            _link_targets(counts[line].get(row), one.links.get(head, {}).get(row))
            for line, head, row in pairs
        ]
        of_heads = torch.cat([vectors[whole], of_lines])
        logits = model.links(layers, vectors, dropout(states, DROPOUT), of_heads, pairs, _tensor(features))
        return loss + _error(logits, np.reshape(wanted, logits.shape), LINK_WEIGHTS)


def _link_targets(counts: bool | None, states: bool | None) -> list[float]:
    """Only likely pairs were read blind, so a few of those that no reader linked stand for the rest."""
    unread = UNREAD_COUNTS if states is None and random.random() < UNREAD_SHARE else np.nan
    return [unread if counts is None else float(counts), float(bool(states)), float(states is not None)]


def main() -> None:
    random.seed(0)
    forms = [(example(*one), example(*one, BARE)) for one in labelled_judgments().items()]
    clauses = [line for name, lines in judged_lines().items() if name.endswith(".txt") for line in lines]
    batches = [
        (both[random.random() < BARE_SHARE], random.sample(clauses, CLAUSE_LINES)) for both in forms * EPOCHS
    ]
    trainee = BriefTrainee(forms[0][0])
    trainee.fit(batches, trainee.loss, RATE, list(trainee.layers.values()))
    write(trainee.adapter() | trainee.layers, model.WEIGHTS)


def _error(logits: torch.Tensor, targets: np.ndarray, weights: list[float]) -> torch.Tensor:
    """The weighted sum of each column's mean cross-entropy, over the targets that are known."""
    known = _tensor(~np.isnan(targets))
    errors = binary_cross_entropy_with_logits(
        logits, _tensor(np.nan_to_num(targets)), known, reduction="none"
    )
    return errors.sum(0) / known.sum(0).clip(1) @ _tensor(weights)


def _tensor(values: Any) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device())


if __name__ == "__main__":
    main()
