"""Nonlinear fits without initial values, compared with SciPy's bounded differential evolution."""

import json
import re
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from playwright.sync_api import Page

import leastline
from leastline.fitting.models.named_curves import NAMED_CURVES

from .harness import ROOT, SET_FIELD, Harness, format_duration, time_paste
from .interaction import measure_drag_frame

_NIST_DIRECTORY = ROOT.parent / "shared" / "data" / "nist-nonlinear"
_ROUNDS = 3
_NUMPY_NAMESPACE = {"exp": np.exp, "sin": np.sin, "cos": np.cos, "atan": np.arctan, "pi": np.pi, "e": np.e}
_TRUE_PARAMETERS = {
    "exp": (2, 0.3),
    "power": (2, 1.5),
    "exp-offset": (3, 0.4, 1),
    "plateau": (1, 4, 0.5),
    "michaelis-menten": (5, 1.5),
    "4pl": (3, 0.5, 2, 1.7),
    "logistic": (4, 1.2, 5),
    "gaussian": (3, 6, 0.8, 1),
    "sine": (2, 3.3, 2, 1),
    "damped-sine": (3, 0.3, 4, 1, 2),
}


class Case(NamedTuple):
    name: str
    formula: str
    xs: list[float]
    ys: list[float]
    true_parameters: dict[str, float]
    options: dict[str, str]


def _compile_with_numpy(formula: str, names: list[str]) -> Callable[..., Any]:
    function: Callable[..., Any] = eval(
        f"lambda x, {', '.join(names)}: {formula.replace('^', '**')}", _NUMPY_NAMESPACE
    )
    return function


def generate_named_cases(point_count: int = 200) -> Iterator[Case]:
    xs = np.linspace(0.05, 10, point_count)
    for name, values in _TRUE_PARAMETERS.items():
        definition = NAMED_CURVES[name]
        true_parameters = dict(zip(definition.dimensions, map(float, values), strict=True))
        ys = np.random.default_rng(0).normal(
            _compile_with_numpy(definition.formula, list(true_parameters))(xs, *values), 0.05
        )
        yield Case(
            name,
            definition.formula,
            xs.round(4).tolist(),
            ys.round(4).tolist(),
            true_parameters,
            {"model": name},
        )


def load_nist_cases() -> Iterator[Case]:
    """Yield NIST's nonlinear problems, or nothing if the reference data is absent."""
    formulas = json.loads((_NIST_DIRECTORY / "formulas.json").read_text()) if _NIST_DIRECTORY.is_dir() else {}
    for name, formula in formulas.items():
        lines = (_NIST_DIRECTORY / f"{name}.dat").read_text().splitlines()
        ys, xs = np.loadtxt(lines[60:]).T.tolist()
        true_parameters = {
            line.split()[0]: float(line.split()[-2]) for line in lines if re.match(r" *b\d+ =", line)
        }
        yield Case(name, formula, xs, ys, true_parameters, {"formula": formula})


def _run_differential_evolution(case: Case, seed: int) -> float:
    """Return the SSE that SciPy reaches, with each parameter bounded by 0 and three times its true value."""
    curve, xs, ys = (
        _compile_with_numpy(case.formula, list(case.true_parameters)),
        np.array(case.xs),
        np.array(case.ys),
    )

    def compute_sse(values: Any) -> float:
        residuals = curve(xs, *values) - ys
        total = float(residuals @ residuals)
        return total if total < 1e300 else 1e300

    bounds = [sorted((0, 3 * value)) for value in case.true_parameters.values()]
    with warnings.catch_warnings(action="ignore"):
        return float(
            import_module("scipy.optimize").differential_evolution(compute_sse, bounds, rng=seed).fun
        )


def _time_job(job: Callable[[], Any]) -> tuple[float, Any]:
    # Process time would include SciPy's worker threads, which keep spinning after it returns.
    start = time.thread_time()
    result = job()
    return time.thread_time() - start, result


def benchmark_solver(harness: Harness) -> None:
    for case in (*generate_named_cases(), *load_nist_cases()):
        own_times, peer_times, converged_count = [], [], 0
        for seed in range(_ROUNDS):
            seconds, result = _time_job(partial(leastline.fit, case.xs, case.ys, **case.options))
            own_times.append(seconds)
            seconds, sse = _time_job(partial(_run_differential_evolution, case, seed))
            peer_times.append(seconds)
            converged_count += sse <= result.sse * 1.001
        measured = (
            f"{format_duration(median(own_times))}; SciPy {format_duration(median(peer_times))}, "
            f"same SSE in {converged_count} of {_ROUNDS}"
        )
        harness.report(f"curve: {case.name}", measured, median(own_times) / median(peer_times), 0.5)


def _time_page_fit(page: Page, case: Case) -> float:
    """Return the seconds from selecting the model to the painted fit."""
    page.evaluate(SET_FIELD, ["model", "line"])
    time_paste(page, "x\ty\n" + "".join(f"{x!r}\t{y!r}\n" for x, y in zip(case.xs, case.ys, strict=True)))
    if "formula" in case.options:
        page.evaluate(SET_FIELD, ["formula", case.formula])
    seconds: float = page.evaluate(SET_FIELD, ["model", case.options.get("model", "formula")])[0]
    if not page.text_content("#equation"):
        raise RuntimeError(f"No fit of {case.name}")
    return seconds


def benchmark_page_curves(harness: Harness) -> None:
    with harness.open_page() as page:
        first_time = _time_page_fit(page, next(generate_named_cases()))
        harness.report("the first curve, with its imports", format_duration(first_time))
        for label, cases, limits in (
            ("a named curve, 200 points", generate_named_cases(), (0.15, 0.15)),
            ("a NIST set", load_nist_cases(), (0.3, 2)),
            ("a named curve, 100,000 points", generate_named_cases(100_000), (2, 2)),
        ):
            if times := sorted((_time_page_fit(page, case), case.name) for case in cases):
                harness.report(label, "the median", times[len(times) // 2][0], limits[0], " s")
                harness.report(label, f"the slowest, {times[-1][1]}", times[-1][0], limits[1], " s")
    for case in (case for case in generate_named_cases() if case.name in ("4pl", "damped-sine")):
        with harness.open_page() as page:
            _time_page_fit(page, case)
            harness.report(
                f"drag with {case.name}, 200 points",
                "frame time",
                measure_drag_frame(page) * 1000,
                16.7,
                " ms",
            )
