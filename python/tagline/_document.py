"""What labelling gives. Offsets count code points, and every range ends one past its last."""

import json
import reprlib
from functools import cached_property
from typing import Any, NamedTuple

from tagline import _native


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    start_token: int
    end_token: int


class Span(NamedTuple):
    text: str
    type: str
    start: int
    end: int
    score: float
    start_token: int
    end_token: int


class Value(NamedTuple):
    text: str
    score: float


class Layers(NamedTuple):
    """The names under each attribute of a model's documents."""

    labels: list[str]
    spans: list[str]
    values: list[str]
    dense: list[str]


# For the markup of `--to html`. The tints are translucent, to suit a light or a dark notebook.
_NOTEBOOK_STYLE = """<style>
.tagline p { margin: .3em 0; line-height: 2; }
.tagline .word { display: inline-flex; flex-direction: column; align-items: center;
  margin: .2em .1em; line-height: 1.3; }
.tagline small { font: .7em monospace; opacity: .7; }
.tagline mark { display: inline-block; margin: .1em 0; padding: 0 .35em; line-height: 1.5;
  color: inherit; background: hsl(var(--hue) 70% 55% / .25); border-radius: .4em; }
.tagline mark > b { margin: 0 .4em; font-size: .7em; white-space: nowrap; }
.tagline i { font-style: normal; font-weight: normal; }
</style>"""


class Document:
    """One labelled text. Each attribute is made when it is first read."""

    text: str
    """As it was given; for tokenized input, the words with spaces between."""

    def __init__(self, text: str, native: _native.Document, layers: Layers) -> None:
        self.text = text
        self._native = native
        self._layers = layers

    @cached_property
    def tokens(self) -> list[Token]:
        return self._native.tokens(Token, self.text)

    @cached_property
    def words(self) -> list[str]:
        """Each token's text; but in a multiword token its word, as "à" and "le" for "au"."""
        return self._native.labels("word")

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self._native.sentences(Sentence, self.text)

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """By layer, a label for each token."""
        return {name: self._native.labels(name) for name in self._layers.labels}

    @cached_property
    def scores(self) -> dict[str, list[float]]:
        """The probability of each of `labels`."""
        return {name: self._native.scores(name) for name in self._layers.labels}

    @cached_property
    def spans(self) -> dict[str, list[Span]]:
        """By layer, from left to right."""
        return {name: self._native.spans(name, Span, self.text) for name in self._layers.spans}

    @cached_property
    def sentence_scores(self) -> dict[str, list[float]]:
        """By layer, the probability that each sentence is all right, where the stage gives one."""
        names = self._layers.labels + self._layers.spans
        return {name: each for name in names if (each := self._native.sentence_scores(name))}

    @cached_property
    def values(self) -> dict[str, list[list[Value]]]:
        """By layer, the ranked strings of each sentence, such as its transliterations."""
        return {
            name: [[Value(*value) for value in ranked] for ranked in self._native.values(name)]
            for name in self._layers.values
        }

    @cached_property
    def vectors(self) -> dict[str, Any]:
        """By dense layer, a NumPy array with a row for each token."""
        return {name: _matrix(*self._native.vectors(name)) for name in self._layers.dense}

    def to_dict(self) -> dict[str, Any]:
        """The record of `--to jsonl`, which also has links, attributes and n-best lists."""
        record: dict[str, Any] = json.loads(self._json)
        return record

    def redacted(self, *, keep_mentions: bool = False) -> str:
        """The text with each span replaced by `[TYPE]`, and by default its other mentions too."""
        return self._original().redacted(not keep_mentions)

    def format(self, name: str) -> str:
        """As `--to` writes it: "conll", "label-studio", "doccano" and so on."""
        return self._original().format(name)

    def _original(self) -> _native.Document:
        if not hasattr(self, "_native"):
            raise _native.Error(
                "a document's copy has only its attributes; call this before pickling"
            )
        return self._native

    @cached_property
    def _json(self) -> str:
        return self._native.format("jsonl")

    @cached_property
    def _markup(self) -> str:
        return self._native.format("html").partition("<article>")[2].partition("</article>")[0]

    def _repr_html_(self) -> str:
        return f'{_NOTEBOOK_STYLE}<div class="tagline">{self._markup}</div>'

    def __repr__(self) -> str:
        return f"<tagline.Document {reprlib.repr(self.text)}>"

    def __getstate__(self) -> dict[str, Any]:
        # With every attribute made, a copy never needs the native document.
        lazy = [name for name, part in vars(Document).items() if isinstance(part, cached_property)]
        return {name: getattr(self, name) for name in ["text", *lazy]}


def _matrix(width: int, numbers: bytearray) -> Any:
    import numpy

    return numpy.frombuffer(numbers, numpy.float32).reshape(-1, width)
