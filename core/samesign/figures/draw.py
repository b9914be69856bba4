"""Figure data drawn by matplotlib, for every exported file."""

import math
import textwrap
import threading
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Annotation
from matplotlib.ticker import MaxNLocator, NullLocator

from samesign.figures.data import Axis, Bars, Cells, Figure, Intervals, Layer, Line, Panel, Points, Rule, Text
from samesign.figures.labels import Box, clear_shift
from samesign.figures.palette import NOT_MEASURED, ROLES, band_colours, hex_of, ramp

STYLE: Any = {
    "font.size": 9,
    "figure.constrained_layout.w_pad": 0.09,
    "figure.constrained_layout.h_pad": 0.06,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#60666e",
    "axes.linewidth": 0.7,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "text.parse_math": False,  # users' names stay text, dollar signs and all
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "samesign",
    "pdf.fonttype": 42,
}
SETTINGS: Any = {".png": {"pil_kwargs": {"compress_level": 3}}, ".svg": {"metadata": {"Date": None}}}
DPI = 150
MOST_VECTOR_POINTS = 1500  # more are stored as a picture, which keeps SVG and PDF files small
LONGEST_NAME = 40
INCHES_A_LETTER, INCHES_A_LINE = 0.075, 0.115

_style_lock = threading.Lock()  # matplotlib's style is global


def save_figure(
    figure: Figure, paths: Sequence[Path], size: tuple[float, float] | None = None, dpi: int = DPI
) -> None:
    """Write the figure to each path, in the format of its ending. `size` is in inches."""
    style = matplotlib.rcParamsDefault | STYLE  # whatever a notebook or a matplotlibrc has set
    with _style_lock, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = _canvas(figure, size)
        canvas.get_layout_engine().execute(canvas)  # type: ignore[union-attr]
        canvas.set_layout_engine(None)  # laid out once for all formats
        for axes in canvas.axes:
            _spread_names(axes)
        for path in paths:
            canvas.savefig(path, dpi=dpi, **SETTINGS.get(path.suffix, {}))


def _canvas(figure: Figure, size: tuple[float, float] | None) -> Canvas:
    columns = min(figure.columns, len(figure.panels))
    rows = math.ceil(len(figure.panels) / columns)
    beside = max(_room_for_names(panel.y) for panel in figure.panels)
    below = max(_room_for_names(panel.x) for panel in figure.panels)
    width, height = size or (
        columns * (figure.panel_size[0] + beside),
        rows * (figure.panel_size[1] + below) + 0.6,
    )
    canvas = Canvas((width, height), dpi=DPI, layout="constrained")
    capitals = sum(map(str.isupper, figure.title)) / max(len(figure.title), 1)
    letters = int(width / INCHES_A_LETTER / (1.35 + 0.4 * capitals))
    canvas.suptitle(
        textwrap.fill(figure.title, letters), fontsize=11, fontweight="bold", x=0.1 / width, ha="left"
    )
    grid = canvas.add_gridspec(rows, columns)
    legend: dict[str, Any] = {}
    for place, panel in enumerate(figure.panels):
        legend |= _panel(
            canvas.add_subplot(grid[place]), panel, (width / columns - beside, height / rows - below)
        )
    if legend:
        entry = INCHES_A_LETTER * max(map(len, legend)) + 0.5
        across = max(1, min(len(legend), int(width / entry)))
        if size is None:
            canvas.set_figheight(height + 0.2 * (math.ceil(len(legend) / across) - 1))
        canvas.legend(legend.values(), legend, loc="outside lower center", ncols=across, frameon=False)
    return canvas


def _spread_names(axes: Axes) -> None:
    """Move the names of points off each other, the first staying put, with a line back to the point."""
    taken: list[Box] = []
    for name in [text for text in axes.texts if isinstance(text, Annotation)]:
        x, y, width, height = name.get_window_extent().bounds
        if shift := clear_shift((x, y, width, height), taken, axes.bbox.y0, axes.bbox.y1):
            name.xyann = (4, shift * 72 / DPI)
            line = {"arrowstyle": "-", "lw": 0.5, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", name.xy, name.xyann, textcoords="offset points", arrowprops=line)
        taken.append((x, y + shift, width, height))


def _room_for_names(axis: Axis) -> float:
    """The inches that long names need beyond what a panel's size allows for."""
    longest = max((len(_short(str(name))) for name in (() if axis.names is None else axis.names)), default=0)
    return INCHES_A_LETTER * max(longest - 12, 0)


def _panel(axes: Axes, panel: Panel, inches: tuple[float, float]) -> dict[str, Any]:
    """Draw one panel, and return its legend entries."""
    legend: dict[str, Any] = {}
    for layer in panel.layers:
        if isinstance(layer, Cells):
            legend |= _cells(axes, layer)
        elif (handle := _layer(axes, layer)) is not None and (label := getattr(layer, "label", "")):
            legend[_short(label)] = handle
    axes.set_title(_short(panel.title, max(int(inches[0] / INCHES_A_LETTER) - 6, 12)), loc="left", y=1.0)
    _axis(axes, "x", panel.x, max(inches[0] - 1.2, 0.5))
    _axis(axes, "y", panel.y, max(inches[1] - 0.8, 0.5))
    return legend


def _layer(axes: Axes, layer: Layer) -> Any:
    match layer:
        case Points(x, y, colour, size=size):
            fill = {"mfc": "none", "mew": 0.9} if layer.hollow else {"mew": 0}
            many = np.size(x) > MOST_VECTOR_POINTS
            axes.plot(x, y, "o", color=hex_of(colour), ms=size, rasterized=many, **fill)
            return Line2D([], [], ls="", marker="o", color=hex_of(colour), ms=5, **fill)
        case Line(x, y, colour):
            return axes.plot(x, y, "--" if layer.dashed else "-", color=hex_of(colour), lw=1.5)[0]
        case Rule(x, y):
            style: Any = {"color": "#787e86", "lw": 0.7, "ls": "--" if layer.dashed else "-", "zorder": 1.5}
            return axes.axvline(x, **style) if x is not None else axes.axhline(y or 0.0, **style)
        case Bars():
            return _bars(axes, layer)
        case Intervals(y, middle, low, high, colour):
            axes.hlines(y, low, high, color=hex_of(colour), lw=1.3)
            return axes.plot(middle, y, "s", color=hex_of(colour), ms=4)[0]
        case Text(text, None):
            axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color="#60666e")
        case Text(text, at) if at:
            axes.annotate(_short(text), at, (4, 0), textcoords="offset points", va="center", fontsize=8)
    return None


