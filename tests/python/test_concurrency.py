import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import entities, python, texts

inherited = {}


def label_with_inherited_model(given):
    return [entities(doc) for doc in inherited.pop("model").pipe(given)]


def test_threads_share_a_model(model):
    given = texts(20_000)
    expected = [doc.spans for doc in model.pipe(given)]
    with ThreadPoolExecutor(4) as pool:
        piped = [pool.submit(lambda: [doc.spans for doc in model.pipe(given)]) for _ in range(3)]
        assert [doc.spans for doc in pool.map(model, given)] == expected
        assert all(future.result() == expected for future in piped)


def test_labelling_releases_the_interpreter_lock(model):
    text = " ".join(texts(100_000))
    labelled = []
    worker = threading.Thread(target=lambda: labelled.append(model(text)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so this thread runs again only once the worker gives way
    try:
        worker.start()
        assert not labelled
    finally:
        sys.setswitchinterval(interval)
        worker.join()
    assert labelled


@pytest.mark.filterwarnings("ignore:.*use of fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_models_and_documents_pass_between_processes(model, method):
    given = texts(500)
    with multiprocessing.get_context(method).Pool(2) as pool:
        docs = pool.map_async(model, given).get(120)
    assert [doc.spans for doc in docs] == [doc.spans for doc in model.pipe(given)]


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_forked_child_uses_a_model_whose_threads_have_just_worked(model):
    given = texts(30_000)
    inherited["model"] = model
    for _ in range(3):
        expected = [entities(doc) for doc in model.pipe(given)]
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(label_with_inherited_model, [given]).get(120) == expected


def interrupted(code, folder):
    """Presses Ctrl-C once the code has printed a line."""
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    with python(listen + code, cwd=folder) as child:
        try:
            assert child.stdout.readline()
            child.send_signal(signal.SIGINT)
            return child.communicate(timeout=120)[1]
        finally:
            child.kill()


def test_ctrl_c_stops_training_and_keeps_the_old_model(model_path, tmp_path):
    old = model_path.read_bytes()
    (tmp_path / "m").write_bytes(old)
    code = """
import tagline
tagline.train(tagline.PIPELINES / "ner.yaml", "m", {"stages.ner_tags.passes": 100000},
              progress=lambda now: now.done == 1 and print(flush=True))
"""
    assert interrupted(code, tmp_path).endswith("KeyboardInterrupt\n")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_ctrl_c_stops_pipe(model_path, tmp_path):
    code = f"""
import collections, itertools, tagline
docs = tagline.load({str(model_path)!r}).pipe(itertools.repeat("It rains."))
print(next(docs), flush=True)
collections.deque(docs, maxlen=0)
"""
    assert interrupted(code, tmp_path).endswith("KeyboardInterrupt\n")


DAEMON_WORK = {
    "labels": "model('It rains in Lisbon.')",
    "pipes": "list(model.pipe(['It rains in Lisbon.'] * 8000))",
    "loads": "tagline.load(path)",
    "evaluates": "model.evaluate()",
    "warns": "model.evaluate([{'text': f'Lisbon{next(numbers)}', 'spans': [(0, 3, 'LOC')]}])",
    "writes records": "model.evaluate(slow_records())",
    "trains": "train(lambda now: started.release())",
    "sleeps in progress": "train(lambda now: (started.release(), time.sleep(1000)))",
    "wakes in progress": "train(lambda now: [started.release() for _ in itertools.count()])",
}


@pytest.mark.parametrize("work", DAEMON_WORK)
def test_python_exits_cleanly_while_a_daemon_thread_works(model_path, tmp_path, work):
    code = f"""
import atexit, itertools, sys, threading, time, warnings
atexit.register(time.sleep, 0.1)  # the last to run, after temporary files have gone
import tagline
warnings.simplefilter("ignore")
path = {str(model_path)!r}
model = tagline.load(path)
numbers = itertools.count()
started = threading.Semaphore(0)
def train(progress):
    tagline.train("ner", "m", {{"stages.ner_tags.passes": 100000}}, progress=progress)
def slow_records():
    started.release()
    time.sleep(0.05)
    yield {{"text": "Lisbon", "spans": [(0, 6, "LOC")]}}
def serve():
    while True:
        {DAEMON_WORK[work]}
        started.release()
class Slow:  # so that the threads ask for the lock while Python exits
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
sys.slow = Slow()
for _ in range(2):
    threading.Thread(target=serve, daemon=True).start()
for _ in range(2):
    started.acquire()
sys.exit(3)
"""
    with python(code, cwd=tmp_path) as child:
        try:
            assert (child.communicate(timeout=120)[1], child.returncode) == ("", 3)
        finally:
            child.kill()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "kept",
    ["[model(text) for text in given[:2000]]", "list(islice(model.pipe(given), 0, None, 25))"],
)
def test_a_document_holds_only_itself(model_path, kept):
    code = f"""
import ctypes, tagline
from itertools import islice
class Heap(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]
mallinfo = ctypes.CDLL(None).mallinfo2
mallinfo.restype = Heap
def in_use():
    counts = mallinfo().counts
    return counts[4] + counts[7]  # in mapped and in ordinary blocks
model = tagline.load({str(model_path)!r}, threads=1)
given = ["Maria Okafor flew to Lisbon."] * 50_000
docs = {kept}
before, count = in_use(), len(docs)
del docs
print((before - in_use()) // count)
"""
    with python(code) as child:
        assert 100 < int(child.communicate(timeout=120)[0]) < 3000
