from typing import Annotated

import tagline


@tagline.word_feature("my-plugin", version="0.1")
def my_plugin(word: str, longest: Annotated[int, tagline.Option(minimum=1)] = 10) -> list[str]:
    """Gives a word's length.

    Args:
        longest: Longer words count as this long
    """
    return [f"length={min(len(word), longest)}"]
