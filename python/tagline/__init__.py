"""Trains and runs sequence-labelling pipelines.

>>> model = tagline.train("starter", "starter.tagline")
>>> [span.text for span in model("Maria Okafor flew to Lisbon.").spans["ner"]]
['Maria Okafor', 'Lisbon']
"""

from tagline import _native
from tagline._document import Document, Sentence, Span, Token, Value
from tagline._model import Model, load
from tagline._native import Error
from tagline._plugins.batch import Batch, TokenSpan, Training
from tagline._plugins.definition import stage, word_feature
from tagline._plugins.options import (
    AttributesLayer,
    DenseLayer,
    FileText,
    LabelsLayer,
    Option,
    SpansLayer,
    ValuesLayer,
)
from tagline._results import Inconsistency, LabelCheck, Mistake, Selected, Use, Winner
from tagline._training import PIPELINES, Progress, check_labels, experiment, train

__all__ = [
    "PIPELINES",
    "AttributesLayer",
    "Batch",
    "DenseLayer",
    "Document",
    "Error",
    "FileText",
    "Inconsistency",
    "LabelCheck",
    "LabelsLayer",
    "Mistake",
    "Model",
    "Option",
    "Progress",
    "Selected",
    "Sentence",
    "Span",
    "SpansLayer",
    "Token",
    "TokenSpan",
    "Training",
    "Use",
    "Value",
    "ValuesLayer",
    "Winner",
    "check_labels",
    "experiment",
    "load",
    "stage",
    "train",
    "word_feature",
]
__version__: str = _native.version()
