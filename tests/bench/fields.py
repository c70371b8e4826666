"""Whole addresses right, for the fields recipe and for CRFsuite with usaddress's features.

It needs `pip install usaddress python-crfsuite`, and a column file of words and labels.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

Address = tuple[tuple[str, str], ...]
System = Callable[[list[Address], list[Address], Path], float]

TAGLINE = Path(__file__).resolve().parents[2] / "build/bin/tagline"
FOLDS = 5


def read(path: Path) -> list[Address]:
    """The distinct addresses, each with the labels of its first copy."""
    distinct: dict[tuple[str, ...], Address] = {}
    for block in path.read_text().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines()]
        distinct.setdefault(tuple(row[0] for row in rows), tuple((row[0], row[1]) for row in rows))
    return list(distinct.values())


def write(addresses: list[Address], path: Path) -> Path:
    path.write_text("".join("".join(f"{w}\t{y}\n" for w, y in each) + "\n" for each in addresses))
    return path


def output_of(*arguments: str | Path, given: str = "") -> str:
    command = [TAGLINE, *arguments, "--quiet", "--threads", "1"]
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def fields(pipeline: str) -> System:
    """From raw strings: an address is right only if its tokens are too."""

    def score(train: list[Address], test: list[Address], folder: Path) -> float:
        output_of("train", pipeline, "--train", write(train, folder / "train"), "-o", folder / "m")
        texts = "".join(" ".join(word for word, _ in each) + "\n" for each in test)
        blocks = output_of(
            "run", folder / "m", "--to", "conll", "--layers", "word,label", given=texts
        )
        found = [
            tuple(tuple(row.split("\t")) for row in block.splitlines() if "\t" in row)
            for block in blocks.strip().split("\n\n")
        ]
        return statistics.mean(a == b for a, b in zip(found, test, strict=True))

    return score


def ner(train: list[Address], test: list[Address], folder: Path) -> float:
    """On the given tokens, with each run of one label as a span."""
    data = "--train", write(train, folder / "train"), "--test", write(test, folder / "test")
    output_of("train", "ner", *data, "-o", folder / "m")
    return float(json.loads(output_of("eval", folder / "m", "--json"))["ner"]["sequence_accuracy"])


def crfsuite(train: list[Address], test: list[Address], folder: Path) -> float:
    """On the given tokens, with the features and settings that usaddress trains with."""
    import pycrfsuite
    import usaddress

    trainer = pycrfsuite.Trainer(verbose=False, params={"c1": 0.1, "c2": 0.01})
    for address in train:
        words, labels = zip(*address, strict=True)
        trainer.append(usaddress.tokens2features(words), labels)
    trainer.train(str(folder / "m"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(folder / "m"))
    return statistics.fmean(
        tagger.tag(usaddress.tokens2features([w for w, _ in each])) == [y for _, y in each]
        for each in test
    )


def cross_validate(system: System, addresses: list[Address], size: int, seed: int) -> float:
    shuffled = random.Random(seed).sample(addresses, len(addresses))
    scores = []
    for fold in range(FOLDS):
        rest = [each for i, each in enumerate(shuffled) if i % FOLDS != fold]
        train = random.Random(f"{seed} {fold}").sample(rest, size) if size else rest
        with tempfile.TemporaryDirectory() as folder:
            scores.append(system(train, shuffled[fold::FOLDS], Path(folder)))
    return 100 * statistics.mean(scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--systems", nargs="+", default=["fields", "ner", "crfsuite"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[50, 200, 0], help="0 is all")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1], help="each deals the folds")
    options = parser.parse_args()
    addresses = read(options.file)
    print(f"{len(addresses)} addresses; training sizes", *(n or "all" for n in options.sizes))
    for name in options.systems:
        system = {"ner": ner, "crfsuite": crfsuite}.get(name) or fields(name)
        means = (
            statistics.mean(cross_validate(system, addresses, size, seed) for seed in options.seeds)
            for size in options.sizes
        )
        print(f"{name:<24}", *(f"{mean:6.1f}" for mean in means), flush=True)


if __name__ == "__main__":
    main()
