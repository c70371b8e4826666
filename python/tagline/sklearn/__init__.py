"""The interface of sklearn-crfsuite, on tagline's trainers. It needs scikit-learn."""

from tagline.sklearn import metrics, scorers, utils
from tagline.sklearn._estimator import CRF

__all__ = ["CRF", "metrics", "scorers", "utils"]
