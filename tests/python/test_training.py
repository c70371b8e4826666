import json

import pytest

import tagline
from support import CORPUS, SENTENCE, command, complaint, entities, sentences

NER = tagline.PIPELINES / "ner.yaml"
COLUMNS = ["word", "_", "_", "ner"]


def test_writes_the_model_that_the_command_line_does(tmp_path):
    command("train", NER, "-o", tmp_path / "expected", "--set", "stages.ner_tags.use=perceptron")
    for overrides in {"stages.ner_tags.use": "perceptron"}, ["stages.ner_tags.use=perceptron"]:
        tagline.train(NER, tmp_path / "found", overrides)
        assert (tmp_path / "found").read_bytes() == (tmp_path / "expected").read_bytes()


def test_scores_as_the_command_line_does(model, model_path):
    assert model.evaluate() == json.loads(command("eval", model_path, "--json"))
    dev = json.loads(command("eval", model_path, "--json", "--split", "dev"))
    assert model.evaluate(split="dev") == model.evaluate(CORPUS / "dev.txt") == dev
    for data in CORPUS / "dev.txt", sentences("dev"):
        assert model.evaluate(data, columns=COLUMNS)["ner"] == dev["ner"]


def test_lists_teach_what_a_file_does(tmp_path):
    def learnt(overrides):
        model = tagline.train(NER, tmp_path / "m", overrides)
        return model.evaluate(sentences("test"), columns=COLUMNS)["ner"]["f1"]

    rows = sentences("train")
    path = tmp_path / "données 😀: #1.txt"
    blocks = ("\n".join(map("\t".join, sentence)) for sentence in rows)
    path.write_text("".join(f"-DOCSTART-\n\n{block}\n\n" for block in blocks))
    expected = learnt({"data.main": {"train": [path], "columns": COLUMNS}})
    assert expected > 0.5
    assert learnt({"data.main": {"train": [[], *rows], "columns": COLUMNS}}) == expected
    lazy = ({"tokens": [row[0] for row in s], "ner": [row[3] for row in s]} for s in rows)
    assert learnt({"data.main.train": lazy}) == expected


def test_learns_from_offsets_and_warns_of_a_cut_token(tmp_path):
    record = {"text": "😀 Zoë saw Oslo", "spans": [(2, 5, "PER"), (10, 13, "LOC")]}
    with pytest.warns(UserWarning, match="data.main.train.jsonl") as caught:
        model = tagline.train(NER, tmp_path / "m", {"data": {"main": {"train": [record] * 9}}})
    assert caught[0].filename == __file__
    assert entities(model(record["text"])) == [("Zoë", "PER"), ("Oslo", "LOC")]


def test_takes_pairs_as_spacy_has_them(model):
    pair = ("to Lisbon", {"entities": [(3, 9, "LOC")], "weight": float("nan")})
    assert model.evaluate([pair])["ner"]["f1"] == 1


def test_takes_records_from_pandas(model):
    import numpy

    record = {"tokens": numpy.array(["to", "Lisbon"]), "ner": numpy.array(["O", "B-LOC"])}
    assert model.evaluate([record])["ner"]["f1"] == 1


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"train": [[("a", "O")]]}, "record 1: is not a dict, so give 'columns'"),
        ({"train": [[], ["an"]], "columns": ["word", "ner"]}, "record 2: expected a tuple"),
        ({"train": [{"tokens": ["a"], "ner": ["O"]}, {"text": 1}]}, "train.jsonl:2: "),
        ({"train": []}, "data.main.train: is empty"),
        ({"test": [{"text": "a"}]}, r"give them to model.evaluate\(\)"),
    ],
)
def test_says_what_is_wrong_with_records(tmp_path, entry, message):
    with pytest.raises(tagline.Error, match=message):
        tagline.train(NER, tmp_path / "m", {"data.main": entry})


def test_errors_have_the_command_lines_messages(tmp_path):
    with pytest.raises(tagline.Error, match="did you mean 'crf'") as caught:
        tagline.train(NER, tmp_path / "m", {"stages.ner_tags.use": "cfr"})
    flags = "-o", tmp_path / "m", "--set", "stages.ner_tags.use=cfr"
    assert str(caught.value) in complaint("train", NER, *flags)


def test_reports_progress_and_stops_when_that_raises(tmp_path):
    seen = []
    model = tagline.train(NER, tmp_path / "m", progress=seen.append)
    assert ("Lisbon", "LOC") in entities(model(SENTENCE))
    last = [now for now in seen if now.task == seen[-1].task]
    assert [now.done for now in last] == list(range(1, last[0].total + 1))
    assert last[0].measure == "loss" and last[0].value > last[-1].value
    with pytest.raises(ZeroDivisionError):
        tagline.train(NER, tmp_path / "stopped", progress=lambda now: 1 / 0)
    assert not (tmp_path / "stopped").exists()
