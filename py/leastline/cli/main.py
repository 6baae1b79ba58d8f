"""The entry point of the command: read, fit, and print text or JSON."""

import argparse
import io
import json
import shlex
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from leastline.api.arguments import (
    BARS_ONLY,
    ERROR_ARGUMENTS,
    SAMPLE_ARGUMENTS,
    SERIES_ARGUMENTS,
    format_flag,
)
from leastline.api.data import Data
from leastline.api.progress import run_task
from leastline.api.result import Result
from leastline.api.sources import read
from leastline.api.text_report import format_derivation, format_report
from leastline.core.errors import AssumptionWarning, LeastlineError, Question, quote_text
from leastline.document.analysis import Analysis
from leastline.document.prediction_input import UnknownSample
from leastline.document.predictor import Predictor
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.model_comparison import compare_models
from leastline.fitting.stats.residual_analysis import analyse_residuals
from leastline.reader.typed_input import parse_typed_numbers
from leastline.table.source import ReadOptions
from leastline.views.report.predictions import (
    build_inverse_tables,
    build_limits_table,
    build_prediction_tables,
    build_standards_table,
)
from leastline.views.report.results import build_flagged_points_table, build_model_comparison_table
from leastline.views.report.table import ResultTable, render_table_text
from leastline.views.result_format import prefix_series_name

from .parser import FLAG_SETTINGS, parse_arguments
from .progress import show_progress

_EXIT_INVALID_INPUT = 2
_EXIT_INTERRUPTED = 130  # 128 + SIGINT


def _read_input(args: argparse.Namespace) -> Data:
    if args.where and "=" not in args.where:
        raise LeastlineError("--where takes a column and a value, as in --where dataset=II.")
    options = {
        name: getattr(args, name)
        for name in ("x", "y", "empty_x", *SERIES_ARGUMENTS, *ReadOptions.get_public_options())
    }
    if args.file is None and (not sys.stdin or sys.stdin.isatty()):
        raise LeastlineError("Name a file, or pipe a table in. leastline --help has examples.")
    source = sys.stdin.buffer if args.file in (None, "-") else Path(args.file)
    try:
        with warnings.catch_warnings(action="ignore", category=AssumptionWarning):  # the report lists them
            return read(source, where=args.where and tuple(args.where.split("=", 1)), **options)
    except OSError as error:
        raise LeastlineError(f"Cannot read {quote_text(args.file or '-', 200)}: {error.strerror}.") from None


def _parse_unknowns(args: argparse.Namespace) -> list[UnknownSample]:
    texts = args.inverse or []
    return [
        UnknownSample(
            f"Unknown {number}" if len(texts) > 1 else "Unknown", parse_typed_numbers(text.split(","))
        )
        for number, text in enumerate(texts, 1)
    ]


def _compute_optional_results(args: argparse.Namespace, result: Result) -> dict[str, Any]:
    results_by_flag = {
        "at": [result.predict(x) for x in args.at or ()],
        "inverse": [result.inverse(unknown.readings) for unknown in _parse_unknowns(args)],
    }
    # A flag that is given once has a single result, not a list.
    output = {
        name: results if len(results) > 1 else results[0]
        for name, results in results_by_flag.items()
        if results
    }
    for name in ("diagnostics", "calibration", "compare"):
        if getattr(args, name):
            output[name] = getattr(result, name)()
    return output | ({"steps": result.steps(args.steps)} if args.steps else {})


def _format_json(args: argparse.Namespace, data: Data, result: Result, link: str) -> str:
    document = result.analysis.document
    output: dict[str, Any] = result.to_dict() | {"x": document.x_label, "y": document.y_label}
    output |= {"skipped": data.skipped, "passed_over": data.passed_over, "assumptions": data.assumptions}
    for name, series_result in result.groups.items():
        output["groups"][name] |= _compute_optional_results(args, series_result) if series_result else {}
    return json.dumps(
        output | _compute_optional_results(args, result) | ({"link": link} if link else {}), allow_nan=False
    )


