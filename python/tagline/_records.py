"""Data from Python's lists, written as JSON Lines for the runner to read."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tagline._native import Error

# A record of the jsonl format, spaCy's pair of a text and its annotations, or a sentence with a
# tuple of cells for each token.
Record = Mapping[str, Any] | tuple[str, Mapping[str, Any]] | Sequence[Sequence[Any]]


def write_records(records: Iterable[Record], columns: Sequence[str], path: Path) -> Path:
    """Record n is on line n, so that the runner's messages lead to it."""
    with path.open("w", encoding="ascii") as file:
        for number, record in enumerate(records, 1):
            fields = _as_dict(record, columns, f"{path.stem}: record {number}")
            print(json.dumps(fields, default=_from_array), file=file)
        if file.tell() == 0:
            raise Error(f"{path.stem}: is empty")
    return path


def _as_dict(record: Any, columns: Sequence[str], place: str) -> dict[str, Any]:
    if isinstance(record, Mapping):
        return dict(record)
    if isinstance(record, tuple | list) and len(record) == 2:
        text, annotations = record
        if isinstance(text, str) and isinstance(annotations, Mapping):
            return {"text": text, **annotations}
    return _from_rows(record, columns, place)


def _from_rows(rows: Sequence[Sequence[Any]], columns: Sequence[str], place: str) -> dict[str, Any]:
    if not columns:
        raise Error(f"{place}: is not a dict, so give 'columns', such as ['word', 'ner']")
    tokens = []
    for row in rows:
        if isinstance(row, str) or len(row) < len(columns):
            raise Error(f"{place}: expected a tuple ({', '.join(columns)}) but found {row!r}")
        tokens.append({name: cell for name, cell in zip(columns, row, strict=False) if name != "_"})
    return {"tokens": tokens} if tokens else {"text": ""}


def _from_array(value: Any) -> Any:
    """Records from pandas hold NumPy's arrays and numbers."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a record cannot hold a {type(value).__name__}")
    return value.tolist()


def with_files(overrides: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Replaces each split that is given as records with a file of them."""

    def visit(path: list[str], value: Any, columns: Sequence[str]) -> Any:
        if path[0] != "data":
            return value
        if isinstance(value, Mapping) and len(path) < 3:
            columns = value.get("columns", ())
            return {key: visit([*path, key], item, columns) for key, item in value.items()}
        is_split = len(path) == 3 and path[2] in ("train", "dev", "test")
        if not is_split or isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            return value
        items = iter(value)
        first = list(islice(items, 1))
        if first and isinstance(first[0], str | os.PathLike):
            return [*first, *items]
        name = ".".join(path)
        if path[2] == "test":
            raise Error(f"{name}: a model keeps no records; give them to model.evaluate()")
        return write_records(chain(first, items), columns, folder / f"{name}.jsonl")

    return {
        key: visit(key.split("."), value, overrides.get(f"{key.rpartition('.')[0]}.columns", ()))
        for key, value in overrides.items()
    }
