import csv
import io
import json
import random
import subprocess
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import combinations

import pytest

from lakesift import RunSummary, UsageError
from lakesift.cli.report_text import print_report
from lakesift.display import percent
from lakesift.report.export import export_csv
from lakesift.report.gather import make_report
from lakesift.report.output import output_file
from lakesift.report.page import render_page
from lakesift.report.records import Amount, Group
from lakesift.report.treemap import squarify
from lakesift.results import current, parts
from lakesift.results.tables.runs import record_run
from lakesift.vocabulary import TIERS
from support.audited import START, results_of, review
from support.lakes import results_at
from support.processes import LAKESIFT, lakesift
from support.report_page import unpacked


def row(name, tier, *tags, **more):
    usual = {"path": f"/lake/{name}", "content_hash": name, "flagged_lines": len(tags)}
    return usual | {"tier": tier, "tags": [*tags]} | more


def member(name, inside, tier, *tags, **more):
    return row(name, tier, *tags, member=inside, row_type="member", content_hash=inside) | more


def counts(groups):
    return {group.name: group.files for group in groups if group.files}


def test_files_that_only_their_author_makes_personal_are_counted(tmp_path, capsys):
    rows = [
        row("a.pdf", "personal", "name", author_only=True),
        row("b.pdf", "personal", "name"),
        row("c.zip", "personal", "name", author_only=True),
        member("c.zip", "d.pdf", "personal", "name", author_only=True),
    ]
    report = make_report(results_of(tmp_path, rows))
    print_report(report)
    assert "author's name in the properties: 2." in capsys.readouterr().out
    assert "2 files personal only by an author" in render_page(report)


def test_coverage_counts_files_and_names_each_cause(tmp_path):
    locked = {"status": "encrypted", "status_detail": "It needs a password."}
    rows = [
        row("a", "non_personal"),
        row("b.zip", None, status="partial", partial_for_members=True),
        member("b.zip", "m.pdf", None, **locked),
        row("c.pdf", None, size_bytes=800, **locked),
        row("shut", None, row_type="folder", status="unreadable", size_bytes=None),
    ]
    report = make_report(results_of(tmp_path, rows))
    coverage = report.coverage
    assert (coverage.listed, coverage.read) == (Amount(3, 1000), Amount(1, 100))
    assert (coverage.partly_read, coverage.not_read) == (Amount(1, 100), Amount(1, 800))
    assert (coverage.unlisted_folders, report.total.unread, report.total.non_personal) == (1, 2, 1)
    encrypted, unlisted = report.gaps
    assert (encrypted.files, encrypted.members, unlisted.folders) == (1, 1, 1)
    assert encrypted.causes[0].example == "/lake/b.zip!/m.pdf"


def test_reviews_outrank_tiers_and_tags(tmp_path):
    rows = [
        row("lowered", "sensitive", "name", "health", needs_review=True),
        row("cleared", "personal", "phone"),
        row("kept", "sensitive", "name", "union", "criminal"),
        row("doubted", "sensitive", "name", "criminal", needs_review=True),
        row("stale", "personal", "name", reviewed_tier="non_personal"),
        row("box.zip", "non_personal"),
        member("box.zip", "missed", "non_personal"),
    ]
    results = results_of(tmp_path, rows)
    review(results, "lowered", "personal")
    review(results, "cleared", "non_personal")
    review(results, "kept", "sensitive", ["criminal"])
    review(results, "missed", "sensitive")
    report = make_report(results)
    split = {t.tier: (t.reviewed.files, t.confident.files, t.doubtful.files) for t in report.tiers}
    assert split == {"sensitive": (2, 0, 1), "personal": (1, 1, 0), "non_personal": (1, 0, 0)}
    assert counts(report.article_9.tags) == {"union": 1}
    assert [document.path for document in report.article_10.documents] == ["/lake/doubted"]
    assert counts(report.tags) == {"name": 4}


def test_no_review_makes_an_unread_document_look_clean(tmp_path):
    rows = [
        row("locked", None, status="encrypted"),
        row("cut", "personal", "name", status="partial"),
        row("kept", "non_personal", status="timeout"),
        row("whole", "personal", "name"),
    ]
    results = results_of(tmp_path, rows)
    for name in ("locked", "cut", "whole"):
        review(results, name, "non_personal")
    (now,) = current.current_rows(results, ["tags"])
    assert now["tier"].to_pylist() == [None, "personal", "non_personal", "non_personal"]
    assert now["tags"].to_pylist() == [[], ["name"], [], []]


