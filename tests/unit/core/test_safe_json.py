import json

import pytest

from leastline.core.safe_json import parse_json


@pytest.mark.parametrize(
    "text",
    ["[" * 500 + "]" * 500, '{"a":' * 500, '["]",' * 500, r'["\"]",' * 500, r'["\\",' * 500, "[[]," * 500],
    ids=["lists", "unclosed", "closers in strings", "escaped quote", "escaped backslash", "siblings"],
)
def test_deeply_nested_json_is_rejected_before_parsing(text):
    with pytest.raises(ValueError, match="too deeply"):
        parse_json(text)


@pytest.mark.parametrize("value", [[[1, {"é": [2]}]] * 500, {"text": '\\"[{' * 500}])
def test_shallow_json_with_many_brackets_is_accepted(value):
    assert parse_json(json.dumps(value, ensure_ascii=False).encode()) == value
