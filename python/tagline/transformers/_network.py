"""A pretrained network and its tokenizer, applied to words that are already split."""

import hashlib
import json
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from tagline.transformers import _cache
from tagline.transformers._windows import Window, windows

Array = Any
Documents = Sequence[Sequence[range]]
Report = Callable[[int, int], None]

_MAX_WORD_PIECES = 16
_BATCH_PIECES = {"cpu": 1024, "cuda": 16384, "mps": 4096}
_SAFE: dict[str, Any] = {"trust_remote_code": False}


class Network:
    """Gives each word a row of numbers. Subclasses say which."""

    width: int

    def __init__(self, name: str, revision: str | None, kind: Any, **changes: Any) -> None:
        self.config = config_of(name, revision)
        self.config.update(changes)
        self.revision: str | None = _revision_of(self.config)
        self.tokenizer = load_tokenizer(name, self.config)
        self.model = load_model(kind, name, self.config)
        self.fingerprint = self._fingerprint()
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        self.device = accelerator or torch.device("cpu")
        self.model.to(self.device).eval()

        probe = self.tokenizer([["a"]], is_split_into_words=True)
        places = [at for at, word in enumerate(probe.word_ids(0)) if word is not None]
        ids = probe["input_ids"][0]
        self._opening, self._closing = ids[: places[0]], ids[places[-1] + 1 :]
        # RoBERTa numbers its positions from 2.
        limit = min(self.tokenizer.model_max_length, self.config.max_position_embeddings - 2)
        self.max_pieces: int = limit - len(self._opening) - len(self._closing)
        # One call at a time: each uses every core, and the tokenizer cannot be shared.
        self._lock = threading.Lock()

    def _fingerprint(self) -> str:
        """Of its vocabulary and a sample of each tensor, so a copy in a folder has the same."""
        digest = hashlib.sha256(json.dumps(sorted(self.tokenizer.get_vocab().items())).encode())
        for name, tensor in sorted(self.model.named_parameters()):
            if "pooler" not in name:
                numbers = tensor.detach().flatten()
                digest.update(numbers[:: len(numbers) // 4096 + 1].numpy().tobytes())
        return digest.hexdigest()[:32]

    def pieces_of(self, words: Sequence[str]) -> list[list[int]]:
        """Each word has at least one."""
        distinct = list(dict.fromkeys(words))
        if not distinct:
            return []
        split = self.tokenizer(
            [[word[:1000]] for word in distinct],
            is_split_into_words=True,
            add_special_tokens=False,
            verbose=False,
        )
        most = min(_MAX_WORD_PIECES, max(self.max_pieces // 4, 1))
        unknown = [self.tokenizer.unk_token_id or 0]
        found = {
            w: ids[:most] or unknown for w, ids in zip(distinct, split["input_ids"], strict=True)
        }
        return [found[word] for word in words]

    def of_pieces(self, ids: Array, mask: Array) -> Array:
        raise NotImplementedError

    def of_words(self, rows: Array, sizes: list[int]) -> Array:
        """From the rows of a window's pieces."""
        raise NotImplementedError

    def __call__(
        self,
        words: Sequence[str],
        documents: Documents,
        context: int,
        cache_bytes: int,
        report: Report,
    ) -> Array:
        """`documents` holds each sentence's range of `words`. The result is 16-bit floats."""
        with self._lock:
            pieces = self.pieces_of(words)
            sizes, room = list(map(len, pieces)), min(context, self.max_pieces)
            waiting: dict[bytes, list[Window]] = {}
            for sentences in documents:
                for window in windows(sentences, sizes, room):
                    own = pieces[window.read.start : window.read.stop]
                    text = f"{type(self).__name__}{self.fingerprint}{own}"
                    waiting.setdefault(hashlib.sha256(text.encode()).digest(), []).append(window)
            result = np.empty((len(words), self.width), np.float16)
            for done, (key, value) in enumerate(self._results(waiting, pieces), 1):
                _cache.memory.put(key, value, cache_bytes)
                rows = np.frombuffer(value, np.float16).reshape(-1, self.width)
                for read, kept in waiting[key]:
                    result[kept.start : kept.stop] = rows[kept.start - read.start :][: len(kept)]
                report(done, len(waiting))
            return result

    def _results(
        self, waiting: dict[bytes, list[Window]], pieces: list[list[int]]
    ) -> Iterator[tuple[bytes, bytes]]:
        known = {key: value for key in waiting if (value := _cache.memory.get(key)) is not None}
        file = _cache.file_cache() if len(known) < len(waiting) else None
        if file is not None:
            known |= file.get([key for key in waiting if key not in known])
        yield from known.items()
        new = {
            key: pieces[own[0].read.start : own[0].read.stop]
            for key, own in waiting.items()
            if key not in known
        }
        # The longest first, so that batches have little padding, and memory fails early if at all.
        lengths = {key: sum(map(len, words)) for key, words in new.items()}
        order = sorted(new, key=lengths.__getitem__, reverse=True)
        start = 0
        while start < len(order):
            count = max(_BATCH_PIECES.get(self.device.type, 1024) // lengths[order[start]], 1)
            keys = order[start : start + count]
            encoded = dict(zip(keys, self._encode([new[key] for key in keys]), strict=True))
            if file is not None:
                file.put(encoded)
            yield from encoded.items()
            start += count

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _encode(self, batch: list[list[list[int]]]) -> list[bytes]:
        rows = [[*self._opening, *(i for w in words for i in w), *self._closing] for words in batch]
        longest = max(map(len, rows))
        padding = [self.tokenizer.pad_token_id or 0]
        ids = torch.tensor([row + padding * (longest - len(row)) for row in rows])
        mask = torch.tensor([[1] * len(row) + [0] * (longest - len(row)) for row in rows])
        found = self.of_pieces(ids.to(self.device), mask.to(self.device)).cpu().numpy()
        limit = np.finfo(np.float16).max
        return [
            self.of_words(
                own[len(self._opening) : len(row) - len(self._closing)], list(map(len, w))
            )
            .clip(-limit, limit)
            .astype(np.float16)
            .tobytes()
            for own, row, w in zip(found, rows, batch, strict=True)
        ]


def config_of(name: str, revision: str | None) -> Any:
    config = transformers.AutoConfig.from_pretrained(name, revision=revision, **_SAFE)
    if config.is_encoder_decoder or not hasattr(config, "max_position_embeddings"):
        raise ValueError(f"{name} is not a text encoder, such as BERT")
    return config


def load_tokenizer(name: str, config: Any) -> Any:
    return transformers.AutoTokenizer.from_pretrained(
        name,
        revision=_revision_of(config),
        add_prefix_space=True,
        split_special_tokens=True,
        **_SAFE,
    )


def load_model(kind: Any, name: str, config: Any) -> Any:
    model, loading = _quietly(
        kind.from_pretrained,
        name,
        config=config,
        revision=_revision_of(config),
        use_safetensors=True,
        dtype=torch.float32,
        output_loading_info=True,
        **_SAFE,
    )
    # The library would make these up at random.
    if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise ValueError(f"{name} lacks weights that this stage needs, such as {missing[0]}")
    return model


def _revision_of(config: Any) -> str | None:
    return getattr(config, "_commit_hash", None)


def _quietly(load: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """The library would list every layer that is left out on purpose."""
    log = transformers.logging
    level, has_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        return load(*arguments, **keywords)
    finally:
        log.set_verbosity(level)
        if has_bars:
            log.enable_progress_bar()
