"""Where plugins come from: named files, this process's definitions, and installed packages.

A pipeline or a model gives only a plugin's name, which is looked up and never imported.
"""

import linecache
import os
import re
import sys
import types
import warnings
from collections.abc import Callable, Iterable
from contextvars import ContextVar, copy_context
from typing import TYPE_CHECKING, Any

from tagline._native import Error
from tagline._plugins import failures
from tagline._plugins.definition import Definition, defined, keep_latest, recorder
from tagline._plugins.stage import Stage

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_GROUP = "tagline.plugins"
_EXPORTERS = "tagline.exporters"

# By path: a file's text when it was last run, and its plugins.
_files: dict[str, tuple[bytes, list[Definition]]] = {}
_running: ContextVar[tuple[str, ...]] = ContextVar("running", default=())


class Finder:
    """Serves one model or one training. python/plugins/provider.cpp calls it, from any thread."""

    def __init__(self, paths: Iterable[Any] = (), pinned: Iterable[Definition] = ()) -> None:
        self._pinned = {plugin.name: plugin for plugin in pinned}
        self._opened: dict[str, list[Definition]] = {}
        self._used: list[Definition] = []
        self._has_loaded_all = False
        self.is_stopping = False
        # Now, on the caller's thread, which hears Ctrl-C.
        for path in map(os.fsencode, paths):
            if path.endswith(b".py") and os.path.isfile(path):
                self.open(path)

    def open(self, given: bytes) -> list[Definition]:
        path = os.path.realpath(os.fsdecode(given))
        if path not in self._opened:
            self._opened[path] = _plugins_of_file(path)
        return self._opened[path]

    def find(self, given: bytes) -> Definition | None:
        name = given.decode(errors="replace")
        return self._pinned.get(name) or defined.get(name) or _find_installed(name)

    def names(self) -> list[str]:
        """After `load_all`, only those that did load."""
        installed = [] if self._has_loaded_all else [entry.name for entry in _entry_points()]
        return sorted({*defined, *installed})

    def load_all(self) -> list[bytes]:
        self._has_loaded_all = True
        reasons = [_try_to_load(entry) for entry in _entry_points()]
        return [reason.encode(errors="backslashreplace") for reason in reasons if reason]

    def exported(self, name: str, arguments: list[str]) -> bytes:
        for entry in _entry_points(_EXPORTERS):
            if entry.name == name:
                return bytes(entry.load()(*arguments))
        raise Error(f"no installed package has the exporter '{name}'")

    def locate(self, plugin: Definition) -> tuple[bytes, list[bytes]]:
        return os.fsencode(plugin.path), [os.fsencode(path) for path in _source_files(plugin)]

    def create(self, plugin: Definition, values: list[Any], language: str) -> Stage:
        if plugin not in self._used:
            self._used.append(plugin)
        return Stage(plugin, values, language, self)

    def needs(self) -> tuple[list[str], list[Definition]]:
        """What its stages were made from: the files, and the other plugins."""
        files = {path: own for path, own in self._opened.items() if set(own) & set(self._used)}
        return list(files), [p for p in self._used if not any(p in own for own in files.values())]


def _recording(record: Callable[[Definition], object], work: Callable[[], object]) -> None:
    context = copy_context()
    context.run(recorder.set, record)
    context.run(work)


def _plugins_of_file(path: str) -> list[Definition]:
    """A file is run again only if it has changed."""
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        raise Error(f"{path}: {error.strerror}") from None
    if path not in _files or _files[path][0] != source:
        _files[path] = source, _run_file(path, source)
    return _files[path][1]


