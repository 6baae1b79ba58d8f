"""Random curve-fitting problems, with the sum of squares that SciPy reaches from the true parameters."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares


class Family(NamedTuple):
    formula: str
    # Takes uniform(low, high), the lowest x and the span of x. Parameters that scale with y come first.
    sample_values: object
    y_scaled_count: int
    offsets: tuple = (0, 0, 1, 30, 3000)  # the lowest x, in spans
    log_spaced: bool = False


def sample_sign(u):
    return 1 if u(0, 1) < 0.5 else -1


SMALL_OFFSETS = (0, 0, 1, 10)  # at larger ones, an exponential's amplitude overflows
FAMILIES = {
    "decay": Family(
        "a*exp(-x/tau) + c",
        lambda u, x, s: {"a": sample_sign(u) * np.exp(x / (t := s * u(0.05, 1))), "c": u(-2, 2), "tau": t},
        2,
        SMALL_OFFSETS,
    ),
    "growth": Family(
        "a*exp(b*x)",
        lambda u, x, s: {"a": np.exp(-(b := sample_sign(u) * u(0.5, 8) / s) * x), "b": b},
        1,
        SMALL_OFFSETS,
    ),
    "power": Family(
        "a*x^b + c",
        lambda u, x, s: {"a": (x + s) ** -(b := sample_sign(u) * u(0.3, 3)), "c": u(-1, 1), "b": b},
        2,
        (0.05, 0.2, 1),
    ),
    "saturation": Family(
        "V*x/(K + x)", lambda u, x, s: {"V": 1, "K": s * 10 ** u(-2, 0.3)}, 1, (0, 0.01, 0.3)
    ),
    "dose": Family(
        "d + (a - d)/(1 + (x/c)^b)",
        lambda u, x, s: {"a": u(0, 0.3), "d": sample_sign(u), "c": s * 10 ** u(-3, -0.7), "b": u(0.5, 3)},
        2,
        (0,),
        True,
    ),
    "logistic": Family(
        "K/(1 + exp(-r*(x - m)))",
        lambda u, x, s: {"K": 1, "r": sample_sign(u) * u(5, 30) / s, "m": x + s * u(0.2, 0.8)},
        1,
    ),
    "gompertz": Family(
        "a*exp(-exp(b - c*x))",
        lambda u, x, s: {"a": 1, "c": (c := u(4, 15) / s), "b": c * (x + s * u(0.2, 0.6))},
        1,
    ),
    "gaussian": Family(
        "A*exp(-(x - m)^2/(2*s^2)) + c",
        lambda u, x, s: {
            "A": sample_sign(u),
            "c": u(-2, 2),
            "m": x + s * u(0.1, 0.9),
            "s": s * 10 ** u(-1.6, -0.6),
        },
        2,
    ),
    "lorentzian": Family(
        "A/(1 + ((x - m)/g)^2) + c + d*x",
        lambda u, x, s: {
            "A": sample_sign(u),
            "d": (d := u(-1, 1) / s),
            "c": -d * x,
            "m": x + s * u(0.1, 0.9),
            "g": s * u(0.02, 0.2),
        },
        3,
    ),
    "sine": Family(
        "A*sin(w*x + p) + c",
        lambda u, x, s: {"A": 1, "c": u(-3, 3), "w": 6.3 * 10 ** u(-0.2, 1) / s, "p": u(-3, 3)},
        2,
    ),
    "ringing": Family(
        "A*exp(-k*x)*cos(2*pi*x/T + p) + c",
        lambda u, x, s: {
            "A": np.exp((k := u(0.5, 5) / s) * x),
            "c": u(-1, 1),
            "k": k,
            "T": s / u(2, 9),
            "p": u(-3, 3),
        },
        2,
        SMALL_OFFSETS,
    ),
    "two decays": Family(
        "a*exp(-b*x) + c*exp(-d*x)",
        lambda u, x, s: {
            "a": 1,
            "c": sample_sign(u) * u(0.3, 2),
            "b": (b := u(0.5, 3) / s),
            "d": b * u(3, 10),
        },
        2,
        (0,),
    ),
    "two peaks": Family(
        "a*exp(-((x - m)/s)^2) + b*exp(-((x - n)/r)^2)",
        lambda u, x, s: {
            "a": 1,
            "b": u(0.3, 1),
            "m": x + s * u(0.15, 0.45),
            "n": x + s * u(0.55, 0.85),
            "s": s * u(0.04, 0.2),
            "r": s * u(0.04, 0.2),
        },
        2,
    ),
    "step": Family(
        "a*tanh((x - m)/h) + c",
        lambda u, x, s: {"a": sample_sign(u), "c": u(-2, 2), "m": x + s * u(0.2, 0.8), "h": s * u(0.03, 0.3)},
        2,
    ),
    "logarithm": Family(
        "a*ln(x - m) + c",
        lambda u, x, s: {"a": sample_sign(u), "c": u(-2, 2), "m": x - s * 10 ** u(-2, 0)},
        2,
    ),
}
_FUNCTIONS = {"exp": np.exp, "sin": np.sin, "cos": np.cos, "tanh": np.tanh, "ln": np.log, "pi": np.pi}


def compile_numpy_model(formula, names):
    code = compile(formula.replace("^", "**"), "formula", "eval")
    return lambda x, *values: eval(code, {**_FUNCTIONS, "x": x, **dict(zip(names, values, strict=True))})


def generate_problem(name, seed, count=None):
    """Return xs, ys and SciPy's SSE. x and y are each scaled by 1e-6 to 1e6."""
    family, rng = FAMILIES[name], np.random.default_rng([seed, *name.encode()])
    span, y_scale = 10 ** rng.uniform(-6, 6, 2)
    low, n = span * rng.choice(family.offsets), count or rng.choice([25, 40, 80, 200])
    positions = np.linspace(0, 1, n) if rng.random() < 0.5 else rng.random(n)
    xs = low + span * (np.append(0, 10 ** (-4 * positions[1:])) if family.log_spaced else positions)
    true_values = family.sample_values(rng.uniform, low, span)
    start = np.array(
        [
            value * (y_scale if i < family.y_scaled_count else 1)
            for i, value in enumerate(true_values.values())
        ]
    )
    curve = compile_numpy_model(family.formula, list(true_values))
    exact = curve(xs, *start)
    ys = exact + rng.normal(0, np.ptp(exact) * 10 ** rng.uniform(-3, -1), n)
    units = np.where(start == 0, y_scale, np.abs(start))
    with warnings.catch_warnings(action="ignore"):
        solution = least_squares(
            lambda p: (curve(xs, *p * units) - ys) / y_scale,
            start / units,
            method="lm",
            x_scale="jac",
            xtol=1e-14,
            ftol=1e-14,
        )
    return xs, ys, 2 * solution.cost * y_scale**2


