"""The files in conf/ say what the code does."""

import re
from pathlib import Path

import yaml

from lakesift import Settings
from lakesift.spark.nlp import NLP_CONF
from lakesift.spark.runtime.local_jvm import DELTA_CONF

CONF = Path(__file__).parents[2] / "conf"
TEXT = (CONF / "lakesift.yaml").read_text("utf-8")


def test_the_settings_file_changes_nothing_as_it_is():
    assert Settings.from_yaml(CONF / "lakesift.yaml") == Settings()


def test_the_settings_file_lists_every_setting_with_its_default():
    uncommented = re.sub(r"(?m)^( *)#(?=\w)", r"\1", TEXT)
    assert yaml.safe_load(uncommented) == Settings().model_dump(mode="json")


def test_its_example_rules_are_valid():
    patterns, word_lists = map(yaml.safe_load, re.findall(r"\[\{kind: .*\}\]", TEXT))
    detection = Settings(detection={"patterns": patterns, "word_lists": word_lists}).detection
    assert (detection.patterns[0].kind, detection.word_lists[0].kind) == ("badge", "ward")


def test_sparks_defaults_hold_what_lakesifts_own_sessions_need():
    lines = (CONF / "spark-defaults.conf").read_text().splitlines()
    properties = dict(line.split() for line in lines if line and not line.startswith("#"))
    assert (DELTA_CONF | NLP_CONF).items() <= properties.items()
    assert properties["spark.scheduler.mode"] == "FAIR"
