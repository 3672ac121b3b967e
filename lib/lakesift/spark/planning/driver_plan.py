"""`make_plan` in the driver's memory, for a run that may do without Spark."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from joblib import cpu_count

from lakesift.detect.rule_book import RuleBook
from lakesift.results.folder import Results, file_sizes
from lakesift.results.run_counts import under
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.settings import Settings
from lakesift.spark.planning.listing import Listing
from lakesift.spark.planning.needs import ABOUT_THE_READ, ABOUT_THE_TABLE, Expressions, due_columns
from lakesift.spark.planning.packing import ScanPlan
from lakesift.spark.planning.planner import Planner
from lakesift.spark.planning.schedule import VANISHED, WANTED, with_wanted_version
from lakesift.spark.work import ENTRIES, Work
from lakesift.storage.scope import Scope

# The listing and these rows' keys are held at once, and a commit rewrites the table whole.
MOST_ROWS = 300_000
_MOST_BYTES = 128 << 20
_MOST_TABLES = 64  # their metadata is read one after the other
_ROWS_AT_ONCE = 10_000

_ARROW = Expressions(
    column=pc.field,
    literal=pc.scalar,
    coalesce=pc.coalesce,
    is_null=lambda value: value.is_null(),
    differ=lambda a, b: pc.coalesce(a != b, a.is_null() != b.is_null()),
    choose=pc.if_else,
)


def plan_on_driver(
    work: Work,
    scope: Scope,
    listing: Listing,
    settings: Settings,
    model_version: str,
    opens_files: bool = True,
) -> ScanPlan | None:
    """None if it takes Spark.

    That is so for a large lake, a sample, old versions, and for telling which of the files that
    were not listed lie in a folder that failed.
    """
    if settings.run.sample or listing.has_old_versions or not _fits(work.results, listing):
        return None
    listed = pa.concat_tables([ENTRIES.empty_table(), *map(work.get, listing.parts)])
    listed = listed.take(pc.index_in(pc.unique(listed["path"]), listed["path"]))
    earlier = _earlier(work.results, scope, model_version, RuleBook(settings.rules))
    joined = listed.join(earlier, "path", join_type="full outer", use_threads=False)
    due = ds.dataset(joined).to_table(due_columns(_ARROW, settings.run), use_threads=False)
    if not listing.complete and len(due.filter(pc.field("need") == VANISHED)):
        return None
    planner = Planner(work, scope, listing, settings, model_version, cpu_count(), opens_files)
    is_wanted, order = pc.field("need").is_valid(), ["path"]
    if planner.needs_roots:
        batches = planner.with_roots(due.to_batches(_ROWS_AT_ONCE))
        due = pa.Table.from_batches(batches, due.schema.append(pa.field("root", pa.string())))
        is_wanted, order = is_wanted | pc.field("root").is_valid(), ["root", "path"]
    due = due.filter(is_wanted).sort_by([(name, "ascending") for name in order])
    return planner.pack(due.to_batches(_ROWS_AT_ONCE))


def _fits(results: Results, listing: Listing) -> bool:
    if listing.files > MOST_ROWS or len(listing.tables.versions) > _MOST_TABLES:
        return False
    if not results.exists("documents"):
        return True
    documents = results.table("documents")
    return documents.count() <= MOST_ROWS and sum(file_sizes(documents)) <= _MOST_BYTES


def _earlier(results: Results, scope: Scope, model_version: str, book: RuleBook) -> pa.Table:
    names, roots = ("path", *ABOUT_THE_READ, *ABOUT_THE_TABLE), [s.path for s in scope.sources]
    stored = (
        results.batches("documents", names, "member = ''") if results.exists("documents") else ()
    )
    rows = pa.Table.from_batches(
        (
            with_wanted_version(b.filter(under(b["path"], roots)), model_version, book)
            for b in stored
        ),
        pa.schema([*map(DOCUMENTS.field, names), (WANTED, pa.string())]),
    )
    return rows.rename_columns(
        [f"earlier_{name}" if name in ABOUT_THE_READ else name for name in rows.column_names]
    )