def _run_file(path: str, source: bytes) -> list[Definition]:
    """Its plugins serve only those who name the file, and its module hides no other."""
    if path in _running.get():
        raise Error(f"{path}: names itself as a plugin path; use `if __name__ == '__main__':`")
    folder, stem = os.path.split(path.removesuffix(".py"))
    module = types.ModuleType(re.sub(r"\W", "_", f"{stem}_{os.urandom(4).hex()}"))
    module.__file__ = path
    plugins: dict[str, Definition] = {}

    def record(plugin: Definition) -> None:
        plugins[plugin.name] = plugin
        if plugin.target.__module__ != module.__name__:  # of an import, which is run only once
            keep_latest(plugin)

    def run() -> None:
        _running.set((*_running.get(), path))
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))

    # Tracebacks quote the text that was run, even if the file changes or goes.
    lines = source.decode("utf-8-sig", errors="replace").splitlines(keepends=True)
    linecache.cache[path] = len(source), None, lines, path
    if folder not in sys.path:
        sys.path.append(folder)  # it may import its neighbours, as a script may
    sys.modules[module.__name__] = module
    try:
        _recording(record, run)
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise Error(f"{path}: {failures.describe(error)}") from error
    for plugin in list(defined.values()):
        if any(value is plugin.target for value in vars(module).values()):
            plugins.setdefault(plugin.name, plugin)
    if not plugins:
        raise Error(f"{path}: defines no plugin; use @tagline.word_feature or @tagline.stage")
    return list(plugins.values())


def _source_files(plugin: Definition) -> list[str]:
    """Its own file, then the loaded modules of its package, or else those that lie beside it."""
    if not os.path.isfile(plugin.path):
        return []
    package, dot, _ = plugin.target.__module__.partition(".")
    is_in_package = bool(dot) or plugin.path.endswith("__init__.py")
    folder = os.path.dirname(plugin.path)
    if not is_in_package and folder.endswith(("/site-packages", "/dist-packages")):
        return [plugin.path]
    files = set()
    for name, module in sys.modules.copy().items():
        top = name.partition(".")[0]
        # Asking a lazy module for an attribute would load it.
        file = vars(module).get("__file__") if type(module) is types.ModuleType else None
        beside = f"{folder}/{top}.", f"{folder}/{top}/"
        if file and (top == package if is_in_package else file.startswith(beside)):
            files.add(file)
    return [plugin.path, *sorted(filter(os.path.isfile, files - {plugin.path}))]


def _entry_points(group: str = _GROUP) -> list["EntryPoint"]:
    from importlib.metadata import entry_points  # slow, and most runs never need it

    return sorted(entry_points(group=group), key=lambda entry: entry.name)


def _find_installed(name: str) -> Definition | None:
    """An entry point that names a whole module may hold any plugin, so those are tried last."""
    entries = _entry_points()
    named = [entry for entry in entries if _stands_for(entry, name)]
    if len({entry.module for entry in named}) > 1:
        places = " and ".join(entry.value for entry in named)
        raise Error(f"two installed plugins are named '{name}': {places}; uninstall one")
    for entry in named:
        try:
            _load(entry)
        except (Exception, SystemExit) as error:
            raise Error(_complaint(entry, failures.describe(error))) from error
    reasons = []
    for entry in entries:
        if name not in defined and not entry.attr:
            reasons.append(_try_to_load(entry))
    if name not in defined:
        for reason in filter(None, reasons):
            warnings.warn(reason, stacklevel=1)
    return defined.get(name)


def _stands_for(entry: "EntryPoint", name: str) -> bool:
    return name == entry.name or name.replace("-", "_") == (entry.attr or "").lower()


def _load(entry: "EntryPoint") -> None:
    # What the user has defined stays.
    _recording(lambda plugin: defined.setdefault(plugin.name, plugin), entry.load)


def _try_to_load(entry: "EntryPoint") -> str | None:
    """Gives the reason if it fails."""
    try:
        _load(entry)
    except (Exception, SystemExit) as error:
        return _complaint(entry, failures.headline(error))
    if entry.attr and not any(_stands_for(entry, name) for name in list(defined)):
        return _complaint(entry, "it defines no plugin of that name; rename the entry point")
    return None


def _complaint(entry: "EntryPoint", reason: str) -> str:
    return f"the installed plugin '{entry.name}' ({entry.value}) cannot be loaded: {reason}"
