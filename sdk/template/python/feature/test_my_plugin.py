from pathlib import Path

from tagline_my_plugin import my_plugin

import tagline


def test_gives_the_length_up_to_the_longest():
    assert my_plugin("cat") == ["length=3"]
    assert my_plugin("elephant", longest=4) == ["length=4"]


def test_the_pipeline_learns(tmp_path):
    model = tagline.train(Path(__file__).with_name("pipeline.yaml"), tmp_path / "model.tagline")
    assert model.evaluate()["pos"]["accuracy"] > 0.7
