"""The chart forms that several notebooks use: seaborn's, with direct labels and intervals.

They all take the keywords of `KEYWORDS`. Rows whose `exact` column is False get an open dot and
whiskers from their `low` and `high`.
"""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import cleandoc
from itertools import cycle
from typing import Any, TypeVar, Union

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex
from matplotlib.ticker import FuncFormatter

from ..support.words import fixed, listed, number, percent, titled
from . import marks
from .style import COLOURS, GREY, colour, house_colours, is_dark, legible

FADED = "#B4B4B4"  # beside a highlight
WRAP = 30  # letters in a line of a row's name
KEYWORDS = """
    ax, settings
        Where to draw; and what goes to `ax.set`: xlabel, ylabel, title, xlim, yscale.
    color, palette, highlight
        One colour; or a dict, a list or one of seaborn's palettes; and the series to pick out.
    names, text
        Functions that write a series' name, and a value, as in text="{:.1f}".format.
    """

Palette = Mapping[Any, Any] | Sequence[Any] | None
Words = Callable[[Any], str]
Data = Union[pd.DataFrame, "pd.Series[Any]"]
F = TypeVar("F", bound=Callable[..., Axes])


def _chart(function: F) -> F:
    function.__doc__ = cleandoc(function.__doc__ or "") + textwrap.dedent(KEYWORDS)
    return function


def _axes(ax: Axes | None, height: float) -> Axes:
    return marks.axes(ax, height * marks.zoom())


def _colours(levels: list[Any], color: Any, palette: Palette, highlight: Any) -> dict[Any, Any]:
    """A strategy keeps its colour everywhere; anything else takes the look's other colours. In a
    house style, only perfect play and random play keep theirs."""
    if palette and not isinstance(palette, Mapping):
        palette = dict(zip(levels, sns.color_palette(palette, len(levels)), strict=True))
    named = {name: legible(c) for name, c in COLOURS.items()}
    if house_colours():
        named = {"optimal": "C0", "random": GREY}
    known: Any = palette or {word: c for name, c in named.items() for word in (name, titled(name))}
    taken = {to_hex(known[level]) for level in levels if level in known}
    others = [colour(f"C{n}", n) for n in range(10)]
    free = cycle([other for other in others if to_hex(other) not in taken] or ["C0"])
    found = {level: color or known.get(level) or next(free) for level in levels}
    return {
        level: c if highlight in (None, level) else "#666666" if is_dark() else FADED
        for level, c in found.items()
    }


def _tidy(data: Data, key: str | None, value: str | None) -> tuple[pd.DataFrame, str, str]:
    """A frame with these two columns. A Series gives its index and its values."""
    if isinstance(data, pd.Series):
        key, value = key or str(data.index.name or "index"), value or str(data.name or "value")
        return pd.DataFrame({key: data.index, value: data.to_numpy(float)}), key, value
    if key is None or value is None:
        raise ValueError(f"Name the two columns to draw, from: {listed(data.columns, 'or')}.")
    return data.reset_index(drop=key in data), key, value


def _write_values(axis: Axis, text: Words | None) -> None:
    if text is percent:
        marks.in_percent(axis)
    elif text:
        axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))


def _sampled(data: pd.DataFrame) -> "pd.Series[bool]":
    return ~data["exact"].astype(bool) if "exact" in data else pd.Series(False, data.index)


