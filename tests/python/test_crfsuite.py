"""tagline.crfsuite, against python-crfsuite itself."""

import itertools
import math
import pickle
import random
import struct
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from types import MappingProxyType

import pycrfsuite as peer
import pytest

import tagline
import tagline.crfsuite as ours
from support import feature_dicts

X, Y = feature_dicts("train")
X_TEST, Y_TEST = feature_dicts("test")


def trained(module, path, algorithm="lbfgs", params=None, holdout=-1):
    trainer = module.Trainer(algorithm, params, verbose=False)
    for number, (xseq, yseq) in enumerate(zip(X, Y, strict=True)):
        trainer.append(xseq, yseq, number % 4)
    trainer.train(str(path), holdout)
    return trainer


def opened(module, path):
    tagger = module.Tagger()
    tagger.open(str(path))
    return tagger


def accuracy(tagger):
    pairs = [zip(tagger.tag(x), y, strict=True) for x, y in zip(X_TEST, Y_TEST, strict=True)]
    right = [found == gold for found, gold in itertools.chain(*pairs)]
    return sum(right) / len(right)


@pytest.fixture(scope="module")
def peers_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("peer") / "model.crfsuite"
    trained(peer, path, params={"c1": 0.05, "c2": 0.01})
    return path


def random_item(generator, depth=0):
    names = ["a", "b:c", "é", "", " ", "日本", "nul\0hidden", b"bytes"]
    if generator.random() < 0.3:
        return generator.sample(names, 3)
    plain = [True, False, 2, -0.1, 1e9, "x", "ü", b"y", "", {"s"}]
    return {
        key: random_item(generator, depth + 1)
        if depth < 2 and generator.random() < 0.3
        else generator.choice(plain)
        for key in generator.sample(names, 4)
    }


def test_features_are_flattened_as_the_peer_does():
    generator = random.Random(1)
    sequence = [random_item(generator) for _ in range(300)]
    assert ours.ItemSequence(sequence).items() == peer.ItemSequence(sequence).items()


def test_any_mapping_keeps_its_values():
    sequence = iter([OrderedDict(a=2), MappingProxyType({"a": MappingProxyType({"b": ("c",)})})])
    assert ours.ItemSequence(sequence).items() == [{"a": 2}, {"a:b:c": 1}]


@pytest.mark.parametrize(
    ("sequence", "error", "message"),
    [
        (["Ann", "left"], ValueError, "item 0 is a string"),
        ([{}, {"pos": None}], TypeError, "item 1: the feature 'pos' is NoneType"),
        ([{"x": math.nan}], ValueError, "the feature 'x' is nan"),
        ([{1: "a"}], TypeError, "key"),
        ([[["a"]]], TypeError, "not list"),
    ],
)
def test_bad_features_are_named(sequence, error, message):
    with pytest.raises(error, match=message):
        ours.ItemSequence(sequence)


def test_a_dict_that_holds_itself_is_refused():
    item = {}
    item["again"] = item
    with pytest.raises(ValueError, match="nested"):
        ours.ItemSequence([item])


@pytest.mark.parametrize("algorithm", ["lbfgs", "l2sgd", "ap", "pa", "arow"])
@pytest.mark.parametrize("writer", [peer, ours], ids=["theirs", "ours"])
def test_either_taggers_answers_are_the_same_for_either_trainers_model(writer, algorithm, tmp_path):
    trained(writer, tmp_path / "m", algorithm, {"max_iterations": 20})
    mine, theirs = opened(ours, tmp_path / "m"), opened(peer, tmp_path / "m")
    assert mine.labels() == theirs.labels()
    assert accuracy(mine) > 0.9
    for xseq, yseq in zip(X_TEST, Y_TEST, strict=True):
        assert mine.tag(xseq) == theirs.tag(xseq)
        assert mine.probability(yseq) == pytest.approx(theirs.probability(yseq), abs=1e-4)
        for position, label in itertools.product(range(len(xseq)), mine.labels()):
            assert abs(mine.marginal(label, position) - theirs.marginal(label, position)) < 1e-5


