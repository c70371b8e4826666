"""What a plugin returns, checked and laid out flat for python/plugins/stage.cpp."""

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral
from typing import Any

from tagline._native import Error
from tagline._plugins.options import Kind

_MAX_FLOAT = 3.4e38  # the runner's have 32 bits
_MAX_PROBABILITY = 1.001  # with room for rounding


def _wrong(found: object, wanted: str) -> Error:
    return Error(f"it gave {reprlib.repr(found)} where {wanted} was expected")


def _listed(items: Any, wanted: str) -> list[Any]:
    if type(items) is list:
        return items
    if isinstance(items, str | bytes | Mapping | Set) or not isinstance(items, Iterable):
        raise _wrong(items, wanted)
    return list(items)


class FlatLayer:
    """One layer."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.values: list[float] = []
        self.ranges: list[tuple[int, int]] = []
        self.row_ends: list[int] = []
        self.vectors: Any = None  # of a dense layer: a matrix of 32-bit floats, row after row

    def _add(self, name: Any, value: Any = 1.0) -> None:
        if not isinstance(name, str):
            raise _wrong(name, "a str")
        if not name.isascii():
            try:
                name.encode()
            except UnicodeEncodeError:
                raise _wrong(name, "a str without surrogates") from None
        if not hasattr(value, "__float__") or not math.fabs(value) < _MAX_FLOAT:
            raise _wrong(value, f"a finite number for {name!r}")
        self.names.append(name)
        self.values.append(float(value))

    def _add_scored(self, item: Any) -> None:
        if isinstance(item, tuple | list) and len(item) == 2:
            self._add(*item)
        else:
            self._add(item)

    def add_attributes(self, found: Any) -> None:
        """Of one word or token."""
        if type(found) is list:  # the usual case, and the quickest test
            items = found
        elif isinstance(found, Mapping):
            items = [
                f"{name}={value}" if isinstance(value, str) else (name, value)
                for name, value in found.items()
                if value is not None and value != 0
            ]
        elif isinstance(found, str):
            items = [found] if found else []
        elif found is None or type(found).__name__ in ("bool", "bool_"):  # NumPy's too
            items = ["true"] if found else []
        elif isinstance(found, Set):
            items = sorted(found, key=repr)  # its own order differs from process to process
        else:
            items = _listed(found, "a list of strings, or a dict of names and numbers,")
        for item in items:
            self._add_scored(item)
        self.row_ends.append(len(self.names))

    def _add_span(self, span: Any, first: int, length: int) -> None:
        is_span = isinstance(span, tuple | list) and len(span) in (3, 4)
        if not is_span or not all(isinstance(bound, Integral) for bound in span[:2]):
            raise _wrong(span, "a span, as (start, end, type) or (start, end, type, score),")
        start, end, *rest = span
        if not 0 <= start < end <= length:
            raise _wrong(span, f"a span of some of the sentence's {length} tokens")
        self._add(*rest)
        self.ranges.append((first + int(start), first + int(end)))

    def add_sentence(self, kind: Kind, found: Any, first: int, length: int) -> None:
        if kind == "spans" and isinstance(found, Set):
            found = sorted(found, key=repr)
        row, start = _listed(found, f"a list of {kind} for a sentence"), len(self.values)
        if kind in ("labels", "attributes") and len(row) != length:
            raise Error(f"it gave {kind} for {len(row)} tokens, in a sentence of {length}")
        for item in row:
            if kind == "attributes":
                self.add_attributes(item)
            elif kind == "spans":
                self._add_span(item, first, length)
            else:
                self._add_scored(item)
        for value in self.values[start:] if kind == "labels" else ():
            if not 0 <= value <= _MAX_PROBABILITY:
                raise _wrong(value, "a label's probability, from 0 to 1,")
        if kind in ("spans", "values"):
            self.row_ends.append(len(self.names))


def _matrix_of(result: Any, tokens: int) -> Any:
    import numpy

    try:
        if getattr(result, "ndim", None) != 2:
            parts = [part for part in result if len(part)]
            result = numpy.concatenate(parts) if parts else numpy.zeros((0, 1))
        matrix = numpy.ascontiguousarray(result, numpy.float32)
    except (TypeError, ValueError):
        matrix = None
    if matrix is None or matrix.ndim != 2 or len(matrix) != tokens:
        raise _wrong(result, f"an array with a row of numbers for each of {tokens} tokens")
    return matrix


def layer_of(kind: Kind, result: Any, starts: Sequence[int]) -> FlatLayer:
    items = FlatLayer()
    if kind == "dense":
        items.vectors = _matrix_of(result, starts[-1])
        return items
    sentences = _listed(result, "a list with an entry for each sentence")
    if len(sentences) != len(starts) - 1:
        raise Error(f"it gave {len(sentences)} sentences for a batch of {len(starts) - 1}")
    for number, found in enumerate(sentences):
        items.add_sentence(kind, found, starts[number], starts[number + 1] - starts[number])
    return items
