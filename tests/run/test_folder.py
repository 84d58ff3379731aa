"""A run folder is never half there, and loses nothing of the user's."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from conftest import COMMAND, snapshot

from shutbox.run import folder


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("waited two minutes in vain")


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_a_rerun_leaves_nothing_stale_and_nothing_of_the_users_is_lost(cli, mine, tmp_path):
    out = tmp_path / "my {odd} folder"
    own = {"notes.txt": b"1", "figures/mine/sketch.png": b"2", "data/x.csv": b"3"}
    for name, content in own.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    code, printed, _ = cli("run", mine, "--out", out)
    assert code == 0 and "Perfect play wins" in printed and "index.html" in printed
    (out / "macros.tex").write_text("edited")
    assert cli("run", mine, "-p", "tiles", 4, "--out", out)[0] == 0
    files = snapshot(out)
    assert own.items() <= files.items() and files["macros.edited.tex"] == b"edited"
    assert "figures/mine/tiles_4.svg" in files and "figures/mine/tiles_3.svg" not in files
    for page in ("index.html", "mine.html"):
        assert b"A &lt;b&gt;title" in files[page] and b"<b>title" not in files[page]


@pytest.mark.parametrize("name", ["index.html", "figures/mine/tiles_3.svg", "data"])
def test_a_users_file_in_the_way_stops_the_run(cli, mine, tmp_path, name):
    (tmp_path / "out" / name).parent.mkdir(parents=True)
    (tmp_path / "out" / name).write_text("mine")
    code, _, err = cli("run", mine, "--out", "out")
    assert code == 2 and "shutbox did not write it" in err
    assert snapshot(tmp_path / "out") == {name: b"mine"}


@pytest.mark.parametrize(
    ("change", "cause"), [(("tiles", 5), "five is unlucky"), (("mode", "crash"), "kernel died")]
)
def test_a_failure_keeps_the_earlier_results_and_the_failed_notebook(
    cli, mine, tmp_path, change, cause
):
    cli("run", mine, "--out", "out")
    before = snapshot(tmp_path / "out")
    code, _, err = cli("run", mine, "-p", *change, "--out", "out")
    after = snapshot(tmp_path / "out")
    assert code == 1 and "mine failed" in err and cause in err and "Traceback" not in err
    assert b"injected-parameters" in after.pop("failed/mine.ipynb") and after == before
    cli("run", mine, "--out", "out")
    assert snapshot(tmp_path / "out") == before


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT", "SIGTERM"])
def test_a_stopped_run_keeps_the_earlier_results_and_leaves_no_kernel(cli, mine, tmp_path, name):
    cli("run", mine, "--out", "out")
    before, pid = snapshot(tmp_path / "out"), tmp_path / "pid"
    args = ["run", "mine.ipynb", "-p", "mode", "hang", "-p", "tiles", "4", "--out", "out"]
    hears = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # as a background job does not
    run = subprocess.Popen(
        [*COMMAND, *args], cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=hears
    )
    wait_until(lambda: pid.exists() and pid.read_text())
    assert alive(pid.read_text())
    run.send_signal(getattr(signal, name))
    assert "Traceback" not in run.communicate(timeout=120)[1] and run.returncode != 0
    wait_until(lambda: not alive(pid.read_text()))
    assert snapshot(tmp_path / "out") == before
    assert cli("run", mine, "--out", "out")[0] == 0 and snapshot(tmp_path / "out") == before


def stage(out, **files):
    for name, text in files.items():
        (out.stage / name).write_text(text)
    out.publish()


def test_publishing_that_was_cut_short_is_completed_by_the_next_run(tmp_path):
    killed = """
import os, sys
from pathlib import Path
from shutbox.run.folder import Folder
out, replace = Folder(Path(sys.argv[1]), print), os.replace
os.replace = lambda a, b: os._exit(9) if Path(b).name == "b" else replace(a, b)
with out.claimed():
    for name in "ab":
        (out.stage / name).write_text(name)
    out.publish()
"""
    assert subprocess.run([sys.executable, "-c", killed, tmp_path]).returncode == 9
    assert snapshot(tmp_path) == {"a": b"a"}
    with folder.Folder(tmp_path, print).claimed():
        assert snapshot(tmp_path) == {"a": b"a", "b": b"b"}


def test_a_file_that_another_program_holds_leaves_the_earlier_run_whole(tmp_path, monkeypatch):
    out, replace = folder.Folder(tmp_path, print), os.replace
    with out.claimed():
        stage(out, a="1", b="1", gone="1", locked="1")
    (tmp_path / "b").write_text("edited")
    before = snapshot(tmp_path)

    def as_on_windows(*paths):
        if tmp_path / "locked" in paths:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    with monkeypatch.context() as patch, out.claimed():
        patch.setattr(os, "replace", as_on_windows)
        with pytest.raises(PermissionError, match=r"close it.*locked"):
            stage(out, a="2", b="2", c="2", locked="2")
    with out.claimed():
        assert snapshot(tmp_path) == before


@pytest.mark.slow
def test_two_runs_at_once_do_not_mix(mine, tmp_path):
    args = [*COMMAND, "run", "mine.ipynb", "--out", "out", "-p", "tiles"]
    runs = [subprocess.Popen([*args, tiles], cwd=tmp_path) for tiles in "46"]
    assert [run.wait() for run in runs] == [0, 0]
    files = snapshot(tmp_path / "out")
    tiles = json.loads(files["run.json"])["parameters"]["tiles"]
    assert [name for name in files if re.match("figures.*svg", name)] == [
        f"figures/mine/tiles_{tiles}.svg"
    ]
    assert json.loads(files["data/mine/results.json"])["parameters"]["tiles"] == tiles


def test_an_earlier_notebook_stays_only_while_the_rules_agree(cli, mine, tmp_path):
    other = tmp_path / "other.ipynb"
    other.write_text(mine.read_text().replace('\\"mine\\"', '\\"other\\"'))
    cli("run", mine, "--out", "out")
    cli("run", other, "--out", "out")
    both = snapshot(tmp_path / "out")
    assert b"mine.html" in both["index.html"] and b"other.html" in both["mine.html"]
    assert "Removed the results of mine" in cli("run", other, "-p", "tiles", 4, "--out", "out")[2]
    assert not [name for name in snapshot(tmp_path / "out") if "mine" in name]


def test_a_run_and_a_sweep_do_not_replace_each_other(cli, mine, tmp_path):
    commands = {"A": ["run", mine], "B": ["sweep", mine, "--over", "tiles", 3]}
    for out, command in commands.items():
        assert cli(*command, "--out", out)[0] == 0
    before = snapshot(tmp_path)
    for out, command in zip("BA", commands.values(), strict=True):
        code, _, err = cli(*command, "--out", out)
        assert code == 2 and "Choose another folder" in err
    assert snapshot(tmp_path) == before


def test_a_full_disk_is_named_and_is_no_bad_input(cli, mine, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_bytes", full)
    code, _, err = cli("run", mine, "--out", "out")
    assert code == 1 and "disk is full" in err and "Errno" not in err
    assert not snapshot(tmp_path / "out")
