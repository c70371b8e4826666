from collections import Counter, defaultdict

import tagline


@tagline.stage("my-plugin", writes="labels", version="0.1")
class MyPlugin:
    """Gives each word the label that it had most often in training.

    Args:
        unknown: The label of a word that training did not see
    """

    def __init__(self, unknown: str = "NN") -> None:
        self.unknown = unknown

    def train(self, data: tagline.Training) -> dict[str, str]:
        """Returns what the model keeps, which must be data: numbers, strings, lists, dicts."""
        if data.gold_kind != "labels":
            raise tagline.Error("it learns a label for each token; name such a column in 'learn'")
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for words, labels in zip(data.batch.words, data.gold, strict=True):
            for word, label in zip(words, labels, strict=True):
                counts[word][label] += 1
        return {word: seen.most_common(1)[0][0] for word, seen in counts.items()}

    def load(self, labels: dict[str, str]) -> None:
        self.labels = labels

    def __call__(self, batch: tagline.Batch) -> list[list[str]]:
        return [[self.labels.get(word, self.unknown) for word in words] for words in batch.words]
