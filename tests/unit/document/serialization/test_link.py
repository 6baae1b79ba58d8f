import base64
import json
import random
import zlib
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given

from leastline import LeastlineError
from leastline.core.options import BoolOption, DecimalOption, ListOption, TextOption
from leastline.core.tasks import run_to_completion
from leastline.document.analysis import analyse_document
from leastline.document.serialization import schema
from leastline.document.serialization.json_lines import deserialize_document, serialize_document
from leastline.document.serialization.link import pack_document, unpack_document
from leastline.document.serialization.targets import FILE, LINK, STORAGE
from leastline.document.settings import (
    SETTING_GROUPS,
    SETTINGS,
    RatioOption,
    UncertaintyOption,
    ViewportOption,
)
from leastline.reader.selection import filter_rows, select_columns
from leastline.table.block import RowPosition
from leastline.table.column import Column
from leastline.table.edits import remove_rows
from leastline.table.source import Dialect, ReadOptions, Source
from leastline.table.table import ColumnSelection, RowFilter, RowGroup, Series
from tests.documents import AS_WRITTEN, apply_to_table, format_table, get_points, make_document
from tests.reference import generate_point_sets

HEAD = {"version": 2, "columns": [{"name": "t"}, {"name": "v"}], "blocks": 1}
BLOCK = {
    "rows": 3,
    "columns": {"0": {"steps": [1, 1, 1]}, "1": {"digits": [150, 25, 99], "places": [2, 1, 1]}},
    "excluded": [2],
}


VERSION_1 = (
    {"version": 1, "columns": HEAD["columns"], "choice": {"y": 1}, "settings": {"level": "0.9"}, "blocks": 1},
    {"rows": 3, "columns": {"0": [0, [1, 2, 3]], "1": [-1, [15, 20, 0], {"2": ""}]}, "excluded": [2]},
)


def encode_fragment(*lines, version=2):
    """Return a link built as docs/link-format.md specifies, independently of the package."""
    text = "".join(json.dumps(line) + "\n" for line in lines)
    return f"v{version}." + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=") + "Z"


def decompress_link(link):
    return zlib.decompress(base64.urlsafe_b64decode(link[3:-1] + "==")).decode()


def test_link_in_documented_format_opens():
    assert get_points(run_to_completion(unpack_document(encode_fragment(HEAD, BLOCK)))) == [
        (1, 1.5),
        (2, 2.5),
    ]


def test_example_in_manual_opens():
    manual = (Path(__file__).resolve().parents[4] / "docs" / "link-format.md").read_text("utf-8")
    opened = run_to_completion(
        unpack_document(encode_fragment(*map(json.loads, manual.split("```json\n")[1].splitlines()[:2])))
    )
    assert get_points(opened) == [(1, 2.5), (4, 7.25)]
    assert (opened.table.format_cell(opened.table.blocks[0], 0, 1), opened.lesson_settings.locked) == (
        "2.50",
        True,
    )


def test_schema_covers_every_attribute():
    for group, (_, fields) in schema.SETTINGS_SCHEMA.items():
        assert {field.attribute for field in fields.values()} == set(SETTING_GROUPS[group].declared)
    for names, *parts in (
        (ReadOptions.declared, schema.READ_OPTIONS),
        (Column._fields, schema.STORED_COLUMN),
        (Dialect._fields, schema.DIALECT),
        (ColumnSelection._fields, schema.SELECTION),
        (set(Series._fields) - {"selection", "group"}, schema.SERIES_STYLE),
        (set(RowGroup._fields) - {"code_column"}, schema.ROW_GROUP),
        (RowFilter._fields, schema.FILTER),
        (set(Source._fields) - {"options", "dialect", "serial"}, schema.SOURCE, schema.SOURCE_BULK),
    ):
        assert {field.attribute for part in parts for field in part.values()} == set(names)


def test_decimal_places_survive_round_trip():
    cells = ["0.200", "0.25", "3", "0.000", "1.50e6", "2.0e-9", "-7.10"]
    opened = run_to_completion(
        unpack_document(
            run_to_completion(pack_document(make_document(format_table(range(7), cells)), 32_000))
        )
    ).table
    assert [opened.format_cell(opened.blocks[0], row, 1) for row in range(7)] == cells


