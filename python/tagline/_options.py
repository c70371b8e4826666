"""Python's arguments, in the runner's terms."""

import json
import os
import warnings
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tagline import _native

FilePath = str | os.PathLike[str]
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

    def native(self, warnings: Warnings) -> _native.Options:
        if self.threads < 0:
            raise ValueError("threads cannot be negative; 0 means one for each core")
        return _native.Options(
            [os.fsencode(path) for path in self.plugin_paths],
            [os.fsencode(assignment) for assignment in self.overrides],
            self.layers,
            self.scores,
            self.threads,
            warnings.pending.append,
        )
