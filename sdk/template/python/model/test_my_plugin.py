import tagline_my_plugin  # noqa: F401 (importing it defines the plugin)

import tagline


def test_gives_a_word_its_most_frequent_label(tmp_path):
    sentences = [[("They", "PRP"), ("run", "VBP")], [("run", "NN")], [("run", "VBP")]]
    pipeline = {
        "data": {"main": {"train": sentences, "columns": ["word", "pos"]}},
        "stages": {"pos": {"use": "my-plugin", "learn": "main.pos", "unknown": "X"}},
    }
    model = tagline.train(pipeline, tmp_path / "model.tagline")
    assert model(["Dogs", "run"]).labels["pos"] == ["X", "VBP"]
