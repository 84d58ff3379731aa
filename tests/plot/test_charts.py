"""The charts, their keywords and their looks."""

from functools import partial

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from reader import layout_faults

from shutbox import Rules, plot
from shutbox.analysis.simulated_games import simulated_turns
from shutbox.report import images


@pytest.mark.parametrize(("look", "inches"), [("notebook", 7), ("paper", 3.4), ("slides", 10)])
def test_figures_are_repeatable_and_fit_for_print(look, inches):
    def render(title):
        ax = plot.bars(pd.DataFrame({"who": ["$a$", "b"], "wins": [0.1, None]}), "who", "wins")
        with images.finished(ax.figure, title):
            files = images.render(ax.figure, ("png", "svg", "pdf"), 50)
            assert ax.figure.get_figwidth() == inches and not layout_faults(ax.figure)
        plt.close(ax.figure)
        return files

    before = dict(plt.rcParams)
    with plt.style.context(plot.look(look)):
        files = render("A title")
        assert files == render("A title") and render("A σ")["pdf"] != render("A ρ")["pdf"]  # noqa: RUF001
    assert b"/FontFile2" in files["pdf"] and b"/Type3" not in files["pdf"]
    assert all(f">{text}</text>".encode() in files["svg"] for text in ("A title", "$a$", "–"))
    assert {name for name in before if plt.rcParams[name] is not before[name]} <= {"backend"}


SERIES = pd.Series([0.25, 0.75], pd.Index([1, 2], name="score"))
ROWS = pd.DataFrame({"x": [1, 2], "y": [0.2, 0.4], "low": 0.1, "high": 0.5, "who": ["a", "b"]})
CHARTS = {
    "bars": partial(plot.bars, ROWS, "who", "y"),
    "dots": partial(plot.dots, ROWS, "who", {"y": "a", "low": "b"}),
    "lines": partial(plot.lines, ROWS, "x", "y", "who"),
    "intervals": partial(plot.intervals, ROWS, "x", "y", "who"),
    "histograms": partial(plot.histograms, pd.DataFrame({"a": SERIES, "b": SERIES})),
}


def as_svg(ax):
    plt.close(ax.figure)
    with plt.rc_context({"svg.fonttype": "none"}):
        return images.render(ax.figure, ["svg"], 50)["svg"].decode()


@pytest.mark.parametrize("name", CHARTS)
def test_the_charts_take_the_same_keywords(name):
    words = {"xlabel": "Across", "ylabel": "Up", "title": "Top"}
    looks = {"names": "<{}>".format, "text": "{:.1f} pts".format}
    svg = as_svg(CHARTS[name](color="#123456", **words, **looks))
    assert all(part in svg for part in ("#123456", "&lt;a&gt;", " pts<", *words.values()))
    svg = as_svg(CHARTS[name](palette=["#111199", "#991111"], highlight="a"))
    assert "#111199" in svg and ("#991111" in svg) == (name == "dots")


def test_a_series_a_mean_score_and_a_grid():
    assert "Mean 1.8" in as_svg(plot.histograms(SERIES)) and plot.lines(SERIES).lines
    svg = as_svg(plot.bars(pd.Series({"highest": 12.1386}, name="mean_score")))
    assert ">12.14<" in svg and "%<" not in svg and "Mean score" in svg
    grid = ROWS[["x", "y"]]
    svg = as_svg(plot.heat(grid, grid, color="#123456", title="Top", names="row {}".format))
    assert all(part in svg for part in ("#123456", "Top", "row 1"))
    plt.close("all")


@pytest.mark.parametrize("style", ["dark", "mine.mplstyle"])
def test_on_a_dark_page_shut_tiles_are_dim_and_words_are_light(style, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.mplstyle").write_text("figure.facecolor: black")
    with plt.style.context(plot.look(style)):
        ax = plot.boards(pd.DataFrame({"board": [(2,)], "note": ["words"]}), Rules(2), note="A")
    plt.close(ax.figure)
    shut, shut_number, opened, _ = (sum(p.get_facecolor()[:3]) for p in ax.patches)
    assert shut < shut_number < opened and sum(to_rgb(ax.texts[-1].get_color())) > 2.5


def test_a_title_lines_up_with_its_drawing_and_a_heading_parts_two_games():
    with plt.style.context(plot.look()):
        rows = simulated_turns(Rules(4), "highest", 2, seed=1)
        rows["heading"] = ("A game that is " + rows["game"].astype(str)).mask(
            rows["game"].duplicated(), ""
        )
        ax = plot.boards(rows, Rules(4), throw="Throw")
        with images.finished(ax.figure, "Title"):
            words = {t.get_text(): t.get_window_extent().x0 for t in ax.figure.findobj(Text)}
    plt.close(ax.figure)
    assert words["Title"] == pytest.approx(words["Throw"], abs=5)
    assert sum(text.startswith("A game that is") for text in words) == 2
