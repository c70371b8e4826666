#!/usr/bin/env python3
"""Makes a fast English entity model from openly licensed sources.

It needs: pip install 'tagline[transformers]' nltk
Run it again after an interruption, or with more text, and it keeps what the teacher has done.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

CORPUS = "uner-en-ewt"
ENCODER = "FacebookAI/roberta-base"


def tagline(*arguments: object) -> None:
    if status := subprocess.call([sys.executable, "-m", "tagline", *map(str, arguments)]):
        sys.exit(status)


def open_documents() -> Iterator[str]:
    """MASC is free for any use, and the State of the Union addresses are in the public domain."""
    import nltk

    for name in ("masc_tagged", "state_union"):
        try:
            getattr(nltk.corpus, name).ensure_loaded()
        except LookupError:
            nltk.download(name, raise_on_error=True)
    for file in nltk.corpus.masc_tagged.fileids():
        yield "\n".join(map(" ".join, nltk.corpus.masc_tagged.sents(file)))
    yield from map(nltk.corpus.state_union.raw, nltk.corpus.state_union.fileids())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="*", type=Path, help="text like that which you will label")
    parser.add_argument("--folder", type=Path, default="build-english", help="for all it writes")
    parser.add_argument("--tokens", type=int, default=500_000, help="for the teacher to label")
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    texts = arguments.text or [folder / "open-text.txt"]
    if not arguments.text:
        texts[0].write_text("\n\n".join(open_documents()), encoding="utf-8")

    tagline("corpus", "fetch", CORPUS)
    gold = f"--set=data.main.corpus={CORPUS}"
    teacher = folder / "teacher.tagline"
    if not teacher.exists():
        encoder = f"--set=stages.encoder.model={ENCODER}"
        tagline("train", "ner-transformer", gold, encoder, "-o", teacher)
    student = ["ner-student", gold, f"--set=stages.vectors.model={ENCODER}"]
    student.append("--set=stages.ner_tags.recall_bias=0")  # the teacher's labels have its own bias
    lessons = ["--text", *texts, "--tokens", arguments.tokens]
    tagline("distill", teacher, *student, *lessons, "-o", folder / "english.tagline")


if __name__ == "__main__":
    main()
