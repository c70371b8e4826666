"""Trains and runs sequence-labelling pipelines.

>>> model = tagline.train("starter", "starter.tagline")
>>> [span.text for span in model("Maria Okafor flew to Lisbon.").spans["ner"]]
['Maria Okafor', 'Lisbon']
"""

from tagline import _native
from tagline._document import Document, Sentence, Span, Token, Value
from tagline._model import Model, load
from tagline._native import Error
from tagline._training import PIPELINES, Progress, train

__all__ = [
    "PIPELINES",
    "Document",
    "Error",
    "Model",
    "Progress",
    "Sentence",
    "Span",
    "Token",
    "Value",
    "load",
    "train",
]
__version__: str = _native.version()
