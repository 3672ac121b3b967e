"""What the last scan counted must not outlive a change that the tables' owners make."""

import shutil

from lakesift.results.current import current_rows
from lakesift.results.last_count import LastCount
from support.audited import results_of, review, store_reviews

ROW = {"path": "/lake/a.txt", "content_hash": "a", "tier": "sensitive"}


def tiers(results):
    return [tier for rows in current_rows(results, []) for tier in rows["tier"].to_pylist()]


def test_a_deleted_review_is_noticed_though_another_takes_its_place(tmp_path):
    results = results_of(tmp_path, [ROW])
    review(results, "a", "non_personal")
    store_reviews(results)
    assert tiers(results) == ["non_personal"]
    results.table("reviews").delete()
    review(results, "other", "personal")
    assert tiers(results) == ["sensitive"]


def test_a_table_from_a_backup_is_told_from_its_namesake(tmp_path):
    results = results_of(tmp_path / "out", [ROW])
    shutil.copytree(results.path("documents"), tmp_path / "backup")
    store_reviews(results_of(tmp_path / "out", [ROW | {"tier": "personal"}]))
    counted = results.table("documents")
    assert LastCount.load(results, counted).counts
    shutil.rmtree(results.path("documents"))
    shutil.copytree(tmp_path / "backup", results.path("documents"))
    documents = results_of(tmp_path / "out", [ROW]).table("documents")
    assert documents.version() == counted.version()
    assert not LastCount.load(results, documents).counts


def test_a_damaged_count_is_only_counted_again(tmp_path):
    results = results_of(tmp_path, [ROW])
    review(results, "a", "non_personal")
    store_reviews(results)
    results.store.write(results.path("_lakesift", "totals.json"), b'{"counts": ')
    assert tiers(results) == ["non_personal"]
