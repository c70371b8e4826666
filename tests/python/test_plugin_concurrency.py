"""Plugins in Python, among threads and processes."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import tagline
from support import SENTENCE, entities, python, texts
from test_concurrency import interrupted
from test_plugins import alone, with_feature

ENDING = """
import tagline

@tagline.word_feature("ending")
def ending(word, size=2):
    return [word[-size:]]
"""


@tagline.stage("reverse", writes="labels")
def reverse(batch):
    return [[word[::-1] for word in words] for words in batch.words]


def reversed_by(model):
    return model(["abc"]).labels["out"]


def test_threads_share_a_model(tmp_path):
    tagline.word_feature("initial")(lambda word: word[0])
    pipeline = with_feature("initial", **{"from": "back"})
    pipeline["stages"]["back"] = {"use": "reverse"}
    given = texts(30_000)
    expected = [doc.spans for doc in tagline.train(pipeline, tmp_path / "m", threads=1).pipe(given)]
    model = tagline.load(tmp_path / "m")
    with ThreadPoolExecutor(4) as pool:
        piped = [pool.submit(lambda: [doc.spans for doc in model.pipe(given)]) for _ in range(3)]
        assert [doc.spans for doc in pool.map(model, given)] == expected
        assert all(future.result() == expected for future in piped)


@pytest.fixture
def stuck_model():
    """Its feature knows the word "known", and another thread is waiting inside it."""
    entered, release = threading.Event(), threading.Event()

    @tagline.word_feature("waits")
    def waits(word):
        if word == "slow":
            entered.set()
            release.wait()

    model = alone("waits")
    model(["known"])
    waiting = threading.Thread(target=model, args=[["slow"]])
    waiting.start()
    entered.wait()
    yield model
    release.set()
    waiting.join()


def test_known_words_do_not_wait_for_new_ones(stuck_model):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(stuck_model, ["known"]).result(120).text == "known"


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_process_forked_while_a_feature_runs_can_use_it(stuck_model):
    child = multiprocessing.get_context("fork").Process(target=stuck_model, args=[["new"]])
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0


@pytest.mark.filterwarnings("ignore:.*use of fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_model_takes_its_plugins_to_other_processes(method, tmp_path):
    (tmp_path / "ending.py").write_text(ENDING)
    of_file = tagline.train(
        with_feature("ending"), tmp_path / "m", plugin_paths=tmp_path / "ending.py"
    )
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(reversed_by, [alone("reverse")]).get(120) == ["cba"]
        assert pool.apply_async(of_file, [SENTENCE]).get(120).spans == of_file(SENTENCE).spans


def test_a_scripts_own_plugin_reaches_a_spawned_process(tmp_path):
    (tmp_path / "script.py").write_text("""
import multiprocessing, tagline

@tagline.stage(writes="labels")
def shout(batch):
    return [[word.upper() for word in words] for words in batch.words]

if __name__ == "__main__":
    model = tagline.load({"stages": {"out": {"use": "shout"}}})
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply_async(model, [["hi"]]).get(120).labels["out"])
""")
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]) == b"['HI']\n"


def test_a_pickle_keeps_the_definition_that_its_model_had():
    tagline.stage("changing", writes="labels")(lambda batch: [["old"]])
    model = alone("changing")
    tagline.stage("changing", writes="labels")(lambda batch: [["new"]])
    pickled = pickle.dumps(model)
    assert pickle.loads(pickled)(["x"]).labels["out"] == ["old"]
    with python(f"import pickle; pickle.loads({pickled!r})") as child:
        assert "top level of a module" in child.communicate(timeout=120)[1]


def test_spacy_saves_and_loads_a_model_that_needs_a_plugin(tmp_path):
    import spacy

    paths = [str(tmp_path / "ending.py")]
    (tmp_path / "ending.py").write_text(ENDING)
    model = tagline.train(with_feature("ending"), tmp_path / "m", plugin_paths=paths)
    nlp = spacy.blank("en")
    nlp.add_pipe("tagline", config={"model": str(tmp_path / "m"), "plugin_paths": paths})
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "m").unlink()
    found = spacy.load(tmp_path / "saved")(SENTENCE).ents
    assert [(span.text, span.label_) for span in found] == entities(model(SENTENCE))


def test_spark_sends_plugins_to_its_executors(spark, tmp_path):
    from tagline.spark import annotate

    def twice(batch):
        return [[word * 2 for word in words] for words in batch.words]

    tagline.stage("local", writes="labels")(twice)
    file = tmp_path / "sent.py"
    file.write_text("import tagline\ntagline.stage('sent', writes='labels')(lambda b: b.words)")
    stages = {"a": {"use": "reverse"}, "b": {"use": "local"}, "c": {"use": "sent"}}
    tagline.train({"stages": stages}, tmp_path / "m", plugin_paths=file)
    df = spark.createDataFrame([(["ab"],)], "words array<string>")
    labelled = annotate(df, tmp_path / "m", "words", layers=list(stages), plugin_paths=file)
    file.unlink()
    [row] = labelled.collect()
    assert [row.a, row.b, row.c, row.error] == [["ba"], ["abab"], ["ab"], None]


def test_ctrl_c_stops_training_inside_a_slow_feature(tmp_path):
    code = f"""
import tagline, time
tagline.word_feature("slow")(lambda word: print(flush=True) or time.sleep(0.5))
tagline.train({with_feature("slow")}, "m")
"""
    assert interrupted(code, tmp_path).endswith("KeyboardInterrupt\n")


def test_python_exits_cleanly_while_daemon_threads_are_in_plugins():
    code = """
import itertools, threading, time, tagline
tagline.word_feature("feature")(lambda word: word[:2])
tagline.stage("stage", writes="labels")(lambda batch: time.sleep(0.001) or batch.words)
stages = {"a": {"use": "feature"}, "b": {"use": "stage"}}
model = tagline.load({"stages": stages}, layers=["a", "b"])
started = threading.Semaphore(0)
numbers = itertools.count()
def serve(size):
    while True:
        list(model.pipe([str(next(numbers)) for _ in range(50)] for _ in range(size)))
        if size > 1:
            started.release()
for size in 1, 1, 1000, 1000:
    threading.Thread(target=serve, args=[size], daemon=True).start()
for _ in range(2):
    started.acquire()
"""
    for _ in range(3):
        with python(code) as child:
            assert (child.communicate(timeout=120)[1], child.returncode) == ("", 0)
