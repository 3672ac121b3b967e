"""The three steps of the cascade, with their models loaded."""

import hashlib
import json
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import phonenumbers
import stdnum

from lakesift.detect.decide.decision import load_decision
from lakesift.detect.decide.questions import (
    FEATURES,
    Question,
    author_chance,
    probabilities_of,
    questions,
    spread_of,
)
from lakesift.detect.decide.tagging import tagging_for
from lakesift.detect.decide.verdict import Verdict
from lakesift.detect.evidence.opinions import Evidence, gather
from lakesift.detect.networks.bert import GRAPH, Bert
from lakesift.detect.networks.precedents import follow, load_precedents
from lakesift.detect.networks.tfidf import DOCUMENTS, WINDOWS, load_net
from lakesift.detect.networks.understudy import load_understudy
from lakesift.detect.rule_book import RuleBook
from lakesift.detect.screen.batch import BatchScreener
from lakesift.detect.screen.document import Screen, Screened
from lakesift.detect.screen.features import PassageFeatures
from lakesift.detect.select.triage import Triage
from lakesift.detect.tables.records import TableChances
from lakesift.models.bundle import Bundle
from lakesift.models.labels import LABELS
from lakesift.settings import Settings
from lakesift.versions import versions
from lakesift.vocabulary import TOPIC_OF_TAG, Tier

_UNKNOWN_LANGUAGE_DOUBT = 0.35
_DOCUMENT = FEATURES.index("document")
_MOST_RULED = 64  # each has its own compiled allow list


def model_version(bundle: Bundle, settings: Settings, context: str = "") -> str:
    """A digest of all that can change a verdict, but `rules`. `context` is the extraction's."""
    parts = [
        versions("formats", "detectors"),
        phonenumbers.__version__,  # its numbering plans
        stdnum.__version__,  # its check digits
        bundle.digest,
        context,
        settings.policy,
        settings.depth,
    ]
    # Without defaults, so that a release which adds a setting does not outdate every row.
    parts.append(settings.detection.model_dump(mode="json", exclude_defaults=True))
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


class Weighed(NamedTuple):
    """What a decision rests on. Calibration is fitted to the two questions' features."""

    evidence: Evidence
    anyone: Question
    fact: Question


