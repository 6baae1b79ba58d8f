"""Text files through `leastline.read`."""

import pytest

import leastline
from leastline import LeastlineError
from tests.unit.reader.decode.test_encodings import LANGUAGES, make_csv
from tests.unit.reader.decode.test_file_types import REFUSED_FILES


@pytest.mark.parametrize(("language", "code_page", "x_name", "y_name"), LANGUAGES)
def test_language_selects_code_page(language, code_page, x_name, y_name):
    data = leastline.read(make_csv(x_name, y_name).encode(code_page), language=language)
    assert (data.x_label, data.y_label, data.ys, data.assumptions) == (x_name, y_name, [2, 4.5, 7], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_non_ascii_signs_in_numbers_are_decoded(encoding):
    data = leastline.read("t;Länge (µm)\r\n1;–2,5\r\n2;1\xa0200,5\r\n".encode(encoding), language="en")
    assert (data.y_label, data.ys) == ("Länge (µm)", [-2.5, 1200.5])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_ascii_table_in_utf_16_needs_no_byte_order_mark(encoding):
    assert leastline.read("t\tv\r\n1\t2\r\n3\t5\r\n".encode(encoding)).ys == [2, 5]


def test_number_in_another_code_page_is_skipped_until_the_encoding_is_named():
    file_bytes = make_csv("t", "v", "－4.5").encode("gbk")
    data = leastline.read(file_bytes, language="en")
    assert (data.ys, [row["line"] for row in data.skipped]) == ([2, 7], [3])
    assert leastline.read(file_bytes, encoding="gbk").ys == [2, -4.5, 7]


@pytest.mark.parametrize(("encoding", "are_bytes_kept"), [("cp1252", True), ("utf-8", False)])
def test_bytes_are_kept_only_if_the_encoding_is_uncertain(encoding, are_bytes_kept):
    file_bytes = make_csv("Länge", "v").encode(encoding)
    source = leastline.read(file_bytes, language="de").document.table.source
    assert source.encoded == (file_bytes if are_bytes_kept else b"")


@pytest.mark.parametrize(("type_name", "data"), REFUSED_FILES, ids=[name for name, _ in REFUSED_FILES])
def test_refusal_names_the_file_type(type_name, data):
    with pytest.raises(LeastlineError, match=f"^This (file )?is [^.]*{type_name}"):
        leastline.read(data)


@pytest.mark.parametrize("header", [b"BMI,age", b"MZ,intensity", b"<x>,<y>", b"%PDF,%CDF"])
@pytest.mark.parametrize("trailer", [b"", b"\x1a", bytes(40), b"\x03"])
def test_header_resembling_a_signature_is_read(header, trailer):
    assert leastline.read(header + b"\n1,2\n2,4\n3,7\n" + trailer).ys == [2, 4, 7]


def test_sheet_option_is_refused_for_a_text_file():
    with pytest.raises(LeastlineError, match="not a workbook"):
        leastline.read(b"1,2\n2,4\n", sheet="data")
