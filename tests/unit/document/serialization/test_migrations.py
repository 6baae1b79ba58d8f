"""Links, files and IndexedDB records that released versions wrote: see tests/released."""

import json
from fractions import Fraction

import pytest

from leastline.core.tasks import run_to_completion
from leastline.document.analysis import analyse_document
from leastline.document.column_roles import assign_role
from leastline.document.loader import load_bytes
from leastline.document.reparse import reparse_source, switch_sheet
from leastline.document.serialization.json_lines import deserialize_document, serialize_document
from leastline.document.serialization.link import pack_document, unpack_document
from leastline.document.serialization.targets import STORAGE
from leastline.document.settings import SETTINGS
from leastline.table.source import ReadOptions
from leastline.views.equation import build_equation
from tests.documents import get_points
from tests.reference import RELEASED_DIRECTORY, load_released_records

LINKS, FILES, RECORDS = map(load_released_records, ("links", "files", "storage"))
OTHER_COLUMNS = [
    ("version-1/edited", "3", "2,21 3,29 4,42 6,63"),
    *((name, *item) for name in RECORDS for item in RECORDS[name].get("points_by_y_column", {}).items()),
]
OTHER_SHEETS = [
    ("version-1/book", "One", "1,2 2,4.5 4,9"),
    *((name, *item) for name in RECORDS for item in RECORDS[name].get("points_by_sheet", {}).items()),
]


def parse_points(text):
    return [tuple(map(Fraction, point.split(","))) for point in text.split()]


def assert_settings_match(document, name, recorded_settings):
    expected = dict(recorded_settings)
    actual = {setting: document.get_setting(setting) for setting in SETTINGS}
    if name.startswith("version-1"):
        # Version 1 had one setting for both the weighting and the kind of York's y errors.
        actual["weighting"] = document.fit_options.weighting
        del actual["y_errors"]
        expected["x_errors"] = expected.pop("x_weighting", "sigma")
    defaults = {setting: SETTINGS[setting].default for setting in actual}
    assert actual == defaults | {
        setting: SETTINGS[setting].parse(value) for setting, value in expected.items()
    }


def assert_matches_record(document, name, expected):
    analysis = run_to_completion(analyse_document(document))
    fit = analysis.fit
    assert (build_equation(fit, document).text if fit else analysis.error_message) == expected["equation"]
    values = [float(parameter.value) for parameter in (fit.parameters if fit else ())]
    # York's line is found by iteration, so its last digits are not exact.
    assert values == pytest.approx(expected["parameters"], rel=1e-13, abs=0)
    assert (document.table.row_count, analysis.points.n) == (expected["rows"], expected["n"])
    assert [document.x_label, document.y_label] == expected["labels"]
    assert_settings_match(document, name, expected["settings"])
    if "points" in expected:
        points = [[(x, y) for _, x, y in series.points] for series in analysis.series_analyses]
        assert points == list(map(parse_points, expected["points"]))
    if "series" in expected:
        assert [series.name for series in document.table.visible_series.values()] == expected["series"]


def load_stored_document(name):
    stores = RECORDS[name]["stores"]
    (entry,) = map(json.loads, stores["index"].values())
    return run_to_completion(deserialize_document([stores["parts"][key] for key in entry["parts"]], STORAGE))


@pytest.mark.parametrize("name", LINKS)
def test_link_opens_and_survives_repacking(name):
    document = run_to_completion(unpack_document(LINKS[name]["link"]))
    assert_matches_record(document, name, LINKS[name])
    link = run_to_completion(pack_document(document, 32_000))
    assert_matches_record(run_to_completion(unpack_document(link)), name, LINKS[name])


@pytest.mark.parametrize(("version", "setting_count"), [("version-1", 29), ("version-2", 58)])
def test_links_cover_every_setting_of_their_version(version, setting_count):
    links = (link for name, link in LINKS.items() if name.startswith(version))
    assert len({setting for link in links for setting in link["settings"]}) == setting_count


@pytest.mark.parametrize("name", FILES)
def test_saved_file_opens(name):
    document = run_to_completion(load_bytes((RELEASED_DIRECTORY / name).read_bytes()))
    assert_matches_record(document, name, FILES[name])


@pytest.mark.parametrize("name", RECORDS)
def test_stored_document_opens_and_survives_storing_again(name):
    document = load_stored_document(name)
    assert_matches_record(document, name, RECORDS[name])
    lines = [part.encode() for part in serialize_document(document, STORAGE)]
    assert_matches_record(run_to_completion(deserialize_document(lines, STORAGE)), name, RECORDS[name])


@pytest.mark.parametrize(("name", "column", "points"), OTHER_COLUMNS)
def test_stored_document_keeps_unused_columns(name, column, points):
    document = run_to_completion(assign_role(load_stored_document(name), "y", int(column)))
    assert get_points(document) == parse_points(points)


@pytest.mark.parametrize(("name", "sheet", "points"), OTHER_SHEETS)
def test_stored_document_keeps_other_sheets(name, sheet, points):
    document = run_to_completion(switch_sheet(load_stored_document(name), ReadOptions(sheet=sheet)))
    assert get_points(document) == parse_points(points)


@pytest.mark.parametrize(
    "name",
    [
        "version-1/edited",
        "version-1/book",
        "version-1/dated",
        "version-1/lone",
        "version-2/corrections and a filter",
        "version-2/corrections in a transposed table",
        "version-2/corrections to dates",
        "version-2/replicate excluded",
        "version-2/rewritten text with shifted lines",
        "version-2/series from groups",
        "version-2/version 1 work stored again",
        "version-2/workbook with three sheets",
    ],
)
def test_stored_corrections_survive_reparsing(name):
    document = load_stored_document(name)
    options = document.table.source.options.replace(tables="first")
    assert get_points(run_to_completion(reparse_source(document, options))) == get_points(document)
