import os
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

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
        settings = Options(paths, assignments(overrides), threads)
        finder = settings.finder()
        options = settings.native(warnings, finder)
        files = path_or_text(pipeline, folder), os.fsencode(output)
        try:
            if threading.current_thread() is threading.main_thread():
                # It alone hears Ctrl-C, and only while it is not in native code. So it just waits.
                worker.submit(_native.train, *files, options, report).result()
            else:  # Python would wait for a worker at exit, even one that a daemon thread began
                _native.train(*files, options, report)
        finally:
            stopping.set()
            finder.is_stopping = True
            warnings.issue(stacklevel=2)
    return load(output, plugin_paths=paths, threads=threads)
