import io
import pickle
import random
import socket
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lakesift import LakesiftError, Settings, UsageError
from lakesift.errors import ReadError
from lakesift.storage import s3
from lakesift.storage.records import Folder
from lakesift.storage.scope import Walk, scope_of, starting_points
from lakesift.storage.stores import Stores
from support.lakes import zipped
from support.processes import wait_for


def listing(bucket, prefix="", **changes):
    settings = Settings(s3=bucket.s3 | changes)
    scope, stores = scope_of(bucket.url(prefix), settings), Stores(settings.s3)
    return stores, list(Walk(scope, stores, starting_points(scope, stores)))


def keys(bucket, prefix=""):
    return sorted(entry.path.removeprefix(bucket.url()) for entry in listing(bucket, prefix)[1])


def opened(bucket, key, **changes):
    stores, entries = listing(bucket, key, **changes)
    return lambda: pickle.loads(pickle.dumps(next(stores.openers(entries))[1]))()


def test_a_prefix_ends_at_a_slash_and_keys_are_opaque(bucket):
    odd = ["in/.hidden", "in/_x", "in/a:b [1].txt", "in/100% + ü?#.txt", "in/empty"]
    bucket.put(dict.fromkeys([*odd, "in2/other", "in/folder/"], ""))
    assert keys(bucket, "in") == keys(bucket, "in/") == sorted(odd)
    assert keys(bucket, "in/_x") == ["in/_x"]
    with pytest.raises(UsageError, match="nothing at"):
        keys(bucket, "i")


def test_large_subfolders_are_shared_out_and_small_ones_paged_through(bucket, monkeypatch):
    monkeypatch.setattr(s3, "PAGE_KEYS", 25)
    large = [f"large/{folder}/{n}" for folder in "ab" for n in range(26)] + ["large/z.txt"]
    small = [f"small/{n}/only" for n in range(30)]
    bucket.put(dict.fromkeys(large + small, "x"))
    store = s3.S3Store(Settings(s3=bucket.s3).s3)
    folders = [child for child in store.children(bucket.url("large/")) if isinstance(child, Folder)]
    assert folders == [Folder(bucket.url("large/a/")), Folder(bucket.url("large/b/"))]
    assert not any(isinstance(child, Folder) for child in store.children(bucket.url("small/")))
    assert keys(bucket) == sorted(large + small)


def test_a_listing_that_breaks_off_says_so(bucket, monkeypatch):
    monkeypatch.setattr(s3, "PAGE_KEYS", 2)
    bucket.put(dict.fromkeys("abc", "x"), "in/")
    bucket.proxy.inject("continuation-token", error=(403, "AccessDenied"))
    *files, last = listing(bucket, "in")[1]
    assert len(files) == 2
    assert (last.path, last.kind) == (bucket.url("in/"), "folder")
    assert "AccessDenied" in last.problem


def test_any_seeks_and_reads_give_the_objects_bytes(bucket):
    rng = random.Random(3)
    data = rng.randbytes(700_000)
    bucket.put({"a": data})
    remote, local = opened(bucket, "a", prefetch_bytes=0)(), io.BytesIO(data)
    for _ in range(60):
        move = rng.choice([(rng.randrange(750_000), 0), (0, 1), (-rng.randrange(9000), 2)])
        count = rng.choice([0, 1, 5000, 200_000, -1])
        assert (remote.seek(*move), remote.read(count)) == (local.seek(*move), local.read(count))


def test_zip_and_parquet_are_read_in_ranges(bucket):
    noise = random.Random(4).randbytes(4 << 20)
    parquet = io.BytesIO()
    pq.write_table(pa.table({"small": ["x"], "large": [noise]}), parquet)
    bucket.put({"a.zip": zipped({"large": noise, "small": "x"}), "a.parquet": parquet.getvalue()})
    assert zipfile.ZipFile(opened(bucket, "a.zip")()).read("small") == b"x"
    assert pq.ParquetFile(opened(bucket, "a.parquet")()).read(["small"]).num_rows == 1
    ranges = [r.range.removeprefix("bytes=").split("-") for r in bucket.proxy.seen(r"GET \S+/a\.")]
    assert 0 < sum(int(last) - int(first) for first, last in ranges) < 1 << 20


def test_small_objects_are_fetched_ahead(bucket):
    bucket.put({name: name for name in "abcde"}, "in/")
    stores, entries = listing(bucket, "in")
    others_asked_for = lambda: len(bucket.proxy.seen(r"GET \S+/in/[b-e]")) == 4  # noqa: E731
    bucket.proxy.inject(r"GET \S+/in/a", before=lambda: wait_for(others_asked_for, "prefetching"))
    assert [opener().read() for _, opener in stores.openers(entries)] == [*map(str.encode, "abcde")]


@pytest.mark.parametrize("prefetch_bytes", [0, 1000])
@pytest.mark.parametrize(
    "fault", [{"error": (503, "SlowDown")}, {"error": (500, "InternalError")}, {"cut": True}]
)
def test_a_passing_fault_is_retried(bucket, fault, prefetch_bytes):
    bucket.put({"a": "content"})
    bucket.proxy.inject(r"GET \S+/a$", times=1, **fault)
    assert opened(bucket, "a", prefetch_bytes=prefetch_bytes)().read() == b"content"
    assert len(bucket.proxy.seen(r"GET \S+/a$")) == 2


def test_an_object_that_is_replaced_in_mid_read_is_never_mixed(bucket):
    bucket.put({"a": b"1" * 2_000_000})
    stream = opened(bucket, "a")()
    assert stream.read(10) == b"1" * 10
    bucket.put({"a": b"2" * 2_000_000})
    with pytest.raises(ReadError) as caught:
        stream.read()
    assert caught.value.status == "changed"


def test_an_archived_object_is_read_once_it_is_restored(moto_bucket):
    moto_bucket.put({"a": "cold"}, StorageClass="GLACIER")
    open_object = opened(moto_bucket, "a")
    with pytest.raises(ReadError) as caught:
        open_object()
    assert (caught.value.status, caught.value.retryable) == ("archived", True)
    moto_bucket.client.restore_object(Bucket=moto_bucket.name, Key="a", RestoreRequest={"Days": 1})
    assert open_object().read() == b"cold"


def test_only_one_creator_wins(bucket):
    store = s3.S3Store(Settings(s3=bucket.s3).s3)
    assert [store.create(bucket.url("lock"), data) for data in (b"1", b"2")] == [True, False]
    assert store.read(bucket.url("lock")) == b"1"
    assert store.read(bucket.url("absent")) is None


def test_a_missing_bucket_is_named(bucket):
    bucket.name += "-absent"
    with pytest.raises(UsageError, match="no such bucket"):
        keys(bucket, "in")


def test_missing_credentials_are_named(moto_bucket, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with pytest.raises(LakesiftError, match=r"no AWS credentials.*AWS_ACCESS_KEY_ID"):
        keys(moto_bucket, "in")


@pytest.mark.extended
def test_wrong_credentials_are_named(real_bucket, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(LakesiftError, match="credentials were rejected"):
        keys(real_bucket, "in")


def test_a_server_that_is_down_is_named(moto_bucket):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(LakesiftError, match="does not answer"):
            listing(moto_bucket, "in", endpoint_url=endpoint, attempts=1)
