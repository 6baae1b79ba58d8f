"""Consistency of the action table, the settings and the element ids with the HTML."""

import inspect
import re
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from leastline.document.settings import SETTINGS
from tools.build import expand_fields

ROOT = Path(__file__).resolve().parents[3]
PAGE_HTML = expand_fields((ROOT / "index.html").read_text("utf-8"))
PAGE_SOURCE = "".join(
    path.read_text("utf-8") for path in [*ROOT.glob("py/page/**/*.py"), ROOT / "tools/build.py"]
)


@pytest.fixture
def actions(monkeypatch):
    for name in ("js", "pyodide", "pyodide.ffi"):
        monkeypatch.setitem(sys.modules, name, MagicMock())
    return import_module("page.actions").ACTIONS


def test_html_and_action_table_have_same_action_names(actions):
    assert set(re.findall(r'data-(?:action|change)="(.*?)"', PAGE_HTML + PAGE_SOURCE)) == set(actions)


def test_action_handlers_accept_their_arguments(actions):
    for name, action in actions.items():
        assert len(inspect.signature(action.resolve(action.handler)).parameters) == 1 + len(
            action.arguments
        ), name


def test_controls_bind_to_declared_settings():
    assert set(re.findall(r'data-setting="(.*?)"', PAGE_HTML)) <= set(SETTINGS)
    assert not re.search(r"\{(field|choices):", PAGE_HTML)


def test_referenced_element_ids_exist_and_are_unique():
    ids = re.findall(r' id="(.*?)"', PAGE_HTML)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'dom\.(?:get_element|set_\w+|invalidate_html)\(\s*"(.*?)"', PAGE_SOURCE)) <= set(
        ids
    )
