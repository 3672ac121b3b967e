"""What all tests share: a closed environment, one Spark session, and S3 servers on loopback."""

import os
import shutil
import uuid

import pytest

from support.browser import chromium
from support.proxy import Proxy
from support.s3 import KEY_ID, SECRET, Bucket, moto_server, seaweedfs_server

# No test may find the developer's own AWS account, or look for one on the network.
for name in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[name]
os.environ.update(
    AWS_ACCESS_KEY_ID=KEY_ID,
    AWS_SECRET_ACCESS_KEY=SECRET,
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    SPARK_LOCAL_IP="127.0.0.1",
    ORT_DISABLE_TELEMETRY="1",
)

pytest_plugins = ["support.small_lake", "support.workers"]

# On tables of a few rows, planning and compiling a query cost far more than running it. The tests
# that start a JVM of their own keep the settings that users get.
FOR_TINY_TABLES = {
    "spark.driver.extraJavaOptions": (
        "-Xms1g -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
    ),
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",  # or VACUUM has 10,000 tasks
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.databricks.delta.stats.skipping": "false",
}


@pytest.fixture(scope="session")
def spark():
    """The session that lakesift would start itself, with the S3 jars too.

    Take this fixture and call `lakesift.scan` in the test's process: it finds the session. A scan
    with `--master` starts a JVM of its own, at many times the cost, so mark that `extended`.
    Put all cases into one lake and scan it once, in a fixture with `scope="module"`. A test that
    only reads results needs no Spark: see `support.small_lake` and `support.audited`.
    """
    from lakesift import Settings
    from lakesift.spark.runtime.jars import s3_jars
    from lakesift.spark.runtime.session import spark_session

    settings = Settings(spark={"master": "local[2]", "conf": FOR_TINY_TABLES})
    with spark_session(settings, extra_jars=[s3_jars()]) as session:
        yield session


@pytest.fixture
def sparing_spark(spark, monkeypatch):
    """Scans do without the session where they can, as if they would have to start it."""
    monkeypatch.setattr("lakesift.spark.preparation.starts_locally", lambda *_: True)


@pytest.fixture(scope="session")
def moto_endpoint(tmp_path_factory):
    with moto_server(tmp_path_factory.mktemp("moto")) as endpoint:
        yield endpoint


@pytest.fixture(scope="session")
def seaweedfs_endpoint(tmp_path_factory):
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS's `weed` is not on the PATH")
    with seaweedfs_server(tmp_path_factory.mktemp("seaweedfs")) as endpoint:
        yield endpoint


def _bucket(endpoint):
    with Proxy(endpoint) as proxy:
        bucket = Bucket(f"lake-{uuid.uuid4().hex[:12]}", endpoint, proxy)
        bucket.client.create_bucket(Bucket=bucket.name)
        yield bucket


@pytest.fixture(params=["moto", pytest.param("seaweedfs", marks=pytest.mark.extended)])
def bucket(request):
    """A new bucket on each kind of server. lakesift reaches it through `bucket.proxy`."""
    yield from _bucket(request.getfixturevalue(f"{request.param}_endpoint"))


@pytest.fixture
def moto_bucket(moto_endpoint):
    yield from _bucket(moto_endpoint)


@pytest.fixture
def real_bucket(seaweedfs_endpoint):
    yield from _bucket(seaweedfs_endpoint)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
