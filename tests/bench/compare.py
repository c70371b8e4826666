"""Times tagline and its peers in turn on the same data, and prints a Markdown table.

tagline is timed as a whole process, file to file. A machine's speed drifts, so compare only the
figures of one run.
"""

import argparse
import filecmp
import itertools
import json
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from chart import ratio_chart
from entities import entity_f1, read_gold, read_predicted
from program import ROOT, TAGLINE, Run, corpus, execute

BENCHMARKS = ROOT / "build/tagline-benchmarks"
CLASSIC = ROOT / "pipelines/chunk-classic.yaml"
TEST_REPEATS = 20


def peer(*job: object) -> Run:
    run = execute(sys.executable, Path(__file__).with_name("peers.py"), *job)
    run.seconds = json.loads(run.output)["seconds"]
    return run


def tagline(*words: object, threads: int = 1) -> Callable[[], Run]:
    return lambda: execute(TAGLINE, *words, "--threads", threads, "--quiet")


def median(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[(len(runs) - 1) // 2]


def row(work: str, *figures: str) -> None:
    print(f"| {work} | {'; '.join(figures)} |", flush=True)


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.2f} MB"


class Bench:
    def __init__(self, scratch: Path, repeats: int) -> None:
        self.scratch = scratch
        self.repeats = repeats
        self.ratios: dict[str, float] = {}
        self.train_file = corpus("conll2000") / "train.txt"
        self.test_file = corpus("conll2000") / "test.txt"
        self.test_tokens = len(self.test_file.read_text().split()) // 3

    def in_turn(self, *jobs: Callable[[], Run], repeats: int = 0) -> list[Run]:
        """Each job's median run. They take turns, so that drift touches all alike."""
        rounds = [[job() for job in jobs] for _ in range(repeats or self.repeats)]
        return [median(list(runs)) for runs in zip(*rounds, strict=True)]

    def ratio(self, name: str, peer_seconds: float, our_seconds: float) -> str:
        self.ratios[name] = peer_seconds / our_seconds
        return f"**{self.ratios[name]:.1f} times**"

    def f1(self, model: Path) -> str:
        scores = json.loads(execute(TAGLINE, "eval", model, "--json").output)
        return f"F1 {100 * scores['chunk']['f1']:.2f}"

    def crfsuite(self, algorithm: str) -> Run:
        model = self.scratch / f"{algorithm}.crfsuite"
        tagged = self.scratch / "tagged.txt"
        training = peer("crfsuite_train", algorithm, self.train_file, model)
        peer("crfsuite_tag", model, self.test_file, 1, tagged)
        f1 = json.loads(execute(TAGLINE, "score", tagged, "--json").output)["f1"]
        row(
            f"train CRFsuite, `{algorithm}`",
            f"{training.seconds:.1f} s",
            f"{json.loads(training.output)['iterations']} passes",
            f"F1 {100 * f1:.2f}",
            f"peak {training.peak_megabytes:.0f} MB",
            f"model {megabytes(model)}",
        )
        return training

    def chunking(self) -> None:
        lbfgs = self.crfsuite("lbfgs")
        model = self.scratch / "classic.tagline"
        [ours] = self.in_turn(tagline("train", CLASSIC, "-o", model))
        perceptron, sgd = self.crfsuite("ap"), self.crfsuite("l2sgd")
        row(
            "train `chunk-classic.yaml`, online",
            f"{ours.seconds:.2f} s",
            self.f1(model),
            f"peak {ours.peak_megabytes:.0f} MB",
            f"model {megabytes(model)}",
        )
        peers = {"L-BFGS": lbfgs, "SGD": sgd, "perceptron": perceptron}
        for name, run in peers.items():
            work = f"online training against CRFsuite's {name}"
            row(work, self.ratio(work, run.seconds, ours.seconds))
        self.lbfgs_pass(lbfgs.seconds / json.loads(lbfgs.output)["iterations"])
        self.labelling(model)

    def lbfgs_pass(self, peer_seconds: float) -> None:
        def train(passes: int, threads: int) -> Callable[[], Run]:
            options = ("algorithm=lbfgs", "pairs=seen", "l2=1", f"passes={passes}")
            flags = [f"--set=stages.chunk_tags.{option}" for option in options]
            model = self.scratch / "lbfgs.tagline"
            return tagline("train", CLASSIC, "-o", model, *flags, threads=threads)

        runs = self.in_turn(train(10, 1), train(50, 1), train(10, 2), train(50, 2), repeats=3)
        one, two = ((long.seconds - short.seconds) / 40 for short, long in (runs[:2], runs[2:]))
        ratio = self.ratio("an L-BFGS iteration against CRFsuite's", peer_seconds, one)
        row(
            "one L-BFGS iteration",
            f"{one:.3f} s against CRFsuite's {peer_seconds:.3f} s, {ratio}",
            f"{one / two:.2f} times more on 2 threads",
        )

    def labelling(self, model: Path) -> None:
        data = self.scratch / "long.conll"
        data.write_text(self.test_file.read_text() * TEST_REPEATS)
        tokens = self.test_tokens * TEST_REPEATS
        outputs = [self.scratch / f"out{threads}.conll" for threads in (0, 1, 2)]
        peer_model = self.scratch / "lbfgs.crfsuite"
        theirs, ours = self.in_turn(
            lambda: peer("crfsuite_tag", peer_model, self.test_file, TEST_REPEATS, outputs[0]),
            tagline("run", model, data, "-o", outputs[1]),
        )
        ratio = self.ratio("labelling against CRFsuite", theirs.seconds, ours.seconds)
        row(
            "label with `chunk-classic.yaml`",
            f"{tokens / ours.seconds:,.0f} tokens/s against CRFsuite's "
            f"{tokens / theirs.seconds:,.0f}, {ratio}",
            f"peak {ours.peak_megabytes:.0f} MB",
        )
        self.threads(model, [data] * 5, 5 * tokens)

    def threads(self, model: Path, files: list[Path], tokens: int) -> None:
        """Two threads do the work once, and two processes of one thread do it twice."""
        outputs = [self.scratch / f"threads{n}.conll" for n in range(3)]
        alone, other, both = (
            tagline("run", model, *files, "-o", output, threads=count)
            for output, count in zip(outputs, (1, 1, 2), strict=True)
        )

        def together() -> Run:
            with ThreadPoolExecutor() as pool:
                runs = [pool.submit(job) for job in (alone, other)]
            first, second = (run.result() for run in runs)
            return first if first.seconds > second.seconds else second

        one, two, processes = self.in_turn(alone, both, together)
        row(
            f"the same on 2 threads, {tokens:,} tokens",
            f"{one.seconds / two.seconds:.2f} times 1 thread",
            f"{processes.seconds / 2 / two.seconds:.1%} of 2 processes",
            "same bytes" if filecmp.cmp(outputs[0], outputs[2], False) else "DIFFERENT BYTES",
        )

    def english(self) -> None:
        model = self.scratch / "english.tagline"
        training = tagline("train", ROOT / "pipelines/english.yaml", "-o", model, threads=2)()
        row("train `english.yaml`, 2 threads", f"{training.seconds:.1f} s", megabytes(model))

        mark = "# text = "
        lines = (corpus("uner-en-ewt") / "train.iob2").read_text().splitlines()
        sentences = [line.removeprefix(mark) for line in lines if line.startswith(mark)]
        text = self.scratch / "text.txt"
        documents = (" ".join(sentences[at : at + 10]) for at in range(0, len(sentences), 10))
        text.write_text("\n\n".join(documents) + "\n")
        output = self.scratch / "text.conll"
        spacy = peer("spacy_tag", text)
        [ours] = self.in_turn(tagline("run", model, text, "-o", output))
        tokens = sum(bool(line) for line in output.read_text().splitlines())
        ratio = self.ratio("raw text to entities against spaCy", spacy.seconds, ours.seconds)
        row(
            "raw text to POS, chunks and entities",
            f"{tokens / ours.seconds:,.0f} tokens/s against spaCy's "
            f"{tokens / spacy.seconds:,.0f}, {ratio}",
            f"peak {ours.peak_megabytes:.0f} MB against {spacy.peak_megabytes:.0f} MB",
        )
        self.threads(model, [text] * 25, 25 * tokens)
        self.entity_accuracy(model)
        text.write_text(sentences[0] + "\n")
        [start] = self.in_turn(tagline("run", model, text), repeats=21)
        row("start, load that model, label a sentence", f"{1000 * start.seconds:.1f} ms")

        # With its punctuation, such a sentence has 20 tokens on average.
        text.write_text("".join(f"{s}\n" for s in sentences if 16 <= len(s.split()) <= 20))
        flags = ("--benchmark_filter=sentence", "--benchmark_format=json")
        results = json.loads(execute(BENCHMARKS, model, text, *flags).output)["benchmarks"]
        plain, scored = (result["real_time"] for result in results)
        row(
            "a 20-token sentence through the library",
            f"{plain:.0f} µs",
            f"{scored:.0f} µs with scores",
        )

    def entity_accuracy(self, model: Path) -> None:
        """Both systems get the same raw text, and go through the same type mapping and scorer."""
        documents, gold = read_gold(corpus("uner-en-ewt") / "test.iob2")
        text = self.scratch / "test.txt"
        text.write_text("".join(f"{document}\n" for document in documents))
        ours, theirs = self.scratch / "ours.jsonl", self.scratch / "theirs.jsonl"
        tagline("run", model, text, "--from", "lines", "-o", ours)()
        peer("spacy_entities", text, theirs)
        our_f1, their_f1 = (100 * entity_f1(gold, read_predicted(path)) for path in (ours, theirs))
        row(
            "entities from the raw text of `uner-en-ewt`'s test split",
            f"F1 {our_f1:.2f} against spaCy's {their_f1:.2f}",
        )

    def recipes(self) -> None:
        jobs = [("chunk", "conll2000"), ("pos", "en-ewt"), ("pos", "hi-hdtb")]
        jobs += [("ner", name) for name in ("conll2002-es", "hi-ilner", "uner-en-ewt", "wnut17")]
        model = self.scratch / "recipe.tagline"
        for recipe, name in jobs:
            training = tagline("train", recipe, f"--set=data.main.corpus={name}", "-o", model)()
            scores = tagline("eval", model, "--json")().json()[recipe]
            measure = "f1" if "f1" in scores else "accuracy"
            row(
                f"`{recipe}` on `{name}`",
                f"{measure} {100 * scores[measure]:.2f}",
                f"trains in {training.seconds:.1f} s",
                megabytes(model),
            )

    def kernels(self) -> None:
        results = json.loads(execute(BENCHMARKS, "--benchmark_format=json").output)["benchmarks"]
        for kernel, sizes in itertools.groupby(results, lambda r: r["name"].split("/")[0]):
            times = (
                f"{1e9 / size['items_per_second']:.0f} ns at {size['name'].split('/')[1]} labels"
                for size in sizes
            )
            row(f"kernel `{kernel}`, a token", *times)

    def scaling(self) -> None:
        """Each copy of the corpus gets words of its own, so the features grow tenfold too."""
        rows = [line.split() for line in self.train_file.read_text().splitlines()]
        runs: list[Run] = []
        for copies in (1, 10):
            data = self.scratch / "copies.txt"
            with data.open("w") as out:
                for copy in range(copies):
                    out.writelines(f"{r[0]}~{copy} {r[1]} {r[2]}\n" if r else "\n" for r in rows)
            flags = (f"--set=data.main.train={data}", "--set=stages.chunk_tags.passes=5")
            runs += self.in_turn(
                tagline("train", CLASSIC, "-o", self.scratch / "m", *flags), repeats=3
            )
        row(
            "train on 10 times the data and words",
            f"{runs[1].seconds / runs[0].seconds:.1f} times the time",
            f"{runs[1].peak_megabytes / runs[0].peak_megabytes:.1f} times the memory",
        )


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        "chunking": Bench.chunking,
        "english": Bench.english,
        "recipes": Bench.recipes,
        "scaling": Bench.scaling,
        "kernels": Bench.kernels,
    }
    parser = argparse.ArgumentParser(prog="compare.py", description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each median")
    parser.add_argument("--chart", type=Path, help="also draw the ratios in this SVG file")
    arguments = parser.parse_args()
    print("| work (1 thread unless it says otherwise) | result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), arguments.repeats)
        for name in arguments.parts:
            parts[name](bench)
    if arguments.chart:
        arguments.chart.write_text(ratio_chart(bench.ratios))


if __name__ == "__main__":
    main()
