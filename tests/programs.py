"""External programs that tests run."""

import os
import shutil

import pytest


def require_program(*names):
    """Return the path of the first of `names` that is installed. Otherwise skip the test, or fail in CI."""
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("LEASTLINE_ALL_PROGRAMS") else pytest.skip)(
            f"{names[0]} is not installed"
        )
    return path
