"""CRFsuite's algorithms, and the parameters of each."""

import math
from typing import Any, NamedTuple

UNLIMITED = 2**31 - 1
LINE_SEARCHES = ("MoreThuente", "Backtracking", "StrongBacktracking")


class Parameter(NamedTuple):
    default: Any
    """It also gives the type."""
    help: str
    least: float = 0

    def read(self, name: str, value: Any) -> Any:
        """CRFsuite takes every value as text, so programs pass "1" and "0.1" too."""
        if isinstance(self.default, str):
            if value not in LINE_SEARCHES:
                raise ValueError(f"{name} is {value!r}; expected one of {LINE_SEARCHES}")
            return value
        try:
            number = float(self.default if value is None else value)
        except (TypeError, ValueError):
            number = math.nan
        if not (math.isfinite(number) and number >= self.least):
            raise ValueError(f"{name} is {value!r}; expected a number of at least {self.least}")
        return (
            min(int(number), UNLIMITED) if type(self.default) is int else type(self.default)(number)
        )


def _unused(**defaults: Any) -> dict[str, Parameter]:
    text = "Accepted for CRFsuite's sake; tagline's trainer does not use it."
    return {name: Parameter(default, text) for name, default in defaults.items()}


def _passes(default: int) -> dict[str, Parameter]:
    return {"max_iterations": Parameter(default, "The most passes over the data.")}


_FEATURES = {
    "feature.minfreq": Parameter(
        0.0, "The least sum of a feature's values that gives it a weight.", -math.inf
    ),
    "feature.possible_states": Parameter(False, "Give an attribute a weight for every label."),
    "feature.possible_transitions": Parameter(False, "Give every pair of labels a weight."),
}
_C1 = Parameter(0.0, "The L1 penalty, on the sum of the weights' sizes.")
_C2 = Parameter(1.0, "The L2 penalty, on the sum of the weights' squares.")
_PERIOD = Parameter(10, "How many iterations `delta` is measured over.")
_DELTA = Parameter(1e-5, "Stop when the loss falls by less than this share in `period` iterations.")

LBFGS = {
    **_FEATURES,
    "c1": _C1,
    "c2": _C2,
    **_passes(UNLIMITED),
    "num_memories": Parameter(6, "How many earlier steps approximate the Hessian.", 1),
    "epsilon": Parameter(1e-5, "Stop when the gradient's norm is this share of the weights'."),
    "period": _PERIOD,
    "delta": _DELTA,
    "linesearch": Parameter(LINE_SEARCHES[0], f"One of {', '.join(LINE_SEARCHES)}."),
    "max_linesearch": Parameter(20, "The most trials in one line search.", 1),
}

PARAMETERS = {
    "lbfgs": LBFGS,
    "l2sgd": {
        **_FEATURES,
        "c2": _C2,
        **_passes(1000),
        "period": _PERIOD,
        "delta": _DELTA._replace(default=1e-6),
        **_unused(**{"calibration.eta": 0.1, "calibration.rate": 2.0}),
        **_unused(**{"calibration.samples": 1000.0, "calibration.candidates": 10}),
        **_unused(**{"calibration.max_trials": 20}),
    },
    "ap": {**_FEATURES, **_passes(100), **_unused(epsilon=0.0)},
    "pa": {
        **_FEATURES,
        **_unused(type=1, c=1.0, error_sensitive=True, averaging=True),
        **_passes(100),
        **_unused(epsilon=0.0),
    },
    "arow": {
        **_FEATURES,
        **_unused(variance=1.0, gamma=1.0),
        **_passes(100),
        **_unused(epsilon=0.0),
    },
    # It takes all that lbfgs does, so that a program need change only the algorithm's name.
    "online": {
        **_unused(**{name: parameter.default for name, parameter in LBFGS.items()}),
        **_FEATURES,
        "c1": _C1,
        "c2": _C2._replace(default=0.0),
        **_passes(UNLIMITED),
    },
}
ALIASES = {"averaged-perceptron": "ap", "passive-aggressive": "pa"}