def test_a_container_has_at_least_the_tier_of_its_members(tmp_path):
    rows = [
        row("mail", "sensitive", "name", "health"),
        member("mail", "note", "sensitive", "name", "health"),
        row("box", "sensitive", "name", "union"),
        member("box", "1", "sensitive", "name", "union"),
        member("box", "1!/a/list", "sensitive", "name", "union"),
        member("box", "2", "non_personal"),
    ]
    results = results_of(tmp_path, rows)
    for name in ("mail", "box", "1", "1!/a/list"):
        review(results, name, "personal" if name in ("mail", "1!/a/list") else "non_personal")
    (now,) = current.current_rows(results, [])
    assert now["tier"].to_pylist() == [*["sensitive"] * 2, *["personal"] * 3, "non_personal"]
    assert now["reviewed"].to_pylist() == [False, False, True, True, True, False]
    report = make_report(results)
    assert (report.total.sensitive, counts(report.article_9.tags)) == (1, {"health": 1})


def test_a_datasets_parts_are_one_table(tmp_path):
    def part(number, tier, tag, name):
        columns = [{"position": number, "name": name, "tags": [tag]}]
        more = {"dataset": "/lake/t", "columns": columns, "lines": 50, "flagged_lines": 40}
        return row(f"t/day={number}/part", tier, tag, **more)

    parts = [part(1, "personal", "name", "who"), part(2, "sensitive", "health", None)]
    results = results_of(
        tmp_path, [*parts, part(3, "sensitive", "union", "u"), row("x", "personal", "dob")]
    )
    review(results, "t/day=3/part", "personal")
    report = make_report(results)
    (dataset,) = report.datasets
    assert (dataset.parts, dataset.lines) == (Group("/lake/t", 0, 2, 1, 0, 300), 150)
    assert (dataset.tier, dataset.live_rows, dataset.residue) == ("sensitive", 150, None)
    assert dataset.columns == {"who": ["name"], "column 2": ["health"]}
    assert [(d.path, d.parts, d.flagged_lines) for d in report.documents] == [
        ("/lake/t", 3, 120),
        ("/lake/x", 0, 1),
    ]


def test_changes_are_those_of_the_last_run(tmp_path):
    assert make_report(results_of(tmp_path, [row("old", "sensitive")])).changes is None
    now = {"tier_changed_run_id": "run-2"}
    rows = [
        row("old", "sensitive", previous_tier="personal", tier_changed_run_id="run-1"),
        row("new", "personal", **now),
        row("worse", "sensitive", previous_tier="personal", **now),
    ]
    report = make_report(results_of(tmp_path, rows))
    changes = report.changes
    assert (changes.since.run_id, changes.arrived.personal) == ("run-1", 1)
    assert changes.moved == [Group("personal", sensitive=1, size_bytes=100)]
    assert [document.path for document in changes.newly_sensitive] == ["/lake/worse"]
    assert "Newly sensitive" in render_page(report)


@pytest.mark.parametrize("roots", [["/data/läke/"], ["/", "/a/"], ["s3://a/", "s3://ab/", "/m/"]])
def test_every_breakdown_adds_up_however_the_table_is_cut(tmp_path, monkeypatch, roots):
    rng, rows = random.Random(1), []
    for number in range(600):
        folders = "".join(f"é{int(40 * rng.random() ** 3)}/" for _ in range(rng.randrange(4)))
        more = {"owner": rng.choice([None, *"abcdefghijklmnop"]), "flagged_lines": rng.randrange(9)}
        path = {"path": f"{rng.choice(roots)}{folders}{number}"}
        rows.append(row(str(number), rng.choice([*TIERS, None]), **more) | path)
    results = results_of(tmp_path, rows)
    report = make_report(results)
    tiers = Counter(row["tier"] for row in rows)
    assert report.total == Group("files", *(tiers[tier] for tier in (*TIERS, None)), 60_000)
    assert sum(counts(report.owners).values()) == 600

    def check(folders, files):
        assert sum(folder.files.files for folder in folders) == files
        for folder in folders:
            if folder.kind == "folder":
                below = sum(row["path"].startswith(folder.files.name) for row in rows)
                assert folder.files.files == below
            if folder.children:
                check(folder.children, folder.files.files)

    check(report.tree, 600)
    assert "treemap" in render_page(report)
    whole = parts.merged
    monkeypatch.setattr(
        parts, "merged", lambda b: (c[i : i + 97] for c in whole(b) for i in range(0, 600, 97))
    )
    assert replace(make_report(results), made_at=report.made_at) == report


def test_tiles_fill_the_map_and_never_overlap():
    rng = random.Random(2)
    for _ in range(100):
        weights = sorted(int(10 ** rng.uniform(0, 6)) for _ in range(rng.randint(1, 25)))[::-1]
        boxes = squarify(weights, 2.4, 1)
        areas = [box.width * box.height for box in boxes]
        assert areas == pytest.approx([2.4 * weight / sum(weights) for weight in weights])
        assert all(b.left + b.width < 2.4 + 1e-6 and b.top + b.height < 1 + 1e-6 for b in boxes)
        for a, b in combinations(boxes, 2):
            across = min(a.left + a.width, b.left + b.width) - max(a.left, b.left)
            down = min(a.top + a.height, b.top + b.height) - max(a.top, b.top)
            assert min(across, down) < 1e-6


