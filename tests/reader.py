"""Run a notebook's cells in this process, keeping what a reader would see and checking figures."""

import ast
import io
import json
import warnings
from functools import cache
from itertools import combinations
from types import SimpleNamespace
from unittest import mock

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer
from matplotlib.image import imread
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from shutbox.report import images, notebook
from shutbox.run import catalogue

matplotlib.use("agg")


def marks_of(ax):
    """Each bar and each marker that can be seen, with its box."""
    for bar in (bar for bars in ax.containers if isinstance(bars, BarContainer) for bar in bars):
        if bar.get_width() and bar.get_height():
            yield "bar", bar.get_window_extent().padded(-0.1)
    dots = [
        (line.get_xydata(), line.get_markersize())
        for line in ax.lines
        if line.get_marker() not in ("None", "", None)
    ]
    dots += [(each.get_offsets(), 2) for each in ax.collections if isinstance(each, PathCollection)]
    for places, size in dots:
        for x, y in ax.transData.transform(places):
            if ax.bbox.contains(x, y):
                yield "marker", Bbox([[x, y], [x, y]]).padded(size / 2 * ax.figure.dpi / 72)


def layout_faults(figure):
    """Words that are under 7 points, leave the page, or overlap each other, a bar or a marker."""
    figure.draw_without_rendering()  # first, since the layout decides which ticks there are
    hidden = set()
    for ax in figure.axes:
        for axis in (ax.xaxis, ax.yaxis):
            low, high = sorted(axis.get_view_interval())
            slack = 1e-9 * (high - low) if axis.get_scale() == "linear" else 0
            for tick in (*axis.majorTicks, *axis.minorTicks):
                place = tick.get_loc()
                if not ax.axison or place is None or not low - slack <= place <= high + slack:
                    hidden |= {tick.label1, tick.label2}
            hidden |= {t.label1 for t in axis.majorTicks[len(axis.get_majorticklocs()) :]}
    texts = [
        t for t in figure.findobj(Text) if t.get_visible() and t.get_text() and t not in hidden
    ]
    boxes = [(text.get_text(), Text.get_window_extent(text).padded(-0.6)) for text in texts]
    page = figure.bbox
    faults = [
        f"{words!r} is cut off"
        for words, box in boxes
        if box.x0 < page.x0 or box.x1 > page.x1 or box.y0 < page.y0 or box.y1 > page.y1
    ]
    faults += [f"{text.get_text()!r} is too small" for text in texts if text.get_size() < 7]
    for kind, mark in (mark for ax in figure.axes for mark in marks_of(ax)):
        faults += [f"{words!r} overlaps a {kind}" for words, box in boxes if box.overlaps(mark)]
    pairs = combinations(boxes, 2)
    return faults + [f"{a!r} overlaps {b!r}" for (a, one), (b, two) in pairs if one.overlaps(two)]


def edge_faults(png):
    """The sides of a picture that its ink touches."""
    picture = imread(io.BytesIO(png))
    ink = np.abs(picture - picture[0, 0]).max(axis=2) > 0.1
    sides = {"top": ink[0], "bottom": ink[-1], "left": ink[:, 0], "right": ink[:, -1]}
    return [f"ink touches the {side} edge" for side, line in sides.items() if line.any()]


def clipped(figure):
    """Whether a drawing has a shape that its axes cut off."""
    return [
        "a shape is cut off"
        for ax in figure.axes
        for patch in (ax.patches if not ax.axison else ())
        if not all(
            ax.bbox.padded(1).contains(*corner) for corner in patch.get_window_extent().corners()
        )
    ]


def defines(node):
    """Whether a statement of a cell is one that later cells may lean on: an import, a function, or
    a constant, whose name is in capitals."""
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0]).isupper() or ast.unparse(node.value).startswith(
            "cache("
        )
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)


@cache
def functions_of(name):
    """A notebook's functions and constants, without running anything else of it."""
    reader = Reader(name)
    reader.define()
    return SimpleNamespace(**reader.scope)


class Reader:
    """A notebook as in JupyterLab: its cells share variables, and can be run in any order.

    It saves under the working folder.
    """

    def __init__(self, name, **parameters):
        [found] = catalogue.find([name])
        cells = json.loads(found.path.read_bytes())["cells"]
        self.cells = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        self.parameters, self.scope = {"formats": "png"} | parameters, {}
        self.prose, self.faults = "", []

    def run(self, *places):
        """Run these cells, or all. Returns what they said."""
        said, save = [], images.render

        def display(data, **_):
            said.append(data.get("text/markdown") or data["text/plain"])

        def render(figure, *args):
            faults, files = layout_faults(figure) + clipped(figure), save(figure, *args)
            faults += edge_faults(files["png"]) if "png" in files else []
            self.faults += [f"{figure.get_suptitle()}: {fault}" for fault in faults]
            return files

        with (
            mock.patch.object(notebook, "display", display),
            mock.patch.object(images, "render", render),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("error")
            for place in places or range(len(self.cells)):
                exec(compile(self.cells[place], f"cell {place + 1}", "exec"), self.scope)
                self.scope |= self.parameters if place == 0 else {}
        self.prose = "\n".join(said)
        return self.prose

    def define(self):
        body = [node for cell in self.cells for node in ast.parse(cell).body if defines(node)]
        exec(compile(ast.Module(body, []), "definitions", "exec"), self.scope)

    def part(self, *texts):
        """Set up, and run only the cells that hold these texts. Returns their words on a line."""
        self.run(0, 1), self.define()
        said = self.run(*map(self.cell_with, texts))
        self.run(len(self.cells) - 1)
        return " ".join(said.split())

    def table(self, name):
        report = self.scope["report"]
        return pd.read_csv(report.folder / "data" / report.name / f"{name}.csv", index_col=0)

    def cell_with(self, text):
        return next(place for place, source in enumerate(self.cells) if text in source)

    def saved(self, file):
        report = self.scope["report"]
        return json.loads((report.folder / "data" / report.name / file).read_bytes())

    @property
    def results(self):
        return self.saved("results.json")["results"]
