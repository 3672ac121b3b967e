"""A scan through a Spark Connect server, from a client that has no JVM."""

import json
import socket
import subprocess
import sys

import pytest

from support import lakes
from support.processes import DEADLINE, free_ports, running, wait_for
from support.submitting import SPARK_SUBMIT, delta_jar_list, spark_environment, write_properties

pytestmark = [pytest.mark.extended, pytest.mark.spark]

# Delta leaves these in any session that writes a table.
SET_BY_DELTA = {
    "spark.databricks.delta.lastCommitVersionInSession",
    "spark.sql.parquet.fieldId.read.enabled",
    "spark.sql.parquet.fieldId.write.enabled",
}
# In a process of its own, since PySpark cannot hold a classic session and a remote one at once.
CLIENT = """
import json, sys
from pathlib import Path
from pyspark.sql import SparkSession
import lakesift
from lakesift.spark.writing import totals

address, lake, out = sys.argv[1:]
spark = SparkSession.builder.remote(address).getOrCreate()
before = spark.conf.getAll
lakesift.scan(lake, out, spark=spark)
Path(lake, "gone.txt").unlink()
Path(lake, "a.txt").write_bytes(Path(lake, "b.txt").read_bytes())
totals.DRIVER_ROWS = 0
second = lakesift.scan(lake, out, spark=spark)
print(json.dumps({
    "second": [second.files_scanned, second.files_unchanged, second.files_removed],
    "counts": [second.tier_counts, second.fail_on_counts["new-sensitive"]],
    "changed": sorted(dict(spark.conf.getAll.items() ^ before.items())),
    "views": [row.viewName for row in spark.sql("SHOW VIEWS").collect()],
}))
"""


def test_scans_leave_the_remote_session_running_and_unchanged(tmp_path):
    files = {"a.txt": lakes.CLEAN, "b.txt": lakes.SENSITIVE, "gone.txt": lakes.PERSONAL}
    lake, out = lakes.write_lake(tmp_path / "lake", files), tmp_path / "out"
    (port,) = free_ports(1)
    serving = {
        "spark.jars": delta_jar_list(),
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
    }
    command = [
        *(SPARK_SUBMIT, "--master", "local[1]"),
        *("--properties-file", write_properties(tmp_path / "spark.conf", serving)),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"),
    ]
    environment = spark_environment(sys.executable)

    with running(command, tmp_path / "server.log", env=environment, cwd=tmp_path) as server:
        wait_for(lambda: not socket.create_connection(("127.0.0.1", port)).close(), "Spark", server)
        client = subprocess.run(
            [sys.executable, "-c", CLIENT, f"sc://127.0.0.1:{port}", lake, out],
            env=environment | {"JAVA_HOME": "/no/java", "no_grpc_proxy": "127.0.0.1"},
            capture_output=True,
            text=True,
            timeout=2 * DEADLINE,
        )

    assert client.returncode == 0, client.stderr[-4000:]
    seen = json.loads(client.stdout)
    assert seen["second"] == [1, 1, 1] and seen["views"] == []
    assert seen["counts"] == [{"sensitive": 2}, 0]
    assert set(seen["changed"]) <= SET_BY_DELTA
    tiers = {name: row["tier"] for name, row in lakes.documents(out, lake).items()}
    assert tiers == {"a.txt": "sensitive", "b.txt": "sensitive"}
