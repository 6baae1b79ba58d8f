"""Parse a curve's formula, in which x is the variable and every other name is a parameter.

Ambiguous notation is rejected, with a message that gives the notation for each meaning.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from leastline.core.errors import quote_text

from .expression import Expression
from .operations import FUNCTIONS
from .parser import FormulaError, Token, parse_tokens, tokenize_formula
from .substitution import simplify_expression, substitute_symbols

MAX_PARAMETERS = 20

_SHORT_NAME = r"[^\W\d_xX](?:_?[0-9₀-₉]+)?"  # a, b1, k_2
_FUNCTION_NAME = "|".join(sorted(FUNCTIONS, key=len, reverse=True))
_UNSUPPORTED_FUNCTION_NAME = (
    "sec|csc|cosec|cot|sech|csch|coth|sinc|erfc|lg|sgn|sign|floor|ceil|cbrt|a(?:rc?)?(?:sin|cos|tan)h"
)
_LEFT_SIDE = re.compile(r"\s*([^\W\d]\w*)\s*(?:\(\s*[^\W\d]\s*\)\s*)?")
_OPERAND_KINDS = ("name", "number")


class Curve(NamedTuple):
    expression: Expression
    parameter_names: tuple[str, ...]

    def substitute(self, values: Mapping[str, Expression]) -> Expression:
        """Return the simplified expression with `values` in place of x or of parameters."""
        return simplify_expression(substitute_symbols(self.expression, values))

    def substitute_parameters(self, values: Sequence[Expression]) -> Expression:
        return self.substitute(dict(zip(self.parameter_names, values, strict=True)))


def _strip_left_side(text: str, tokens: list[Token]) -> tuple[list[Token], str]:
    """Return the tokens after any `y =`, and the name of the response variable."""
    equals = next((token for token in tokens if token.text in ("=", "~")), None)
    if equals is None:
        return tokens, "y"
    if equals is tokens[0]:  # as in a spreadsheet
        return tokens[1:], "y"
    match = _LEFT_SIDE.fullmatch(text[: equals.start])
    if not match or tokens[0].kind != "name" or match[1] in ("x", "X"):
        raise FormulaError(text, 0, equals.stop, "Only y can come before the =: solve the equation for y.")
    return tokens[tokens.index(equals) + 1 :], match[1]


def _split_implicit_product(token: Token, following: Sequence[Token]) -> Iterator[Token]:
    """Yield the two tokens in a name such as mx, sinx, Bcos(…) or ae^(…), and any other name whole."""
    patterns = [rf"({_SHORT_NAME})(x)", rf"({_FUNCTION_NAME})(x)"]
    if following[0].text == "(":
        patterns.append(rf"({_SHORT_NAME})({_FUNCTION_NAME})")
    if following[0].text == "^" and following[1].kind != "number":
        patterns.append(rf"({_SHORT_NAME}|x)(e)")
    match = next(filter(None, (re.fullmatch(pattern, token.text) for pattern in patterns)), None)
    if not match:
        yield token._replace(text="x") if token.text == "X" else token
        return
    for group in (1, 2):
        start, stop = (token.start + offset for offset in match.span(group))
        kind = "function" if match[group] in FUNCTIONS else "name"
        yield Token(kind, match[group], start, stop, is_joined=group == 2)


def _describe_function_ambiguity(spelling: str, is_factor: bool) -> str | None:
    if re.fullmatch("A(sin|cos|tan)", spelling) or (spelling in ("asin", "acos") and not is_factor):
        factor, function = spelling[0], spelling[1:]
        return f"Write {factor}*{function} for a product, or arc{function} for the inverse function."
    return None


def _describe_name_ambiguity(name: str, is_factor: bool, following: Sequence[Token]) -> str | None:
    quoted = quote_text(name)
    if not re.sub("[₀-₉]", "0", name).isidentifier():
        return f"{quoted} is neither a name nor a number."
    if following[0].text == "(" and (
        not re.fullmatch(_SHORT_NAME, name) or [token.text for token in following[1:3]] == ["x", ")"]
    ):
        return f"There is no function {quoted}. For a product, write a * after it."
    if re.fullmatch(_UNSUPPORTED_FUNCTION_NAME, name.lower()):
        return f"There is no function {quoted}."
    if re.fullmatch(rf"{_SHORT_NAME}x[2-9]", name) or (is_factor and re.fullmatch("x[2-9]", name)):
        return f"For a power, write x^{name[-1]}. For a parameter, choose another name."
    if len(name) > 1 and name[-1] == "e" and following[0].text == "^" and following[1].kind != "number":
        return f"Is the e of {quoted} 2.718…? Write a * before it, or choose a name that does not end in e."
    if name[-1] in "xX" and not re.search("(?i)(max|flux|_x)$", name):
        return f"Is x a factor of {quoted}? Write a * before it, or choose a name that does not end in x."
    return None


def _find_parameters(text: str, tokens: Sequence[Token], response_name: str) -> dict[str, Token]:
    """Return each parameter's first token, by name."""
    parameters: dict[str, Token] = {}
    has_euler = False
    for i, token in enumerate(tokens[:-1]):
        name, following, reason = token.text, tokens[i + 1 :], None
        is_factor = i > 0 and (tokens[i - 1].text == "*" or tokens[i - 1].kind in _OPERAND_KINDS)
        if token.kind == "function":
            reason = _describe_function_ambiguity(text[token.start : token.stop], is_factor)
        elif name == "e" and following[0].text == "^":
            has_euler = True
        elif name in ("y", "Y", response_name):
            reason = f"{quote_text(name)} is the dependent variable, so it cannot appear in the formula."
        elif token.kind == "name" and name.lower() not in ("x", "pi", "π"):
            reason = _describe_name_ambiguity(name, is_factor, following)
            parameters.setdefault(name, token)
        if reason:
            raise FormulaError.from_token(text, token, reason)
    if has_euler and "e" in parameters:
        raise FormulaError.from_token(
            text, parameters["e"], "Elsewhere e is 2.718…: write exp(1) for that, or another name."
        )
    for name, token in parameters.items():
        if len(name) == 2 and name[0] in parameters and name[1] in parameters:
            raise FormulaError.from_token(
                text, token, f"Write {name[0]}*{name[1]} for a product, or choose another name."
            )
    return parameters


