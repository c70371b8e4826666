import importlib
import threading
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Annotated, Any
from weakref import WeakValueDictionary

from tagline._native import Error
from tagline._plugins.batch import Batch, Training
from tagline._plugins.definition import stage
from tagline._plugins.options import Option

Name = Annotated[str, Option(run_time=True, or_folder=True)]
Context = Annotated[int, Option(minimum=64, maximum=8192)]
Megabytes = Annotated[int, Option(minimum=0, maximum=1 << 20, run_time=True)]

# The stages of an experiment's variants, or a model and its training, share one network.
_networks: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_latest: list[Any] = []  # outlives the object that trained, until the one that runs asks for it
_loading = threading.Lock()


def _load(module: str, function: str, name: str, *arguments: Any) -> Any:
    if not name:
        raise Error("the network's folder is not where it was in training; set the option 'model'")
    try:
        load = getattr(importlib.import_module(f"tagline.transformers._{module}"), function)
    except ModuleNotFoundError as error:
        raise Error(f"it needs {error.name}: pip install 'tagline[transformers]'") from None
    try:
        return load(name, *arguments)
    except (OSError, ValueError) as error:
        raise Error(f"cannot load {name}: {error}") from error


def encoder_pieces(name: str, dimensions: str) -> bytes:
    """The exporter that serves the option `model` of word-vectors."""
    with _loading:
        return bytes(_load("pieces", "export", name, int(dimensions)))


class _Pretrained:
    """A stage on a network, which it holds to the one that it was trained with."""

    def __init__(self, kind: str, name: str, context: int, cache: int, *settings: Any) -> None:
        self._kind, self._name, self._settings = kind, name, settings
        self._context, self._cache_bytes = context, cache << 20
        self._learnt: dict[str, Any] = {}
        self._own: Any = None

    def load(self, learnt: dict[str, Any]) -> None:
        self._learnt = learnt

    def _identity(self) -> dict[str, Any]:
        network = self._network()
        revisions = {self._name: network.revision} if network.revision else {}
        return {"revisions": revisions, "fingerprint": network.fingerprint}

    def _network(self) -> Any:
        with _loading:
            if self._own is None:
                network = self._open(self._learnt.get("revisions", {}).get(self._name))
                if network.fingerprint != self._learnt.get("fingerprint", network.fingerprint):
                    pinned = "".join(f" ({n} at {r})" for n, r in self._learnt["revisions"].items())
                    raise Error(
                        f"{self._name} is not the network that this model was trained with"
                        f"{pinned}; set the option 'model' to a copy of that one, or train again"
                    )
                self._own = network
            return self._own

    def _open(self, revision: str | None) -> Any:
        # What a folder holds may have changed, so only a revision of the hub is shared.
        network = _networks.get((self._kind, self._name, revision, self._settings))
        if network is None:
            network = _load(self._kind.lower(), self._kind, self._name, revision, *self._settings)
            for known in {revision, network.revision} if network.revision else ():
                _networks[self._kind, self._name, known, self._settings] = network
        _latest[:] = [network]
        return network

    def _apply(self, batch: Batch, documents: list[range], report: Any = None) -> Any:
        """A row for each word of the documents, which are the batch's first."""
        sentences = batch.written[: documents[-1].stop]
        bounds = [range(*each) for each in pairwise([0, *accumulate(map(len, sentences))])]
        return self._network()(
            list(chain.from_iterable(sentences)),
            [bounds[document.start : document.stop] for document in documents],
            self._context,
            self._cache_bytes,
            report or (lambda done, total: None),
        )


