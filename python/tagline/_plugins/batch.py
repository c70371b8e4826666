"""What a stage is given. Each layer is a list with an entry for each sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from tagline._document import Value
from tagline._native import Error
from tagline._plugins.options import KINDS, Kind

WRITTEN = "(written)"

# The arrays of a `tagline_layer`: after its kind, the dictionary's bytes and offsets, then symbols,
# values, ranges, row_starts and rows. One that is NULL is empty.
RawLayer = tuple[int, bytes, bytes, bytes, bytes, bytes, bytes, bytes]
# The view's sequence_starts and document_starts, and the inputs.
RawBatch = tuple[bytes, bytes, list[RawLayer | None]]


class TokenSpan(NamedTuple):
    """`words[start:end]` of its sentence."""

    start: int
    end: int
    type: str
    score: float = 1.0


def _numbers(array: bytes) -> list[int]:
    return memoryview(array).cast("I").tolist()


class Column:
    """Turns a layer into Python's objects, which are new at each call."""

    def __init__(self, raw: RawLayer, starts: Sequence[int]) -> None:
        kind, self._text, self._offsets, self._symbols, *rest = raw
        self._values, self._ranges, self._row_starts, self._rows = rest
        self._starts = starts
        self.kind: Kind = next(name for name, number in KINDS.items() if number == kind)

    @cached_property
    def _names(self) -> list[str]:
        text, bounds = self._text, pairwise(_numbers(self._offsets))
        strings = [text[start:end].decode(errors="replace") for start, end in bounds]
        return [strings[symbol] for symbol in _numbers(self._symbols)]

    @cached_property
    def _scores(self) -> list[float]:
        return list(memoryview(self._values).cast("f")) or [1.0] * len(self._names)

    def _by_sentence(self, tokens: Any) -> list[Any]:
        return [tokens[start:end] for start, end in pairwise(self._starts)]

    def _by_row(self, items: list[Any]) -> list[Any]:
        return [items[start:end] for start, end in pairwise(_numbers(self._row_starts))]

    def scores(self) -> list[list[float]]:
        return self._by_sentence(self._scores)

    def _vectors(self) -> list[Any]:
        import numpy

        width = len(_numbers(self._offsets)) - 2  # there is a symbol for each number, and "none"
        rows = numpy.frombuffer(self._values, numpy.float32).reshape(-1, width)
        return self._by_sentence(rows[_numbers(self._rows)] if self._rows else rows.copy())

    def sentences(self) -> list[Any]:
        if self.kind == "labels":
            return self._by_sentence(self._names)
        if self.kind == "dense":
            return self._vectors()
        if self.kind == "values":
            return self._by_row(list(map(Value, self._names, self._scores)))
        if self.kind == "attributes":
            rows = self._by_row(list(zip(self._names, self._scores, strict=True)))
            of_tokens = _numbers(self._rows) or range(self._starts[-1])
            return self._by_sentence([dict(rows[row]) for row in of_tokens])
        bounds = _numbers(self._ranges)
        spans = zip(bounds[::2], bounds[1::2], self._names, self._scores, strict=True)
        return [
            [TokenSpan(start - first, end - first, type, score) for start, end, type, score in row]
            for first, row in zip(self._starts, self._by_row(list(spans)), strict=False)
        ]


class Batch:
    """Some whole documents, as a list of sentences. Its length is their number."""

    def __init__(self, raw: RawBatch, names: Sequence[str], language: str) -> None:
        starts, documents, layers = raw
        self._starts = _numbers(starts)
        read = zip(names, layers, strict=True)
        columns = [(name, Column(layer, self._starts)) for name, layer in read if layer is not None]
        self._columns = {(name, column.kind): column for name, column in columns}
        self.documents: list[range] = [range(*bounds) for bounds in pairwise(_numbers(documents))]
        """The numbers of each document's sentences."""
        self.language: str = language

    def __len__(self) -> int:
        return len(self._starts) - 1

    @cached_property
    def words(self) -> list[list[str]]:
        """In the normal forms that the tokenizer gives."""
        return self.labels("word")

    @cached_property
    def written(self) -> list[list[str]]:
        """The same tokens, as they were written."""
        return self.labels(WRITTEN)

    def labels(self, layer: str) -> list[list[str]]:
        return self._column(layer, "labels").sentences()

    def scores(self, layer: str) -> list[list[float]]:
        """The probability of each label. The option that names the layer must ask for scores."""
        return self._column(layer, "labels").scores()

    def attributes(self, layer: str) -> list[list[dict[str, float]]]:
        return self._column(layer, "attributes").sentences()

    def spans(self, layer: str) -> list[list[TokenSpan]]:
        return self._column(layer, "spans").sentences()

    def values(self, layer: str) -> list[list[Value]]:
        return self._column(layer, "values").sentences()

    def vectors(self, layer: str) -> list[Any]:
        """A NumPy array for each sentence, with a row for each token."""
        return self._column(layer, "dense").sentences()

    def _column(self, layer: str, kind: Kind) -> Column:
        column = self._columns.get((layer, kind))
        if column is None:
            raise Error(
                f"it asks for the {kind} '{layer}', which it has not declared; give it an option "
                f"such as `source: tagline.{kind.title()}Layer = {layer!r}`"
            )
        return column


@dataclass(frozen=True, repr=False)
class Training:
    """What a stage learns from."""

    batch: Batch
    """The whole training set. It is empty for a stage that learns from files."""
    gold: list[Any]
    """The column that `learn` names, as `Batch` gives a layer of its kind; or else empty."""
    gold_kind: Kind | None
    gold_spans: list[Any] | None
    """Where spans overlap, all of them: the tags of `gold` hold only the outermost."""
    dev: Batch | None
    """Held-out data, if the stage `uses_dev` and there is any."""
    dev_gold: list[Any]
    seed: int
    """Of 32 bits, as NumPy wants."""
    _report: Callable[[int, int, str, float], bool]

    def progress(self, done: int, total: int = 0, measure: str = "", value: float = 0.0) -> None:
        """Call it about once a pass. It raises KeyboardInterrupt if the user has asked to stop."""
        if not self._report(done, total, measure, value):
            raise KeyboardInterrupt
