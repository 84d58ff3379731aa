"""The chart forms that several notebooks use: seaborn's, with direct labels and intervals.

Rows whose `exact` column is False get an open dot and whiskers from their `low` and `high`.
"""

import textwrap
from collections.abc import Callable, Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from ..support.words import fixed, percent, titled
from . import marks
from .style import COLOURS, GREY

WRAP = 30  # letters in a line of a row's name
Palette = Mapping[Any, Any] | None


def _colours(levels: list[Any], palette: Palette) -> dict[Any, Any]:
    """A strategy keeps its colour everywhere; anything else takes the look's other colours."""
    known = palette or COLOURS | {titled(name): colour for name, colour in COLOURS.items()}
    taken = {to_hex(known[level]) for level in levels if level in known}
    free = cycle([f"C{n}" for n in range(10) if to_hex(f"C{n}") not in taken] or ["C0"])
    return {level: known[level] if level in known else next(free) for level in levels}


def _sampled(data: pd.DataFrame) -> "pd.Series[bool]":
    return ~data["exact"].astype(bool) if "exact" in data else pd.Series(False, data.index)


def _name_rows(ax: Axes, names: list[str], bold: list[bool]) -> None:
    wrapped = [textwrap.fill(name, WRAP, max_lines=2, placeholder="…") for name in names]
    ax.set_yticks(range(len(names)), wrapped, parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    for text, chosen in zip(ax.get_yticklabels(), bold, strict=True):
        text.set_fontweight("bold" if chosen else "normal")


def _legend(ax: Axes) -> None:
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0, title=None)


def bars(
    data: pd.DataFrame,
    label: str,
    value: str,
    *,
    ax: Axes | None = None,
    hue: str | None = None,
    color: Any = None,
    palette: Palette = None,
    highlight: Any = None,
    text: Callable[[Any], str] = percent,
    note: str | None = None,
    names: Callable[[Any], str] = titled,
    xlabel: str = "Share of games won",
) -> Axes:
    """A bar for each row of `data`, named by its column `label` and as long as its column
    `value`; side by side for each `hue`.

    At a bar's end stands text(value), or else its column `note`. A missing value keeps its row.
    The default `text` and `xlabel` are for chances. `names` puts a label into words. Bars take
    one `color`, or a `palette` by label or hue; all but the `highlight` turn grey. It is drawn
    on `ax`, or on a new figure, and the Axes is returned.
    """
    data = data.reset_index(drop=label in data)
    rows, kinds = (list(data[by].unique()) for by in (label, hue or label))
    across = len(kinds) if hue else 1
    wraps = any(len(names(row)) > WRAP for row in rows)
    ax = marks.axes(ax, (1.2 + 1.1 * max(across, 2 * wraps)) * len(rows) + 4 + 2 * bool(hue))
    plain = color or (not hue and not palette and not set(kinds) <= COLOURS.keys())
    colours = dict.fromkeys(kinds, color or "C0") if plain else _colours(kinds, palette)
    if highlight is not None:
        colours = {kind: c if kind == highlight else "#C8C8C8" for kind, c in colours.items()}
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
        _legend(ax)
    return marks.label(ax, xlabel, percent="x" if text is percent else "")


def dots(
    data: pd.DataFrame,
    label: str,
    columns: Mapping[str, str],
    *,
    ax: Axes | None = None,
    palette: Palette = None,
    highlight: Any = None,
    xlabel: str = "Share of games won (log scale)",
) -> Axes:
    """Chances that differ by many times: a line for each row of `data`, named by its column
    `label`, with a dot for each of `columns`, which maps a column to what it is of. The first is
    written out.

    `palette` colours the dots, the row `highlight` is bold, and `xlabel` names the axis. It is
    drawn on `ax`, or on a new figure, and the Axes is returned.
    """
    ax, first = marks.axes(ax, 1.55 * len(data) + 7), next(iter(columns))
    values, rows = data[list(columns)].where(data[list(columns)] > 0), np.arange(len(data))
    ax.hlines(rows, values.min(axis=1), values.max(axis=1), color="#CCCCCC", zorder=1)
    colours = _colours(list(columns.values()), palette)
    for (column, name), marker in reversed(list(zip(columns.items(), "os^D", strict=False))):
        ax.plot(values[column], rows, marker, color=colours[name], label=titled(name))
    ax.set_xscale("log")
    left = ax.get_xlim()[0]
    for row, chance in enumerate(data[first]):
        marks.beside(ax, chance or left, row, percent(chance))
    _name_rows(ax, list(map(titled, data[label])), list(data[label] == highlight))
    powers = np.arange(0, np.log10(left), -2 if left > 1e-9 else -6)
    ax.set(xticks=10.0**powers, xlim=(left, 3))
    _legend(ax)
    return marks.label(ax, xlabel, percent="x")


