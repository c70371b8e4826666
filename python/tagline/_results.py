"""What the steps after training give. Each is a named tuple, so a list of them makes a table."""

from pathlib import Path
from typing import Literal, NamedTuple

from tagline._document import Document


class Mistake(NamedTuple):
    """A disagreement between a model and the gold."""

    kind: Literal["missed", "spurious", "wrong_type", "wrong_boundary"]
    layer: str
    file: str
    line: int
    """For data that was given as records, the record's number, from 1."""
    text: str
    gold: str
    """A label or a type; "O" for no span."""
    predicted: str
    score: float | None
    """The model's probability of what it predicted."""
    gold_text: str
    predicted_text: str
    before: str
    after: str


class Use(NamedTuple):
    label: str
    occurrences: int
    places: list[tuple[str, int]]
    """The file and line of the first few."""


class Inconsistency(NamedTuple):
    """A phrase that has different labels in different places."""

    layer: str
    text: str
    uses: list[Use]


class LabelCheck(NamedTuple):
    suspects: list[Mistake]
    inconsistencies: list[Inconsistency]


class Selected(NamedTuple):
    document: Document
    """One sentence."""
    source: int
    """The place, from 0, of the document that it is from."""


class Winner(NamedTuple):
    """The setting of a grid that did best on development data."""

    variant: str
    corpus: str
    setting: str
    layer: str
    metric: str
    score: float
    pipeline: Path
