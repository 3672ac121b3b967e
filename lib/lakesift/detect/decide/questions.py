"""The cascade's last step: pools a document's evidence into a calibrated tier.

Two questions are asked in turn: is anybody identified, and if so, is anything sensitive said?
Each is a logistic model over the strongest few hits and the document's length. So one clear
sentence wins whatever surrounds it, and many faint ones never add up.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from math import exp, log, log1p
from operator import mul

from lakesift.detect.decide.verdict import Probabilities
from lakesift.detect.evidence.hit_counts import (
    AUTHOR,
    NOBODYS_COLUMN,
    SURE,
    TABLE_MODEL,
    HitCounts,
    HitKind,
)
from lakesift.vocabulary import SENSITIVE_TAGS, Tier

FEATURES = ("bias", "best", "second", "third", "fact", "length", "document", "long doubt")
_NOTHING, _CERTAIN = -5.0, 6.0  # the range of a hit's logit
_FAINT = _NOTHING / 2
_BEST, _FACT = FEATURES.index("best"), FEATURES.index("fact")
_DOCUMENT_RANGE = 4.0
_LONG = 100  # passages; calibration sees too few longer documents


@dataclass(frozen=True)
class Question:
    features: list[float]  # as in FEATURES
    floor: float  # the best score of a sure rule

    def probability(self, weights: list[float]) -> float:
        """Features past the last weight count for nothing."""
        return max(1 / (1 + exp(-sum(map(mul, self.features, weights)))), self.floor)


def tier_of(source: HitKind, moved: Mapping[str, Tier]) -> Tier:
    usual: Tier = "sensitive" if source.tag in SENSITIVE_TAGS else "personal"
    return moved.get(source.kind, moved.get(source.tag, usual))


def questions(
    tally: HitCounts, passages: int, document: list[float] | None, moved: Mapping[str, Tier]
) -> tuple[Question, Question]:
    """Identified, and sensitive. `document` has the document model's logits, if it had text."""
    # An author and the table model's hits have probabilities of their own.
    sources = [
        s for s in tally.hits if s != AUTHOR and s.detector not in (TABLE_MODEL, NOBODYS_COLUMN)
    ]
    identifying = [s for s in sources if s.identifies and tier_of(s, moved) != "non_personal"]
    sensitive = [source for source in sources if tier_of(source, moved) == "sensitive"]
    anyone = fact = 0.0
    # The document model learned the usual tiers, and has no say where the user moved one.
    if document is not None and moved.keys() <= {AUTHOR.kind}:
        fact = document[2] - document[1]
        anyone = max(document[1:]) + log1p(exp(-abs(fact))) - document[0]
    first = _question(tally, identifying, passages, anyone)
    second = _question(tally, sensitive, passages, fact)
    # A clear fact about a person makes a doubtful name likelier, and never stands in for one.
    first.features[_FACT] = max(min(second.features[_BEST], first.features[_BEST] - _FAINT), 0)
    return first, second


def author_chance(tally: HitCounts, moved: Mapping[str, Tier]) -> float:
    """That the file's properties identify somebody, whatever its content does."""
    counts = AUTHOR in tally.hits and tier_of(AUTHOR, moved) != "non_personal"
    return tally.hits[AUTHOR].strongest[0].score if counts else 0.0


def tipping_point(weights: list[float], chance: float, passages: int) -> float:
    """The logit from which a document's only hit gives a question this chance, to a tenth."""

    def chance_at(tenths: int) -> float:
        return Question(_features([_NOTHING + tenths / 10], passages, 0), 0).probability(weights)

    steps = range(round(10 * (_CERTAIN - _NOTHING)))
    return _NOTHING + bisect_left(steps, chance, key=chance_at) / 10


def _question(tally: HitCounts, sources: list[HitKind], passages: int, document: float) -> Question:
    by_place: dict[tuple[int, str | None], float] = {}  # one line is one witness
    floor = 0.0
    for source in sources:
        strongest = tally.hits[source].strongest
        if source.by_rule and strongest[0].score >= SURE:
            floor = max(floor, strongest[0].score)
        for finding in strongest[:3]:
            place = finding.line_start, finding.column
            by_place[place] = max(by_place.get(place, 0), finding.score)
    best = [_logit(score) for score in sorted(by_place.values(), reverse=True)[:3]]
    return Question(_features(best, passages, document), floor)


def _features(hits: list[float], passages: int, document: float) -> list[float]:
    """From the logits of the three strongest hits, or of as many as there are."""
    best = hits + [_NOTHING] * (3 - len(hits))
    opinion = min(max(document, -_DOCUMENT_RANGE), _DOCUMENT_RANGE)
    # A second and third witness can only add.
    support = [max(score - _FAINT, 0) for score in best[1:]]
    length = log(min(max(passages, 1), _LONG))
    # Among many passages a doubtful hit is to be expected. A clear one is not.
    long_doubt = length / (1 + exp(best[0]))
    return [1, best[0], *support, 0, length, opinion, long_doubt]


def _logit(score: float) -> float:
    score = min(max(score, 1e-4), 1 - 1e-4)
    return min(max(log(score / (1 - score)), _NOTHING), _CERTAIN)


def probabilities_of(identified: float, sensitive: float) -> Probabilities:
    non_personal, highest = round(1 - identified, 4), round(identified * sensitive, 4)
    return Probabilities(non_personal, max(0.0, round(1 - non_personal - highest, 4)), highest)


def spread_of(probabilities: Probabilities) -> float:
    """Bishop's measure: 0 where all three tiers are as likely, 1 where one is certain."""
    values = probabilities.non_personal, probabilities.personal, probabilities.sensitive
    # The variance of a unit vector of three is (1 - sum² / 3) / 3, which is 2/9 at most.
    share = sum(values) ** 2 / sum(value**2 for value in values)
    return round(max(0.0, (3 - share) / 2) ** 0.5, 4)
