"""Rendering of a figure as SVG. It uses only paths and text, which word processors support."""

from html import escape

from leastline.core.tasks import Task
from leastline.document.analysis import Analysis
from leastline.views.diagnostics import format_diagnostic
from leastline.views.equation import build_equation
from leastline.views.fit_description import describe_conditions
from leastline.views.result_format import format_result_lines, prefix_series_name
from leastline.views.series_comparison import describe_series_comparison
from leastline.views.slope_bounds import describe_slope_bounds_warning

from . import density
from .marks import Figure, Mark, Path, PointCloud, Text, trace_marker
from .plot import Overlay, build_empty_plot, build_plot
from .styles import Style
from .theme import FONT, LIGHT_PALETTE
from .view import Frame, View, compute_initial_view

EXPORT_SIZE = (760, 520)
_MIN_FRAME_HEIGHT = 400


def _render_path(path_data: str, style: Style) -> str:
    stroke = f' stroke="{LIGHT_PALETTE[style.stroke]}" stroke-width="{style.width}"' if style.stroke else ""
    dash = f' stroke-dasharray="{" ".join(map(str, style.dash))}"' if style.dash else ""
    opacity = f' fill-opacity="{style.opacity:.3g}"' if style.opacity != 1 else ""
    return (
        f'<path d="{path_data}" fill="{LIGHT_PALETTE.get(style.fill, "none")}"{opacity}{stroke}{dash}/>'
        if path_data
        else ""
    )


def _render_text(mark: Text) -> str:
    position = f'x="{mark.x:.1f}" y="{mark.y:.1f}"'
    rotation = "" if mark.is_horizontal else f' transform="rotate(-90 {mark.x:.1f} {mark.y:.1f})"'
    attributes = f'text-anchor="{mark.anchor}" fill="{LIGHT_PALETTE[mark.colour]}" font-size="{mark.size}"'
    content = escape("".join(c if c.isprintable() else " " for c in mark.text))
    weight = ' font-weight="bold"' if mark.bold else ""
    return f"<text {position}{rotation} {attributes}{weight}>{content}</text>"


def _render_point_cloud(cloud: PointCloud, frame: Frame) -> Task[str]:
    """Return markers for a small cloud and a density plot for a large one, as static/cloud.js does."""
    pixels, counts = yield from density.rasterize_points(cloud, frame)
    style = cloud.style
    if len(pixels) <= density.MAX_OPAQUE_MARKERS:
        return _render_path(
            "".join(trace_marker(x, y, cloud.radius, cloud.vertices) for x, y in pixels), style
        )
    if len(pixels) <= density.MAX_MARKERS:
        # Separate paths, so that overlapping markers are darker.
        return "".join(
            _render_path(trace_marker(x, y, cloud.radius, cloud.vertices), style._replace(opacity=0.75))
            for x, y in pixels
        )
    shades = yield from density.build_density_paths(
        counts, LIGHT_PALETTE[style.stroke or style.fill], LIGHT_PALETTE[cloud.colour or "dense"]
    )
    paths = (
        f'<path d="{path_data}" stroke="{colour}" stroke-opacity="{opacity:.2f}"/>'
        for path_data, colour, opacity in shades
    )
    transform = f"translate({frame.left - 1} {frame.top - 0.5})"
    return f'<g transform="{transform}" shape-rendering="crispEdges">{"".join(paths)}</g>'


def _render_marks(marks: list[Mark], frame: Frame) -> Task[str]:
    elements = []
    for mark in marks:
        if isinstance(mark, PointCloud):
            elements.append((yield from _render_point_cloud(mark, frame)))
        else:
            elements.append(_render_path(*mark) if isinstance(mark, Path) else _render_text(mark))
    return "\n".join(filter(None, elements))


def render_svg(figure: Figure, css: str = "") -> Task[str]:
    """Return `figure` as an SVG document, with `css` as the style of its root element."""
    style = f' style="{css}"' if css else ""
    clips, layers = [], [(yield from _render_marks(figure.outside, figure.frame))]
    for frame, inside in figure.panes:
        # Figures in one report share ids, so the id must determine the rectangle.
        clip_id = f"frame-{frame.left}-{frame.top}-{frame.width}-{frame.height}"
        clips.append(
            f'<clipPath id="{clip_id}"><rect x="{frame.left}" y="{frame.top}" width="{frame.width}" '
            f'height="{frame.height}"/></clipPath>'
        )
        layers.append(f'<g clip-path="url(#{clip_id})">\n{(yield from _render_marks(inside, frame))}\n</g>')
    return (
        f'<svg{style} xmlns="http://www.w3.org/2000/svg" width="{figure.width}" height="{figure.height}" '
        f'viewBox="0 0 {figure.width} {figure.height}" font-family="{escape("Arial, " + FONT)}">\n'
        f"<defs>{''.join(clips)}</defs>\n"
        f'<rect width="{figure.width}" height="{figure.height}" fill="{LIGHT_PALETTE["paper"]}"/>\n'
        + "\n".join(layers)
        + "\n</svg>\n"
    )


def build_export_figure(analysis: Analysis, view: View | None = None, with_header: bool = True) -> Figure:
    """Return the figure for export. `with_header` adds the title, the equation and the notes."""
    document, overlay = analysis.document, Overlay(is_standalone=True)
    if not with_header:
        analysis = analysis._replace(document=document.replace_settings(title=""))
    elif analysis.fitted_series and not document.lesson_settings.hide_best:
        results = (
            prefix_series_name(series, line)
            for series, _ in analysis.fitted_series
            for line in format_result_lines(series)
        )
        notes = [
            *(results if document.figure_settings.result_on_figure else ()),
            *(
                prefix_series_name(series, caveat)
                for series, fit in analysis.fitted_series
                for caveat in map(format_diagnostic, fit.warnings)
            ),
            describe_conditions(analysis),
            describe_slope_bounds_warning(analysis),
            describe_series_comparison(analysis) if document.figure_settings.result_on_figure else "",
        ]
        # The legend has the equations of several series.
        equation = (
            build_equation(analysis.fit, document).text if analysis.fit and not analysis.named_series else ""
        )
        overlay = overlay._replace(equation=equation, notes=tuple(notes))
    view, (width, height) = view or compute_initial_view(analysis), EXPORT_SIZE
    # A long header or label makes the figure taller rather than the frame shorter.
    while (
        frame := build_empty_plot(analysis, view, (width, height), overlay).frame
    ).height < _MIN_FRAME_HEIGHT:
        height += round(_MIN_FRAME_HEIGHT - frame.height)
    return build_plot(analysis, view, (width, height), overlay)


def export_svg(analysis: Analysis, view: View | None = None, with_header: bool = True) -> Task[str]:
    return render_svg(build_export_figure(analysis, view, with_header))
