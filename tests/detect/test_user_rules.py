from pathlib import Path

import pytest
import yaml

from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.errors import UsageError
from lakesift.settings import Settings


def finder(**detection):
    return IdentifierFinder(Settings(detection=detection).detection)


def found(text, **detection):
    return [(m.kind, text[m.start : m.end], m.identifies) for m in finder(**detection).find(text)]


def test_a_pattern_matches_whole_tokens():
    patterns = [{"kind": "badge", "regex": r"B-\d{4}"}]
    assert found("ä B-1234, AB-1234, B-12345", patterns=patterns) == [("badge", "B-1234", True)]


def test_context_words_are_whole_words():
    patterns = [{"kind": "locker", "regex": r"\d{4}", "context": "Spind"}]
    assert found("SPIND 1234\n\nSpindel 5678", patterns=patterns) == [("locker", "1234", True)]


def test_each_match_of_a_long_text_is_found_once():
    text = "".join(f"B-{number:04} " for number in range(3000))
    matches = found(text, patterns=[{"kind": "badge", "regex": r"B-\d{4}"}])
    assert [value for _, value, _ in matches] == text.split()


@pytest.mark.parametrize("regex", [r"(a+ ?)+b|!", r"[a ]*b|!"])
def test_patterns_that_would_backtrack_finish(regex):
    matches = found("a " * 200_000 + "!", patterns=[{"kind": "x", "regex": regex}])
    assert matches == [("x", "!", True)]


def test_word_lists_ignore_case_and_umlaut_spelling():
    lists = [{"kind": "ward", "tag": "health", "words": ["Station Süd", "Haus 7"]}]
    assert found("STATION SUED, Haus 71, haus-7", word_lists=lists) == [
        ("ward", "STATION SUED", False),
        ("ward", "haus-7", False),
    ]


def test_allowed_values_are_no_findings():
    allow = {"values": ["+49 171 5553412", "Ida Roth"], "patterns": [r".*@nordtal\.de"]}
    text = "+49-171-555 3412, Ida.Roth@Nordtal.de, ida.roth@posteo.de"
    assert found(text, allow=allow) == [("email", "ida.roth@posteo.de", True)]
    assert finder(allow=allow).allowed("IDA ROTH")
    assert not finder(allow=["Ida Roth"]).allowed("Ida Rothe")


def test_the_example_in_the_manual_works():
    manual = (Path(__file__).parents[2] / "docs" / "identifiers.md").read_text("utf-8")
    example = yaml.safe_load(manual.split("```yaml")[1].split("```")[0])["detection"]
    text = "Ausweis B-123456, ida.roth@bots.example.com"
    assert found(text, **example) == [("badge-number", "B-123456", True)]


def test_settings_with_rules_survive_a_copy():
    rule = {"kind": "badge", "regex": "B[0-9]+"}
    settings = Settings(detection={"patterns": rule, "tiers": {"badge": "sensitive"}, "allow": "x"})
    assert settings.replace(depth="fast").detection == settings.detection


@pytest.mark.parametrize(
    ("detection", "message"),
    [
        ({"tiers": {"nationalty": "sensitive"}}, "Did you mean nationality?"),
        ({"patterns": [{"kind": "x", "regex": "(?<=secret)b"}]}, "patterns.0.regex: not a valid"),
        ({"patterns": [{"kind": "x", "regex": "(secret)*"}]}, "matches empty text"),
        ({"patterns": [{"kind": "x", "regex": "a", "tag": "helth"}]}, "Did you mean health?"),
        ({"patterns": [{"kind": "x", "regexp": "secret"}]}, "Did you mean regex?"),
        ({"word_lists": [{"kind": "My secret", "words": ["a"]}]}, "small letters"),
        ({"word_lists": [{"kind": "x", "words": []}]}, "at least 1"),
        ({"allow": [171555]}, "Put it in quotes"),
        ({"allow": {"value": ["secret"]}}, "Did you mean values?"),
    ],
)
def test_wrong_settings_name_the_cure_and_quote_no_value(detection, message, capfd):
    with pytest.raises(UsageError) as error:
        Settings(detection=detection)
    assert message in str(error.value)
    assert "secret" not in str(error.value) + capfd.readouterr().err
