"""Measures `check --labels`, `select` and `--to redacted` with the `ner` recipe."""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path
from statistics import mean

from program import corpus, tagline

Sentence = list[list[str]]  # a word and its tag, for each token
SEEDS = (1, 2, 3)


def read(name: str, split: str) -> list[Sentence]:
    blocks = (corpus(name) / f"{split}.txt").read_text().strip().split("\n\n")
    return [[[row.split()[0], row.split()[-1]] for row in block.splitlines()] for block in blocks]


def write(sentences: list[Sentence], path: Path) -> Path:
    path.write_text("".join("".join(f"{w}\t{tag}\n" for w, tag in s) + "\n" for s in sentences))
    return path


def suspects(folder: Path, _split: str) -> None:
    for seed in SEEDS:
        sentences, draw = read("conll2002-es", "train"), random.Random(seed)
        rows = [row for sentence in sentences for row in [*sentence, ["", "O"]]]
        starts = [at for at, row in enumerate(rows) if row[1].startswith("B-")]
        spoilt = set(draw.sample(starts, round(0.04 * len(starts))))
        for start in sorted(spoilt):
            old = rows[start][1][2:]
            new = draw.choice([kind for kind in ("PER", "LOC", "ORG", "MISC") if kind != old])
            rows[start][1], at = f"B-{new}", start + 1
            while rows[at][1] == f"I-{old}":
                rows[at][1], at = f"I-{new}", at + 1
        data = write(sentences, folder / "spoilt.txt")
        run = tagline("check", "ner", "--train", data, "--labels", "--json", threads=2)
        found = sum(each["line"] - 1 in spoilt for each in run.json()["suspects"][: len(spoilt)])
        print(f"seed {seed}: {found} of the top {len(spoilt)} are spoilt, in {run.seconds:.1f} s")


def selection(folder: Path, split: str) -> None:
    test = write(read("conll2002-es", split), folder / "test.txt")
    model = folder / "model"

    def f1(sentences: list[Sentence]) -> float:
        tagline("train", "ner", "--train", write(sentences, folder / "train.txt"), "-o", model)
        return float(100 * tagline("eval", model, test, "--json").json()["ner"]["f1"])

    results = []
    for seed in SEEDS:
        sentences = read("conll2002-es", "train")
        drawn = random.Random(seed).sample(range(len(sentences)), len(sentences))
        start = [sentences[at] for at in drawn[:300]]
        pool = [sentences[at] for at in sorted(drawn[300:])]
        by_line, line = {}, 1
        for sentence in pool:
            by_line[line], line = sentence, line + len(sentence) + 1
        before = f1(start)
        flags = ("--columns", "word", "-n", 500, "--to", "jsonl")
        printed = tagline("select", model, write(pool, folder / "pool.txt"), *flags).output
        chosen = [by_line[json.loads(each)["meta"]["line"]] for each in printed.splitlines()]
        tokens, others = sum(map(len, chosen)), list[Sentence]()
        while sum(map(len, others)) < tokens:
            others.append(sentences[drawn[300 + len(others)]])
        results.append((before, f1(start + chosen), f1(start + others), tokens))
        print(
            "seed {}: {:.2f} before, {:.2f} selected, {:.2f} random, {} tokens".format(
                seed, *results[-1]
            )
        )
    print(
        "mean: {:.2f} before, {:.2f} selected, {:.2f} random, {:.0f} tokens".format(
            *map(mean, zip(*results, strict=True))
        )
    )


def hidden_words(words: list[str], redacted: str) -> list[bool]:
    """Whether each word is at least partly under a mask."""
    text, shown = " ".join(words), set[int]()
    pieces = re.split(r"\[[A-Za-z-]+\]", redacted)
    match = re.fullmatch("(.+?)".join(f"({re.escape(piece)})" for piece in pieces), text)
    if match is None:
        return [False] * len(words)
    for group in range(1, 2 * len(pieces), 2):
        shown.update(range(*match.span(group)))
    hidden, at = [], 0
    for word in words:
        hidden.append(not shown.issuperset(range(at, at + len(word))))
        at += len(word) + 1
    return hidden


def redaction(folder: Path, split: str) -> None:
    """A name is missed if any of its words is left whole."""
    for name in ("conll2002-es", "uner-en-ewt", "hi-ilner", "wnut17"):
        model = folder / "model"
        tagline("train", "ner", "--set", f"data.main.corpus={name}", "-o", model, threads=2)
        [source] = corpus(name).glob(f"{split}.*")
        columns = {"conll2002-es": "word,_,ner", "uner-en-ewt": "_,word,ner"}.get(name, "word,ner")
        printed = tagline("convert", source, "--columns", columns, "--to", "jsonl").output
        records = [json.loads(line) for line in printed.split("\n")[:-1]]
        for flags in (["--keep-mentions"], []):
            run = tagline(
                "run",
                model,
                source,
                "--columns",
                columns.replace("ner", "_"),
                "--to",
                "redacted",
                *flags,
            )
            missed: dict[bool, list[bool]] = {True: [], False: []}
            others: list[bool] = []
            for record, line in zip(records, run.output.split("\n")[:-1], strict=True):
                tokens = record["tokens"]
                left = dict(enumerate(hidden_words([token["word"] for token in tokens], line)))
                for span in record["spans"]["ner"]:
                    own = [at for at in left if span["start"] <= tokens[at]["start"] < span["end"]]
                    is_person = span["type"].upper() in ("PER", "PERSON", "NEP")
                    missed[is_person].append(not all([left.pop(at) for at in own]))
                others += left.values()
            print(
                f"{name} {'spans only' if flags else 'with mentions'}:",
                f"misses {100 * mean(missed[True]):.1f}% of people,",
                f"{100 * mean(missed[True] + missed[False]):.1f}% of all names;",
                f"hides {100 * mean(others):.2f}% of other words",
            )


def main() -> None:
    parts = {"suspects": suspects, "selection": selection, "redaction": redaction}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="run this part; repeatable")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.only or parts:
            parts[name](Path(folder), arguments.split)


if __name__ == "__main__":
    main()