@given(generate_point_sets())
def test_link_ends_in_letter(points):
    assert run_to_completion(pack_document(make_document(format_table(*points), AS_WRITTEN), 32_000))[
        -1
    ].isalpha()


def test_preview_line_is_skipped():
    assert get_points(run_to_completion(unpack_document(encode_fragment(["anything"], HEAD, BLOCK)))) == [
        (1, 1.5),
        (2, 2.5),
    ]


def test_file_with_extreme_exponents_stays_small():
    mixed = make_document(format_table(range(20_000), ["1e-300", "1e299"] * 10_000))
    file = run_to_completion(pack_document(mixed))
    assert len(decompress_link(file)) < 20 * 20_000
    assert get_points(run_to_completion(unpack_document(file, FILE))) == get_points(mixed)


@given(generate_point_sets())
def test_points_survive_file_round_trip_exactly(points):
    reopened = run_to_completion(
        unpack_document(run_to_completion(pack_document(make_document(format_table(*points), AS_WRITTEN))))
    )
    assert get_points(reopened) == [(Fraction(x), Fraction(y)) for x, y in zip(*points, strict=True)]


def test_every_setting_survives_round_trip():
    samples = {BoolOption: True, TextOption: "</text> “é”\n", ListOption: "a\nb", DecimalOption: "0.125"}
    samples |= {UncertaintyOption: "5%", ViewportOption: "0 1 -2 3.5", RatioOption: "-1/3"}
    changes = {
        name: samples.get(type(option)) or list(option.choices)[-1] for name, option in SETTINGS.items()
    }
    opened = run_to_completion(unpack_document(run_to_completion(pack_document(make_document(**changes)))))
    assert {name: option.serialize(opened.get_setting(name)) for name, option in SETTINGS.items()} == changes


def test_date_origin_survives_round_trip():
    original = make_document("d,v\n2026-01-03 06:00,1\n2026-01-01 18:00,2\n", time_unit="hours")
    reopened = run_to_completion(unpack_document(run_to_completion(pack_document(original))))
    assert get_points(reopened) == [(36, 1), (0, 2)]
    assert reopened.time_axis_description == "hours since 2026-01-01 18:00"


def test_link_omits_unused_columns_filtered_rows_and_source():
    text = (
        "SECRET title\nward,x,y,salary,s\nOncology,1,2,77771,1\nOncology,2,PRIVATE,77772,1\n"
        "Burns,66666,5,77773,1\nOncology,3,6,77774,HIDDEN\n"
    )
    document = apply_to_table(filter_rows, make_document(text), "ward", "Oncology")
    document = apply_to_table(select_columns, document, document.table.selection._replace(y=3))
    document = (
        apply_to_table(select_columns, document, document.table.selection._replace(y=2, y_error=4))
    ).replace_settings(weighting="sigma")
    link = run_to_completion(pack_document(document))
    assert get_points(run_to_completion(unpack_document(link))) == [(1, 2), (3, 6)]
    for secret in ("SECRET", "ward", "Oncology", "Burns", "salary", "7777", "PRIVATE", "66666", "HIDDEN"):
        assert secret not in decompress_link(link)


def test_storage_keeps_source_and_edits():
    document = apply_to_table(
        remove_rows, make_document("note\na,b,c\n1,2,3\n2,,5\n3,4,9\n4,1,1\n"), [RowPosition(0, 0)]
    )
    lines = [part.encode() for part in serialize_document(document, STORAGE)]
    restored = run_to_completion(deserialize_document(lines, STORAGE))
    assert get_points(apply_to_table(select_columns, restored, restored.table.selection._replace(y=2))) == [
        (2, 5),
        (3, 9),
        (4, 1),
    ]
    with pytest.raises(LeastlineError, match="damaged"):
        run_to_completion(deserialize_document(lines[:-1], STORAGE))


def test_every_truncated_link_is_rejected():
    link = run_to_completion(pack_document(make_document()))
    for length in range(len(link)):
        with pytest.raises(LeastlineError, match="damaged"):
            run_to_completion(unpack_document(link[:length]))