def lines(
    data: pd.DataFrame,
    x: str,
    y: str,
    hue: str | None = None,
    *,
    ax: Axes | None = None,
    palette: Palette = None,
    highlight: Any = None,
    names: Callable[[Any], str] = titled,
    **scales: Any,
) -> Axes:
    """The column `y` of `data` against `x`: a line for each `hue`, with its `names` at the end.

    `palette` colours them, and all but the `highlight` turn grey. `scales` go to `ax.set`, as in
    xscale="log". It is drawn on `ax`, or on a new figure, and the Axes is returned.
    """
    ax, data = marks.axes(ax), data.reset_index(drop=x in data).dropna(subset=y)
    data = data.assign(kind=data[hue] if hue else "", **{x: data[x].astype(float)})
    parts = dict(list(data.groupby("kind", sort=False)))
    colours = _colours(list(parts), palette)
    if highlight is not None:
        colours = {kind: c if kind == highlight else GREY for kind, c in colours.items()}
    look = {"palette": colours, "estimator": None, "legend": False, "mew": 0}
    few = max(map(len, parts.values())) <= 25
    sns.lineplot(
        data, x=x, y=y, hue="kind", style="kind", markers=few, dashes=not few, ax=ax, **look
    )
    if len(sampled := data[_sampled(data)]):
        marks.whiskers(ax, sampled[x], sampled[y], sampled[["low", "high"]])
    ax.set(**scales)
    if ax.get_yscale() == "linear" and "ylim" not in scales and data[y].min() >= 0:
        ax.set_ylim(0, 1.06 * max(ax.dataLim.y1, 0) or 1)
    ax.grid(axis="y")
    if hue:
        ends = {kind: part.sort_values(x)[[x, y]].to_numpy()[-1] for kind, part in parts.items()}
        _name_ends(ax, [(textwrap.fill(names(k), 15), *end, colours[k]) for k, end in ends.items()])
    return ax


def _name_ends(ax: Axes, ends: list[tuple[Any, ...]]) -> None:
    """Names to the right of the lines' ends, moved up where they would touch."""
    ax.autoscale_view()
    to_axes, tops = ax.transScale + ax.transLimits, dict[float, float]()
    # A line of small text, as a share of the axes, which lose a third of the figure's height
    line = 1.05 * rcParams["font.size"] / (0.65 * 72 * ax.figure.bbox.height / ax.figure.dpi)
    for name, x, y, colour in sorted(ends, key=lambda end: end[2]):
        across, up = to_axes.transform((x, y))
        half = line / 2 * (name.count("\n") + 1.2)
        floor = max([0.01, *(top for other, top in tops.items() if abs(other - across) < 0.3)])
        up = max(up, floor + half)
        tops[across] = up + half
        marks.beside(ax, across, up, name, xycoords="axes fraction", color=colour)


def intervals(
    data: pd.DataFrame,
    x: str,
    y: str,
    hue: str,
    *,
    ax: Axes | None = None,
    level: float | None = None,
) -> Axes:
    """Sampled values of `data`, `y` against `x`, with their intervals, side by side for each
    `hue`, against a line at `level`. It is drawn on `ax`, or on a new figure, and the Axes is
    returned.
    """
    ax, parts = marks.axes(ax), list(data.groupby(hue, sort=False))
    for place, (name, part) in enumerate(parts):
        across = part[x] + 0.5 * (place - (len(parts) - 1) / 2) / len(parts)
        look = {"color": f"C{place}", "fmt": "os^Dv"[place % 5], "mfc": f"C{place}", "label": name}
        marks.whiskers(ax, across, part[y], part[["low", "high"]], **look)  # type: ignore[arg-type]
    if level is not None:
        ax.axhline(level, color=GREY, linewidth=marks.points(0.08), zorder=0)
    ax.set_ylim(bottom=0)
    _legend(ax)
    return ax


def histograms(data: pd.DataFrame, *, ax: Axes | None = None, palette: Palette = None) -> Axes:
    """Each column of `data` as chances over the whole numbers of the index, named with its mean,
    and coloured by `palette`. It is drawn on `ax`, or on a new figure, and the Axes is returned.
    """
    ax, colours = marks.axes(ax), _colours(list(data.columns), palette)
    tidy = data.rename_axis("x").reset_index().melt("x", var_name="kind", value_name="chance")
    look = {"element": "step", "discrete": True, "legend": False, "alpha": 0.35}
    sns.histplot(tidy, x="x", weights="chance", hue="kind", palette=colours, ax=ax, **look)
    for place, (name, chances) in enumerate(data.items()):
        words = f"{titled(name)}: mean {fixed(chances @ data.index.to_numpy(), 1)}"
        spot = {"xycoords": "axes fraction", "color": colours[name], "size": "medium"}
        marks.beside(ax, 1, 0.95 - 0.09 * place, words, "left", **spot)
    ax.set_ylim(0, 1.25 * ax.get_ylim()[1])
    return ax


def heat(
    shade: pd.DataFrame, text: pd.DataFrame, *, ax: Axes | None = None, **options: Any
) -> Axes:
    """A grid of `text`, shaded by the frame `shade`. The `options` are those of seaborn's
    heatmap. It is drawn on `ax`, or on a new figure, and the Axes is returned.
    """
    ax = marks.axes(ax, 2.1 * len(shade) + 5)
    look = {"cmap": "Blues", "cbar": False, "fmt": "", "annot_kws": {"size": "small"}}
    ticks = {"xticklabels": True, "yticklabels": True, "linewidths": marks.points(0.1)}
    sns.heatmap(shade, annot=text, ax=ax, **look | ticks | options)
    for row, column in np.argwhere(shade.isna().to_numpy()):
        spot = {"ha": "center", "va": "center", "size": "small", "color": GREY}
        ax.text(column + 0.5, row + 0.5, str(text.iloc[row, column]), **spot)  # type: ignore[arg-type]
    ax.tick_params(length=0, labelrotation=0)
    return ax
