"""Loads `tagline serve` and FastAPI with wrk, on loopback, a sentence to a request.

It needs wrk, and a Python that has tagline, fastapi and uvicorn[standard].
"""

import argparse
import http.client
import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from program import TAGLINE, corpus, execute, tagline

SCRIPT = """
local requests, at = {}, 0
function init()
  for body in io.lines("%s") do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request() at = at %% #requests + 1 return requests[at] end
"""
BAD_BODIES = [b"", b"{", b"\xff\xfe", b'{"text": 3}', b"[" * 100_000, b"x" * 2_000_000]


class Load(NamedTuple):
    rate: float
    p99_ms: float
    requests: int
    failures: int


def load(script: Path, url: str, connections: int, seconds: int, pause_ms: int = 0) -> Load:
    if pause_ms:
        paced = script.with_name("paced.lua")
        paced.write_text(script.read_text() + f"function delay() return {pause_ms} end\n")
        script = paced
    flags = ("-t1", f"-c{connections}", f"-d{seconds}s", "--latency", "--timeout", "10s")
    printed = execute("wrk", *flags, "-s", script, url).output
    [rate], [requests] = (
        re.findall(p, printed) for p in (r"sec: +([\d.]+)\n", r"(\d+) requests in")
    )
    [(p99, unit)] = re.findall(r"99% +([\d.]+)(\w+)", printed)
    failures = re.findall(r"(?:connect|read|write|timeout|responses:) (\d+)", printed)
    milliseconds = float(p99) * {"us": 1e-3, "ms": 1, "s": 1e3}[unit]
    return Load(float(rate), milliseconds, int(requests), sum(map(int, failures)))


@contextmanager
def running(*command: object, model: Path) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [str(word) for word in (*command, "--port", port)]
    variables = {**os.environ, "MODEL": str(model)}
    with subprocess.Popen(words, env=variables, stderr=subprocess.DEVNULL) as process:
        try:
            time.sleep(4)
            yield process, port
        finally:
            process.terminate()


def throughput(model: Path, script: Path) -> None:
    uvicorn = (
        sys.executable,
        "-m",
        "uvicorn",
        "--app-dir",
        Path(__file__).parent,
        "--no-access-log",
    )
    with running(*uvicorn, "--workers", os.cpu_count(), "fastapi_peer:app", model=model) as (
        _,
        port,
    ):
        peers = {
            name: load(script, f"http://127.0.0.1:{port}{path}", 64, 10)
            for name, path in (("usual", "/v1/label"), ("tuned", "/tuned"))
        }
    with running(TAGLINE, "serve", model, model=model) as (_, port):
        url = f"http://127.0.0.1:{port}/v1/label"
        ours = load(script, url, 64, 10)
        half = load(script, url, round(ours.rate / 2 * 0.0105), 10, pause_ms=10)
    print(f"tagline: {ours.rate:,.0f} requests/s, p99 {ours.p99_ms:.1f} ms, {ours.failures} failed")
    print(f"at half that: {half.rate:,.0f} requests/s, p99 {half.p99_ms:.1f} ms")
    for name, peer in peers.items():
        print(
            f"FastAPI, {name}: {peer.rate:,.0f} requests/s, {peer.failures} failed;",
            f"{ours.rate / peer.rate:.1f} times",
        )


def endurance(model: Path, script: Path, seconds: int) -> None:
    live = Path(shutil.copy(model, model.with_name("live.tagline")))
    seen: Counter[str] = Counter()
    megabytes: list[float] = []
    with (
        running(TAGLINE, "serve", live, model=live) as (server, port),
        ThreadPoolExecutor(1) as pool,
    ):
        valid = pool.submit(load, script, f"http://127.0.0.1:{port}/v1/label", 64, seconds)
        slow: list[socket.socket] = []
        while not valid.done():
            second = len(megabytes)
            if second % 3 == 0:
                live.write_bytes(model.read_bytes()[: None if second % 9 else 1000])
                server.send_signal(signal.SIGHUP)
                seen["reloads" if second % 9 else "bad reloads"] += 1
            for _ in range(10):
                slow.append(socket.create_connection(("127.0.0.1", port)))
                slow[-1].sendall(
                    b"POST /v1/label HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"
                )
            while len(slow) > 120:
                with slow.pop(0) as old:
                    seen[f"slow, {old.recv(12)[-3:].decode()}"] += 1
            for body in BAD_BODIES:
                client = http.client.HTTPConnection("127.0.0.1", port)
                client.request("POST", "/v1/label", body)
                seen[f"bad, {client.getresponse().status}"] += 1
                client.close()
            time.sleep(1)
            status = Path(f"/proc/{server.pid}/status").read_text()
            megabytes.append(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) // 1000)
        for each in slow:
            each.close()
    print(
        f"{valid.result().requests:,} valid requests, {valid.result().failures} lost; {dict(seen)}"
    )
    fifth = len(megabytes) // 5
    print("most MB in each fifth:", [max(megabytes[i * fifth :][:fifth]) for i in range(5)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--endurance", type=int, metavar="SECONDS", help="in place of the comparison"
    )
    arguments = parser.parse_args()
    mark = "# text = "
    lines = (corpus("uner-en-ewt") / "test.iob2").read_text().splitlines()
    texts = [line.removeprefix(mark) for line in lines if line.startswith(mark)]
    random.Random(1).shuffle(texts)
    with tempfile.TemporaryDirectory() as name:
        model, bodies, script = (Path(name, each) for each in ("m.tagline", "bodies", "wrk.lua"))
        tagline("train", "ner", "--set", "data.main.corpus=uner-en-ewt", "-o", model, threads=2)
        bodies.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        script.write_text(SCRIPT % bodies)
        if arguments.endurance:
            endurance(model, script, arguments.endurance)
        else:
            throughput(model, script)


if __name__ == "__main__":
    main()
