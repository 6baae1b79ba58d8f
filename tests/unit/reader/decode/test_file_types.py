import bz2
import gzip
import io
import lzma
import random
import struct
import tarfile

import numpy
import pytest
from odf import opendocument
from PIL import Image

from leastline import LeastlineError
from leastline.core.tasks import run_to_completion
from leastline.reader.decode.encodings import decode_text
from leastline.reader.decode.file_types import get_required_bundle, is_workbook, refuse_markup
from leastline.reader.workbook.loader import load_sheet
from tests.workbooks.raw_xml import make_zip
from tests.workbooks.sheet_writers import WRITERS, SheetSpec, save_to_bytes, write_xls

CSV_BYTES = b"x,y\n1,2\n2,4\n3,7\n"


def make_image(image_format):
    Image.new("RGB", (16, 16), "white").save(buffer := io.BytesIO(), image_format)
    return buffer.getvalue()


def make_tar():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        entry = tarfile.TarInfo("data.csv")
        entry.size = len(CSV_BYTES)
        archive.addfile(entry, io.BytesIO(CSV_BYTES))
    return buffer.getvalue()


def make_npy():
    numpy.save(buffer := io.BytesIO(), numpy.arange(6.0).reshape(3, 2))
    return buffer.getvalue()


def make_ole2_container(stream_name):
    """Return an OLE2 container whose only stream is named `stream_name`."""
    data = write_xls(SheetSpec([[1, 2], [2, 4]]))
    start = data.index("Workbook".encode("utf-16-le"))
    name = stream_name.encode("utf-16-le") + bytes(2)
    return data[:start] + struct.pack("<64sH", name, len(name)) + data[start + 66 :]


# A part of the expected message, and the file.
REFUSED_FILES = [
    ("a PDF", b"%PDF-1.4\n1 0 obj\n0 0 612 792\n1 2\n3 4\n"),
    ("a PDF", make_image("PDF")),
    *(
        (r"an image \(", make_image(image_format))
        for image_format in ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
    ),
    ("an SVG drawing", b'<?xml version="1.0"?>\n<!-- plot -->\n<svg>\n1 2\n3 4\n</svg>'),
    ("an SVG drawing", "<svg>\n1 2\n3 4\n</svg>".encode("utf-16")),
    ("HTML source", b"<!DOCTYPE html>\n<p>\n1 2\n3 4\n"),
    ("an RTF document", b"{\\rtf1\\ansi\n1 2\n3 4\n}"),
    ("a Word document", make_zip({"[Content_Types].xml": "", "word/document.xml": CSV_BYTES})),
    ("a Word document", make_ole2_container("WordDocument")),
    ("a PowerPoint", make_zip({"[Content_Types].xml": "", "ppt/presentation.xml": CSV_BYTES})),
    ("a PowerPoint", make_ole2_container("PowerPoint Document")),
    ("password", make_ole2_container("EncryptedPackage")),
    ("xlsb", make_zip({"[Content_Types].xml": "", "xl/workbook.bin": CSV_BYTES})),
    ("Apple Numbers", make_zip({"Index/Document.iwa": CSV_BYTES})),
    ("an OpenDocument text", save_to_bytes(opendocument.OpenDocumentText())),
    ("presentation", save_to_bytes(opendocument.OpenDocumentPresentation())),
    ("a zip archive", make_zip({"data.csv": CSV_BYTES})),
    ("a zip archive", make_zip({})),
    *(
        (r"an archive \(", data)
        for data in (gzip.compress(CSV_BYTES), bz2.compress(CSV_BYTES), lzma.compress(CSV_BYTES), make_tar())
    ),
    ("binary", random.Random(1).randbytes(500)),
    ("binary", make_npy()),
]


@pytest.mark.parametrize(("type_name", "data"), REFUSED_FILES, ids=[name for name, _ in REFUSED_FILES])
@pytest.mark.parametrize("encoding", ["", "cp866"], ids=["detected", "named"])
def test_refusal_names_the_file_type(type_name, data, encoding):
    with pytest.raises(LeastlineError, match=f"^This (file )?is [^.]*{type_name}"):
        if is_workbook(data):
            run_to_completion(load_sheet(data, ""))
        else:
            refuse_markup(decode_text(data, encoding, "en").text)


@pytest.mark.parametrize(
    "header", [b"BMI,age", b"MZ,intensity", b"ID3,v", b"GIF,v", b"<x>,<y>", b"%PDF,%CDF"]
)
@pytest.mark.parametrize("trailer", [b"", b"\x1a", bytes(40), b"\x03"])
def test_header_resembling_a_signature_is_text(header, trailer):
    data = header + CSV_BYTES.removeprefix(b"x,y") + trailer
    assert decode_text(data, "", "en").text == data.decode()


def test_tags_above_plain_rows_are_not_markup():
    refuse_markup("<run>7</run>\nx,y\n1,2\n2,4\n")


def test_other_tagged_text_is_refused_as_xml():
    with pytest.raises(LeastlineError, match="This is XML"):
        refuse_markup('<?xml version="1.0"?>\n<points>\n<x>1</x><y>2</y>\n</points>\n')


def test_required_bundle_depends_on_content():
    assert {get_required_bundle(write(SheetSpec([[1]]))) for write in WRITERS.values()} == {"workbooks"}
    assert get_required_bundle(b"PK,v\n1,2\n") == "text_files"
