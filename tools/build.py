"""Write the whole static site to dist/, and a zip of it."""

import base64
import hashlib
import html
import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from typing import Any

import deflate

from leastline.document.settings import SETTINGS
from leastline.views.figure.theme import DARK_PALETTE, LIGHT_PALETTE
from page.markup import render_field, render_model_options

from .contents import list_bundle_contents
from .manual import build_manual_files
from .standard_library import write_trimmed_stdlib

ROOT = Path(__file__).resolve().parent.parent
STATIC, NODE_MODULES, WORK_DIRECTORY = ROOT / "static", ROOT / "node_modules", ROOT / "build" / "site"
PYSCRIPT = NODE_MODULES / "@pyscript" / "core"
FONT_PACKAGE = NODE_MODULES / "@fontsource" / "stix-two-math"
PURE_PYTHON_PIP_OPTIONS = ["--platform", "any", "--python-version", "3.14"]

type Files = dict[str, bytes]


def unpack_wheels() -> list[str]:
    """Unpack each wheel of wheels.txt into its own directory in `WORK_DIRECTORY`, and return their names."""
    requirements = ROOT / "tools" / "wheels.txt"
    wheel_directory = ROOT / "build" / f"pure-wheels-{hash_files({'pins': requirements.read_bytes()})}"
    if len(list(wheel_directory.glob("*.whl"))) != requirements.read_text().count("=="):
        command = [
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            "--only-binary",
            ":all:",
            *PURE_PYTHON_PIP_OPTIONS,
        ]
        subprocess.run(
            [sys.executable, "-m", *command, "-r", str(requirements), "-d", str(wheel_directory)], check=True
        )
    names = []
    for wheel in sorted(wheel_directory.glob("*.whl")):
        names.append(wheel.name.split("-")[0])
        zipfile.ZipFile(wheel).extractall(WORK_DIRECTORY / names[-1])
    return names


def hash_files(files: Files) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(name.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()[:10]


def read_files(directory: Path, *patterns: str) -> Files:
    return {path.name: path.read_bytes() for pattern in patterns for path in sorted(directory.glob(pattern))}


def compress_file(path: Path) -> Files:
    """Return `path` gzipped, under its name plus `.bin`.

    Some hosts would serve a `.gz` file with a Content-Encoding header, and others without.
    """
    # At the highest level, libdeflate's output is 3% smaller than zlib's.
    return {f"{path.name}.bin": bytes(deflate.gzip_compress(path.read_bytes(), 12))}


def build_runtime_files() -> Files:
    # Some hosts have no MIME type for .mjs.
    files = {
        name.replace(".mjs", ".js"): code
        for name, code in read_files(NODE_MODULES / "pyodide", "*.mjs").items()
    }
    files |= read_files(PYSCRIPT / "dist", "core.js", "core-*.js", "error-*.js")
    files |= compress_file(NODE_MODULES / "pyodide" / "pyodide.asm.wasm")
    for name in [name for name in files if name.endswith("js")]:
        files[name] = re.sub(rb"\n//# sourceMappingURL=\S+\s*$", b"\n", files[name])
    return files | {
        "math.woff2": (FONT_PACKAGE / "files" / "stix-two-math-latin-400-normal.woff2").read_bytes()
    }


def read_npm_manifest(package: str) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((NODE_MODULES / package / "package.json").read_text("utf-8"))
    return manifest


def list_npm_dependencies(package: str) -> list[str]:
    """Return the transitive dependencies of `package`."""
    direct_dependencies = read_npm_manifest(package).get("dependencies", {})
    return sorted(
        {
            name
            for dependency in direct_dependencies
            for name in (dependency, *list_npm_dependencies(dependency))
        }
    )


def format_npm_notice(package: str) -> str:
    manifest = read_npm_manifest(package)
    texts = [path.read_text("utf-8") for path in (NODE_MODULES / package).glob("LICENSE*")]
    return "\n\n".join([f"== {package}, by {manifest['author']} ({manifest['license']}) ==", *texts])


def build_licence_files(libraries: list[str]) -> Files:
    files = read_files(STATIC / "licences", "*.txt")
    sources = {
        "leastline": ROOT / "LICENSE",
        "pyscript": PYSCRIPT / "LICENSE",
        "stix-two-math": FONT_PACKAGE / "LICENSE",
    }
    sources |= {name: next((WORK_DIRECTORY / name).glob("*.dist-info/**/LICENSE")) for name in libraries}
    files |= {f"{name}.txt": path.read_bytes() for name, path in sources.items()}
    files["pyscript-libraries.txt"] = "\n\n".join(
        map(format_npm_notice, list_npm_dependencies("@pyscript/core"))
    ).encode()
    items = "".join(f'<li><a href="{name}">{name.removesuffix(".txt")}</a></li>' for name in sorted(files))
    files["index.html"] = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        '<meta name="color-scheme" content="light dark"><title>Licences</title>'
        '<link rel="icon" href="../icon.svg">'
        f"<h1>Licences</h1><p>Leastline is served with these works. The source of Pyodide is at "
        "github.com/pyodide/pyodide. Our changes to it are in tools/standard_library.py "
        f"in Leastline's source.</p><ul>{items}</ul></html>"
    ).encode()
    return files


