"""Assign the project's modules to bundles by following their imports.

The first bundle holds every module that an import statement can reach from start-up, so no such import can
fail. Actions, panels and models are imported by name, and their callers wait for the bundle that holds them.
"""

from collections.abc import Iterable
from modulefinder import ModuleFinder
from pathlib import Path

# Selecting a column changes the document. If it waited for a bundle, later changes would run before it.
_STARTUP_MODULES = ("page.main", "leastline.fitting.models.line", "page.data_import.columns_menu")
_WORKBOOK_MODULE = "leastline.reader.workbook.loader"
_LAZY_MODULE_PATTERNS = ("page/**/*.py", "leastline/fitting/models/*.py")


def _find_reachable_files(source_directory: Path, roots: Iterable[str], *excluded_modules: str) -> set[str]:
    finder = ModuleFinder([str(source_directory)], excludes=["leastline.api", *excluded_modules])
    for root in roots:
        finder.import_hook(root)
    files = (vars(module)["__file__"] for module in finder.modules.values())
    return {Path(file).relative_to(source_directory).as_posix() for file in files if file}


def list_bundle_contents(source_directory: Path) -> dict[str, list[str]]:
    """Return the files of each bundle, as paths relative to `source_directory`."""
    paths = (
        path.relative_to(source_directory)
        for pattern in _LAZY_MODULE_PATTERNS
        for path in source_directory.glob(pattern)
    )
    lazy_modules = [".".join(path.with_suffix("").parts) for path in paths if path.stem != "__init__"]
    startup_files = _find_reachable_files(source_directory, _STARTUP_MODULES, _WORKBOOK_MODULE)
    return {
        "first": sorted(startup_files),
        "features": sorted(
            _find_reachable_files(source_directory, lazy_modules, _WORKBOOK_MODULE) - startup_files
        ),
        "workbooks": sorted(_find_reachable_files(source_directory, [_WORKBOOK_MODULE]) - startup_files),
    }
