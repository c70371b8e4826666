import os
import sys
from pathlib import Path

import pytest

import tagline


@pytest.fixture(scope="session")
def model_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "starter.tagline"
    tagline.train(tagline.PIPELINES / "starter.yaml", path)
    return path


@pytest.fixture(scope="session")
def model(model_path):
    return tagline.load(model_path)


@pytest.fixture(scope="session")
def names_path(tmp_path_factory):
    """A model whose result is a layer of values."""
    path = tmp_path_factory.mktemp("names") / "names.tagline"
    overrides = {"data.names.corpus": "starter-names"}
    tagline.train(tagline.PIPELINES / "translit-en-zh.yaml", path, overrides)
    return path


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """A cluster of two executor processes, bound to loopback."""
    import pyspark
    from pyspark.sql import SparkSession

    home = Path(pyspark.__file__).parent
    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        SPARK_HOME=str(home),
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        SPARK_SCALA_VERSION="2.13",
    )
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.scheduler.minRegisteredResourcesRatio", "1")
        .config("spark.sql.execution.arrow.maxRecordsPerBatch", "1000")
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
        # Short jobs are over before Java's second compiler would pay.
        .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1")
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
        .getOrCreate()
    )
    yield session
    session.stop()
