"""A user's text stays text, and what is exported builds with pdflatex and with pandoc."""

import io
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from conftest import ROOT
from reader import Reader, layout_faults

from shutbox import Rules, plot, solve, survey
from shutbox.report import draw, fonts, glossary, images, latex
from shutbox.report.notebook import Report
from shutbox.report.outputs import contents_of, macro_texts
from shutbox.report.tables import Export
from shutbox.support.words import summed

NASTY = ["=1+1", "50% & $5 #1 a_b {x} ~^\\", "<i>|*x*</i>", "[1]", '≥ σ "hi" --x-- `a`', "Ж 中 ą"]
PREAMBLE = r"{article}\usepackage{array,booktabs,graphicx}"
missing = [tool for tool in ("pdflatex", "pdftotext", "pandoc") if not shutil.which(tool)]
typeset = pytest.mark.skipif(
    bool(missing) and not os.environ.get("CI"), reason=f"needs {' and '.join(missing)}"
)


def nasty_table():
    frame = pd.DataFrame({"A & B": NASTY, "Chance": [1 / 3, -0.5, float("nan"), 1e-9, 1, 2]})
    return Export(frame).files("100% _raw_ ≥", ["tab:own", "tab:shared"])


def pdflatex(folder, name="article"):
    """Returns the last pass's log, and the words of the PDF if there is one."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", f"{name}.tex"]
    for _ in range(2):  # references and long tables settle on the second pass
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        return done.stdout, None
    return done.stdout, subprocess.check_output(
        ["pdftotext", "-raw", f"{name}.pdf", "-"], cwd=folder, text=True
    )


def pandoc(folder, *options):
    command = ["pandoc", "article.tex", "--default-image-extension=png", "--fail-if-warnings"]
    return subprocess.check_output([*command, *options], cwd=folder, text=True)


def article(folder, body, preamble="", options=""):
    text = (
        rf"\documentclass[{options}]{PREAMBLE}{preamble}\begin{{document}}"
        + f"\n{body}\n"
        + r"\end{document}"
    )
    (folder / "article.tex").write_text(text, encoding="utf-8")


def test_tables():
    files = nasty_table()
    back = pd.read_csv(io.StringIO(files["csv"]), dtype=str)
    assert back["A & B"].tolist() == ["'=1+1", *NASTY[1:]] and float(back["Chance"][0]) == 1 / 3
    assert r"| &lt;i&gt;\|\*x\*&lt;/i&gt; | – |" in files["md"] and "| 0.333 |" in files["md"]
    assert r"50\% \& \$5 \#1" in files["tex"] and r"\toprule" in files["tex"]
    frame = pd.DataFrame({"board": [()], "move": [()]}, pd.Index([7], name="total"))
    assert Export(frame).csv() == "total,board,move\n7,shut,none\n"


def test_macros_with_one_name_are_kept_apart():
    assert latex.macro("flip_game", "win_d20") == r"\sbFlipGameWinDTwoZero"
    text = latex.macros([(("win_1",), "a"), (("win_one",), "b"), (("win_one_too",), "c")])
    found = dict(re.findall(r"\\def\\(sbWin\w+)\{(\w)\}", text))
    assert found == {"sbWinOneTooToo": "a", "sbWinOne": "b", "sbWinOneToo": "c"}


def test_a_style_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    style = tmp_path / "mine.mplstyle"
    style.write_text('# mine\naxes.prop_cycle: cycler("color", ["#123456"])  # one\n', "utf-8-sig")
    with plt.style.context("default"):
        report = Report("x", {"style": "mine.mplstyle", "formats": "svg"})
        report.figure("f", plot.bars(pd.DataFrame({"a": ["b"], "v": [0.5]}), "a", "v"), "T", "C")
    assert "#123456" in (report.folder / "figures/x/f.svg").read_text()
    style.write_text("font.size: 9\naxes.colour: red\n")
    with pytest.raises(ValueError, match="line 2"):
        plot.look(style)


@typeset
def test_text_stays_text_in_a_pdf_and_in_word(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.tex").write_text(
            nasty_table()["tex"].replace("tab:own", f"tab:{name}"), "utf-8"
        )
    article(tmp_path, r"\input{a}\input{b}See \ref{tab:a} \ref{tab:b} \ref{tab:shared}.")
    log, words = pdflatex(tmp_path)
    assert "multiply" not in log and "See 1 2 1." in words
    assert '≥ σ "hi" --x-- `a`' in words and "[U+0416] [U+4E2D]" in words
    plain = pandoc(tmp_path, "-t", "plain")
    assert [text for text in NASTY if text not in plain] == []


@typeset
@pytest.mark.parametrize("rows", [3, 70])  # a long table is set in another way
def test_word_gets_every_cell(rows, tmp_path):
    frame = pd.DataFrame(
        {"Board": [f"{n} 2" for n in range(rows)], "A long head " * 5: range(rows)}
    )
    frame["Prose"] = "1 and many more words, enough for a column that wraps"
    table = Export(frame)
    article(tmp_path, table.files("Caption.", ["tab:a", "tab:b"])["tex"])
    page = BeautifulSoup(pandoc(tmp_path, "-t", "html", "--wrap=none"), "html.parser")
    cells = [[cell.text.strip() for cell in row(["th", "td"])] for row in page("tr")]
    assert cells == [[head.strip() for head in table.heads], *table.text.to_numpy().tolist()]
    assert pdflatex(tmp_path)[1].count("Prose") >= (1 if rows == 3 else 2)  # once on each page


@typeset
def test_the_macros_of_two_runs_stop_latex_unless_they_agree(tmp_path):
    for name, value in ("nine", "9.76%"), ("twelve", "0.47%"):
        (tmp_path / f"{name}.tex").write_text(latex.macros([(("wins",), value)]))
    article(tmp_path, r"\sbWins", r"\input{nine}\input{twelve}")
    log, words = pdflatex(tmp_path)
    assert words is None and "The macros of two runs" in log
    article(tmp_path, r"{\input{twelve}\sbWins} \input{nine}\input{nine}\sbWins")
    assert pdflatex(tmp_path)[1].split()[:2] == ["0.47%", "9.76%"]


@typeset
def test_the_article_in_the_docs_builds(tmp_path):
    for folder in ("data", "figures"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "macros.tex").write_bytes(
        b"".join(map(Path.read_bytes, ROOT.glob("data/*/macros.tex")))
    )
    source = re.search(r"(?s)```latex\n(.*?)```", (ROOT / "docs/writing.md").read_text("utf-8"))[1]
    (tmp_path / "article.tex").write_text(source)
    for words in pdflatex(tmp_path)[1], pandoc(tmp_path, "-t", "plain"):
        assert "wins 9.76% of games" in " ".join(words.split()) and "88.94%" in words
        assert re.search(r"Table\s1 has", words)


@pytest.mark.slow
@typeset
def test_every_table_figure_and_macro_builds(tmp_path):
    for folder in ("data", "figures"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    wide = survey(solve(Rules(12, "1d20"))).head(40)
    wide = Export(
        wide[["board", *wide.attrs["throws"]]], dict.fromkeys(wide.attrs["throws"], summed)
    )
    (tmp_path / "data/01_dice/wide.tex").write_text(
        wide.files("Wide.", ["tab:wide"])["tex"], "utf-8"
    )
    lines, tables = [], 0
    for path in sorted(tmp_path.glob("data/*/*.tex")):
        text = path.read_text("utf-8")
        lines.append(rf"\input{{{path.relative_to(tmp_path).as_posix()}}}\clearpage")
        lines += [
            rf"{{\raggedright {name}\par}}" for name in re.findall(r"(?m)^\\def(\\\w+)", text)
        ]
        tables += text.count("\n\\bottomrule")
        assert not re.search(r"\\(tiny|scriptsize)", text)
    for path in sorted(tmp_path.glob("figures/*/*.pdf")):
        lines.append(
            rf"\includegraphics[width=8cm]{{{path.relative_to(tmp_path).with_suffix('')}}}\par"
        )
    article(tmp_path, "\n".join(lines))
    log, words = pdflatex(tmp_path)
    assert words and "Overfull \\hbox" not in log and "multiply" not in log
    page = pandoc(tmp_path, "-t", "html", "--wrap=none")
    assert page.count("<table") == page.count("<thead") == tables and "unexpanded" not in page


@pytest.mark.slow
@typeset
@pytest.mark.parametrize(
    "box",
    [
        {"tiles": 10},
        {"preset": "thai", "players": 8},
        {"tiles": 4, "back_row": True, "objective": "digits", "dice": "3d4"},
    ],
    ids=str,
)
def test_every_table_and_figure_goes_into_a_paper_with_two_columns(box, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in "123456789":
        reader = Reader(number, style="paper", formats="pdf", games=200, **box)
        with plt.style.context("default"):
            reader.run()
        assert not reader.faults  # which include any text under 7 points
    tables = [path.relative_to(tmp_path) for path in sorted(tmp_path.glob("runs/*/*/data/*/*.tex"))]
    inputs = [rf"\input{{{path.as_posix()}}}" for path in tables if path.stem != "macros"]
    for options in "a4paper,twocolumn", "":
        article(tmp_path, "Text.\n\n".join(inputs), options=options)
        log, words = pdflatex(tmp_path)
        assert len(inputs) > 40 and words and not re.search("Overfull|too large", log), log[-3000:]
        assert "Continued" in words and "To make the sheet" not in words


@pytest.mark.parametrize("folder", sorted(ROOT.glob("data/*")), ids=lambda folder: folder.name)
def test_every_recorded_result_has_a_macro_and_every_figure_a_short_caption(folder):
    macros = dict(
        re.findall(r"(?m)^\\def(\\\w+)\{(.*)\}$", (folder / "macros.tex").read_text("utf-8"))
    )
    contents, prefix = contents_of(ROOT, folder.name), latex.prefix(folder.name)
    for name, value in contents["results"].items():
        text = macros[latex.macro(prefix, name)]
        digits = re.match(r"[-+]?[\d,]+(?:\.(\d+))?", text)
        shown = float(digits[0].replace(",", "")) / (100 if "%" in text else 1)
        assert abs(shown - value) <= 0.51 * 10.0 ** -(len(digits[1] or "") + 2 * ("%" in text)), (
            name
        )
    for name, figure in contents["figures"].items():
        short = macros[latex.macro(prefix, name, "short caption")]
        assert macros[latex.macro(prefix, name, "caption")].startswith(short)
        assert (
            not short.endswith(f"Rules: {contents['rules']}.")
            and figure["title"] in figure["short"]
        )


@pytest.mark.slow
@typeset
def test_the_example_article_builds_to_pdf_and_to_word(cli, tmp_path):
    source = (ROOT / "examples" / "article.tex").read_text()
    command = re.search(r"%\s+shutbox (sweep .*)", source)[1]
    assert cli(*command.split())[0] == 0 and not re.search(r"\d\\%", source)  # nothing is retyped
    folder = tmp_path / command.split()[-1]
    (folder / "article.tex").write_text(source)
    log, words = pdflatex(folder)
    assert words and not re.search("multiply|undefined|Overfull", log), log[-3000:]
    subprocess.run(re.search(r"%\s+(pandoc .*)", source)[1].split(), cwd=folder, check=True)
    with zipfile.ZipFile(folder / "article.docx") as word:
        body = word.read("word/document.xml").decode()
        assert sum(name.startswith("word/media/") for name in word.namelist()) == 2
    assert body.count("<w:tbl>") == 2 and "[tab:" not in body and "SEQ Figure" in body
    assert "Shut the highest tile" in " ".join(words.split()) and "Fewest tiles" in body
    assert "| `\\sbTilesNineStrategiesWinWorst` | 0.91% |" in (folder / "macros.md").read_text(
        "utf-8"
    )
    for tiles in 9, 10, 12:
        chance = f"{solve(Rules(tiles)).value:.2%}"
        assert words.count(chance) > 1 and body.count(chance) > 1


SERIES = pd.Series([0.25, 0.75], pd.Index([1, 2], name="score"))


def test_a_shown_figure_can_be_retitled_and_saved_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        report, ax = Report("x", {"formats": "svg"}), plot.bars(SERIES)
        size, file = ax.figure.get_size_inches().tolist(), report.folder / "figures/x/f.svg"
        report.figure("f", ax, "Old", "C")
        report.figure("f", ax, "New", "C")
        assert ">New<" in file.read_text() and ">Old<" not in file.read_text()
        ax.set_title("Mine")
        assert not layout_faults(ax.figure) and ax.figure.get_size_inches().tolist() == size
        report.figure("f", ax, "Mine", "C")
    assert file.read_text().count(">Mine<") == 1 and ">New<" not in file.read_text()


@pytest.mark.parametrize(("given", "dots"), [({}, 72), ({"dpi": 150}, 150), ({"dpi": 40}, 40)])
def test_a_style_files_resolution_holds_unless_dpi_is_given(tmp_path, monkeypatch, given, dots):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.mplstyle").write_text("savefig.dpi: 72")
    with plt.style.context("default"):
        report = Report("own", {"style": "s.mplstyle", "formats": "png"} | given)
        report.figure("f", draw.canvas()[0], "T", "C", shown=False)
    assert plt.imread(report.folder / "figures/own/f.png").shape[1] == 7 * dots


@pytest.mark.filterwarnings("error")
def test_the_letters_of_categories_are_known_before_a_pdf_is_drawn():
    with plt.style.context(plot.look()):
        figure, ax = plt.subplots()
        ax.bar(["Łukasz", "小"], [1, 2])
        with images.finished(figure, "T"):
            assert fonts.pdf_settings(figure) == {} and images.missing_letters(figure) == "小"
    plt.close(figure)


def recipe(language, holding):
    page = (ROOT / "docs" / "writing.md").read_text("utf-8")
    return next(b for b in re.findall(rf"(?ms)^```{language}\n(.*?)^```", page) if holding in b)


@typeset
def test_pandoc_fills_in_the_numbers_of_a_plain_post(tmp_path):
    texts = macro_texts(contents_of(ROOT, "03_strategies"))
    variables = glossary.files([(("strategies", name), text) for name, text in texts], [])
    (tmp_path / "_variables.yml").write_text(variables["_variables.yml"], "utf-8")
    (tmp_path / "post.md").write_text(recipe("markdown", "$strategies"))
    subprocess.run(recipe("sh", "--metadata-file").split(), cwd=tmp_path, check=True)
    filled = (tmp_path / "filled.md").read_text("utf-8")
    assert filled == "Perfect play wins 9.76% of games, which is 1 game in 10.\n"


def test_pandas_gathers_the_results_of_several_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        for tiles in 4, 5:
            Reader("winnability", tiles=tiles, games=10).part("report.answer")
    exec(recipe("python", "results.json"), {})
    gathered = pd.read_csv("gathered.csv").set_index("tiles")["optimal"].to_dict()
    assert gathered == pytest.approx({tiles: solve(Rules(tiles)).value for tiles in (4, 5)})


@typeset
def test_long_row_labels_get_room_in_a_pdf_that_pandoc_makes(tmp_path):
    label = "Chance that the first throw ends the game, with perfect play"
    frame = pd.DataFrame({"Result": [label]} | {f"Tiles {n}": ["12.34%"] for n in range(6, 12)})
    (tmp_path / "sweep.md").write_text(Export(frame).files("Caption.", ["tab:a"])["md"])
    command = ["pandoc", "sweep.md", "-t", "latex"]
    table = subprocess.check_output(command, cwd=tmp_path, text=True)
    article(tmp_path, table, r"\usepackage{longtable,calc}")
    log, words = pdflatex(tmp_path)
    assert "first throw ends" in words and "Overfull" not in log