def _require_brackets(text: str, tokens: Sequence[Token]) -> None:
    """Reject e^-x/tau and sin w*x, where precedence ends the exponent or argument sooner than intended."""
    for i, token in enumerate(tokens):
        is_power = token.text == "^" and (tokens[i - 1].text == "e" or tokens[i - 1].kind == "number")
        if not is_power and (token.kind != "function" or token.text.startswith(("l", "sqrt"))):
            continue
        operand, *following = dropwhile(lambda sign: sign.text in ("+", "-"), tokens[i + 1 :])
        is_constant = is_power and operand.kind == tokens[i - 1].kind == "number"
        is_complete = operand.text == "x" and not is_power and token.text != "exp"
        if operand.kind in _OPERAND_KINDS and not (is_constant or is_complete):
            next_factor = following[1] if following[0].text in ("*", "/") else following[0]
            if next_factor.kind in _OPERAND_KINDS:
                scope = "part of the exponent" if is_power else f"inside the {token.text}"
                raise FormulaError.from_token(text, next_factor, f"Is this {scope}? Add brackets.")


@lru_cache(maxsize=32)
def parse_curve(text: str, parameter_order: tuple[str, ...] = ()) -> Curve:
    """Return the curve, with its parameters in `parameter_order`, else by index, else by first use."""
    unsplit, response_name = _strip_left_side(text, list(tokenize_formula(text, ())))
    tokens = [
        split
        for i, token in enumerate(unsplit)
        for split in (_split_implicit_product(token, unsplit[i + 1 :]) if token.kind == "name" else [token])
    ]
    parameters = _find_parameters(text, tokens, response_name)
    expression, names = parse_tokens(text, tokens, ["x", *parameters]), list(parameters)
    _require_brackets(text, tokens)
    if not any(token.text == "x" for token in tokens):
        if "t" in parameters:
            raise FormulaError.from_token(
                text, parameters["t"], "The variable is always x: write x in place of t."
            )
        raise FormulaError(text, 0, len(text), "The formula has no x: write x for the variable.")
    if not names:
        raise FormulaError(text, 0, len(text), "There is nothing to fit: write a name for each parameter.")
    if len(names) > MAX_PARAMETERS:
        reason = f"There are more parameters than the limit of {MAX_PARAMETERS}."
        raise FormulaError.from_token(text, parameters[names[MAX_PARAMETERS]], reason)
    if all(re.fullmatch(rf"{names[0][0]}[0-9]+", name) for name in names):
        names.sort(key=lambda name: int(name[1:]))
    return Curve(simplify_expression(expression), parameter_order or tuple(names))
