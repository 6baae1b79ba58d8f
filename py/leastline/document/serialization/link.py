"""The compressed text form of a document, which is both a link's fragment and a saved file."""

import re
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterator
from itertools import dropwhile

from leastline.core.tasks import Task
from leastline.document.document import Document

from .json_lines import deserialize_document, serialize_document
from .redaction import redact_document
from .schema import VERSION
from .targets import FILE, LINK, CorruptDataError, PayloadTooLargeError, Target, UnsupportedVersionError

MAX_LINK_CHARACTERS = 32_000
FILE_SUFFIX = ".leastline"
_TERMINATOR = "Z"  # link detectors in mail and chat programs drop a final _ or -
_MAX_LINE_BYTES = 30_000_000
_CHUNK_BYTES = 500_000


def pack_document(document: Document, max_length: int | None = None, preview: str = "") -> Task[str]:
    """Return the text of a saved file or, with `max_length`, of a link; an empty string if it is too long."""
    document = yield from redact_document(document)
    target = LINK if max_length else FILE
    if sum(block.byte_size for block in document.table.blocks) > target.memory_limit:
        return ""
    # Z_FILTERED ignores short matches, which among digits are accidental and cost more than they save.
    compressor = zlib.compressobj(9, strategy=zlib.Z_FILTERED) if max_length else zlib.compressobj(1)
    chunks = [compressor.compress(f"{preview}\n".encode(errors="replace"))] if preview else []
    uncompressed_size = 0
    for index, part in enumerate(serialize_document(document, target)):
        line = part.encode().encode() + b"\n"
        chunks.append(compressor.compress(line))
        uncompressed_size += len(line)
        if max_length and (
            sum(map(len, chunks)) > max_length or uncompressed_size > target.decompressed_limit
        ):
            return ""
        yield index / (len(document.table.blocks) + 1)
    encoded = b2a_base64(b"".join(chunks) + compressor.flush(), newline=False).rstrip(b"=")
    text = f"v{VERSION}." + encoded.translate(bytes.maketrans(b"+/", b"-_")).decode() + _TERMINATOR
    return "" if max_length and len(text) > max_length else text


def is_saved_fit(data: bytes) -> bool:
    return re.match(rb"v\d{1,4}\.[A-Za-z0-9_-]{20}", data) is not None


def _decompress_lines(compressed: bytes, target: Target) -> Iterator[bytes]:
    """Yield the lines of a zlib stream, decompressing in chunks so that the size limits bound the memory."""
    decompressor, partial_line, total_size = zlib.decompressobj(), b"", 0
    for start in range(0, len(compressed), _CHUNK_BYTES):
        pending = compressed[start : start + _CHUNK_BYTES]
        while pending and not decompressor.eof:
            try:
                chunk = decompressor.decompress(pending, _CHUNK_BYTES)
            except zlib.error:
                raise CorruptDataError(target) from None
            pending, total_size = decompressor.unconsumed_tail, total_size + len(chunk)
            *lines, partial_line = (partial_line + chunk).split(b"\n")
            if total_size > target.decompressed_limit or len(partial_line) > _MAX_LINE_BYTES:
                raise PayloadTooLargeError(target)
            yield from lines
    # zlib verifies its checksum only at the end of the stream.
    if not decompressor.eof or decompressor.unused_data or partial_line:
        raise CorruptDataError(target)


def unpack_document(text: str, target: Target = LINK) -> Task[Document]:
    version, _, body = text.strip().partition(".")
    if not re.fullmatch(r"v[1-9][0-9]{0,3}", version):
        raise CorruptDataError(target)
    if int(version[1:]) > VERSION:
        raise UnsupportedVersionError(target)
    if target is LINK and len(body) > MAX_LINK_CHARACTERS:
        raise PayloadTooLargeError(target)
    terminator = "" if version == "v1" else _TERMINATOR
    if not body.endswith(terminator):
        raise CorruptDataError(target)
    try:
        encoded = body.removesuffix(terminator).encode("ascii").translate(bytes.maketrans(b"-_", b"+/"))
        compressed = a2b_base64(encoded + b"=" * (-len(encoded) % 4), strict_mode=True)
    except ValueError:
        raise CorruptDataError(target) from None
    # A leading JSON array is the preview, which holds nothing that the document does not.
    lines = dropwhile(lambda line: line.startswith(b"["), _decompress_lines(compressed, target))
    return (yield from deserialize_document(lines, target))
