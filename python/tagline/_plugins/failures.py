"""A plugin's exception, as the text that the runner passes on."""

import os
import traceback

from tagline._native import Error

_OWN_FRAMES = os.path.dirname(__file__) + os.sep, "<frozen importlib."


def explain(error: BaseException) -> bytes:
    return describe(error).encode(errors="backslashreplace")


def describe(error: BaseException) -> str:
    """An Error is a message for the user. Anything else is a fault, so it has its traceback."""
    if isinstance(error, Error):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if not frame.filename.startswith(_OWN_FRAMES)
    ]
    lines = "".join(report.format()).rstrip()
    return f"{headline(error)}\n{lines}" if report.stack else lines


def headline(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".partition("\n")[0].removesuffix(": ")
