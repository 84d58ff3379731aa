"""What a writer exports is whole: labels, titles, letters, edges, and numbers for a blog."""

import io
import re

import matplotlib.pyplot as plt
import pandas as pd
import pytest
import yaml
from conftest import ROOT, write_notebook
from reader import Reader, clipped, edge_faults, layout_faults

from shutbox import Rules, plot, read_log
from shutbox.play.logbook import Logbook
from shutbox.report import fonts, glossary, images
from shutbox.report.notebook import Report
from shutbox.report.outputs import contents_of, macro_texts
from shutbox.report.tables import Export
from shutbox.run import markup
from shutbox.support.results import Estimate
from shutbox.support.words import how_often, markdown

FRAME = pd.DataFrame({"a": [0.1, 0.2, 0.4], "b": [0.3, 0.1, 0.2], "who": list("xyz")})


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        yield
    plt.close("all")


@pytest.mark.parametrize(
    ("frame", "first"),
    [
        (FRAME.describe(), "count"),
        (FRAME[["a", "b"]].corr(), "a"),
        (FRAME["a"].describe(), "count"),
        (pd.DataFrame({"p": {7: 0.5, 8: 0.5}}), "7"),
        (pd.DataFrame({"p": {("x", "y"): 0.5}}), "x"),
        (FRAME[["who", "a"]], "x"),  # which gains no column of row numbers
        (FRAME[["who", "a"]].set_index("who", drop=False), "x"),
    ],
    ids=range(7),
)
def test_a_table_keeps_its_row_labels(frame, first):
    files = Export(frame).files("Caption.", ["tab:a"])
    assert files["csv"].splitlines()[1].startswith(f"{first},")
    assert files["md"].splitlines()[2].startswith(f"| {first} |")
    assert f"\\midrule\n{first} & " in files["tex"]


def test_a_check_is_only_in_the_csv():
    files = Export(FRAME).files("Caption.", ["tab:a"], unprinted=["who"])
    assert [suffix for suffix, text in files.items() if "who" in text] == ["csv"]


def test_excel_reads_a_csv(tmp_path):
    frame = pd.DataFrame({"Name": ["Zoë"], "Move": [()]})
    text = Export(frame, {"Move": lambda move: "·"}).csv()
    assert text.encode() == b"\xef\xbb\xbfName,Move\nZo\xc3\xab,\n"
    assert [path for path in ROOT.glob("data/*/*.csv") if not path.read_bytes().isascii()] == []
    for _ in range(2):
        Logbook(tmp_path / "log.csv", Rules(), "Zoë").add([((1, 1), (2,)), ((1, 1), ())])
    assert (tmp_path / "log.csv").read_text("utf-8").rfind("\ufeff") == 0
    assert read_log(tmp_path / "log.csv")["player"].tolist() == ["Zoë"] * 4


@pytest.mark.parametrize(("cell", "named"), [({}, False), ({"tiles": None}, True)])
def test_a_caption_names_rules_only_if_the_notebook_has_some(cell, named):
    report = Report("x", {"formats": "svg"} | cell)
    report.figure("f", plot.bars(FRAME, "who", "a"), "Twelve tiles", "Exact.")
    report.table("t", FRAME, "Exact.")
    report.finish()
    texts = [path.read_text("utf-8") for path in report.folder.rglob("*") if path.is_file()]
    assert any("tiles 1 to 9" in text for text in texts) == named


@pytest.mark.parametrize("style", ["notebook", "paper"])
def test_a_title_is_clear_of_the_legend_and_is_the_only_one(style):
    report, title = Report("x", {"style": style, "formats": "svg"}), "A title of a good length"
    for ax in (
        plot.dots(FRAME, "who", {"a": "One", "b": "Two"}, title=title),
        plot.bars(FRAME.melt("who"), "who", "value", hue="variable", title=title),
    ):
        assert not layout_faults(ax.figure)
        report.figure("f", ax, "Another", "Caption.")
        svg = (report.folder / "figures/x/f.svg").read_text("utf-8")
        assert title in svg and "Another" not in svg


def test_tex_is_refused_and_maths_keeps_its_font(tmp_path):
    (tmp_path / "s.mplstyle").write_text("text.usetex: True")
    with pytest.raises(ValueError, match=r"text\.usetex.*Remove that line"):
        plot.look(tmp_path / "s.mplstyle")
    with plt.style.context([plot.look(), {"mathtext.default": "regular"}]):
        figure = plot.bars(FRAME, "who", "a", xlabel=r"$\sigma$").figure
        pdf = images.render(figure, ["pdf"], 50)["pdf"]
        assert fonts.pdf_settings(figure) == {} and b"STIX" not in pdf


@pytest.mark.slow
@pytest.mark.parametrize("style", [{"style": "paper"}, {"style": "paper", "dpi": 150}, {}], ids=str)
@pytest.mark.parametrize("number", "123456789")
def test_no_ink_touches_the_edge_of_a_figure(number, style):
    reader = Reader(number, games=300, **style)
    reader.run()
    assert not reader.faults
    width = round(3.4 * style.get("dpi", 300)) if style else 1050
    assert {plt.imread(p).shape[1] for p in reader.scope["report"].folder.rglob("*.png")} == {width}


@pytest.mark.slow
def test_the_checks_of_ink_can_fail():
    figure, ax = plt.subplots()
    ax.bar([0], [2]), ax.set_ylim(0, 1), ax.set_axis_off(), figure.text(-0.1, 0.5, "M" * 20)
    figure.savefig(png := io.BytesIO())
    assert clipped(figure) and edge_faults(png.getvalue()) == ["ink touches the left edge"]


