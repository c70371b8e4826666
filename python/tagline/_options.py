"""Python's arguments, in the runner's terms."""

import json
import os
import warnings
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from tagline import _native
from tagline._plugins.definition import Definition
from tagline._plugins.finder import Finder
from tagline._records import with_files

FilePath = str | os.PathLike[str]
Pipeline = FilePath | Mapping[str, Any]
Overrides = Mapping[str, Any] | Iterable[str]
Item = TypeVar("Item")


def listed(items: Item | Iterable[Item]) -> list[Item]:
    """A lone name or path stands for a list of one, not for its letters."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        return [items]
    return list(items)


def assignments(overrides: Overrides | None) -> list[str]:
    """As `--set` takes them. JSON is YAML."""
    if not isinstance(overrides, Mapping):
        return listed(overrides or [])
    return [
        f"{key}={json.dumps(value, ensure_ascii=False, default=os.fspath)}"
        for key, value in overrides.items()
    ]


def path_or_text(pipeline: Pipeline, folder: Path) -> bytes:
    """The runner takes indented JSON in place of a path. Records go to files in `folder`."""
    if not isinstance(pipeline, Mapping):
        return os.fsencode(pipeline)
    settings = {"tagline": 1, **with_files(pipeline, folder)}
    return json.dumps(settings, indent=1, ensure_ascii=False, default=_plain).encode(
        errors="surrogateescape"
    )


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if not isinstance(value, os.PathLike):
        raise TypeError(f"a pipeline cannot hold a {type(value).__name__}: {value!r}")
    return os.fspath(value)


class Warnings:
    """Holds what the runner's threads say, to be warned of at the line that called tagline."""

    def __init__(self) -> None:
        self.pending: deque[str] = deque()

    def issue(self, stacklevel: int) -> None:
        while self.pending:
            try:
                message = self.pending.popleft()
            except IndexError:  # another thread took it
                return
            warnings.warn(message, stacklevel=stacklevel + 1)


@dataclass(frozen=True)
class Options:
    plugin_paths: list[FilePath]
    overrides: list[str]
    threads: int
    layers: list[str] = field(default_factory=list)
    scores: bool = True
    plugins: list[Definition] = field(default_factory=list)  # in place of any of the same names

    def finder(self) -> Finder:
        return Finder(self.plugin_paths, self.plugins)

    def native(self, warnings: Warnings, finder: Finder) -> _native.Options:
        if self.threads < 0:
            raise ValueError("threads cannot be negative; 0 means one for each core")
        return _native.Options(
            [os.fsencode(path) for path in self.plugin_paths],
            [os.fsencode(assignment) for assignment in self.overrides],
            self.layers,
            self.scores,
            self.threads,
            warnings.pending.append,
            finder,
        )
