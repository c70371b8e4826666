"""A plugin's options, from its signature and docstring."""

import inspect
import json
import math
import os
import re
import types
from collections import abc
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

Kind = Literal["labels", "attributes", "spans", "values", "dense"]

# The numbers of abi.h.
KINDS: dict[Kind, int] = {"labels": 1, "attributes": 2, "spans": 4, "values": 8, "dense": 16}
_TYPES: dict[Any, int] = {bool: 1, int: 2, float: 3, str: 4, Path: 5}
PATH, _FILE_TEXT = 5, 6
_ONE, _LIST, _MAP = range(3)
_REQUIRED, _RUN_TIME, _OR_FOLDER = 1, 2, 4

_COLLECTIONS: dict[Any, type] = {
    **{same: same for same in (list, tuple, set, frozenset, dict)},
    **dict.fromkeys([abc.Sequence, abc.Collection, abc.Iterable], list),
    abc.Set: frozenset,
    abc.Mapping: dict,
}
_RUNNER_KEYS = "use", "learn", "train_on", "fit", "continue", "compare"


@dataclass(frozen=True, kw_only=True)
class Option:
    """Says more of an option than its type does: `size: Annotated[int, Option(minimum=1)] = 3`."""

    minimum: float | None = None
    maximum: float | None = None
    run_time: bool = False
    """Training ignores it, so it may be changed on a trained model."""
    or_folder: bool = False
    """It may name a folder: that is given in full, or as "" if a model no longer finds it."""
    reads: Kind | None = None
    """It names a layer of this kind, which the stage reads."""
    scores: bool = False
    """The stage needs that layer's scores."""
    file_text: bool = False
    """The pipeline names a small file; the plugin gets its text, which the model keeps."""


LabelsLayer = Annotated[str, Option(reads="labels")]
AttributesLayer = Annotated[str, Option(reads="attributes")]
SpansLayer = Annotated[str, Option(reads="spans")]
ValuesLayer = Annotated[str, Option(reads="values")]
DenseLayer = Annotated[str, Option(reads="dense")]
FileText = Annotated[str, Option(file_text=True)]


@dataclass(frozen=True)
class Declared:
    """A `tagline_option`, and how its value gets to the plugin."""

    name: str
    help: str
    default: str | None = None  # as YAML
    type: int = _TYPES[str]
    shape: int = _ONE
    flags: int = 0
    choices: str | None = None
    minimum: float = 0
    maximum: float = 0
    parameter: str | None = None
    has_default: bool = True
    collection: Callable[[Any], Any] = list
    marks: Option = Option()

    def convert(self, value: Any) -> Any:
        if value is None:
            return None
        one: Callable[[Any], Any] = Path if self.type == PATH else lambda same: same
        if self.shape == _MAP:
            return {key: one(item) for key, item in value.items()}
        return self.collection(map(one, value)) if self.shape == _LIST else one(value)


FROM = Declared("from", "The labels layer to describe", '"word"', marks=Option(reads="labels"))


def options_of(target: Callable[..., Any]) -> list[Declared]:
    """The parameters of a class's constructor, or those of a function after its first."""
    parameters = list(inspect.signature(target).parameters.values())
    function: Any = target
    if isinstance(target, type):
        function = inspect.getattr_static(target, "__init__")
    elif not parameters or parameters.pop(0).kind == inspect.Parameter.KEYWORD_ONLY:
        raise TypeError("its first parameter must take the word, or the batch")
    names = getattr(inspect.unwrap(function), "__globals__", {})
    text = "\n\n".join(inspect.cleandoc(part.__doc__ or "") for part in (target, function))
    options = []
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        try:
            options.append(_declare(parameter, _hint(parameter, names), text))
        except (TypeError, NameError) as error:
            raise TypeError(f"its option '{parameter.name}': {error}") from None
    return options


def _hint(parameter: inspect.Parameter, names: dict[str, Any]) -> Any:
    if parameter.annotation is parameter.empty:
        return _hint_of_value(None if parameter.default is parameter.empty else parameter.default)
    # One at a time, as the other annotations may name what only a type checker imports.
    alone = types.SimpleNamespace(__annotations__={"hint": parameter.annotation})
    return get_type_hints(alone, names, include_extras=True)["hint"]


def _hint_of_value(value: Any) -> Any:
    if type(value) not in _COLLECTIONS:
        return str if value is None else Path if isinstance(value, Path) else type(value)
    if isinstance(value, dict):
        return types.GenericAlias(dict, (str, _hint_of_value(next(iter(value.values()), None))))
    return types.GenericAlias(type(value), _hint_of_value(next(iter(value), None)))


