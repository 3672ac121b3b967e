"""A Spark standalone cluster on loopback: a master and workers, each a process of its own."""

import json
import os
import signal
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pyspark

from support.processes import free_ports, running, wait_for

# For a driver, under `spark.conf` in the settings.
ON_LOOPBACK = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.sql.shuffle.partitions": "2",
    "spark.databricks.delta.snapshotPartitions": "1",
}


@dataclass
class Cluster:
    master: str
    page: str
    workers: list

    def state(self):
        with build_opener(ProxyHandler({})).open(f"{self.page}/json/", timeout=60) as response:
            return json.load(response)

    def alive_workers(self):
        return self.state()["aliveworkers"]

    def kill_worker(self, number):
        """As when its machine dies: the executor and its Python processes go too."""
        worker = psutil.Process(self.workers[number].pid)
        for process in [worker, *worker.children(recursive=True)]:
            process.send_signal(signal.SIGKILL)


@contextmanager
def standalone_cluster(folder, workers=2, env=None):
    home = Path(pyspark.__file__).parent
    environment = (env or os.environ) | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(folder),
        "SPARK_DAEMON_MEMORY": "256m",
        "SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false",
    }

    def start(name, role, port, page_port, *arguments):
        program = (home / "bin/spark-class", f"org.apache.spark.deploy.{role.lower()}.{role}")
        address = ("--host", "127.0.0.1", "--port", port, "--webui-port", page_port)
        command = [*program, *address, *arguments]
        return stack.enter_context(running(command, folder / f"{name}.log", env=environment))

    with ExitStack() as stack:
        port, page_port = free_ports(2)
        cluster = Cluster(f"spark://127.0.0.1:{port}", f"http://127.0.0.1:{page_port}", [])
        wait_for(cluster.state, "the master", start("master", "Master", port, page_port))
        for name in (f"worker-{number}" for number in range(workers)):
            share = ("--cores", 1, "--memory", "2g", "--work-dir", folder / name, cluster.master)
            cluster.workers.append(start(name, "Worker", *free_ports(2), *share))
        wait_for(lambda: cluster.alive_workers() == workers, "the workers")
        yield cluster
