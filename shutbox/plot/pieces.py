"""Tiles and dice, drawn on a sheet whose x runs from 0 to WIDTH, and whose y runs down."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.patches import BoxStyle, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from ..game.rules import Rules
from .marks import WIDTH, axes, points
from .style import INK, blend, house_colours, is_dark, lightness, loss_colour

MOST_TILES = 30  # a longer row is drawn up to here, then an ellipsis
# Fill, edge and ink of a tile. They differ in lightness, so they survive greyscale.
_TILES = {
    "shut": ("#FFFFFF", "#D0D0D0", "#C4C4C4"),
    "open": ("#F6DFAE", "#7A5C1E", INK),
    "moved": ("#005A8D", "#00395A", "#FFFFFF"),
}
_ON_DARK = _TILES | {
    "shut": ("none", "#555555", "#808080"),
    "moved": ("#0B6AA6", "#8CC8F0", "#FFFFFF"),
}
# Where the pips of each face lie on a grid of nine
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
DIE = 1.6  # the room that a die takes


def sheet(ax: Axes | None, height: float) -> Axes:
    ax = axes(ax, height + 0.8)
    ax.set(xlim=(0, WIDTH), ylim=(height, 0), aspect="equal")
    ax.set_anchor("W")
    ax.set_axis_off()
    return ax


def write(ax: Axes, x: float, y: float, text: str, **options: Any) -> None:
    """Small text, centred on the height y."""
    look: Any = {"va": "center", "size": "small", "in_layout": False, "parse_math": False}
    ax.text(x, y, text, **look | options)


def dice(ax: Axes, x: float, y: float, throw: Sequence[int], sides: int = 6) -> None:
    """A throw with its left edge at x. Dice of more than six sides show numerals."""
    outlines, marks = [], []
    for place, face in enumerate(throw):
        move = Affine2D().scale(0.84 * DIE).translate(x + (place + 0.5) * DIE, y)
        outlines.append(_DIE.transformed(move))
        if sides > 6:
            shapes = [_numeral(str(face), findfont(FontProperties(weight="bold")))]
        else:
            spots = [divmod(int(spot), 3) for spot in _PIPS[face]]
            shapes = [Path.circle((0.26 * (c - 1), 0.26 * (r - 1)), 0.095) for r, c in spots]
        marks += [shape.transformed(move) for shape in shapes]
    if outlines:
        _add(ax, outlines, facecolor="white", edgecolor=INK, linewidth=points(0.07))
        _add(ax, marks, facecolor=INK, linewidth=0)


class Box:
    """Draws the boards of one box, no wider than `width`."""

    def __init__(self, rules: Rules | int, width: float, tile: float = 1.7):
        rules = Rules(rules) if isinstance(rules, int) else rules
        self.cut = len(rules.tiles) > MOST_TILES
        self.rows = [row[:MOST_TILES] for row in rules.rows]
        across = len(self.rows[0]) + self.cut
        self.tile = min(tile, width / across)
        self.width, self.height = self.tile * across, 1.15 * self.tile * len(self.rows)

    def draw(
        self,
        ax: Axes,
        x: float,
        y: float,
        board: Collection[int],
        move: Collection[int] = (),
        frame: str = "",
        marked: Collection[int] = (),
    ) -> None:
        """A board with its left edge at x, centred on the height y. The `move` is underlined."""
        shapes: dict[str, tuple[list[Path], list[Path]]] = {kind: ([], []) for kind in _TILES}
        font = findfont(FontProperties(weight="bold"))
        for row, tiles in enumerate(self.rows):
            middle = y - self.height / 2 + (row + 0.5) * 1.15 * self.tile
            for column, tile in enumerate(tiles):
                kind = "moved" if tile in move else "open" if tile in board else "shut"
                centre = x + (column + 0.5) * self.tile
                place = Affine2D().scale(self.tile).translate(centre, middle)
                if tile in marked:
                    look = {
                        "edgecolor": loss_colour(),
                        "linewidth": points(0.11 * self.tile),
                    }
                    _add(ax, [_OUTLINE.transformed(place)], fill=False, zorder=4, **look)
                shapes[kind][0].append(_OUTLINE.transformed(place))
                shapes[kind][1].append(_numeral(str(tile), font).transformed(place))
        for kind, (outlines, numerals) in shapes.items():
            _tiles(ax, outlines, numerals, kind, self.tile)
        if frame:
            corner = x - 0.25, y - self.height / 2 - 0.25
            around = BoxStyle.Round(0, 0.3)(*corner, self.width + 0.5, self.height + 0.5, 1)
            _add(ax, [around], fill=False, edgecolor=frame)
        if self.cut:
            write(ax, x + self.width - self.tile, y, "…")


def some_tiles(ax: Axes, x: float, y: float, tiles: Sequence[int], size: float, kind: str) -> None:
    """A few tiles of one kind in a row, with its left edge at x. A back tile is marked."""
    font = findfont(FontProperties(weight="bold"))
    places = [Affine2D().scale(size).translate(x + (n + 0.5) * size, y) for n in range(len(tiles))]
    numerals = [_numeral(str(t), font).transformed(p) for t, p in zip(tiles, places, strict=True)]
    _tiles(ax, [_OUTLINE.transformed(place) for place in places], numerals, kind, size)


def _tiles(ax: Axes, outlines: list[Path], numerals: list[Path], kind: str, size: float) -> None:
    fill, line, ink = (_ON_DARK if is_dark() else _TILES)[kind]
    if kind == "moved" and (house := house_colours()):
        fill, ink = house[0], INK if lightness(house[0]) > 0.55 else "#FFFFFF"
        line = blend(fill, "white" if is_dark() else "black", 0.35)
    if kind == "moved":  # a mark that can be named in any style, as its colour cannot
        numerals = [*numerals, *map(_underline, outlines)]
    if outlines:
        _add(ax, outlines, facecolor=fill, edgecolor=line, linewidth=points(0.04 * size))
        _add(ax, numerals, facecolor=ink, linewidth=0)


def _underline(tile: Path) -> Path:
    low, high = tile.vertices.min(axis=0), tile.vertices.max(axis=0)  # type: ignore[union-attr]
    bar = Affine2D().scale(0.64, 0.07).translate(0.18, 0.83).scale(*(high - low)).translate(*low)
    return Path.unit_rectangle().transformed(bar)


_DIE = BoxStyle.Round(pad=0, rounding_size=0.18)(-0.5, -0.5, 1, 1, 1)
_OUTLINE = BoxStyle.Round(pad=0, rounding_size=0.14)(-0.44, -0.52, 0.88, 1.04, 1)


def _add(ax: Axes, paths: list[Path], **look: Any) -> None:
    ax.add_artist(
        PathPatch(Path.make_compound_path(*paths), in_layout=False, **{"zorder": 3} | look)
    )


@cache
def _numeral(number: str, font: str) -> Path:
    """A number as an outline that fits a tile, so that it shrinks with the tile."""
    path = TextPath((0, 0), number, size=1, prop=FontProperties(fname=font))
    box = path.get_extents()
    scale = min(0.52 / box.height, 0.7 / box.width)
    centred = Affine2D().translate(-box.x0 - box.width / 2, -box.y0 - box.height / 2)
    return path.transformed(centred.scale(scale, -scale))
