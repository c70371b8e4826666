from collections.abc import Iterable, Mapping
from typing import Any

from tagline import _crfsuite

Item = Mapping[str, Any] | Iterable[str]


class ItemSequence(_crfsuite.Items):
    """A sequence's features, flattened once, for data that is used many times.

    An item is a list of attributes, or a dict. In a dict, a number or a bool is the key's value; a
    string, a list or another dict gives attributes that begin with the key and a colon.

    >>> ItemSequence([["bias"], {"word": "Ann", "near": {"comma": True}}]).items()
    [{'bias': 1.0}, {'word:Ann': 1.0, 'near:comma': 1.0}]
    """

    def __init__(self, pyseq: "Features") -> None:
        super().__init__(pyseq)

    def __repr__(self) -> str:
        return f"<ItemSequence of size {len(self)}>"


Features = Iterable[Item] | ItemSequence
