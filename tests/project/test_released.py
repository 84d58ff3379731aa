"""What each release offered goes on working: import paths, output names, notebooks and folders."""

import ast
import importlib
import json
import re
import subprocess

import pytest
from conftest import ROOT, shutbox

NAMES = json.loads((ROOT / "tests" / "project" / "released_names.json").read_bytes())
NOTEBOOKS = [(release, notebook) for release in NAMES for notebook in NAMES[release]]
IMPORTS = {
    "": "PRESETS SCORINGS STRATEGIES Back Dice Rules TooLarge branches evaluate exceptions flip "
    "match moves sample_winnable simulate solve survey winnable winnable_by_first_throw "
    "winning_line fairness read_log review series race",
    ".analysis.strategies": "best_advice cheat_sheet compare",
    ".plot": "COLOURS bars boards cheat_sheet dots form heat histograms intervals label lines look "
    "states steps tree whiskers",
    ".dice": "Dice",
    ".engine": "Table moves",
    ".evaluation": "Evaluation evaluate",
    ".flip": "Simulation Solution card_chances evaluate simulate solve",
    ".flip.solution": "Simulation Solution card_chances evaluate simulate solve",
    ".hindsight": "sample_winnable winnable winnable_by_first_throw",
    ".limits": "TooLarge",
    ".lines": "branches winning_line",
    ".matches": "Match match",
    ".play": "Review play play_flip",
    ".play.cards": "play_flip",
    ".play.loop": "Review",
    ".play.tiles": "play",
    ".report.draw": "BLUE COLOURS GREEN GREY INK ORANGE RED SKY WIDTH Box beside board_list canvas "
    "in_percent in_plain_numbers in_whole_numbers legend list_boards list_height points sheet "
    "whiskers write",
    ".report.notebook": "EVALUATED_BOARDS Report begin board_count if_it_applies plain_errors say",
    ".results": "Estimate",
    ".rules": "MOVE ONE_DIE PRESETS Back Rules",
    ".scoring": "SCORINGS",
    ".simulation": "Simulation simulate",
    ".solver": "Solution solve",
    ".strategies": "STRATEGIES",
    ".study": "exceptions survey",
    ".words": "counted dice_count listed number one_in percent points spaced spans summed",
}


@pytest.mark.parametrize("path", IMPORTS)
def test_import_paths(path):
    module = importlib.import_module(f"shutbox{path}")
    assert [name for name in IMPORTS[path].split() if not hasattr(module, name)] == []


@pytest.mark.parametrize(("release", "notebook"), NOTEBOOKS)
def test_output_names(release, notebook):
    data, figures = ROOT / "data" / notebook, ROOT / "figures" / notebook
    names = {kind: set(words.split()) for kind, words in NAMES[release][notebook].items()}
    record = json.loads((data / "results.json").read_bytes())
    assert names["parameters"] <= record["parameters"].keys()
    assert names["results"] <= record["results"].keys()
    assert names["macros"] <= set(re.findall(r"\\def\\(\w+)", (data / "macros.tex").read_text()))
    files = [figures / f"{n}.{end}" for n in names["figures"] for end in ("png", "svg", "pdf")]
    files += [data / f"{n}.{end}" for n in names["tables"] for end in ("csv", "md", "tex")]
    assert [file.name for file in files if not file.is_file()] == []


def released(release, path):
    shown = subprocess.run(["git", "show", f"{release}:{path}"], cwd=ROOT, capture_output=True)
    if shown.returncode:
        pytest.skip("needs the git history")
    return shown.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("release", "name"), NOTEBOOKS)
def test_a_released_notebook_gives_its_released_results(release, name, tmp_path):
    (tmp_path / f"{name}.ipynb").write_bytes(released(release, f"notebooks/{name}.ipynb"))
    done = shutbox("run", f"{name}.ipynb", "--out", "out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    then = json.loads(released(release, f"data/{name}/results.json"))
    now = json.loads((tmp_path / "out" / "data" / name / "results.json").read_bytes())
    assert now["parameters"] == then["parameters"]
    for result in {"advice", "cheat_sheet"} & then["results"].keys():  # whose words may change
        assert now["results"].pop(result) == pytest.approx(then["results"].pop(result), rel=0.01)
    assert now["results"] == pytest.approx(then["results"], rel=1e-8, abs=0)


def test_an_alias_is_the_module_itself_and_an_attribute_too():
    package = importlib.import_module("shutbox")
    assert package.rules is importlib.import_module("shutbox.game.rules")
    assert package.rules.Rules is package.Rules and "solve" in dir(package)


@pytest.mark.parametrize(("release", "name"), NOTEBOOKS)
def test_what_a_released_notebook_imports_is_there(release, name):
    cells = json.loads(released(release, f"notebooks/{name}.ipynb"))["cells"]
    tree = ast.parse("\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code"))
    scope = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("shutbox"):
            exec(ast.unparse(node), scope)
    modules = {name: value for name, value in scope.items() if isinstance(value, type(ast))}
    used = [n for n in ast.walk(tree) if isinstance(n, ast.Attribute)]
    used = [(n.value.id, n.attr) for n in used if getattr(n.value, "id", "") in modules]
    assert used and [pair for pair in used if not hasattr(modules[pair[0]], pair[1])] == []
