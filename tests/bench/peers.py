"""Runs one job of a peer in a process of its own, and prints its figures as JSON.

Only the peer's own call is timed: CRFsuite's features are built before the clock starts.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import pycrfsuite

Sentence = list[list[str]]
Figures = dict[str, float]

WORD, POS, CHUNK = 0, 1, 2
# The templates of pipelines/chunk-classic.yaml, each as a column and its offsets.
TEMPLATES = [
    *((WORD, (offset,)) for offset in range(-2, 3)),
    (WORD, (-1, 0)),
    (WORD, (0, 1)),
    *((POS, (offset,)) for offset in range(-2, 3)),
    *((POS, (offset, offset + 1)) for offset in range(-2, 2)),
    *((POS, (offset, offset + 1, offset + 2)) for offset in range(-2, 1)),
]
SETTINGS: dict[str, dict[str, float]] = {
    "lbfgs": {"c2": 1.0},
    "ap": {"max_iterations": 20},
    "l2sgd": {"max_iterations": 30},
}


def read_sentences(path: str) -> list[Sentence]:
    blocks = Path(path).read_text().strip().split("\n\n")
    return [[line.split() for line in block.splitlines()] for block in blocks]


def features(sentence: Sentence) -> pycrfsuite.ItemSequence:
    return pycrfsuite.ItemSequence(
        [
            [
                f"{number}=" + "|".join(sentence[at + offset][column] for offset in offsets)
                for number, (column, offsets) in enumerate(TEMPLATES)
                if at + offsets[0] >= 0 and at + offsets[-1] < len(sentence)
            ]
            for at in range(len(sentence))
        ]
    )


def crfsuite_train(algorithm: str, data: str, model: str) -> Figures:
    trainer = pycrfsuite.Trainer(algorithm, SETTINGS[algorithm], verbose=False)
    for sentence in read_sentences(data):
        trainer.append(features(sentence), [token[CHUNK] for token in sentence])
    start = time.perf_counter()
    trainer.train(model)
    return {"seconds": time.perf_counter() - start, "iterations": len(trainer.logparser.iterations)}


def crfsuite_tag(model: str, data: str, repeats: str, output: str) -> Figures:
    sentences = read_sentences(data)
    items = [features(sentence) for sentence in sentences]
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    start = time.perf_counter()
    for _ in range(int(repeats)):
        predictions = [tagger.tag(sequence) for sequence in items]
    seconds = time.perf_counter() - start
    with Path(output).open("w") as out:
        for sentence, tags in zip(sentences, predictions, strict=True):
            for token, tag in zip(sentence, tags, strict=True):
                print(token[WORD], token[CHUNK], tag, file=out)
            print(file=out)
    return {"seconds": seconds}


def load_spacy() -> Any:
    import spacy

    return spacy.load("en_core_web_sm", exclude=["parser", "lemmatizer", "attribute_ruler"])


def spacy_tag(text: str) -> Figures:
    nlp = load_spacy()
    documents = Path(text).read_text().strip().split("\n\n")
    start = time.perf_counter()
    for _ in nlp.pipe(documents):
        pass
    return {"seconds": time.perf_counter() - start}


def spacy_entities(text: str, output: str) -> Figures:
    """Labels a document a line, and writes the entities as tagline's JSONL has them."""
    nlp = load_spacy()
    start = time.perf_counter()
    with Path(output).open("w") as out:
        for doc in nlp.pipe(Path(text).read_text().splitlines()):
            spans = [{"start": e.start_char, "end": e.end_char, "type": e.label_} for e in doc.ents]
            print(json.dumps({"spans": {"ner": spans}}), file=out)
    return {"seconds": time.perf_counter() - start}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
