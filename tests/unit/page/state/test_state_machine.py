"""Random sequences of the page's actions, compared with a reference model."""

import copy
import re
from fractions import Fraction
from statistics import linear_regression

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from leastline.core.tasks import run_to_completion
from leastline.document.serialization.json_lines import deserialize_document, serialize_document
from leastline.document.serialization.link import pack_document, unpack_document
from leastline.document.serialization.targets import STORAGE
from leastline.document.settings import SETTINGS
from page.state import cell_actions, import_actions, row_actions, settings_actions
from tests.page import Page

COLUMN_NAMES = ("a", "b", "c")
VALUES = st.integers(100, 999).map(lambda value: f"{value / 10:.1f}")
TYPED_TEXTS = st.sampled_from(["7", "0.200", "-3.50", "12.5", "", "oops", "1,255"])
ROW_INDICES = st.integers(0, 30)
OPTIONS = [("title", "Run 2"), ("title", "Run 3"), ("unknowns", "A: 5"), ("log_y", True), ("digits", "8")]
OPTIONS += [("weighting", "1/x2"), ("weighting", "none"), ("model", "origin"), ("model", "line")]
has_rows = precondition(lambda self: self.expected.rows)


def parse_number(text):
    return Fraction(text) if re.fullmatch(r"-?[\d.]+", text) else None


class ReferenceModel:
    """The expected state. Each row is a list of its cells and its excluded flag."""

    def __init__(self, table=(), column_count=2):
        self.rows, self.column_count = [[list(row), False] for row in table], column_count
        self.x, self.y = 0, 1
        self.options = {name: SETTINGS[name].default for name, _ in OPTIONS}

    def insert_empty_row(self, row_index):
        self.rows.insert(row_index, [[""] * self.column_count, False])


class PageStateMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.page, self.expected = Page(), ReferenceModel()
        self.undo_stack, self.redo_stack = [], []

    def push_undo_step(self):
        self.undo_stack.append(copy.deepcopy(self.expected))
        self.redo_stack.clear()

    def check_replacement(self, expected, action):
        before, document_id = self.page.document, self.page.document_id
        self.push_undo_step()
        self.expected = expected
        action()
        assert self.page.document_id != document_id
        assert (
            ("Earlier work" in self.page.notification.text)
            if before.table.row_count
            else not self.page.notification
        )

    @initialize()
    def start(self):
        self.page.update_settings()

    @rule(table=st.lists(st.tuples(VALUES, VALUES, VALUES), min_size=2, max_size=3, unique_by=(min, max)))
    def paste(self, table):
        previous, expected = self.expected, ReferenceModel(table, 3)
        if previous.column_count == 3 and previous.rows:
            expected.x, expected.y, expected.options = previous.x, previous.y, dict(previous.options)
        else:
            expected.options |= {name: previous.options[name] for name in ("model", "digits")}
        self.check_replacement(
            expected,
            lambda: self.page.paste("".join("\t".join(row) + "\n" for row in [COLUMN_NAMES, *table])),
        )

    @rule()
    def clear(self):
        self.check_replacement(ReferenceModel(), lambda: import_actions.clear_document(self.page))

    @rule(method_name=st.sampled_from(["dismiss", "undo"]))
    def paste_and_cancel_question(self, method_name):
        self.page.paste("1\t1,250\n2\t2,500\n")
        assert self.page.question and not self.page.fit
        row_actions.add_point(self.page, Fraction(1), Fraction(1))
        getattr(self.page, method_name)()

    @rule()
    def paste_unparsable_text(self):
        assert self.page.paste("Dear all, see you soon").notification.is_error

    @rule(x=st.integers(1, 50), y=st.integers(1, 50))
    def click(self, x, y):
        self.push_undo_step()
        self.expected.insert_empty_row(len(self.expected.rows))
        row = self.expected.rows[-1][0]
        row[self.expected.x], row[self.expected.y] = str(x), str(y)
        row_actions.add_point(self.page, Fraction(x), Fraction(y))

    @has_rows
    @rule(row_index=ROW_INDICES, axis=st.sampled_from("xy"), text=TYPED_TEXTS, escape=st.booleans())
    def type(self, row_index, axis, text, escape):
        row_index, column = row_index % len(self.expected.rows), getattr(self.expected, axis)
        cell_edit = cell_actions.CellEdit(self.page, row_index, column)
        for length in range(len(text) + 1):
            cell_edit.set_text(text[:length])
        if escape:
            cell_edit.cancel()
            self.redo_stack.clear()
        else:
            cell_edit.finish()
            self.push_undo_step()
            self.expected.rows[row_index][0][column] = text

    def select(self, first, last):
        first, last = first % len(self.expected.rows), last % len(self.expected.rows)
        self.page.select_row(self.page.table.get_row(first))
        row_actions.extend_selection(self.page, last)
        self.push_undo_step()
        return slice(min(first, last), max(first, last) + 1)

    @has_rows
    @rule(first=ROW_INDICES, last=ROW_INDICES)
    def remove(self, first, last):
        del self.expected.rows[self.select(first, last)]
        row_actions.remove_selected(self.page)

    @has_rows
    @rule(first=ROW_INDICES, last=ROW_INDICES)
    def exclude(self, first, last):
        selected_rows = self.expected.rows[self.select(first, last)]
        should_exclude = not all(excluded for _, excluded in selected_rows)
        for row in selected_rows:
            row[1] = should_exclude
        row_actions.toggle_selection_excluded(self.page)

    @has_rows
    @rule(row_index=ROW_INDICES)
    def insert(self, row_index):
        self.expected.insert_empty_row(self.select(row_index, row_index).start)
        row_actions.insert_above(self.page)

    @has_rows
    @rule()
    def swap(self):
        self.push_undo_step()
        self.expected.x, self.expected.y = self.expected.y, self.expected.x
        settings_actions.swap_axes(self.page)

    @precondition(lambda self: self.expected.column_count == 3)
    @rule(option=st.sampled_from(OPTIONS))
    def select_column_and_set_option_concurrently(self, option):
        self.push_undo_step()
        self.expected.y = 3 - self.expected.x - self.expected.y
        self.page.is_paused = True
        settings_actions.select_column(self.page, "y", str(self.expected.y))
        self.set_option(option)
        self.page.resume()

    @rule(option=st.sampled_from(OPTIONS))
    def set_option(self, option):
        name, value = option
        if self.expected.options[name] != value:
            self.push_undo_step()
            self.expected.options[name] = value
            self.page.history.end_gesture()
            settings_actions.set_option(self.page, name, value)

    @precondition(lambda self: self.expected.column_count == 3)
    @rule(option=st.sampled_from([("separator", "tab"), ("header", "1"), ("decimal", "point")]))
    def set_read_option(self, option):
        self.push_undo_step()
        settings_actions.set_read_option(self.page, *option)

    @precondition(lambda self: self.undo_stack)
    @rule()
    def undo(self):
        self.redo_stack.append(self.expected)
        self.expected = self.undo_stack.pop()
        self.page.undo()

    @precondition(lambda self: self.redo_stack)
    @rule()
    def redo(self):
        self.undo_stack.append(self.expected)
        self.expected = self.redo_stack.pop()
        self.page.redo()

    @rule()
    def reload(self):
        lines = [part.encode() for part in serialize_document(self.page.document, STORAGE)]
        self.page, self.undo_stack, self.redo_stack = Page(), [], []
        self.page.replace_document(run_to_completion(deserialize_document(lines, STORAGE)), undoable=False)

    @rule()
    def share(self):
        recipient = Page()
        recipient.replace_document(
            run_to_completion(unpack_document(run_to_completion(pack_document(self.page.document, 32_000))))
        )
        assert (recipient.points, recipient.equation and recipient.equation.text) == (
            self.page.points,
            self.page.equation and self.page.equation.text,
        )

    @invariant()
    def check_table_and_fit(self):
        page, expected = self.page, self.expected
        expected_cells = [(row[expected.x], row[expected.y]) for row, _ in expected.rows]
        assert page.cells == expected_cells
        assert [page.table.is_excluded(row) for row in page.table.iter_rows(0)] == [
            is_excluded for _, is_excluded in expected.rows
        ]
        assert {name: page.document.get_setting(name) for name in expected.options} == expected.options
        expected_points = [
            tuple(map(parse_number, pair))
            for pair, (_, is_excluded) in zip(expected_cells, expected.rows, strict=True)
            if not is_excluded
        ]
        expected_points = [pair for pair in expected_points if None not in pair]
        assert page.points == expected_points
        if len({x for x, _ in expected_points}) > 1 and expected.options["weighting"] == "none":
            xs, ys = ([float(value) for value in column] for column in zip(*expected_points, strict=True))
            expected_line = linear_regression(xs, ys, proportional=expected.options["model"] == "origin")
            assert page.fit.slope_intercept == pytest.approx(expected_line, abs=1e-9)


TestPageStateMachine = PageStateMachine.TestCase
TestPageStateMachine.settings = settings(max_examples=120, stateful_step_count=30)
