"""Whether findings are on the right lines: names, and windows with any personal data."""

from dataclasses import dataclass

import numpy as np
from benchmarks.accuracy.common import CORPUS, Bench, f2, print_table

from lakesift.training.evaluation.measures import rolling_any
from lakesift.training.recipe.corpus import read_documents
from lakesift.words import IDENTIFYING_TAGS

_SENTENCE_SOURCES = (
    *("uner_en_ewt_test", "wikineural_en_test", "uner_de_pud_test", "wikineural_de_test"),
    *("german_ler_test", *(f"wikineural_{language}_test" for language in ("fr", "es", "it", "nl"))),
)
_SENTENCES, _PER_DOCUMENT, _WINDOW = 960, 16, 8


@dataclass(frozen=True)
class Marked:
    source: str
    text: str
    language: str
    names: np.ndarray  # a flag for each line
    identifiers: np.ndarray  # names included


def lines(bench: Bench) -> None:
    documents = _documents(bench)
    texts = [document.text for document in documents]
    verdicts = bench.verdicts(texts, detection={"findings_per_tag": 100_000})
    systems = [
        [
            (_found(t, v, {"name"}), _found(t, v, {*IDENTIFYING_TAGS}))
            for t, v in zip(texts, verdicts, strict=True)
        ]
    ]
    if rival := bench.rival(texts, [document.language for document in documents]):
        systems.append(
            [
                (_flags(t, a.spans(True)), _flags(t, a.spans(False)))
                for t, a in zip(texts, rival, strict=True)
            ]
        )
    groups = {
        f"`{d.source}`": [i for i, e in enumerate(documents) if e.source == d.source]
        for d in documents
    }
    groups["Public, English and German"] = [
        i
        for i, d in enumerate(documents)
        if d.language in ("en", "de") and d.source != "corpus/test"
    ]
    table = []
    for name, rows in groups.items():
        names = np.concatenate([documents[i].names for i in rows])
        windows = np.concatenate([rolling_any(documents[i].identifiers, _WINDOW) for i in rows])
        by_line = [f2(names, np.concatenate([found[i][0] for i in rows])) for found in systems]
        by_window = [
            f2(windows, np.concatenate([rolling_any(found[i][1], _WINDOW) for i in rows]))
            for found in systems
        ]
        if rival and not any(documents[i].language in ("en", "de") for i in rows):
            by_line[1] = by_window[1] = ""  # it ran without a model for the language
        table.append([name, int(names.sum()), *by_line, f"{windows.mean():.0%}", *by_window])
    beside = ["Presidio"] * bool(rival)
    header = ["Source", "Lines with a name", "F2", *beside, "Windows with PII", "F2", *beside]
    print_table("Lines and windows", header, table)


def _documents(bench: Bench) -> list[Marked]:
    documents = []
    for source in _SENTENCE_SOURCES:
        rows = bench.rows(f"documents/eval_only/{source}")[:_SENTENCES]
        for start in range(0, len(rows), _PER_DOCUMENT):
            some = rows[start : start + _PER_DOCUMENT]
            flags = np.array([any(span["tag"] == "name" for span in row["spans"]) for row in some])
            text = "\n".join(" ".join(row["text"].split()) for row in some)
            documents.append(Marked(source, text, some[0]["lang"], flags, flags))
    for row in bench.rows("documents/train/tab_test"):
        names, identifiers = (
            _flags(row["text"], [(s["start"], s["end"]) for s in row["spans"] if s["tag"] in tags])
            for tags in (("name",), ("name", "dob"))
        )
        documents.append(Marked("tab_test", row["text"], "en", names, identifiers))
    for written in read_documents(CORPUS / "test"):
        names, identifiers = (
            np.array([bool(labels & tags) for labels in written.line_labels])
            for tags in ({"name"}, {*IDENTIFYING_TAGS})
        )
        documents.append(
            Marked("corpus/test", written.text[:-1], written.language, names, identifiers)
        )
    return documents


def _flags(text: str, spans: list[tuple[int, int]]) -> np.ndarray:
    flags = np.zeros(text.count("\n") + 1, bool)
    for start, end in spans:
        flags[text.count("\n", 0, start) : text.count("\n", 0, end - 1) + 1] = True
    return flags


def _found(text: str, verdict, tags: set[str]) -> np.ndarray:
    flags = _flags(text, [])
    for finding in verdict.findings:
        flags[finding.line_start - 1 : finding.line_end] |= finding.tag in tags
    return flags
