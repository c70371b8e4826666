"""Compares the recipes `nested` and `ner` on NEREL, whose splits are folders of brat."""

import argparse
import tempfile
from pathlib import Path

from program import tagline

# With just these, few spans lie inside others.
FEW_TYPES = {"PERSON", "ORGANIZATION", "CITY", "DATE"}


def spans_in(folder: Path) -> list[tuple[str, str]]:
    return sorted(
        (file.name, line.split("\t")[1])
        for file in folder.glob("*.ann")
        for line in file.read_text().split("\n")
        if line.startswith("T")
    )


def compare(corpus: Path, split: str, folder: Path) -> None:
    text = folder / "text.txt"
    text.write_text("\n\n".join(file.read_text() for file in sorted(corpus.glob("*/*.txt"))))
    for recipe in ("ner", "nested"):
        model = folder / recipe
        data = ("--train", corpus / "train", "--dev", corpus / "dev", "--language", "ru")
        training = tagline("train", recipe, *data, "-o", model).seconds
        scores = tagline("eval", model, corpus / split, "--raw", "--json").json()["ner"]
        depths = ", ".join(f"{100 * d['f1']:.1f} of {d['gold']}" for d in scores["depths"].values())
        labelling = min(tagline("run", model, text, "--to", "inline").seconds for _ in range(3))
        print(
            f"{recipe}: F1 {100 * scores['f1']:.2f} (by depth {depths}),",
            f"trains in {training:.0f} s,",
            f"labels in {labelling:.2f} s, {model.stat().st_size / 1e6:.0f} MB",
        )


def time_lengths(corpus: Path, folder: Path) -> None:
    words = tagline("convert", corpus / "train", "--to", "conll", "--layers", "word").output.split()
    file = folder / "words.conll"
    for length in (20, 2000, len(words)):
        sentences = (words[at : at + length] for at in range(0, len(words), length))
        file.write_text("".join("\n".join(each) + "\n\n" for each in sentences))
        seconds = min(tagline("run", folder / "nested", file).seconds for _ in range(3))
        print(f"sentences of {length} tokens: {seconds:.2f} s")


def keep_few_types(corpus: Path, copy: Path) -> None:
    for file in corpus.glob("*/*.ann"):
        own = copy / file.relative_to(corpus)
        own.parent.mkdir(parents=True, exist_ok=True)
        own.with_suffix(".txt").write_bytes(file.with_suffix(".txt").read_bytes())
        lines = (line for line in file.read_text().split("\n") if line.startswith("T"))
        own.write_text("".join(line + "\n" for line in lines if line.split()[1] in FEW_TYPES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of train, dev and test")
    parser.add_argument("--split", default="test")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        corpus, folder = arguments.corpus, Path(name)
        compare(corpus, arguments.split, folder)
        time_lengths(corpus, folder)
        print("with few types:")
        keep_few_types(corpus, folder / "few")
        compare(folder / "few", arguments.split, folder)
        tagline("convert", corpus / "train", "-o", folder / "all.jsonl")
        tagline("convert", folder / "all.jsonl", "--to", "brat", "-o", folder / "back")
        given, back = spans_in(corpus / "train"), spans_in(folder / "back")
        print(f"through JSONL: {len(back)} of {len(given)} spans; the same: {given == back}")


if __name__ == "__main__":
    main()
