import os
from collections.abc import Iterable, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from tagline._files import replacing
from tagline._options import FilePath
from tagline.crfsuite import ModelInfo, Tagger, Trainer
from tagline.crfsuite._items import Features
from tagline.crfsuite._log import TrainingLog
from tagline.sklearn.metrics import flat_accuracy_score

Labels = Iterable[Iterable[str]]

_NOT_FOR_THE_TRAINER = (
    *("algorithm", "verbose", "model_filename", "keep_tempfiles", "trainer_cls", "threads"),
)
_RENAMED = {
    "min_freq": "feature.minfreq",
    "all_possible_states": "feature.possible_states",
    "all_possible_transitions": "feature.possible_transitions",
    "pa_type": "type",
}


class _BriefTrainer(Trainer):
    def on_iteration(self, log: str, info: dict[str, Any]) -> None:
        line = "Iter {num:<3} time={time:<5.2f} loss={loss:<8.2f} active={active_features:<5}"
        if info["scores"]:
            line += " F1={avg_f1:.3f} items={item_accuracy_float:.3f}"
            line += " sequences={instance_accuracy_float:.3f}"
        print(line.format(**info))


@dataclass(repr=False, eq=False)
class CRF(BaseEstimator):  # type: ignore[misc]
    """A conditional random field as a scikit-learn estimator, whose samples are sequences.

    The parameters are those of `tagline.crfsuite.Trainer`, and None leaves one at its default.
    `algorithm="online"` is the fastest. `fit` also writes the model to `model_filename`, if that is
    given; before any `fit`, that file is the model. A pickle holds the model itself.
    """

    algorithm: str | None = None
    min_freq: float | None = None
    all_possible_states: bool | None = None
    all_possible_transitions: bool | None = None
    c1: float | None = None
    c2: float | None = None
    max_iterations: int | None = None
    num_memories: int | None = None
    epsilon: float | None = None
    period: int | None = None
    delta: float | None = None
    linesearch: str | None = None
    max_linesearch: int | None = None
    calibration_eta: float | None = None
    calibration_rate: float | None = None
    calibration_samples: int | None = None
    calibration_candidates: int | None = None
    calibration_max_trials: int | None = None
    pa_type: int | None = None
    c: float | None = None
    error_sensitive: bool | None = None
    averaging: bool | None = None
    variance: float | None = None
    gamma: float | None = None
    verbose: bool = False
    model_filename: FilePath | None = None
    keep_tempfiles: bool = False
    """Has no effect, as there are none."""
    trainer_cls: type[Trainer] | None = None
    threads: int = 0

    def __post_init__(self) -> None:
        self._log: TrainingLog | None = None
        self._tagger: Tagger | None = None
        self._info: ModelInfo | None = None

    def fit(
        self,
        X: Iterable[Features],
        y: Labels,
        X_dev: Iterable[Features] | None = None,
        y_dev: Labels | None = None,
    ) -> "CRF":
        """Trains on `X` and `y`. The dev data is scored at each iteration, in `training_log_`."""
        if (X_dev is None) != (y_dev is None):
            raise ValueError("give both X_dev and y_dev, or neither")
        trainer = self._make_trainer()
        for group, (sequences, labels) in enumerate([(X, y), (X_dev, y_dev)]):
            if sequences is not None and labels is not None:
                _append_all(trainer, sequences, labels, group)
        holdout = -1 if X_dev is None else 1
        if self.model_filename is None:
            model = trainer._train(holdout)
        else:
            with replacing(self.model_filename) as file:
                file.write(model := trainer._train(holdout))
        self._log, self._tagger, self._info = trainer.logparser, Tagger(), None
        self._tagger.open_inmemory(model)
        return self

    def _make_trainer(self) -> Trainer:
        given = {
            _RENAMED.get(name, name.replace("calibration_", "calibration.")): getattr(self, name)
            for name in CRF._get_param_names()
            if getattr(self, name) is not None and name not in _NOT_FOR_THE_TRAINER
        }
        make = self.trainer_cls or _BriefTrainer
        trainer = make(algorithm=self.algorithm, params=given, verbose=self.verbose)
        if not isinstance(trainer, Trainer):
            raise TypeError("trainer_cls must be a subclass of tagline.crfsuite.Trainer")
        trainer.threads = self.threads
        return trainer

    def predict(self, X: Iterable[Features]) -> Any:
        """An array with the labels of each sequence."""
        return np.array([self.predict_single(xseq) for xseq in X], dtype=object)

    def predict_single(self, xseq: Features) -> list[str]:
        return self._fitted().tag(xseq)

    def predict_marginals(self, X: Iterable[Features]) -> Any:
        """An array with, for each item of each sequence, a dict of its labels' probabilities."""
        return np.array([self.predict_marginals_single(xseq) for xseq in X], dtype=object)

    def predict_marginals_single(self, xseq: Features) -> list[dict[str, float]]:
        return self._fitted().marginals(xseq)

    def score(self, X: Iterable[Features], y: Labels) -> float:
        """The share of items that are labelled rightly."""
        return float(flat_accuracy_score(y, self.predict(X)))

    def _fitted(self) -> Tagger:
        tagger = self.tagger_
        if tagger is None:
            raise NotFittedError("this CRF has no model; call fit, or give it a model_filename")
        return tagger

    def __sklearn_is_fitted__(self) -> bool:
        return self.tagger_ is not None

    # Each of these is None until there is a model.

    @property
    def tagger_(self) -> Tagger | None:
        name = self.model_filename
        if self._tagger is None and name is not None and os.path.exists(name):
            tagger = Tagger()
            tagger.open(name)
            self._tagger = tagger
        return self._tagger

    @property
    def training_log_(self) -> TrainingLog | None:
        return self._log

    @property
    def classes_(self) -> list[str] | None:
        return self.tagger_.labels() if self.tagger_ else None

    @property
    def size_(self) -> int | None:
        """Of the model, in bytes."""
        return int(info.header["size"]) if (info := self._read_info()) else None

    @property
    def attributes_(self) -> list[str] | None:
        """Those that have a weight."""
        return list(info.attributes) if (info := self._read_info()) else None

    @property
    def num_attributes_(self) -> int | None:
        return len(info.attributes) if (info := self._read_info()) else None

    @property
    def state_features_(self) -> dict[tuple[str, str], float] | None:
        """Weights by attribute and label."""
        return info.state_features if (info := self._read_info()) else None

    @property
    def transition_features_(self) -> dict[tuple[str, str], float] | None:
        """Weights by the label before and the label after."""
        return info.transitions if (info := self._read_info()) else None

    def _read_info(self) -> ModelInfo | None:
        if self._info is None and self.tagger_ is not None:
            self._info = self.tagger_.info()
        return self._info

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_tagger": self.tagger_, "_info": None}


def _append_all(trainer: Trainer, X: Iterable[Features], y: Labels, group: int) -> None:
    ending = "_dev" if group else ""
    if isinstance(X, Sized) and isinstance(y, Sized) and len(X) != len(y):
        raise ValueError(f"X{ending} has {len(X)} sequences, but y{ending} has {len(y)}")
    for number, (xseq, yseq) in enumerate(zip(X, y, strict=True)):
        try:
            trainer.append(xseq, yseq, group)
        except (TypeError, ValueError) as error:
            if type(error) not in (TypeError, ValueError):
                raise
            raise type(error)(f"X{ending}[{number}]: {error}") from None
