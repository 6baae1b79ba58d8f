"""The Python API on a million rows, beside SciPy and statsmodels. Alone: `python -m bench.arrays`."""

from collections.abc import Callable, Iterator
from statistics import median
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.stats import linregress

import leastline

from .harness import Harness, format_duration

ROW_COUNT = 1_000_000
_ROUNDS = 5

type Job = Callable[[], object]


def _measure_cpu_time(job: Job) -> float:
    start = process_time()
    job()
    return process_time() - start


def _iter_job_pairs(x: Any, y: Any, fit: Callable[[], leastline.Result]) -> Iterator[tuple[str, Job, Job]]:
    yield "linregress", lambda: fit().parameters, lambda: linregress(x, y)
    yield "OLS summary", lambda: str(fit()), lambda: str(sm.OLS(y, sm.add_constant(x)).fit().summary())


def _compare_containers(digits: str, x: Any, y: Any) -> Iterator[tuple[str, str, float]]:
    frame = pd.DataFrame({"x": x, "y": y})
    for container, jobs in (
        ("array", _iter_job_pairs(x, y, lambda: leastline.fit(x, y))),
        ("frame", _iter_job_pairs(frame["x"], frame["y"], lambda: leastline.read(frame).fit())),
    ):
        for peer, own_job, peer_job in jobs:
            pairs = [(_measure_cpu_time(own_job), _measure_cpu_time(peer_job)) for _ in range(_ROUNDS)]
            own_time, peer_time = map(median, zip(*pairs, strict=True))
            yield (
                f"{container}, {digits}",
                f"{format_duration(own_time)}; {peer} {format_duration(peer_time)}",
                own_time / peer_time,
            )


def compare_with_peers() -> Iterator[tuple[str, str, float]]:
    """Yield (label, measurement, ratio) for each job, in CPU time. Leastline and its peer alternate."""
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 100, ROW_COUNT)
    y = 2 * x + rng.normal(0, 5, ROW_COUNT)
    yield from _compare_containers("3 decimals", x.round(3), y.round(3))
    yield from _compare_containers("17 digits", x, y)


def benchmark_arrays(harness: Harness) -> None:
    for comparison in compare_with_peers():
        harness.report(*comparison)


if __name__ == "__main__":
    for what, measured, ratio in compare_with_peers():
        print(f"{what:<20}{measured:<36}{ratio:.1f}×", flush=True)
