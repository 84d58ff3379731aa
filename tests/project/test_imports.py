"""What loads when, and in which direction imports run."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from conftest import ROOT


def test_importing_shutbox_loads_no_plotting_or_papermill():
    code = "import sys; from shutbox import *; "
    code += "sys.exit(bool({'matplotlib', 'papermill', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_engine_loads_alone_and_the_rest_on_first_use():
    code = """
import sys
from shutbox import Rules, flip, solve, winnable
solve(Rules(3)), winnable(Rules(3)), flip.solve(2)
print(*{name.split(".")[1] for name in sys.modules if name.startswith("shutbox.")})
import shutbox
shutbox.plot.bars, shutbox.survey
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) == {"api", "support", "game", "solvers", "flip"}


def test_completion_finds_what_is_loaded_on_use():
    code = """
import sys, shutbox
assert {"best_advice", "analysis", "play", "plot"} <= set(dir(shutbox))
assert not {"shutbox.analysis", "shutbox.play"} & set(sys.modules)
assert "kept" in dir(shutbox.analysis) and "shutbox.analysis.kept" not in sys.modules
shutbox.analysis.kept.wins, shutbox.play.play
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


LAYERS = ["support", "game", "solvers", "flip", "logs", "judge", "analysis", "plot", "play"]
LAYERS += ["parameters", "report", "run"]


def imports(root=ROOT):
    """What each module imports from the package, inside its functions too."""
    paths = {
        ".".join(path.relative_to(root).with_suffix("").parts): path
        for path in (root / "shutbox").rglob("*.py")
    }
    found = {name.removesuffix(".__init__"): set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            wanted = set()
            if isinstance(node, ast.ImportFrom):
                home = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
                wanted = {n if (n := f"{home}.{a.name}") in found else home for a in node.names}
            elif isinstance(node, ast.Import):
                wanted = {alias.name for alias in node.names}
            found[name.removesuffix(".__init__")] |= wanted & found.keys()
    return found


def test_imports_run_one_way_and_never_in_a_circle():
    found = imports()
    assert "shutbox.game.rules" in found["shutbox.game.table"]
    TopologicalSorter(found).prepare()  # which raises CycleError

    def layer(name):
        folder = [*name.split("."), ""][1]
        return LAYERS.index(folder) if folder in LAYERS else len(LAYERS)

    assert [(a, b) for a in found for b in found[a] if layer(b) > layer(a)] == []
    read_by_logs = {b for a in found if a.startswith("shutbox.logs") for b in found[a]}
    assert {name.split(".")[1] for name in read_by_logs} == {"support", "game", "logs"}


def test_an_absolute_import_counts_too(tmp_path):
    (tmp_path / "shutbox").mkdir()
    for name, code in {"a": "import shutbox.b", "b": "from shutbox.a import x"}.items():
        (tmp_path / "shutbox" / f"{name}.py").write_text(code)
    assert imports(tmp_path) == {"shutbox.a": {"shutbox.b"}, "shutbox.b": {"shutbox.a"}}