def test_rounding_never_hides_an_unread_file():
    assert [percent(n, 100_000) for n in (0, 1, 99_999, 100_000)] == [
        "0%",
        "<0.1%",
        ">99.9%",
        "100%",
    ]


@pytest.mark.parametrize("rows", [[], [row("shut", None, row_type="folder", status="unreadable")]])
def test_a_table_without_files_has_a_report(tmp_path, capsys, rows):
    report = make_report(results_of(tmp_path, rows))
    print_report(report)
    assert "no files yet" in capsys.readouterr().out
    assert "no files yet" in render_page(report)


def test_names_stay_text_in_the_page_and_the_terminal(tmp_path, capsys):
    odd = '<script>"[bold]{{7*7}}\x1b[2J\u202e'
    columns = [{"position": 1, "name": odd, "tags": ["name"]}]
    rows = [
        row(f"{odd}/{odd}", "sensitive", "health", owner=odd, format=odd),
        row("t/a=1/p", "personal", "name", dataset=f"/lake/{odd}", columns=columns),
        member("z", odd, None, status="corrupt", status_detail=odd),
    ]
    report = make_report(results_of(tmp_path, rows))
    print_report(report)
    page, printed = render_page(report), capsys.readouterr().out
    assert "<script>" not in page and "&lt;script&gt;&#34;[bold]{{7*7}}" in page
    assert '<script>"[bold]' in printed
    assert not {"\x1b", "\u202e"} & {*page, *printed}


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_of_the_export_is_a_formula(tmp_path, separator):
    names = ["=cmd()", "+1", "-1", "@a", " =a", "\t=a", "a;=b", "a,=b", "a\n=b", '";=a', "＝a"]
    rows = [member("z", name, "personal", "name", "dob", owner=name) for name in names]
    results = results_of(tmp_path, [*rows, row('Mü "a-b", c', "sensitive", confidence=0.5)])
    review(results, 'Mü "a-b", c', "personal")
    file = io.BytesIO()
    assert export_csv(results, file, separator) == len(names) + 1
    text = file.getvalue().decode()
    assert text.startswith("\ufeff")
    for assumed in ",;\t":
        cells = (cell for line in csv.reader(io.StringIO(text), delimiter=assumed) for cell in line)
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]
    first, *_, last = csv.DictReader(io.StringIO(text[1:]), delimiter=separator)
    assert (first["member"], first["tags"]) == ("'=cmd()", "name dob")
    assert (last["path"], last["tier"]) == ('/lake/Mü "a-b", c', "personal")
    assert last["confidence"] == {",": "0.5", ";": "0,5"}[separator]


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    stores, target = results_at(tmp_path).stores, tmp_path / "report.html"
    target.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), output_file(str(target), stores) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
    with pytest.raises(UsageError, match="Cannot write"), output_file(str(tmp_path), stores):
        pass


def test_the_command_needs_no_java_and_quotes_no_value(results, tmp_path):
    page, table = tmp_path / "new" / "r.html", tmp_path / "r.csv"
    no_java = {"PATH": "", "JAVA_HOME": None, "PYTHONPROFILEIMPORTTIME": "1"}
    done = lakesift("report", results.root, "--json", "--html", page, "--csv", table, env=no_java)
    assert json.loads(done.stdout)["coverage"]["read"]["files"] == 5
    assert "pyspark" not in done.stderr
    for text in (done.stdout, unpacked(page.read_text()), table.read_text()):
        assert "staff.csv" in text and "Thackeray" not in text


def test_the_files_are_written_though_nobody_reads_the_summary(results, tmp_path):
    page, table = tmp_path / "r.html", tmp_path / "r.csv"
    command = [*LAKESIFT, "report", results.root, "--html", page, "--csv", table]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert "staff.csv" in unpacked(page.read_text()) and "staff.csv" in table.read_text()


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(UsageError, match="--out"):
        make_report(results_at(tmp_path))


def test_one_sources_scan_does_not_hide_the_gaps_of_anothers(tmp_path, capsys):
    results = results_of(tmp_path, [row("a", "non_personal")])

    def shown_after(day, source, state, **counts):
        started = START + timedelta(days=day)
        record_run(results, RunSummary(f"day-{day}", [source], started, state=state, **counts))
        report = make_report(results)
        print_report(report)
        return " ".join(capsys.readouterr().out.split()), render_page(report)

    shown_after(2, "/lake/hr", "failed")
    shown_after(3, "/lake/sales", "incomplete", files_excluded=7)
    for text in shown_after(4, "/lake/h", "succeeded"):
        assert "The last scan of /lake/hr failed. Files may be missing" in text
        assert "The last scan of /lake/sales left files pending" in text
        assert "The last scan of /lake/sales left out 7 files" in text
    for text in shown_after(5, "/lake", "succeeded"):
        assert "The last scan of" not in text
