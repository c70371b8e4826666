"""Scores of labelled sequences. A `flat_` one is scikit-learn's, over all their items."""

from collections.abc import Iterable
from typing import Any

from sklearn import metrics

from tagline.sklearn.utils import flatten

Sequences = Iterable[Iterable[Any]]


def flat_accuracy_score(y_true: Sequences, y_pred: Sequences, **options: Any) -> Any:
    return metrics.accuracy_score(flatten(y_true), flatten(y_pred), **options)


def flat_precision_score(y_true: Sequences, y_pred: Sequences, **options: Any) -> Any:
    return metrics.precision_score(flatten(y_true), flatten(y_pred), **options)


def flat_recall_score(y_true: Sequences, y_pred: Sequences, **options: Any) -> Any:
    return metrics.recall_score(flatten(y_true), flatten(y_pred), **options)


def flat_f1_score(y_true: Sequences, y_pred: Sequences, **options: Any) -> Any:
    return metrics.f1_score(flatten(y_true), flatten(y_pred), **options)


def flat_fbeta_score(y_true: Sequences, y_pred: Sequences, beta: float, **options: Any) -> Any:
    return metrics.fbeta_score(flatten(y_true), flatten(y_pred), beta=beta, **options)


def flat_classification_report(
    y_true: Sequences, y_pred: Sequences, labels: Iterable[Any] | None = None, **options: Any
) -> Any:
    return metrics.classification_report(flatten(y_true), flatten(y_pred), labels=labels, **options)


def sequence_accuracy_score(y_true: Sequences, y_pred: Sequences) -> float:
    """The share of sequences in which every label is right."""
    right = [list(gold) == list(found) for gold, found in zip(y_true, y_pred, strict=True)]
    return sum(right) / len(right) if right else 0.0
