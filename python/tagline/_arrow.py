"""Labels an Arrow array. The results become arrays too, with no Python object for each token."""

from typing import get_type_hints

import pyarrow as pa

from tagline import _native
from tagline._document import Document, Sentence, Span, Token, Value
from tagline._model import Model
from tagline._native import Error


def _struct(record: type) -> pa.DataType:
    scalars = {str: pa.string(), int: pa.int32(), float: pa.float32()}
    return pa.struct([(name, scalars[kind]) for name, kind in get_type_hints(record).items()])


_TOKEN, _SENTENCE, _SPAN, _VALUE = map(_struct, (Token, Sentence, Span, Value))


def annotations(model: Model, inputs: pa.Array) -> list[tuple[str, pa.Array]]:
    """Named columns as long as `inputs`. Where the last, `error`, is not null, the others are."""
    results = _label(model, inputs)
    errors = [None if isinstance(result, Document) else result for result in results]
    docs = [result for result in results if isinstance(result, Document)]
    columns = _columns(model, docs)
    if len(docs) < len(results):
        numbers = iter(range(len(docs)))
        rows = pa.array([next(numbers) if error is None else None for error in errors], pa.int32())
        columns = [(name, array.take(rows)) for name, array in columns]
    return [*columns, ("error", pa.array(errors, pa.string()))]


def _label(model: Model, inputs: pa.Array) -> list[Document | str]:
    """A document or a message for each row."""
    try:
        present = iter(list(model.pipe(inputs.drop_null().to_pylist())))
        return [next(present) if valid else "is null" for valid in inputs.is_valid().to_pylist()]
    except (Error, TypeError, UnicodeDecodeError):
        return [_label_alone(model, row) for row in inputs]


def _label_alone(model: Model, row: pa.Scalar) -> Document | str:
    try:
        return model(row.as_py()) if row.is_valid else "is null"
    except UnicodeDecodeError:
        return "is not valid UTF-8"
    except TypeError:
        return "has a null word"
    except Error as error:
        return str(error).removeprefix("document 1: ")


def _columns(model: Model, docs: list[Document]) -> list[tuple[str, pa.Array]]:
    natives = [doc._native for doc in docs]
    columns = [
        ("tokens", _lists(_TOKEN, *_native.arrow_tokens(natives))),
        ("sentences", _lists(_SENTENCE, *_native.arrow_sentences(natives))),
    ]
    for name in model._layers.labels:
        starts, labels, scores = _native.arrow_labels(natives, name)
        columns.append((name, _lists(pa.string(), starts, labels)))
        columns.append((f"{name}_scores", _lists(pa.float32(), starts, scores)))
    for name in model._layers.spans:
        columns.append((name, _lists(_SPAN, *_native.arrow_spans(natives, name))))
    for name in model._layers.values:
        ranked = [doc.values[name] for doc in docs]
        columns.append((name, pa.array(ranked, pa.list_(pa.list_(_VALUE)))))
    return columns


def _lists(item: pa.DataType, starts: tuple[bytes, bytes], *cells: tuple[bytes, bytes]) -> pa.Array:
    if pa.types.is_struct(item):
        arrays = [_array(field.type, *cell) for field, cell in zip(item, cells, strict=True)]
        items = pa.StructArray.from_arrays(arrays, fields=list(item))
    else:
        items = _array(item, *cells[0])
    return pa.ListArray.from_arrays(_array(pa.int32(), *starts), items)


def _array(kind: pa.DataType, numbers: bytes, text: bytes) -> pa.Array:
    count = len(numbers) // 4
    if count == 0:
        return pa.array([], kind)
    if kind != pa.string():
        return pa.Array.from_buffers(kind, count, [None, pa.py_buffer(numbers)])
    return pa.Array.from_buffers(kind, count - 1, [None, pa.py_buffer(numbers), pa.py_buffer(text)])