def _unwrap(hint: Any, marks: Option) -> tuple[Any, Option, bool]:
    """The type inside any Annotated and Optional, its marks, and whether it may be None."""
    may_be_none = False
    while True:
        origin, inner = get_origin(hint), get_args(hint)
        if origin is Annotated:
            for mark in inner[1:]:
                given = vars(mark).items() if isinstance(mark, Option) else ()
                marks = replace(marks, **{k: v for k, v in given if v is not getattr(Option, k)})
            hint = inner[0]
        elif origin in (Union, types.UnionType) and len(inner) == 2 and type(None) in inner:
            hint, may_be_none = inner[inner[0] is type(None)], True
        else:
            return hint, marks, may_be_none


def _declare(parameter: inspect.Parameter, whole: Any, docstring: str) -> Declared:
    name = parameter.name.removesuffix("_")  # `from_` is `from`
    if not re.fullmatch("[a-z0-9_]+", name) or name in _RUNNER_KEYS:
        raise TypeError(f"its name must be in lower case, and none of {', '.join(_RUNNER_KEYS)}")
    if parameter.kind == parameter.POSITIONAL_ONLY:
        raise TypeError("it is given by name, so it cannot be positional-only")

    hint, marks, may_be_none = _unwrap(whole, Option())
    collection = _COLLECTIONS.get(get_origin(hint) or hint)
    shape = _ONE if collection is None else _MAP if collection is dict else _LIST
    if collection is not None:
        *keys, item = [part for part in get_args(hint) if part is not ...] or [str]
        if any(key is not (str if shape == _MAP else item) for key in keys):
            raise TypeError("a dict's keys must be str, and a tuple's items of one type")
        hint, marks, _ = _unwrap(item, marks)
    choices = None
    if get_origin(hint) is Literal and all(_is_choice(choice) for choice in get_args(hint)):
        hint, choices = str, "|".join(get_args(hint))
    if hint not in _TYPES:
        raise TypeError(
            f"a pipeline cannot give {whole}; use bool, int, float, str, a Literal of strings, "
            "Path or tagline.FileText, or a list or dict of one"
        )
    if (marks.reads or marks.file_text) and hint is not str:
        raise TypeError("it names a layer or a file, so its type must be str")

    has_default = parameter.default is not parameter.empty
    minimum, maximum = _bounds(marks)
    return Declared(
        name=name,
        help=_help(parameter.name, docstring) or name.replace("_", " ").capitalize(),
        # The default of a file's text is a text, which the runner would take for a file's name.
        default=_as_yaml(parameter.default) if has_default and not marks.file_text else None,
        type=_FILE_TEXT if marks.file_text else _TYPES[hint],
        shape=shape,
        flags=_REQUIRED * (not has_default and not may_be_none)
        + _RUN_TIME * marks.run_time
        + _OR_FOLDER * marks.or_folder,
        choices=choices,
        minimum=minimum,
        maximum=maximum,
        parameter=parameter.name,
        has_default=has_default,
        collection=collection or list,
        marks=marks,
    )


def _is_choice(choice: object) -> bool:
    return isinstance(choice, str) and "|" not in choice


def _bounds(marks: Option) -> tuple[float, float]:
    if marks.minimum is None and marks.maximum is None:
        return 0, 0
    return (
        -math.inf if marks.minimum is None else marks.minimum,
        math.inf if marks.maximum is None else marks.maximum,
    )


def _as_yaml(default: Any) -> str | None:
    """None where the runner has no such value. Python's own default then applies."""

    def plain(value: Any) -> Any:
        if isinstance(value, abc.Mapping):
            return dict(value)
        return sorted(value) if isinstance(value, abc.Set) else os.fspath(value)

    is_vast = isinstance(default, int | float) and not -(2**31) <= default < 2**31
    if default is None or is_vast:
        return None
    return json.dumps(default, ensure_ascii=False, default=plain)


def _help(name: str, docstring: str) -> str:
    """In the style of Google, Sphinx or NumPy: after the name, or indented below it."""
    numpy = rf"{name}(?: :.*)?(?=\n\1 )"
    sphinx = rf":param (?:[^:\n]* )?{name}:"
    google = rf"{name}(?: ?\(.*?\))?:"
    found = re.search(rf"(?m)^( *)(?:{numpy}|{sphinx}|{google})(.*(?:\n\1 +\S.*)*)", docstring)
    return " ".join(found[2].split()) if found else ""


def summary_of(target: object) -> str:
    """The docstring's first paragraph, on one line."""
    text = inspect.cleandoc(target.__doc__ or "")
    return " ".join(re.split(r"\n\s*\n|\n(?=Args:|:param )", text)[0].split())
