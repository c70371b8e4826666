"""`tagline serve`, on loopback. TAGLINE_COMMAND may name another build, as one with sanitizers."""

import base64
import http.client
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import jsonschema
import openapi_spec_validator
import pytest

import tagline
from support import COMMAND, ROOT, SENTENCE, command, records

PROGRAM = os.environ.get("TAGLINE_COMMAND", COMMAND)
RECORD = json.dumps({"text": SENTENCE}).encode()
HEAD = b"POST /v1/label HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(RECORD)


class Server:
    def __init__(self, process):
        self.process = process
        self.port = int(re.search(r":(\d+)/$", self.await_log("serving"))[1])

    def await_log(self, start):
        return next(line for line in self.process.stderr if line.startswith(start))

    def ask(self, path, body=None, method=None, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as client:
            if isinstance(body, dict | list):
                body = json.dumps(body)
            client.request(method or ("GET" if body is None else "POST"), path, body, headers)
            return read(client.getresponse())

    def connect(self, start=b""):
        client = socket.create_connection(("127.0.0.1", self.port), timeout=20)
        client.sendall(start)
        return client


def read(response):
    response.body = response.read()
    is_json = response.getheader("Content-Type") == "application/json" and response.body
    response.json = json.loads(response.body) if is_json else None
    return response


def answer(client):
    response = http.client.HTTPResponse(client)
    response.begin()
    return read(response)


@contextmanager
def serving(model, *flags, **variables):
    words = [PROGRAM, "serve", model, "--port", "0", *flags]
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, text=True, env=os.environ | variables
    ) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
            log = process.stderr.read()
        assert process.wait() == 0, log
        assert "Okafor" not in log


@pytest.fixture(scope="module")
def server(model_path):
    with serving(model_path) as running:
        yield running


def test_gives_the_command_lines_records(server, model_path):
    texts = [SENTENCE, "", "Zoë 😀 left.\n\nBo came."]
    expected = records(model_path, texts)
    assert server.ask("/v1/label", [{"text": text} for text in texts]).json == expected
    assert server.ask("/v1/label", json.dumps({"id": 7, "text": SENTENCE}, indent=2)).json == {
        "id": 7,
        **expected[0],
    }
    assert server.ask("/v1/label", RECORD + b"\n" + RECORD).body.count(b"\n") == 2
    assert server.ask("/v1/label", []).json == []
    assert len(server.ask("/v1/label", [{"text": SENTENCE}] * 9000).json) == 9000


def test_requests_that_wait_together_get_their_own_answers(server):
    bodies = [json.dumps({"id": i, "text": f"{SENTENCE} {i}"}).encode() for i in range(200)]
    bodies[50], bodies[51], bodies[150] = (
        b'{"text": "a", "b": {}',
        b'{"text": "c"}}',
        b'{"text":"a"} {"text":"b"}',
    )
    done = {"from_name": "l", "value": {"start": 0, "end": 2, "labels": ["PER"]}}
    for at, results in ((100, [{"result": [done]}]), (101, [])):
        task = {"data": {"title": "Cy", "body": "Di went"}, "annotations": results}
        bodies[at] = json.dumps(task).encode()
    clients = [server.connect() for _ in bodies]
    for client, body in zip(clients, bodies, strict=True):
        client.sendall(HEAD.replace(b": %d" % len(RECORD), b": %d" % len(body)) + body)
    for client, body in zip(clients, bodies, strict=True):
        with client:
            together, alone = answer(client), server.ask("/v1/label", body)
        assert (together.status, together.body) == (alone.status, alone.body)


def test_its_description_is_true(server):
    description = server.ask("/openapi.json").json
    openapi_spec_validator.validate(description)
    routes = re.findall(r'"(/[\w./]*)"', (ROOT / "core/server/routes.cpp").read_text())
    assert set(description["paths"]) == set(routes)

    def check(response, declared):
        schema = declared["content"][response.getheader("Content-Type").split(";")[0]]["schema"]
        value = response.body.decode() if response.json is None else response.json
        jsonschema.validate(value, {**schema, "components": description["components"]})

    for path, methods in description["paths"].items():
        [(method, operation)] = methods.items()
        content = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
        response = server.ask(path, content.get("example"), method.upper())
        assert response.status == 200, path
        check(response, operation["responses"]["200"])
        refused = server.ask(path, method="DELETE")
        assert refused.status == 405 and method.upper() in refused.getheader("Allow")
        check(refused, description["components"]["responses"]["Error"])


