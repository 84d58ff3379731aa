"""`shutbox sweep`."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import snapshot, write_notebook

from shutbox.run import runner


def test_a_sweep_reports_a_failed_point_and_keeps_the_rest(cli, mine, tmp_path):
    over = ["--over", "tiles", "[2]", 5, "--over", "one_die", "never,always"]
    code, _, err = cli("sweep", mine, *over, "--out", "out")
    assert code == 1 and "no result for tiles 5, one_die never" in err
    table = pd.read_csv(tmp_path / "out" / "sweep.csv")
    assert table["one_die"].tolist() == ["never", "always"]
    assert table["value"].tolist() == pytest.approx([1 / 36, 1 / 6])
    assert {"sweep.svg", "sweep.tex", "index.html"} <= snapshot(tmp_path / "out").keys()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a limit on open files")
def test_a_sweep_on_many_cores_with_few_open_files_and_no_font_cache(mine, tmp_path):
    script = """
import os, resource, sys
from shutbox.run import runner
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
os.sched_getaffinity, runner.MOST_KERNELS = lambda _: range(12), 4  # as on macOS
from shutbox.cli import main
sys.exit(main(["sweep", "mine.ipynb", "--over", "mode", *map(str, range(16)), "--out", "out"]))
"""
    environment = os.environ | {"MPLCONFIGDIR": str(tmp_path / "fresh")}
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment).returncode
        == 0
    )
    files = snapshot(tmp_path / "out")
    assert sum(name.endswith("/run.json") for name in files) == 16
    assert not any(b"font cache" in content for content in files.values())


def test_a_sweep_keeps_files_of_one_name_apart(cli, tmp_path):
    code = """from shutbox import read_log
from shutbox.report.notebook import begin
report = begin("own", globals())
report.headline("throws", len(read_log(report["log"])), "Throws", str)
report.finish()"""
    write_notebook(tmp_path / "own.ipynb", "log = None\nformats = 'svg'", code)
    for day, text in {"mon": "3,4\n", "tue": "3,4\n5,6\n"}.items():
        (tmp_path / day).mkdir()
        (tmp_path / day / "games.csv").write_text("Die 1,Die 2\n" + text)
    over = ["--over", "log", "mon/games.csv", tmp_path / "tue/games.csv"]
    assert cli("sweep", "own.ipynb", *over, "--out", "S")[0] == 0
    table = pd.read_csv(tmp_path / "S" / "sweep.csv")
    assert table[["log", "value"]].values.tolist() == [["mon-games.csv", 1], ["tue-games.csv", 2]]
    assert len(list(tmp_path.glob("S/*/inputs/*-games.throws.csv"))) == 2


@pytest.mark.slow
def test_a_stopped_sweep_changes_nothing(cli, mine, tmp_path, monkeypatch):
    sweep = ["sweep", mine, "--over", "tiles", 2, 3, "--out", "S"]
    assert cli(*sweep)[0] == 0
    before, finish, ended = snapshot(tmp_path / "S"), runner.Runner.finish, []

    def stop_at_the_second(self, run):
        ended.append(finish(self, run))
        if ended[1:]:
            raise KeyboardInterrupt
        return ended[0]

    monkeypatch.setattr(runner.Runner, "finish", stop_at_the_second)
    code, _, err = cli(*sweep, "-p", "one_die", "never", "--results", "optmal")
    assert code == 130 and snapshot(tmp_path / "S") == before
    assert "tiles 2 has no result 'optmal'. Did you mean 'optimal'?" in err
    assert not list(tmp_path.rglob("waiting"))


def test_a_sweep_whose_table_is_open_elsewhere_changes_nothing(cli, tmp_path, monkeypatch):
    write_notebook(tmp_path / "own.ipynb", "a = 1\nb = 1")
    sweep = ["sweep", "own.ipynb", "--over", "a", 1, 2, "--out", "S"]
    assert cli(*sweep)[0] == 0
    before, replace = snapshot(tmp_path / "S"), os.replace

    def as_on_windows(source, target):
        if Path("S/sweep.csv") in (source, target):
            raise PermissionError(13, "in use")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    code, _, err = cli(*sweep, "-p", "b", 2)
    assert code == 1 and "sweep.csv: it cannot be replaced" in err
    assert snapshot(tmp_path / "S") == before
