import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import tagline
from support import SENTENCE, python, sentences, texts, train_with_plugin

ENTITIES = [("Maria Okafor", "PER"), ("Lisbon", "LOC")]


def pipeline(model_path, *earlier, **config):
    nlp = spacy.blank("en")
    for name in earlier:
        nlp.add_pipe(name)
    nlp.add_pipe("tagline", config={"model": str(model_path), **config})
    return nlp


def ents(doc):
    return [(span.text, span.label_) for span in doc.ents]


def test_fills_tags_entities_and_spans(model, model_path):
    doc, expected = pipeline(model_path)(SENTENCE), model(SENTENCE)
    assert [token.tag_ for token in doc] == expected.labels["pos"]
    assert not doc.has_annotation("POS")
    assert ents(doc) == ENTITIES
    assert [span.text for span in doc.spans["chunk"]] == [s.text for s in expected.spans["chunk"]]
    assert list(doc.spans["ner"].attrs["scores"]) == [span.score for span in expected.spans["ner"]]


def test_fills_features_and_lemmas_from_a_treebank(tmp_path):
    tagline.train("ud", tmp_path / "ud.tagline")
    nlp = pipeline(tmp_path / "ud.tagline")
    doc = nlp("Los niños  compraron flores.")
    assert [t.lemma_ for t in doc if not t.is_space] == ["el", "niño", "comprar", "flor", "."]
    assert (doc[1].pos_, str(doc[1].morph)) == ("NOUN", "Gender=Masc|Number=Plur")
    assert doc[-1].has_morph()
    assert not doc[-1].morph

    gold = Doc(nlp.vocab, ["Los", "niños"], lemmas=["el", "x"], morphs=["A=B", str(doc[1].morph)])
    scores = nlp.evaluate([Example(nlp.make_doc("Los niños"), gold)])
    assert (scores["lemma_acc"], scores["morph_acc"]) == (0.5, 0.5)


def test_documents_keep_the_words_of_multiword_tokens(tmp_path):
    doc = tagline.train("ud", tmp_path / "ud.tagline")("Ana llegó al puerto.")
    assert doc.words == ["Ana", "llegó", "a", "el", "puerto", "."]
    assert [token["word"] for token in doc.to_dict()["tokens"]] == doc.words
    assert all(token.text == doc.text[token.start : token.end] for token in doc.tokens)


def test_keeps_nested_spans_in_a_span_group(tmp_path):
    corpus = tmp_path / "train.conll"
    cities = ["Oslo", "Rome", "Lima", "Kyiv"]
    corpus.write_text("".join(f"at O O\nBank B-ORG O\n{c} I-ORG B-LOC\n\n" for c in cities))
    data = {"train": str(corpus), "columns": ["word", "ner", "ner"]}
    tagline.train("nested", tmp_path / "m.tagline", {"data.main": data})
    doc = pipeline(tmp_path / "m.tagline")("at Bank Suva")
    assert [(s.text, s.label_) for s in doc.spans["ner"]] == [("Bank Suva", "ORG"), ("Suva", "LOC")]
    assert [entity.text for entity in doc.ents] == ["Bank Suva"]


def test_passes_over_space_tokens(model_path):
    nlp = pipeline(model_path)
    doc = nlp(" Maria\tOkafor  flew to Lisbon.\n")
    assert ents(doc) == [("Maria\tOkafor", "PER"), ("Lisbon", "LOC")]
    assert {token.tag_ for token in doc if token.is_space} == {"_SP"}
    assert ents(nlp("")) == ents(nlp(" ")) == []


def test_uses_the_documents_sentences_or_else_finds_its_own(model, model_path):
    def scores(doc):
        return list(doc.spans["ner"].attrs["scores"])

    nlp = pipeline(model_path)
    words = ["We", "saw", "Maria", ".", "Lisbon", "was", "hot", "."]
    for starts, cut in (None, 4), ([i in (0, 3) for i in range(8)], 3):
        expected = [span.score for span in model([words[:cut], words[cut:]]).spans["ner"]]
        assert scores(nlp(Doc(nlp.vocab, words, sent_starts=starts))) == expected != []


def test_respects_earlier_entities(model_path):
    nlp = pipeline(model_path, "entity_ruler")
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "SAINT", "pattern": "Maria"}])
    assert ents(nlp(SENTENCE)) == [("Maria", "SAINT"), ("Lisbon", "LOC")]


def test_universal_tags_fill_pos_too(tmp_path):
    rows = [[(row[0], "NOUN" if "NN" in row[1] else "X") for row in s] for s in sentences("dev")]
    data = {"data.main": {"train": rows, "columns": ["word", "pos"]}}
    tagline.train(tagline.PIPELINES / "pos.yaml", tmp_path / "m", data)
    assert [token.pos_ for token in pipeline(tmp_path / "m")("to  Lisbon")] == [
        "X",
        "SPACE",
        "NOUN",
    ]


