import itertools
import os
import shutil
import signal
from pathlib import Path

import pyarrow as pa
import pyarrow.compute
import pyarrow.dataset
import pyarrow.json
import pytest
from pyspark import TaskContext
from pyspark.sql import functions

import tagline
from support import SENTENCE, command, texts, train_with_plugin
from tagline.spark import annotate

SPAN_PARTS = list(itertools.product(["chunk", "ner"], ["start", "end", "type"]))


@pytest.fixture(scope="module")
def million(spark, model_path, tmp_path_factory):
    """A DataFrame of a million tokens, and the command line's labels for it."""
    folder = tmp_path_factory.mktemp("million")
    given = texts(1_000_000)
    (folder / "lines").write_text("\n".join(given))
    command("run", model_path, folder / "lines", "--from", "lines", "-o", folder / "out.jsonl")
    printed = pyarrow.json.read_json(folder / "out.jsonl").flatten()
    expected = {
        "starts": flat(printed["tokens"], "start"),
        "pos": flat(printed["tokens"], "pos"),
        **{f"{layer} {key}": flat(printed[f"spans.{layer}"], key) for layer, key in SPAN_PARTS},
    }
    assert sum(expected["pos"][0]) >= 1_000_000
    table = pa.table({"id": range(len(given)), "text": given})
    pyarrow.dataset.write_dataset(
        table, folder / "table", format="parquet", max_rows_per_file=5000, max_rows_per_group=5000
    )
    return spark.read.parquet(str(folder / "table")), expected


def flat(lists, key=None):
    """The length of each list, and all their items or one field of them."""
    items = pyarrow.compute.list_flatten(lists)
    if key is not None:
        items = pyarrow.compute.struct_field(items, key)
    return pyarrow.compute.list_value_length(lists).to_pylist(), items.to_pylist()


def differences(labelled, expected):
    table = labelled.select("id", "tokens.start", "pos", "chunk", "ner").toArrow().sort_by("id")
    found = {
        "starts": flat(table["start"]),
        "pos": flat(table["pos"]),
        **{f"{layer} {key}": flat(table[layer], key) for layer, key in SPAN_PARTS},
    }
    return [name for name in expected if found[name] != expected[name]]


def test_labels_equal_the_command_lines(million, model_path):
    df, expected = million
    assert differences(annotate(df, model_path, "text"), expected) == []


def test_labels_equal_the_command_lines_when_an_executor_is_killed(
    spark, million, model_path, tmp_path
):
    application = spark.sparkContext.applicationId.encode()

    def kill_own_executor_once(batches):
        task = TaskContext.get()
        if task.attemptNumber() > 0:
            (tmp_path / "retried").touch()
        for number, batch in enumerate(batches):
            yield batch
            if (task.partitionId(), task.attemptNumber(), number) == (0, 0, 2):
                # This worker's parent is Spark's Python daemon, and its parent the executor.
                status = Path(f"/proc/{os.getppid()}/stat").read_text()
                executor = int(status.rpartition(")")[2].split()[1])
                assert application in Path(f"/proc/{executor}/cmdline").read_bytes()
                (tmp_path / "killed").write_text(str(executor))
                os.kill(executor, signal.SIGKILL)

    df, expected = million
    labelled = annotate(df, model_path, "text")
    assert differences(labelled.mapInArrow(kill_own_executor_once, labelled.schema), expected) == []
    assert (tmp_path / "retried").exists()
    assert not Path("/proc", (tmp_path / "killed").read_text()).exists()


def test_a_bad_row_gives_an_error_and_spares_the_rest(spark, model, model_path):
    rows = [(0, SENTENCE.encode()), (1, None), (2, b"caf\xe9"), (3, b""), (4, "😀 Lisbon".encode())]
    df = spark.createDataFrame(rows, "id int, raw binary").coalesce(1)
    df = df.withColumn("the.text", functions.col("raw").cast("string"))
    found = annotate(df, model_path, "the.text").drop("the.text").collect()
    assert [row.error for row in found] == [None, "is null", "is not valid UTF-8", None, None]
    assert [(row.id, row.raw) for row in found] == rows
    assert [row.tokens for row in found[1:4]] == [None, None, []]
    for row in found[0], found[4]:
        doc = model(row.raw.decode())
        assert (row.tokens, row.sentences) == (doc.tokens, doc.sentences)
        assert (row.pos, row.pos_scores) == (doc.labels["pos"], doc.scores["pos"])
        assert row.ner == doc.spans["ner"] != []


