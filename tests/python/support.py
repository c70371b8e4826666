"""The command line, as the reference that the package must agree with, and things to give both."""

import json
import random
import subprocess
import sys
from pathlib import Path

import tagline

ROOT = Path(__file__).parents[2]
CORPUS = ROOT / "corpora/starter"
COMMAND = Path(sys.executable).with_name("tagline")
SENTENCE = "Maria Okafor flew to Lisbon."


def command(*arguments, stdin=None):
    done = subprocess.run([COMMAND, *arguments], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def complaint(*arguments):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, text=True)
    assert done.returncode == 1
    return done.stderr


def records(model_path, texts, *flags):
    """What the command line makes of each text."""
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    printed = command("run", model_path, "--from", "jsonl", *flags, stdin=lines)
    return [json.loads(line) for line in printed.split("\n")[:-1]]


def sentences(split):
    """Of the starter corpus: lists of (word, pos, chunk, ner)."""
    blocks = (CORPUS / f"{split}.txt").read_text().strip().split("\n\n")
    rows = [[tuple(line.split("\t")) for line in block.split("\n")] for block in blocks]
    return [sentence for sentence in rows if len(sentence[0]) == 4]


def feature_dicts(split):
    """Of the starter corpus: features in python-crfsuite's forms, and entity tags."""
    rows = sentences(split)
    features = [
        [
            {
                "bias": 1.0,
                "word": word,
                "tags": {"own": pos, "near": [row[1] for row in sentence[max(at - 1, 0) : at]]},
                "title": word.istitle(),
                "length": len(word) / 4 - 1,
            }
            for at, (word, pos, *_) in enumerate(sentence)
        ]
        for sentence in rows
    ]
    return features, [[row[3] for row in sentence] for sentence in rows]


def texts(tokens):
    """Documents of one to five sentences, the same each time, with at least so many tokens."""
    choices = [[row[0] for row in sentence] for sentence in sentences("test") + sentences("dev")]
    generator = random.Random(1)
    made = []
    while tokens > 0:
        words = sum(generator.choices(choices, k=generator.randint(1, 5)), [])
        made.append(" ".join(words))
        tokens -= len(words)
    return made


def entities(doc):
    return [(span.text, span.type) for span in doc.spans["ner"]]


def python(code, **options):
    """Starts another interpreter."""
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [sys.executable, "-c", code], stdout=pipe, stderr=pipe, text=True, **options
    )


def train_with_plugin(folder):
    """Builds a third party's plugin with the package's SDK, and trains a model that needs it."""
    library = folder / "plugins/has-digit.so"
    library.parent.mkdir()
    include = Path(tagline.__file__).with_name("include")
    source = ROOT / "sdk/examples/has_digit.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-I", include, source, "-o", library], check=True)
    overrides = {"stages.digit": {"use": "has-digit"}}
    path = folder / "digit.tagline"
    tagline.train(tagline.PIPELINES / "ner.yaml", path, overrides, plugin_paths=library.parent)
    return path, library
