import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already run side by side
os.environ["SHUTBOX_CACHE"] = str(Path(__file__).parents[1] / ".pytest_cache" / "shutbox")

import pandas as pd

from shutbox import Back, Dice, Rules
from shutbox.cli import main

pytest_plugins = ["browser", "kernels"]
ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "shutbox"]


def quick_and_slow(cases, quick):
    """Parameters for a test, of which `make test` runs the first few."""
    return [pytest.param(c, marks=[pytest.mark.slow] * (n >= quick)) for n, c in enumerate(cases)]


def write_notebook(path, parameters, *cells):
    """Cells are code, or else nbformat's own."""
    import nbformat

    made = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in (parameters, *cells)]
    made[0].metadata["tags"] = ["parameters"]
    nbformat.write(nbformat.v4.new_notebook(cells=made), path)
    return path


def rules_of(box):
    """A brute-force box as shutbox's rules."""
    fields = dict(vars(box))
    first, others = fields.pop("weights"), fields.pop("others")
    dice = Dice(fields.pop("count"), len(first), [first, *others] if others else first)
    return Rules(dice=dice, **fields)


def tiles_of(board):
    return tuple(Back(number) if row else number for number, row in sorted(board))


def shutbox(*args, cwd, **options):
    """Run the command in a process of its own."""
    command = [*COMMAND, *map(str, args)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)


def snapshot(folder):
    """The visible files of a folder, with their bytes."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and {".shutbox", "__pycache__"}.isdisjoint(path.parts)
    }


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command in this process and in an empty folder; gives (exit code, out, err)."""
    monkeypatch.chdir(tmp_path)

    def call(*args):
        return main([str(arg) for arg in args]), *capsys.readouterr()

    return call


REPORTING = """
import os, sys, time
from shutbox import solve
from shutbox.report import draw
from shutbox.report.notebook import Report
report = Report("mine", globals())
figure, ax = draw.canvas()
report.figure(f"tiles_{report.rules.tiles[-1]}", figure, "A <b>title</b>", "100% & more")
if mode == "hang":
    open("pid", "w").write(str(os.getpid()))
    time.sleep(300)
if mode == "crash":
    os._exit(1)
assert tiles != 5, "five is unlucky"
report.headline("optimal", solve(report.rules).value, "Perfect play wins")
report.finish()
"""


@pytest.fixture
def mine(tmp_path):
    parameters = 'tiles = 3\none_die = None\nmode = "a=b"  # x = y\nformats = "svg"'
    return write_notebook(tmp_path / "mine.ipynb", parameters, REPORTING)


CLEAN = """player,game,die 1,die 2,shut
Zoë,1,4,5,2 3 4
Zoë,1,1,1,
NA,1,6,6,3 9
NA,1,2,6,8
NA,1,3,4,7
NA,1,5,6,5 6
NA,1,2,2,4
NA,1,3,,1 2
Zoë,2,1,2,3
"""


@pytest.fixture
def saved(tmp_path):
    def save(content, name="log.csv"):
        path = tmp_path / name
        if name.endswith(".xlsx"):
            pd.DataFrame(content).to_excel(path, header=False, index=False)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def peak_memory(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def pytest_collection_modifyitems(items):
    """Start the full run first, so that the other workers have tests to do meanwhile."""
    items.sort(key=lambda item: "fresh" not in item.fixturenames)
