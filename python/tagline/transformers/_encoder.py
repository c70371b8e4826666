"""A vector for each word, from an encoder's hidden states."""

import numpy as np
import torch
import transformers

from tagline.transformers._network import Array, Network, config_of

_AVERAGED_LAYERS = 4


class Encoder(Network):
    """The mean over a word's pieces, and over the last few layers that are run."""

    def __init__(self, name: str, revision: str | None, layer: int | None) -> None:
        depth = config_of(name, revision).num_hidden_layers
        # The last layers are fitted to the task of pretraining, and serve a tagger less well.
        self.layer = max(depth * 3 // 4, 1) if layer is None else layer
        if self.layer > depth:
            raise ValueError(f"'layer' is {layer}, but {name} has only {depth}")
        super().__init__(name, revision, transformers.AutoModel, num_hidden_layers=self.layer)
        self.width = self.config.hidden_size

    def of_pieces(self, ids: Array, mask: Array) -> Array:
        states = self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return torch.stack(states.hidden_states[1:][-_AVERAGED_LAYERS:]).mean(0)

    def of_words(self, rows: Array, sizes: list[int]) -> Array:
        return np.add.reduceat(rows, np.cumsum([0, *sizes[:-1]])) / np.array(sizes)[:, None]
