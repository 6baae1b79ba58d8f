"""Option declarations, from which the page's controls, the API's keywords and the command's flags derive."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar, Self, overload

from .errors import LeastlineError, quote_text
from .limits import MAX_LABEL, MAX_MAGNITUDE
from .number_format import format_exact

_DECIMAL = r"-?(?:[0-9]{1,120}\.?[0-9]{0,120}|\.[0-9]{1,120})(?:[eE][-+]?[0-9]{1,3})?"


class Option[T]:
    """A descriptor for one option. `label` names its control; with `help`, the API and command take it."""

    name: str

    def __init__(self, default: T, label: str = "", help: str = "") -> None:
        self.default, self.label, self.help = default, label, help

    def __set_name__(self, group: type, name: str) -> None:
        self.name, self._display_name = name, name.replace("_", " ").strip()

    @overload
    def __get__(self, group: None, owner: type) -> Self: ...
    @overload
    def __get__(self, group: object, owner: type) -> T: ...
    def __get__(self, group: object, owner: type) -> Self | T:
        # This is a non-data descriptor, so a value in the instance's __dict__ takes precedence.
        return self if group is None else self.default

    def parse(self, raw: Any) -> T:
        """Return `raw` as this option's value. Raise `LeastlineError` if it is invalid."""
        if type(raw) is not type(self.default):
            raise LeastlineError(f"The setting {self._display_name} has a value of the wrong type.")
        value: T = raw
        return value

    def serialize(self, value: T) -> str | bool | int:
        """Return `value` as a JSON scalar that `parse` accepts."""
        assert isinstance(value, str | bool | int)
        return value


class IntOption(Option[int]):
    def parse(self, raw: Any) -> int:
        return super().parse(int(raw) if hasattr(raw, "__index__") else raw)


class BoolOption(Option[bool]):
    def __init__(self, label: str = "", help: str = "") -> None:
        super().__init__(False, label, help)


class TextOption(Option[str]):
    def __init__(self, label: str = "", help: str = "", limit: int = 2 * MAX_LABEL) -> None:
        super().__init__("", label, help)
        self.limit = limit

    def parse(self, raw: Any) -> str:
        if len(text := super().parse(raw)) > self.limit:
            raise LeastlineError(
                f"The text for {self._display_name} is longer than the limit of {self.limit:,} characters."
            )
        return text


class ListOption(TextOption):
    """A list stored as lines of text. The API takes a list, and the command a repeated flag."""

    def parse(self, raw: Any) -> str:
        return super().parse("\n".join(map(str, raw)) if isinstance(raw, list | tuple) else raw)


class ChoiceOption(Option[str]):
    """One of the keys of `choices`, which maps each to its label. The first is the default."""

    def __init__(self, choices: Mapping[str, str], label: str = "", help: str = "") -> None:
        super().__init__(next(iter(choices)), label, help)
        self.choices = choices

    def parse(self, raw: Any) -> str:
        is_exact = isinstance(raw, Fraction | Decimal)
        if (value := format_exact(Fraction(raw)) if is_exact else str(raw)) not in self.choices:
            choice_list = ", ".join(filter(None, self.choices))
            raise LeastlineError(
                f"The {self._display_name} must be one of {choice_list}, not {quote_text(value)}."
            )
        return value


class DecimalOption[Exact: (Fraction, Fraction | None)](Option[Exact]):
    """An exact decimal, which may be empty if `default` is None.

    `allows` validates it, and `rule` completes the error message “The … must be”.
    """

    def __init__(
        self,
        default: Exact,
        label: str = "",
        help: str = "",
        allows: Callable[[Fraction], bool] = lambda _: True,
        rule: str = "",
    ) -> None:
        self.default, self.label, self.help = default, label, help
        self._allows, self._rule = allows, rule

    def parse(self, raw: Any) -> Exact:
        if self.default is None and raw in (None, ""):
            return self.default
        text = format_exact(raw) if isinstance(raw, Fraction) else str(raw)
        if not re.fullmatch(_DECIMAL, text) or abs(value := Fraction(text)) > 10**MAX_MAGNITUDE:
            raise LeastlineError(f"The {self._display_name} must be a number, not {quote_text(text)}.")
        if not self._allows(value):
            raise LeastlineError(f"The {self._display_name} must be {self._rule}.")
        return value

    def serialize(self, value: Exact) -> str:
        return "" if value is None else format_exact(value)


class Options:
    """An immutable, validated set of values for the options that a subclass declares."""

    declared: ClassVar[dict[str, Option[Any]]] = {}

    def __init_subclass__(cls) -> None:
        cls.declared = cls.declared | {
            name: value for name, value in vars(cls).items() if isinstance(value, Option)
        }

    @classmethod
    def get_public_options(cls) -> dict[str, Option[Any]]:
        """Return the options that the API and the command take."""
        return {name: option for name, option in cls.declared.items() if option.help}

    def __init__(self, **values: Any) -> None:
        self._set_values(values)

    def _set_values(self, values: Mapping[str, Any]) -> None:
        for name, raw in values.items():
            if name not in self.declared:
                raise TypeError(f"There is no option {name!r}.")
            option = self.declared[name]
            vars(self)[name] = option.parse(raw)
            if vars(self)[name] == option.default:
                del vars(self)[name]

    def replace(self, **changes: Any) -> Self:
        group = type(self)()
        vars(group).update(vars(self))
        group._set_values(changes)
        return group

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("Options are immutable: use replace().")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={v!r}' for name, v in vars(self).items())})"
