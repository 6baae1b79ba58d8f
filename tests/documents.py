"""Factories for documents and analyses."""

from collections.abc import Generator

from leastline.core.tasks import run_to_completion
from leastline.document.analysis import analyse_document
from leastline.document.loader import create_locked_document
from leastline.reader.pipeline import read_text
from leastline.table.source import ReadOptions

FIVE = "x,y\n1,2\n2,3\n3,5\n4,4\n5,6\n"
# For random numbers, which the reader could take for totals, digit groups or missing-value codes.
AS_WRITTEN = ReadOptions(decimal="point", sums="all", read_as="1=measured,2=measured")


def format_table(*columns):
    return "".join("\t".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def make_document(text=FIVE, read_options=ReadOptions(), **settings):
    return create_locked_document(run_to_completion(read_text(text, read_options))).replace_settings(
        **settings
    )


def make_analysis(text=FIVE, **settings):
    return run_to_completion(analyse_document(make_document(text, **settings)))


def get_points(document):
    return [(x, y) for _, x, y in run_to_completion(analyse_document(document)).points]


def apply_to_table(change, document, *arguments):
    """Return `document` with `change(table, *arguments)` applied. `change` may return a task."""
    result = change(document.table, *arguments)
    return document.replace_table(run_to_completion(result) if isinstance(result, Generator) else result)
