import tagline_my_plugin  # noqa: F401 (importing it defines the plugin)

import tagline


def test_gives_each_word_its_place():
    model = tagline.load({"stages": {"place": {"use": "my-plugin"}}})
    places = model(["It", "often", "rains", "."]).labels["place"]
    assert places == ["first", "middle", "last", "last"]
