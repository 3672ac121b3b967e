"""Starts a session of lakesift's own. PySpark keeps one JVM, and its jars, until Python exits."""

import atexit
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from lakesift.errors import LakesiftError, UsageError
from lakesift.settings.running import S3, Spark
from lakesift.spark.failures import explain
from lakesift.spark.runtime.key_service import key_service
from lakesift.spark.workers import is_local_master
from lakesift.storage.space import require_scratch, scratch_full, scratch_is_used_up, using_scratch

DELTA_CONF = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}
_EVERYWHERE = {
    "spark.app.name": "lakesift",
    "spark.ui.showConsoleProgress": "false",
    "spark.scheduler.mode": "FAIR",  # so that a commit need not wait for all queued tasks
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    # A MERGE rewrites whole files, so they should stay well below the default gigabyte.
    "spark.databricks.delta.optimize.minFileSize": str(32 << 20),
    "spark.databricks.delta.optimize.maxFileSize": str(128 << 20),
}
# Read when the JVM starts. All else is kept off its command line, where any user could read it.
_AT_LAUNCH = re.compile(r"spark\.(master|jars.*|driver\.(memory|extra\w+|defaultJavaOptions))")
# To a cluster, that is. Paths and profiles do not.
_TRAVELS = re.compile(
    r"AWS_(\w*(KEY|KEY_ID|REGION|DISABLED)|SESSION_TOKEN|ENDPOINT\w+|USE_\w+_ENDPOINT)"
)
_LOG_CONFIGURATION = """\
rootLogger.level = {level}
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
appender.console.target = SYSTEM_ERR
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d{{HH:mm:ss}} %p %c{{1}}: %m%n%ex
"""


@dataclass(frozen=True, slots=True)
class HadoopSetup:
    options: Mapping[str, str] = field(default_factory=dict, repr=False)
    ca_bundle: str | None = None
    s3: S3 | None = None


@contextmanager
def own_session(
    settings: Spark, jars: Sequence[Path], hadoop: HadoopSetup
) -> Iterator[SparkSession]:
    require_scratch()
    with ExitStack() as stack:
        with using_scratch():
            conf = _conf(settings, jars, hadoop.options, _scratch())
        # Spark's workers run this Python, unless a cluster has been told of another.
        local = is_local_master(conf["spark.master"])
        python = conf.get("spark.pyspark.python") or os.environ.get("PYSPARK_PYTHON")
        environment: dict[str, str | None] = {
            "PYSPARK_PYTHON": sys.executable if local or not python else python
        }
        if conf.get("spark.driver.bindAddress") == "127.0.0.1":
            environment["SPARK_LOCAL_IP"] = "127.0.0.1"
        if local and hadoop.s3:  # even with fixed keys, since a later session may have a role's
            key_service().settings = hadoop.s3
            environment |= key_service().environment
        with using_scratch(), _environment(environment), _keeping_interrupts():
            gateway = None
            if (launched := SparkConf()).getAll():  # it is empty until a JVM runs
                _require_fit(launched, settings, jars)
            else:
                gateway = _launch(conf, quiet=not settings.log_level)
            context = SparkContext(conf=_spark_conf(conf), gateway=gateway)
        stack.callback(_quietly, context.stop)
        context.setLogLevel("OFF")  # Spark holds a shell's log at WARN, until the level changes
        context.setLogLevel(settings.log_level or "OFF")
        session = SparkSession.builder.getOrCreate()
        # Hadoop would hand the next session these clients, with this one's endpoint and keys.
        jvm: Any = context._jvm
        stack.callback(_quietly, jvm.org.apache.hadoop.fs.FileSystem.closeAll)
        stack.callback(_quietly, session.stop)
        if hadoop.ca_bundle:
            _trust(jvm, hadoop.ca_bundle)
        yield session


def master_of(settings: Spark) -> str:
    return settings.master or settings.conf.get("spark.master") or "local[*]"


def _conf(
    settings: Spark, jars: Sequence[Path], hadoop: Mapping[str, str], scratch: Path
) -> dict[str, str]:
    master = master_of(settings)
    conf = _EVERYWHERE | DELTA_CONF | {f"spark.hadoop.{k}": v for k, v in hadoop.items()}
    conf["spark.sql.warehouse.dir"] = str(scratch / "warehouse")
    logging = scratch / "log4j2.properties"
    logging.write_text(_LOG_CONFIGURATION.format(level=settings.log_level or "ERROR"))
    java_options = f"-Dlog4j2.configurationFile={logging.as_uri()}"
    if local := re.fullmatch(r"local(?:\[(\*|\d+)(,\s*\d+)?\])?", master):
        threads = local[1] or "1"
        master = f"local[{threads}{local[2] or ',3'}]"  # else one dead worker fails the run
        conf |= _local_conf((os.cpu_count() or 1) if threads == "*" else int(threads), scratch)
        # The heavy work is Python's. The optimising compiler would cost more than it saves.
        java_options += " -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"
    else:
        shipped = [jar.as_uri() for jar in jars]
        conf["spark.jars"] = ",".join(filter(None, [*shipped, settings.conf.get("spark.jars")]))
    # So that boto3 on the workers finds what it found here, and not what the JVM started with.
    for name in os.environ:
        if name.startswith("AWS_") and (local or _TRAVELS.fullmatch(name)):
            conf[f"spark.executorEnv.{name}"] = os.environ[name]
    class_path = [*map(str, jars), settings.conf.get("spark.driver.extraClassPath")]
    return (
        conf
        | settings.conf
        | {
            "spark.master": master,
            "spark.driver.defaultJavaOptions": java_options,
            "spark.driver.extraClassPath": os.pathsep.join(filter(None, class_path)),
        }
        | ({"spark.jars": conf["spark.jars"]} if "spark.jars" in conf else {})
    )


