"""Identify the format inside a zip or OLE2 container, and open it if it is a workbook."""

from collections.abc import Collection

from leastline.core.errors import LeastlineError
from leastline.core.limits import check_bytes
from leastline.core.tasks import Task

from .archive import Archive
from .ods import open_ods
from .sheet import Workbook
from .xls import list_streams, open_xls
from .xlsx import open_xlsx

_COPY_ADVICE = "Copy the table from it, and paste that."
# Descriptions of unsupported formats, by the part names or stream names that identify them.
_UNSUPPORTED_FORMATS = {
    ("word/document.xml", "worddocument"): f"a Word document. {_COPY_ADVICE}",
    ("ppt/presentation.xml", "powerpoint document"): f"a PowerPoint presentation. {_COPY_ADVICE}",
    ("xl/workbook.bin",): "a binary Excel workbook (xlsb). Save it as xlsx or CSV.",
    ("index/document.iwa",): "an Apple Numbers, Pages or Keynote file. Export the table as xlsx or CSV.",
    ("encryptedpackage", "encrypted-package"): "protected by a password. Save a copy without one.",
}


def _refuse_unsupported_formats(entry_names: Collection[str]) -> None:
    for identifying_names, description in _UNSUPPORTED_FORMATS.items():
        if any(name in entry_names for name in identifying_names):
            raise LeastlineError(f"This file is {description}")


def open_workbook(data: bytes) -> Task[Workbook]:
    if not data.startswith(b"PK"):
        _refuse_unsupported_formats(list_streams(data))
        return open_xls(data)
    archive = Archive(data)
    _refuse_unsupported_formats(archive.parts)
    is_open_document = {"content.xml", "meta-inf/manifest.xml"} <= archive.parts.keys()
    if not is_open_document and "[content_types].xml" not in archive.parts:
        raise LeastlineError("This file is a zip archive. Unpack it, and open the table inside.")
    check_bytes(sum(entry.file_size for entry in archive.infolist()), "Unpacked, the workbook")
    if "mimetype" in archive.parts and b"spreadsheet" not in archive.read(archive.parts["mimetype"]):
        raise LeastlineError(f"This file is an OpenDocument text, presentation or drawing. {_COPY_ADVICE}")
    return (yield from (open_ods if is_open_document else open_xlsx)(archive))
