"""What `--fail-on new-sensitive` trips on."""

import pyarrow as pa
import pytest

from lakesift.results.tables.schema import DATASETS, DOCUMENTS
from support.audited import counted
from support.lakes import results_at


def letter(path, content, *tags, **more):
    row = {"path": f"/a/{path}", "member": "", "content_hash": content, "status": "ok"}
    return row | {"tier": "sensitive" if tags else "personal", "tags": ["name", *tags]} | more


def sheet(*about, **more):
    return letter(*about, table_rows=9, **more)


def part(path, *about, state="live"):
    return sheet(path, *about, dataset=f"/a/{path.partition('/')[0]}", file_state=state)


BEFORE = [
    *(letter("x", "1", "health"), sheet("s.csv", "2", "health")),
    *(part("t/0", "3", "health"), part("u/0", "4")),
]
X, S, T, U = BEFORE
CASES = {
    "nothing": (BEFORE, 0),
    "a renamed and a copied letter": ([letter(n, "1", "health") for n in "yz"], 0),
    "a letter packed": ([letter("z", "5", "health", format="zip"), X | {"member": "x"}], 0),
    "another letter in its place": ([letter("x", "5", "health")], 1),
    "a letter elsewhere": ([letter("x", "5", "health") | {"path": "/b/x"}], 0),
    "a renamed sheet": ([sheet("other.csv", "2", "health")], 0),
    "rows added to a sheet": ([sheet("s.csv", "5", "health")], 0),
    "a sheet gains a column": ([sheet("s.csv", "5", "health", "religion")], 1),
    "an append": ([T, part("t/1", "5", "health")], 0),
    "a compaction": ([part("t/1", "5", "health")], 0),
    "a new commit": ([T, part("t/log", "5", "religion", state="metadata")], 0),
    "a moved table": ([part("v/0", "3", "health"), part("v/1", "5", "health")], 0),
    "a table gains a tag": ([T, part("t/1", "5", "union"), part("t/2", "6", "religion")], 1),
    "a column is renamed to what it holds": ([part("t/0", "3", "health", "religion")], 1),
    "a known file gets into another table": ([U, part("u/1", "3", "health")], 1),
    "a new table": ([part("v/0", "5", "health")], 1),
}


def new_in(results, rows, *run_ids, tier_since=None):
    run = {"run_id": run_ids[0], "tier_changed_run_id": tier_since or run_ids[0]}
    rows = pa.Table.from_pylist([row | run for row in rows], DOCUMENTS)
    results.write("documents", rows, "overwrite")
    counts = counted(results, ["/a"], run_ids=run_ids)
    counts.ledger.save(results)
    return counts.fail_on["new-sensitive"]


@pytest.fixture
def results(tmp_path):
    results = results_at(tmp_path)
    results.create_tables({})
    return results


@pytest.mark.parametrize("case", CASES)
def test_only_what_is_new_trips(results, case):
    assert new_in(results, BEFORE, "1") == 3
    datasets = [{"dataset": f"/a/{name}"} for name in ("s.csv", "t", "u")]
    results.write("datasets", pa.Table.from_pylist(datasets, DATASETS), "overwrite")
    rows, expected = CASES[case]
    assert new_in(results, rows, "2") == expected
    assert new_in(results, rows, "3", "2") == expected  # if that run broke off
    assert new_in(results, rows, "4") == 0


def test_what_an_earlier_release_found_is_not_new_when_it_is_read_again(results):
    assert new_in(results, BEFORE, "2", tier_since="1") == 0
    assert new_in(results, BEFORE, "3") == 0
