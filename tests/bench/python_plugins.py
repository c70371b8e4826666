"""What a word feature in Python costs the recipe `ner`, in labelling and in training."""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FEATURE = '''
import tagline

@tagline.word_feature("ending")
def ending(word: str, size: int = 4) -> list[str]:
    """Gives every word an attribute, so that the tagger has the most to do."""
    return ["ending=" + word[-size:].lower()]
'''
WITH_FEATURE = [
    "--set",
    "stages.mine={use: ending}",
    "--set",
    'stages.ner_tags.features+=["mine[-1..1]"]',
]


def timed(*arguments: str | Path) -> tuple[float, float]:
    """The whole command's seconds on the clock, and of user CPU time."""
    start, used = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    command = [sys.executable, "-m", "tagline", *arguments, "--quiet"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - used


def compare(job: str, repeats: int, *commands: list[str | Path]) -> None:
    """Medians of runs taken in turn, since a machine's speed drifts."""
    runs = [[timed(*command) for command in commands] for _ in range(repeats)]
    for which, measure in enumerate(["clock", "user CPU"]):
        plain, mine = (statistics.median(run[i][which] for run in runs) for i in range(2))
        row = f"| {job} | {measure} | {plain:.2f} | {mine:.2f} | {mine / plain - 1:+.0%} |"
        print(row, flush=True)


def write_text(source: Path, path: Path, tokens: int) -> None:
    """The first lines of `source`. Repeating a short text would flatter the cache."""
    words: list[str] = []
    with source.open() as lines, path.open("w") as text:
        for line in lines:
            text.write(line)
            words += line.split()
            if len(words) >= tokens:
                break
    print(f"{len(words):,} words between spaces, {len(set(words)):,} of them distinct\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="plain text, a document a line")
    parser.add_argument("--corpus", default="uner-en-ewt", help="to train on")
    parser.add_argument("--tokens", type=int, default=1_000_000)
    parser.add_argument("--threads", nargs="+", default=["1", "2"])
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        text, plain, mine, code = (Path(folder, name) for name in ("text", "a", "b", "ending.py"))
        write_text(arguments.text, text, arguments.tokens)
        code.write_text(FEATURE)
        path: list[str | Path] = ["--plugin-path", code]
        print("| job | seconds of | `ner` | with the feature | change |\n|---|---|---|---|---|")
        train = ["train", "ner", "--set", f"data.main.corpus={arguments.corpus}", "--threads", "1"]
        compare(
            "train, 1 thread", 1, [*train, "-o", plain], [*train, "-o", mine, *path, *WITH_FEATURE]
        )
        for threads in arguments.threads:
            flags = [text, "--from", "lines", "--to", "conll", "--threads", threads]
            job = f"label, {threads} thread{'s' * (threads != '1')}"
            compare(job, arguments.repeats, ["run", plain, *flags], ["run", mine, *flags, *path])


if __name__ == "__main__":
    main()
