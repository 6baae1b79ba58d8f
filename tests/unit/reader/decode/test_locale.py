import pytest

from leastline.reader.decode.locale import parse_language_tag, uses_point_grouping


@pytest.mark.parametrize(
    ("language", "expected"),
    [("ja-JP", ["ja", "jp"]), ("ja_JP.utf8", ["ja", "jp", "utf8"]), ("sr_RS@latin", ["sr", "rs", "latn"])],
)
def test_tags_and_locale_names_are_parsed(language, expected):
    assert parse_language_tag(language) == expected


@pytest.mark.parametrize(
    ("language", "expected"),
    [("de", True), ("pt-BR", True), ("de-CH", False), ("es-419", False), ("en-US", False), ("fr", False)],
)
def test_point_grouping_depends_on_language_and_region(language, expected):
    assert uses_point_grouping(language) is expected
