"""The model-written test set, and the cases of known faults."""

import json
from collections import defaultdict

from benchmarks.accuracy.common import CORPUS, Bench, f2, print_table, share, tier_f2

from lakesift.models.labels import tag_of
from lakesift.training.recipe.corpus import read_documents
from lakesift.words import TAGS, TIERS


def written(bench: Bench) -> None:
    documents = read_documents(CORPUS / "test")
    judged = list(zip(documents, bench.verdicts(d.text for d in documents), strict=True))
    table = []
    for tag in TAGS:
        wanted, found = [], []
        for document, verdict in judged:
            spans = [(f.line_start, f.line_end) for f in verdict.findings if f.tag == tag]
            wanted.append([tag in map(tag_of, labels) for labels in document.line_labels])
            found.append(
                [any(a <= n <= b for a, b in spans) for n in range(1, len(wanted[-1]) + 1)]
            )
        by_document = f2([any(flags) for flags in wanted], [tag in v.tags for _, v in judged])
        by_line = f2(*([flag for flags in side for flag in flags] for side in (wanted, found)))
        table.append([f"`{tag}`", sum(map(any, wanted)), by_document, by_line])
    print_table("Tags", ["Tag", "Documents", "F2 by document", "F2 by line"], table)

    table = []
    for language in ("en", "de", "fr", "es", "it", "nl", "all"):
        some = [(d, v) for d, v in judged if language in (d.language, "all")]
        pairs = defaultdict(list)
        for document, verdict in some:
            if document.pair:
                pairs[document.pair].append(document.tier == verdict.tier)
        scores = tier_f2([d.tier for d, _ in some], [v.tier for _, v in some])
        table.append([language, len(some), *scores, len(pairs), share(map(all, pairs.values()))])
    header = ["Language", "Documents", *(f"F2 {tier}" for tier in TIERS), "Pairs", "Both right"]
    print_table("Tiers and minimal pairs", header, table)


def cases(bench: Bench) -> None:
    rows = [json.loads(line) for line in (bench.data / "cases.jsonl").read_bytes().splitlines()]
    wrong = [
        row["kind"]
        for row, verdict in zip(rows, bench.verdicts(row["text"] for row in rows), strict=True)
        if verdict.tier != row["tier"]
        or not {*row["must"]} <= {*verdict.tags}
        or {*row["must_not"]} & {*verdict.tags}
    ]
    right = f"{len(rows) - len(wrong)} of {len(rows)}"
    print_table("Known faults", ["Right", "Wrong"], [[right, ", ".join(wrong)]])
