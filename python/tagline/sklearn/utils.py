from collections.abc import Iterable
from typing import TypeVar

_T = TypeVar("_T")


def flatten(y: Iterable[Iterable[_T]]) -> list[_T]:
    """The items of all the sequences, in one list."""
    return [item for sequence in y for item in sequence]
