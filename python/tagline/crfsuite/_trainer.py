import os
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from tagline import _crfsuite
from tagline._files import replacing
from tagline._options import FilePath
from tagline.crfsuite._items import Features
from tagline.crfsuite._log import TrainingLog, held_out_scores, iteration_lines
from tagline.crfsuite._parameters import (
    ALIASES,
    LBFGS,
    LINE_SEARCHES,
    PARAMETERS,
    UNLIMITED,
    Parameter,
)

# Of `l2sgd`. Stochastic steps near the optimum quickly, but only L-BFGS reaches it.
_STOCHASTIC_PASSES = 10


class CRFSuiteError(Exception):
    """For programs that catch it. Failures here are ValueError, MemoryError and OSError."""


class BaseTrainer:
    """Gathers labelled sequences, and trains a model on them.

    `algorithm` is one of CRFsuite's, by default "lbfgs", or tagline's own "online", which is the
    fastest. L-BFGS uses up to `threads` threads, where 0 means one for each core; the model is the
    same for any number.
    """

    # Programs make subclasses that do not call __init__.
    verbose = False
    threads = 0
    _algorithm: str
    _values: dict[str, Any]
    _data: _crfsuite.Dataset

    def __new__(cls, *arguments: Any, **keywords: Any) -> Any:
        trainer = super().__new__(cls)
        BaseTrainer.select(trainer, "lbfgs")
        BaseTrainer.clear(trainer)
        return trainer

    def __init__(
        self,
        algorithm: str | None = None,
        params: Mapping[str, Any] | None = None,
        verbose: bool = True,
        *,
        threads: int = 0,
    ) -> None:
        if algorithm is not None:
            self.select(algorithm)
        self.set_params(params or {})
        self.verbose = verbose
        self.threads = threads

    def append(self, xseq: Features, yseq: Iterable[str], group: int = 0) -> None:
        """Adds a sequence and its labels. `train` can hold a `group` out."""
        self._data.append(xseq, list(yseq), group)

    def clear(self) -> None:
        """Forgets the sequences."""
        self._data = _crfsuite.Dataset()

    def select(self, algorithm: str, type: str = "crf1d") -> None:
        """Chooses an algorithm, with its parameters at their defaults."""
        name = ALIASES.get(algorithm.lower(), algorithm.lower())
        if name not in PARAMETERS:
            raise ValueError(f"there is no algorithm {algorithm!r}; use {', '.join(PARAMETERS)}")
        if type != "crf1d":
            raise ValueError(f"there is no type of model {type!r}; use crf1d")
        self._algorithm = name
        self._values = {key: parameter.default for key, parameter in PARAMETERS[name].items()}

    def params(self) -> list[str]:
        """The names of the algorithm's parameters."""
        return list(self._values)

    def help(self, name: str) -> str:
        return self._parameter(name).help

    def get(self, name: str) -> Any:
        self._parameter(name)
        return self._values[name]

    def set(self, name: str, value: Any) -> None:
        self._values[name] = self._parameter(name).read(name, value)

    def get_params(self) -> dict[str, Any]:
        return dict(self._values)

    def set_params(self, params: Mapping[str, Any]) -> None:
        for name, value in params.items():
            self.set(name, value)

    def _parameter(self, name: str) -> Parameter:
        if name not in self._values:
            known = ", ".join(self._values)
            raise ValueError(f"{self._algorithm} has no parameter {name!r}; it has {known}")
        return PARAMETERS[self._algorithm][name]

    def message(self, message: str) -> None:
        """Receives each line of the log. What it raises stops the training."""
        if self.verbose:
            print(message, end="")

    def train(self, model: FilePath, holdout: int = -1) -> None:
        """Trains, and writes the model in CRFsuite's format, unless its name is empty.

        The group `holdout` is not learnt from, and is scored after each iteration.
        """
        if not os.fspath(model):
            self._train(holdout)
            return
        with replacing(model) as file:
            file.write(self._train(holdout))

    def _train(self, holdout: int) -> bytes:
        log = self._start_log()
        clock = _Clock()
        heading = [f"Holdout group: {holdout + 1}", ""] if holdout >= 0 else []
        self._tell(log, "start", [*heading, "Feature generation"])
        training = _crfsuite.Training(self._data, holdout)
        least, states, transitions = (self._values[name] for name in self.params()[:3])
        if self._algorithm in ("lbfgs", "l2sgd") or least > 0:
            training.choose_features(least, states, transitions)
        log.featgen_num_features, log.featgen_seconds = training.feature_count(), clock.lap()
        settings = [f"{name}: {value}" for name, value in self._values.items()]
        counted = [f"Number of features: {log.featgen_num_features}", _took(log.featgen_seconds)]
        self._tell(log, "featgen_end", ["type: CRF1d", *settings[:3], *counted])
        self._tell(log, "prepared", ["", f"Training with {self._algorithm}", *settings[3:], ""])

        self._optimise(training, log, partial(self._report, log, training.labels(), _Clock()))
        log.training_seconds = clock.lap()
        total = f"Total seconds required for training: {log.training_seconds:.3f}"
        self._tell(log, "optimization_end", [total, ""])
        file = training.model()
        log.storing_seconds = clock.lap()
        self._tell(log, "end", ["Storing the model", _took(log.storing_seconds), ""])
        return file

    def _optimise(
        self, training: _crfsuite.Training, log: TrainingLog, report: Callable[..., None]
    ) -> None:
        given = self._values
        most = given["max_iterations"] or UNLIMITED
        c1, c2 = given.get("c1", 0.0), given.get("c2", 0.0)
        if self._algorithm not in ("lbfgs", "l2sgd"):
            training.run_online(most, c1, c2, True, report)
            return
        if self._algorithm == "l2sgd":
            training.run_online(min(most, _STOCHASTIC_PASSES), c1, c2, False, report)
            if (most := most - len(log.iterations)) == 0:
                return
        given = {name: parameter.default for name, parameter in LBFGS.items()} | given
        cores = len(os.sched_getaffinity(0))
        training.run_lbfgs(
            most,
            c1,
            c2,
            memories=given["num_memories"],
            epsilon=given["epsilon"],
            period=given["period"],
            delta=given["delta"],
            line_search=LINE_SEARCHES.index(given["linesearch"]),
            max_trials=given["max_linesearch"],
            threads=min(self.threads or cores, cores),
            report=report,
        )

    def _report(
        self,
        log: TrainingLog,
        labels: list[str],
        clock: "_Clock",
        loss: float,
        norm: float,
        active: int,
        step: tuple[float, int, float] | None,
        counts: list[list[int]],
        right: int,
        sequences: int,
    ) -> None:
        info: dict[str, Any] = {"num": len(log.iterations) + 1, "scores": {}, "loss": loss}
        info.update(feature_norm=norm, active_features=active, time=clock.lap())
        if step is not None:
            info["error_norm"], info["linesearch_trials"], info["linesearch_step"] = step
        if sequences:
            info |= held_out_scores(dict(zip(labels, counts, strict=True)), right, sequences)
        log.iterations.append(info)
        self._tell(log, "iteration", list(iteration_lines(info, right, sequences)))

    def _start_log(self) -> TrainingLog:
        return TrainingLog()

    def _tell(self, log: TrainingLog, event: str, lines: list[str]) -> None:
        for line in lines:
            log.log.append(line + "\n")
            self.message(line + "\n")


