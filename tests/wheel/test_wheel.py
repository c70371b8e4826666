"""The portable wheel, once scripts/test-wheel has installed it and made the Debian roots."""

import functools
import hashlib
import http.server
import os
import re
import shutil
import ssl
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import tagline

ROOT = Path(__file__).parents[2]
PACKAGE = Path(tagline.__file__).parent
WHEEL = Path(sys.executable).with_name("tagline")
NORMAL = ROOT / "build/bin/tagline"
SYSTEM = re.compile(r"/(ld-linux[^/]*|lib(c|dl|gcc_s|m|pthread|resolv|rt))\.so[^/]*$")
SENTENCE = "Gandhiji met Maria Okafor in Lisbon in 1931."


def attempt(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def run(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def in_root(suite, folder, script, prepare=""):
    """A command that runs `script` in /mnt, which is `folder`. The root itself stays as it is."""
    mounts = f"""cd "$0"; mount --bind "$1" mnt; mount -t proc proc proc; mount -t tmpfs tmp tmp
        {prepare}
        exec chroot . env -i PATH=/usr/bin HOME=/mnt sh -ec "cd /mnt; $2" """
    unshare = "unshare", "--mount", "--pid", "--fork"
    return *unshare, "sh", "-ec", mounts, ROOT / "build-roots" / suite, folder, script


@pytest.fixture(scope="module", params=["bookworm", "trixie"])
def bare(request, tmp_path_factory):
    """A root's name, and a folder whose `venv` has the wheel."""
    suite, folder = request.param, tmp_path_factory.mktemp(request.param)
    shutil.copytree(ROOT / "dist", folder / "dist")
    install = "python3 -m venv venv; venv/bin/pip install --no-index --find-links dist tagline"
    run(*in_root(suite, folder, install))
    return suite, folder


def test_the_readme_runs_with_python_alone(bare):
    packages = run(*in_root(*bare, "dpkg-query --show"))
    assert not re.search(r"^(gcc\s|cpp|lib(archive|boost|curl|fmt|hwy|icu|tbb))", packages, re.M)

    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    code = "".join(block for block in blocks if not re.search("sklearn|spacy|spark", block))
    outputs = "".join(re.findall(r"print\(.*\n((?:# .*\n)+)", code))
    assert outputs
    (bare[1] / "readme.py").write_text(code)
    assert run(*in_root(*bare, "venv/bin/python readme.py")) == re.sub(r"(?m)^# ", "", outputs)


@pytest.fixture(scope="module")
def https(tmp_path_factory):
    """Serves on loopback. Gives its certificate, and a catalogue with a corpus in each archive."""
    folder = tmp_path_factory.mktemp("https")
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    run("openssl", *request.split(), "-keyout", key, "-out", certificate)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    server = http.server.HTTPServer(("127.0.0.1", 0), handler)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)

    corpus = ROOT / "corpora/starter"
    checksum = hashlib.sha256((corpus / "dev.txt").read_bytes()).hexdigest()
    catalog = "served:\n  train: zip\n  files:\n"
    for kind in "zip", "gztar", "bztar", "xztar":
        name = Path(shutil.make_archive(folder / kind, kind, corpus)).name
        url = f"https://127.0.0.1:{server.server_port}/{name}"
        catalog += f"    {kind}: {{sha256: {checksum}, url: '{url}', member: dev.txt}}\n"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield certificate, catalog
    server.shutdown()


def fetch(bare, catalog, prepare, variables=""):
    (bare[1] / "catalog.yaml").write_text(catalog)
    variables += " TAGLINE_CATALOG=catalog.yaml TAGLINE_CORPORA=/tmp/corpora"
    return attempt(*in_root(*bare, f"{variables} venv/bin/tagline corpus fetch served", prepare))


@pytest.mark.parametrize(
    "bundle",
    [
        "etc/ssl/certs/ca-certificates.crt",
        "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
        "etc/ssl/ca-bundle.pem",
    ],
)
def test_downloads_trust_the_certificates_of_each_distribution(bare, https, bundle):
    certificate, catalog = https
    done = fetch(bare, catalog, f"mount -t tmpfs etc etc; install -D '{certificate}' {bundle}")
    assert done.returncode == 0, done.stderr


def test_downloads_trust_no_other_certificate_unless_told(bare, https):
    certificate, catalog = https
    assert "self-signed" in fetch(bare, catalog, "").stderr
    assert "install ca-certificates" in fetch(bare, catalog, "mount -t tmpfs etc etc").stderr
    done = fetch(bare, catalog, f"cp '{certificate}' tmp/own.pem", "SSL_CERT_FILE=/tmp/own.pem")
    assert done.returncode == 0, done.stderr


def test_runs_on_the_oldest_glibc_that_its_tag_allows(tmp_path):
    [glibc] = ROOT.glob("build-conda/*/sysroot/lib64")
    [python] = ROOT.glob(f"build-conda-python3.{sys.version_info.minor}/bin/python")
    shutil.copy(ROOT / "build-conda/lib/libgcc_s.so.1", tmp_path)
    (tmp_path / "tagline").symlink_to(PACKAGE)
    # Only this command's own mount namespace sees the old loader.
    script = """mount --bind "$0/ld-2.17.so" /lib64/ld-linux-x86-64.so.2
        LD_LIBRARY_PATH=$0:$PWD exec "$@" """
    old = functools.partial(run, "unshare", "--mount", "sh", "-ec", script, glibc, cwd=tmp_path)
    code = "import os, tagline; tagline.train('starter', 'm.tagline')"
    assert old(python, "-c", code + "; print(os.confstr('CS_GNU_LIBC_VERSION'))") == "glibc 2.17\n"
    assert "LOC" in old(PACKAGE / "bin/tagline", "run", "m.tagline", input=SENTENCE)


def test_names_no_folder_of_the_build():
    # The checkout may hold this environment, whose path is in Python's caches.
    files = [path for path in PACKAGE.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert [path for path in files if bytes(ROOT) + b"/" in path.read_bytes()] == []


def test_shares_no_symbol_with_libraries_that_others_have_loaded(tmp_path):
    """Even if they are the same ones and global, as PyTorch makes its own."""
    others = re.findall(r"=> (\S+)", run("ldd", NORMAL, ROOT / "build/lib/tagline/crf.so"))
    code = f"""import ctypes
for path in {others}: ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
import tagline
assert tagline.train("starter", "m.tagline")({SENTENCE!r}).spans["ner"]"""
    log = attempt(
        sys.executable, "-c", code, cwd=tmp_path, env=os.environ | {"LD_DEBUG": "bindings"}
    )
    assert log.returncode == 0
    bindings = re.findall(r"binding file (\S+) \S+ to (\S+) .*symbol `(.*)'", log.stderr)
    crossings = [
        (user, owner, symbol)
        for user, owner, symbol in bindings
        if user.startswith(str(PACKAGE)) != owner.startswith(str(PACKAGE))
    ]
    assert crossings
    assert [row for row in crossings if not SYSTEM.search(row[1]) and "Py" not in row[2]] == []


TEXTS = {
    "de": "Dr. Weber kam am 3. Mai nach Köln, Österreich und in die Elfenbeinküste.",
    "hi": "वह भारत से नेपाल और काठमांडू गई। फिर सो गई।",
    "ja": "私は東京からフランスへ行きました。",
    "km": "ខ្ញុំទៅប្រទេសកម្ពុជា។",
    "th": "ฉันไปประเทศไทยและกรุงเทพเมื่อวานนี้",
    "zh": "他说：“我明天去中国和法国。”",
}


@pytest.mark.parametrize("language", TEXTS)
def test_icu_gives_the_tokens_and_features_of_a_normal_build(language, tmp_path):
    (tmp_path / "p.yaml").write_text(f"""tagline: 1
language: {language}
stages:
  word: {{use: icu-tokenizer}}
  form: {{use: word-form}}
  places: {{use: gazetteer, cldr_places: place}}
""")

    def layers(program):
        run(program, "train", "p.yaml", "-o", "m.tagline", cwd=tmp_path)
        flags = "--layers", "word,form,places"
        return run(program, "run", "m.tagline", *flags, cwd=tmp_path, input=TEXTS[language])

    assert layers(WHEEL) == layers(NORMAL)


def test_trains_and_labels_as_a_normal_build_does(tmp_path):
    def scores(program):
        model, text = tmp_path / "m.tagline", ROOT / "corpora/starter/sample.txt"
        run(program, "train", "starter", "-o", model)
        return run(program, "run", model, text, "--to", "jsonl")

    assert scores(WHEEL) == scores(NORMAL)


def test_loads_plugins_that_were_built_on_a_normal_installation(tmp_path):
    """recall-crf brings the system's Highway, fmt and C++ runtime."""
    build, pipeline = ROOT / "build/examples", ROOT / "sdk/examples/pipeline.yaml"
    settings = f"-DCMAKE_PREFIX_PATH={ROOT / 'build'}", "-DCMAKE_BUILD_TYPE=Release"
    run("cmake", "-S", pipeline.parent, "-B", build, *settings)
    run("cmake", "--build", build)
    plugins = "--plugin-path", build / "plugins"
    run(WHEEL, "plugin", "check", build / "plugins/recall-crf.so")

    labelled = set()
    for program in NORMAL, WHEEL, PACKAGE / "bin/tagline":
        run(program, "train", pipeline, "-o", tmp_path / "m.tagline", *plugins)
        labelled.add(run(program, "run", tmp_path / "m.tagline", *plugins, input=SENTENCE))
    assert len(labelled) == 1

    train = functools.partial(
        tagline.train, pipeline, tmp_path / "m.tagline", plugin_paths=plugins[1]
    )
    assert "Lisbon" in [span.text for span in train()(SENTENCE).spans["ner"]]
    with pytest.raises(tagline.Error, match="ner_tags"):  # thrown and caught inside the plugin
        train({"stages.ner_tags.features": ["word[0"]})


def test_a_new_plugin_builds_by_the_printed_steps_or_says_what_is_missing():
    folder = ROOT / "build-manylinux/new-plugin"  # the same each time, for ccache
    shutil.rmtree(folder, ignore_errors=True)
    steps = run(WHEEL, "plugin", "new", "my-model", "--kind", "model", "-o", folder)
    printed = run("bash", "-ec", steps, env=os.environ | {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache"})
    assert "100% tests passed" in printed
    assert "accuracy" in printed

    done = attempt("cmake", "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON", folder / "build")
    assert done.returncode != 0
    assert "libhwy-dev" in done.stderr
