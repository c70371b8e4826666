import os
import shutil
import tempfile
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tagline._options import FilePath


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole. A bad path fails at once."""
    target = Path(os.fsdecode(path)).resolve()
    if target.exists() and not target.is_file():
        with target.open("wb") as device:
            yield device
        return
    draft = target.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    try:
        with file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """If Python's exit removes it from under a daemon thread, the thread ends quietly."""
    folder = Path(tempfile.mkdtemp(prefix="tagline-"))
    at_exit = weakref.finalize(temporary_folder, shutil.rmtree, folder, ignore_errors=True)
    try:
        yield folder
    except Exception:
        if not at_exit.alive:
            raise SystemExit from None
        raise
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        at_exit.detach()
