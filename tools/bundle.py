"""Compile the page's Python, with only the standard modules that it imports. Runs inside Pyodide.

`python.zip` holds what Python needs to start, and `page` the project's start-up modules. Each other bundle
holds modules that load together, with the additional standard modules that they import.
"""

import ast
import importlib
import importlib.util
import json
import marshal
import sys
from types import CodeType

# The modules that Pyodide starts with. The imports below are for the build, and the page may not need them.
RUNTIME_MODULES = set(sys.modules)

import _zstd  # noqa: E402
import zipfile  # noqa: E402
from pathlib import Path  # noqa: E402

STDLIB_ZIP = "/lib/python314.zip"
SOURCE_DIRECTORY, WORK_DIRECTORY = Path("/project/py"), Path("/work")
IMPORTER = Path("/project/tools/importer.py")
# Imported lazily, so importing the project does not reveal them.
# The interpreter itself imports _pylong, to divide integers of thousands of digits.
ON_DEMAND = ("_pylong", "encodings.ascii", "encodings.cp437", "encodings.latin_1")
# PyScript imports these only when a page uses them.
UNUSED_PYSCRIPT_FILES = {"pyscript/web.py", "pyscript/fs.py", "pyscript/media.py"}
# Built into the interpreter, although they have a __file__.
FROZEN_FILES = {"importlib/_bootstrap.py", "importlib/_bootstrap_external.py", "zipimport.py"}
# Imported by name: Python would not import a codec again for the second bundle that uses it.
_IMPORT_CODECS = (
    "from leastline.reader.decode.encodings import ENCODINGS, UNICODE, _decode_with_detection\n"
    "for name in [*ENCODINGS, *UNICODE, 'utf_8_sig', 'utf_32_le', 'utf_32_be']:\n"
    "    __import__('encodings.' + name)\n"
)
# Each bundle's libraries, and code that triggers their lazy imports. contents.py adds the project's modules.
BUNDLES = {
    "features": ([], ""),
    "workbooks": (["xlrd"], _IMPORT_CODECS),
    "text_files": (
        ["charset_normalizer", "filetype"],
        _IMPORT_CODECS + "import contextlib, filetype\n"
        "for name in [*ENCODINGS, *UNICODE, 'utf_8_sig']:\n"
        "    for text in ('x,y', 'é°Дあ'):\n"
        "        with contextlib.suppress(ValueError):\n"
        "            _decode_with_detection(text.encode(name, 'replace'), name)",
    ),
    "segno": (["segno"], "import segno; segno.make('x').svg_inline()"),
}


