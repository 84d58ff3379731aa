"""A figure as files, so that the same figure is always the same bytes."""

import io
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from seaborn.objects import Plot

from ..parameters.terms import value_of
from ..parameters.values import READERS, Values
from ..plot.style import look
from .fonts import pdf_settings

_UNDATED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


class Settings(NamedTuple):
    """How figures are saved."""

    style: str | Path
    formats: list[str]
    dpi: int

    @classmethod
    def of(cls, values: Values) -> "Settings":
        """From a notebook's parameters. Unless dpi is set, a style's savefig.dpi holds."""
        style, dpi = value_of(values, "style"), values.get("dpi")
        own = look(style).get("savefig.dpi")
        own = look(style).get("figure.dpi") if own == "figure" else own
        if own and not dpi:
            dpi = READERS["dpi"](f"The savefig.dpi of {Path(style).name}", round(own))
        return cls(style, value_of(values, "formats"), dpi or value_of(values, "dpi"))


def figure_of(drawn: Any) -> Figure:
    """The figure of an Axes, of several, of one of seaborn's grids, or of a `Plot`, drawn."""
    if isinstance(drawn, Plot):
        drawn.on(blank := Figure(layout="constrained")).plot()
        return blank
    part = drawn.flat[0] if isinstance(drawn, np.ndarray) and drawn.size else drawn
    figure = getattr(getattr(part, "figure", None), "figure", None)  # a subfigure has one too
    if not isinstance(figure, Figure):
        raise ValueError(
            f"Give a Figure, an Axes, or what seaborn returns, and not {type(drawn).__name__}."
        )
    if isinstance(drawn, Axes) and not figure.get_layout_engine() and len(figure.axes) == 1:
        figure.set_layout_engine("constrained")
    return figure


@contextmanager
def finished(figure: Figure, title: str) -> Iterator[None]:
    """For the while, the figure has grown to take a title, and is laid out once for every format.

    Afterwards it is as it was, free to be restyled and saved again. No title is added to a figure
    that has one of its own, or one on just one of its axes.
    """
    (width, height), engine, added = figure.get_size_inches(), figure.get_layout_engine(), None
    there = [ax.get_title(side) for ax in figure.axes for side in ("left", "center", "right")]
    titled = title in there or sum(map(bool, there)) == 1 or figure.get_suptitle()
    manual: Any = {"figure.autolayout": False, "figure.constrained_layout.use": False}
    try:
        with warnings.catch_warnings(), mpl.rc_context(manual):
            # A report names these letters itself, by `missing_letters`.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            for ax in figure.axes:  # ticks get their text only when they are asked for it
                ax.get_xticklabels(which="both")
                ax.get_yticklabels(which="both")
            added = _add_title(figure, title) if title and not titled else None
            if engine:
                for _ in range(2):  # a label beside a point moves with the axes
                    engine.execute(figure)
                figure.set_layout_engine(None)
            drawing = len(figure.axes) == 1 and not figure.axes[0].axison
            if added and drawing and added.get_horizontalalignment() == "left":
                added.set_x(figure.axes[0].get_position().x0)
            yield
    finally:
        if added:
            added.set_text("")
        figure.set_size_inches(width, height)
        if engine:
            figure.set_layout_engine(engine)


def _add_title(figure: Figure, title: str) -> Text:
    """A layout engine makes room for it inside the figure. Without one, it goes above all else."""
    (width, height), settings = figure.get_size_inches(), mpl.rcParams
    points = FontProperties(size=settings["figure.titlesize"]).get_size()
    lines, side = textwrap.wrap(title, int(104 * width / points)), settings["axes.titlelocation"]
    look: Any = {"x": {"left": 0.01, "center": 0.5, "right": 0.99}[side], "ha": side}
    look |= {} if settings["axes.titlecolor"] == "auto" else {"color": settings["axes.titlecolor"]}
    if isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine):
        figure.set_size_inches(width, height + (1.3 * len(lines) + 0.7) * points / 72)
    else:
        look |= {"y": (figure.get_tightbbox().y1 + points / 144) / height, "va": "bottom"}
    return figure.suptitle("\n".join(lines), parse_math=False, **look)


def missing_letters(figure: Figure) -> str:
    """The letters of a figure that none of their text's fonts can draw."""
    missing: dict[str, None] = {}
    for text in figure.findobj(Text):
        letters = [c for c in text.get_text() if not c.isascii() and c.isprintable()]
        for family in text.get_fontfamily() if letters else ():
            properties = text.get_fontproperties().copy()
            properties.set_family(family)
            font = get_font(findfont(properties))
            letters = [letter for letter in letters if not font.get_char_index(ord(letter))]
        missing |= dict.fromkeys(letters)
    return "".join(missing)


def render(figure: Figure, formats: Iterable[str], dpi: float) -> dict[str, bytes]:
    """The page grows to take in whatever is drawn beyond it, such as a legend."""
    files, page, drawn = {}, figure.bbox_inches, figure.get_tightbbox()
    spills = not all(page.padded(0.02).contains(*corner) for corner in drawn.corners())
    whole: Any = {"bbox_inches": Bbox.union([page, drawn.padded(0.05)])} if spills else {}
    for suffix in formats:
        file = io.BytesIO()
        with mpl.rc_context(pdf_settings(figure) if suffix == "pdf" else {}):
            figure.savefig(file, format=suffix, dpi=dpi, metadata=_UNDATED[suffix], **whole)
        files[suffix] = file.getvalue()
    return files
