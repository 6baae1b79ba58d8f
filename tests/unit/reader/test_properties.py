import random
from contextlib import suppress
from fractions import Fraction

import leastline
from leastline import LeastlineError, Question
from tests.reference import CASES
from tests.unit.reader.test_sources import TEXTS


def generate_cell(rng, decimal_places, maximum):
    """Return a plain number. Sentinels are runs of nines, so no cell starts with two."""
    return f"{rng.uniform(-maximum / 4, maximum):.{decimal_places}f}".replace("99", "98")


def generate_column(rng, row_count):
    if rng.random() < 0.4:
        start, step, period = rng.choice([0, 1, 10, 1990]), rng.choice([1, 2, 5]), rng.choice([3, 12, 99])
        return [str(start + step * (row % period)) for row in range(row_count)]
    decimal_places, maximum = rng.randint(0, 4), rng.choice([5, 24, 100, 50_000])
    return [generate_cell(rng, decimal_places, maximum) for _ in range(row_count)]


def generate_rectangle(rng):
    row_count = rng.randint(4, 15)
    return [generate_column(rng, row_count) for _ in range(rng.randint(2, 4))]


def read_rectangle(columns, separator, has_header):
    """Return the values of every column. A question may only be about a row that equals a sum or mean."""
    rows = [*(["abcd"[: len(columns)]] if has_header else []), *zip(*columns, strict=True)]
    text = "".join(separator.join(row) + "\n" for row in rows)
    values = []
    for position in range(1, len(columns) + 1):
        x_position = position % len(columns) + 1
        try:
            values.append(leastline.read(text, x_position, position).ys)
        except Question as question:
            assert question.option == "sums", text
            values.append(leastline.read(text, x_position, position, sums="keep").ys)
    return values


def test_rectangle_of_plain_numbers_is_read_as_written():
    rng = random.Random(1)
    for _ in range(200):
        columns = generate_rectangle(rng)
        values = read_rectangle(columns, rng.choice("\t,; "), has_header=rng.random() < 0.7)
        assert values == [list(map(Fraction, column)) for column in columns], columns


def test_changing_one_value_changes_no_other_cell():
    rng = random.Random(2)
    for _ in range(100):
        columns, separator = generate_rectangle(rng), rng.choice("\t,; ")
        expected = read_rectangle(columns, separator, has_header=True)
        column, row = rng.randrange(len(columns)), rng.randrange(len(columns[0]))
        columns[column][row] = generate_cell(rng, rng.randint(0, 3), rng.choice([1, 1000, 10**8]))
        expected[column][row] = Fraction(columns[column][row])
        assert read_rectangle(columns, separator, has_header=True) == expected, columns


def test_mutated_text_gives_result_or_leastline_error():
    rng = random.Random(11)
    texts = [*TEXTS.values(), *(case["text"] for case in CASES)]
    tokens = [
        *"\n\n\t,,;|  \"'()[]{}#%-+.e:/=0159²٣\0\ud800é",
        "NA",
        "1e300",
        "2026-01-01",
        "13/13/13",
        "1,000",
        "Total",
    ]
    for _ in range(1500):
        text = rng.choice(texts)
        for _ in range(rng.randrange(1, 6)):
            start = rng.randrange(len(text) + 1)
            text = (
                text[:start]
                + rng.choice(tokens) * rng.randrange(3)
                + text[start + rng.choice([0, 0, 1, 5, 30]) :]
            )
        with suppress(LeastlineError):
            data = leastline.read(text + "\n", header=rng.choice([None, None, None, 0, 1, 2]))
            assert data.summary and all(row["reason"] for row in data.skipped)
