"""Random tables for the benchmarks."""

import random
from collections.abc import Callable
from datetime import datetime, timedelta

_START_DATE = datetime(2020, 1, 1)


def generate_points(count: int) -> list[tuple[float, float]]:
    slope, intercept = random.uniform(1, 3), random.uniform(150, 200)
    xs = (random.uniform(1, 1000) for _ in range(count))
    return [(x, slope * x + intercept + random.gauss(0, 20)) for x in xs]


def _make_table_generator(format_row: Callable[[float, float], str]) -> Callable[[int], str]:
    return lambda count: "".join([format_row(x, y) + "\n" for x, y in generate_points(count)])


generate_clean_table = _make_table_generator(lambda x, y: f"{x:.3f}\t{y:.3f}")

# For each input format, its table generator and column count.
FORMAT_VARIANTS: dict[str, tuple[Callable[[int], str], int]] = {
    "quotes": (_make_table_generator(lambda x, y: f'"{x:.3f}","{y:.3f}"'), 2),
    "decimal commas": (_make_table_generator(lambda x, y: f"{x:.3f};{y:.3f}".replace(".", ",")), 2),
    "missing cells": (
        _make_table_generator(
            lambda x, y: f"{x:.3f}\t" + random.choices([f"{y:.3f}", "", "NA"], [18, 1, 1])[0]
        ),
        2,
    ),
    "mixed decimals": (
        _make_table_generator(lambda x, y: f"{x:.{random.randrange(6)}f}\t{y:.{random.randrange(6)}f}"),
        2,
    ),
    "17-digit floats": (_make_table_generator(lambda x, y: f"{x!r}\t{y!r}"), 2),
    "exponents": (_make_table_generator(lambda x, y: f"{x:.6e}\t{y:.6e}"), 2),
    "ISO date-times": (
        _make_table_generator(lambda x, y: f"{_START_DATE + timedelta(days=x):%Y-%m-%d %H:%M:%S}\t{y:.3f}"),
        2,
    ),
    "US dates": (
        _make_table_generator(lambda x, y: f"{_START_DATE + timedelta(days=10 * x):%m/%d/%Y}\t{y:.3f}"),
        2,
    ),
    "20 columns": (_make_table_generator(lambda x, y: "\t".join([f"{x:.3f}", *[f"{y:.3f}"] * 19])), 20),
}


def generate_twelve_groups(count: int) -> str:
    rows = (f"{x:.3f}\t{y:.3f}\tg{i % 12}\n" for i, (x, y) in enumerate(generate_points(count)))
    return "x\ty\tGroup\n" + "".join(rows)


def generate_twelve_runs(count: int) -> str:
    cells = [f"{x:.3f}\t{y:.3f}" for x, y in generate_points(count)]
    header = "\t".join(f"Run {i}: t\tRun {i}: s" for i in range(1, 13))
    return "".join(
        line + "\n" for line in [header, *("\t".join(cells[i : i + 12]) for i in range(0, count - 11, 12))]
    )