def strip_annotations(tree: ast.Module) -> ast.Module:
    """Remove the annotations from `tree`, and return it.

    They slow imports: a function's annotations are extra code to load, and NamedTuple compiles each field's.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.returns, node.type_params = None, []
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Constant(None)
    return ast.fix_missing_locations(tree)


def strip_docstrings(tree: ast.Module) -> ast.Module:
    """Replace each docstring in `tree` with one character, and return the tree."""
    for node in ast.walk(tree):
        match node:
            case ast.Expr(value=ast.Constant(value=str()) as text):
                text.value = "-"
    return tree


def strip_line_numbers(code: CodeType) -> CodeType:
    """Return `code` without its line table, which compresses badly.

    A traceback then shows each function's first line.
    """
    constants = [
        strip_line_numbers(value) if isinstance(value, CodeType) else value for value in code.co_consts
    ]
    # Each entry covers eight instructions, with a line delta of 0.
    return code.replace(co_consts=tuple(constants), co_linetable=b"\xef\0" * (len(code.co_code) // 16 + 1))


def compile_module(source: bytes | str, name: str) -> bytes:
    tree = ast.parse(source)
    if is_project_module := name.startswith(("leastline/", "page/")):
        tree = strip_annotations(tree)
    # Pyodide's C core needs its own package to have docstrings.
    code = compile(strip_docstrings(tree), name, "exec", optimize=0 if name.startswith("_pyodide/") else 2)
    return marshal.dumps(code if is_project_module else strip_line_numbers(code))


def list_imported_stdlib_files(last_module: str = "") -> set[str]:
    """Return the standard library files imported so far, or up to and including `last_module`."""
    modules = list(sys.modules.values())
    modules = modules[: modules.index(sys.modules[last_module]) + 1] if last_module else modules
    files = (getattr(module, "__file__", None) for module in modules)
    stdlib_files = (
        file.removeprefix(f"{STDLIB_ZIP}/")
        for file in files
        if isinstance(file, str) and file.startswith(STDLIB_ZIP)
    )
    return set(stdlib_files) - FROZEN_FILES


def compile_to_pyc(files: dict[str, bytes]) -> dict[str, bytes]:
    unchecked_header = importlib.util.MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)
    return dict(
        (name + "c", unchecked_header + compile_module(content, name))
        if name.endswith(".py")
        else (name, content)
        for name, content in sorted(files.items())
    )


def pack_bundle(sources: dict[str, bytes]) -> bytes:
    """Return the bytecode of `sources` as one Zstandard-compressed, marshalled dict.

    Zstandard is built into Python, and its output is a quarter smaller than gzip's.
    """
    table = {name: compile_module(sources[name], name) for name in sorted(sources)}
    compressor = _zstd.ZstdCompressor(level=19)
    return bytes(compressor.compress(marshal.dumps(table), compressor.FLUSH_FRAME))


def write_startup_zip(sources: dict[str, bytes]) -> None:
    """Write python.zip.

    Modules imported before `sitecustomize` (importer.py) are separate members. The rest are in the bundle
    `modules`.
    """
    bootstrap_files = list_imported_stdlib_files(last_module="site")
    table = {name: sources[name] for name in sources.keys() - bootstrap_files}
    files = {name: sources[name] for name in bootstrap_files}
    files |= {"sitecustomize.py": IMPORTER.read_bytes(), "modules": pack_bundle(table)}
    with zipfile.ZipFile(WORK_DIRECTORY / "python.zip", "w") as archive:
        for name, content in compile_to_pyc(files).items():
            archive.writestr(zipfile.ZipInfo(name), content)


def unload_modules_except(modules: set[str]) -> None:
    for module in set(sys.modules) - modules:
        del sys.modules[module]


def import_project_files(files: list[str]) -> dict[str, bytes]:
    """Import `files`, which reveals the standard modules that they need, and return their sources."""
    for name in files:
        importlib.import_module(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
    return {name: (SOURCE_DIRECTORY / name).read_bytes() for name in files}


def main(pyscript_sources: str) -> None:
    stdlib, contents = (
        zipfile.ZipFile(STDLIB_ZIP),
        json.loads((WORK_DIRECTORY / "contents.json").read_bytes()),
    )
    unload_modules_except(RUNTIME_MODULES)
    sys.path[:0] = [
        str(SOURCE_DIRECTORY),
        *(str(WORK_DIRECTORY / name) for names, _ in BUNDLES.values() for name in names),
    ]
    (WORK_DIRECTORY / "page").write_bytes(pack_bundle(import_project_files(contents["first"])))
    pyscript_files = {
        f"pyscript/{name}": text.encode() for name, text in json.loads(pyscript_sources).items()
    }
    used_pyscript_files = {
        name: source for name, source in pyscript_files.items() if name not in UNUSED_PYSCRIPT_FILES
    }
    for module in (*ON_DEMAND, "base64", "html"):
        importlib.import_module(module)
    startup_files = list_imported_stdlib_files()
    write_startup_zip(used_pyscript_files | {name: stdlib.read(name) for name in startup_files})

    startup_modules = set(sys.modules)
    for bundle, (libraries, import_code) in BUNDLES.items():
        exec(import_code, {})
        files = import_project_files(contents.get(bundle, []))
        files |= {name: stdlib.read(name) for name in list_imported_stdlib_files() - startup_files}
        for library in libraries:
            for path in (WORK_DIRECTORY / library / library).rglob("*.py"):
                files[path.relative_to(WORK_DIRECTORY / library).as_posix()] = path.read_bytes()
        (WORK_DIRECTORY / f"{bundle}.bin").write_bytes(pack_bundle(files))
        unload_modules_except(startup_modules)
