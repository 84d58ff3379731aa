"""Whatever a figure draws is in its files."""

import re

import matplotlib.pyplot as plt
import pandas as pd
import pytest
import seaborn as sns
import seaborn.objects as so
from reader import edge_faults

from shutbox.report.notebook import Report

DATA = pd.DataFrame({"x": [1, 2] * 2, "y": range(4), "strategy": ["highest"] * 2 + ["random"] * 2})
ON = {"data": DATA, "x": "x", "y": "y", "hue": "strategy"}


def beside(panels):
    figure, axes = plt.subplots(1, panels, squeeze=False)
    for ax in axes.flat:
        sns.lineplot(**ON, ax=ax, legend=ax is axes[0, -1])
    sns.move_legend(axes[0, -1], "upper left", bbox_to_anchor=(1, 1))
    return figure, axes


def objects():
    return so.Plot(DATA, x="x", y="y", color="strategy").add(so.Line())


def objects_on_a_figure():
    objects().on(figure := plt.figure()).plot()
    return figure


DRAWN = {
    "figure": lambda: beside(1)[0],
    "panels": lambda: beside(2)[0],
    "one panel": lambda: beside(2)[1][0, 0],
    "all panels": lambda: beside(2)[1],
    "relplot": lambda: sns.relplot(**ON, col="strategy", height=2.5),
    "catplot": lambda: sns.catplot(**ON, kind="bar", errorbar=None, height=2.5),
    "objects": objects,
    "objects on a figure": objects_on_a_figure,
}


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        yield Report("x", {})
    plt.close("all")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # seaborn's, on newer pandas
@pytest.mark.parametrize("kind", DRAWN)
def test_a_legend_beside_the_figure_is_saved_whole(report, kind):
    report.figure("f", DRAWN[kind](), "A title", "Exact.", shown=False)
    svg = (report.folder / "figures/x/f.svg").read_text("utf-8")
    width = float(re.search(r'width="([\d.]+)pt"', svg)[1])
    starts = re.findall(r'x="([\d.]+)"[^>]*>highest<', svg)
    assert starts and max(map(float, starts)) + 30 < width and ">A title<" in svg
    assert not edge_faults((report.folder / "figures/x/f.png").read_bytes())


def test_what_is_no_figure_is_told_what_is(report):
    with pytest.raises(ValueError, match=r"Give a Figure, an Axes, or .* not DataFrame"):
        report.figure("f", DATA, "A title", "Exact.")
