import copy
import itertools
import json
import pickle
import random
from html.parser import HTMLParser

import pytest

import tagline
from support import ROOT, SENTENCE, complaint, entities, records, texts, train_with_plugin


def test_documents_equal_the_command_lines(model, model_path):
    given = [*texts(3000), "", " \n ", "Zoë 👩‍👩‍👧 saw Sa\u0303o Paulo.\r\n\r\nIt rains."]
    for doc, record in zip(model.pipe(given), records(model_path, given), strict=True):
        assert doc.to_dict() == record
        assert doc.text == record["text"]
        assert doc.tokens == [(t["word"], t["start"], t["end"]) for t in record["tokens"]]
        assert [[s.start_token, s.end_token] for s in doc.sentences] == record["sentences"]
        assert doc.labels == {"pos": [token["pos"] for token in record["tokens"]]}
        scores = [token["scores"]["pos"] for token in record["tokens"]]
        assert doc.scores["pos"] == pytest.approx(scores, abs=1e-3)
        for layer in "chunk", "ner":
            for span, expected in zip(doc.spans[layer], record["spans"][layer], strict=True):
                found = {key: getattr(span, key) for key in expected}
                assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "given",
    [
        ["Ann left", "Bo came"],
        ["Yes", "Ann met Bo."],
        ("我们喜欢北京。",),
        iter(["a b c d e", "f"]),
    ],
)
def test_whole_texts_are_not_taken_for_words(model, given):
    with pytest.raises(TypeError, match="pipe"):
        model(given)


def test_words_may_hold_spaces(model):
    assert len(model(["Tôi", "yêu thích", "Hà Nội", "."]).tokens) == 4
    assert len(model([["New York", "Los Angeles"]]).tokens) == 2


def test_offsets_count_code_points_whatever_the_text(model):
    pieces = [
        "Maria",
        "Lisbon",
        "😀",
        "e\u0301",
        "\ud83d",
        "\ude00",
        "퐀",
        "\0",
        "\ufeff",
        "中",
        ".",
    ]
    generator = random.Random(1)
    for _ in range(200):
        words = ["".join(generator.choices(pieces, k=2)) for _ in range(4)]
        words += ["Maria", "Okafor", "flew", "to", "Lisbon", "."]
        raw, tokenized = model(" ".join(words)), model(words)
        assert [token.text for token in tokenized.tokens] == words
        for doc in raw, tokenized:
            assert doc.text == " ".join(words)
            assert ("Lisbon", "LOC") in entities(doc)
            assert doc.tokens[-1] == (".", len(doc.text) - 1, len(doc.text))
            for span in *doc.spans["ner"], *doc.spans["chunk"], *doc.sentences:
                assert doc.text[span.start : span.end] == span.text
                covered = doc.tokens[span.start_token : span.end_token]
                assert (covered[0].start, covered[-1].end) == (span.start, span.end)


@pytest.mark.parametrize("empty", ["", "  ", [], [[]], {"word": []}])
def test_an_empty_document_has_every_layer(model, empty):
    doc = model(empty)
    assert (doc.tokens, doc.sentences) == ([], [])
    assert (doc.labels, doc.spans) == ({"pos": []}, {"chunk": [], "ner": []})


def test_keeps_the_callers_tokens_and_sentences(model):
    doc = model([["It", "rains"], [], ("in", "New York")])
    assert [token.text for token in doc.tokens] == ["It", "rains", "in", "New York"]
    assert [sentence.text for sentence in doc.sentences] == ["It rains", "in New York"]


def test_takes_the_pipelines_other_inputs(tmp_path):
    overrides = {"inputs": ["word", "pos"], "stages.ner_tags.features": ["pos[-1..1]"]}
    model = tagline.train(tagline.PIPELINES / "ner.yaml", tmp_path / "m", overrides)
    assert not model({"word": ["a", "b", "c"], "pos": ["DT", "NN", "VBD"]}).spans["ner"]
    assert model({"word": ["a", "b", "c"], "pos": ["NNP", "NNP", "VBD"]}).spans["ner"]
    with pytest.raises(tagline.Error, match="needs the input 'pos'"):
        model("a b")


@pytest.mark.parametrize("bad", [None, 1.5, b"bytes", ["a", None], [["a"], "b"], {"pos": ["a"]}])
def test_refuses_what_is_not_text(model, bad):
    with pytest.raises(TypeError):
        model(bad)


def test_gives_ranked_values(names_path):
    [record] = records(names_path, ["Carlton"])
    [ranked] = tagline.load(names_path)("Carlton").values["target"]
    assert [value.text for value in ranked] == record["values"]["target"][0]["values"] != []


