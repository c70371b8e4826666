"""The `tagline` command. It runs in this process, so that it can call plugins in Python."""

import os
import signal
import sys
import warnings

from tagline import _native
from tagline._plugins.finder import Finder


def main() -> None:
    # Ctrl-C ends the plain program at once. Python's handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout = sys.stderr  # what a plugin prints is no part of the results
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    sys.exit(_native.run_command_line([os.fsencode(word) for word in sys.argv[1:]], Finder()))


if __name__ == "__main__":
    main()
