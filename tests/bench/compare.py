"""Times tagline and its peers in turn on the same data, and prints a Markdown table.

tagline is timed as a whole process, file to file. A machine's speed drifts, so compare only the
figures of one run.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TAGLINE = ROOT / "build/bin/tagline"
CLASSIC = ROOT / "pipelines/chunk-classic.yaml"
TEST_REPEATS = 20


@dataclass
class Run:
    seconds: float
    peak_megabytes: float
    output: str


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


def peer(*job: object) -> Run:
    run = execute(sys.executable, Path(__file__).with_name("peers.py"), *job)
    run.seconds = json.loads(run.output)["seconds"]
    return run


def row(work: str, *figures: str) -> None:
    print(f"| {work} | {'; '.join(figures)} |", flush=True)


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.1f} MB"


class Bench:
    def __init__(self, corpora: Path, scratch: Path, repeats: int) -> None:
        self.corpora = corpora
        self.scratch = scratch
        self.repeats = repeats
        self.train_file = corpora / "conll2000/train.txt"
        self.test_file = corpora / "conll2000/test.txt"
        self.test_tokens = len(self.test_file.read_text().split()) // 3

    def tagline(self, *words: object, threads: int = 1, repeats: int = 0) -> Run:
        """The run with the median time."""
        command = (TAGLINE, *words, "--threads", threads, "--quiet")
        runs = [execute(*command) for _ in range(repeats or self.repeats)]
        middle = statistics.median_low(run.seconds for run in runs)
        return next(run for run in runs if run.seconds == middle)

    def f1(self, model: Path) -> str:
        scores = json.loads(execute(TAGLINE, "eval", model, "--json").output)
        return f"F1 {100 * scores['chunk']['f1']:.2f}"

    def crfsuite(self, algorithm: str) -> tuple[Run, Run]:
        model = self.scratch / f"{algorithm}.crfsuite"
        tagged = self.scratch / "tagged.txt"
        training = peer("crfsuite_train", algorithm, self.train_file, model)
        repeats = TEST_REPEATS if algorithm == "lbfgs" else 1
        tagging = peer("crfsuite_tag", model, self.test_file, repeats, tagged)
        f1 = json.loads(execute(TAGLINE, "score", tagged, "--json").output)["f1"]
        row(
            f"train, CRFsuite `{algorithm}`",
            f"{training.seconds:.1f} s",
            f"{json.loads(training.output)['iterations']} passes",
            f"F1 {100 * f1:.2f}",
            f"model {megabytes(model)}",
        )
        return training, tagging

    def chunking(self) -> None:
        lbfgs, tagging = self.crfsuite("lbfgs")
        model = self.scratch / "classic.tagline"
        ours = self.tagline("train", CLASSIC, "-o", model)
        row(
            "train `chunk-classic.yaml`",
            f"{ours.seconds:.2f} s",
            f"**{lbfgs.seconds / ours.seconds:.0f} times** CRFsuite's L-BFGS",
            self.f1(model),
            f"peak {ours.peak_megabytes:.0f} MB",
            f"model {megabytes(model)}",
        )
        self.labelling(model, tagging)
        self.lbfgs_pass(lbfgs.seconds / json.loads(lbfgs.output)["iterations"])
        for algorithm in ("ap", "l2sgd"):
            seconds = self.crfsuite(algorithm)[0].seconds
            row("train `chunk-classic.yaml`", f"{seconds / ours.seconds:.1f} times `{algorithm}`")

    def labelling(self, model: Path, tagging: Run) -> None:
        data = self.scratch / "long.conll"
        data.write_text(self.test_file.read_text() * TEST_REPEATS)
        tokens = self.test_tokens * TEST_REPEATS
        outputs = [self.scratch / f"out{threads}.conll" for threads in (1, 2)]
        one = self.tagline("run", model, data, "-o", outputs[0])
        two = self.tagline("run", model, data, "-o", outputs[1], threads=2)
        same = outputs[0].read_bytes() == outputs[1].read_bytes()
        row("label, CRFsuite", f"{tokens / tagging.seconds:,.0f} tokens/s")
        row(
            "label with `chunk-classic.yaml`",
            f"{tokens / one.seconds:,.0f} tokens/s",
            f"**{tagging.seconds / one.seconds:.1f} times** CRFsuite",
            f"peak {one.peak_megabytes:.0f} MB",
        )
        row(
            "the same on 2 threads",
            f"{one.seconds / two.seconds:.2f} times 1 thread",
            "same bytes" if same else "DIFFERENT BYTES",
        )

    def lbfgs_pass(self, peer_seconds: float) -> None:
        def train(passes: int, threads: int) -> float:
            options = ("algorithm=lbfgs", "pairs=seen", "l2=1", f"passes={passes}")
            flags = [f"--set=stages.chunk_tags.{option}" for option in options]
            model = self.scratch / "lbfgs.tagline"
            return self.tagline("train", CLASSIC, "-o", model, *flags, threads=threads).seconds

        one, two = ((train(40, threads) - train(10, threads)) / 30 for threads in (1, 2))
        row(
            "one L-BFGS iteration",
            f"{one:.3f} s",
            f"{peer_seconds / one:.1f} times CRFsuite's",
            f"{one / two:.2f} times more on 2 threads",
        )

    def english(self) -> None:
        model = self.scratch / "english.tagline"
        training = self.tagline(
            "train", ROOT / "pipelines/english.yaml", "-o", model, threads=2, repeats=1
        )
        row("train `english.yaml`, 2 threads", f"{training.seconds:.1f} s", megabytes(model))

        mark = "# text = "
        lines = (self.corpora / "uner-en-ewt/train.iob2").read_text().splitlines()
        sentences = [line.removeprefix(mark) for line in lines if line.startswith(mark)]
        text = self.scratch / "text.txt"
        documents = (" ".join(sentences[at : at + 10]) for at in range(0, len(sentences), 10))
        text.write_text("\n\n".join(documents) + "\n")
        output = self.scratch / "text.conll"
        spacy = peer("spacy_tag", text)
        ours = self.tagline("run", model, text, "-o", output)
        tokens = sum(bool(line) for line in output.read_text().splitlines())
        row("raw text, spaCy's tagger and NER", f"{tokens / spacy.seconds:,.0f} tokens/s")
        row(
            "raw text to POS, chunks and NER",
            f"{tokens / ours.seconds:,.0f} tokens/s",
            f"**{spacy.seconds / ours.seconds:.0f} times** spaCy",
            f"peak {ours.peak_megabytes:.0f} MB",
        )
        text.write_text(sentences[0] + "\n")
        start = self.tagline("run", model, text, repeats=21)
        row("start, load that model, label a sentence", f"{1000 * start.seconds:.1f} ms")

    def scaling(self) -> None:
        """Each copy of the corpus gets words of its own, so the features grow tenfold too."""
        rows = [line.split() for line in self.train_file.read_text().splitlines()]
        runs = []
        for copies in (1, 10):
            data = self.scratch / "copies.txt"
            with data.open("w") as out:
                for copy in range(copies):
                    out.writelines(f"{r[0]}~{copy} {r[1]} {r[2]}\n" if r else "\n" for r in rows)
            flags = (f"--set=data.main.train={data}", "--set=stages.chunk_tags.passes=5")
            runs.append(self.tagline("train", CLASSIC, "-o", self.scratch / "m", *flags, repeats=1))
        row(
            "train on 10 times the data and words",
            f"{runs[1].seconds / runs[0].seconds:.1f} times the time",
            f"{runs[1].peak_megabytes / runs[0].peak_megabytes:.1f} times the memory",
        )


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        "chunking": Bench.chunking,
        "english": Bench.english,
        "scaling": Bench.scaling,
    }
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="run this part; repeatable")
    parser.add_argument("--repeats", type=int, default=5, help="runs of tagline behind each median")
    arguments = parser.parse_args()
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    corpora = Path(os.environ.get("TAGLINE_CORPORA", cache / "tagline/corpora")).resolve()
    for name in ("conll2000", "uner-en-ewt"):
        if not (corpora / name).is_dir():
            sys.exit(f"{corpora / name} is missing; run 'tagline corpus fetch {name}'")
    print("| work (1 thread unless it says otherwise) | result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(corpora, Path(scratch), arguments.repeats)
        for name in arguments.only or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
