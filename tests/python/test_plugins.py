"""Plugins in Python, defined in this process."""

import array
import json
import random
import re
import traceback
import zlib
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import numpy
import pytest

import tagline
from support import SENTENCE, entities, sentences, texts, train_with_plugin


def alone(plugin, **options):
    """A model of one stage, named `out`."""
    return tagline.load({"stages": {"out": {"use": plugin, **options}}}, layers="out")


def with_feature(plugin, **options):
    stages = {"mine": {"use": plugin, **options}, "ner_tags": {"features+": ["mine[-1..1]"]}}
    return {"extends": "ner", "stages": stages}


def test_a_word_feature_teaches_what_nothing_else_can(tmp_path):
    @tagline.word_feature
    def parity(word, modulus=2):
        return [f"parity={zlib.crc32(word.encode()) % modulus}"]

    def made_up(seed):
        generator = random.Random(seed)
        words = ["".join(generator.choices("abcdefgh", k=8)) for _ in range(600)]
        rows = [(word, parity(word)[0][-1]) for word in words]
        return [rows[start : start + 6] for start in range(0, 600, 6)]

    pipeline = {
        "data": {"main": {"train": made_up(1), "columns": ["word", "tag"]}},
        "stages": {
            "mine": {"use": "parity"},
            "tag": {"use": "crf", "learn": "main.tag", "features": ["mine[0]"]},
        },
    }
    model = tagline.train(pipeline, tmp_path / "m")
    assert model.evaluate(made_up(2), columns=["word", "tag"])["tag"]["accuracy"] == 1


def test_a_stage_gives_what_the_same_one_in_c_gives(tmp_path):
    @tagline.stage("py-digit", writes="labels")
    def has_digit(batch):
        return [["yes" if re.search("[0-9]", word) else "no" for word in s] for s in batch.words]

    _, library = train_with_plugin(tmp_path)
    in_c = tagline.train(with_feature("has-digit"), tmp_path / "c", plugin_paths=library)
    in_python = tagline.train(with_feature("py-digit"), tmp_path / "python")
    text = " ".join(texts(2000)) + " Flight 447 left Oslo on 3 May."
    assert in_python(text).spans == in_c(text).spans


def test_a_word_feature_is_called_once_for_each_distinct_word(tmp_path):
    calls = Counter()

    @tagline.word_feature("counted")
    def counted(word):
        calls[word] += 1
        return [word[:1]]

    model = tagline.train(with_feature("counted"), tmp_path / "m")
    assert set(calls.values()) == {1}
    calls.clear()
    given = texts(60_000)
    for _ in range(2):
        words = {token.text for doc in model.pipe(given) for token in doc.tokens}
    assert calls == dict.fromkeys(words, 1)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (["a", "b"], {"a": 1, "b": 1}),
        ("one", {"one": 1}),
        (None, {}),
        (True, {"true": 1}),
        ({"b", "a"}, {"a": 1, "b": 1}),
        (("a", ("b", 0.5)), {"a": 1, "b": 0.5}),
        ({"n": 2, "yes": True, "no": False, "case": "up"}, {"n": 2, "yes": 1, "case=up": 1}),
        ({"é": numpy.float32(0.25)}, {"é": 0.25}),
    ],
)
def test_the_forms_of_a_words_attributes(result, expected):
    seen = []
    tagline.word_feature("constant")(lambda word: result)

    @tagline.stage(writes="labels")
    def spy(batch, source: tagline.AttributesLayer):
        seen.extend(batch.attributes(source))
        return batch.words

    stages = {"mine": {"use": "constant"}, "out": {"use": "spy", "source": "mine"}}
    tagline.load({"stages": stages})([["x", "y", "x"], ["y"]])
    assert seen == [[expected] * 3, [expected]]


def test_options_come_from_the_signature(tmp_path):
    got = {}

    @tagline.word_feature("optional")
    class Optional:
        def __init__(
            self,
            needed: int,
            text: tagline.FileText,
            rate: "float" = 0.5,
            mode: Literal["a", "b"] = "a",
            names: frozenset[str] = frozenset(["x"]),
            sizes: dict[str, int] | None = None,
            loud=False,
            empty="",
            limit=float("inf"),
            steps: Annotated[tuple[int, ...], tagline.Option(minimum=1)] = (1, 2),
        ):
            got.update(locals())

        def __call__(self, word):
            return []

    (tmp_path / "list").write_text("ji\nsaab\n")
    given = {"needed": 3, "text": tmp_path / "list"}
    alone("optional", **given, loud=True, sizes={"k": 2})
    del got["self"], got["got"]
    assert got == {
        **{"needed": 3, "text": "ji\nsaab\n", "rate": 0.5, "mode": "a", "names": {"x"}},
        **{"sizes": {"k": 2}, "loud": True, "empty": "", "limit": float("inf"), "steps": (1, 2)},
    }
    for options, complaint in [
        ({"text": tmp_path / "list"}, "needs the option 'needed'"),
        (given | {"needed": "many"}, "'needed' must be"),
        (given | {"mode": "c"}, "'mode'"),
        (given | {"steps": [0]}, "at least 1"),
        (given | {"rat": 1}, "did you mean 'rate'"),
    ]:
        with pytest.raises(tagline.Error, match=complaint):
            alone("optional", **options)


