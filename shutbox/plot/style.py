"""The looks of a figure, as matplotlib settings.

Layouts follow `marks.zoom`, so one that works in one look works in all. No text is smaller than
"small", which on paper is 7 points.
"""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import seaborn as sns
from cycler import cycler
from matplotlib import RcParams, rc_context, rcParams
from matplotlib.colors import to_hex, to_rgb, to_rgba
from matplotlib.font_manager import FontProperties, findfont

from ..support.checks import one_of, quote
from ..support.files import decode
from ..support.words import listed

# Okabe and Ito's colours, which survive colour blindness
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, GREY, INK = "#56B4E9", "#CC79A7", "#8C8C8C", "#222222"
CYCLE = BLUE, ORANGE, GREEN, RED, SKY, PINK, GREY
COLOURS = {
    "optimal": BLUE,
    "fewest": GREEN,
    "advice": GREEN,
    "survival": SKY,
    "highest": ORANGE,
    "random": GREY,
    "most": PINK,
    "worst": RED,
    "greedy": ORANGE,
    "rarest": GREEN,
    "shared": "#5D3A9B",
    "forced": "#A894CF",
    "rerolled": "#B8A06B",
}
# inches wide, points of text, and font family
LOOKS = {
    "notebook": (7.0, 11, "sans-serif"),
    "paper": (3.4, 8.5, "serif"),
    "slides": (10.0, 16, "sans-serif"),
    "dark": (7.0, 11, "sans-serif"),
}
_DARK = dict.fromkeys(["figure.facecolor", "axes.facecolor"], "#1E1E1E") | {"grid.color": "#3C3C3C"}
_DARK |= dict.fromkeys(
    ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], "#E8E8E8"
)


def lightness(colour: Any) -> float:
    red, green, blue = to_rgb(colour)
    return 0.3 * red + 0.59 * green + 0.11 * blue


def is_dark() -> bool:
    """Whether figures now have a dark background, by our look or by anyone's."""
    *colour, opacity = to_rgba(rcParams["figure.facecolor"])
    return lightness(colour) < 0.5 if opacity else lightness(rcParams["text.color"]) > 0.5


def legible(colour: Any, dark: bool | None = None) -> Any:
    """A colour, made lighter if it would be lost on a dark background."""
    if not (is_dark() if dark is None else dark) or lightness(colour) > 0.45:
        return colour
    red, green, blue = (0.65 * part + 0.35 for part in to_rgb(colour))
    return to_hex((red, green, blue))


def house_colours() -> list[str]:
    """The colours of the present cycle, if it is someone else's; none if it is ours."""
    cycle = [*map(to_hex, rcParams["axes.prop_cycle"].by_key().get("color", ["grey"]))]
    ours = ([to_hex(legible(each, dark)) for each in CYCLE] for dark in (False, True))
    return [] if cycle in ours else cycle


def blend(colour: Any, other: Any, share: float) -> str:
    """A colour with this share of the other in it."""
    mixed = (1 - share) * np.array(to_rgb(colour)) + share * np.array(to_rgb(other))
    return to_hex(tuple(mixed))


