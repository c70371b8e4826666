"""An encoder's table of pieces, as a vector file for the stage word-vectors."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import transformers

from tagline.transformers._network import Array, config_of, load_model, load_tokenizer

_WORD_START = "\u2581"
# A vocabulary begins with its commonest pieces, which the axes should suit.
_MAX_SAMPLES = 50_000


def export(name: str, dimensions: int) -> bytes:
    """In word2vec's binary format, and spelt as SentencePiece does whatever the tokenizer."""
    config = config_of(name, None)
    config.update({"num_hidden_layers": 1})
    model = load_model(transformers.AutoModel, name, config)
    table = model.get_input_embeddings().weight.detach().numpy()
    pieces = {
        row: piece for row, piece in _pieces(load_tokenizer(name, config)) if row < len(table)
    }
    vectors = _principal_components(table[list(pieces)], dimensions).astype("<f4")
    entries = (
        piece.encode() + b" " + vector.tobytes()
        for piece, vector in zip(pieces.values(), vectors, strict=True)
    )
    return b"%d %d\n" % vectors.shape + b"".join(entries)


def _pieces(tokenizer: Any) -> Iterator[tuple[int, str]]:
    """Each is spelt as it would go on from another, which shows whether it begins a word."""
    backend = tokenizer.backend_tokenizer
    marker = json.loads(backend.to_str())["model"].get("continuing_subword_prefix")
    special = set(tokenizer.all_special_ids)
    for token, row in sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1]):
        if marker:
            text = token.removeprefix(marker) if token.startswith(marker) else f" {token}"
        else:
            text = backend.decoder.decode(["a", token])[1:]
        bare = text.removeprefix(" ")
        # A piece of a byte-level vocabulary may be part of a character.
        if row not in special and bare.split() == [bare] and "\ufffd" not in bare:
            yield row, text.replace(" ", _WORD_START)


def _principal_components(table: Array, count: int) -> Array:
    table /= np.linalg.norm(table, axis=1, keepdims=True).clip(1e-12)
    table -= table[:_MAX_SAMPLES].mean(0)
    sample = table[:_MAX_SAMPLES]
    _, axes = np.linalg.eigh((sample.T @ sample).astype(np.float64))
    axes = axes[:, ::-1][:, :count]
    # An axis may come with either sign.
    axes *= np.sign(axes[np.abs(axes).argmax(0), np.arange(axes.shape[1])])
    return table @ axes.astype(np.float32)