def test_takes_arrays_of_words(spark, model_path):
    rows = [(["to", "New York"],), (["a", ""],), (["a", None],), ([],)]
    df = spark.createDataFrame(rows, "tokens array<string>").coalesce(1)
    with pytest.raises(tagline.Error, match="two columns named 'tokens'"):
        annotate(df, model_path, "tokens")
    found = annotate(df, model_path, "tokens", prefix="my_", layers=["pos"])
    added = "tokens", "sentences", "pos", "pos_scores", "error"
    assert found.columns == ["tokens", *(f"my_{name}" for name in added)]
    assert found.select("my_tokens.text", "my_error").collect() == [
        (["to", "New York"], None),
        (None, "has an empty word"),
        (None, "has a null word"),
        ([], None),
    ]


def test_gives_ranked_values(spark, names_path):
    [row] = annotate(spark.sql("select 'Carlton' as name"), names_path, "name").collect()
    assert row.target == tagline.load(names_path)("Carlton").values["target"]


def test_sends_the_model_and_its_plugins_and_loads_them_once_a_process(spark, tmp_path):
    def count_copies(batches):
        for batch in batches:
            maps = Path("/proc/self/maps").read_text().splitlines()
            copies = len({line.split()[5] for line in maps if line.endswith("digit.so (deleted)")})
            yield batch.append_column("copies", pa.array([copies] * len(batch)))

    (tmp_path / "driver").mkdir()
    path, library = train_with_plugin(tmp_path / "driver")
    df = spark.range(8, numPartitions=8).selectExpr("concat('route ', id) as text")
    labelled = annotate(df, path, "text", plugin_paths=library).select("digit")
    shutil.rmtree(tmp_path / "driver")
    assert labelled.collect() == [(["no", "yes"],)] * 8
    counted = df.mapInArrow(count_copies, "text string, copies long")  # on the same workers
    assert max(row.copies for row in counted.collect()) == 1


def test_mistakes_fail_on_the_driver(spark, model_path):
    df = spark.range(1)
    with pytest.raises(tagline.Error, match="cast it to string"):
        annotate(df, model_path, "id")
    with pytest.raises(tagline.Error, match="one column named 'text' among id"):
        annotate(df, model_path, "text")


def test_the_inputs_own_columns_still_select_filter_and_join(spark, model_path):
    df = spark.createDataFrame([(1, SENTENCE), (2, "It rains.")], "id int, text string")
    labelled = annotate(df, model_path, "text")
    found = labelled.where(df.id == 1).select(df.id, df["text"], labelled.ner.type).collect()
    assert found == [(1, SENTENCE, ["PER", "LOC"])]
    other = spark.range(2)
    assert labelled.join(other, df.id == other.id).select(df.text).collect() == [(SENTENCE,)]


def test_finds_a_column_as_spark_does(spark, model_path):
    df = spark.sql("select 'It rains' as Body, 1 as n, 2 as n")
    found = annotate(df, model_path, "BODY", layers=["pos"])
    assert found.columns[:4] == ["Body", "n", "n", "tokens"]
    assert found.select("tokens.text").collect() == [(["It", "rains"],)]
    spark.conf.set("spark.sql.caseSensitive", "true")
    try:
        with pytest.raises(tagline.Error, match="one column named 'BODY'"):
            annotate(df, model_path, "BODY")
    finally:
        spark.conf.unset("spark.sql.caseSensitive")


def test_a_filter_on_the_labels_does_not_label_again(spark, model_path, capsys):
    df = spark.range(2).selectExpr("string(id) as text")
    annotate(df, model_path, "text").where("error is null").explain()
    assert capsys.readouterr().out.count("ArrowEvalPython") == 1
