#!/usr/bin/env python3
"""Exports English plain text from NLTK's data, and word vectors from a spaCy model."""

import argparse
import gzip
import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import spacy

PLAIN_TEXT = (
    "abc/*.txt",
    "europarl_raw/english/*.en",
    "gutenberg/*.txt",
    "inaugural/*.txt",
    "movie_reviews/*/*.txt",
    "reuters/t*/*",
    "state_union/*.txt",
    "webtext/*.txt",
)


def read_files(corpora: Path, pattern: str) -> Iterator[str]:
    paths = sorted(corpora.glob(pattern))
    if not paths:
        raise SystemExit(f"{corpora} has no {pattern}; name the folder that holds NLTK's corpora/")
    for path in paths:
        yield path.read_text(encoding="utf-8", errors="replace")


def passages(corpora: Path) -> Iterator[str]:
    """Words alone: no corpus's annotation is used."""
    for pattern in PLAIN_TEXT:
        for text in read_files(corpora, pattern):
            yield from html.unescape(text).split("\n\n")
    for text in read_files(corpora, "brown/c[a-r][0-9][0-9]"):
        yield from re.sub(r"/[^/\s]+(?=\s)", "", text).splitlines()
    for text in read_files(corpora, "framenet_v17/lu/*.xml"):
        yield from map(html.unescape, re.findall(r"<text>(.*?)</text>", text))
    for text in read_files(corpora, "twitter_samples/*.json"):
        yield from (html.unescape(json.loads(line)["text"]) for line in text.strip().split("\n"))


def export_text(corpora: Path, target: Path) -> None:
    distinct = dict.fromkeys(" ".join(passage.split()) for passage in passages(corpora))
    target.write_text("".join(f"{line}\n" for line in distinct if line), encoding="utf-8")


def export_vectors(model: str, target: Path) -> None:
    """Words that share a vector are written together, which gzip packs well."""
    vocabulary = spacy.load(model).vocab
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    words_of_row: dict[int, list[str]] = defaultdict(list)
    for word, row in rows.items():
        follows_lower_case = word != word.lower() and rows.get(word.lower()) == row
        if word.split() == [word] and word.isprintable() and not follows_lower_case:
            words_of_row[row].append(word)
    with gzip.open(target, "wt", compresslevel=4, encoding="utf-8") as out:
        for row, words in words_of_row.items():
            numbers = " ".join(f"{value:.3f}" for value in vocabulary.vectors.data[row])
            out.writelines(f"{word} {numbers}\n" for word in words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path, help="the folder that holds NLTK's corpora/")
    parser.add_argument("output", type=Path, help="the folder for text.txt and vectors.txt.gz")
    parser.add_argument("--model", default="en_core_web_md", help="an installed spaCy model")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    export_text(arguments.nltk_data / "corpora", arguments.output / "text.txt")
    export_vectors(arguments.model, arguments.output / "vectors.txt.gz")


if __name__ == "__main__":
    main()
