"""Which words an encoder reads together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Window(NamedTuple):
    """The encoder reads the words of `read`, and those of `kept` take their results from it."""

    read: range
    kept: range


def windows(sentences: Sequence[range], sizes: Sequence[int], room: int) -> Iterator[Window]:
    """Covers one document, whose words have `sizes` pieces, none more than a quarter of `room`.

    Neighbouring sentences share a window, as each is context for the others.
    """
    start = end = used = 0
    for sentence in sentences:
        size = sum(sizes[sentence.start : sentence.stop])
        if used and used + size > room:
            yield Window(range(start, end), range(start, end))
            used = 0
        if size > room:
            yield from _overlapping(sentence, sizes, room)
            continue
        start, end, used = start if used else sentence.start, sentence.stop, used + size
    if used:
        yield Window(range(start, end), range(start, end))


def _overlapping(words: range, sizes: Sequence[int], room: int) -> Iterator[Window]:
    """Each window keeps its middle, and reads up to an eighth of the room on either side."""

    def fitting(indices: range, pieces: int) -> int:
        for count, index in enumerate(indices):
            if (pieces := pieces - sizes[index]) < 0:
                return count
        return len(indices)

    margin, start = room // 8, words.start
    while start < words.stop:
        end = start + fitting(range(start, words.stop), room - 2 * margin)
        before = fitting(range(start - 1, words.start - 1, -1), margin)
        after = fitting(range(end, words.stop), margin)
        yield Window(range(start - before, end + after), range(start, end))
        start = end
