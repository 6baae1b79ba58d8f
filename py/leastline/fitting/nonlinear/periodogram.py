"""Find the dominant frequencies of a column by FFT."""

import cmath
import math
from itertools import pairwise
from operator import add, mul, sub

from leastline.core.tasks import Task

from .qr import Column

MAX_GRID_SIZE = 8192
_PEAK_COUNT = 5


def _compute_fft(values: list[complex]) -> Task[list[complex]]:
    """Return the Stockham FFT of `values`, whose length is a power of 2."""
    half = len(values) // 2
    twiddles = [cmath.rect(1, -math.pi * k / half) for k in range(half)]
    stride = 1
    while stride <= half:
        sums = list(map(add, values[:half], values[half:], strict=True))
        differences = list(map(sub, values[:half], values[half:], strict=True))
        # The two branches are equivalent. The one with the shorter Python loop is faster.
        if stride * stride < half:
            for k in range(stride):
                values[k :: 2 * stride] = sums[k::stride]
                values[k + stride :: 2 * stride] = map(
                    mul, differences[k::stride], twiddles[::stride], strict=True
                )
        else:
            values = []
            for k in range(0, half, stride):
                values += sums[k : k + stride]
                values += map(twiddles[k].__mul__, differences[k : k + stride])
        stride *= 2
        yield 0.0
    return values


def list_spacings(xs: Column) -> list[float]:
    """Return the nonzero differences between consecutive sorted `xs`, in increasing order."""
    return sorted(b - a for a, b in pairwise(xs) if b > a)


def compute_median_spacing(xs: Column) -> float:
    spacings = list_spacings(xs)
    return spacings[len(spacings) // 2] if spacings else 1.0


def find_dominant_frequencies(xs: Column, values: Column, spacing: float) -> Task[list[float]]:
    """Return angular frequencies, strongest first, up to the Nyquist limit of `spacing`. `xs` are sorted."""
    span = xs[-1] - xs[0]
    if not span:
        return []
    grid_step = max(spacing, span / min(MAX_GRID_SIZE - 1, 32 * len(xs)))
    grid_size = round(span / grid_step) + 1
    # Zero padding samples each peak at several frequencies.
    grid = [0j] * (1 << (max(2 * grid_size, min(4 * grid_size, 512)) - 1).bit_length())
    mean, scale = sum(values) / len(values), max(map(abs, values)) or 1.0
    for x, value in zip(xs, values, strict=True):
        grid[round((x - xs[0]) / grid_step)] += (value - mean) / scale
    amplitudes = list(map(abs, (yield from _compute_fft(grid))[: len(grid) // 2 + 2]))
    peaks = [
        k for k in range(1, len(amplitudes) - 1) if amplitudes[k - 1] < amplitudes[k] >= amplitudes[k + 1]
    ]
    frequencies = []
    for k in sorted(peaks, key=lambda k: -amplitudes[k])[:_PEAK_COUNT]:
        left, peak, right = amplitudes[k - 1 : k + 2]
        vertex = min(k + (right - left) / (4 * peak - 2 * left - 2 * right), len(grid) / 2 - 0.5)
        frequencies.append(2 * math.pi * vertex / (len(grid) * grid_step))
    return frequencies
