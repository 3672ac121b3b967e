import pytest

from lakesift import Settings, UsageError


def test_all_errors_come_at_once_with_the_nearest_name():
    with pytest.raises(UsageError) as caught:
        Settings(polcy="linked", depth="deep", ocr={"langauges": ["deu"]})
    message = str(caught.value)
    assert "polcy: no such setting. Did you mean policy?" in message
    assert "ocr.langauges: no such setting. Did you mean languages?" in message
    assert "'fast', 'standard' or 'thorough'" in message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_in_any_common_encoding(tmp_path, encoding):
    path = tmp_path / "lakesift.yaml"
    path.write_bytes("exclude: 'Entwürfe/*'\r\nocr:\r\n".encode(encoding))
    assert Settings.from_yaml(path) == Settings(exclude=["Entwürfe/*"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("policy: linked\nexclude: *.log\n", "near line 2"),
        ("- policy\n", "name: value"),
        ("exclude: hr/\npolicy: linked\nexclude: tmp/\n", "Line 3 .* repeats"),
        ("run:\n  max_time: 6:00\n", "max_time"),
    ],
)
def test_a_malformed_file_says_where(tmp_path, content, message):
    (tmp_path / "s.yaml").write_text(content)
    with pytest.raises(UsageError, match=message):
        Settings.from_yaml(tmp_path / "s.yaml")


def test_replace_merges_groups_and_ignores_none():
    settings = Settings(policy="cautious", s3={"region": "eu-west-1"})
    changed = settings.replace(policy=None, s3={"endpoint_url": "http://127.0.0.1:9000"})
    assert (changed.policy, changed.s3.region) == ("cautious", "eu-west-1")
    assert changed.s3.endpoint_url == "http://127.0.0.1:9000"


def test_dates_and_leading_zeros_stay_text(tmp_path):
    (tmp_path / "s.yaml").write_text("detection:\n  allow: [1980-02-30, 01715550123]\n")
    expected = Settings(detection={"allow": ["1980-02-30", "01715550123"]})
    assert Settings.from_yaml(tmp_path / "s.yaml") == expected
