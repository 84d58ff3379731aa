"""The examples in the docs run, and give what they say."""

import ast
import doctest
import importlib
import pkgutil
import re
import shlex
import shutil
import sys
import textwrap
import tomllib

import matplotlib.pyplot as plt
import pytest
from conftest import ROOT

import shutbox
from shutbox.support import limits

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.slow  # since pandas lays out some of the answers
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_sessions(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, "", 0
    )
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert tried and not failed


@pytest.mark.parametrize(
    "name",
    ["game.reading", "flip.solution", "judge.pearson", "analysis.advice"]
    + [
        f"solvers.{name}"
        for name in ("best", "evaluation", "hindsight", "lines", "matches", "races", "series")
    ],
)
def test_docstrings(name):
    module = importlib.import_module(f"shutbox.{name}")
    failed, tried = doctest.testmod(module, globs={"Rules": shutbox.Rules} | vars(module))
    assert tried and not failed


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    commands = re.findall(r"(?m)^\$ shutbox (.*)", "".join(blocks(page, "console")))
    assert commands
    for command in commands:
        code, _, err = cli(*shlex.split(command, comments=True))
        assert code == 0, f"{command}: {err}"


@pytest.mark.parametrize(
    ("page", "saved"),
    [
        ("notebooks.md", "runs/interactive/*/figures/my_notebook/scores.pdf"),
        ("writing.md", "close.pdf"),
    ],
)
def test_python_examples(page, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cell = blocks(ROOT / "docs" / page, "python")[0]
    with plt.style.context("default"):
        exec(cell, {})
    plt.close("all")
    assert list(tmp_path.glob(saved))


@pages
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in anchors, f"{file}#{anchor}"


@pytest.mark.parametrize(
    "path",
    [
        *("analysis.strategies.cheat_sheet", "analysis.strategies.compare", "game.table.Table"),
        *(f"plot.{name}" for name in ("bars", "dots", "lines", "intervals", "histograms", "heat")),
        *("plot.cheat_sheet", "plot.label", "plot.look", "play.play", "play.play_flip"),
        *("report.draw.canvas", "report.notebook.Report", "report.notebook.begin"),
    ],
)
def test_a_path_that_the_docs_show_is_there(path):
    assert callable(pkgutil.resolve_name(f"shutbox.{path}"))


def test_every_public_name_and_common_limit_is_documented():
    interface = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in [*shutbox.__all__, *shutbox.PRESETS] if name not in interface] == []
    page = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    stated = [int(text.replace(",", "")) for text in re.findall(r"\| ([\d,]+) \|", page)]
    names = """SHUTTABLE_TILES EXACT_TILES DICE SIDES MOVES GAMES FOLLOWED_BOARDS LISTED_BOARDS
    HINDSIGHT_BOARDS LOOKUP_BOARDS PLAYERS MATCH_SCORES ROUNDS LOG_THROWS LOG_BYTES CARDS
    POLICY_CARDS EXACT_CARDS"""
    assert stated == [getattr(limits, name) for name in names.split()]
    manual = (ROOT / "docs" / "notebooks.md").read_text(encoding="utf-8")
    assert [
        n for n in shutbox.notebook.__all__ if not re.search(rf"`(@|with )?{n}\b", manual)
    ] == []


def test_conda_gets_the_same_packages_and_pytest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = re.sub("-base|-core", "", (ROOT / "environment.yml").read_text()).split()
    wanted = [*project["dependencies"], "pytest>=8"]
    assert [name for name in wanted if name not in conda] == ["latex2mathml>=3.80"]  # left to pip


def test_what_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {name.partition(">=")[0] for name in project["dependencies"]}
    imported = set()
    for path in (ROOT / "shutbox").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import) or (
                isinstance(node, ast.ImportFrom) and not node.level
            ):
                imported.add((getattr(node, "module", "") or node.names[0].name).partition(".")[0])
    packages = {"bs4": "beautifulsoup4", "yaml": "pyyaml"}
    outside = {packages.get(name, name.lower()) for name in imported - sys.stdlib_module_names}
    assert "numpy" in outside and outside <= declared


@pages
def test_formulas_have_no_spacers_which_github_garbles(page):
    assert not re.search(r"\\[,;:!]", page.read_text(encoding="utf-8"))


def test_help_opens_with_an_example_that_runs():
    example = textwrap.dedent(shutbox.__doc__.split("\n\n")[1])
    exec(example, scope := {})
    assert len(example.splitlines()) == 6 and scope["rules"] == shutbox.Rules()
    assert "from shutbox.play import play" in shutbox.__doc__
