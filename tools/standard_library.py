"""Trim from Pyodide's standard library the modules that start-up imports and a page cannot use.

Sockets, processes, terminal colours and package installation would cost start-up time and 250 kB. Each such
module is replaced by a stub.
"""

import zipfile
from pathlib import Path

_UNUSED_ASYNCIO_MODULES = (
    "base_events graph protocols queues streams subprocess taskgroups threads transports"
)
# A stub defines only the names that the runtime reads at start-up. Any other raises AttributeError.
_STUBS = {
    **dict.fromkeys(("selectors.py", "signal.py", "urllib/request.py"), ""),
    **{f"asyncio/{name}.py": "__all__ = ()" for name in _UNUSED_ASYNCIO_MODULES.split()},
    # Pyodide's own policy derives from this one.
    "asyncio/unix_events.py": (
        "from .events import _BaseDefaultEventLoopPolicy as _DefaultEventLoopPolicy\n__all__ = ()"
    ),
    # Only html.unescape reads this table, and would fail on it.
    "html/entities.py": "html5 = None",
    # The only name that inspect reads from dis at import time.
    "dis.py": (
        "_NAMES = 'OPTIMIZED NEWLOCALS VARARGS VARKEYWORDS NESTED GENERATOR NOFREE COROUTINE'.split()\n"
        "_NAMES += ['ITERABLE_COROUTINE', 'ASYNC_GENERATOR']\n"
        "COMPILER_FLAG_NAMES = {1 << bit: name for bit, name in enumerate(_NAMES)}\n"
    ),
    # Default arguments in asyncio's abstract event loop.
    "socket.py": "AF_UNSPEC, AI_PASSIVE = 0, 1",
    "subprocess.py": "PIPE = -1",
    # What Pyodide's JavaScript side reads from its package loader as it starts.
    "pyodide/_package_loader.py": (
        "import site\n"
        "class Directory:\n"
        "    def __init__(self, path): self.path = path\n"
        "    def __str__(self): return self.path\n"
        "SITE_PACKAGES, DSO_DIR = Directory(site.getsitepackages()[0]), Directory('/usr/lib')\n"
        "def init_loaded_packages(): pass\n"
    ),
    # Terminal colours for tracebacks, whose themes take 30 ms to build.
    "_colorize.py": (
        "from types import SimpleNamespace\n"
        "_PARTS = 'type message filename line_no frame error_highlight error_range reset'.split()\n"
        "def get_theme(**_):\n"
        "    return SimpleNamespace(traceback=SimpleNamespace(**dict.fromkeys(_PARTS, '')))\n"
        "def can_colorize(**_): return False\n"
    ),
}
# Their importers catch ImportError.
_OPTIONAL_MODULES = ("bz2.py", "lzma.py", "compression/zstd/", "ssl.py")


def write_trimmed_stdlib(original_zip: Path, output_zip: Path) -> None:
    with zipfile.ZipFile(original_zip) as source, zipfile.ZipFile(output_zip, "w") as trimmed:
        for name in source.namelist():
            if name not in _STUBS and not name.startswith(_OPTIONAL_MODULES):
                trimmed.writestr(name, source.read(name))
        for name, text in _STUBS.items():
            trimmed.writestr(name, text)