def fill_template(template: str, values: dict[str, str]) -> str:
    """Return `template` with each `{name}` in `values` replaced. Other braces are kept."""
    return re.sub(r"\{([a-z_]+)\}", lambda match: values.get(match[1], match[0]), template)


def expand_fields(page: str) -> str:
    """Return `page` with its control placeholders expanded.

    `{field:NAME}` is a setting's control, `{field:NAME:ID}` a second control for that setting, and `{models}`
    the options of the model menu.
    """

    def render_match(match: re.Match[str]) -> str:
        option = SETTINGS[match[1]]
        return render_field(option, option.default, match[2] or "")

    return re.sub(r"\{field:(\w+)(?::([\w-]+))?\}", render_match, page).replace(
        "{models}", render_model_options()
    )


def build_page_values(app: str, runtime: str, site: Files) -> dict[str, str]:
    """Return the values of the placeholders in index.html. `app` and `runtime` are directory names."""
    values = {"app": app, "runtime": runtime}
    values["examples"] = "".join(
        f'<button id="example-{key}" data-action="import-example" value="{key}">'
        f"{html.escape(example['name'])}</button>"
        for key, example in json.loads(site[f"{app}/examples.json"]).items()
    )
    config = tomllib.loads(fill_template((ROOT / "pyscript.toml").read_text(), values))
    values["config"] = html.escape(json.dumps(config))
    values["preloads"] = " ".join(name for name in site if re.search(r"/(core|error).*js$", name))
    watchdog = values["watchdog"] = re.sub(
        r"(?m)^ *(//.*\n)?", "", (STATIC / "watchdog.js").read_text("utf-8")
    )
    values["watchdog_hash"] = (
        f"sha256-{base64.b64encode(hashlib.sha256(watchdog.encode()).digest()).decode()}"
    )
    # No package comes from Pyodide's own index.
    lock = json.loads((NODE_MODULES / "pyodide" / "pyodide-lock.json").read_text())
    values["lock"] = html.escape(json.dumps({"info": lock["info"], "packages": {}}))
    values["download"] = str(
        sum(len(site[name]) for name in site if name.endswith((".wasm.bin", ".zip.bin", "/page.bin")))
    )
    return values


def build_site_files() -> Files:
    """Return the contents of the site by path, without the manual."""
    shutil.rmtree(WORK_DIRECTORY, ignore_errors=True)
    libraries = unpack_wheels()
    write_trimmed_stdlib(NODE_MODULES / "pyodide" / "python_stdlib.zip", WORK_DIRECTORY / "standard")
    (WORK_DIRECTORY / "contents.json").write_text(json.dumps(list_bundle_contents(ROOT / "py")))
    subprocess.run(["node", str(ROOT / "tools" / "compile.mjs"), str(ROOT), str(WORK_DIRECTORY)], check=True)
    # Directories are named by content hash, so a page never loads a file of another deployment.
    runtime_files = build_runtime_files()
    runtime = f"runtime-{hash_files(runtime_files)}"
    app_files = read_files(STATIC, "boot.js", "download.js", "interpreter.js", "cloud.js", "examples.json")
    app_files |= (
        read_files(WORK_DIRECTORY, "*.bin")
        | compress_file(WORK_DIRECTORY / "python.zip")
        | compress_file(WORK_DIRECTORY / "page")
    )
    asset_values = {"runtime": runtime, "palettes": json.dumps([LIGHT_PALETTE, DARK_PALETTE])}
    for name in ("style.css", "preview.js"):
        app_files[name] = fill_template((STATIC / name).read_text("utf-8"), asset_values).encode()
    app = f"app-{hash_files(app_files)}"
    site = read_files(STATIC, "icon*", "manifest.webmanifest")
    for directory, files in (
        (runtime, runtime_files),
        (app, app_files),
        ("licences", build_licence_files(libraries)),
    ):
        site |= {f"{directory}/{name}": content for name, content in files.items()}

    page = fill_template(
        expand_fields((ROOT / "index.html").read_text("utf-8")), build_page_values(app, runtime, site)
    )
    service_worker = (STATIC / "sw.js").read_text("utf-8")
    values = {
        "build": hash_files(site | {"page": page.encode(), "worker": service_worker.encode()}),
        "files": json.dumps(list(site)),
    }
    return site | {
        "index.html": fill_template(page, values).encode(),
        "sw.js": fill_template(service_worker, values).encode(),
    }


def main() -> None:
    # The manual is added last, so that the service worker does not precache it.
    site, dist = build_site_files() | build_manual_files(ROOT), ROOT / "dist"
    shutil.rmtree(dist, ignore_errors=True)
    for name, content in site.items():
        (dist / name).parent.mkdir(parents=True, exist_ok=True)
        (dist / name).write_bytes(content)
    shutil.make_archive(str(ROOT / "leastline-site"), "zip", dist)
    print(f"Wrote dist/ and leastline-site.zip ({len(site)} files)")


if __name__ == "__main__":
    main()
