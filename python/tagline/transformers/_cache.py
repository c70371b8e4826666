"""What encoders have given for each window, so that none is encoded twice."""

import os
import sqlite3
import threading
from collections import OrderedDict
from contextlib import closing

from tagline._native import Error

FILE_VARIABLE = "TAGLINE_ENCODER_CACHE"
MAX_FILE_BYTES = 16 << 30


class MemoryCache:
    """Drops the least recently used. Any thread may use it."""

    def __init__(self) -> None:
        self._entries: OrderedDict[bytes, bytes] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: bytes) -> bytes | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def put(self, key: bytes, value: bytes, max_bytes: int) -> None:
        with self._lock:
            self._size += len(value) - len(self._entries.get(key, b""))
            self._entries[key] = value
            while self._size > max_bytes:
                self._size -= len(self._entries.popitem(last=False)[1])


class FileCache:
    """Outlives the process, and drops the oldest. Vectors reveal their text, so it is private."""

    def __init__(self, path: str, max_bytes: int = MAX_FILE_BYTES) -> None:
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
        self._path = path
        self._max_bytes = max_bytes
        with closing(self._connect()) as file, file:
            file.execute("CREATE TABLE IF NOT EXISTS windows (key BLOB UNIQUE, value BLOB)")

    def _connect(self) -> sqlite3.Connection:
        file = sqlite3.connect(self._path, timeout=600)
        file.execute("PRAGMA synchronous = NORMAL")
        return file

    def get(self, keys: list[bytes]) -> dict[bytes, bytes]:
        with closing(self._connect()) as file:
            query = "SELECT key, value FROM windows WHERE key = ?"
            return dict(row for key in keys for row in file.execute(query, (key,)))

    def put(self, entries: dict[bytes, bytes]) -> None:
        with closing(self._connect()) as file, file:
            file.executemany("INSERT OR IGNORE INTO windows VALUES (?, ?)", entries.items())
            oldest = "DELETE FROM windows WHERE rowid = (SELECT min(rowid) FROM windows)"
            while _bytes_in_use(file) > self._max_bytes and file.execute(oldest).rowcount:
                pass


def _bytes_in_use(file: sqlite3.Connection) -> int:
    pages, free, size = (
        file.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


# One for the process, as each fold and each variant of an experiment has a stage of its own.
memory = MemoryCache()


def file_cache() -> FileCache | None:
    path = os.environ.get(FILE_VARIABLE)
    try:
        return FileCache(path) if path else None
    except (OSError, sqlite3.Error) as error:
        raise Error(f"{FILE_VARIABLE} names {path}, which cannot be a cache: {error}") from None
