"""Dense layers, from and to Python."""

import numpy as np
import pytest

import tagline


def vector(word):
    return [len(word) - 4, 3 * word.istitle(), 0] if word != "." else [0, 0, 0]


@tagline.stage("sizes", writes="dense")
def sizes(batch: tagline.Batch, whole: bool = False):
    rows = [np.array([vector(word) for word in words]) for words in batch.words]
    return np.concatenate(rows) if whole else rows


@tagline.stage("sizes-by-name", writes="attributes")
def sizes_by_name(batch: tagline.Batch):
    def named(row):
        return [(str(at), x) for at, x in enumerate(row)] if any(row) else ["none"]

    return [[named(vector(word)) for word in words] for words in batch.words]


@tagline.stage("echo", writes={"": "labels", "named": "labels"})
def echo(
    batch: tagline.Batch, dense: tagline.DenseLayer = "v", named: tagline.AttributesLayer = "v"
):
    return {
        "": [[str(row.sum()) for row in matrix] for matrix in batch.vectors(dense)],
        "named": [[",".join(token) for token in row] for row in batch.attributes(named)],
    }


@pytest.mark.parametrize("whole", [False, True])
def test_a_stage_writes_arrays_that_a_document_and_another_stage_read(whole):
    stages = {"v": {"use": "sizes", "whole": whole}, "echo": {"use": "echo"}}
    model = tagline.load({"stages": stages}, layers=["v", "echo", "echo.named"])
    assert model.layers["v"] == "dense"
    doc, empty, other = model.pipe([[["Ann", "left"], ["."]], [], ["Go"]])
    assert doc.vectors["v"].tolist() == [[-1, 3, 0], [0, 0, 0], [0, 0, 0]]
    assert other.vectors["v"].tolist() == [[-2, 3, 0]]
    assert len(empty.vectors["v"]) == len(model([]).vectors["v"]) == 0
    assert doc.labels == {"echo": ["2.0", "0.0", "0.0"], "echo.named": ["0,1,2", "none", "none"]}
    assert doc.to_dict()["tokens"][0]["v"] == {"0": -1, "1": 3, "2": 0}


def test_a_stage_reads_the_vectors_of_words(tmp_path):
    (tmp_path / "v.txt").write_text("a 3 0\nb 0 -4\n")
    stages = {"v": {"use": "word-vectors", "file": tmp_path / "v.txt"}, "echo": {"use": "echo"}}
    model = tagline.load({"stages": stages}, layers=["echo"])
    assert model(["b", "a", "c", "b"]).labels["echo"] == ["-3.0", "3.0", "0.0", "-3.0"]


@pytest.mark.parametrize(
    "settings",
    [
        {"use": "crf", "algorithm": "lbfgs", "passes": 20},
        {"use": "crf", "patience": 2},
        {"use": "memm"},
        {"use": "cyclic", "passes": 3},
        {"use": "perceptron"},
    ],
    ids=str,
)
def test_each_tagger_learns_from_vectors_as_from_their_numbers(settings, tmp_path):
    def accuracy(plugin):
        tagger = {**settings, "learn": "main.pos", "features": ["v[-1..1]", "word[-1]"]}
        # The second stage makes the first learn from folds, which are gathered from the layer.
        later = {"use": "crf", "learn": "main.chunk", "features": ["pos[0]", "v[0]"]}
        stages = {"v": {"use": plugin}, "pos": tagger, "chunk": later}
        pipeline = {"jackknife": 2, "data": {"main": {"corpus": "starter"}}, "stages": stages}
        return tagline.train(pipeline, tmp_path / "m.tagline").evaluate()["pos"]["accuracy"]

    assert 0.4 < accuracy("sizes") == pytest.approx(accuracy("sizes-by-name"), abs=0.025)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (np.zeros((3, 2)), "each of 2 tokens"),
        ([[["a"], ["b"]]], "each of 2 tokens"),
        (np.full((2, 2), np.nan), "not a number"),
        (np.zeros((2, 0)), "width"),
    ],
)
def test_a_wrong_array_is_refused(result, message):
    tagline.stage("wrong-vectors", writes="dense")(lambda batch: result)
    model = tagline.load({"stages": {"v": {"use": "wrong-vectors"}}}, layers=["v"])
    with pytest.raises(tagline.Error, match=message):
        model(["a", "b"])
