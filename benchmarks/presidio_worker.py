"""Runs Presidio over JSON lines of {"text", "lang"} on standard input.

It runs in an environment of its own, without lakesift; docs/accuracy.md says how to make one.
"""

import json
import logging
import sys
import time

from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider
from presidio_analyzer.predefined_recognizers import EmailRecognizer
from tldextract import TLDExtract

MODELS = {"en": "en_core_web_lg", "de": "de_core_news_lg"}
PIECE = 50_000  # characters; spaCy refuses a million, and Presidio slows down long before


def main() -> None:
    logging.disable(logging.WARNING)
    # The same check as Presidio's own, on the bundled suffix list: by default it goes online.
    suffixes = TLDExtract(suffix_list_urls=())
    EmailRecognizer.validate_result = lambda _, text: suffixes(text).fqdn != ""
    models = [{"lang_code": code, "model_name": name} for code, name in MODELS.items()]
    provider = NlpEngineProvider(nlp_configuration={"nlp_engine_name": "spacy", "models": models})
    analyzer = AnalyzerEngine(nlp_engine=provider.create_engine(), supported_languages=list(MODELS))
    for language in MODELS:
        analyzer.analyze("Ida Roth, ida.roth@talwerk-pumpen.de", language)
    for line in sys.stdin:
        row, started, entities = json.loads(line), time.process_time(), []
        language = row["lang"] if row["lang"] in MODELS else "en"
        for offset in range(0, len(row["text"]), PIECE):
            found = analyzer.analyze(row["text"][offset : offset + PIECE], language)
            entities += [(e.entity_type, offset + e.start, offset + e.end, e.score) for e in found]
        print(json.dumps({"entities": entities, "seconds": time.process_time() - started}))


if __name__ == "__main__":
    main()
