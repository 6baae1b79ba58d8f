"""Parsing of untrusted JSON with a depth limit.

Nesting a few thousand levels deep overflows the browser's stack, which terminates the interpreter.
"""

import json
import re
from array import array
from itertools import accumulate
from typing import Any

_MAX_DEPTH = 200
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_DEPTH_CHANGES = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # as signed bytes, 1 and -1
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))


def _measure_depth(text: str) -> int:
    """Return the nesting depth of `text` to within one. Innermost pairs are dropped first, for speed."""
    changes = _STRING.sub("", text).encode(errors="replace").translate(_DEPTH_CHANGES, _NOT_BRACKETS)
    return max(accumulate(array("b", changes.replace(b"\x01\xff", b""))), default=0)


def parse_json(source: str | bytes, **parsers: Any) -> Any:
    """Return `json.loads(source, **parsers)`. Raise `ValueError` if `source` is nested too deeply."""
    text = source if isinstance(source, str) else source.decode()
    if text.count("[") + text.count("{") > _MAX_DEPTH and _measure_depth(text) > _MAX_DEPTH:
        raise ValueError("The JSON is nested too deeply.")
    return json.loads(text, **parsers)