def _build_optional_tables(args: argparse.Namespace, analysis: Analysis, fit: Fit) -> list[ResultTable]:
    document = analysis.document
    tables: list[ResultTable] = []
    predictor = Predictor(fit, document)
    if args.at is not None:
        tables += run_task(build_prediction_tables(predictor, list(map(predictor.parse_x, args.at))))
    if args.inverse is not None:
        tables += run_task(build_inverse_tables(predictor, _parse_unknowns(args)))
    if args.diagnostics:
        tables.append(build_flagged_points_table(fit, document, run_task(analyse_residuals(fit))))
    if args.calibration:
        tables += [run_task(build_standards_table(fit)), build_limits_table(fit, document)]
    if args.compare:
        tables.append(
            build_model_comparison_table(
                run_task(compare_models(analysis.points, document.fit_options, document.fit_settings.model)),
                document.fit_options,
            )
        )
    return tables


def _format_text(args: argparse.Namespace, data: Data, result: Result) -> str:
    def format_optional_sections(series: Analysis, fit: Fit) -> list[str]:
        tables = [
            render_table_text(table._replace(title=prefix_series_name(series, table.title)))
            for table in _build_optional_tables(args, series, fit)
        ]
        return (
            [*tables, prefix_series_name(series, format_derivation(series, args.steps))]
            if args.steps
            else tables
        )

    return format_report(result.analysis, str(data), format_optional_sections)


def _write_figure(args: argparse.Namespace, result: Result) -> None:
    path = Path(args.svg)
    try:
        if args.file not in (None, "-") and path.exists() and path.samefile(args.file):
            raise LeastlineError(f"The figure would replace the data in {quote_text(args.svg, 200)}.")
        path.write_text(result.svg(), encoding="utf-8")
    except OSError as error:
        raise LeastlineError(f"Cannot write {quote_text(args.svg, 200)}: {error.strerror}.") from None


def _build_link(args: argparse.Namespace, result: Result) -> str:
    """Return the link, with the values of --at and --inverse in the page's Predict lists."""
    unknowns = {unknown.name: unknown.readings for unknown in _parse_unknowns(args)}
    predict_lists = {"at": args.at, "unknowns": None if args.unknowns else unknowns}
    return result.link(args.link, **{name: value for name, value in predict_lists.items() if value})


def _run_command(arguments: Sequence[str]) -> str:
    args = parse_arguments(arguments)
    if args.svg == "-" and (args.json or args.link is not None):
        raise LeastlineError("--svg - prints the figure alone: name a file for it.")
    with show_progress("Reading"):
        data = _read_input(args)
    with show_progress("Fitting"):
        names = (BARS_ONLY, *ERROR_ARGUMENTS, *SAMPLE_ARGUMENTS, *FLAG_SETTINGS)
        result = data.fit(**{name: getattr(args, name) for name in names})
    with show_progress("Computing results"):
        if args.svg == "-":
            return result.svg().rstrip()
        link = "" if args.link is None else _build_link(args, result)
        if args.json:
            output = _format_json(args, data, result, link)
        else:
            output = "\n\n".join(filter(None, [_format_text(args, data, result), link]))
        if args.svg:
            _write_figure(args, result)
    return output


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        print(_run_command(sys.argv[1:] if arguments is None else arguments), flush=True)
    except Question as question:
        remedies = " or ".join(
            f"{format_flag(question.option)} {shlex.quote(key)} ({text})"
            for key, text in question.answers.items()
        )
        print(f"leastline: {question.cause}: give {remedies}.", file=sys.stderr)
        return _EXIT_INVALID_INPUT
    except (LeastlineError, argparse.ArgumentError) as error:
        print(f"leastline: {error}", file=sys.stderr)
        return _EXIT_INVALID_INPUT
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    except BrokenPipeError:
        sys.stdout = None  # prevents a second error when Python flushes it at exit
    return 0
