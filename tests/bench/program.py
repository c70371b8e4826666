"""Runs the built program, and finds the corpora."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TAGLINE = ROOT / "build/bin/tagline"


@dataclass
class Run:
    seconds: float
    peak_megabytes: float
    output: str

    def json(self) -> Any:
        return json.loads(self.output)


def execute(*command: object) -> Run:
    start = time.perf_counter()
    single_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    words = [str(word) for word in command]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=single_thread) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(words)}")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


def tagline(*words: object, threads: int = 1) -> Run:
    return execute(TAGLINE, *words, "--threads", threads, "--quiet")


def corpus(name: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    folder = Path(os.environ.get("TAGLINE_CORPORA", cache / "tagline/corpora")).resolve() / name
    if not folder.is_dir():
        sys.exit(f"{folder} is missing; run 'tagline corpus fetch {name}'")
    return folder