def _bars(axes: Axes, bars: Bars) -> Patch:
    """All bars as one collection, which draws much faster than a patch each."""
    across = np.add.outer(np.asarray(bars.position, float), np.array([-0.5, -0.5, 0.5, 0.5]) * bars.width)
    along = np.outer(np.nan_to_num(np.asarray(bars.height, float)), [0, 1, 1, 0])
    corners = np.stack([along, across] if bars.sideways else [across, along], axis=-1)
    shapes = PolyCollection(list(corners), facecolors=hex_of(bars.colour), linewidths=0)
    (shapes.sticky_edges.x if bars.sideways else shapes.sticky_edges.y).append(0)
    axes.add_collection(shapes)
    axes.autoscale_view()
    return Patch(color=hex_of(bars.colour))


def _cells(axes: Axes, cells: Cells) -> dict[str, Patch]:
    values = np.asarray(cells.values, float)
    colours, low, high = ramp(cells.limits)
    scale = LinearSegmentedColormap.from_list("", colours).with_extremes(bad=NOT_MEASURED)
    smoothing = "nearest" if max(values.shape) < 400 else "antialiased"
    image = axes.imshow(values, cmap=scale, vmin=low, vmax=high, aspect="auto", interpolation=smoothing)
    axes.figure.colorbar(image, ax=axes, label=cells.label, shrink=0.5, aspect=18).outline.set_linewidth(0.5)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    if cells.digits is not None:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                ink = "white" if abs(value) > 0.6 * high else ROLES["ink"]
                text = f"{value:,.{cells.digits}f}"
                axes.text(
                    column, row, text, ha="center", va="center", fontsize=7.5, color=ink, in_layout=False
                )
    keys = band_colours(cells.bands)
    for place, band in enumerate(cells.bands):
        strip = axes.inset_axes((0, 1.01 + 0.04 * place, 1, 0.033))
        row_of_colours = [[to_rgb(keys[band.name, category]) for category in band.categories]]
        strip.imshow(row_of_colours, aspect="auto", interpolation="nearest")
        strip.set(xticks=[], yticks=[0], yticklabels=[band.name], frame_on=False)
        strip.tick_params(length=0)
    legend = {_short(f"{name}: {category or 'none'}"): Patch(color=c) for (name, category), c in keys.items()}
    return legend | ({"not measured": Patch(color=NOT_MEASURED)} if np.isnan(values).any() else {})


def _axis(axes: Axes, which: str, axis: Axis, inches: float) -> None:
    drawn = axes.xaxis if which == "x" else axes.yaxis
    drawn.set_label_text(_short(axis.label, int((inches + 1) / INCHES_A_LETTER)))
    if axis.log:
        axes.set(**{f"{which}scale": "log"})
        drawn.set_major_formatter("{x:,g}")
        drawn.set_minor_locator(NullLocator())
    limits = axis.limits
    if axis.names is not None:
        names = [_short(str(name)) for name in axis.names]
        every = max(1, math.ceil(len(names) * INCHES_A_LINE / inches))  # as many names as fit
        crowded = (
            which == "x" and INCHES_A_LETTER * (max(map(len, names), default=0) + 0.5) * len(names) > inches
        )
        drawn.set_ticks(range(0, len(names), every), names[::every], rotation=90 if crowded else 0)
        ends = (-0.5, max(len(names), 1) - 0.5)
        limits = limits or (ends if which == "x" else ends[::-1])
    elif not axis.log:
        drawn.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if limits:
        axes.set(**{f"{which}lim": limits})


def _short(name: str, most: int = LONGEST_NAME) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"
