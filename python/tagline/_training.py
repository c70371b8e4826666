import os
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from tagline import _native
from tagline._files import temporary_folder
from tagline._model import Model, load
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
from tagline._records import with_files
from tagline._results import Inconsistency, LabelCheck, Mistake, Use, Winner

_Result = TypeVar("_Result")

PIPELINES: Path = Path(os.fsdecode(_native.pipeline_folder()))
"""The folder of ready pipelines, such as starter.yaml, pos.yaml and ner.yaml."""


class Progress(NamedTuple):
    task: str
    done: int
    total: int
    """0 if it is unknown."""
    measure: str
    """Names `value`, as "loss" does, or is empty."""
    value: float


def train(
    pipeline: Pipeline,
    output: FilePath,
    overrides: Overrides | None = None,
    *,
    plugin_paths: FilePath | Iterable[FilePath] = (),
    threads: int = 0,
    progress: Callable[[Progress], object] | None = None,
) -> Model:
    """Trains a pipeline, writes the model to `output`, and returns it.

    The pipeline is a file, a ready recipe's name, or a dict of what a file would hold.

    `overrides` replaces keys of the pipeline, as `--set` does: `{"stages.pos.use": "hmm"}`. In
    them, the `train` and `dev` of a data entry may be records in place of files. `progress` is
    called after each pass, perhaps from another thread; what it raises stops the training.
    """
    paths: list[FilePath] = listed(plugin_paths)
    _run(
        lambda file, options, report: _native.train(file, os.fsencode(output), options, report),
        pipeline,
        overrides,
        paths,
        threads,
        progress,
    )
    return load(output, plugin_paths=paths, threads=threads)


def check_labels(
    pipeline: Pipeline,
    overrides: Overrides | None = None,
    *,
    plugin_paths: FilePath | Iterable[FilePath] = (),
    threads: int = 0,
    progress: Callable[[Progress], object] | None = None,
) -> LabelCheck:
    """Ranks likely mistakes in the training labels, as `tagline check --labels` does.

    The arguments are as for `train`.
    """
    suspects, phrases = _run(
        _native.check_labels, pipeline, overrides, listed(plugin_paths), threads, progress
    )
    return LabelCheck(
        [Mistake(*row) for row in suspects],
        [Inconsistency(layer, text, [Use(*use) for use in uses]) for layer, text, uses in phrases],
    )


def experiment(
    design: Pipeline,
    output: FilePath,
    overrides: Overrides | None = None,
    *,
    plugin_paths: FilePath | Iterable[FilePath] = (),
    threads: int = 0,
    progress: Callable[[Progress], object] | None = None,
) -> list[Winner]:
    """Runs an experiment file, or a dict of what one would hold, into the folder `output`.

    Returns the best setting on dev of each variant and corpus that has a grid.
    """
    rows = _run(
        lambda file, options, report: _native.experiment(
            file, os.fsencode(output), options, report
        ),
        design,
        overrides,
        listed(plugin_paths),
        threads,
        progress,
    )
    return [Winner(*row[:6], Path(os.fsdecode(row[6]))) for row in rows]


def _run(
    work: Callable[[bytes, _native.Options, Callable[[str, int, int, str, float], None]], _Result],
    pipeline: Pipeline,
    overrides: Overrides | None,
    plugin_paths: list[FilePath],
    threads: int,
    progress: Callable[[Progress], object] | None,
) -> _Result:
    """Calls a long native function, so that Ctrl-C stops it at its next report."""
    warnings = Warnings()
    stopping = threading.Event()

    def report(task: str, done: int, total: int, measure: str, value: float) -> None:
        if progress is not None:
            progress(Progress(task, done, total, measure, value))
        if stopping.is_set():
            raise CancelledError

    with temporary_folder() as folder, ThreadPoolExecutor(1) as worker:
        if isinstance(overrides, Mapping):
            overrides = with_files(overrides, folder)
        settings = Options(plugin_paths, assignments(overrides), threads)
        finder = settings.finder()
        arguments = path_or_text(pipeline, folder), settings.native(warnings, finder), report
        try:
            if threading.current_thread() is threading.main_thread():
                # It alone hears Ctrl-C, and only while it is not in native code. So it just waits.
                return worker.submit(work, *arguments).result()
            # Python would wait for a worker at exit, even one that a daemon thread began.
            return work(*arguments)
        finally:
            stopping.set()
            finder.is_stopping = True
            warnings.issue(stacklevel=3)
