"""What all figures share: new axes, axis labels, direct labels, keys and whiskers."""

import textwrap
from collections.abc import Iterable
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import EngFormatter, FuncFormatter, MaxNLocator, NullFormatter
from matplotlib.transforms import offset_copy

WIDTH = 44  # of every figure, in the units that heights and diagrams are measured in


def size(height: float) -> tuple[float, float]:
    inches = plt.rcParams["figure.figsize"][0]
    return inches, inches * height / WIDTH


def points(units: float) -> float:
    """A length in points, for line widths and marker sizes that follow the look."""
    return size(units)[1] * 72


def zoom() -> float:
    """How much more room text needs than usual, as it does in a narrow column of a paper."""
    return max(1.0, float(plt.rcParams["font.size"]) / points(1.25))


def axes(ax: Axes | None, height: float | None = None) -> Axes:
    """`ax`, or else the axes of a new figure."""
    return ax or plt.subplots(figsize=size(height) if height else None, layout="constrained")[1]


def label(ax: Axes, x: str = "", y: str = "", percent: str = "", whole: str = "") -> Axes:
    """Label the axes. `percent` and `whole` say which of "x" and "y" hold chances, or counts."""
    ax.set(xlabel=x, ylabel=y)
    for name, axis in ("x", ax.xaxis), ("y", ax.yaxis):
        if name in percent:
            in_percent(axis)
        elif axis.get_scale() != "linear" and name in whole:
            in_plain_numbers(axis)
        elif name in whole:
            largest = np.abs(axis.get_view_interval()).max()
            in_whole_numbers(axis, 13 if name == "x" and largest < 100 else 6)
    return ax


def in_percent(axis: Axis, unit: str = "%") -> None:
    """Label an axis of chances in percent, with as many decimals as each tick needs."""

    def tick(value: float, _: object) -> str:
        digits = np.format_float_positional(float(f"{round(100 * value, 13) + 0.0:.6g}"), trim="-")
        return digits.replace("-", "−") + unit

    axis.set_major_formatter(FuncFormatter(tick))
    axis.set_minor_formatter(NullFormatter())


def in_whole_numbers(axis: Axis, most: int = 13) -> None:
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def in_plain_numbers(axis: Axis) -> None:
    """Label a logarithmic axis 100, 1k, 10k."""
    axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_formatter(NullFormatter())


def beside(ax: Axes, x: float, y: float, text: str, side: str = "right", **options: Any) -> None:
    """A direct label next to a point."""
    gap = 0.5 * plt.rcParams["font.size"]
    dx, dy, ha, va = {
        "right": (gap, 0, "left", "center" if "\n" in text else "center_baseline"),
        "left": (-gap, 0, "right", "center"),
        "above": (0, gap / 2, "center", "bottom"),
        "below": (0, -gap, "center", "top"),
    }[side]
    look = {"ha": ha, "va": va, "size": "small", "parse_math": False, "linespacing": 1.1}
    ax.annotate(text, (x, y), (dx, dy), textcoords="offset points", **{**look, **options})


def key(ax: Axes, grow: bool = False) -> None:
    """A legend under the axis, where it is clear of the data and of any title.

    With `grow`, the figure gets taller if the legend takes several lines.
    """
    lower = offset_copy(ax.transAxes, ax.figure.figure, 0, -3 * plt.rcParams["font.size"], "points")
    place: Any = {"loc": "upper right", "bbox_to_anchor": (1, 0), "bbox_transform": lower}
    handles, labels = ax.get_legend_handles_labels()
    wrapped = [textwrap.fill(label, 36) for label in labels]
    for columns in 3, 2, 1:  # as many as fit
        legend = ax.legend(handles, wrapped, ncols=columns, title=None, borderaxespad=0, **place)
        for text in legend.get_texts():
            text.set_parse_math(False)
        if legend.get_window_extent().width < 0.85 * ax.figure.bbox.width:
            break
    if grow and (columns < 3 or wrapped != labels):
        figure, height = ax.figure.figure, legend.get_window_extent().height
        figure.set_figheight(figure.get_figheight() + height / figure.dpi)


def whiskers(
    ax: Axes,
    places: Iterable[float],
    values: Iterable[float],
    intervals: Any,
    along: Literal["x", "y"] = "y",
    **options: Any,
) -> None:
    """Draw sampled values as open dots with intervals. The options are those of `errorbar`."""
    at, middle = np.array(list(places)), np.array(list(values), dtype=float)
    pairs = intervals if hasattr(intervals, "shape") else list(intervals)
    errors = np.abs(np.array(pairs, dtype=float).reshape(-1, 2).T - middle)
    look: dict[str, Any] = {"fmt": "o", "color": plt.rcParams["text.color"]}
    look["mfc"] = plt.rcParams["axes.facecolor"]
    look |= {"ms": points(0.3), "elinewidth": points(0.087)}
    if along == "y":
        ax.errorbar(at, middle, yerr=errors, **look | options)
    else:
        ax.errorbar(middle, at, xerr=errors, **look | options)
