"""Trains the recipe `ud` on treebanks, and scores it with the CoNLL 2018 shared task's script.

It needs the package udtools, and for --udpipe also ufal.udpipe, which trains for ten minutes.
"""

import argparse
import io
import tempfile
import textwrap
import time
from pathlib import Path

from program import corpus as find_corpus
from program import tagline
from udtools import udeval

TREEBANKS = ["tr-imst", "hu-szeged", "ru-taiga", "vi-vtb"]


def text_of(conllu: str) -> str:
    """Laid out as the shared task's input was: paragraphs, wrapped at 80 characters."""
    paragraphs: list[list[str]] = [[]]
    for line in conllu.split("\n"):
        if line.startswith(("# newpar", "# newdoc")):
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append(line.removeprefix("# text = "))
    wrapper = textwrap.TextWrapper(80, break_long_words=False, break_on_hyphens=False)
    return "".join(wrapper.fill(" ".join(each)) + "\n\n" for each in paragraphs if each)


def official_scores(gold: str, system: str) -> dict[str, float]:
    def load(conllu: str) -> object:
        # The script insists on a tree.
        rows = [line.split("\t") for line in conllu.split("\n")]
        for row in rows:
            if row[0].isdigit():
                row[6:9] = [str(int(row[0]) - 1), "dep", "_"]
        return udeval.load_conllu(io.StringIO("\n".join(map("\t".join, rows))), "", {})

    return {name: 100 * each.f1 for name, each in udeval.evaluate(load(gold), load(system)).items()}


def measure(corpus: Path, split: str, folder: Path) -> str:
    model, text, test = folder / "model", folder / "text.txt", corpus / f"{split}.conllu"
    gold = test.read_text()
    text.write_text(text_of(gold))
    seconds = tagline("train", "ud", "--train", corpus / "train.conllu", "-o", model).seconds
    from_text = official_scores(gold, tagline("run", model, text, "--to", "conllu").output)
    from_words = official_scores(gold, tagline("run", model, test, "--to", "conllu").output)
    own = tagline("eval", model, test, "--json").json()["conll18"]
    for name, scores in own.items():
        if abs(100 * scores["f1"] - from_words[name]) > 1e-4:
            raise SystemExit(f"{corpus.name}: tagline eval and the script differ on {name}")
    figures = [from_text[name] for name in ("Words", "Sentences")]
    figures += [from_words[name] for name in ("UPOS", "XPOS", "UFeats", "AllTags", "Lemmas")]
    cells = [f"{figure:.2f}" for figure in figures]
    size = model.stat().st_size / 1e6
    return " | ".join([corpus.name, *cells, f"{seconds:.1f} s", f"{size:.1f} MB"])


def time_udpipe(corpus: Path, folder: Path) -> None:
    from ufal import udpipe

    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText((corpus / "train.conllu").read_text())
    sentences, sentence = udpipe.Sentences(), udpipe.Sentence()
    while reader.nextSentence(sentence):
        sentences.append(sentence)
        sentence = udpipe.Sentence()
    start = time.perf_counter()
    usual, none = udpipe.Trainer.DEFAULT, udpipe.Trainer.NONE
    peer = folder / "udpipe"
    peer.write_bytes(
        udpipe.Trainer.train(
            "morphodita_parsito", sentences, udpipe.Sentences(), usual, usual, none
        )
    )
    theirs = time.perf_counter() - start
    model = folder / "model"
    ours = tagline("train", "ud", "--train", corpus / "train.conllu", "-o", model).seconds
    print(f"training: UDPipe {theirs:.1f} s, tagline {ours:.2f} s, {theirs / ours:.0f} times")

    # Unseen text, once, so that no cache helps; with the loading of the model.
    text = folder / "text.txt"
    text.write_text("".join(text_of((corpus / f"{s}.conllu").read_text()) for s in ("dev", "test")))

    def label() -> float:
        start = time.perf_counter()
        loaded = udpipe.Model.load(str(peer))
        pipeline = udpipe.Pipeline(loaded, "tokenize", usual, udpipe.Pipeline.NONE, "conllu")
        pipeline.process(text.read_text())
        return time.perf_counter() - start

    theirs = min(label() for _ in range(5))
    ours = min(tagline("run", model, text, "--to", "conllu").seconds for _ in range(5))
    print(f"labelling: UDPipe {theirs:.2f} s, tagline {ours:.3f} s, {theirs / ours:.1f} times")


def time_types(corpus: Path, folder: Path) -> None:
    """The same 5,000 tokens, with their entities dealt out among more and more types."""
    rows = [line.split() for line in (corpus / "train.txt").read_text().split("\n")[:5150]]
    for count in (10, 30, 90):
        lines, entities = [], 0
        for row in rows:
            entities += bool(row) and row[-1].startswith("B")
            tag = "O" if not row or row[-1] == "O" else f"{row[-1][0]}-T{entities % count}"
            lines.append(f"{row[0]} {tag}\n" if row else "\n")
        (folder / "types.txt").write_text("".join(lines))
        arguments = ("train", "ner", "--train", folder / "types.txt", "-o", folder / "model")
        print(f"{count} types: {min(tagline(*arguments).seconds for _ in range(3)):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="*", default=TREEBANKS)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--udpipe", action="store_true", help="time UDPipe 1 on hu-szeged")
    parser.add_argument("--types", action="store_true", help="time `ner` on many types of entity")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(
            "treebank | words | sentences | UPOS | XPOS | UFeats | AllTags | lemmas | time | size"
        )
        for name in arguments.treebanks:
            print(measure(find_corpus(name), arguments.split, Path(folder)), flush=True)
        if arguments.types:
            time_types(find_corpus("conll2002-es"), Path(folder))
        if arguments.udpipe:
            time_udpipe(find_corpus("hu-szeged"), Path(folder))


if __name__ == "__main__":
    main()
