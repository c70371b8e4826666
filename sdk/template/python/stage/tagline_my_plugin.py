import tagline


@tagline.stage("my-plugin", writes="labels", version="0.1")
def my_plugin(
    batch: tagline.Batch, from_: tagline.LabelsLayer = "word", stop: str = "."
) -> list[list[str]]:
    """Gives a word's place in its sentence.

    Args:
        from_: The layer of words
        stop: The word before this is last too
    """

    def place(words: list[str], at: int) -> str:
        is_last = at + 1 == len(words) or words[at + 1] == stop
        return "first" if at == 0 else "last" if is_last else "middle"

    return [[place(words, at) for at in range(len(words))] for words in batch.labels(from_)]
