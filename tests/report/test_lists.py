"""Which rows the page's lists hold, and what it says of those that it has no room for."""

import html
import random
import re
import shlex

import pytest

from lakesift.report.gather import make_report
from lakesift.report.page import render_page
from lakesift.report.records import LeftOut, ReportFilters
from lakesift.results import parts
from lakesift.vocabulary import TIERS
from support.audited import results_of


def places(report):
    return {(row["path"], row["member"]) for row in report.lists.rows.to_pylist()}


@pytest.mark.parametrize("root", ["/lake", "s3://lake"])
def test_the_named_folders_show_all_that_is_left_out(tmp_path, monkeypatch, root):
    rng, rows = random.Random(3), []
    for number in range(300):
        folder = "/".join(rng.choice(["a", "b c", "d's", "$(é)"]) for _ in range(2))
        rows.append({"path": f"{root}/{folder}/{number}", "tier": rng.choice([*TIERS, None])})
        if number % 5 == 0:
            rows.append(rows[-1] | {"member": "m", "row_type": "member"})
    results, whole = results_of(tmp_path, rows, [root]), parts.merged
    report = make_report(results, most_rows=90)
    flagged = {(r["path"], r.get("member", "")) for r in rows if r["tier"] != "non_personal"}
    left_out, shown = report.lists.left_out, places(report)
    assert len(shown) == 90 and left_out.flagged == len(flagged - shown)
    assert (left_out.sensitive, left_out.personal) == (0, report.total.personal)
    assert left_out.non_personal == report.total.non_personal
    for option in set(re.findall(r">(--under .*?)</code>", render_page(report))):
        _, folder = shlex.split(html.unescape(option))
        shown |= places(make_report(results, ReportFilters(under=folder), 90))
    assert shown >= flagged
    monkeypatch.setattr(
        parts, "merged", lambda b: (c[i : i + 40] for c in whole(b) for i in range(0, 360, 40))
    )
    assert make_report(results, most_rows=90).lists == report.lists


def test_a_folder_too_full_for_any_report_is_left_to_the_export(tmp_path):
    rows = [{"path": f"/lake/{number}", "tier": "sensitive"} for number in range(5)]
    report = make_report(results_of(tmp_path, rows), most_rows=3)
    assert report.lists.left_out == LeftOut(sensitive=2)
    assert "leaves out 2 sensitive files" in render_page(report)


def test_a_file_read_in_part_goes_before_other_personal_ones(tmp_path):
    rows = [{"path": f"/lake/{name}", "tier": "personal"} for name in "ab"]
    rows[1]["status"] = "partial"
    assert places(make_report(results_of(tmp_path, rows), most_rows=1)) == {("/lake/b", "")}
