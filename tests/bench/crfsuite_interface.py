"""Times tagline.sklearn beside sklearn-crfsuite on Spanish entities, by whole calls."""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sklearn_crfsuite

from tagline.sklearn import CRF

Features = list[list[dict[str, Any]]]
Labels = list[list[str]]
SETTINGS: dict[str, Any] = {
    "c1": 0.1,
    "c2": 0.1,
    "max_iterations": 100,
    "all_possible_transitions": True,
}


def describe(words: list[str], tags: list[str], at: int) -> dict[str, Any]:
    """The kinds of feature that sklearn-crfsuite's tutorial has."""
    own = words[at]
    item = {"bias": 1.0, "last3": own[-3:], "last2": own[-2:], "digit": own.isdigit()}
    for offset in (0, -1, 1):
        if not 0 <= at + offset < len(words):
            item[f"{offset}:edge"] = True
            continue
        word, tag = words[at + offset], tags[at + offset]
        near = {"lower": word.lower(), "title": word.istitle(), "upper": word.isupper()}
        for key, value in {**near, "tag": tag, "tag2": tag[:2]}.items():
            item[KEYS[offset, key]] = value
    return item


KEYS = {
    (offset, key): f"{offset}:{key}"
    for offset in (0, -1, 1)
    for key in ("lower", "title", "upper", "tag", "tag2")
}


def read(path: Path) -> tuple[Features, Labels]:
    features, labels = [], []
    for block in path.read_text().strip().split("\n\n"):
        words, tags, gold = map(list, zip(*map(str.split, block.splitlines()), strict=True))
        features.append([describe(words, tags, at) for at in range(len(words))])
        labels.append(gold)
    return features, labels


def entities(sentences: Labels) -> set[tuple[int, int, int, str]]:
    """As conlleval reads them."""
    found = set()
    for number, tags in enumerate(sentences):
        start = 0
        for at, tag in enumerate(tags):
            if at == 0 or tag != "I" + tags[at - 1][1:]:
                start = at
            if tag != "O" and tags[at + 1 : at + 2] != ["I" + tag[1:]]:
                found.add((number, start, at, tag[2:]))
    return found


def seconds(repeats: int, job: Callable[..., object], *arguments: object) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    split = parser.parse_args().split
    corpus = Path(os.environ["TAGLINE_CORPORA"], "conll2002-es")
    train, (test, gold) = read(corpus / "train.txt"), read(corpus / f"{split}.txt")
    print("| trainer | `fit` | times faster | `predict` | times faster | F1 |\n" + "|---" * 6 + "|")
    peers: tuple[float, float] | None = None
    for name, crf, repeats in [
        ("sklearn-crfsuite, `lbfgs`", sklearn_crfsuite.CRF(**SETTINGS), 1),
        ("`lbfgs`, one thread", CRF(**SETTINGS, threads=1), 1),
        ("`lbfgs`", CRF(**SETTINGS), 1),
        ("`online`", CRF("online", **SETTINGS), 3),
    ]:
        fit, predict = seconds(repeats, crf.fit, *train), seconds(9, crf.predict, test)
        peers = peers or (fit, predict)
        found, wanted = entities(crf.predict(test)), entities(gold)
        f1 = 200 * len(found & wanted) / (len(found) + len(wanted))
        times = f"{fit:.2f} s | {peers[0] / fit:.1f} | {predict * 1000:.0f} ms"
        print(f"| {name} | {times} | {peers[1] / predict:.1f} | {f1:.2f} |", flush=True)


if __name__ == "__main__":
    main()