@stage("transformer", writes="dense", learns_from="text")
class Transformer(_Pretrained):
    """Gives each token a vector from a pretrained encoder, such as BERT.

    Args:
        model: The encoder's name on the Hugging Face hub, or its folder
        layer: The last layer to run; by default, three quarters of the way up
        context: The most pieces that neighbouring sentences are packed into
        norm: The usual length of a vector; a greater one gives it more say
        cache: The megabytes of vectors that are kept, so that none is encoded twice
    """

    def __init__(
        self,
        model: Name = "FacebookAI/xlm-roberta-base",
        layer: Annotated[int | None, Option(minimum=1, maximum=1000)] = None,
        context: Context = 256,
        norm: Annotated[float, Option(minimum=0.001, maximum=1000)] = 5.0,
        cache: Megabytes = 2048,
    ) -> None:
        super().__init__("Encoder", model, context, cache, layer)
        self._norm = norm

    def train(self, data: Training) -> dict[str, Any]:
        """An encoder's numbers share an offset, and a few dwarf the rest; so each is scaled."""
        batch = data.batch
        # No more than the cache will still hold when the same text is labelled, but enough.
        room = max(self._cache_bytes // (2 * self._network().width), 10_000)
        sizes = accumulate(sum(len(batch.written[i]) for i in own) for own in batch.documents)
        count = max(sum(size <= room for size in sizes), 1)
        rows = self._apply(batch, batch.documents[:count], data.progress)
        sample = rows[:: len(rows) // 50_000 + 1].astype("float32")
        spread = sample.std(0)
        spread = spread.clip(spread.mean() / 10 or 1)
        scale = self._norm / rows.shape[1] ** 0.5 / spread
        return {**self._identity(), "mean": sample.mean(0), "scale": scale.astype("float32")}

    def __call__(self, batch: Batch) -> Any:
        rows = self._apply(batch, batch.documents).astype("float32")
        rows -= self._learnt["mean"]
        rows *= self._learnt["scale"]
        return rows


@stage("token-classifier", writes={"": "spans", "tags": "labels"}, learns_from="files")
class TokenClassifier(_Pretrained):
    """Finds spans with a network that has been fine-tuned to classify tokens.

    Args:
        model: The network's name on the Hugging Face hub, or its folder
        relabel: Other names for its types; a type that becomes O is dropped
        context: The most pieces that neighbouring sentences are packed into
        cache: The megabytes of results that are kept, so that none is worked out twice
    """

    def __init__(
        self,
        model: Name,
        relabel: dict[str, str] | None = None,
        context: Context = 256,
        cache: Megabytes = 64,
    ) -> None:
        super().__init__("Classifier", model, context, cache)
        self._relabel = relabel or {}

    def train(self, data: Training) -> dict[str, Any]:
        types = {_parts(label)[1] for label in self._network().labels}
        if unknown := sorted(self._relabel.keys() - types):
            raise Error(
                f"'relabel' names {unknown[0]}, but the types are {', '.join(sorted(types))}"
            )
        return self._identity()

    def __call__(self, batch: Batch) -> dict[str, Any]:
        rows = self._apply(batch, batch.documents)
        labels = [self._renamed(label) for label in self._network().labels]
        best = zip((labels[i] for i in rows.argmax(1)), rows.max(1).tolist(), strict=True)
        tags = [[next(best) for _ in words] for words in batch.written]
        return {"": [list(_spans(sentence)) for sentence in tags], "tags": tags}

    def _renamed(self, label: str) -> str:
        prefix, type = _parts(label)
        type = self._relabel.get(type, type)
        return f"{prefix}-{type}" if prefix and type != "O" else type


def _parts(label: str) -> tuple[str, str]:
    has_prefix = len(label) > 2 and label[0] in "BIELSU" and label[1] in "-_"
    return (label[0], label[2:]) if has_prefix else ("", label)


def _spans(tags: list[tuple[str, float]]) -> Iterator[tuple[int, int, str, float]]:
    """As conlleval reads them. A span's score is that of its least likely tag."""
    parts = [_parts(label) for label, _ in tags]
    starts = [
        at
        for at, (prefix, type) in enumerate(parts)
        if at == 0
        or prefix in ("B", "S", "U")
        or parts[at - 1][1] != type
        or parts[at - 1][0] in ("E", "L", "S", "U")
    ]
    for start, end in pairwise([*starts, len(tags)]):
        if parts[start][1] != "O":
            yield start, end, parts[start][1], min(score for _, score in tags[start:end])
