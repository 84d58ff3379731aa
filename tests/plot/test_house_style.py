"""A style file's cycle colours everything."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from conftest import quick_and_slow
from matplotlib.colors import to_rgb
from reader import Reader

from shutbox import plot
from shutbox.report.notebook import Report

HOUSE = "axes.prop_cycle: cycler('color', ['#DC143C', '008080'])\naxes.grid: True\n"
WOOD = {"#f6dfae", "#7a5c1e"}
FRAME = pd.DataFrame({"x": [1, 2] * 4, "y": range(8), "who": sorted(["optimal", *"abc"] * 2)})


@pytest.fixture(autouse=True)
def house(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.mplstyle").write_text(HOUSE)
    with plt.style.context(["default", plot.look("house.mplstyle")]):
        yield
    plt.close("all")


def is_foreign(colour):
    """Whether it is neither a grey nor one of the house's colours mixed with a grey."""
    tints = [np.array(rgb) - np.mean(rgb) for rgb in map(to_rgb, [colour, "#DC143C", "#008080"])]
    mine, *theirs = tints
    apart = [np.abs(mine - max(mine @ t / (t @ t), 0) * t).max() for t in theirs]
    return colour not in WOOD and min(apart) > 0.01


def test_our_own_colours_are_foreign():
    assert all(is_foreign(colour) for name, colour in plot.COLOURS.items() if name != "random")


@pytest.mark.parametrize("number", quick_and_slow("213456789", 1))
def test_no_figure_keeps_a_colour_of_ours(number, tmp_path):
    reader = Reader(number, style="house.mplstyle", formats="svg", tiles=7, cards=8, games=100)
    reader.run()
    found = {
        f.stem: set(re.findall("#[0-9a-f]{6}\\b", f.read_text("utf-8")))
        for f in tmp_path.rglob("*.svg")
    }
    assert any("#dc143c" in colours for colours in found.values()) and not reader.faults
    assert [(name, c) for name, colours in found.items() for c in colours if is_foreign(c)] == []


def test_more_series_than_colours_differ_and_the_grid_stays_on():
    ax = plot.lines(FRAME, "x", "y", "who")
    colours = {text.get_text(): text.get_color() for text in ax.texts}
    assert to_rgb(colours["Perfect play"]) == to_rgb("#DC143C")
    assert len(set(map(to_rgb, colours.values()))) == len(set(plot.palette(4))) == 4
    assert all(line.get_visible() for line in ax.get_ygridlines())


def test_a_title_follows_the_settings_for_titles(tmp_path):
    settings = "axes.titlecolor: 123456\naxes.titlesize: 15\naxes.titlelocation: center"
    (tmp_path / "house.mplstyle").write_text(settings)
    report = Report("x", {"style": "house.mplstyle", "formats": "svg"})
    report.figure("f", plot.lines(FRAME, "x", "y", "who"), "Top", "Exact.", shown=False)
    [title] = re.findall(".*>Top<", (report.folder / "figures/x/f.svg").read_text("utf-8"))
    assert "#123456" in title and "15px" in title and "middle" in title
