"""A group of spaCy spans that outlasts the merging and splitting of tokens."""

import struct
from collections.abc import Iterator
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

# A span as spaCy saves it: id, kb_id, label, start, end, start_char, end_char.
_SAVED_SPAN = struct.Struct(">QQQllll")


class AnchoredSpanGroup(SpanGroup):  # type: ignore[misc]
    """Finds its spans' tokens again by their characters.

    spaCy's own group keeps token numbers, which a component such as `merge_entities` makes wrong.
    """

    def __init__(self, doc: Doc, **arguments: Any) -> None:
        super().__init__(doc, **arguments)
        self._tokens = len(doc)

    def __getitem__(self, index: int) -> Span:
        if self._tokens != len(self.doc):
            self._align()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        self._align()  # a merge and a split may leave as many tokens as there were
        return super().__iter__()  # type: ignore[no-any-return]

    def to_bytes(self) -> bytes:
        self._align()
        return bytes(super().to_bytes())

    def _align(self) -> None:
        # Only the saved form gives a span whose token numbers are out of range.
        saved = srsly.msgpack_loads(super().to_bytes())
        spans = [self._aligned(span) for span in saved["spans"]]
        if spans != saved["spans"]:
            attrs = self.attrs
            self.from_bytes(srsly.msgpack_dumps({**saved, "spans": spans}))
            self.attrs: dict[str, Any] = attrs
        self._tokens = len(self.doc)

    def _aligned(self, saved: bytes) -> bytes:
        *names, _, _, start_char, end_char = _SAVED_SPAN.unpack(saved)
        span = self.doc.char_span(start_char, end_char, alignment_mode="expand")
        if span is None:
            return saved
        return _SAVED_SPAN.pack(*names, span.start, span.end, span.start_char, span.end_char)