@pytest.mark.parametrize("link", ["two.ipynb", "./two.ipynb", "../notebooks/two.ipynb"])
def test_a_link_to_a_notebook_leads_to_its_page(link):
    assert 'href="two.html#Part"' in markup.markdown(f"[next]({link}#Part)", ["two"])


def test_how_often():
    assert [how_often(p) for p in (0.0976, 1 / 210.53, 0.22, 1e-7, 0.64)] == [
        *(f"1 game in {n}" for n in ("10", "211", "4.5", "10,000,000")),
        "64% of games",
    ]
    assert how_often(Estimate(10, 100), "match") == "about 1 match in 10 (sampled)"


def test_variables_stay_text_and_apart():
    macros = [(("tiles 9", "a", "x y"), "1e-13"), (("tiles 9", "a", "x_y"), "*<b>: no")]
    assert yaml.safe_load(glossary.files(macros, [])["_variables.yml"]) == {
        "tiles_9": {"a": {"x_yToo": "1e-13", "x_y": r"\*&lt;b&gt;: no"}}
    }


def test_the_example_post_names_what_a_run_writes():
    post = (ROOT / "examples/post.qmd").read_text("utf-8")
    contents = contents_of(ROOT, "05_house_rules")
    macros = [(("house_rules", name), text) for name, text in macro_texts(contents)]
    variables = yaml.safe_load(glossary.files(macros, [])["_variables.yml"])["house_rules"]
    used, files = re.findall(r"var house_rules\.(\w+)", post), re.findall(r"\w+/05_[\w/.]+", post)
    assert len(used) > 3 and set(used) <= variables.keys()
    figure, table = files  # Quarto adds the figure's extension
    assert all((ROOT / file).is_file() for file in (f"{figure}.png", f"{figure}.pdf", table))
    assert "@tbl-shop" in post and re.search(r"::: {#tbl-shop}\n.*include.*\n:::\n", post)
    assert variables["optimal_how_often"] == "1 game in 10"


def test_a_sweep_lists_its_labels_and_cuts_its_table(cli, tmp_path):
    code = """import pandas as pd
from shutbox.report.notebook import Report
report = Report("own", globals())
report.headline("a", 1 / tiles, "First")
report.headline("b", 0.5, "Second")
report.record(other=tiles)
report.table("t", pd.DataFrame({"n": [1]}), "Caption.")
report.finish()"""
    write_notebook(tmp_path / "own.ipynb", "tiles = 9\ngames = 9\nseed = 1\nformats = 'svg'", code)
    sweep = ["sweep", "own.ipynb", "--over", "tiles", 4, 5, "-p", "games", 2000, "-p", "seed", 3]
    code, _, err = cli(*sweep, "--results", "other", "A", "othr", "--out", "S")
    assert code == 2 and "'othr'. Did you mean 'other'?" in err
    assert pd.read_csv(tmp_path / "S/comparison.csv")["Result"].tolist() == ["Other", "First"]
    listed = dict(re.findall(r"`(\S+\.tex)` \| `(\S+)`", (tmp_path / "S/macros.md").read_text()))
    assert listed["tiles-4/data/own/t.tex"] == "tab:tiles-4-own-t" and len(listed) == 3
    assert all(f"{{{label}}}" in (tmp_path / "S" / f).read_text() for f, label in listed.items())
    whole, point = (
        yaml.safe_load((tmp_path / folder / "_variables.yml").read_bytes())
        for folder in ("S", "S/tiles-4")
    )
    assert whole["tiles_4"] == point and point["own"]["a_how_often"] == "1 game in 4"


def test_equal_seats_are_no_headline():
    reader = Reader("evenings", tiles=3)
    reader.part("# Table seats")
    assert reader.results["seat_1"] == pytest.approx(0.25)
    assert reader.saved("contents.json")["headlines"] == {}


@pytest.mark.parametrize(
    ("value", "text"),
    [(9, "9"), (1, "1"), (2.5, "2.50"), (-0.5, "-0.500"), (0.5, "50.00%"), (1 + 2e-16, "100%")],
)
def test_only_a_float_up_to_one_is_a_chance(value, text):
    report = Report("x", {})
    report.headline("tile", value, "Best tile")
    report.finish()
    entry = contents_of(report.folder, "x")["headlines"]["tile"]
    assert entry["text"] == text and ("how_often" in entry) == text.endswith("%")


@pytest.mark.parametrize(
    "line", ["font.family: DejaVu Sans, Nonesuch", "font.sans-serif: Nonesuch"]
)
def test_a_font_that_is_not_installed_is_refused(tmp_path, line):
    (tmp_path / "s.mplstyle").write_text(line)
    with pytest.raises(ValueError, match="'Nonesuch', which is not installed"):
        plot.look(tmp_path / "s.mplstyle")
    (tmp_path / "s.mplstyle").write_text("font.sans-serif: Nonesuch, DejaVu Sans")
    assert plot.look(tmp_path / "s.mplstyle")["font.sans-serif"][0] == "Nonesuch"


def test_three_long_labels_stay_on_a_narrow_figure():
    names = {who: f"Player {who}, who shuts the highest tiles that they can" for who in "xyz"}
    with plt.style.context(plot.look("paper")):
        data = FRAME.replace(names).melt("who")
        assert not layout_faults(plot.bars(data, "variable", "value", hue="who").figure)


def test_a_name_is_no_citation_and_no_superscript():
    assert markdown("@ann x^2^") == "&#64;ann x&#94;2&#94;"
