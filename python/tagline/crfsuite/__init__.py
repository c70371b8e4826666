"""The interface of python-crfsuite, on tagline's trainers. Models are in CRFsuite's own format.

>>> import tagline.crfsuite as pycrfsuite
>>> trainer = pycrfsuite.Trainer(verbose=False)
>>> trainer.append([{"sky": "clear"}, {"sky": "grey", "wind": 2.5}], ["walk", "stay"])
>>> trainer.train("weather.crfsuite")
>>> with pycrfsuite.Tagger().open("weather.crfsuite") as tagger:
...     tagger.tag([{"sky": "clear"}])
['walk']
"""

from tagline.crfsuite._items import ItemSequence
from tagline.crfsuite._tagger import ModelInfo, Tagger
from tagline.crfsuite._trainer import BaseTrainer, CRFSuiteError, Trainer

CRFSUITE_VERSION = "0.12"
"""The release of CRFsuite whose models and parameters these are."""

__all__ = [
    "CRFSUITE_VERSION",
    "BaseTrainer",
    "CRFSuiteError",
    "ItemSequence",
    "ModelInfo",
    "Tagger",
    "Trainer",
]
