"""Figures. As in seaborn: data first, `ax=None`, and the Axes comes back. Nothing here solves or
saves, and the look is whatever matplotlib's settings are; `look(name)` gives ours, to pass to
`plt.style.use` or `plt.style.context`.
"""

from .charts import bars, dots, heat, histograms, intervals, lines
from .diagrams import boards, endings, form, fresh_tree, hundred, states, tree
from .handout import cheat_sheet
from .marks import beside, key, label, whiskers
from .style import COLOURS, colour, look, palette, saturation

__all__ = [
    "COLOURS",
    "bars",
    "beside",
    "boards",
    "cheat_sheet",
    "colour",
    "dots",
    "endings",
    "form",
    "fresh_tree",
    "heat",
    "histograms",
    "hundred",
    "intervals",
    "key",
    "label",
    "lines",
    "look",
    "palette",
    "saturation",
    "states",
    "tree",
    "whiskers",
]
