"""Build small tables, and read them through the public interface."""

import pytest

import leastline
from leastline import Question


def read_data(text, *columns, answer="", **options):
    """Return the `Data` of `text`. With `answer`, expect a question and give the answer with that suffix."""
    if answer:
        with pytest.raises(Question) as raised:
            leastline.read(text, *columns, **options)
        options[raised.value.option] = next(key for key in raised.value.answers if key.endswith(answer))
    return leastline.read(text if "\n" in text else text + "\n", *columns, **options)


def get_points(data):
    return [(float(x), float(y)) for x, y in zip(*data, strict=True)]


def read_points(text, *columns, **options):
    return get_points(read_data(text, *columns, **options))


def get_reversals(data):
    """Return the override that reverses each assumption of `data`, as an option and its value."""
    return [(assumption["option"], assumption["answer"]) for assumption in data.assumptions]


def get_skipped_lines(data):
    return [row["line"] for row in data.skipped]


def build_x_table(cells, name="a"):
    """Return a table whose x column has `cells`, which are separated by `|`."""
    rows = (f"{cell}\t{7 * index**2 + 3}\n" for index, cell in enumerate(cells.split("|")))
    return f"{name}\tv\n" + "".join(rows)


def build_y_table(cells, name="b"):
    """Return a table whose y column has `cells`, which are separated by `|`."""
    return f"u\t{name}\n" + "".join(f"{x}\t{cell}\n" for x, cell in enumerate(cells.split("|"), 11))


def read_xs(cells, name="a", **options):
    return [x for x, _ in read_points(build_x_table(cells, name), 1, 2, **options)]


def read_ys(cells, name="b", **options):
    return [y for _, y in read_points(build_y_table(cells, name), **options)]
