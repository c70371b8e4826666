import os
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tagline import _crfsuite
from tagline._options import FilePath
from tagline.crfsuite._items import Features

_HEADER = struct.Struct("<4sI4s9I")
_HEADER_FIELDS = (
    *("magic", "size", "type", "version", "num_features", "num_labels", "num_attrs"),
    *("off_features", "off_labels", "off_attrs", "off_labelrefs", "off_attrrefs"),
)


class NoModelError(ValueError, RuntimeError):
    """python-crfsuite raises the one or the other."""


@dataclass
class ModelInfo:
    """All that a model holds. Weights that are 0 are left out."""

    header: dict[str, str]
    labels: dict[str, str]
    """Each one's number, as a string; likewise in `attributes`."""
    attributes: dict[str, str]
    transitions: dict[tuple[str, str], float]
    """By the label before and the label after."""
    state_features: dict[tuple[str, str], float]
    """By attribute and label."""


class Tagger:
    """Labels sequences with a model that CRFsuite or `Trainer` wrote. It can be pickled.

    Threads may share one for calls that take the sequence; the others depend on the last call.
    """

    _native: _crfsuite.Tagger | None = None

    def open(self, name: FilePath) -> "closing[Tagger]":
        """Reads a model file. The result may be used in `with`."""
        file = Path(os.fsdecode(name)).read_bytes()
        try:
            return self.open_inmemory(file)
        except ValueError as error:
            raise ValueError(f"{os.fsdecode(name)}: {error}") from None

    def open_inmemory(self, value: bytes) -> "closing[Tagger]":
        """Takes the bytes of a model file."""
        if value[:6] == b"\x89TAGLN":
            raise ValueError(
                "this model is in tagline's format; open it with tagline.load, "
                "and call the result with the same features"
            )
        self._native = _crfsuite.Tagger(bytes(value))
        return closing(self)

    def close(self) -> None:
        self._native = None

    @property
    def _model(self) -> _crfsuite.Tagger:
        model = self._native
        if model is None:
            raise NoModelError("the tagger has no model; call open first")
        return model

    def labels(self) -> list[str]:
        return self._model.labels()

    def set(self, xseq: Features) -> None:
        """Makes this the sequence that later calls are about."""
        self._model.set(xseq)

    def tag(self, xseq: Features | None = None) -> list[str]:
        """The likeliest labels of a sequence, by default the one last given."""
        return self._model.tag(xseq)

    def probability(self, yseq: Iterable[str]) -> float:
        """The probability of these labels, for the sequence last given."""
        return self._model.probability(list(yseq))

    def marginal(self, y: str, pos: int) -> float:
        """The probability of one label at one position of the sequence last given."""
        return self._model.marginal(y, pos)

    def marginals(self, xseq: Features | None = None) -> list[dict[str, float]]:
        """The probability of every label at every position. python-crfsuite lacks this."""
        return self._model.marginals(xseq)

    def info(self) -> ModelInfo:
        model = self._model
        labels, attributes = model.labels(), model.attributes()
        header = {
            name: _shown(name, value)
            for name, value in zip(_HEADER_FIELDS, _HEADER.unpack_from(model.file()), strict=True)
        }
        return ModelInfo(
            header,
            {name: str(number) for number, name in enumerate(labels)},
            {name: str(number) for number, name in enumerate(attributes)},
            {(labels[x], labels[y]): w for x, y, w in model.weights(of_transitions=True)},
            {(attributes[a], labels[y]): w for a, y, w in model.weights(of_transitions=False)},
        )

    def dump(self, filename: FilePath | None = None) -> None:
        """Writes the model as `crfsuite dump` does, by default to standard output."""
        lines = _dumped(self.info())
        if filename is None:
            sys.stdout.writelines(lines)
            return
        with open(filename, "w", encoding="utf-8") as file:
            file.writelines(lines)

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_native": self._native and self._native.file()}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        if isinstance(file := state["_native"], bytes):
            self.open_inmemory(file)


def _shown(field: str, value: bytes | int) -> str:
    if isinstance(value, bytes):
        return value.decode()
    return f"0x{value:X}" if field.startswith("off_") else str(value)


def _dumped(info: ModelInfo) -> Iterator[str]:
    sections = {
        "FILEHEADER": (f"{key}: {value}" for key, value in info.header.items()),
        "LABELS": (f"{number:>5}: {name}" for name, number in info.labels.items()),
        "ATTRIBUTES": (f"{number:>5}: {name}" for name, number in info.attributes.items()),
        "TRANSITIONS": (f"(1) {x} --> {y}: {w:f}" for (x, y), w in info.transitions.items()),
        "STATE_FEATURES": (f"(0) {a} --> {y}: {w:f}" for (a, y), w in info.state_features.items()),
    }
    for title, lines in sections.items():
        yield f"{title} = {{\n"
        yield from (f"  {line}\n" for line in lines)
        yield "}\n\n"
