"""The command's argument parser, built from the option declarations."""

import argparse
import re
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import Any

from leastline.api.arguments import (
    BARS_ONLY,
    ERROR_ARGUMENTS,
    SAMPLE_ARGUMENTS,
    SERIES_ARGUMENTS,
    SETTING_ARGUMENTS,
    format_flag,
)
from leastline.api.sources import EMPTY_X_POLICIES
from leastline.core.errors import LeastlineError
from leastline.core.options import BoolOption, ChoiceOption, DecimalOption, ListOption, Option
from leastline.document.loader import create_locked_document
from leastline.document.settings import GROUP_BY_SETTING, FitSettings, LessonSettings
from leastline.table.source import ReadOptions
from leastline.table.table import Table

# --at is declared separately, since it also adds predictions to the output.
FLAG_SETTINGS = {name: option for name, option in SETTING_ARGUMENTS.items() if option is not FitSettings.at}
_EXAMPLES = """examples:
  leastline data.csv
  cut -f 2,5 log.tsv | leastline --json"""
# Each topic's title and example.
_TOPICS = {
    "columns": ("columns and series", "trial.csv --x Dose --y Response --group Treatment"),
    "reading": ("reading a file", "book.xlsx --sheet Standards --header 3"),
    "fit_settings": ("the model", "growth.csv --model exp --level 0.99"),
    "curves": ("custom curves", "decay.csv --formula 'a*exp(-k*x)' --start k=0.1"),
    "axes": ("axes and ranges", "rates.csv --x-as 1/x --y-as 'ln(y)' --from 0.003"),
    "errors": ("uncertainties and weights", "pendulum.csv --sy +-0.03 --extremes"),
    "results": ("results", "standards.csv --at 10 --at 20 --inverse 0.52,0.54"),
    "figure_settings": ("the figure", "data.csv --svg figure.svg --title 'Run 3' --confidence-band"),
    "lesson_settings": ("links and exercises", "data.csv --link https://example.org/leastline/ --hide-best"),
}
# Any other setting is listed under the topic of its group.
_SETTINGS_BY_TOPIC = {
    "curves": ("formula", "start", "fix", "bounds"),
    "axes": ("x_as", "y_as", "from_", "to", "time_unit"),
    "errors": ("errors_from", "extremes", "end_bars"),
    "results": ("derive", "typed_as", "limit_alpha", "unknowns"),
}


class _StoreOnceAction(argparse.Action):
    """Reject a flag that is given two different values, where argparse would keep the last."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if self.nargs == 0:
            values = self.option_strings[0] == option_string
        if getattr(namespace, self.dest) not in (None, values):
            raise LeastlineError(f"{self.option_strings[0]} is given twice, and takes only one value.")
        setattr(namespace, self.dest, values)


def _build_argument_spec(option: Option[Any]) -> dict[str, Any]:
    """Return the keyword arguments of `add_argument` for `option`."""
    label = option.label[:1].lower() + option.label[1:]
    spec = {"help": (option.help or label).replace("%", "%%"), "dest": option.name}
    if isinstance(option, BoolOption):
        return spec | {"nargs": 0}
    if isinstance(option, ListOption) or option is FitSettings.unknowns:
        return spec | {"action": "append", "metavar": "TEXT"}
    if isinstance(option, ChoiceOption):
        return spec | {"choices": list(filter(None, option.choices))}
    if isinstance(option.default, int):
        return spec | {"type": int, "metavar": "N"}
    return spec | {"metavar": "N" if isinstance(option, DecimalOption) else "TEXT"}


def _get_version() -> str:
    try:
        return metadata.version("leastline")
    except metadata.PackageNotFoundError:
        return "(version unknown: the package is not installed)"


def _add_result_arguments(add_argument: Callable[..., object]) -> None:
    add_argument("--at", metavar="X", action="append", help="predict y; repeatable")
    add_argument(
        "--inverse",
        metavar="Y[,Y...]",
        action="append",
        help="predict x from replicate readings of y; repeatable",
    )
    add_argument("--diagnostics", action="store_true", help="flag outliers, influential points and curvature")
    add_argument("--calibration", action="store_true", help="back-calculated standards, and detection limits")
    add_argument("--compare", action="store_true", help="compare the least squares models")
    add_argument(
        "--steps",
        nargs="?",
        const="sums",
        choices=list(LessonSettings.steps_form.choices),
        help="print the derivation",
    )
    add_argument("--json", action="store_true", help="print JSON in place of tables")


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="leastline",
        usage="leastline [FILE] [options]",
        description=f"Fit the exact least squares line to a table.\n\n{_EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        exit_on_error=False,
    )
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        help="a text file, workbook or saved fit; standard input by default",
    )
    parser.add_argument("--version", action="version", version=f"leastline {_get_version()}")
    parser.register("action", None, _StoreOnceAction)
    add_by_topic = {
        topic: parser.add_argument_group(title, f"leastline {example}").add_argument
        for topic, (title, example) in _TOPICS.items()
    }
    add_by_topic["columns"]("--x", metavar="COL", help="a column by name, or by position from 1")
    add_by_topic["columns"]("--y", metavar="COL", help="the same for y")
    add_by_topic["columns"]("--where", metavar="COL=VALUE", help="use only the rows with this value")
    for name, help_text in SERIES_ARGUMENTS.items():
        add_by_topic["columns"](
            format_flag(name), metavar="COL" if name == "group" else "COL,COL", help=help_text
        )
    add_by_topic["reading"](
        "--empty-x",
        choices=EMPTY_X_POLICIES,
        help="fill an empty x from the row above, or skip that row",
    )
    for option in ReadOptions.get_public_options().values():
        add_by_topic["reading"](format_flag(option.name), **_build_argument_spec(option))
    for name, argument in ERROR_ARGUMENTS.items():
        add_by_topic["errors"](format_flag(name), metavar="COL", help=argument.help.replace("%", "%%"))
    add_by_topic["errors"](
        format_flag(BARS_ONLY), action="store_true", help="draw the uncertainties, without weighting by them"
    )
    for name, help_text in SAMPLE_ARGUMENTS.items():
        add_by_topic["errors"](format_flag(name), metavar="N", help=help_text)
    _add_result_arguments(add_by_topic["results"])
    add_by_topic["figure_settings"](
        "--svg", metavar="FILE", help="write the figure; - prints it in place of the results"
    )
    add_by_topic["lesson_settings"](
        "--link", metavar="ADDRESS", help="print a link to the copy of the page at this address"
    )
    default_document = create_locked_document(Table())
    for name, option in FLAG_SETTINGS.items():
        topic = next(
            (topic for topic, names in _SETTINGS_BY_TOPIC.items() if name in names), GROUP_BY_SETTING[name]
        )
        negation = [format_flag(f"no_{name}")] if default_document.get_setting(name) is True else []
        add_by_topic[topic](format_flag(name), *negation, **_build_argument_spec(option))
    return parser


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    """Parse `arguments`, allowing values such as -1e3, -2,-3 and -slope.

    argparse takes those for flags unless they follow an equals sign, so each is joined to its flag.
    """
    value_flags = {"--at", "--inverse"} | {
        format_flag(name) for name, option in FLAG_SETTINGS.items() if not isinstance(option, BoolOption)
    }
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in value_flags and re.match(r"-[^-]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return _build_parser().parse_args(joined)
