import importlib.metadata
import re
import subprocess
import sys

import pytest

import tagline
from support import COMMAND, ROOT, command, python


def test_has_one_version():
    assert tagline.__version__ == importlib.metadata.version("tagline")
    assert tagline.__version__ in command("--version")


def test_the_command_ends_quietly_when_its_reader_does(model_path):
    script = 'yes It rains | "$0" run "$1" --from lines | head -n 1'
    arguments = COMMAND, model_path
    done = subprocess.run(["sh", "-c", script, *arguments], capture_output=True, text=True)
    assert (done.stdout.count("\n"), done.stderr) == (1, "")


@pytest.mark.parametrize(
    "modules", ["tagline, pyarrow, pandas, spacy", "spacy, pandas, pyarrow, tagline"]
)
def test_works_beside_other_native_packages_in_either_order(model_path, modules):
    use = f"tagline.load({str(model_path)!r})('to Lisbon').spans['ner']"
    imports = "\n".join(
        f"import {name}" + f"; spans = {use}" * (name == "tagline") for name in modules.split(", ")
    )
    code = f"{imports}\nprint(pyarrow.table(pandas.DataFrame(spans))['type'][0])"
    with python(code) as child:
        assert child.communicate() == ("LOC\n", "")


def test_stubs_match_the_module(tmp_path):
    # pybind11 gives each class a metaclass of its own, and a constructor that only raises.
    allowed = tmp_path / "allowed"
    allowed.write_text(r"tagline\._native\.(Document|Model|Options|Selection)(\.__init__)?")
    check = [sys.executable, "-m", "mypy.stubtest", "tagline._native", "--allowlist", allowed]
    settings = "--mypy-config-file", ROOT / "pyproject.toml"
    done = subprocess.run([*check, *settings], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


PYTHON_PAGES = [
    str(page.relative_to(ROOT))
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if "```python\n" in page.read_text()
]


@pytest.mark.parametrize("page", PYTHON_PAGES)
def test_the_manuals_examples_run(page, request, tmp_path, monkeypatch, capsys):
    """In order, as one program. A line that begins `# ` right below a print is what it prints."""
    if page == "docs/howto/spark.md":
        request.getfixturevalue("spark")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(COMMAND.parent), prepend=":")
    blocks = re.findall(r"^```(.*?)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert blocks
    names = {}
    for fence, block in blocks:
        if " file=" in fence:
            file = tmp_path / fence.partition(" file=")[2]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block)
        elif fence == "sh python":
            subprocess.run(["sh", "-ec", block], check=True)
        elif fence == "console python":
            script = "".join(re.findall(r"(?m)^\$ (.*\n)", block))
            printed = subprocess.check_output(["sh", "-ec", script], text=True)
            assert printed.startswith(re.sub(r"(?m)^\$ .*\n", "", block))
        elif fence == "python":
            exec(compile(block, page, "exec"), names)
            outputs = "".join(re.findall(r"print\(.*\n((?:# .*\n)+)", block))
            assert capsys.readouterr().out == re.sub(r"(?m)^# ", "", outputs)
