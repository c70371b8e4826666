"""The spaCy component `tagline`, which spaCy finds through the package's entry point."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.scorer import Scorer, get_ner_prf
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from spacy.util import filter_spans, minibatch

from tagline._document import Document
from tagline._model import Model
from tagline._native import Error
from tagline._options import FilePath, Options
from tagline._span_group import AnchoredSpanGroup

__all__ = ["Component"]

_MODEL_FILE = "model.tagline"


class Component:
    """Labels spaCy's own tokens: fills `sents`, `tag_`, `morph`, `lemma_`, `ents` and `spans`."""

    def __init__(
        self, source: Path | None, options: Options, tags: str | None, entities: str | None
    ) -> None:
        # Read at first use: spacy.load makes the component before it gives it the saved model.
        self._source: Path | bytes | None = source
        self._options = options
        self._tags = tags
        self._entities = entities

    @cached_property
    def _model(self) -> Model:
        if self._source is None:
            raise Error('the component has no model; give it config={"model": PATH}')
        model = Model(self._source, self._options)
        for name, kind, default in (self._tags, "labels", "pos"), (self._entities, "spans", "ner"):
            if name not in (None, default) and model.layers.get(name or "") != kind:
                raise Error(f"the model has no {kind} named '{name}'; it has {model.layers}")
        return model

    @cached_property
    def _sentence_splitter(self) -> Model:
        return Model(self.to_bytes(), replace(self._options, layers=["word"]))

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            split = [self._sentences(doc) for doc in batch]
            words = ([[token.text for token in tokens] for tokens in each] for each in split)
            for doc, sentences, result in zip(batch, split, self._model.pipe(words), strict=True):
                tokens = [token for sentence in sentences for token in sentence]
                self._set_tags(doc, tokens, result)
                _set_morphology(tokens, result)
                self._set_spans(doc, tokens, result)
                yield doc

    def _sentences(self, doc: Doc) -> list[list[Token]]:
        """Without spaCy's space tokens."""
        if not (
            doc.has_annotation("SENT_START", require_complete=True) or doc.has_annotation("DEP")
        ):
            self._set_sentences(doc)
        return [[token for token in sentence if not token.is_space] for sentence in doc.sents]

    def _set_sentences(self, doc: Doc) -> None:
        """Decides what earlier components left open, and divides none of their entities."""
        tokens = [token for token in doc if not token.is_space]
        offsets = [token.idx for token in tokens]
        later = self._sentence_splitter(doc.text).sentences[1:]
        places = (bisect_left(offsets, sentence.start) for sentence in later)
        starts = {tokens[place].i for place in places if 0 < place < len(tokens)}
        for token in doc:
            if token.is_sent_start is None:
                token.is_sent_start = token.i == 0 or (token.i in starts and token.ent_iob_ != "I")

    def _set_tags(self, doc: Doc, tokens: list[Token], result: Document) -> None:
        if self._tags not in result.labels:
            return
        tags = result.labels[self._tags]
        are_universal = all(tag in UNIVERSAL_TAGS for tag in tags)
        # As in spaCy's own models, the tag is the treebank's own where there is one.
        fine_tags = result.labels.get("xpos", tags) if self._tags == "pos" else tags
        for token, tag, fine_tag in zip(tokens, tags, fine_tags, strict=True):
            token.tag_ = tag if fine_tag == "_" else fine_tag
            if are_universal:
                token.pos_ = tag
        for token in doc:
            if token.is_space:
                token.tag_ = "_SP"
                if are_universal:
                    token.pos_ = "SPACE"

    def _set_spans(self, doc: Doc, tokens: list[Token], result: Document) -> None:
        for layer, found in result.spans.items():
            spans = [
                Span(doc, tokens[span.start_token].i, tokens[span.end_token - 1].i + 1, span.type)
                for span in found
            ]
            scores = [span.score for span in found]
            attrs = {"scores": scores}
            doc.spans[layer] = AnchoredSpanGroup(doc, name=layer, spans=spans, attrs=attrs)
            if layer == self._entities:
                _add_entities(doc, spans)

    def score(self, examples: Iterable[Example], **config: Any) -> dict[str, Any]:
        """For `nlp.evaluate`, under the names that spaCy's own components use."""
        examples = list(examples)
        scores: dict[str, Any] = Scorer.score_spans(
            examples, "sents", has_annotation=lambda doc: doc.has_annotation("SENT_START")
        )
        del scores["sents_per_type"]
        if self._tags in self._model.layers:
            scores |= Scorer.score_token_attr(examples, "tag")
            if any(example.predicted.has_annotation("POS") for example in examples):
                scores |= Scorer.score_token_attr(examples, "pos")
        if "feats" in self._model.layers:
            scores |= Scorer.score_token_attr(examples, "morph", getter=lambda t, _: t.morph.key)
        if "lemma" in self._model.layers:
            scores |= Scorer.score_token_attr(examples, "lemma")
        for layer in self._model._layers.spans:
            scores |= _score_span_group(examples, layer)
            if layer == self._entities:
                scores |= get_ner_prf(examples)
        return scores

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._model._parts()[0]

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        self._source = data
        vars(self).pop("_model", None)
        vars(self).pop("_sentence_splitter", None)
        return self

    def to_disk(self, path: FilePath, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _MODEL_FILE).write_bytes(data)

    def from_disk(self, path: FilePath, *, exclude: Iterable[str] = ()) -> "Component":
        return self.from_bytes(Path(path, _MODEL_FILE).read_bytes())


def _set_morphology(tokens: list[Token], result: Document) -> None:
    for token, features in zip(tokens, result.labels.get("feats", ()), strict=False):
        # spaCy takes only UD's Name=Value pairs.
        if features == "_" or all(item.count("=") == 1 for item in features.split("|")):
            token.set_morph(features)
    for token, lemma in zip(tokens, result.labels.get("lemma", ()), strict=False):
        token.lemma_ = lemma


def _add_entities(doc: Doc, spans: list[Span]) -> None:
    """Like spaCy's own recogniser, it respects what earlier components have found or blocked."""
    # A blocked token is a "B" without a type.
    blocked = [doc[t.i : t.i + 1] for t in doc if t.ent_iob_ == "B" and not t.ent_type]
    free = [span for span in spans if not any(token.ent_iob_ in ("B", "I") for token in span)]
    doc.set_ents([*doc.ents, *filter_spans(free)], blocked=blocked)


def _score_span_group(examples: list[Example], layer: str) -> dict[str, Any]:
    scores: dict[str, Any] = Scorer.score_spans(
        examples,
        f"spans_{layer}",
        getter=lambda doc, _: doc.spans.get(layer, []),
        has_annotation=lambda doc: layer in doc.spans,
        allow_overlap=True,
    )
    return scores


def _make_component(
    nlp: Language,
    name: str,
    model: str | None,
    tags: str | None,
    entities: str | None,
    overrides: list[str],
    plugin_paths: list[str],
    threads: int,
) -> Component:
    options = Options([os.path.abspath(path) for path in plugin_paths], overrides, threads)
    return Component(Path(model).absolute() if model else None, options, tags, entities)


Language.factory(
    "tagline",
    func=_make_component,
    assigns=[
        *("doc.sents", "token.is_sent_start", "token.tag", "token.pos"),
        *("token.morph", "token.lemma"),
        *("doc.ents", "token.ent_iob", "token.ent_type", "doc.spans"),
    ],
    default_config={
        "model": None,
        "tags": "pos",
        "entities": "ner",
        "overrides": [],
        "plugin_paths": [],
        "threads": 0,
    },
)