@pytest.mark.parametrize(
    ("algorithm", "params"),
    [
        ("lbfgs", {}),
        ("lbfgs", {"c1": 0.1, "c2": 0.1, "feature.possible_transitions": True}),
        ("lbfgs", {"c2": 0.3, "feature.possible_states": True, "linesearch": "Backtracking"}),
        ("lbfgs", {"c2": 0.3, "feature.minfreq": 2, "num_memories": 10}),
        ("l2sgd", {"c2": 0.5}),
    ],
)
def test_training_finds_crfsuites_optimum(algorithm, params, tmp_path):
    mine = trained(ours, tmp_path / "ours", algorithm, params, holdout=1).logparser
    theirs = trained(peer, tmp_path / "peer", "lbfgs", {**params, "delta": 1e-8}, 1).logparser
    assert mine.featgen_num_features == theirs.featgen_num_features
    assert mine.last_iteration["loss"] == pytest.approx(theirs.last_iteration["loss"], rel=2e-4)
    found, best = (opened(ours, tmp_path / name).info() for name in ("ours", "peer"))
    tolerance = 0.2 if "c1" in params else 0.05  # OWL-QN creeps along correlated features
    for kind in ("state_features", "transitions"):
        a, b = getattr(found, kind), getattr(best, kind)
        assert max(abs(a.get(key, 0) - b.get(key, 0)) for key in a.keys() | b.keys()) < tolerance


def test_the_log_of_a_held_out_group_is_the_peers(tmp_path):
    params = {"c1": 0.1, "max_iterations": 8}
    mine, theirs = (trained(each, "", params=params, holdout=2).logparser for each in (ours, peer))
    assert len(mine.iterations) == len(theirs.iterations) == 8
    for found, wanted in zip(mine.iterations, theirs.iterations, strict=True):
        assert found.keys() == wanted.keys()
        for key in wanted.keys() - {"time", "scores"}:
            assert found[key] == pytest.approx(wanted[key], rel=0.02, abs=1e-6), key
    for label, score in theirs.last_iteration["scores"].items():
        assert mine.last_iteration["scores"][label] == pytest.approx(score, rel=0.02, abs=1e-4)


def test_the_online_trainer_takes_the_settings_of_lbfgs_and_is_as_good(peers_model, tmp_path):
    params = {"c1": 0.05, "c2": 0.01, "max_iterations": 100, "feature.possible_transitions": True}
    trained(ours, tmp_path / "m", "online", params)
    assert accuracy(opened(peer, tmp_path / "m")) > accuracy(opened(peer, peers_model)) - 0.005


def test_the_model_is_the_same_on_any_number_of_threads(tmp_path):
    for threads in (1, 2):
        trainer = ours.Trainer(params={"max_iterations": 5}, verbose=False, threads=threads)
        for xseq, yseq in zip(X * 10, Y * 10, strict=True):
            trainer.append(xseq, yseq)
        trainer.train(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


@pytest.mark.parametrize("algorithm", ["lbfgs", "l2sgd", "ap", "pa", "arow"])
def test_parameters_and_their_defaults_are_the_peers(algorithm):
    assert ours.Trainer(algorithm).get_params() == peer.Trainer(algorithm).get_params()


@pytest.mark.parametrize("params", [{"c3": 1}, {"c2": -1}, {"c1": "much"}, {"linesearch": "x"}])
def test_bad_parameters_are_refused(params):
    with pytest.raises(ValueError):
        ours.Trainer(params=params)


def test_info_and_dump_are_the_peers(peers_model, tmp_path):
    mine, theirs = opened(ours, peers_model), opened(peer, peers_model)
    for name, wanted in vars(theirs.info()).items():
        assert getattr(mine.info(), name) == pytest.approx(wanted, abs=1e-6)
    mine.dump(tmp_path / "ours")
    theirs.dump(str(tmp_path / "peer"))
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "peer").read_bytes()


