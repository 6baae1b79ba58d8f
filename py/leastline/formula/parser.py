"""Tokenize and parse a typed formula. The text is never executed."""

import re
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.number_format import SUPERSCRIPTS, round_for_display

from .expression import EULER, PI, Expression, make_call, make_group, make_number, make_symbol
from .operations import FUNCTIONS

MAX_LENGTH = 300
MAX_DEPTH = 30

_SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN_PATTERN = re.compile(
    r"(?P<number>(?:[0-9]+(?:[.,][0-9]+|\.)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<superscript>[⁻⁺]?[{_SUPERSCRIPT_DIGITS}]+)"
    rf"|(?P<name>π|[^\W\dπ{_SUPERSCRIPT_DIGITS}][^\Wπ{_SUPERSCRIPT_DIGITS}]*)"
    r"|(?P<operator>\*\*|\S)"
)
_FROM_SUPERSCRIPT = {superscript: plain for plain, superscript in SUPERSCRIPTS.items()} | {ord("⁺"): ord("+")}
_OPERATOR_ALIASES = {
    "**": "^",
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "÷": "/",
    "[": "(",
    "]": ")",
    "{": "(",
    "}": ")",
}
_FUNCTION_ALIASES = {"√": "sqrt", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_CONSTANTS = {"pi": PI, "π": PI, "e": EULER}


class Token(NamedTuple):
    kind: str  # number, superscript, name, function, operator or end
    text: str
    start: int
    stop: int
    is_joined: bool = False  # typed as one word with the previous token, like the x of "bx"


class FormulaError(LeastlineError):
    """A syntax error in `text[start:stop]`."""

    def __init__(self, text: str, start: int, stop: int, reason: str) -> None:
        location = f"at character {start + 1}" if start < len(text) else "at the end"
        super().__init__(f"In {quote_text(text, 60)}, {location}: {reason[0].lower()}{reason[1:]}")
        self.text, self.start, self.stop, self.reason = text, start, stop, reason

    @classmethod
    def from_token(cls, text: str, token: Token, reason: str) -> FormulaError:
        return cls(text, token.start, token.stop, reason)


def _match_column_name(text: str, start: int, names: Collection[str]) -> str:
    """Return the longest of the bracketed `names` at `start`, or "". These can contain any character."""
    matches = (name for name in names if name[0] == "[" and text.startswith(name, start))
    return max(matches, key=len, default="")


def tokenize_formula(text: str, names: Collection[str]) -> Iterator[Token]:
    if len(text) > MAX_LENGTH:
        raise FormulaError(
            text, MAX_LENGTH, len(text), f"The formula is longer than the limit of {MAX_LENGTH}."
        )
    position = 0
    while match := _TOKEN_PATTERN.search(text, position):
        kind, lexeme, (start, position) = match.lastgroup or "", match[0], match.span()
        if column_name := _match_column_name(text, start, names):
            kind, lexeme, position = "name", column_name, start + len(column_name)
        function_name = _FUNCTION_ALIASES.get(lexeme.lower(), lexeme.lower())
        if lexeme not in names and re.fullmatch(r"ln[0-9]+", function_name):
            function_name, position = "ln", start + 2
        if function_name in FUNCTIONS and lexeme not in names:
            yield Token("function", function_name, start, position)
        else:
            yield Token(kind, _OPERATOR_ALIASES.get(lexeme, lexeme), start, position)
    yield Token("end", "", len(text), len(text))


class _Parser:
    """A recursive descent parser. Its `parse_` methods are in order of increasing precedence."""

    def __init__(self, text: str, tokens: Iterable[Token], names: Collection[str]) -> None:
        self.text, self.names = text, names
        self.stack = list(tokens)[::-1]
        self.depth = 0

    @property
    def lookahead(self) -> Token:
        return self.stack[-1]

    @property
    def is_at_operand(self) -> bool:
        return self.lookahead.kind in ("number", "name", "function") or self.lookahead.text == "("

    def make_error(self, reason: str, token: Token | None = None) -> FormulaError:
        return FormulaError.from_token(self.text, token or self.lookahead, reason)

    def make_unexpected_token_error(self) -> FormulaError:
        is_bracket = self.lookahead.text == ")"
        return self.make_error("This bracket closes nothing." if is_bracket else "This does not belong here.")

    def accept(self, *operators: str) -> str:
        """Consume the next token and return its text if it is one of `operators`. Otherwise return ""."""
        is_match = self.lookahead.kind == "operator" and self.lookahead.text in operators
        return self.stack.pop().text if is_match else ""

    def parse_sum(self) -> Expression:
        total = self.parse_product()
        while operator := self.accept("+", "-"):
            total = total + self.parse_product() if operator == "+" else total - self.parse_product()
        return total

    def parse_product(self) -> Expression:
        product, previous_operator = self.parse_unary(), ""
        while (operator := self.accept("*", "/")) or self.is_at_operand:
            if not operator and self.lookahead.kind == "number":
                raise self.make_error("An operator such as * is missing before this number.")
            if not operator and previous_operator == "/":
                # Textbooks read 1/2x as 1/(2x), and calculators as x/2.
                raise self.make_error("Is this in the numerator or the denominator? Add brackets or a *.")
            product = product / self.parse_unary() if operator == "/" else product * self.parse_unary()
            previous_operator = operator
        return product

    def parse_unary(self) -> Expression:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.make_error(f"The formula is nested deeper than the limit of {MAX_DEPTH}.")
        sign = self.accept("+", "-")
        operand = self.parse_unary() if sign else self.parse_power()
        self.depth -= 1
        return -operand if sign == "-" else operand

    def parse_power(self) -> Expression:
        base = self.parse_operand()
        if self.lookahead.kind == "superscript":
            token = self.stack.pop()
            return base ** self.parse_number(token._replace(text=token.text.translate(_FROM_SUPERSCRIPT)))
        if not self.accept("^"):
            return base
        exponent = self.parse_unary()
        is_adjacent = self.is_at_operand and not self.text[self.lookahead.start - 1].isspace()
        if self.lookahead.is_joined or (base is EULER and is_adjacent):
            raise self.make_error("Is this part of the exponent? Add brackets or a *.")
        return base**exponent

    def parse_operand(self) -> Expression:
        if not self.is_at_operand:
            raise self.make_error("A number, a name or a bracket belongs here.")
        token = self.stack.pop()
        if token.kind == "number":
            return self.parse_number(token)
        if token.kind == "function":
            return self.parse_call(token)
        if token.kind == "name":
            return self.parse_name(token)
        inner = self.parse_sum()
        if self.lookahead.kind == "end":
            raise self.make_error("This bracket is not closed.", token)
        if not self.accept(")"):
            raise self.make_unexpected_token_error()
        return make_group(inner)

    def parse_number(self, token: Token) -> Expression:
        if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", token.text):
            reason = "Is this comma a decimal separator? Write a point, or leave the comma out."
            raise self.make_error(reason, token)
        text = token.text.replace(",", ".").replace("−", "-")
        if len(text.lower().partition("e")[2].lstrip("+-0")) > 3:
            raise self.make_error("This number is too large or too small.", token)
        return make_number(round_for_display(Fraction(text), MAX_LENGTH))

    def parse_call(self, token: Token) -> Expression:
        if self.lookahead.text == "(":
            return make_call(token.text, self.parse_operand().children[0])
        argument = self.parse_unary()
        if self.is_at_operand:
            raise self.make_error(f"Is this inside the {token.text}? Add brackets.")
        return make_call(token.text, argument)

    def parse_name(self, token: Token) -> Expression:
        for name in (token.text, token.text.lower()):
            if name in self.names:
                return make_symbol(name)
        if token.text.lower() in _CONSTANTS and token.text != "E":
            return _CONSTANTS[token.text.lower()]
        reason = f"There is no {quote_text(token.text)}: use {', '.join(self.names)} or a number."
        raise self.make_error(reason, token)


def parse_tokens(text: str, tokens: Iterable[Token], names: Collection[str]) -> Expression:
    parser = _Parser(text, tokens, names)
    expression = parser.parse_sum()
    if parser.lookahead.kind != "end":
        raise parser.make_unexpected_token_error()
    return expression


def parse_formula(text: str, names: Collection[str]) -> Expression:
    """Return the expression for `text`, which may use `names`, π, e and the functions."""
    return parse_tokens(text, tokenize_formula(text, names), names)