def test_honours_its_options(model, model_path):
    assert model.layers == {"pos": "labels", "chunk": "spans", "ner": "spans"}
    quick = tagline.load(model_path, layers="ner_tags", scores=False)(SENTENCE)
    assert quick.labels == {"ner_tags": ["B-PER", "L-PER", "O", "O", "U-LOC", "O"]}
    assert quick.scores == {"ner_tags": [1] * 6}
    for overrides in {"stages.ner.threshold": 1}, ["stages.ner.threshold=1"]:
        assert entities(tagline.load(model_path, overrides)(SENTENCE)) == []
    ranked = tagline.load(model_path, {"stages.pos.nbest": 2}, layers=["pos", "pos.nbest"])
    assert list(ranked(SENTENCE).labels) == ["pos"]
    assert len(ranked(SENTENCE).to_dict()["sequences"]["pos.nbest"]) == 2


def test_errors_have_the_command_lines_messages(model_path, tmp_path):
    (tmp_path / "cut").write_bytes(model_path.read_bytes()[:999])
    for path in tmp_path / "absent", tmp_path / "cut", tagline.PIPELINES / "ner.yaml":
        with pytest.raises(tagline.Error) as caught:
            tagline.load(path)
        assert str(caught.value) in complaint("run", path)
        assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args
    with pytest.raises(tagline.Error, match=r"caf\\xe9"):
        tagline.load("caf\udce9")


@pytest.mark.parametrize("name", ["names", "relations", "taggers"])
def test_a_document_keeps_every_kind_of_layer_of_its_batch(name):
    """Between them: attributes, values, links, and layers on derived units."""
    path = ROOT / f"tests/frozen/1/{name}.tagline"
    printed = (ROOT / f"tests/frozen/1/{name}.jsonl").read_text().splitlines()
    given = ["", *(json.loads(line)["text"] for line in printed)] * 2
    assert [doc.to_dict() for doc in tagline.load(path).pipe(given)] == records(path, given)


def test_pipe_takes_every_form_in_order(model):
    given = ["It rains.", ["Maria", "left"], [["a"], ["b"]], "", SENTENCE, []]
    assert [doc.to_dict() for doc in model.pipe(given)] == [model(x).to_dict() for x in given]
    with pytest.raises(TypeError):
        model.pipe(SENTENCE)


@pytest.mark.parametrize("item", ["", [], "It rains."])
def test_pipe_takes_an_endless_input(model, item):
    assert len(list(itertools.islice(model.pipe(itertools.repeat(item)), 3))) == 3


def test_pipe_reads_no_further_ahead_than_it_is_told(model):
    numbers = itertools.count()
    assert next(model.pipe(map(str, numbers), batch_size=3)).text == "0"
    assert next(numbers) == 3


@pytest.mark.parametrize(
    ("bad", "kind", "message"),
    [([""], tagline.Error, "document 8: has an empty word"), (None, TypeError, "row 7 is None")],
)
def test_pipe_gives_all_that_precedes_a_failure(model, bad, kind, message):
    done = []
    with pytest.raises(kind, match=message):
        done.extend(model.pipe([["fine"]] * 7 + [bad, ["late"]], batch_size=5))
    assert len(done) == 7


def test_a_pickle_needs_no_file(model_path, tmp_path):
    path = tmp_path / "copy"
    path.write_bytes(model_path.read_bytes())
    model = tagline.load(path, {"stages.ner.threshold": 1}, layers=["pos", "ner"])
    pickled = pickle.dumps(model)
    path.unlink()
    assert pickle.loads(pickled)(SENTENCE).to_dict() == model(SENTENCE).to_dict()


def test_a_pipeline_file_runs_and_pickles(tmp_path):
    path = tmp_path / "cut.yaml"
    path.write_text("tagline: 1\nstages:\n  word: {use: icu-tokenizer}\n")
    model = copy.deepcopy(tagline.load(path, {"stages.word.use": "character-tokenizer"}))
    assert [token.text for token in model("ab").tokens] == ["a", "b"]


def test_documents_pickle(model):
    doc = model(SENTENCE)
    again = pickle.loads(pickle.dumps(copy.deepcopy(model(SENTENCE))))
    for name in "text", "tokens", "sentences", "labels", "scores", "spans", "values":
        assert getattr(again, name) == getattr(doc, name)
    assert (again.to_dict(), again._repr_html_()) == (doc.to_dict(), doc._repr_html_())


def test_loads_third_party_plugins(tmp_path, monkeypatch):
    path, library = train_with_plugin(tmp_path)
    with pytest.raises(tagline.Error, match="needs the plugin 'has-digit'"):
        tagline.load(path)
    monkeypatch.chdir(library.parent)
    model = tagline.load(path, plugin_paths=["."])
    monkeypatch.chdir(tmp_path)
    assert copy.deepcopy(model)(["B52", "flew"]).labels["digit"] == ["yes", "no"]


def test_a_notebook_shows_spans_and_never_the_users_markup(model):
    class Page(HTMLParser):
        tags, text = set(), ""

        def handle_starttag(self, tag, attributes):
            self.tags.add(tag)

        def handle_data(self, data):
            self.text += data

    html = model(["<script>", "</article>", "&amp;", "\ud800", "Lisbon"])._repr_html_()
    page = Page()
    page.feed(html.encode().decode())
    assert page.tags == {"style", "div", "p", "span", "small", "mark", "b", "i"}
    assert all(word in page.text for word in ("<script>", "</article>", "&amp;", "Lisbon"))