def test_only_a_run_time_option_may_change_on_a_model(tmp_path):
    @tagline.stage(writes="labels")
    def fill(batch, a="a", b: Annotated[str, tagline.Option(run_time=True)] = "b"):
        return [[a + b] * len(words) for words in batch.words]

    tagline.train({"stages": {"out": {"use": "fill"}}}, tmp_path / "m")
    assert tagline.load(tmp_path / "m", {"stages.out.b": "z"})(["x"]).labels["out"] == ["az"]
    with pytest.raises(tagline.Error, match="train again"):
        tagline.load(tmp_path / "m", {"stages.out.a": "z"})


def takes_an_object(word, thing: object = None): ...
def takes_a_path(word, lexicon: Path): ...
def takes_a_runner_key(word, learn=1): ...
def reads_a_layer(word, tags: tagline.LabelsLayer): ...


@pytest.mark.parametrize(
    ("name", "function", "complaint"),
    [
        ("a", takes_an_object, "its option 'thing': a pipeline cannot give"),
        ("a", takes_a_path, "use tagline.FileText"),
        ("a", takes_a_runner_key, "its option 'learn'"),
        ("a", reads_a_layer, "write a stage"),
        ("a", lambda: [], "first parameter"),
        ("crf", lambda word: [], "built-in"),
        ("My Plugin", lambda word: [], "cannot be a plugin's name"),
    ],
)
def test_a_definition_that_could_not_work_is_refused(name, function, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        tagline.word_feature(name)(function)


def test_a_stage_writes_and_reads_every_kind_of_layer():
    kinds = {"": "labels", "marks": "attributes", "runs": "spans", "best": "values"}
    seen = {}

    @tagline.stage(writes=kinds)
    def writer(batch):
        return {
            "": ([(word.upper(), 0.5) for word in words] for words in batch.words),
            "marks": [[{word: 2} for word in words] for words in batch.words],
            "runs": [[(len(words) - 1, len(words), "END", 0.25)] for words in batch.words],
            "best": [[(words[0], 0.75), "other"] for words in batch.words],
        }

    scored = tagline.Option(scores=True)

    @tagline.stage(writes="spans")
    def reader(
        batch,
        a: Annotated[tagline.LabelsLayer, scored] = "w",
        b: tagline.AttributesLayer = "w.marks",
        c: Annotated[tagline.SpansLayer, scored] = "w.runs",
        d: Annotated[list[tagline.ValuesLayer], scored] = ("w.best",),
    ):
        seen.update(batch=batch)
        return batch.spans(c)

    stages = {"out": {"use": "reader"}, "w": {"use": "writer"}}
    model = tagline.load({"language": "hi", "stages": stages}, layers=["out", "w", "w.best"])
    first, second = model.pipe([[["a", "é"], ["c"]], [["d", "e", "f"]]])
    assert first.labels["w"] == ["A", "É", "C"]
    assert [(span.text, span.score) for span in second.spans["out"]] == [("f", 0.25)]
    assert second.values["w.best"] == [[("d", 0.75), ("other", 1)]]
    batch = seen["batch"]  # it outlives the call
    assert (len(batch), batch.documents, batch.language) == (3, [range(2), range(2, 3)], "hi")
    assert batch.scores("w") == [[0.5] * 2, [0.5], [0.5] * 3]
    assert batch.attributes("w.marks")[:2] == [[{"a": 2}, {"é": 2}], [{"c": 2}]]
    assert batch.spans("w.runs")[2] == [tagline.TokenSpan(2, 3, "END", 0.25)]
    assert batch.values("w.best")[1] == [("c", 0.75), ("other", 1)]
    with pytest.raises(tagline.Error, match="has not declared"):
        batch.labels("pos")


def test_a_stage_sees_words_normalised_and_as_written():
    tagline.stage("normal", writes="labels")(lambda batch: batch.words)
    tagline.stage("written", writes="labels")(lambda batch: batch.written)
    stages = {"word": {"use": "icu-tokenizer"}, "a": {"use": "normal"}, "b": {"use": "written"}}
    doc = tagline.load({"stages": stages}, layers=["a", "b"])("cafe\u0301")
    assert (doc.labels["a"], doc.labels["b"]) == (["caf\u00e9"], ["cafe\u0301"])


@pytest.mark.parametrize(
    ("kind", "result", "complaint"),
    [
        ("labels", None, "gave None where a list"),
        ("labels", [["a", "b"], ["c"]], "2 sentences for a batch of 1"),
        ("labels", [["a"]], "for 1 tokens, in a sentence of 2"),
        ("labels", ["ab"], "gave 'ab' where a list"),
        ("labels", [{"a", "b"}], "where a list"),
        ("labels", [[("a", 0.5), ("b", -3.0)]], "gave -3.0 where a label's probability"),
        ("labels", [["a", 3]], "gave 3 where a str"),
        ("labels", [["a", "\ud800"]], "surrogates"),
        ("attributes", [[[], {"a": float("nan")}]], "finite number"),
        ("spans", [[(1, 3, "X")]], "sentence's 2 tokens"),
        ("spans", [[("X", 0, 1)]], r"\(start, end, type\)"),
        ({"": "labels", "b": "labels"}, [["a", "b"]], "must return a dict"),
    ],
)
def test_a_wrong_result_is_explained(kind, result, complaint):
    tagline.stage("wrong", writes=kind)(lambda batch: result)
    with pytest.raises(tagline.Error, match=rf"stage 'out' \(wrong\): .*{complaint}"):
        alone("wrong")(["x", "y"])


@tagline.stage("memory", writes="labels", uses_dev=True)
class Memory:
    trainings = []

    def train(self, data):
        self.trainings.append(data)
        data.progress(1, 1, "loss", 0.5)
        pairs = zip(sum(data.batch.words, []), sum(data.gold, []), strict=True)
        return dict(pairs)

    def load(self, labels):
        self.labels = labels

    def __call__(self, batch):
        return [[self.labels.get(word, "?") for word in words] for words in batch.words]


def test_a_stage_learns_and_is_jackknifed_for_those_that_read_it(tmp_path):
    Memory.trainings.clear()
    reports = []
    model_path = tmp_path / "m"
    tagline.train(with_feature("memory", learn="main.pos"), model_path, progress=reports.append)
    whole = max(Memory.trainings, key=lambda data: len(data.batch))
    assert whole.gold == [[row[1] for row in rows] for rows in sentences("train")]
    assert whole.dev_gold == [[row[1] for row in rows] for rows in sentences("dev")]
    assert len(Memory.trainings) > 2
    assert ("loss", 0.5) in [(report.measure, report.value) for report in reports]
    whole.progress(2)  # too late, and harmless
    labels = tagline.load(model_path, layers="mine")(["the", "zzz"]).labels["mine"]
    assert labels == ["DT", "?"]


def test_a_stage_is_given_the_spans_that_tags_cannot_hold(tmp_path):
    corpus = tmp_path / "train.conll"
    corpus.write_text("Bank B-ORG O\nOslo I-ORG B-LOC\n")
    data = {"main": {"train": str(corpus), "columns": ["word", "ner", "ner"]}}
    stages = {"out": {"use": "memory", "learn": "main.ner"}}
    tagline.train({"data": data, "stages": stages}, tmp_path / "m")
    given = Memory.trainings[-1]
    assert given.gold == [["B-ORG", "I-ORG"]]
    assert [(s.start, s.end, s.type) for s in given.gold_spans[0]] == [(0, 2, "ORG"), (1, 2, "LOC")]


def through_a_model(state, folder):
    loaded = []

    @tagline.stage("keeper", writes="labels", learns_from="files")
    class Keeper:
        def train(self, data):
            assert (data.batch.words, data.gold) == ([], [])
            return state

        def load(self, state):
            loaded.append(state)

        def __call__(self, batch):
            return batch.words

    tagline.train({"stages": {"out": {"use": "keeper"}}}, folder / "m")
    return loaded[-1]


def test_state_comes_back_as_it_was(tmp_path):
    state = {
        "plain": [None, True, 2**70, 0.1, float("inf"), "é\ud800"],
        "keys": {1: "a", ("b", 2): {"$": "bytes"}, frozenset([3]): {4, 5}},
        "bytes": b"\0\xff",
        "array": array.array("f", [1.5, 2]),
    }
    assert through_a_model(state, tmp_path) == state
    weights = numpy.arange(6, dtype=numpy.float16).reshape(2, 3).T
    _, back, number = through_a_model([b"x", weights, numpy.int8(3)], tmp_path)
    assert (back.dtype, back.tolist(), number) == (weights.dtype, weights.tolist(), 3)


@pytest.mark.parametrize("state", [{"model": random.Random()}, numpy.array([object()]), len, None])
def test_state_is_only_data(state, tmp_path):
    with pytest.raises(tagline.Error, match="stage 'out' .*its train gave"):
        through_a_model(state, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_stage_learns_from_a_file_and_from_text(tmp_path):
    @tagline.stage("unlisted", writes="labels", learns_from="text")
    class Unlisted:
        def __init__(self, more: Path):
            self.more = more

        def train(self, data):
            return {*self.more.read_text().split(), *sum(data.batch.words, [])}

        def load(self, known):
            self.known = known

        def __call__(self, batch):
            return [[str(word in self.known) for word in words] for words in batch.words]

    more = tmp_path / "more"
    more.write_text("zzz")
    stages = {"out": {"use": "unlisted", "more": more}}
    tagline.train({"data": {"main": {"corpus": "starter"}}, "stages": stages}, tmp_path / "m")
    more.unlink()
    labels = tagline.load(tmp_path / "m")(["the", "zzz", "yyy"]).labels["out"]
    assert labels == ["True", "True", "False"]


@pytest.mark.parametrize("use", ["call", "pipe", "evaluate", "train"])
def test_an_exception_is_the_cause_of_an_error_that_names_the_stage(use, tmp_path):
    raised = []

    @tagline.word_feature("fussy")
    def fussy(word):
        if is_armed and word == "the":
            raised.append(ValueError("no articles"))
            raise raised[-1]

    is_armed = False
    model = tagline.train(with_feature("fussy"), tmp_path / "m")
    is_armed = True
    with pytest.raises(tagline.Error) as caught:
        {
            "call": lambda: model("in the end"),
            "pipe": lambda: list(model.pipe(texts(50_000))),
            "evaluate": model.evaluate,
            "train": lambda: tagline.train(with_feature("fussy"), tmp_path / "m"),
        }[use]()
    assert "stage 'mine' (fussy): ValueError: no articles\nTraceback" in str(caught.value)
    assert "in fussy\n    raise raised[-1]" in str(caught.value)
    assert caught.value.__cause__ in raised
    assert traceback.extract_tb(caught.value.__cause__.__traceback__)[-1].name == "fussy"
    assert entities(model(SENTENCE))  # it still works


@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_an_interruption_stays_itself(kind, tmp_path):
    @tagline.word_feature("interrupted")
    def interrupted(word):
        raise kind

    with pytest.raises(kind):
        list(alone("interrupted").pipe([["a"], ["b"]]))
    with pytest.raises(kind):
        tagline.train(with_feature("interrupted"), tmp_path / "m")


def test_a_new_definition_serves_new_models_alone():
    models = []
    for label in "old", "new":
        tagline.stage("twice", writes="labels")(lambda batch, label=label: [[label]])
        models.append(alone("twice"))
    assert [model(["x"]).labels["out"] for model in models] == [["old"], ["new"]]


def test_a_stage_may_call_another_model(model):
    @tagline.stage(writes="labels")
    def borrowed(batch):
        return [doc.labels["pos"] for doc in model.pipe([words] for words in batch.words)]

    given = [[text.split()] for text in texts(40_000)]
    expected = [doc.labels["pos"] for doc in model.pipe(given)]
    assert [doc.labels["out"] for doc in alone("borrowed").pipe(given)] == expected


def test_a_dict_trains_as_the_same_file_in_the_current_folder_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cities.txt").write_text("Lisbon\n")
    Path("train.txt").write_text("to O\nLisbon B-LOC\n\nto O\nbed O\n")
    pipeline = with_feature("gazetteer", lists={"city": "cities.txt"})
    pipeline["data"] = {"main": {"train": "train.txt", "columns": ["word", "ner"]}}
    Path("p.yaml").write_text(json.dumps(pipeline))
    tagline.train("p.yaml", "file.tagline")
    tagline.train(pipeline, "dict.tagline")
    assert Path("dict.tagline").read_bytes() == Path("file.tagline").read_bytes()


def test_a_fault_in_a_dict_is_explained():
    with pytest.raises(tagline.Error, match="^the pipeline: stage 'out' .* did you mean 'memory'"):
        alone("memori")
    with pytest.raises(tagline.Error, match="^the pipeline has stages that must learn"):
        tagline.load({"extends": "ner"})
    with pytest.raises(TypeError, match="cannot hold a function"):
        alone(alone)
