"""What Windows does differently, imitated: encodings, quotes, handles, case and long paths."""

import io
import ntpath
import os
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import CLEAN, shutbox, snapshot, write_notebook

from shutbox import Dice, Rules
from shutbox.parameters.terms import command
from shutbox.parameters.values import slug
from shutbox.run.folder import Folder


@pytest.mark.slow
def test_output_that_the_encoding_lacks_is_escaped(saved, tmp_path):
    log = saved(CLEAN.replace("shut\n", "shut ✓\n"))
    options = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "encoding": "cp1252"}
    done = shutbox("run", 8, "-p", "log", log, "-p", "formats", "svg", cwd=tmp_path, **options)
    assert done.returncode == 0 and r"shut \u2713" in done.stdout, done.stderr


def test_the_coachs_command_has_double_quotes():
    rules = Rules([7], Dice(2, 2, [[1, 2], [2, 1]]))
    text = command("shutbox play", rules)
    assert '-p tiles "[7]"' in text and '-p weights "1,2|2,1"' in text and "'" not in text


@pytest.mark.parametrize(
    ("folder", "printed"),
    [("mine", "./mine"), ("Ann's & mine", '"./Ann\'s & mine"'), ("a $b", "'./a $b'")],
)
def test_a_folder_is_quoted_for_both_shells_where_that_can_be(cli, folder, printed):
    assert cli("copy", folder)[1].endswith(f"shutbox run {printed}\n")
    assert shlex.split(printed) == [f"./{folder}"]


def test_a_folder_as_windows_prints_it(cli, monkeypatch):
    monkeypatch.setattr("shutbox.cli.os", SimpleNamespace(path=ntpath, sep="\\"))
    assert cli("copy", "a $b")[1].endswith('shutbox run "./a $b"\n')


@pytest.fixture
def no_case(tmp_path, monkeypatch):
    """Under tmp_path, a name finds a file that is spelled in any case."""

    def found(path):
        if not isinstance(path, Path) or tmp_path not in path.parents:
            return path
        parent = found(path.parent)
        names = os.listdir(parent) if os.path.isdir(str(parent)) else []
        return parent / next((n for n in names if n.lower() == path.name.lower()), path.name)

    for module, name in (os, "stat"), (os, "lstat"), (os, "replace"), (os, "mkdir"), (io, "open"):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, real=real, **k: real(*map(found, a), **k))


def publish(path, name, text, keep=False):
    folder = Folder(path, print)
    folder.check_free([name])
    with folder.claimed():
        (folder.stage / name).write_text(text)
        folder.publish(lambda name: keep)
    return list(folder.written)


@pytest.mark.parametrize("keep", [False, True])
def test_a_name_that_differs_only_in_case_replaces_ours(no_case, tmp_path, keep):
    publish(tmp_path, "games.csv", "old")
    assert publish(tmp_path, "Games.csv", "new", keep) == ["Games.csv"]
    assert snapshot(tmp_path) == {"Games.csv": b"new"}
    (tmp_path / "Games.csv").write_text("edited")
    publish(tmp_path, "games.csv", "newer", keep)
    assert snapshot(tmp_path) == {"games.csv": b"newer", "games.edited.csv": b"edited"}


def test_where_case_counts_the_users_file_is_still_in_the_way(tmp_path):
    publish(tmp_path, "games.csv", "ours")
    if (tmp_path / "Games.csv").exists():
        pytest.skip("case is ignored here")
    (tmp_path / "Games.csv").symlink_to("games.csv")
    with pytest.raises(ValueError, match="in the way"):
        publish(tmp_path, "Games.csv", "new")


def test_a_sweeps_folders_are_short(cli, tmp_path):
    write_notebook(tmp_path / "own.ipynb", 'first_parameter = "a"\nheld = "b"')
    over = ["--over", "first_parameter", "x" * 90 + "1", "x" * 90 + "2"]
    assert cli("sweep", "own.ipynb", *over, "-p", "held", "y" * 90)[0] == 0
    folders = [file.parent.relative_to(tmp_path) for file in tmp_path.rglob("run.json")]
    assert len(folders) == 2 and all(len(folder.parent.name) <= 48 for folder in folders)
    assert all(len(folder.name) == 79 for folder in folders)  # as released: articles name them
    short = {"cards": 8, "flip_dice": "2d4", "games": 1000, "tiles": 6}
    assert slug(short) == "cards-8_flip_dice-2d4_games-1000_tiles-6"
