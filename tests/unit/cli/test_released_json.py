"""The command's JSON keeps every key and value that a released version printed."""

import json

import pytest

from leastline.cli.main import main
from tests.reference import load_released_records

RECORDS = load_released_records("command")
# These hold sentences, which may be reworded or added to.
PROSE_KEYS = {"alternative", "caveats", "curvature", "fitted", "note", "reason", "steps", "text", "verdict"}


def assert_superset(actual, expected, path):
    """Assert that `actual` equals `expected`, except that its objects may have further keys."""
    if path[-1] in PROSE_KEYS and expected:
        assert actual and type(actual) is type(expected), path
    elif isinstance(expected, dict):
        assert actual.keys() >= expected.keys(), path
        for key, value in expected.items():
            assert_superset(actual[key], value, [*path, key])
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, value in enumerate(expected):
            assert_superset(actual[index], value, [*path, index])
    elif isinstance(expected, float):
        assert actual == pytest.approx(expected, rel=1e-9, abs=0), path
    else:
        assert actual == expected, path


@pytest.mark.parametrize("name", RECORDS)
def test_json_keeps_released_keys_and_values(name, tmp_path, capsys):
    record, path = RECORDS[name], tmp_path / "data"
    path.write_text(record["input"], encoding="utf-8")
    assert main([str(path), "--json", *record["arguments"]]) == 0
    assert_superset(json.loads(capsys.readouterr().out), record["output"], [name])