def test_hooks_hear_each_iteration_and_a_failure_keeps_the_old_model(tmp_path):
    class Impatient(ours.Trainer):
        def on_iteration(self, log, info):
            assert log.startswith(f"***** Iteration #{info['num']} ")
            if info["num"] == 3:
                raise KeyboardInterrupt

    trainer = Impatient()
    trainer.append(X[0], Y[0])
    (tmp_path / "m").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        trainer.train(tmp_path / "m")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("m", "earlier")]


def test_a_model_that_cannot_be_written_fails_before_training(tmp_path):
    trainer = ours.Trainer()
    with pytest.raises(FileNotFoundError, match="nowhere"):
        trainer.train(tmp_path / "nowhere/m")
    assert trainer.logparser is None


def test_a_refused_sequence_leaves_no_trace(tmp_path):
    trainer = ours.Trainer(verbose=False)
    for xseq, yseq in [([["a"]], ["A", "B"]), ([["a"], ["b"]], ["A", 1])]:
        with pytest.raises((ValueError, TypeError)):
            trainer.append(xseq, yseq)
    trainer.append([], [])
    trainer.append([["c"]], ["C"])
    trainer.train(tmp_path / "m")
    assert opened(peer, tmp_path / "m").labels() == ["C"]


def test_misuse_of_a_tagger_is_an_error(peers_model, model_path):
    with pytest.raises(ValueError, match="call open"):
        ours.Tagger().tag(X[0])
    with pytest.raises(ValueError, match="tagline.load"):
        ours.Tagger().open(model_path)
    tagger = opened(ours, peers_model)
    assert tagger.tag([]) == []
    tagger.set(X[0])
    for label, position in [("O", -1), ("O", len(X[0])), ("no such", 0)]:
        with pytest.raises(RuntimeError):
            tagger.marginal(label, position)
    with pytest.raises(ValueError, match="labels"):
        tagger.probability(["O"])


def test_a_damaged_model_is_refused(peers_model):
    whole = peers_model.read_bytes()
    for at in range(20, 40, 4):
        with pytest.raises(ValueError, match="CRFsuite model"):
            ours.Tagger().open_inmemory(whole[:at] + struct.pack("<I", 2**32 - 1) + whole[at + 4 :])


def test_a_tagger_pickles_and_threads_may_share_it(peers_model):
    tagger = pickle.loads(pickle.dumps(opened(ours, peers_model)))
    wanted = list(map(opened(peer, peers_model).tag, X))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda xseq: tagger.tag(dict(item) for item in xseq), X)) == wanted


def test_a_model_takes_features_in_every_form(peers_model, tmp_path):
    tagline.load(peers_model).save(tmp_path / "m.tagline")
    theirs = opened(peer, peers_model)
    for model in map(tagline.load, (peers_model, tmp_path / "m.tagline")):
        assert [doc.labels["label"] for doc in model.pipe(X_TEST)] == list(map(theirs.tag, X_TEST))
    names = [[k for k, v in item.items() if v == 1] for item in peer.ItemSequence(X[0]).items()]
    words = [item["word"] for item in X[0]]
    wanted = theirs.tag(names)
    assert len(set(wanted)) > 1
    for document in (
        names,
        ours.ItemSequence(names),
        {"attributes": names},
        {"word": words, "attributes": names},
        {"word": [words], "attributes": [names]},
        {"word": words, "attributes": ["\t".join(item) for item in names]},
        {"word": words, "attributes": [" ".join(item) for item in names]},
    ):
        assert model(document).labels["label"] == wanted
    assert model({"word": [words] * 2, "attributes": [names] * 2}).labels["label"] == wanted * 2
    with pytest.raises(ValueError, match="is a string"):
        model(words)
    with pytest.raises(ValueError, match="for each word"):
        model({"word": words, "attributes": names[1:]})
