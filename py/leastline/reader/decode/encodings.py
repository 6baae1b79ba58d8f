"""Decode the bytes of a text file."""

import codecs
import sys
from typing import NamedTuple

from leastline.core.errors import LeastlineError, quote_text

from .file_types import refuse_binary
from .locale import parse_language_tag

# The Encoding menu: display names by codec name.
ENCODINGS = {
    "utf_8": "Unicode (UTF-8)",
    "utf_16_le": "Unicode (UTF-16 LE)",
    "utf_16_be": "Unicode (UTF-16 BE)",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gbk": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
    "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Chinese (GB 18030)",
    "koi8_r": "Cyrillic (KOI8-R)",
    "cp866": "Cyrillic (DOS 866)",
    "cp850": "Western (DOS 850)",
    "cp437": "US (DOS 437)",
    "mac_roman": "Western (Mac Roman)",
}
UNICODE = ["utf_8", "utf_16", "utf_32"]
# The code pages in which Windows, and so Excel, saves text, with their languages. The default is cp1252.
_CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq tk sr-latn",
    "cp1251": "ba be bg kk ky mk mn ru sr tg tt uk az-cyrl bs-cyrl uz-cyrl",
    "cp1253": "el",
    "cp1254": "az tr uz",
    "cp1255": "he",
    "cp1256": "ar fa ug ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "gbk": "zh zh-hans",
    "cp950": "zh-hant zh-hk zh-mo zh-tw",
    "cp949": "ko",
}
# Files labelled with these encodings contain characters that Windows added, such as dashes and ①.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "gb2312": "gbk",
    "big5": "cp950",
    "euc_kr": "cp949",
}
# The mark of UTF-32 LE starts with that of UTF-16 LE.
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_OPTION_HINT = "with the Encoding option (--encoding), such as cp1251 or shift_jis"


class EncodingError(LeastlineError):
    """Decoding failed, and may succeed with another `encoding`."""


class DecodedText(NamedTuple):
    text: str
    is_encoding_certain: bool  # if not, the caller keeps the bytes so that the user can choose an encoding


def _resolve_codec(encoding: str) -> str:
    """Return the canonical codec name for `encoding`, spelled like the keys of ENCODINGS."""
    try:
        codec = codecs.lookup(encoding.strip()).name
        "".encode(codec)  # rejects codecs that are not text encodings, such as base64
    except LookupError, ValueError:
        raise EncodingError(
            f"There is no encoding {quote_text(encoding)}. Name one {_OPTION_HINT}."
        ) from None
    return _SUPERSETS.get(codec, codec).replace("-", "_")


def get_code_page(language: str) -> str:
    """Return the Windows code page for `language`, or for the process's locale if that is empty."""
    primary, *subtags = parse_language_tag(language) or [""]
    if not primary and sys.platform == "win32":
        import locale

        return _resolve_codec(locale.getencoding())
    tags = [*(f"{primary}-{subtag}" for subtag in subtags), primary]
    return next(
        (codec for tag in tags for codec in _CODE_PAGES if tag in _CODE_PAGES[codec].split()), "cp1252"
    )


def _decode_with_detection(data: bytes, code_page: str) -> tuple[str, str]:
    """Return the text of `data` and its codec, which is one of UNICODE or else `code_page`.

    A table has too few letters to choose among more code pages: a single − or µ would be detected as
    Cyrillic or Japanese.
    """
    from charset_normalizer import from_bytes

    # The library scores digits and signs as noise, and would then decode a UTF-8 − as three letters.
    # With a one-byte sample, it decides only by which encodings the bytes are valid in.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=[*UNICODE, code_page],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise EncodingError(
            f"This file is not text in Unicode or {ENCODINGS.get(code_page, code_page)}. "
            f"Name its encoding {_OPTION_HINT}."
        )
    return str(match), match.encoding


def decode_text(data: bytes, encoding: str, language: str) -> DecodedText:
    """Decode `data` by its byte order mark, or `encoding`, or as UTF-8, or in the code page of `language`.

    Raise EncodingError if that fails, and LeastlineError if `data` is a binary file.
    """
    codec = encoding and _resolve_codec(encoding)
    if not data.startswith(_WIDE_BOMS) and not codec.startswith(("utf_16", "utf_32")):
        refuse_binary(data)
    if not codec or data.startswith((codecs.BOM_UTF8, *_WIDE_BOMS)):
        text, codec = _decode_with_detection(data, get_code_page(language))
    else:
        try:
            text = data.decode(codec)
        except UnicodeError as error:
            line_number = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise EncodingError(
                f"Line {line_number:,} is not text in {ENCODINGS.get(codec, codec)}. "
                f"Name the file's encoding {_OPTION_HINT}."
            ) from None
    # UTF-16 without a byte order mark is valid UTF-8, with a NUL in its first character.
    return DecodedText(
        text,
        codec in ("utf_16", "utf_32") or ((codec == "utf_8" or data.isascii()) and b"\0" not in data[:2]),
    )
