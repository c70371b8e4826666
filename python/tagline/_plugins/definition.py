"""The decorators that define plugins, and the table of those that this process has defined."""

import inspect
import os
import re
import sys
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar, overload
from weakref import WeakValueDictionary

from tagline import _native
from tagline._plugins.options import FROM, KINDS, PATH, Declared, Kind, options_of, summary_of

Target = TypeVar("Target", bound=Callable[..., Any])
Source = Literal["gold", "text", "files"]


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    version: str
    summary: str
    target: Callable[..., Any]  # the function or the class
    path: str
    options: list[Declared]
    writes: dict[str, Kind]  # by port
    is_word_feature: bool
    learns_from: Source | None
    uses_dev: bool
    token: bytes = field(default_factory=lambda: os.urandom(16))  # stands for it in a pickle

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle takes a function by its name, which a local or a redefined one does not have."""
        module = sys.modules.get(self.target.__module__)
        has_name = getattr(module, self.target.__qualname__, None) is self.target
        if has_name:
            return _restore, (self.token, vars(self))
        return _recall, (self.token, self.name, defined.get(self.name) is self)


defined: dict[str, Definition] = {}
"""The latest of each name."""

_alive: WeakValueDictionary[bytes, Definition] = WeakValueDictionary()


def keep_latest(definition: Definition) -> None:
    defined[definition.name] = definition


recorder: ContextVar[Callable[[Definition], object]] = ContextVar("recorder", default=keep_latest)
"""What becomes of a new definition. Loading a file or an entry point changes it meanwhile."""


def _restore(token: bytes, fields: dict[str, Any]) -> Definition:
    return _alive.setdefault(token, Definition(**fields))


def _recall(token: bytes, name: str, was_latest: bool) -> Definition:
    found = _alive.get(token) or (defined.get(name) if was_latest else None)
    if found is None:
        raise _native.Error(
            f"the plugin '{name}' was defined inside a function, or has been defined again, so "
            "another process cannot import it; define it once, at the top level of a module"
        )
    return found


@overload
def word_feature(name: Target, /) -> Target: ...
@overload
def word_feature(
    name: str | None = None, *, version: str = "1.0"
) -> Callable[[Target], Target]: ...
def word_feature(name: Any = None, *, version: str = "1.0") -> Any:
    """Makes a plugin of a function from a word to its attributes, and returns the function.

    The further parameters are the plugin's options. It is called once for each distinct word, and
    returns strings, or a dict of names and numbers. `name`, which `use:` says, is by default the
    function's. A class will do too: its constructor takes the options, and `__call__` the word.
    """
    if callable(name):
        return word_feature()(name)
    return lambda target: _define(target, name, version, {"": "attributes"}, True, None, False)


def stage(
    name: str | None = None,
    *,
    writes: Kind | Mapping[str, Kind],
    learns_from: Source | None = None,
    uses_dev: bool = False,
    version: str = "1.0",
) -> Callable[[Target], Target]:
    """Makes a plugin of a function, or a class, that takes a `Batch` and gives a row a sentence.

    `writes` is the kind of its layer, or a dict of ports and their kinds, where "" is the main one.
    A class that has `train` and `load` learns, by default from gold.
    """
    ports = dict(writes) if isinstance(writes, Mapping) else {"": writes}
    return lambda target: _define(target, name, version, ports, False, learns_from, uses_dev)


def _define(
    target: Target,
    name: str | None,
    version: str,
    writes: dict[str, Kind],
    is_word_feature: bool,
    learns_from: Source | None,
    uses_dev: bool,
) -> Target:
    if not hasattr(target, "__qualname__") or not callable(target):
        raise TypeError(f"a plugin is a function or a class, not {target!r}")
    name = target.__name__.lower() if name is None else name
    if not re.fullmatch("[a-z0-9_-]+", name):
        raise ValueError(f"'{name}' cannot be a plugin's name; use a-z, 0-9, '-' and '_'")
    if Path(_native.__file__).with_name("lib").joinpath("tagline", f"{name}.so").exists():
        raise ValueError(f"there is already a built-in plugin '{name}'; choose another name")
    try:
        definition = Definition(
            name=name,
            version=str(version),
            summary=summary_of(target) or f"The Python plugin {target.__qualname__}",
            target=target,
            path=_path_of(target),
            options=[*options_of(target), *[FROM] * is_word_feature],
            writes=writes,
            is_word_feature=is_word_feature,
            learns_from=learns_from or ("gold" if hasattr(target, "train") else None),
            uses_dev=uses_dev,
        )
        _check(definition)
    except TypeError as error:
        raise TypeError(f"plugin '{name}': {error}") from None
    _alive[definition.token] = definition
    recorder.get()(definition)
    return target


def _path_of(target: Callable[..., Any]) -> str:
    code = getattr(inspect.unwrap(target), "__code__", None)
    module = sys.modules.get(target.__module__)
    path: str | None = getattr(module, "__file__", None) or getattr(code, "co_filename", None)
    return path or target.__module__


def _check(plugin: Definition) -> None:
    target = plugin.target
    if not plugin.writes or not all(kind in KINDS for kind in plugin.writes.values()):
        raise TypeError(f"what it writes must be one of {', '.join(KINDS)}")
    if plugin.learns_from not in (None, "gold", "text", "files"):
        raise TypeError("learns_from must be 'gold', 'text' or 'files'")
    if isinstance(target, type) and "__call__" not in dir(target):
        raise TypeError("its class needs a method __call__, which takes the word or the batch")
    learns = plugin.learns_from or (hasattr(target, "fit") and hasattr(target, "load"))
    if learns and not all(hasattr(target, method) for method in ("train", "load")):
        raise TypeError("it learns, so it must be a class with the methods train and load")
    names = [option.name for option in plugin.options]
    for option in plugin.options:
        if names.count(option.name) > 1:
            raise TypeError(f"it already has the option '{option.name}'")
        if plugin.is_word_feature and option.marks.reads and option is not FROM:
            raise TypeError("a word feature sees the word alone; to read a layer, write a stage")
        if option.type == PATH and not plugin.learns_from:
            raise TypeError(
                f"its option '{option.name}' is a Path, which may be gone when the model runs; "
                "use tagline.FileText, whose text the model keeps"
            )
