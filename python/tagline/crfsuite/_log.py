"""What a training run reports: as data, and as the lines that CRFsuite prints."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple


class LabelScore(NamedTuple):
    match: int
    model: int
    ref: int
    precision: float | None
    """None, as are the next two, for a label that the held-out data lacks."""
    recall: float | None
    f1: float | None


@dataclass
class TrainingLog:
    log: list[str] = field(default_factory=list)
    iterations: list[dict[str, Any]] = field(default_factory=list)
    featgen_num_features: int | None = None
    featgen_seconds: float | None = None
    training_seconds: float | None = None
    storing_seconds: float | None = None

    @property
    def last_iteration(self) -> dict[str, Any] | None:
        return self.iterations[-1] if self.iterations else None


def _label_score(match: int, model: int, ref: int) -> LabelScore:
    if ref == 0:
        return LabelScore(match, model, ref, None, None, None)
    precision = match / model if model else 0.0
    return LabelScore(match, model, ref, precision, match / ref, 2 * match / (model + ref))


def held_out_scores(counts: dict[str, list[int]], right: int, sequences: int) -> dict[str, Any]:
    """The averages are over all labels, as CRFsuite's are."""
    scores = {label: _label_score(*own) for label, own in counts.items()}
    items = Fraction(sum(s.match for s in scores.values()), sum(s.ref for s in scores.values()))
    averages = {
        f"avg_{measure}": sum(getattr(s, measure) or 0 for s in scores.values()) / len(scores)
        for measure in ("precision", "recall", "f1")
    }
    return {
        "scores": scores,
        **averages,
        "item_accuracy": items,
        "item_accuracy_float": float(items),
        "instance_accuracy": Fraction(right, sequences),
        "instance_accuracy_float": right / sequences,
    }


_FIGURES = {
    "loss": "Loss: {:f}",
    "feature_norm": "Feature norm: {:f}",
    "error_norm": "Error norm: {:f}",
    "active_features": "Active features: {}",
    "linesearch_trials": "Line search trials: {}",
    "linesearch_step": "Line search step: {:f}",
    "time": "Seconds required for this iteration: {:.3f}",
}


def iteration_lines(info: dict[str, Any], right: int, sequences: int) -> Iterator[str]:
    yield f"***** Iteration #{info['num']} *****"
    yield from (line.format(info[key]) for key, line in _FIGURES.items() if key in info)
    scores: dict[str, LabelScore] = info["scores"]
    if scores:
        yield "Performance by label (#match, #model, #ref) (precision, recall, F1):"
        for label, score in scores.items():
            shares = ", ".join("******" if share is None else f"{share:.4f}" for share in score[3:])
            yield f"    {label}: {score[:3]} ({shares})"
        averages = ", ".join(f"{info[f'avg_{key}']:f}" for key in ("precision", "recall", "f1"))
        yield f"Macro-average precision, recall, F1: ({averages})"
        matches, items = sum(s.match for s in scores.values()), sum(s.ref for s in scores.values())
        yield f"Item accuracy: {matches} / {items} ({matches / items:.4f})"
        yield f"Instance accuracy: {right} / {sequences} ({right / sequences:.4f})"
    yield ""
