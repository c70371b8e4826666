"""tagline.sklearn, against sklearn-crfsuite itself and in scikit-learn's tools."""

import inspect
import pickle

import pytest
import sklearn_crfsuite as peer
import sklearn_crfsuite.metrics
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from support import feature_dicts
from tagline.sklearn import CRF, metrics, scorers

X, Y = feature_dicts("train")
X_TEST, Y_TEST = feature_dicts("test")
SETTINGS = {"c1": 0.1, "c2": 0.1, "all_possible_transitions": True}


@pytest.fixture(scope="module")
def crf():
    return CRF(**SETTINGS).fit(X, Y, X_TEST, Y_TEST)


def test_its_parameters_are_the_peers_in_order():
    wanted = inspect.signature(peer.CRF).parameters
    found = inspect.signature(CRF).parameters
    assert list(found)[: len(wanted)] == list(wanted)
    assert all(found[name].default == wanted[name].default for name in wanted)


def test_it_learns_what_the_peer_learns(crf):
    theirs = peer.CRF(**SETTINGS).fit(X, Y, X_TEST, Y_TEST)
    assert crf.classes_ == theirs.classes_
    assert list(crf.predict(X_TEST)) == list(theirs.predict(X_TEST))
    assert crf.score(X_TEST, Y_TEST) == crf.training_log_.last_iteration["item_accuracy_float"]
    for key, weight in theirs.state_features_.items():
        assert crf.state_features_.get(key, 0) == pytest.approx(weight, abs=0.2)
    for key, weight in theirs.transition_features_.items():
        assert crf.transition_features_.get(key, 0) == pytest.approx(weight, abs=0.2)
    found, wanted = (each.predict_marginals(X_TEST)[0] for each in (crf, theirs))
    assert found == [pytest.approx(item, abs=0.01) for item in wanted]


def test_a_clone_is_unfitted_and_a_pickle_is_whole(crf):
    with pytest.raises(NotFittedError):
        clone(crf).predict(X)
    assert clone(crf).get_params() == crf.get_params()
    assert repr(crf) == "CRF(all_possible_transitions=True, c1=0.1, c2=0.1)"
    assert pickle.loads(pickle.dumps(crf)).state_features_ == crf.state_features_


def test_a_model_file_serves_both_and_a_pickle_outlives_it(tmp_path):
    path = str(tmp_path / "m.crfsuite")
    wanted = CRF("online", model_filename=path).fit(X, Y).predict_single(X_TEST[0])
    assert peer.CRF(model_filename=path).predict_single(X_TEST[0]) == wanted
    pickled = pickle.dumps(CRF(model_filename=path))
    (tmp_path / "m.crfsuite").unlink()
    assert pickle.loads(pickled).predict_single(X_TEST[0]) == wanted


@pytest.mark.parametrize("algorithm", ["lbfgs", "online"])
def test_a_grid_search_over_a_pipeline_finds_the_sane_penalty(algorithm):
    def without_words(sequences):
        return [[{**item, "word": ""} for item in xseq] for xseq in sequences]

    pipeline = make_pipeline(FunctionTransformer(without_words), CRF(algorithm, max_iterations=20))
    scoring = make_scorer(metrics.flat_f1_score, average="macro")
    search = GridSearchCV(pipeline, {"crf__c1": [1000, 0.01]}, scoring=scoring, cv=2, n_jobs=2)
    assert search.fit(X, Y).best_params_ == {"crf__c1": 0.01}
    assert search.score(X_TEST, Y_TEST) > 0.5


def test_the_ready_scorers_work():
    crf = CRF("online")
    flat, whole = (
        cross_val_score(crf, X, Y, scoring=scorer, cv=2).mean()
        for scorer in (scorers.flat_accuracy, scorers.sequence_accuracy)
    )
    assert 0 < whole < flat < 1


def test_metrics_are_the_peers(crf):
    predicted = crf.predict(X_TEST)
    for name, options in {
        "flat_accuracy_score": {},
        "flat_precision_score": {"average": "macro"},
        "flat_recall_score": {"average": "macro"},
        "flat_f1_score": {"average": "weighted", "labels": ["B-PER", "B-LOC"]},
        "flat_fbeta_score": {"average": "macro", "beta": 2},
        "flat_classification_report": {"digits": 3},
        "sequence_accuracy_score": {},
    }.items():
        wanted = getattr(peer.metrics, name)(Y_TEST, predicted, **options)
        assert getattr(metrics, name)(Y_TEST, predicted, **options) == wanted
    assert metrics.sequence_accuracy_score([["a", "b"]] * 2, [["a", "b"], ["a", "c"]]) == 0.5


def test_bad_data_is_refused_with_its_place():
    with pytest.raises(TypeError, match=r"X\[1\]: item 0: the feature 'pos'"):
        CRF().fit([[{}], [{"pos": None}]], [["A"], ["B"]])
    with pytest.raises(ValueError, match=f"X has {len(X)} sequences, but y has {len(X) - 1}"):
        CRF().fit(X, Y[:-1])
