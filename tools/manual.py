"""Render docs/ as the site's manual, in the order of the README's table."""

import html
import re
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

OUTPUT_DIRECTORY = "help"
_INDEX_PAGE = "page"  # the target of the Help link
_PAGE_TEMPLATE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}: Leastline</title>
<link rel="stylesheet" href="manual.css">
<link rel="icon" href="../icon.svg">
<header><a href="../"><img src="../icon.svg" alt="" width="28" height="28">Leastline</a>
<a href="#contents">Contents</a></header>
<main>{body}</main>
<nav id="contents" aria-label="Contents"><ul>{contents}</ul></nav>
</html>
"""


def _get_file_name(name: str) -> str:
    return "index.html" if name == _INDEX_PAGE else f"{name}.html"


def _format_anchor(heading: str) -> str:
    """Return GitHub's anchor for `heading`, so that links work both there and in the manual."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _rewrite_link(link: Token, titles: dict[str, str]) -> None:
    """Point `link` at its manual page, or remove its `href` if the site lacks the target."""
    target, hash_sign, anchor = str(link.attrs["href"]).partition("#")
    if (name := target.removesuffix(".md")) in titles:
        link.attrs["href"] = _get_file_name(name) + hash_sign + anchor
    elif target and "://" not in target:
        del link.attrs["href"]


def _render_body(text: str, titles: dict[str, str]) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrs["id"] = _format_anchor(tokens[index + 1].content)
        for link in (child for child in token.children or () if child.type == "link_open"):
            _rewrite_link(link, titles)
    body: str = markdown.renderer.render(tokens, markdown.options, {})
    # These elements can scroll horizontally, so they need keyboard focus.
    return re.sub("<(table|pre)>", r'<\1 tabindex="0">', body)


def _render_contents(titles: dict[str, str], current_page: str) -> str:
    items = []
    for name, title in titles.items():
        attribute = ' aria-current="page"' if name == current_page else ""
        items.append(f'<li><a href="{_get_file_name(name)}"{attribute}>{title}</a></li>')
    return "".join(items)


def build_manual_files(root: Path) -> dict[str, bytes]:
    entries = re.findall(
        r"^\| \[(.+?)\]\(docs/([\w-]+)\.md\)", (root / "README.md").read_text("utf-8"), re.MULTILINE
    )
    titles = {name: html.escape(title) for title, name in entries}
    files = {"manual.css": (root / "static" / "manual.css").read_bytes()}
    for name, title in titles.items():
        contents = _render_contents(titles, name)
        body = _render_body((root / "docs" / f"{name}.md").read_text("utf-8"), titles)
        files[_get_file_name(name)] = _PAGE_TEMPLATE.format(
            title=title, body=body, contents=contents
        ).encode()
    return {f"{OUTPUT_DIRECTORY}/{name}": content for name, content in files.items()}
