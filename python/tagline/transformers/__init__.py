"""Stages on the `transformers` library, which the extra `tagline[transformers]` installs.

Importing this is quick: the libraries are imported when a stage first needs its network.
"""

from tagline.transformers._stages import TokenClassifier, Transformer, encoder_pieces

__all__ = ["TokenClassifier", "Transformer", "encoder_pieces"]
