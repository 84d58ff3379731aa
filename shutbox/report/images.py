"""A figure as files, so that the same figure is always the same bytes."""

import io
import textwrap
import warnings
from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from .fonts import pdf_settings

_UNDATED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


def add_title(figure: Figure, title: str) -> None:
    """Put the title above the figure, which grows to make room."""
    if not title or figure.get_suptitle():
        return
    (width, height), points = figure.get_size_inches(), mpl.rcParams["font.size"]
    lines = textwrap.wrap(title, int(104 * width / points))
    figure.set_size_inches(width, height + (1.3 * len(lines) + 0.7) * points / 72)
    text = "\n".join(lines)
    figure.suptitle(text, x=0.01, ha="left", weight="bold", size="medium", parse_math=False)


def render(figure: Figure, formats: Iterable[str], dpi: float) -> dict[str, bytes]:
    files = {}
    with warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box. The SVG file still has it as text.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if engine := figure.get_layout_engine():  # lay it out once, the same for every format
            engine.execute(figure)
            manual: Any = {"figure.autolayout": False, "figure.constrained_layout.use": False}
            with mpl.rc_context(manual):
                figure.set_layout_engine(None)
        for suffix in formats:
            file = io.BytesIO()
            with mpl.rc_context(pdf_settings(figure) if suffix == "pdf" else {}):
                figure.savefig(file, format=suffix, dpi=dpi, metadata=_UNDATED[suffix])
            files[suffix] = file.getvalue()
    return files
