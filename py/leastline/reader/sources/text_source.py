"""Choose the adapter or the dialect for a text."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from leastline.core.errors import LeastlineError
from leastline.core.tasks import Task
from leastline.reader.decision import assume, resolve_decision
from leastline.reader.dialect.detection import detect_dialect, sample_lines
from leastline.reader.dialect.tokenizer import find_line_start, is_comment, split_line
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell
from leastline.table.source import Assumption, Dialect, ReadOptions

from .cell_source import CellSource
from .literals import parse_literal
from .markup import remove_list_markers, remove_outer_quotes, remove_table_markup


def _refuse_prose(sample: Sequence[str], dialect: Dialect) -> None:
    """Raise an error if the lines are mostly words, and their numbers keep to no columns."""
    lines = Counter(
        line[:1000] for line in sample if re.search(r"\d", line) and not is_comment(line, dialect)
    )
    layouts: Counter[tuple[int, ...]] = Counter()
    plain_count = 0
    for line, count in lines.items():
        kinds = list(map(classify_cell, split_line(line, dialect.separator)))
        # Positions count from the right, since a label may have any number of words.
        if positions := tuple(
            len(kinds) - index for index, kind in enumerate(kinds) if kind in NUMERIC_KINDS
        ):
            layouts[positions] += count
            has_few_words = len(re.findall(r"[^\W\d]{2,}|[。、！？]", line)) < max(len(positions), 2)
            plain_count += count if has_few_words or ("number", "number") in pairwise(kinds) else 0
    is_delimited = dialect.separator == "comma"
    is_rectangle = is_delimited and layouts and len({len(split_line(line, "comma")) for line in sample}) == 1
    min_row_count = max(2 if is_delimited or list(layouts) == [(2, 1)] else 3, min(lines.total(), 12) / 2)
    if (
        not is_rectangle
        and plain_count < min(lines.total(), 2)
        and max(layouts.values(), default=0) < min_row_count
    ):
        raise LeastlineError(
            "This is text with numbers in it, not a table: put each point on a line of its own."
        )


def open_text(text: str, options: ReadOptions, assumptions: list[Assumption]) -> Task[CellSource]:
    """Return the cells of `text`, whose lines are normalized."""
    text = remove_outer_quotes(text)
    if not options.separator:
        if rows := (yield from parse_literal(text, options.decimal)):
            return CellSource.from_rows(rows, options)
        if (points := remove_list_markers(text)) is not text:
            separator = "tab" if "\t" in text else "spaces"
            decision = assume(
                points, "each line starts with the marker of a list", separator, "Keep it", "separator"
            )
            text = resolve_decision(decision, assumptions)
    if options.separator in ("", "pipe"):
        text = remove_table_markup(text)
    # The lines above a named header have no say.
    sample = sample_lines(text, find_line_start(text, options.header) if options.header > 1 else 0)
    dialect = resolve_decision(detect_dialect(text, sample, options), assumptions)
    if not options.separator and dialect.separator not in ("tab", "semicolon", "pipe"):
        _refuse_prose(sample, dialect)
    return CellSource(text, dialect, options)
