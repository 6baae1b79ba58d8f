"""Compound units as products of powers: m/s² is {"m": 1, "s": -2}."""

import re
from collections.abc import Mapping
from fractions import Fraction

from .number_format import SUPERSCRIPTS

type Powers = Mapping[str, Fraction]
_FROM_SUPERSCRIPTS = {raised: plain for plain, raised in SUPERSCRIPTS.items()}
_FACTOR = re.compile(r"(?P<root>√)?(?P<name>[^\d()^√−-]+)\^?\(?(?P<power>-?\d+)?\)?")


def multiply_powers(first: Powers, second: Powers, power: Fraction | int = 1) -> Powers:
    """Return the unit first × second^power."""
    total = {name: first.get(name, 0) + second.get(name, 0) * Fraction(power) for name in {**first, **second}}
    return {name: value for name, value in total.items() if value}


def parse_unit_powers(unit: str) -> Powers:
    """Return the factors of `unit`. A unit that does not parse is a single factor."""
    powers: Powers = {}
    for index, part in enumerate(unit.translate(_FROM_SUPERSCRIPTS).replace("−", "-").split("/")):
        part = part.strip()
        for factor in re.split(r"[·⋅* ]+", part[1:-1] if re.fullmatch(r"\(.*\)", part) else part):
            if match := _FACTOR.fullmatch(factor):
                power = Fraction(match["power"] or 1) / (2 if match["root"] else 1)
                powers = multiply_powers(powers, {match["name"]: power}, -1 if index else 1)
            elif factor != "1":
                return {f"({unit})": Fraction(1)}
    return powers


def _format_factor(name: str, power: Fraction) -> str:
    if power.denominator == 1:
        return name if power == 1 else name + str(power).translate(SUPERSCRIPTS)
    return f"√{name}" if power == Fraction(1, 2) else f"{name}^({power})"


def format_unit(powers: Powers) -> str:
    numerator = [_format_factor(name, power) for name, power in powers.items() if power > 0]
    denominator = [
        _format_factor(name, -power if numerator else power) for name, power in powers.items() if power < 0
    ]
    if not (numerator and denominator):
        return "·".join(numerator or denominator)
    return "·".join(numerator) + (
        f"/({'·'.join(denominator)})" if len(denominator) > 1 else f"/{denominator[0]}"
    )
