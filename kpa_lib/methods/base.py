"""What a method gets and what it returns. Grouping, deduplication and counting are the pipeline's job."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol

import numpy as np
import pandas as pd

from kpa_lib.names import Names


@dataclass(frozen=True)
class Group:
    """The distinct, non-blank premises of one group, sorted, so that row order cannot matter.

    For a brief they are sorted by `position`, and a sentence that the judgment repeats is there each time.
    """

    texts: list[str]
    weights: np.ndarray
    """How many input rows have each text."""
    speakers: list[str | None]
    """Who says each text, where all its rows agree."""
    topic: str | None = None
    """The `topic` column, where the whole group shares one."""
    limit: int | None = None
    """The user's `max_key_points`. The pipeline enforces it; a method may plan for it."""
    structure: pd.DataFrame | None = None
    """For a brief: each text's `position`, `paragraph`, `section`, `complaint`, `article`, `outcome` and
    `opinion`. All but the first are strings, empty where unknown."""
    documents: list[tuple[int, ...]] | None = None
    """Where the group spans several documents: those that have each text, by number."""
    in_award: np.ndarray | None = None
    """Where the group pools whole judgments: whether each text is about just satisfaction."""
    parties: Names = Names()
    """The States and applicants of its cases."""

    def take(self, rows: np.ndarray) -> Group:
        """The texts at some positions, as a group."""
        return replace(
            self,
            texts=[self.texts[row] for row in rows],
            weights=self.weights[rows],
            speakers=[self.speakers[row] for row in rows],
            structure=None if self.structure is None else self.structure.iloc[rows].reset_index(drop=True),
            documents=self.documents and [self.documents[row] for row in rows],
            in_award=None if self.in_award is None else self.in_award[rows],
        )


@dataclass(frozen=True)
class KeyPoint:
    text: str
    source: int | None = None
    """The position in `Group.texts` of the premise that it was taken from."""
    speaker: str | None = None
    """Defaults to the speaker of the source."""
    parent: str | None = None
    """The more general point that it comes under."""
    supplied: bool = False
    """The user wrote it, so it stays even with fewer than two premises."""
    holders: tuple[int, ...] = ()
    """The positions of the premises that contain it."""
    wordings: tuple[str, ...] = ()
    """Other ways to put it. A premise that states any of them counts."""
    brief_order: int | None = None
    """Its place in a brief, from 1. It then stays even if only its source makes it."""


@dataclass(frozen=True)
class Finding:
    """A group's key points, and the nearest one for each of its texts."""

    key_points: list[KeyPoint]
    nearest: np.ndarray
    """A position in `key_points` for each text, or -1."""
    scores: np.ndarray
    threshold: float | None = None
    """A text that scores less than this is unmatched. With None, every `nearest` counts."""
    notes: list[str] = field(default_factory=list)
    """What the reader should know: a cap that applied, or why nothing was found."""
    supports: np.ndarray | None = None
    """Whether each text only supports its key point. By default each states it."""
    pairs: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame({"text": [], "point": [], "score": []}, dtype=int)
    )
    """`text`, `point` (both positions) and `score`, for each key point that a text may state."""

    @classmethod
    def nothing(cls, group: Group, reason: str) -> Finding:
        return cls([], np.full(len(group.texts), -1), np.full(len(group.texts), np.nan), notes=[reason])


class Method(Protocol):
    """A frozen dataclass of settings. With `writes_briefs = True`, it gets a judgment's `structure`."""

    name: ClassVar[str]

    def find(self, group: Group) -> Finding: ...
