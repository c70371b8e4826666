"""Labels a column of a Spark DataFrame."""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from pyspark import cloudpickle
from pyspark.sql import Column, DataFrame, functions, types
from pyspark.sql.pandas.types import from_arrow_type

from tagline._arrow import annotations
from tagline._model import Model, load
from tagline._native import Error
from tagline._options import FilePath, Overrides
from tagline._plugins.definition import Definition

__all__ = ["annotate"]

# Spark's batches have a fixed number of rows, however long, and results are many times their text.
_BYTES_PER_BATCH = 1 << 20

# The models that this executor process has loaded, by digest, the latest last.
_loaded: dict[str, Model] = {}
_MAX_LOADED = 8


def annotate(
    df: DataFrame,
    model_path: FilePath,
    column: str,
    *,
    prefix: str = "",
    overrides: Overrides | None = None,
    layers: Iterable[str] = (),
    scores: bool = True,
    plugin_paths: FilePath | Iterable[FilePath] = (),
) -> DataFrame:
    """Adds the columns `tokens`, `sentences`, those of each layer, and `error`, after `prefix`.

    `column` holds texts, or arrays of words. Where a row cannot be labelled, `error` says why and
    the other new columns are null. The model and its plugins are read here, on the driver, and
    sent to the executors. The remaining arguments are those of `tagline.load`.
    """
    model = load(
        model_path, overrides, layers=layers, scores=scores, plugin_paths=plugin_paths, threads=1
    )
    is_exact = str(df.sparkSession.conf.get("spark.sql.caseSensitive")).lower() == "true"
    fold: Callable[[str], str] = str if is_exact else str.lower
    _check_column(df, column, model, fold)
    schema, names = types.StructType(), list(df.columns)
    for name, array in annotations(model, pa.array([], pa.string())):
        if fold(prefix + name) in map(fold, names):
            raise Error(f"there would be two columns named '{prefix + name}'; give a prefix")
        schema.add(str(len(schema)), from_arrow_type(array.type))
        names.append(prefix + name)
    parcel = _Parcel(model)

    def tagline(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        return _annotate_partition(parcel, batches)

    # A function of one column leaves the others as they are, so `df.id` still names one. Spark
    # would run a deterministic function again for each filter on its result.
    label = functions.arrow_udf(tagline, schema).asNondeterministic()
    whole = "_" * (1 + max(map(len, names)))  # a name that no column has
    parts = [
        functions.col(whole)[str(number)].alias(name)
        for number, name in enumerate(names[len(df.columns) :])
    ]
    return df.withColumn(whole, label(_named(column))).select("*", *parts).drop(whole)


def _named(column: str) -> Column:
    """Quoted, so that a dot is part of the name."""
    return functions.col("`" + column.replace("`", "``") + "`")


def _check_column(df: DataFrame, column: str, model: Model, fold: Callable[[str], str]) -> None:
    found = [field for field in df.schema if fold(field.name) == fold(column)]
    if len(found) != 1:
        raise Error(f"expected one column named '{column}' among {', '.join(df.columns)}")
    kind = found[0].dataType.simpleString()
    if kind not in ("string", "array<string>"):
        raise Error(f"column '{column}' is of type {kind}; cast it to string or array<string>")
    model("" if kind == "string" else [])  # fails here, not in every row, if it needs other inputs


def _pack(plugin: Definition) -> bytes:
    """With its code, since the executors may be unable to import the module that defines it."""
    module = sys.modules.get(plugin.target.__module__)
    is_known = module is None or module.__name__ in cloudpickle.list_registry_pickle_by_value()
    if not is_known and not plugin.target.__module__.startswith("tagline."):
        cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(vars(plugin)))
        except (pickle.PicklingError, TypeError):
            pass  # it uses such a thing as a lock, so the executors must import it
        finally:
            cloudpickle.unregister_pickle_by_value(module)
    return bytes(cloudpickle.dumps(vars(plugin)))


class _Parcel:
    """A model with its third-party plugins. Spark sends it along with the function."""

    def __init__(self, model: Model) -> None:
        self.model, options = model._parts()
        self.files = [(path.name, path.read_bytes()) for path in map(Path, options.plugin_paths)]
        self.plugins = [_pack(plugin) for plugin in options.plugins]
        self.options = replace(options, plugins=[])
        self.digest = hashlib.sha256(pickle.dumps(vars(self))).hexdigest()

    def open(self) -> Model:
        if self.digest not in _loaded:
            if len(_loaded) == _MAX_LOADED:
                del _loaded[next(iter(_loaded))]
            _loaded[self.digest] = self._unpack()
        return _loaded[self.digest]

    def _unpack(self) -> Model:
        # A plugin stays loaded after its file has gone.
        with tempfile.TemporaryDirectory(prefix="tagline-") as folder:
            for number, (name, content) in enumerate(self.files):
                Path(folder, f"{number}-{name}").write_bytes(content)
            plugins = [Definition(**pickle.loads(packed)) for packed in self.plugins]
            paths: list[FilePath] = list(Path(folder).iterdir())
            options = replace(self.options, plugin_paths=paths, plugins=plugins)
            # An executor's own copy of a plugin would clash with the one sent.
            own_plugins = os.environ.pop("TAGLINE_PLUGIN_PATH", None)
            try:
                return Model(self.model, options)
            finally:
                if own_plugins is not None:
                    os.environ["TAGLINE_PLUGIN_PATH"] = own_plugins


def _annotate_partition(parcel: _Parcel, batches: Iterable[pa.Array]) -> Iterator[pa.Array]:
    model = parcel.open()
    for batch in batches:
        step = max(1, _BYTES_PER_BATCH * len(batch) // max(1, batch.nbytes))
        for start in range(0, len(batch), step):
            arrays = [array for _, array in annotations(model, batch.slice(start, step))]
            yield pa.StructArray.from_arrays(arrays, names=map(str, range(len(arrays))))