@pytest.mark.parametrize("path", ["/v1/label", "/v1/explain", "/predict"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"\xff\xfe",
        b'{"text": 3}',
        b"7",
        b"[" * 99_999,
        b'{"text": "\0"}',
        b'{"a":' * 99_999,
    ],
    ids=range(8),
)
def test_a_bad_body_is_named(server, path, body):
    response = server.ask(path, body)
    assert response.status == 400
    assert "--malformed" not in response.json["error"]


def test_speaks_to_label_studio(server):
    configuration = """<View><Labels name="who" toName="doc">
        <Label value="Person" predicted_values="X, PER"/>
        <Label value="loc"/></Labels><View><Text name="doc" value="$body"/></View></View>"""
    request = {"tasks": [{"data": {"body": "😀 " + SENTENCE}}], "label_config": configuration}
    [prediction] = server.ask("/predict", request).json["results"]
    assert prediction["model_version"] == server.ask("/setup", {}).json["model_version"]
    assert {(each["from_name"], each["to_name"]) for each in prediction["result"]} == {
        ("who", "doc")
    }
    assert prediction["result"][-1]["value"] == {
        "start": 23,
        "end": 29,
        "text": "Lisbon",
        "labels": ["loc"],
    }
    assert ["Person"] in [each["value"]["labels"] for each in prediction["result"]]
    for bad in (
        "<View>",
        "<View/>",
        "<a>" * 4000,
        "<a>" * 99_999,
        configuration.replace("who", "w" * 300),
    ):
        assert server.ask("/predict", {**request, "label_config": bad}).status == 400


def test_refuses_other_sites(server):
    for host in ("localhost", "LOCALHOST:1", "[::1]:80", "127.0.0.2"):
        assert server.ask("/health", Host=host).status == 200
    for host in ("example.org", "localhost.example.org", "127.0.0.1.example.org", ""):
        assert server.ask("/health", Host=host).status == 403
    assert server.ask("/v1/label", RECORD, Origin=f"http://127.0.0.1:{server.port}").status == 200
    for origin in ("https://example.org", "null", "http://127.0.0.1:1"):
        assert server.ask("/v1/label", RECORD, Origin=origin).status == 403


def test_another_address_needs_a_token(model_path):
    variables = os.environ | {"TAGLINE_TOKEN": ""}
    done = subprocess.run(
        [PROGRAM, "serve", model_path, "--host", "0.0.0.0"],
        capture_output=True,
        text=True,
        env=variables,
        timeout=20,
    )
    assert done.returncode == 1 and "TAGLINE_TOKEN" in done.stderr

    with serving(model_path, TAGLINE_TOKEN="s3:cret") as server:
        basic = "Basic " + base64.b64encode(b"me:s3:cret").decode()
        for given in ("Bearer s3:cret", basic):
            assert (
                server.ask("/v1/label", RECORD, Authorization=given, Host="ner.example").status
                == 200
            )
        for given in ("", "Bearer ", "Bearer s3", "Bearer s3:crets3:cret", "Basic !", "s3:cret"):
            assert server.ask("/v1/label", RECORD, Authorization=given).status == 401
        assert [server.ask(path).status for path in ("/health", "/metrics", "/")] == [200, 401, 401]


def test_keeps_to_its_limits(model_path):
    with serving(
        model_path, "--max-body", "99", "--timeout", "1", "--max-connections", "8"
    ) as server:
        assert server.ask("/v1/label", b"x" * 3_000_000).status == 413
        assert server.ask("/v1/label", iter([b"x" * 60] * 2)).status == 413
        assert server.ask("/v1/label", iter([RECORD[:9], RECORD[9:]])).status == 200
        assert server.ask("/health", Cookie="x" * 20_000).status == 431
        with server.connect(b"hello\r\n\r\n") as client:
            assert answer(client).status == 400
        slow = [server.connect(HEAD[: 9 if i % 2 else None]) for i in range(8)]
        assert server.ask("/health").status == 503
        for client in slow:
            with client:
                assert answer(client).status in (408, 503)
        time.sleep(0.2)
        assert 'status="408"' in server.ask("/metrics").body.decode()


