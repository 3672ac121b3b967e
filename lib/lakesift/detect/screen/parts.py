"""Takes a part of a document as far as its evidence, which holds no text, and adds parts up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from lakesift.detect.cascade import Cascade
from lakesift.detect.evidence.hit_counts import HitCounts
from lakesift.detect.screen.document import Screen, Screened
from lakesift.detect.tables.records import TableChances


@dataclass(frozen=True)
class PartEvidence:
    screened: Screened  # without candidates: what they gave is in its tally and topics
    tally_if_named: HitCounts  # for when another part names whom this one's sentences may be about
    names_anybody: bool
    languages: Counter[str]


def evidence_of(screen: Screen, cascade: Cascade) -> PartEvidence:
    screened = screen.finish(is_part=True)
    answers = cascade.confirm(screened.passages)
    owned = (c._replace(place=c.place._replace(about_nobody=False)) for c in screened.candidates)
    both = [screened, replace(screened, candidates=tuple(owned))]
    alone, if_named = (w.evidence for w in cascade.weigh(both, np.vstack([answers, answers])))
    settled = replace(
        screened,
        tally=_added([(alone.tally, 0)]),  # which has a count in place of its lines
        topics=tuple(alone.topics.items()),
        candidates=(),
        passages=(),
        guesses=None,
    )
    tally_if_named = _added([(if_named.tally, 0)])
    return PartEvidence(settled, tally_if_named, screen.names_anybody, screen.languages)


def joined_evidence(parts: Sequence[tuple[PartEvidence, int]]) -> Screened:
    """Each part comes with what has to be added to its lines' numbers."""
    each = [part.screened for part, _ in parts]
    named = any(part.names_anybody for part, _ in parts)
    languages = sum((part.languages for part, _ in parts), Counter[str]())
    sketches = [screened.sketch for screened in each if screened.sketch is not None]
    terms, term_counts = _summed([(screened.terms, screened.term_counts) for screened in each])
    return Screened(
        tally=_added([(p.tally_if_named if named else p.screened.tally, n) for p, n in parts]),
        candidates=(),
        passages=(),
        passage_count=sum(screened.passage_count for screened in each),
        lines=max((p.screened.lines + n for p, n in parts if p.screened.lines), default=0),
        language=max(languages, key=languages.__getitem__, default=None),
        foreign=any(screened.foreign for screened in each),
        terms=terms,
        term_counts=term_counts,
        marks=np.max([screened.marks for screened in each], axis=0),
        tables=reduce(TableChances.beside, (screened.tables for screened in each)),
        sketch=_summed(sketches) if sketches else None,
        topics=tuple(topic for screened in each for topic in screened.topics),
    )


def _added(tallies: Sequence[tuple[HitCounts, int]]) -> HitCounts:
    total = HitCounts(tallies[0][0].limit)
    for tally, shift in tallies:
        total.add_part(tally, shift)
    return total


def _summed(counted: Sequence[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    keys, counts = (np.concatenate(arrays) for arrays in zip(*counted, strict=True))
    distinct, index = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(index, counts).astype(np.int64)
