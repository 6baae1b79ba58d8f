import json
import statistics

import pytest

from leastline.reader.decode.encodings import ENCODINGS
from tests.unit.reader.decode.test_encodings import LANGUAGES, make_csv
from tests.unit.reader.decode.test_file_types import REFUSED_FILES
from tests.workbooks.loading import for_each_format
from tests.workbooks.raw_xml import make_ods, make_xlsx
from tests.workbooks.sample_sheets import EXPECTED_FITS, SAMPLES, SAVED_WORKBOOK_DIRECTORY


def test_saved_workbooks_give_expected_lines(user):
    for name, expected in EXPECTED_FITS.items():
        expected_line = (expected["n"], expected["slope"], expected["intercept"])
        assert user.upload(SAVED_WORKBOOK_DIRECTORY / name).line == expected_line, name


@for_each_format
def test_sample_workbooks_give_expected_lines(user, write):
    for name in sorted(SAMPLES):
        xs, ys = zip(*(map(float, point.split(",")) for point in SAMPLES[name].points.split()), strict=True)
        user.paste("1,1\n2,8\n")
        count, slope, _ = user.upload(write(*SAMPLES[name].sheets)).line
        assert (count, slope) == (len(xs), pytest.approx(statistics.linear_regression(xs, ys).slope)), name


def test_unsupported_file_is_rejected_and_data_is_unchanged(user):
    original_line = user.paste("1,1\n2,8\n").line
    for type_name, data in REFUSED_FILES:
        assert type_name.removesuffix(r" \(") in user.upload(data).messages
        assert user.line == original_line


def test_deeply_nested_xml_is_refused_and_python_keeps_running(user):
    for make_workbook in (make_xlsx, make_ods):
        for markup in ("<a>" * 30_000 + "</a>" * 30_000, "<a>" * 500_000, "<a>" * 30_000 + "</b>"):
            assert "limit of 100 levels" in user.upload(make_workbook(markup)).messages
            assert user.paste("1,1\n2,8\n").line == (2, 7, -6)


def test_workbook_bundle_loads_only_for_workbooks(device, site):
    user = device()(None)
    bundles = []
    user.page.on("request", lambda request: bundles.append(request.url.rpartition("/")[2]))
    user.open(site).paste("1,1\n2,8\n").upload(b"1,2\n2,5\n")
    assert "text_files.bin" in bundles and "workbooks.bin" not in bundles
    user.upload(SAVED_WORKBOOK_DIRECTORY / "hidden.xlsx").upload(SAVED_WORKBOOK_DIRECTORY / "two-days.ods")
    assert bundles.count("workbooks.bin") == 1


def test_browser_language_selects_code_page(device):
    for language, codec, x, y in (LANGUAGES[i] for i in (0, 2, 4, 5, 6)):
        user = device(locale=language)().upload(make_csv(x, y).encode(codec))
        assert user.line.point_count == 3
        assert f"{x} and {y}" in user.get_text("body"), language


def test_every_listed_encoding_is_shipped(user):
    """Decode in the page's own interpreter, after the text file bundle has loaded."""
    user.upload(b"1,2\n2,5\n")
    samples = {codec: "é°Дあ温θ1".encode(codec, "ignore") for codec in ENCODINGS}
    code = (
        "import json\n"
        "from leastline.reader.decode.encodings import decode_text\n"
        f"json.dumps([decode_text(data, name, 'en').text for name, data in {samples!r}.items()])"
    )
    decoded_json = user.run_python(code)
    assert json.loads(decoded_json) == [data.decode(codec) for codec, data in samples.items()]
