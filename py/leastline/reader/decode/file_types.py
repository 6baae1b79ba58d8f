"""Identify a file's type by its content, and refuse types whose digits are not table data."""

import re

from leastline.core.errors import LeastlineError

# Excludes NUL, with which data loggers pad files, as well as whitespace, escape and the end-of-file mark.
_CONTROL_BYTES = frozenset(range(1, 32)) - frozenset(b"\t\n\v\f\r\x1a\x1b")
# Instruments frame their lines with two or three distinct control bytes.
_MAX_DISTINCT_CONTROL_BYTES = 5
# Type names by the pattern that starts the text; the first match applies.
_DOCUMENT_TYPES = {
    r"%PDF-|\d+ \d+ obj\b": "a PDF",
    r"%!PS": "a PostScript drawing",
    r"\{\\rtf": "an RTF document",
}
_MARKUP_TYPES = {
    r"(?i)<(?:!doctype )?svg\b": "an SVG drawing",
    r"(?i)<!doctype html|<(?:html|body|table|div|p|tr|ul)\b": "HTML source",
    r"": "XML",
}


def is_workbook(data: bytes) -> bool:
    """Return whether `data` is a zip or OLE2 container. One that is no workbook is refused when opened."""
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0"))


def get_required_bundle(data: bytes) -> str:
    """Return the name of the library bundle that the page must fetch before it reads `data`."""
    return "workbooks" if is_workbook(data) else "text_files"


def refuse_markup(text: str) -> None:
    """Raise LeastlineError if `text` is the source of a PDF, PostScript, RTF, SVG, HTML or XML document."""
    head, tail = text[:4000].lstrip(), text[-200:]
    has_tags = head.startswith("<") and re.search(r"</[\w:.-]+>|/>", head + tail)
    # Some instruments write a few tags above plain rows, so the tags must continue.
    is_markup = head.lower().startswith("<!doctype ") or (
        has_tags
        and (tail.rstrip().endswith(">") or all("<" in line for line in head.split("\n")[:-1] if line))
    )
    body = re.sub(r"(?s)<\?.*?\?>|<!--.*?-->", "", head).lstrip()
    for pattern, type_name in (_MARKUP_TYPES if is_markup else _DOCUMENT_TYPES).items():
        if re.match(pattern, body):
            raise LeastlineError(f"This is {type_name}, not a table. Open it, and copy the table from there.")


def refuse_binary(data: bytes) -> None:
    """Raise LeastlineError if `data` is a document, an image, an archive or another binary file."""
    import filetype  # type: ignore[import-untyped]

    head = data[:8192]
    refuse_markup(head.decode("latin_1"))
    control_count = len(_CONTROL_BYTES.intersection(head))
    # A signature alone is not sufficient: a bitmap starts with BM, and so does a table of BMI.
    file_type = filetype.guess(head) if control_count > 1 or b"\0\0" in head.rstrip(b"\0") else None
    if file_type and file_type.mime.startswith("image/"):
        raise LeastlineError(f"This file is an image ({file_type.extension}). Paste or type its numbers.")
    if file_type and file_type.extension in ("gz", "bz2", "xz", "zst", "7z", "rar", "tar"):
        raise LeastlineError(
            f"This file is an archive ({file_type.extension}). Unpack it, and open the table inside."
        )
    if (
        file_type
        or control_count > _MAX_DISTINCT_CONTROL_BYTES
        or re.search(rb"\0{4}[\x01-\x08\x80-\xff]", head)
    ):
        raise LeastlineError(
            f"This file is binary{f' ({file_type.extension})' if file_type else ''}, not text. "
            "Leastline reads text such as CSV, and xlsx, xls and ods workbooks."
        )