def colour(ours: Any, place: int = 0, pale: bool = False) -> Any:
    """One of our colours or, in a house style, the one at this place of its cycle. Past the end of
    that, its colours come again, `pale` and then deeper."""
    if not (house := house_colours()):
        return ours
    again, place = divmod(place + pale * len(house), len(house))
    towards = rcParams["axes.facecolor" if again % 2 else "text.color"]
    return blend(house[place], towards, 1 - 0.5 ** ((again + 1) // 2))


def loss_colour() -> Any:
    """For what is lost, stuck or crossed out."""
    return colour(legible(RED), 1)


def palette(count: int) -> list[Any]:
    """Colours for so many series. Left to itself, seaborn drops a cycle that is too short."""
    ours = sns.color_palette(None if count <= len(CYCLE) else "husl", count)
    return [colour(each, place) for place, each in enumerate(ours)]


def saturation() -> float:
    """For seaborn's bars, which dull their colour: a house's must stay as it is."""
    return 1 if house_colours() else 0.75


def look(style: str | os.PathLike[str] = "notebook") -> dict[Any, Any]:
    """Matplotlib settings: notebook, paper, slides, dark, or a .mplstyle file on top of one."""
    if str(style).lower().endswith(".mplstyle"):
        own = _read(Path(style).expanduser())
        with rc_context(own):
            whole = look("dark" if "figure.facecolor" in own and is_dark() else "notebook") | own
        for part in "size", "weight":  # a title stands on the figure, but is styled as on the axes
            if f"axes.title{part}" in own and f"figure.title{part}" not in own:
                whole[f"figure.title{part}"] = own[f"axes.title{part}"]
        _check_fonts(whole, Path(style).name)
        return whole
    inches, points, family = LOOKS[one_of("style", style, LOOKS)]
    line = inches / 7
    settings: dict[Any, Any] = {
        "figure.figsize": (inches, inches * (0.6 if style == "paper" else 0.48)),
        "font.size": points,
        "font.family": family,
        "font.serif": ["STIXGeneral", "Times New Roman"],
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "mathtext.fontset": "stix" if style == "paper" else "dejavusans",
        "text.color": INK,
        "text.hinting": "no_hinting",  # so that words keep their width at every resolution
        "axes.labelsize": "small" if style == "paper" else "medium",
        "figure.titlesize": "medium",
        "figure.titleweight": "bold",
        "axes.titlesize": "medium",
        "axes.titlelocation": "left",
        "axes.titlepad": 6 * line,
        "axes.labelpad": 4 * line,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.8 * line,
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=[legible(each, style == "dark") for each in CYCLE]),
        "grid.color": "#E3E3E3",
        "grid.linewidth": 0.7 * line,
        "lines.linewidth": 1.8 * line,
        "lines.markersize": 5.5 * line,
        "lines.markeredgewidth": line,
        "patch.linewidth": 0.8 * line,
        "hatch.linewidth": 0.6 * line,
        "legend.frameon": False,
        "legend.fontsize": "small",
        "figure.constrained_layout.h_pad": 0.06 * line,
        "figure.constrained_layout.w_pad": 0.06 * line,
        "pdf.fonttype": 42,  # publishers reject Type 3
        "svg.fonttype": "none",  # text stays text, to be retyped
        "svg.hashsalt": "shutbox",
    }
    for axis in ("xtick", "ytick"):
        settings |= {f"{axis}.labelsize": "small", f"{axis}.major.pad": 3 * line}
        for size, length in (("major", 3.5), ("minor", 0)):
            settings |= {f"{axis}.{size}.size": length * line, f"{axis}.{size}.width": 0.8 * line}
    settings |= {"savefig.dpi": 300} if style == "paper" else {}
    return settings | _DARK if style == "dark" else settings


def _check_fonts(settings: dict[Any, Any], file: str) -> None:
    """Matplotlib would only log a missing font, once for every text that it draws."""
    with rc_context(settings):
        for family in rcParams["font.family"]:
            try:
                findfont(FontProperties(family=[family]), fallback_to_default=False)
            except ValueError:
                names = dict[Any, Any](rcParams).get(f"font.{family}", [family])
                raise ValueError(
                    f"{file} names the font {listed(map(quote, names), 'or')}, which is not "
                    "installed. Install it, or name another, such as DejaVu Sans or DejaVu Serif."
                ) from None


def _read(path: Path) -> dict[Any, Any]:
    """Matplotlib would only log a bad line, and go on without it."""
    settings: Any = RcParams()
    try:
        text = decode(path.read_bytes())[0]
    except OSError as error:
        raise ValueError(f"Cannot read the style file {path.name}: {error.strerror}.") from None
    for number, line in enumerate(text.splitlines(), 1):
        if uncommented := re.sub(r"""("[^"]*"|'[^']*')|#.*""", r"\1", line).strip():
            name, _, value = uncommented.partition(":")
            try:
                settings[name.strip()] = re.sub(r'^"(.*)"$', r"\1", value.strip())
            except (KeyError, ValueError):
                raise ValueError(
                    f"{path.name}, line {number}: matplotlib has no use for {quote(uncommented)}. "
                    'Write a setting and its value, as in axes.facecolor: "#EEEEEE".'
                ) from None
    if settings.get("text.usetex"):
        raise ValueError(
            f"{path.name} sets text.usetex, under which TeX would drop all that follows a % in a "
            "label. Remove that line. For letters like a paper's, write font.family: serif and "
            "mathtext.fontset: stix."
        )
    return dict(settings)