def test_the_config_chooses_layers_and_plugins(tmp_path):
    path, library = train_with_plugin(tmp_path)
    config = {"plugin_paths": [str(library)], "entities": None}
    doc = pipeline(path, tags="digit", **config)("Lisbon 52")
    assert ([token.tag_ for token in doc], ents(doc)) == (["no", "yes"], [])
    with pytest.raises(tagline.Error, match="no labels named 'ner'"):
        pipeline(path, tags="ner", **config)("Lisbon")


@pytest.mark.filterwarnings("ignore:.*use of fork")
@pytest.mark.parametrize("processes", [1, 2])
def test_pipe_equals_single_calls(model_path, processes):
    nlp = pipeline(model_path, "sentencizer")
    given = [*texts(2000), ""]
    piped = nlp.pipe(given, batch_size=7, n_process=processes)
    assert [doc.to_json() for doc in piped] == [nlp(text).to_json() for text in given]


def test_a_saved_pipeline_needs_neither_the_model_file_nor_an_import(model_path, tmp_path):
    path = tmp_path / "gone.tagline"
    path.write_bytes(model_path.read_bytes())
    nlp = pipeline(path)
    nlp.to_disk(tmp_path / "nlp")
    path.unlink()
    assert ents(pipeline(path).from_bytes(nlp.to_bytes())(SENTENCE)) == ENTITIES
    assert ents(pickle.loads(pickle.dumps(nlp))(SENTENCE)) == ENTITIES
    code = f"import spacy; print(spacy.load('nlp')({SENTENCE!r}).ents)"
    with python(code, cwd=tmp_path) as child:
        assert child.communicate() == ("(Maria Okafor, Lisbon)\n", "")


TWO_SENTENCES = f"{SENTENCE}  The old man met Tom Berg in Oslo."


def groups(doc):
    return {name: [(s.text, s.label_) for s in group] for name, group in doc.spans.items()}


def test_spans_outlast_the_merging_of_entities(model_path):
    nlp = pipeline(model_path)
    expected = groups(nlp(TWO_SENTENCES))
    nlp.add_pipe("merge_entities")
    merged = nlp(TWO_SENTENCES)
    assert (merged[0].text, merged.spans["ner"][-1].text) == ("Maria Okafor", "Oslo")
    for copy in (
        lambda doc: doc,
        Doc.copy,
        lambda doc: Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        lambda doc: Doc(nlp.vocab).from_json(doc.to_json()),
        lambda doc: next(DocBin(docs=[doc]).get_docs(nlp.vocab)),
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ):
        assert groups(copy(nlp(TWO_SENTENCES))) == expected


def test_spans_outlast_a_merge_and_a_split_that_cancel(model_path):
    doc = pipeline(model_path)(SENTENCE)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.split(doc[4], ["Lis", "bon"], [(doc[4], 0), (doc[4], 0)])
    assert groups(doc)["ner"] == ENTITIES


def test_leaves_blocked_tokens_blocked(model_path):
    nlp = pipeline(model_path)
    doc = nlp.make_doc(SENTENCE)
    doc.set_ents([], blocked=[doc[1:2]], default="unmodified")
    doc = nlp(doc)
    assert ents(doc) == [("Lisbon", "LOC")]
    assert [token.ent_iob_ for token in doc] == ["O", "B", "O", "O", "B", "O"]


def test_sets_the_sentence_boundaries_that_are_open(model_path):
    nlp = pipeline(model_path)
    assert [sentence[0].text for sentence in nlp(TWO_SENTENCES).sents] == ["Maria", "The"]
    doc = nlp.make_doc(TWO_SENTENCES)
    doc[2].is_sent_start = True
    assert [sentence[0].text for sentence in nlp(doc).sents] == ["Maria", "flew", "The"]


def test_evaluate_gives_spacys_scores(model, model_path):
    nlp = pipeline(model_path)
    gold = {
        "entities": [(0, 12, "PER"), (21, 27, "ORG")],
        "tags": ["X", "X", "X", *model(SENTENCE).labels["pos"][3:]],
        "sent_starts": [1, -1, -1, -1, -1, -1],
        "spans": {"ner": [(0, 12, "PER"), (21, 27, "LOC")]},
    }
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc(SENTENCE), gold)])
    names = "ents_f", "tag_acc", "sents_f", "spans_ner_f"
    assert [scores[name] for name in names] == [0.5, 0.5, 1, 1]