@pytest.mark.parametrize(
    "link",
    [
        encode_fragment(HEAD, BLOCK, version=3),
        encode_fragment(HEAD | {"version": 3}, BLOCK),
        encode_fragment(HEAD | {"fit": {"smoothing": "2"}}, BLOCK),
        encode_fragment(HEAD | {"fit": {"model": "spline"}}, BLOCK),
        encode_fragment(HEAD | {"series": [{"z": 0}]}, BLOCK),
    ],
    ids=range(5),
)
def test_link_from_newer_version_is_reported_as_newer(link):
    with pytest.raises(LeastlineError, match="newer"):
        run_to_completion(unpack_document(link))


def test_decompressed_size_is_limited():
    compression_bomb = "v1." + base64.urlsafe_b64encode(zlib.compress(b" " * 40_000_000)).decode().rstrip("=")
    for target in (LINK, FILE):
        with pytest.raises(LeastlineError, match="limit"):
            run_to_completion(unpack_document(compression_bomb, target))


def test_document_too_long_for_link_still_packs_as_file():
    rng = random.Random(1)
    large = make_document(format_table(*([rng.randrange(10**9) for _ in range(5000)] for _ in "xy")))
    assert run_to_completion(pack_document(large, 32_000)) == ""
    assert get_points(
        run_to_completion(unpack_document(run_to_completion(pack_document(large)), FILE))
    ) == get_points(large)


def mutate_json(value, rng):
    invalid_values = [
        None,
        True,
        -1,
        0,
        7,
        10**9,
        10**400,
        1.5,
        float("inf"),
        "",
        "x",
        "1e999",
        "date",
        "\ud800",
        [],
        {},
        [[]],
        ["a"],
    ]
    if rng.random() < 0.06:
        return rng.choice(invalid_values)
    if isinstance(value, dict):
        return {key: mutate_json(item, rng) for key, item in value.items() if rng.random() > 0.02}
    return [mutate_json(item, rng) for item in value] if isinstance(value, list) else value


def test_fuzzed_links_open_or_raise_leastline_error():
    rng, outcomes = random.Random(7), set()
    head = HEAD | {
        "columns": [{"name": "t", "kind": "date"}, {"name": "v", "unit": "g"}],
        "series": [{"y": 1, "y_error": 1}],
        "origin": "0",
        "fit": {"level": "0.9", "model": "line", "weights": "sigma"},
        "picture": {"title": "a"},
        "lesson": {"slope": "1"},
    }
    for _ in range(3000):
        lines = rng.choice([(head, BLOCK), VERSION_1])
        link = encode_fragment(*(mutate_json(line, rng) for line in lines))
        if rng.random() < 0.2:
            index = rng.randrange(len(link))
            link = link[:index] + rng.choice("Az_%é") + link[index + 1 :]
        try:
            outcomes.add(
                type(run_to_completion(analyse_document(run_to_completion(unpack_document(link))))).__name__
            )
        except LeastlineError:
            outcomes.add("refused")
    assert outcomes == {"Analysis", "refused"}


def test_manual_documents_every_public_field():
    manual = (Path(__file__).parents[4] / "docs/link-format.md").read_text("utf-8")
    groups = [schema.COLUMN, schema.SERIES, *(fields for _, fields in schema.SETTINGS_SCHEMA.values())]
    assert [name for fields in groups for name in fields if f"`{name}`" not in manual] == []


@given(generate_point_sets())
def test_points_survive_link_round_trip_exactly(points):
    original = make_document(format_table(*points), AS_WRITTEN)
    assert get_points(
        run_to_completion(unpack_document(run_to_completion(pack_document(original, 32_000))))
    ) == get_points(original)


def test_fixed_width_digit_string_is_decoded_and_validated():
    def decode_points(digits):
        columns = BLOCK["columns"] | {"1": {"digits": digits, "least": -5, "places": 1}}
        return get_points(
            run_to_completion(unpack_document(encode_fragment(HEAD, BLOCK | {"columns": columns})))
        )

    assert decode_points("003099") == [(1, -0.5), (2, 2.5)]
    for digits in ("", "0030990", "-13099", "0 3099"):
        with pytest.raises(LeastlineError, match="damaged"):
            decode_points(digits)