def test_answers_requests_that_come_together_or_wait(server):
    with server.connect(
        (HEAD + RECORD) * 2 + b"HEAD / HTTP/1.0\r\nHost: localhost\r\n\r\n"
    ) as client:
        printed = client.makefile("rb").read()
    assert printed.count(b" 200 OK") == 3 and printed.endswith(b"\r\n\r\n")
    with server.connect(HEAD[:-2] + b"Expect: 100-continue\r\n\r\n") as client:
        assert client.recv(99).startswith(b"HTTP/1.1 100")
        client.sendall(RECORD)
        assert answer(client).status == 200


def test_a_reload_drops_nothing_and_survives_a_bad_model(model_path, tmp_path):
    live = shutil.copy(model_path, tmp_path / "live.tagline")
    with serving(live) as server, ThreadPoolExecutor(1) as pool:
        statuses, is_over = [], []

        def keep_asking():
            while not is_over:
                statuses.append(server.ask("/v1/label", RECORD).status)

        asking = pool.submit(keep_asking)
        try:
            live.write_bytes(b"half a model")
            server.process.send_signal(signal.SIGHUP)
            server.await_log("keeping the old model")
            assert "chunk" in server.ask("/v1/label", RECORD).json["spans"]
            live.unlink()
            tagline.train("ner", live)
            server.process.send_signal(signal.SIGHUP)
            server.await_log("reloaded")
            assert list(server.ask("/v1/label", RECORD).json["spans"]) == ["ner"]
        finally:
            is_over.append(True)
        asking.result()
        assert set(statuses) == {200}


def test_stopping_finishes_what_is_in_hand(model_path):
    with serving(model_path) as server, server.connect(HEAD) as busy, server.connect() as idle:
        server.process.terminate()
        server.await_log("finishing")
        assert idle.recv(1) == b""
        busy.sendall(RECORD)
        response = answer(busy)
        assert (response.json["text"], response.getheader("Connection")) == (SENTENCE, "close")
        server.process.wait(20)


def test_a_slow_plugin_in_python_is_timed_out(tmp_path):
    plugin = tmp_path / "slow.py"
    plugin.write_text(
        "import time, tagline\n@tagline.word_feature('slow')\ndef slow(word: str) -> list[str]:\n"
        "    '''Waits.'''\n    time.sleep(2 * (word == 'wait'))\n    return [word]\n"
    )
    pipeline = tmp_path / "p.yaml"
    pipeline.write_text("stages: {word: {use: icu-tokenizer}, slow: {use: slow}}")
    if PROGRAM != COMMAND:
        pytest.skip("only the package's command has plugins in Python")
    with serving(pipeline, "--plugin-path", plugin, "--layers", "slow", "--timeout", "1") as server:
        assert server.ask("/v1/label", {"text": "go"}).json["tokens"][0]["slow"] == {"go": 1}
        assert server.ask("/v1/label", {"text": "wait"}).status == 503


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    browsers = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=next(browsers))
        opened = browser.new_page()
        faults = []
        opened.on("pageerror", faults.append)
        yield opened
        browser.close()
    assert faults == []


def test_the_page_works_by_keyboard(server, page):
    address = f"http://127.0.0.1:{server.port}/"
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(address)
    page.wait_for_selector("textarea:focus")  # autofocus comes after the load
    page.keyboard.type(SENTENCE + "\n\n😀 <img src=x onerror=alert(1)> It rains.")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector("mark")
    assert re.sub(r"\s+", " ", page.inner_text("mark")).startswith("Maria NNP Okafor NNP PER ")
    assert page.locator("img").count() == 0

    for key in ("Tab", "Tab", "Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    page.wait_for_selector("#detail h2:has-text('Maria Okafor: PER')")
    evidence = server.ask("/v1/explain", {"text": page.input_value("textarea")}).json["evidence"]
    assert evidence["ner"][0]["feature"] in page.inner_text("#detail")
    assert all(url.startswith(address) for url in fetched)


def test_the_page_of_errors_can_be_filtered(model_path, page, tmp_path):
    path = tmp_path / "errors.html"
    command("eval", model_path, "--errors", "-o", path)
    errors = json.loads(command("eval", model_path, "--errors", "--json"))["chunk"]["errors"]
    page.goto(path.as_uri())
    page.get_by_label("layer").select_option("chunk")
    page.get_by_label("kind").select_option("wrong boundary")
    expected = sum(error["kind"] == "wrong_boundary" for error in errors)
    assert 0 < page.locator("li:not([hidden])").count() == expected