def _name_rows(ax: Axes, names: list[str], bold: list[bool]) -> None:
    wrapped = [textwrap.fill(name, WRAP, max_lines=2, placeholder="…") for name in names]
    ax.set_yticks(range(len(names)), wrapped, parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    for text, chosen in zip(ax.get_yticklabels(), bold, strict=True):
        text.set_fontweight("bold" if chosen else "normal")


@_chart
def bars(
    data: Data,
    label: str | None = None,
    value: str | None = None,
    *,
    hue: str | None = None,
    note: str | None = None,
    ax: Axes | None = None,
    color: Any = None,
    palette: Palette = None,
    highlight: Any = None,
    names: Words = titled,
    text: Words | None = None,
    **settings: Any,
) -> Axes:
    """A bar for each row of a frame, or each item of a Series. Returns the Axes.

    Parameters
    ----------
    data, label, value
        The frame, its column of names, and that of lengths. Those from 0 to 1 are chances.
    hue, note
        A column whose bars stand side by side, and one to write in place of the values.
    """
    data, label, value = _tidy(data, label, value)
    text = text or (percent if data[value].dropna().between(0, 1 + 1e-9).all() else number)
    rows, kinds = (list(data[by].unique()) for by in (label, hue or label))
    across = len(kinds) if hue else 1
    long_notes = bool(note and data[note].str.contains("\n").any())
    wraps = long_notes or any(len(names(row)) > WRAP for row in rows)
    row_height = 1.2 + max(1.1, 1.35 * across - 0.25, 2.2 * wraps)
    new, ax = ax is None, _axes(ax, row_height * len(rows) + 4 + 4 * bool(hue))
    plain = not hue and not palette and not set(kinds) <= COLOURS.keys()
    colours = _colours(kinds, color or ("C0" if plain else None), palette, highlight)
    look = {"palette": colours, "saturation": 1, "errorbar": None, "legend": bool(hue)}
    data = data.assign(row=data[label].map(rows.index), kind=data[hue or label])
    sns.barplot(data, x=value, y="row", hue="kind", orient="y", dodge=bool(hue), ax=ax, **look)
    shift = data["kind"].map(kinds.index) - (across - 1) / 2 if hue else 0
    data["row"] += 0.8 / across * shift
    sampled = data[_sampled(data)]
    if len(sampled):
        marks.whiskers(ax, sampled["row"], sampled[value], sampled[["low", "high"]], "x")
    ends = data[value].where(~_sampled(data), data.get("high")).fillna(0).clip(lower=0)
    for row, end in zip(data.to_dict("records"), ends, strict=True):
        words = row[note] if note else "–" if pd.isna(row[value]) else text(row[value])
        marks.beside(ax, end, row["row"], words)
    _name_rows(ax, [names(row) for row in rows], [row == highlight for row in rows])
    left = 1.05 * min(0, *data[value].fillna(0))
    ax.set_xlim(left, 1.02 * ends.max() or -left / 50 or 1)
    ax.locator_params(axis="x", nbins=5 if ends.max() > 1e-3 or not ends.max() else 2)
    if hue:
        marks.key(ax, grow=new)
    chances = text is percent
    marks.label(
        ax, "Share of games won" if chances else titled(value), percent="x" if chances else ""
    )
    ax.set(**settings)
    return ax


@_chart
def dots(
    data: pd.DataFrame,
    label: str,
    columns: Mapping[str, str],
    *,
    ax: Axes | None = None,
    color: Any = None,
    palette: Palette = None,
    highlight: Any = None,
    names: Words = titled,
    text: Words = percent,
    **settings: Any,
) -> Axes:
    """Chances that differ by many times, as dots on a log scale. Returns the Axes.

    Parameters
    ----------
    data, label, columns
        The frame, its column of names, and a dict from each column to draw to its name.
    """
    new = ax is None
    ax, first = _axes(ax, 1.55 * len(data) + 7), next(iter(columns))
    values, rows = data[list(columns)].where(data[list(columns)] > 0), np.arange(len(data))
    ax.hlines(rows, values.min(axis=1), values.max(axis=1), color="#CCCCCC", zorder=1)
    colours = _colours(list(columns.values()), color, palette, None)
    for (column, name), marker in reversed(list(zip(columns.items(), "os^D", strict=False))):
        ax.plot(values[column], rows, marker, color=colours[name], label=titled(name))
    ax.set_xscale("log")
    left = ax.get_xlim()[0]
    for row, chance in enumerate(data[first]):
        marks.beside(ax, chance or left, row, text(chance))
    _name_rows(ax, list(map(names, data[label])), list(data[label] == highlight))
    powers = np.arange(0, np.log10(left), -2 if left > 1e-9 else -6)
    ax.set(xticks=10.0**powers, xlim=(left, 3))
    marks.key(ax, grow=new)
    _write_values(ax.xaxis, text)
    ax.set(**{"xlabel": "Share of games won (log scale)"} | settings)
    return ax


@_chart
def lines(
    data: Data,
    x: str | None = None,
    y: str | None = None,
    hue: str | None = None,
    *,
    ax: Axes | None = None,
    color: Any = None,
    palette: Palette = None,
    highlight: Any = None,
    names: Words = titled,
    text: Words | None = None,
    **settings: Any,
) -> Axes:
    """Lines that are named at their ends. Returns the Axes.

    Parameters
    ----------
    data, x, y, hue
        A Series; or a frame, its two columns to draw, and one with a line for each value.
    """
    data, x, y = _tidy(data, x, y)
    ax, data = marks.axes(ax), data.dropna(subset=y)
    data = data.assign(kind=data[hue] if hue else "", **{x: data[x].astype(float)})
    parts = dict(list(data.groupby("kind", sort=False)))
    colours = _colours(list(parts), color, palette, highlight)
    look = {"palette": colours, "estimator": None, "legend": False, "mew": 0}
    few = max(map(len, parts.values())) <= 25
    sns.lineplot(
        data, x=x, y=y, hue="kind", style="kind", markers=few, dashes=not few, ax=ax, **look
    )
    if len(sampled := data[_sampled(data)]):
        marks.whiskers(ax, sampled[x], sampled[y], sampled[["low", "high"]])
    ax.set(**settings)
    _write_values(ax.yaxis, text)
    if ax.get_yscale() == "linear" and "ylim" not in settings and data[y].min() >= 0:
        ax.set_ylim(0, 1.06 * max(ax.dataLim.y1, 0) or 1)
    ax.grid(True, axis="y")
    if hue:
        ends = {kind: part.sort_values(x)[[x, y]].to_numpy()[-1] for kind, part in parts.items()}
        _name_ends(ax, [(textwrap.fill(names(k), 15), *end, colours[k]) for k, end in ends.items()])
    return ax


def _name_ends(ax: Axes, ends: list[tuple[Any, ...]]) -> None:
    """Names to the right of the lines' ends, moved up to clear each other and longer lines."""
    ax.autoscale_view()
    to_axes, tops = ax.transScale + ax.transLimits, dict[float, float]()
    # A line of small text, as a share of the axes, which lose a third of the figure's height
    line = 1.05 * rcParams["font.size"] / (0.65 * 72 * ax.figure.bbox.height / ax.figure.dpi)
    width = 0.3  # of a name, likewise
    dots = to_axes.transform(np.concatenate([drawn.get_xydata() for drawn in ax.lines]))
    for name, x, y, ink in sorted(ends, key=lambda end: end[2]):
        across, up = to_axes.transform((x, y))
        half = line / 2 * (name.count("\n") + 1.2)
        floor = max([0.01, *(top for other, top in tops.items() if abs(other - across) < width)])
        up = max(up, floor + half)
        in_the_way = (across + 0.01 < dots[:, 0]) & (dots[:, 0] < across + width)
        for dot in sorted(dots[in_the_way, 1]):
            up = dot + 1.3 * half if abs(dot - up) < 1.3 * half else up
        tops[across] = up + half
        marks.beside(ax, across, up, name, xycoords="axes fraction", color=ink)


@_chart
def intervals(
    data: pd.DataFrame,
    x: str,
    y: str,
    hue: str,
    *,
    level: "float | pd.Series[float] | None" = None,
    ax: Axes | None = None,
    color: Any = None,
    palette: Palette = None,
    highlight: Any = None,
    names: Words = str,
    text: Words | None = None,
    **settings: Any,
) -> Axes:
    """Sampled values with their intervals, side by side. Returns the Axes.

    Parameters
    ----------
    data, x, y, hue, level
        The frame, its two columns to draw, that of the series, and a line's height or heights.
    """
    new = ax is None
    ax, parts = marks.axes(ax), dict(list(data.groupby(hue, sort=False)))
    colours = _colours(list(parts), color, palette, highlight)
    for place, (name, part) in enumerate(parts.items()):
        across = part[x] + 0.5 * (place - (len(parts) - 1) / 2) / len(parts)
        look = {"color": colours[name], "mfc": colours[name], "fmt": "os^Dv"[place % 5]}
        marks.whiskers(ax, across, part[y], part[["low", "high"]], label=names(name), **look)
    line: Any = {"color": GREY, "linewidth": marks.points(0.08), "zorder": 0}
    if isinstance(level, pd.Series):
        ax.stairs(level, [*level.index - 0.5, level.index[-1] + 0.5], baseline=None, **line)
    elif level is not None:
        ax.axhline(level, **line)
    if level is None:
        ax.set_ylim(bottom=0)
    marks.key(ax, grow=new)
    ax.set(**settings)
    _write_values(ax.yaxis, text)
    return ax


@_chart
def histograms(
    data: Data,
    *,
    ax: Axes | None = None,
    color: Any = None,
    palette: Palette = None,
    highlight: Any = None,
    names: Words = titled,
    text: Words | None = None,
    **settings: Any,
) -> Axes:
    """Chances over whole numbers, each series named with its mean. Returns the Axes.

    Parameters
    ----------
    data
        A Series, or a frame with a column for each, whose index holds the numbers.
    """
    alone, data = isinstance(data, pd.Series), pd.DataFrame(data).astype(float)
    ax, colours = marks.axes(ax), _colours(list(data.columns), color, palette, highlight)
    look, x = {"element": "step", "discrete": True, "alpha": 0.35}, data.index.to_numpy(float)
    for place, (name, chances) in enumerate(data.fillna(0).items()):
        sns.histplot(x=x, weights=chances.to_numpy(), color=colours[name], ax=ax, **look)
        mean = (text or partial(fixed, places=1))(chances.to_numpy() @ x)
        words = f"Mean {mean}" if alone else f"{names(name)}: mean {mean}"
        spot = {"xycoords": "axes fraction", "size": rcParams["axes.labelsize"]}
        marks.beside(ax, 1, 0.95 - 0.095 * place, words, "left", color=colours[name], **spot)
    ax.set_ylim(0, ax.get_ylim()[1] / max(0.97 - 0.095 * len(colours), 0.25))
    marks.label(ax, titled(data.index.name or ""), "Chance", percent="y").set(**settings)
    return ax


def heat(
    shade: pd.DataFrame,
    text: pd.DataFrame,
    *,
    ax: Axes | None = None,
    color: Any = None,
    palette: Any = None,
    diverging: bool = False,
    highlight: Any = None,
    names: Words = str,
    **options: Any,
) -> Axes:
    """A shaded grid of words. Returns the Axes.

    Parameters
    ----------
    shade, text
        Two frames of one shape: the numbers that shade the cells, and what is written in
        them.
    ax, color, palette, highlight, names
        As for `bars`.
    diverging
        Whether low numbers get a second colour, with those in the middle left pale.
    options
        xlabel, ylabel and title go to `ax.set`, and the rest to seaborn's heatmap.
    """
    ax = _axes(ax, 2.1 * len(shade) + 5)
    settings = {key: options.pop(key) for key in ("xlabel", "ylabel", "title") if key in options}
    shades = sns.light_palette(color, as_cmap=True) if color else palette or _shades(diverging)
    look = {"cmap": shades, "cbar": False}
    look |= {"fmt": "", "annot_kws": {"size": "small"}, "linewidths": marks.points(0.1)}
    look["linecolor"] = rcParams["figure.facecolor"]
    ticks = {"xticklabels": True, "yticklabels": list(map(names, shade.index))}
    sns.heatmap(shade, annot=text, ax=ax, **look | ticks | options)
    for row, column in np.argwhere(shade.isna().to_numpy()):
        spot = {"ha": "center", "va": "center", "size": "small", "color": GREY}
        ax.text(column + 0.5, row + 0.5, str(text.iloc[row, column]), **spot)  # type: ignore[arg-type]
    for name, label in zip(shade.index, ax.get_yticklabels(), strict=False):
        label.set_fontweight("bold" if name == highlight else "normal")
    ax.tick_params(length=0, labelrotation=0)
    ax.grid(False)
    ax.set(**settings)
    return ax


def _shades(diverging: bool) -> Any:
    if not house_colours():
        return "RdBu" if diverging else "Blues"
    ends = [colour(None, 1), "#F5F5F5", "C0"]
    return sns.blend_palette(ends if diverging else ends[1:], as_cmap=True)