class Trainer(BaseTrainer):
    """A `BaseTrainer` that keeps its last run's log in `logparser`.

    If it is verbose, it calls a method `on_...` after each step. Those print, unless overridden.
    """

    logparser: TrainingLog | None = None
    _heard = ""

    def _start_log(self) -> TrainingLog:
        self.logparser = TrainingLog()
        return self.logparser

    def message(self, message: str) -> None:
        self._heard += message

    def _tell(self, log: TrainingLog, event: str, lines: list[str]) -> None:
        self._heard = ""
        super()._tell(log, event, lines)
        if not (self.verbose and self._heard):  # a subclass may have taken the messages
            return
        details = [log.last_iteration] if event == "iteration" else []
        getattr(self, f"on_{event}")(self._heard, *details)

    def on_start(self, log: str) -> None:
        print(log, end="")

    on_featgen_end = on_prepared = on_optimization_end = on_end = on_start

    def on_iteration(self, log: str, info: dict[str, Any]) -> None:
        print(log, end="")


class _Clock:
    def __init__(self) -> None:
        self._last = time.perf_counter()

    def lap(self) -> float:
        before, self._last = self._last, time.perf_counter()
        return self._last - before


def _took(seconds: float) -> str:
    return f"Seconds required: {seconds:.3f}"
