"""The page's `sitecustomize`, which imports all later modules from bytecode held in memory.

zipimport would open the archive and load each module twice, which slows start-up by about 70 ms.
"""

import _zstd
import gc
import marshal
import sys

TYPE_CHECKING = False  # typing cannot be imported yet
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from zipimport import zipimporter

    __loader__: zipimporter
else:
    ModuleSpec = type(__spec__)  # nor can importlib

# Start-up makes almost no garbage. The page enables the collector once it is ready.
gc.disable()

_BYTECODE: dict[str, bytes] = {}


def add_bundle(data: bytes) -> None:
    """Make the modules in `data`, a result of `pack_bundle` in bundle.py, importable."""
    _BYTECODE.update(marshal.loads(_zstd.ZstdDecompressor().decompress(data)))


add_bundle(__loader__.get_data("modules"))


class Importer:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for file, is_package in ((f"{stem}.py", False), (f"{stem}/__init__.py", True)):
            if file in _BYTECODE:
                spec = ModuleSpec(name, self, origin=file, is_package=is_package)  # type: ignore[arg-type]
                spec.has_location = True
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Return None, which selects the default module creation."""

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(_BYTECODE[str(module.__file__)]), vars(module))


sys.meta_path.insert(0, Importer())
