import json
import math
import pickle

import pandas
import pytest

import tagline
from support import SENTENCE, command, entities, records, sentences, texts


def test_errors_are_the_command_lines(model, model_path):
    printed = json.loads(command("eval", model_path, "--errors", "--json"))
    expected = [error for layer in ("pos", "chunk", "ner") for error in printed[layer]["errors"]]
    assert expected
    for ours, theirs in zip(model.errors(), expected, strict=True):
        assert ours._asdict() == {**theirs, "score": pytest.approx(theirs["score"], abs=1e-6)}


def test_an_errors_line_is_its_records_number(model):
    data = [{"text": "It rains.", "spans": []}, {"text": SENTENCE, "spans": [(0, 12, "PER")]}]
    found = [(e.kind, e.line, e.text) for e in model.errors(data) if e.layer == "ner"]
    assert found == [("spurious", 2, "Lisbon")]


def test_check_labels_finds_a_spoilt_one():
    data = [[(f"w{i}", "O"), ("Oslo", "B-PER" if i == 20 else "B-LOC")] for i in range(60)]
    found = tagline.check_labels("ner", {"data.main": {"train": data, "columns": ["word", "ner"]}})
    assert [(each.line, each.gold, each.predicted) for each in found.suspects] == [
        (21, "PER", "LOC")
    ]
    assert [(use.label, use.occurrences) for use in found.inconsistencies[0].uses] == [
        ("LOC", 59),
        ("PER", 1),
    ]


def test_select_is_the_command_lines(model, model_path):
    pool = texts(3000)
    lines = "".join(f"{text}\n" for text in pool)
    printed = command(
        "select", model_path, "-n", "15", "--from", "lines", "--to", "jsonl", stdin=lines
    )
    for (document, source), line in zip(
        model.select(iter(pool), 15), printed.splitlines(), strict=True
    ):
        record = json.loads(line)
        assert source + 1 == record.pop("meta")["line"]
        assert document.to_dict() == record
        assert document.text in pool[source]


def test_select_takes_tokens_and_passes_over_what_was_learnt(model):
    learnt = [[row[0] for row in sentence] for sentence in sentences("train")[:50]]
    [(document, source)] = model.select([*learnt, ["Tom", "Berg", "left"]], 5)
    assert (source, entities(document)) == (50, [("Tom Berg", "PER")])
    assert model.select([], 5) == []


def test_sentence_scores_are_those_of_jsonl(model, model_path):
    text = f"{SENTENCE} It rains."
    [record] = records(model_path, [text])
    scores = pickle.loads(pickle.dumps(model(text))).sentence_scores
    assert scores == {name: pytest.approx(each) for name, each in record["sentence_scores"].items()}
    assert len(scores["ner"]) == 2


def test_redacts_a_document(model):
    document = model("Maria Okafor flew to Lisbon.\r\nWrite to okafor@example.org.\n")
    assert document.redacted() == "[PER] flew to [LOC].\r\nWrite to [PER]@example.org.\n"
    assert "okafor@" in document.redacted(keep_mentions=True)
    with pytest.raises(tagline.Error, match="before pickling"):
        pickle.loads(pickle.dumps(document)).redacted()


@pytest.mark.parametrize("missing", [None, math.nan, pandas.NA])
def test_a_missing_value_names_its_row(model, missing):
    labelled = model.pipe(pandas.Series([SENTENCE, missing], index=["a", "b"], dtype=object))
    assert next(labelled).text == SENTENCE
    with pytest.raises(TypeError, match=r"row 1 \(index b\) is"):
        next(labelled)
    with pytest.raises(TypeError, match="row 2 is"):
        list(model.pipe(["a", "b", missing]))


def test_a_whole_table_is_refused(model):
    with pytest.raises(TypeError, match="column of texts"):
        model.pipe(pandas.DataFrame({"text": [SENTENCE]}))


def test_a_grid_gives_its_winner(tmp_path):
    design = {"pipeline": "ner", "grid": {"stages.ner_tags.recall_bias": [50, 0]}, "resamples": 100}
    [winner] = tagline.experiment(design, tmp_path / "out")
    assert winner.setting == "stages.ner_tags.recall_bias=0"
    model = tagline.train(winner.pipeline, tmp_path / "best.tagline")
    assert model.evaluate(split="dev")["ner"]["f1"] == pytest.approx(winner.score)
