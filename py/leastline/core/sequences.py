"""Bulk operations on sequences."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any


def take_items[T](values: Sequence[T] | Mapping[Any, T], keys: Sequence[Any]) -> Sequence[T]:
    """Return `values[key]` for each of `keys`."""
    # itemgetter is over twice as fast as map, but returns no tuple for a single key.
    return itemgetter(*keys)(values) if len(keys) > 1 else [values[key] for key in keys]


def forward_fill[T](values: Iterable[T | None], initial: T) -> list[T]:
    """Return `values` with each None replaced by the preceding value, which is `initial` at the start."""
    last = initial
    return [(last := last if value is None else value) for value in values]


def replace_item[T](items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Return a copy of `items` with `item` at the non-negative `index`."""
    return (*items[:index], item, *items[index + 1 :])
