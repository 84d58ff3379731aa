"""The examples in the docs run, and give what they say."""

import ast
import doctest
import importlib
import inspect
import re
import shlex
import shutil
import sys
import tomllib
from types import FunctionType, MethodType

import matplotlib.pyplot as plt
import pytest
from conftest import ROOT
from reader import Reader

import shutbox
from shutbox import flip, play, plot
from shutbox.report.notebook import Report
from shutbox.run import catalogue
from shutbox.support import limits

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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
    ["game.reading", "flip.solution", "analysis.bias"]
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
        ("rerunning.md", "runs/interactive/*/figures/my_notebook/scores.pdf"),
        ("writing.md", "close.pdf"),
    ],
)
def test_python_examples(page, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [cell] = blocks(ROOT / "docs" / page, "python")
    with plt.style.context("default"):
        exec(cell, {})
    plt.close("all")
    assert list(tmp_path.glob(saved))


@pages
def test_links(page):
    for target in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_every_public_name_and_limit_is_documented():
    interface = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in [*shutbox.__all__, *shutbox.PRESETS] if name not in interface] == []
    page = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    stated = {
        name: 10 ** int(text[3:]) if text.startswith("10^") else int(text.replace(",", ""))
        for text, name in re.findall(r"\| ([\d,^]+) \| `([A-Z_]+)` \|", page)
    }
    assert stated == {name: number for name, number in vars(limits).items() if name.isupper()}


def test_conda_gets_the_same_packages_and_pytest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = re.sub("-base|-core", "", (ROOT / "environment.yml").read_text()).split()
    wanted = [*project["dependencies"], "pytest>=8"]
    assert [name for name in wanted if name not in conda] == ["latex2mathml>=3.80"]  # left to pip


def offered():
    """The public functions, the methods of their results, and whatever a notebook calls."""
    results = [shutbox.solver.Solution, shutbox.matches.Match, Report]
    found = [getattr(m, name) for m in (shutbox, flip, play, plot) for name in m.__all__] + results
    for notebook in catalogue.built_in():
        cells, scope = Reader(notebook.name).cells, {}
        nodes = list(ast.walk(ast.parse("\n".join(cells))))
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("shutbox"):
                exec(ast.unparse(node), scope)
        dotted = [n for n in nodes if isinstance(n, ast.Attribute) and hasattr(n.value, "id")]
        found += [*scope.values(), *(getattr(scope.get(n.value.id), n.attr, 0) for n in dotted)]
    found = [f for f in found if callable(f) and getattr(f, "__module__", "").startswith("shutbox")]
    made = shutbox.Rules, shutbox.Dice, Report
    classes = [item for item in found if inspect.isclass(item)]
    found += [getattr(kind, name) for kind in classes for name in vars(kind) if name[0] != "_"]
    return {f for f in found if isinstance(f, FunctionType | MethodType) or f in made}


def unexplained(function):
    words = re.findall(r"\w+", re.split(">>>", function.__doc__ or "")[0])
    names = [name for name in inspect.signature(function).parameters if name != "self"]
    return [name for name in names if name not in words] if words else ["everything"]


def test_help_explains_every_argument():
    assert unexplained(lambda x: x) and len(functions := offered()) > 100
    assert {f.__qualname__: unexplained(f) for f in functions if unexplained(f)} == {}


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
