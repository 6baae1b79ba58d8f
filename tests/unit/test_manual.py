import posixpath
import re
from pathlib import Path

from tools.manual import build_manual_files

ROOT = Path(__file__).resolve().parents[2]


def test_every_page_is_built_and_every_internal_link_resolves():
    files = {name: content.decode() for name, content in build_manual_files(ROOT).items()}
    assert sum(name.endswith(".html") for name in files) == len(list((ROOT / "docs").glob("*.md")))
    for name, page in files.items():
        for target, anchor in re.findall(r'<a href="(?!\.\./"|https://)([^"#]*)#?([^"]*)"', page):
            linked = files[posixpath.join("help", target) if target else name]
            assert not anchor or f'id="{anchor}"' in linked, f"{name}: {target}#{anchor}"
