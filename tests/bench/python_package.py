"""Times the installed Python package beside its own command line, or on a local Spark cluster."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tagline

PROGRAM = Path(tagline.__file__).parent / "bin/tagline"
CORPUS = tagline.PIPELINES.with_name("corpora") / "starter"
REPEATS = 3


def write_sentences(path: Path, tokens: int) -> None:
    """A sentence a line: short documents are where Python's cost for each one shows most."""
    rows = (CORPUS / "train.txt").read_text().replace("-DOCSTART-\n\n", "").strip().split("\n\n")
    lines = [" ".join(row.split("\t")[0] for row in block.split("\n")) + "\n" for block in rows]
    path.write_text("".join(lines) * round(tokens / sum(len(line.split()) for line in lines)))


def seconds(*jobs: Callable[[], object]) -> list[float]:
    """Medians of runs taken in turn, since a machine's speed drifts."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(REPEATS):
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def compare_pipe(model: Path, text: Path, tokens: int, threads: int, scores: bool) -> None:
    output = "jsonl" if scores else "conll"  # only the first shows scores, so works them out

    def command() -> None:
        flags = ["--from", "lines", "--to", output, "--threads", str(threads), "--quiet"]
        subprocess.run([PROGRAM, "run", model, text, *flags], stdout=subprocess.DEVNULL, check=True)

    def pipe(*attributes: str) -> None:
        with text.open() as lines:
            for doc in tagline.load(model, scores=scores, threads=threads).pipe(lines):
                for name in attributes:
                    getattr(doc, name)

    base, bare, full = seconds(command, pipe, lambda: pipe("tokens", "labels", "spans"))
    setting = f"{threads} | `{scores}` | `--to {output}`: {tokens / base:,.0f}"
    print(f"| {setting} | {base / bare:.0%} | {base / full:.0%} |", flush=True)


def time_spark(model: Path, text: Path, tokens: int, executors: int) -> None:
    import pyspark

    from tagline.spark import annotate

    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_SCALA_VERSION="2.13",
    )
    builder = pyspark.sql.SparkSession.builder.master(f"local-cluster[{executors},1,1024]")
    builder.config("spark.scheduler.minRegisteredResourcesRatio", "1")
    with builder.config("spark.ui.enabled", "false").getOrCreate() as spark:
        df = spark.read.text(str(text)).repartition(executors).cache()
        job = annotate(df, model, "value").write.format("noop").mode("append").save
        job()
        print("The cluster is warm.", flush=True)
        [taken] = seconds(job)
    print(f"{tokens / taken:,.0f} tokens a second on {executors} executors of one core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="by default, the starter pipeline's")
    parser.add_argument("--tokens", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--spark", type=int, metavar="EXECUTORS")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        model, text = arguments.model or Path(folder, "model"), Path(folder, "text")
        if arguments.model is None:
            tagline.train(tagline.PIPELINES / "starter.yaml", model)
        write_sentences(text, arguments.tokens)
        with text.open() as lines:
            tokens = sum(len(doc.tokens) for doc in tagline.load(model, layers="word").pipe(lines))
        if arguments.spark:
            time_spark(model, text, tokens, arguments.spark)
            return
        print("| threads | `scores` | command line, tokens a second | `pipe` | reading all |")
        print("|---|---|---|---|---|")
        for threads in arguments.threads:
            for scores in True, False:
                compare_pipe(model, text, tokens, threads, scores)


if __name__ == "__main__":
    main()
