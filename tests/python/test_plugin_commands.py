"""Plugins in Python that come from files and installed packages, and the commands about them."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import tagline
from support import COMMAND, SENTENCE, command, complaint

PLAIN_PROGRAM = Path(tagline._native.__file__).with_name("bin") / "tagline"

FEATURES = '''
import tagline

@tagline.word_feature("respect")
def respect(word: str, suffix: str = "ji", a: int = 1, b: int = 2, c: int = 3) -> list[str]:
    """Marks words with a suffix of respect.

    Args:
        suffix (str): The ending
            to look for

    :param a: As Sphinx has it

    b : int
        As NumPy has it
    """
    print("looking at", word)
    if word == "bomb":
        raise ValueError("it went off")
    return ["honorific"] if word.endswith(suffix) else []
'''
PIPELINE = """
extends: ner
stages:
  mine: {use: respect}
  ner_tags: {features+: ["mine[0]"]}
"""
PATH = "--plugin-path", "features.py"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("features.py").write_text(FEATURES)
    Path("p.yaml").write_text(PIPELINE)
    Path("site").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)


def install(module, code, entry):
    """As pip would."""
    Path(f"site/{module}.py").write_text(code)
    record = Path(f"site/{module}-1.dist-info")
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[tagline.plugins]\n{entry}\n")


def run(*arguments, program=COMMAND, stdin=""):
    return subprocess.run([program, *arguments], input=stdin, capture_output=True, text=True)


def test_a_file_serves_the_command_and_python_alike():
    command("train", "p.yaml", "-o", "command.tagline", *PATH)
    model = tagline.train("p.yaml", "python.tagline", plugin_paths="features.py")
    assert Path("command.tagline").read_bytes() == Path("python.tagline").read_bytes()
    done = run("run", "command.tagline", "--to", "jsonl", *PATH, stdin=SENTENCE)
    assert "looking at Lisbon" in done.stderr
    assert json.loads(done.stdout)["spans"] == model(SENTENCE).to_dict()["spans"]


def test_the_command_shows_an_exceptions_traceback():
    command("train", "p.yaml", "-o", "m", *PATH)
    done = run("run", "m", *PATH, stdin="a bomb")
    assert done.returncode == 1
    assert "stage 'mine' (respect): ValueError: it went off\nTraceback" in done.stderr
    assert 'features.py", line 19, in respect\n' in done.stderr


def test_a_model_runs_no_code_that_it_is_not_given():
    Path("respect.py").write_text(FEATURES + "open('ran', 'w')")
    command("train", "p.yaml", "-o", "m", "--plugin-path", "respect.py")
    tagline.load("m", plugin_paths="respect.py")
    Path("ran").unlink()
    for flags in (), ("--plugin-path", "."):
        assert "'respect' (version 1.0), which is missing" in complaint("eval", "m", *flags)
    with pytest.raises(tagline.Error, match="plugin_paths"):
        tagline.load("m")
    assert not Path("ran").exists()


def test_the_plain_program_says_which_command_to_use():
    command("train", "p.yaml", "-o", "m", *PATH)
    for arguments in (
        ["eval", "m"],
        ["eval", "m", *PATH],
        ["train", "p.yaml", "-o", "other"],
        ["plugin", "check", "features.py"],
    ):
        done = run(*arguments, program=PLAIN_PROGRAM)
        assert done.returncode == 1
        assert "the 'tagline' command that pip installs" in done.stderr


def test_a_file_is_run_again_once_it_changes():
    code = "import tagline\ntagline.stage('edited', writes='labels')(lambda batch: [['{}']])"
    for label in "old", "new":
        Path("edited.py").write_text(code.format(label))
        model = tagline.load({"stages": {"a": {"use": "edited"}}}, plugin_paths=["edited.py"] * 2)
        assert model(["x"]).labels["a"] == [label]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import absent", "ModuleNotFoundError"),
        ("def (", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("", "defines no plugin"),
        (FEATURES, "two plugins are named 'respect'"),
    ],
)
def test_a_bad_file_is_explained(code, expected):
    Path("bad.py").write_text(code)
    message = complaint("plugin", "list", *PATH, "--plugin-path", "bad.py")
    assert expected in message
    assert "bad.py" in message


def test_describe_gives_the_signature_and_the_docstring():
    described = json.loads(command("plugin", "describe", "respect", "--json", *PATH))
    assert described["summary"] == "Marks words with a suffix of respect."
    options = described["options"]
    assert {name: (option["type"], option["help"]) for name, option in options.items()} == {
        "suffix": ("string", "The ending to look for"),
        "a": ("integer", "As Sphinx has it"),
        "b": ("integer", "As NumPy has it"),
        "c": ("integer", "C"),
        "from": ("string", "The labels layer to describe"),
    }
    assert options["suffix"]["default"] == "ji"


@pytest.mark.parametrize("entry", ["respect = good:respect", "several = good"])
def test_an_installed_plugin_is_found_by_its_entry_point(entry):
    install("good", FEATURES, entry)
    command("train", "p.yaml", "-o", "m")
    assert "f1" in command("eval", "m", "--json")


def test_an_installed_plugin_is_not_imported_for_those_who_do_not_use_it():
    install("good", FEATURES, "respect = good:respect")
    install("bad", "open('ran', 'w'); import absent", "broken = bad:plugin")
    command("train", "p.yaml", "-o", "m")
    command("eval", "m")
    assert "did you mean 'broken'" in complaint("check", "p.yaml", "--set", "stages.mine.use=brokn")
    assert not Path("ran").exists()

    listed = run("plugin", "list")
    assert (listed.returncode, "respect" in listed.stdout) == (0, True)
    assert "'broken' (bad:plugin) cannot be loaded: ModuleNotFoundError" in listed.stderr
    assert "Traceback" in complaint("check", "p.yaml", "--set", "stages.mine.use=broken")


def test_check_tries_each_plugin_of_a_file():
    Path("two.py").write_text("""
