"""One stage of a pipeline, as python/plugins/stage.cpp calls it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from tagline._native import Error
from tagline._plugins import state
from tagline._plugins.batch import WRITTEN, Batch, Column, RawBatch, RawLayer, Training
from tagline._plugins.definition import Definition
from tagline._plugins.options import KINDS
from tagline._plugins.results import FlatLayer, layer_of

if TYPE_CHECKING:
    from tagline._plugins.finder import Finder

_READ_SCORES = 2  # of abi.h
_NO_SENTENCES = bytes(4)


class Stage:
    def __init__(
        self, plugin: Definition, values: list[Any], language: str, finder: "Finder"
    ) -> None:
        self._plugin = plugin
        self._language = language
        self._finder = finder
        self._arguments: dict[str, Any] = {}
        self.writes = [(port, KINDS[kind]) for port, kind in plugin.writes.items()]
        # A layer, its kind, the flags, and the number of the option that names it.
        self.reads: list[tuple[str, int, int, int | None]] = []
        if not plugin.is_word_feature:
            self.reads += [(layer, KINDS["labels"], 0, None) for layer in ("word", WRITTEN)]
        for number, (option, value) in enumerate(zip(plugin.options, values, strict=True)):
            if option.parameter and (value is not None or not option.has_default):
                self._arguments[option.parameter] = option.convert(value)
            if option.marks.reads and value is not None:
                layers = value.values() if isinstance(value, dict) else value
                kind, flags = KINDS[option.marks.reads], _READ_SCORES * option.marks.scores
                for layer in [value] if isinstance(value, str) else layers:
                    self.reads.append((layer, kind, flags, number))
        self._instance = self._make()

    def _make(self) -> Any:
        target = self._plugin.target
        if isinstance(target, type):
            return target(**self._arguments)
        return partial(target, **self._arguments)

    def _batch(self, raw: RawBatch) -> Batch:
        if self._finder.is_stopping:
            raise KeyboardInterrupt
        return Batch(raw, [layer for layer, *_ in self.reads], self._language)

    def describe(self, words: list[str]) -> FlatLayer:
        items, feature, finder = FlatLayer(), self._instance, self._finder
        for word in words:
            if finder.is_stopping:
                raise KeyboardInterrupt
            try:
                items.add_attributes(feature(word))
            except Error as error:
                raise Error(f"for the word {word!r}: {error}") from error
            except Exception as error:
                vars(error).setdefault("__notes__", []).append(f"The word was {word!r}.")
                raise
        return items

    def run(self, raw: RawBatch) -> list[FlatLayer]:
        batch, ports = self._batch(raw), self._plugin.writes
        if len(batch) == 0:
            return [layer_of(kind, [], batch._starts) for kind in ports.values()]
        result = self._instance(batch)
        if list(ports) == [""] and not isinstance(result, Mapping):
            result = {"": result}
        if not isinstance(result, Mapping) or result.keys() != ports.keys():
            raise Error(f"it must return a dict with the keys of its `writes`: {list(ports)}")
        return [layer_of(kind, result[port], batch._starts) for port, kind in ports.items()]

    def train(
        self,
        raw: RawBatch | None,
        raw_gold: RawLayer | None,
        raw_spans: RawLayer | None,
        raw_dev: RawBatch | None,
        raw_dev_gold: RawLayer | None,
        seed: int,
        report: Callable[[int, int, str, float], bool],
    ) -> bytes:
        nothing: RawLayer = KINDS["labels"], b"", b"", b"", b"", b"", b"", b""
        batch = self._batch(raw or (_NO_SENTENCES, _NO_SENTENCES, [nothing for _ in self.reads]))
        gold = Column(raw_gold, batch._starts) if raw_gold else None
        dev = self._batch(raw_dev) if raw_dev else None
        dev_gold = Column(raw_dev_gold, dev._starts) if raw_dev_gold and dev else None
        data = Training(
            batch=batch,
            gold=gold.sentences() if gold else [],
            gold_kind=gold.kind if gold else None,
            gold_spans=Column(raw_spans, batch._starts).sentences() if raw_spans else None,
            dev=dev,
            dev_gold=dev_gold.sentences() if dev_gold else [],
            seed=seed % 2**32,
            _report=report,
        )
        # On an object of its own: folds train at once, and only what is saved may reach `load`.
        learnt = self._make().train(data)
        if learnt is None:
            raise Error("its train gave None; it must return what it has learnt, for its load")
        return state.encode(learnt)

    def load(self, blob: bytes) -> None:
        self._instance.load(state.decode(blob))
