import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from tagline import _native
from tagline._document import Document, Layers
from tagline._files import replacing, temporary_folder
from tagline._inputs import Batch, Input, batches, read_tokenized, refuse_texts, without_missing
from tagline._native import Error
from tagline._options import (
    FilePath,
    Options,
    Overrides,
    Pipeline,
    Warnings,
    assignments,
    listed,
    path_or_text,
)
from tagline._records import Record, write_records
from tagline._results import Mistake, Selected

# Several of the runner's own batches, so that few threads wait at the end; yet so little work that
# Ctrl-C, which is heard between calls, seems prompt.
_CHARACTERS_PER_THREAD = 512 << 10


@contextmanager
def _as_file(
    data: FilePath | Iterable[Record] | None, columns: Sequence[str]
) -> Iterator[tuple[bytes, Sequence[str]]]:
    with temporary_folder() as folder:
        if data is not None and not isinstance(data, str | os.PathLike):
            data, columns = write_records(data, columns, Path(folder, "data.jsonl")), ()
        yield os.fsencode(data or ""), columns


class Model:
    """A trained pipeline, from `load` or `train`. Any number of threads may use one at once."""

    def __init__(self, source: Pipeline | bytes, options: Options) -> None:
        self._options = options
        self._warnings = Warnings()
        self._finder = options.finder()
        native_options = options.native(self._warnings, self._finder)
        if isinstance(source, bytes):
            self._native = _native.from_bytes(source, native_options)
        elif isinstance(source, Mapping):
            with temporary_folder() as folder:
                self._native = _native.open(path_or_text(source, folder), native_options)
            self._options = replace(options, overrides=[])
        else:
            self._native = _native.open(os.fsencode(source), native_options)
            if os.fspath(source).endswith((".yaml", ".yml")):  # its model has the overrides in it
                self._options = replace(options, overrides=[])
        self._reads_attributes = self._native.inputs() == ["attributes"]
        layers = self._native.layers()
        self._layers = Layers(
            labels=[name for name, kind, on_tokens in layers if kind == "labels" and on_tokens],
            spans=[name for name, kind, _ in layers if kind == "spans"],
            values=[name for name, kind, _ in layers if kind == "values"],
            dense=[name for name, kind, _ in layers if kind == "dense"],
        )
        self._warnings.issue(stacklevel=3)

    @property
    def layers(self) -> dict[str, Literal["labels", "attributes", "spans", "values", "dense"]]:
        """The kind of each layer that its documents have."""
        return {name: kind for name, kind, _ in self._native.layers()}

    def __call__(self, document: Input) -> Document:
        """Labels a text, a list of words, a list of such sentences, or a dict of input columns."""
        document = self._named(document)
        if isinstance(document, str):
            [native] = self._native.label_texts([document], 0)
        else:
            if not isinstance(document, Mapping):
                document = refuse_texts(document)
            document, columns = read_tokenized(document)
            [native] = self._native.label_tokens([columns], 0)
        self._warnings.issue(stacklevel=2)
        return Document(document, native, self._layers)

    def _named(self, document: Input) -> Input:
        """To a model that reads attributes, a list is one sequence's."""
        if self._reads_attributes and not isinstance(document, str | Mapping):
            return {"attributes": document}
        return document

    def pipe(
        self, documents: Iterable[Input], *, batch_size: int | None = None
    ) -> Iterator[Document]:
        """Labels any number of documents, in order and in parallel, in bounded memory.

        It reads ahead, by at most `batch_size` documents if that is given.
        """
        if batch_size is not None and batch_size < 1:
            raise ValueError("batch_size must be at least 1")
        return self._stream(self._batches(documents, batch_size or sys.maxsize))

    def _batches(self, documents: Iterable[Input], batch_size: int) -> Iterator[Batch]:
        cores = len(os.sched_getaffinity(0))
        threads = min(self._options.threads or cores, cores)
        inputs = map(self._named, without_missing(documents))
        return batches(inputs, batch_size, threads * _CHARACTERS_PER_THREAD)

    def _stream(self, inputs: Iterator[Batch]) -> Iterator[Document]:
        done = 0
        for batch in inputs:
            labelled: Iterable[_native.Document]
            try:
                labelled = self._label(batch, 0, len(batch.texts), done)
            except Error:  # singly, then, to give all that come before the bad one
                labelled = (
                    self._label(batch, i, i + 1, done + i)[0] for i in range(len(batch.texts))
                )
            self._warnings.issue(stacklevel=2)
            for text, native in zip(batch.texts, labelled, strict=True):
                yield Document(text, native, self._layers)
            done += len(batch.texts)
            del labelled  # so that the next batch can use its memory

    def _label(self, batch: Batch, start: int, end: int, before: int) -> list[_native.Document]:
        if batch.columns:
            return self._native.label_tokens(batch.columns[start:end], before)
        return self._native.label_texts(batch.texts[start:end], before)

    def select(self, documents: Iterable[Input], n: int) -> list[Selected]:
        """The `n` sentences most worth annotating, the best first, as `tagline select` has them.

        `documents` are as for `pipe`, and may be of any number.
        """
        if n < 1:
            raise ValueError("n must be at least 1")
        selection = _native.Selection(self._native, n)
        for batch in self._batches(documents, sys.maxsize):
            if batch.columns:
                selection.add_tokens(batch.columns)
            else:
                selection.add_texts(batch.texts)
            self._warnings.issue(stacklevel=2)
        return [
            Selected(Document(native.text(), native, self._layers), source)
            for native, source in selection.take()
        ]

    def evaluate(
        self,
        data: FilePath | Iterable[Record] | None = None,
        *,
        split: Literal["train", "dev", "test"] = "test",
        columns: Sequence[str] = (),
    ) -> dict[str, dict[str, Any]]:
        """Scores a file, some records, or else a split of the pipeline's own data.

        The result is that of `tagline eval --json`, as in `model.evaluate()["ner"]["f1"]`.
        """
        with _as_file(data, columns) as (file, names):
            numbers = self._native.evaluate(split, file, names)
        self._warnings.issue(stacklevel=2)
        scores: dict[str, dict[str, Any]] = {}
        for layer, (*groups, name), number in numbers:
            group = scores.setdefault(layer, {})
            for key in groups:
                group = group.setdefault(key, {})
            group[name] = number
        return scores

    def errors(
        self,
        data: FilePath | Iterable[Record] | None = None,
        *,
        split: Literal["train", "dev", "test"] = "test",
        columns: Sequence[str] = (),
    ) -> list[Mistake]:
        """The mistakes behind `evaluate`: by layer, then by kind, and the most confident first."""
        with _as_file(data, columns) as (file, names):
            rows = self._native.mistakes(split, file, names)
        self._warnings.issue(stacklevel=2)
        return [Mistake(*row) for row in rows]

    def save(self, path: FilePath) -> None:
        """Writes the model, in tagline's format, without the overrides that it was loaded with."""
        with replacing(path) as file:
            file.write(self._native.to_bytes())

    def __repr__(self) -> str:
        return f"<tagline.Model of {', '.join(['word', *self.layers])}>"

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes, Options]]:
        return Model, self._parts()

    def _parts(self) -> tuple[bytes, Options]:
        """All that it takes to make it again, with each third-party file by its full path."""
        libraries: list[FilePath] = [os.fsdecode(path) for path in self._native.plugin_libraries()]
        files, plugins = self._finder.needs()
        options = replace(self._options, plugin_paths=[*libraries, *files], plugins=plugins)
        return self._native.to_bytes(), options


def load(
    path: Pipeline,
    overrides: Overrides | None = None,
    *,
    layers: Iterable[str] = (),
    scores: bool = True,
    plugin_paths: FilePath | Iterable[FilePath] = (),
    threads: int = 0,
) -> Model:
    """Opens a model file of tagline's or CRFsuite's, or a pipeline file that has nothing to learn.

    The pipeline may be a dict. `overrides` may change the data and the run-time options. Only the
    stages that `layers` need are run; the default is the pipeline's results. Without `scores`
    labelling is faster, and every score is 1. `threads` is the most that `pipe` uses; 0 means one
    for each core.
    """
    options = Options(listed(plugin_paths), assignments(overrides), threads, listed(layers), scores)
    return Model(path if isinstance(path, Mapping) else os.fsdecode(path), options)