def generate_spectrum(kind, seed):
    """Return the formula, xs, ys and SciPy's SSE for three Lorentzians, or two Gaussians with one faint."""
    rng = np.random.default_rng([seed, *{"three": b"l3", "faint": b"faint"}[kind]])
    n, low, span = (rng.choice(c) for c in ([80, 150, 300, 600, 1500], [0, 0, 200, 1000], [10, 100, 400]))
    u, xs, true_values = rng.uniform, low + span * np.linspace(0, 1, n), {}
    shape, count = ("a#/(1 + ((x - m#)/s#)^2)", 3) if kind == "three" else ("a#*exp(-((x - m#)/s#)^2)", 2)
    for i in range(count):
        true_values |= {
            f"a{i}": u(0.2, 1),
            f"m{i}": low + span * u(0.15, 0.85),
            f"s{i}": span * u(0.015, 0.09),
        }
    noise = 10 ** u(-2.5, -1.4)
    if kind == "faint":
        true_values |= {"a1": noise * u(3, 8), "s1": span * u(0.006, 0.03)}
    true_values["c"] = u(0.05, 0.5)
    formula = " + ".join([*(shape.replace("#", str(i)) for i in range(count)), "c"])
    curve, start = compile_numpy_model(formula, list(true_values)), list(true_values.values())
    ys = curve(xs, *start) + rng.normal(0, noise, n)
    solution = least_squares(lambda p: curve(xs, *p) - ys, start, method="lm", x_scale="jac")
    return formula, xs, ys, 2 * solution.cost