def _local_conf(cores: int, scratch: Path) -> dict[str, str]:
    return {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": f"{1024 + 512 * cores}m",
        "spark.ui.enabled": "false",
        "spark.local.dir": str(scratch),
        "spark.sql.shuffle.partitions": str(2 * cores),
        "spark.databricks.delta.snapshotPartitions": str(min(cores, 4)),
    }


def _spark_conf(conf: Mapping[str, str]) -> SparkConf:
    return SparkConf(loadDefaults=False).setAll(list(conf.items()))


@cache
def _scratch() -> Path:
    """The JVM keeps the first folder that it is given."""
    folder = tempfile.mkdtemp(prefix="lakesift-spark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _require_fit(launched: SparkConf, settings: Spark, jars: Sequence[Path]) -> None:
    loaded = f"{launched.get('spark.driver.extraClassPath')} {launched.get('spark.jars')}"
    lacking = [jar.name for jar in jars if jar.name not in loaded]
    lacking += [
        name
        for name, value in settings.conf.items()
        if name != "spark.master" and _AT_LAUNCH.fullmatch(name)
        if value not in (launched.get(name) or "")
    ]
    was_local = is_local_master(launched.get("spark.master") or "")
    if was_local and not is_local_master(master_of(settings)):
        lacking.append("an address that a cluster can reach")
    if lacking:
        raise UsageError(
            f"Spark has run in this process before, without {lacking[0]}, and its JVM cannot be "
            "started anew. Make this call in a new Python process, or before the others."
        )


def _launch(conf: Mapping[str, str], quiet: bool) -> Any:
    """The builder would put every key on the command line, and the JVM's output on ours."""
    if scratch_is_used_up():  # PySpark would wait for ever for the file that names the JVM's port
        raise scratch_full()
    at_launch = {name: value for name, value in conf.items() if _AT_LAUNCH.fullmatch(name)}
    path = _scratch() / "log"
    with path.open("wb") as log:
        output = {"stdout": log, "stderr": log} if quiet else {"stdout": 2}
        try:
            gateway = launch_gateway(_spark_conf(at_launch), output)
        except RuntimeError:
            if scratch_is_used_up():  # so the JVM could not even log why
                raise scratch_full() from None
            text = path.read_text(errors="replace")
            first_line = text.strip().partition("\n")[0][:300]
            raise LakesiftError(
                explain(text)
                or f"Spark's JVM did not start. Check the spark settings. {first_line}".strip()
            ) from None
        finally:
            path.unlink()  # the log may come to quote data, and must not outlive the JVM
    atexit.register(_end, gateway)
    return gateway


def _trust(jvm: Any, ca_bundle: str) -> None:
    """Java takes its authorities from a key store, which it reads at the first use of TLS."""
    security, path = jvm.java.security, str(_scratch() / "authorities.jks")
    store = security.KeyStore.getInstance("JKS")
    store.load(None, None)
    pem = jvm.java.io.ByteArrayInputStream(Path(ca_bundle).read_bytes())
    found = security.cert.CertificateFactory.getInstance("X.509").generateCertificates(pem)
    for number, certificate in enumerate(found):
        store.setCertificateEntry(str(number), certificate)
    with closing(jvm.java.io.FileOutputStream(path)) as file:
        store.store(file, jvm.java.lang.Character.toChars(32))  # a password is obligatory
    jvm.java.lang.System.setProperty("javax.net.ssl.trustStore", path)


def _end(gateway: Any) -> None:
    gateway.shutdown()
    gateway.proc.stdin.close()  # the JVM's signal to exit
    try:
        gateway.proc.wait(30)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        gateway.proc.kill()


def _quietly(stop: Callable[[], None]) -> None:
    with suppress(Exception):  # a dead JVM must not hide the error that is on its way up
        stop()


@contextmanager
def _environment(values: Mapping[str, str | None]) -> Iterator[None]:
    earlier = {name: os.environ.get(name) for name in values}
    _set_variables(values)
    try:
        yield
    finally:
        _set_variables(earlier)


def _set_variables(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


@contextmanager
def _keeping_interrupts() -> Iterator[None]:
    """SparkContext installs a Ctrl-C handler that calls into the JVM, and that outlives it."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)