import tagline

@tagline.word_feature
def sound(word, size: int):
    return [word[:size]]

@tagline.stage(writes="labels")
def peeks(batch):
    return [[str(len(batch))] * len(words) for words in batch.words]
""")
    done = run("plugin", "check", "two.py", "--json", "--set", "size=2")
    verdicts = json.loads(done.stdout)
    assert verdicts["sound: two threads"]["passed"]
    assert [check for check in verdicts if not verdicts[check]["passed"]] == [
        "peeks: documents alone"
    ]
    assert done.returncode == 1


@pytest.mark.parametrize("kind", ["feature", "stage", "model"])
def test_a_new_project_passes_its_test_and_the_checks_and_its_pipeline_runs(kind):
    tomllib = pytest.importorskip("tomllib")
    command("plugin", "new", "new-one", "--language", "python", "--kind", kind, "-o", "new")
    tested = run("-m", "pytest", "-q", "new", program=sys.executable)
    assert tested.returncode == 0, tested.stdout
    project = tomllib.loads(Path("new/pyproject.toml").read_text())
    [module] = project["tool"]["setuptools"]["py-modules"]
    [(name, value)] = project["project"]["entry-points"]["tagline.plugins"].items()
    install(module, Path(f"new/{module}.py").read_text(), f"{name} = {value}")
    assert "ok    two threads" in command("plugin", "check", "new-one", "--time-limit", "300")
    command("train", "new/pipeline.yaml", "-o", "m")
    command("eval", "m")


def test_an_experiment_notices_a_change_in_a_plugins_code():
    Path("features.py").write_text(
        "import tagline, neighbour\n"
        "tagline.word_feature('respect')(lambda word: neighbour.describe(word))"
    )
    Path("neighbour.py").write_text("def describe(word): return word")
    Path("p.yaml").write_text(
        "tagline: 1\ndata: {main: {corpus: starter}}\nstages:\n  mine: {use: respect}\n"
        "  pos: {use: crf, learn: main.pos, features: ['mine[0]']}"
    )
    Path("e.yaml").write_text("tagline: 1\npipeline: p.yaml\nseeds: 1\n")
    command("experiment", "e.yaml", "-o", "first", "--cache", "cache", *PATH)
    again = "experiment", "first/lock.yaml", "--cache", "cache", *PATH
    same = run(*again, "-o", "same")
    assert (same.returncode, "checksum" in same.stderr) == (0, False)
    Path("neighbour.py").write_text("def describe(word): return 'constant'")
    changed = run(*again, "-o", "changed")
    assert "plugin respect checksum was" in changed.stderr
    assert changed.returncode == 1


def test_the_command_keeps_the_programs_exit_statuses():
    assert [run(word).returncode for word in ("--version", "nonsense")] == [0, 2]
    assert run("run", "absent").returncode == 1


def test_ctrl_c_ends_the_command_at_once_even_inside_a_plugin():
    Path("features.py").write_text(
        "import tagline, time\n"
        "tagline.word_feature('respect')(lambda word: print(flush=True) or time.sleep(1000))"
    )
    with subprocess.Popen(
        [COMMAND, "train", "p.yaml", "-o", "m", "--quiet", *PATH],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert (child.communicate(timeout=120)[1], child.returncode) == (b"", -signal.SIGINT)
