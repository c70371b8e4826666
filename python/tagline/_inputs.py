"""The forms that a document may come in, and their gathering into batches."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from tagline._crfsuite import Items

Tokenized = Sequence[str] | Sequence[Sequence[str]]
Attributes = Iterable[Mapping[str, Any] | Iterable[str]] | Items
Input = str | Tokenized | Attributes | Mapping[str, Tokenized | Attributes]
Columns = Mapping[str, Sequence[Sequence[str]] | Items]

# What a document costs beside its text, so that empty ones fill a batch too.
_OVERHEAD_CHARACTERS = 16
_CHARACTERS_OF_ATTRIBUTES = 50  # what a token's attributes count as

# Five words; three, and a stop; or the stop of a script without spaces.
_SENTENCE = re.compile(r"\S(\s+\S+){4}|\S\s+\S+\s+\S*\w[.!?।]$|\w\w[。！？]")


@dataclass
class Batch:
    """Documents of one form."""

    texts: list[str] = field(default_factory=list)
    columns: list[Columns] = field(default_factory=list)  # none if the texts are raw


def read_tokenized(document: Input) -> tuple[str, Columns]:
    """Its text, and a copy of each of its columns: a list of sentences, or of all attributes."""
    given: dict[str, Any] = dict(document) if isinstance(document, Mapping) else {"word": document}
    attributes = given.pop("attributes", None)
    if "word" not in given and attributes is None:
        raise TypeError("a dict of columns needs the tokens under 'word'")
    given = {name: _items(column) for name, column in given.items()}
    columns: dict[str, Any] = {name: _sentences(column) for name, column in given.items()}
    if attributes is not None and "word" in given:
        columns["attributes"] = _attributes_of(given["word"], attributes)
    elif attributes is not None:
        columns["attributes"] = Items(attributes)
        columns["word"] = [["_"] * len(columns["attributes"])]
    return " ".join(chain.from_iterable(columns["word"])), columns


def _attributes_of(words: list[Any], column: Any) -> Items:
    """The column is shaped as the words. A string is split as a line of a feature file is."""
    if isinstance(column, Items):
        items = column
    else:
        cells = _items(column)
        if words and not isinstance(words[0], str):
            cells = [cell for sentence in cells for cell in _cells(sentence)]
        separator = "\t" if any(isinstance(cell, str) and "\t" in cell for cell in cells) else None
        items = Items(cell.split(separator) if isinstance(cell, str) else cell for cell in cells)
    if len(items) != sum(1 if isinstance(each, str) else len(each) for each in words):
        raise ValueError("'attributes' needs a list or a dict for each word, shaped as 'word' is")
    return items


def _cells(sentence: Any) -> list[Any]:
    return sentence.items() if isinstance(sentence, Items) else _items(sentence)


def refuse_texts(document: object) -> list[Any]:
    """Returns the items, unless they are whole texts, each of which would be read as a word."""
    items = _items(document)
    texts = [item for item in items if isinstance(item, str)]
    # A word may hold a space or two, as in Vietnamese.
    sizes = [len(item.split()) for item in texts]
    if (sizes and min(sizes) > 1) or any(map(_SENTENCE.search, texts)):
        raise TypeError(
            "these look like texts, not the words of one sentence; label many texts with "
            "model.pipe(texts). If they are words, give them as one sentence in a list: [words]"
        )
    return items


def _sentences(column: Tokenized) -> list[list[str]]:
    items = _items(column)
    sentences = [items] if items and isinstance(items[0], str) else list(map(_items, items))
    for word in chain.from_iterable(sentences):
        if not isinstance(word, str):
            raise TypeError(f"expected each token as a str, not {type(word).__name__}")
    return sentences


def _items(sequence: object) -> list[Any]:
    if isinstance(sequence, str | bytes) or not isinstance(sequence, Iterable):
        found = type(sequence).__name__
        raise TypeError(f"expected a text, a list of words or a list of sentences; found {found}")
    return list(sequence)


def without_missing(documents: Iterable[Input]) -> Iterator[Input]:
    """Fails at a missing value, such as None or NaN, and names its row."""
    if isinstance(documents, str):
        raise TypeError("this takes many documents; for one text, call the model itself")
    if hasattr(documents, "columns"):  # it would give the columns' names
        raise TypeError("this takes a column of texts, such as table['text'], not a whole table")

    def checked(row: int, document: Input) -> Input:
        if isinstance(document, str | Iterable | Items):
            return document
        index = f" (index {documents.index[row]})" if hasattr(documents, "iloc") else ""
        raise TypeError(
            f"row {row}{index} is {reprlib.repr(document)}, where a text was expected; "
            "replace missing values first, as with .fillna('')"
        )

    return (each if type(each) is str else checked(row, each) for row, each in enumerate(documents))


def batches(documents: Iterable[Input], max_documents: int, characters: int) -> Iterator[Batch]:
    """If reading fails, the documents before the failure are still given."""
    batch, room = Batch(), characters
    try:
        for document in documents:
            text, columns = (
                (document, None) if isinstance(document, str) else read_tokenized(document)
            )
            if batch.texts and (columns is None) == bool(batch.columns):
                yield batch
                batch, room = Batch(), characters
            batch.texts.append(text)
            if columns is not None:
                batch.columns.append(columns)
                room -= len(columns.get("attributes", ())) * _CHARACTERS_OF_ATTRIBUTES
            room -= len(text) + _OVERHEAD_CHARACTERS
            if room <= 0 or len(batch.texts) == max_documents:
                yield batch
                batch, room = Batch(), characters
    except Exception:
        if batch.texts:
            yield batch
        raise
    if batch.texts:
        yield batch
