"""The report as one HTML file, which loads nothing and runs no script but its own."""

import base64
import hashlib
import re
import shlex
from datetime import datetime
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from lakesift import __version__
from lakesift.display import counted, percent, place, plain, size
from lakesift.report import wording
from lakesift.report.folders import riskiest_branches
from lakesift.report.gaps import OTHER_CAUSES
from lakesift.report.latest_runs import exposure_lines, filter_notes, run_warnings
from lakesift.report.links import files_link, list_link
from lakesift.report.packing import packed_lists
from lakesift.report.records import Report
from lakesift.report.treemap import tiles_of
from lakesift.vocabulary import SENSITIVE_TAGS

_LONGEST = 400  # characters of one name, so that no table can blow the page up
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SCRIPTS = ("text", "lists", "query", "view", "start")


def render_page(report: Report) -> str:
    environment = Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # that takes longer than the one use of each template
    )

    def below_root(path: str, member: str = "") -> str:
        inside = f"{path}/" != report.root
        below = _name(place(path.removeprefix(report.root), member))
        return _in_order(below) if inside and below else "(top folder)"

    environment.filters |= {
        "exposure_lines": exposure_lines,
        "run_warnings": run_warnings,
        "filter_notes": filter_notes,
        "number": "{:,}".format,
        "size": size,
        "counted": counted,
        "percent": percent,
        "name": _name,
        "below_root": below_root,
        "time": _time,
        "shell_word": lambda text: plain(shlex.quote(text)),
    }
    environment.globals |= {
        "TIERS": wording.TIER_NAMES,
        "TAGS": wording.TAG_NAMES,
        "STATUSES": wording.STATUS_NAMES,
        "SENSITIVE_TAGS": SENSITIVE_TAGS,
        "OTHER_CAUSES": OTHER_CAUSES,
        "words": wording,
        "files_link": files_link,
        "list_link": list_link,
    }
    script = "\n".join(_source(f"script/{name}.js") for name in _SCRIPTS)
    return environment.get_template("page.html").render(
        r=report,
        tiles=tiles_of(report.tree, report.root),
        branches=riskiest_branches(report.tree, 4),
        packed_lists=packed_lists(report),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )


def _source(name: str) -> str:
    return files("lakesift.report").joinpath(name).read_text("utf-8")


def _name(text: str) -> str:
    text, half = plain(text), _LONGEST // 2
    return text if len(text) <= _LONGEST else f"{text[:half]}…{text[-half:]}"


def _in_order(path: str) -> str:
    """Left alone, a browser swaps neighbouring folders whose names run from right to left."""
    if not _RIGHT_TO_LEFT.search(path):
        return path
    return Markup("/").join(Markup("<bdi>{}</bdi>").format(part) for part in path.split("/"))


def _time(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y, %H:%M} UTC"
