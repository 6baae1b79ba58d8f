"""Linear least squares through the R factor of a QR factorization. A matrix is a list of columns."""

import math
from collections.abc import Sequence
from math import sumprod

type Column = Sequence[float]
# Column j has j + 1 entries. If it depends on the earlier columns, its diagonal entry and its row are 0.
type RFactor = list[list[float]]

# A column is dependent if its component orthogonal to the earlier ones is below this fraction of its norm.
RANK_TOLERANCE = 1e-11


def _factorize_cholesky(columns: Sequence[Column], min_pivot: float, prefix: RFactor) -> RFactor | None:
    """Return R from the Gram matrix, or None if a pivot is below `min_pivot` times its squared norm.

    This is several times faster than Gram–Schmidt, but squares the condition number.
    """
    r_factor = list(prefix)
    for column in columns[len(prefix) :]:
        norm = math.hypot(*column)  # faster than sumprod(column, column)
        squared_norm = norm * norm
        if not 1e-200 < squared_norm < 1e200:
            return None
        entries: list[float] = []
        for earlier, earlier_entries in zip(columns, r_factor, strict=False):
            entries.append(0.0)  # sumprod needs equal lengths
            entries[-1] = (sumprod(earlier, column) - sumprod(earlier_entries, entries)) / earlier_entries[-1]
        pivot = squared_norm - sumprod(entries, entries)
        if pivot <= min_pivot * squared_norm:
            return None
        entries.append(math.sqrt(pivot))
        r_factor.append(entries)
    return r_factor


def _factorize_gram_schmidt(columns: Sequence[Column], rank_tolerance: float) -> RFactor | None:
    r_factor: RFactor = []
    q_columns: list[Column] = []
    for column in columns:
        norm = math.hypot(*column)
        if not math.isfinite(norm):
            return None
        entries = []
        for q_column in q_columns:
            entries.append(projection := sumprod(q_column, column) if q_column else 0.0)
            if projection:
                column = [value - projection * q for value, q in zip(column, q_column, strict=True)]
        diagonal = math.hypot(*column)
        is_last = len(q_columns) == len(columns) - 1
        if not is_last and (diagonal <= rank_tolerance * norm or diagonal < 1e-300):
            diagonal = 0.0
        q_columns.append([value / diagonal for value in column] if diagonal and not is_last else [])
        r_factor.append([*entries, diagonal])
    return r_factor


def _is_well_conditioned(r_factor: RFactor, min_pivot: float) -> bool:
    """Return whether `_factorize_cholesky` would have accepted every pivot of `r_factor`."""
    min_diagonal = math.sqrt(min_pivot)
    return all(max(min_diagonal * math.hypot(*column), 1e-100) < column[-1] < 1e100 for column in r_factor)


def factorize_qr(
    columns: Sequence[Column],
    min_pivot: float = 1e-7,
    rank_tolerance: float = RANK_TOLERANCE,
    prefix: RFactor | None = None,
) -> RFactor | None:
    """Return the R factor of `columns`, or None if an entry is not finite.

    The last column is the right-hand side, so R's last entry is the norm of the residuals.
    `prefix` is the R factor of the leading columns, if it is already known.
    """
    prefix = prefix if prefix and _is_well_conditioned(prefix, min_pivot) else []
    return _factorize_cholesky(columns, min_pivot, prefix) or _factorize_gram_schmidt(columns, rank_tolerance)


def refactorize_qr(columns: Sequence[Column]) -> RFactor:
    """Return the R factor of `columns` that come from other R factors, or raise OverflowError."""
    r_factor = factorize_qr(columns, 1e-4)
    if r_factor is None:
        raise OverflowError
    return r_factor


def pad_to_square(r_factor: RFactor) -> list[list[float]]:
    """Return `r_factor` with its zeros. These columns have the same dot products as the original ones."""
    return [column + [0.0] * (len(r_factor) - len(column)) for column in r_factor]


def solve_triangular(r_factor: RFactor, right_side: Column) -> list[float]:
    """Return the solution by back substitution, with 0 for each dependent column."""
    solution = list(right_side)
    for j in reversed(range(len(solution))):
        column = r_factor[j]
        value = solution[j] = solution[j] / column[j] if column[j] else 0.0
        for i in range(j):
            solution[i] -= value * column[i]
    return solution


def solve_least_squares(r_factor: RFactor) -> list[float]:
    """Return the coefficients with which the other columns best fit the last."""
    return solve_triangular(r_factor, r_factor[-1][:-1])


def compute_explained_squares(last_column: Column) -> float:
    """Return the sum of squares that the other columns explain, given R's `last_column`."""
    return sumprod(last_column[:-1], last_column[:-1])
