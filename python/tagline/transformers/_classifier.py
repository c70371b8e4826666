"""Each word's label, from a network that has been fine-tuned to classify tokens."""

import hashlib
import json

import numpy as np
import transformers

from tagline.transformers._network import Array, Network


class Classifier(Network):
    """The probabilities at a word's first piece, which is where such networks are trained."""

    def __init__(self, name: str, revision: str | None) -> None:
        super().__init__(name, revision, transformers.AutoModelForTokenClassification)
        self.width = self.config.num_labels
        self.labels: list[str] = [self.config.id2label[number] for number in range(self.width)]
        self.fingerprint += hashlib.sha256(json.dumps(self.labels).encode()).hexdigest()[:8]

    def of_pieces(self, ids: Array, mask: Array) -> Array:
        return self.model(input_ids=ids, attention_mask=mask).logits.softmax(-1)

    def of_words(self, rows: Array, sizes: list[int]) -> Array:
        return rows[np.cumsum([0, *sizes[:-1]])]
