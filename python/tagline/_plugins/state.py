"""What a stage has learnt, as bytes: the length of some JSON, that JSON, then the arrays.

A value that JSON lacks is an object whose key "$" gives its type. Reading makes only the types
below, so a model file cannot name code to run, as a pickle can.
"""

import json
import sys
from array import array
from collections.abc import Mapping, Set
from typing import Any

from tagline._native import Error

_ALIGNMENT = 16
_LENGTH_BYTES = 8
_NUMPY_KINDS = "biufcSU"


def encode(state: Any) -> bytes:
    arrays = bytearray()

    def stored(kind: str, data: bytes, **details: Any) -> dict[str, Any]:
        arrays.extend(bytes(-len(arrays) % _ALIGNMENT))
        start = len(arrays)
        arrays.extend(data)
        return {"$": kind, "start": start, "end": len(arrays), **details}

    numpy = sys.modules.get("numpy")  # if it has not been imported, nothing is of its types

    def plain(value: Any) -> Any:
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, list):
            return [plain(item) for item in value]
        if isinstance(value, Mapping):
            if "$" not in value and all(isinstance(key, str) for key in value):
                return {key: plain(item) for key, item in value.items()}
            return {"$": "dict", "items": [[plain(key), plain(value[key])] for key in value]}
        if isinstance(value, tuple):
            return {"$": "tuple", "items": plain(list(value))}
        if isinstance(value, Set):
            kind = "frozenset" if isinstance(value, frozenset) else "set"
            return {"$": kind, "items": plain(sorted(value, key=repr))}
        if isinstance(value, bytes | bytearray):
            return stored("bytes", bytes(value))
        if isinstance(value, array):
            return stored("array", value.tobytes(), type=value.typecode)
        if numpy and isinstance(value, numpy.ndarray) and value.dtype.kind in _NUMPY_KINDS:
            return stored("numpy", value.tobytes(), type=value.dtype.str, shape=value.shape)
        if numpy and isinstance(value, numpy.generic) and value.dtype.kind in "biuf":
            return float(value) if value.dtype.kind == "f" else value.item()
        raise Error(
            f"its train gave a {type(value).__name__}, but a model holds only data: numbers, "
            "strings, bytes and arrays of numbers, in lists, tuples, sets and dicts"
        )

    text = json.dumps(plain(state), separators=(",", ":")).encode()
    text += b" " * (-(_LENGTH_BYTES + len(text)) % _ALIGNMENT)
    return b"".join([len(text).to_bytes(_LENGTH_BYTES, "little"), text, arrays])


def decode(blob: bytes) -> Any:
    end = _LENGTH_BYTES + int.from_bytes(blob[:_LENGTH_BYTES], "little")
    arrays = memoryview(blob)[end:]
    collections = {"dict": dict, "tuple": tuple, "set": set, "frozenset": frozenset}

    def revive(fields: dict[str, Any]) -> Any:
        if "$" not in fields:
            return fields
        kind = fields["$"]
        if kind in collections:
            return collections[kind](fields["items"])
        data = arrays[fields["start"] : fields["end"]]
        if len(data) != fields["end"] - fields["start"]:
            raise ValueError("an array is cut short")
        if kind == "bytes":
            return bytes(data)
        if kind == "array":
            return array(fields["type"], bytes(data))
        if kind != "numpy" or fields["type"][1:2] not in _NUMPY_KINDS:
            raise ValueError("an unknown type")
        import numpy

        return numpy.frombuffer(data, fields["type"]).reshape(fields["shape"])

    try:
        return json.loads(blob[_LENGTH_BYTES:end], object_hook=revive)
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise Error("its data in the model file is damaged") from error
