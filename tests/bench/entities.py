"""Scores any system's entities on the raw text of a Universal NER file, by character offsets."""

import json
from pathlib import Path

Entity = tuple[int, int, int, str]  # document, start, end, type

SENTENCES_PER_DOCUMENT = 10
# Universal NER's types, and those of OntoNotes that fall under them. Others have no gold.
TYPES = {
    "PER": "PER",
    "PERSON": "PER",
    "ORG": "ORG",
    "LOC": "LOC",
    "GPE": "LOC",
    "FAC": "LOC",
}


def read_gold(path: Path) -> tuple[list[str], set[Entity]]:
    documents: list[str] = []
    entities: list[Entity] = []
    mark = "# text = "
    sentences = at = 0
    for line in path.read_text().splitlines():
        if line.startswith(mark):
            if sentences % SENTENCES_PER_DOCUMENT == 0:
                documents.append("")
            else:
                documents[-1] += " "
            sentences += 1
            at = len(documents[-1])
            documents[-1] += line.removeprefix(mark)
        elif line and not line.startswith("#"):
            _, word, tag = line.split("\t")[:3]
            start = documents[-1].index(word, at)
            at = start + len(word)
            if tag.startswith("I-"):
                start = entities.pop()[1]
            if tag != "O":
                entities.append((len(documents) - 1, start, at, tag[2:]))
    return documents, set(entities)


def read_predicted(jsonl: Path) -> set[Entity]:
    return {
        (document, span["start"], span["end"], TYPES[span["type"]])
        for document, line in enumerate(jsonl.read_text().splitlines())
        for span in json.loads(line)["spans"]["ner"]
        if span["type"] in TYPES
    }


def entity_f1(gold: set[Entity], predicted: set[Entity]) -> float:
    return 2 * len(gold & predicted) / (len(gold) + len(predicted))
