"""What `continue` keeps and learns, from the ner recipe's model of uner-en-ewt.

It needs the corpora uner-en-ewt and wnut17 in $TAGLINE_CORPORA.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

TAGLINE = Path(__file__).resolve().parents[2] / "build/bin/tagline"


def sentences(file: str, word: int) -> list[str]:
    """Each as lines of a word and the label in the next column."""
    found = [""]
    for line in (Path(os.environ["TAGLINE_CORPORA"]) / file).read_text().split("\n"):
        if not line.strip():
            found.append("")
        elif not line.startswith("# "):
            found[-1] += "\t".join(line.split("\t")[word : word + 2]) + "\n"
    return [sentence for sentence in found if sentence]


def saved(chosen: list[str], path: Path) -> Path:
    path.write_text("\n".join(chosen))
    return path


def tagline(*arguments: str | Path) -> str:
    command = [TAGLINE, *arguments, "--quiet", "--threads", "1"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def f1(model: Path, file: Path) -> str:
    scores = json.loads(tagline("eval", model, file, "--columns", "word,ner", "--json"))
    return f"{100 * scores['ner']['f1']:.1f}"


def measure(old: Path, folder: Path) -> None:
    model = folder / "new.tagline"
    train = ["train", "ner", "--train", str(folder / "new.txt"), "-o", str(model)]
    go_on = [*train, "--set", f"stages.ner_tags.continue={old}"]
    test = saved(sentences("uner-en-ewt/test.iob2", 1), folder / "test.txt")
    print("before: test", f1(old, test))
    dev = sentences("uner-en-ewt/dev.iob2", 1)
    for draw in range(5):
        new = saved(random.Random(draw).sample(dev, 200), folder / "new.txt")
        tagline(*go_on)
        print(f"draw {draw}: test", f1(model, test), "new", f1(old, new), "to", f1(model, new))

    test = saved(sentences("wnut17/test.conll", 0), folder / "test.txt")
    saved(sentences("wnut17/train.conll", 0)[:1000], folder / "new.txt")
    for name, command in (("alone", train), ("continued", go_on)):
        tagline(*command)
        print("wnut17,", name, f1(model, test))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        measure(parser.parse_args().model, Path(scratch))