class Cascade:
    """Not safe to share between threads."""

    def __init__(self, bundle: Bundle, settings: Settings, context: str = "") -> None:
        self.model_version = model_version(bundle, settings, context)
        self.reader = PassageFeatures(bundle, settings.detection)
        self.windows, self.documents = load_net(bundle, WINDOWS), load_net(bundle, DOCUMENTS)
        self._bundle, self._settings = bundle, settings
        self._decision = load_decision(bundle, settings.depth)
        self._precedents = load_precedents(bundle)
        self._triage: Triage | None = None
        if settings.depth == "standard" and (understudy := load_understudy(bundle)):
            moved = settings.detection.tiers
            self._triage = Triage(understudy, settings.policy, self._decision, moved)
        self._bert = cache(partial(Bert, bundle))
        self.rule_book = RuleBook(settings.rules)
        self._ruled: dict[str, Cascade] = {}

    def for_file(self, path: str) -> "Cascade":
        """The cascade under the rules for this path. It shares this one's models."""
        rules = self.rule_book.of(path)
        if not rules.stamp:
            return self
        if rules.stamp not in self._ruled:
            if len(self._ruled) >= _MOST_RULED:
                self._ruled.clear()
            detection = rules.added_to(self._settings.detection)
            ruled = self._ruled[rules.stamp] = copy(self)
            ruled.model_version += rules.stamp
            ruled.reader = self.reader.under(detection, rules.columns)
            ruled._settings = self._settings.model_copy(update={"detection": detection})
            ruled._triage = self._triage and replace(self._triage, moved=detection.tiers)
        return self._ruled[rules.stamp]

    def screen(self, sketch: bool = False) -> Screen:
        thorough = self._settings.depth == "thorough"
        vocabulary = self.documents.vocabulary
        languages = self._decision.languages, self._decision.foreign_facts
        surveyor = BatchScreener(self.reader, self.windows, vocabulary, *languages, thorough)
        return Screen(surveyor, self._settings, self._triage, sketch or bool(self._precedents))

    def confirm(self, passages: Sequence[str]) -> np.ndarray:
        """BERT's logits: one row a passage, one column for each of LABELS, NaN if it has none."""
        if not passages or GRAPH not in self._bundle:
            return np.full((len(passages), len(LABELS)), np.nan, np.float32)
        rows = {passage: row for row, passage in enumerate(dict.fromkeys(passages))}
        return self._bert().logits(list(rows))[[rows[passage] for passage in passages]]

    def judge(self, documents: Sequence[Screened]) -> list[Verdict]:
        """Confirm and decide. Both take less time for many documents at once."""
        passages = [passage for screened in documents for passage in screened.passages]
        return self.decide(documents, self.confirm(passages))

    def decide(self, documents: Sequence[Screened], answers: np.ndarray) -> list[Verdict]:
        """`answers` has BERT's logits for all the documents' passages."""
        return list(map(self._verdict, documents, self.weigh(documents, answers)))

    def weigh(self, documents: Sequence[Screened], answers: np.ndarray) -> list[Weighed]:
        if not documents:
            return []
        policy, moved = self._settings.policy, self._settings.detection.tiers
        found = gather(documents, answers, policy, self._decision.blends)
        opinions = self._document_logits(documents)
        weighed = []
        for screened, evidence, opinion in zip(documents, found, opinions, strict=True):
            anyone, fact = questions(evidence.tally, screened.passage_count, opinion, moved)
            if policy == "cautious":  # the document model learned `linked`, and may not veto
                fact.features[_DOCUMENT] = max(fact.features[_DOCUMENT], 0)
            weighed.append(Weighed(evidence, anyone, fact))
        return weighed

    def _document_logits(self, documents: Sequence[Screened]) -> list[list[float] | None]:
        if not self._decision.document_model:
            return [None] * len(documents)
        counts = self.documents.vocabulary.rows(
            [screened.terms for screened in documents], [s.term_counts for s in documents]
        )
        logits = self.documents.logits(counts, np.array([s.marks for s in documents])).tolist()
        return [own if len(s.terms) else None for s, own in zip(documents, logits, strict=True)]

    def chances(self, screened: Screened, anyone: Question, fact: Question) -> tuple[float, float]:
        """That somebody is identified, and that something sensitive is said if so."""
        identified = anyone.probability(self._decision.identified) if screened.lines else 0.0
        sensitive = fact.probability(self._decision.sensitive)
        if screened.tables.identified:
            # The sentences in a table are about its people, so their facts count for those too.
            in_text = TableChances(max(identified, screened.tables.identified), sensitive)
            identified, sensitive = in_text.beside(screened.tables)
        if screened.sketch is None:
            return identified, sensitive
        chances = np.array([identified, sensitive])
        for precedents in self._precedents:
            chances = follow(precedents, screened.sketch, chances, self._settings.policy)
        return float(chances[0]), float(chances[1])

    def _verdict(self, screened: Screened, weighed: Weighed) -> Verdict:
        evidence, anyone, fact = weighed
        identified, sensitive = self.chances(screened, anyone, fact)
        if screened.foreign:  # the identifiers were read, but the names and the sense were not
            identified = max(identified, _UNKNOWN_LANGUAGE_DOUBT)
        by_content = identified >= self._decision.identified_from
        author = author_chance(evidence.tally, self._settings.detection.tiers)
        if author > identified and screened.tables.identified:
            # The text may be about its author. A table's rows are not.
            in_text = TableChances(author, fact.probability(self._decision.sensitive))
            sensitive = in_text.beside(TableChances(identified, sensitive)).sensitive
        identified = max(identified, author)
        tier: Tier = "non_personal"
        if identified >= self._decision.identified_from:
            tier = "sensitive" if sensitive >= self._decision.sensitive_from else "personal"
        probabilities = probabilities_of(identified, sensitive)
        confidence = getattr(probabilities, tier)
        tagging = tagging_for(evidence.tally, tier, self._settings.detection.tiers)
        topics = {TOPIC_OF_TAG[t]: float(n) for t, n in tagging.counts.items() if t in TOPIC_OF_TAG}
        topics |= {topic: topics.get(topic, 0) + score for topic, score in evidence.topics.items()}
        return Verdict(
            tier=tier,
            confidence=confidence,
            probabilities=probabilities,
            spread=spread_of(probabilities),
            needs_review=confidence < self._decision.review_below
            or (screened.foreign and tier != "sensitive"),
            tags=tuple(tagging.counts),
            tag_counts=tagging.counts,
            columns=tagging.columns,
            topics=tuple(sorted(topics, key=lambda topic: -topics[topic])),
            findings=tagging.findings,
            language=screened.language,
            lines=screened.lines,
            flagged_lines=tagging.flagged_lines,
            model_version=self.model_version,
            author_only=tier == "personal" and not by_content,
        )
