"""The cache may cost time, and nothing else."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from conftest import ROOT, write_notebook

from shutbox import Rules
from shutbox.analysis import caching


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SHUTBOX_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("length", [0, 4, -1])
def test_an_entry_that_was_cut_short_is_not_believed(cache, length):
    calls = []
    ask = caching.stored(lambda rules: calls.append(rules) or 0.2208)
    assert ask(Rules()) == ask(Rules()) == 0.2208 and len(calls) == 1
    [entry] = cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:length])
    assert ask(Rules()) == ask(Rules()) == 0.2208 and len(calls) == 2
    own = Rules(move=lambda throw: [1])
    assert ask(own) == ask(own) and len(calls) == 4


def test_an_edited_engine_neither_reads_nor_spoils_the_answers_of_another(cache, tmp_path):
    shutil.copytree(ROOT / "shutbox", tmp_path / "shutbox", ignore=lambda *_: ["__pycache__"])
    source = tmp_path / "shutbox" / "solvers" / "best.py"
    original = source.read_text(encoding="utf-8")
    edited = original.replace("return price * table", "return 0 * table")
    ask = "print(round(kept.wins(Rules([7])), 3), round(best_play(Rules([7])).value, 3));"

    def answers(code):
        start = "from shutbox import Rules; from shutbox.analysis import best_play, kept;"
        command = [sys.executable, "-B", "-c", start + code]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    reload = f"import shutbox.solvers.best as b; open({str(source)!r}, 'w').write({edited!r});"
    reload += "b.win_cost = lambda table, price, boards: 0 * boards;"  # as %autoreload would
    assert answers(ask + reload + ask) == ["0.167", "0.167", "0.0", "0.0"]
    assert answers(ask) == ["0.0", "0.0"]
    source.write_text(original, encoding="utf-8")
    assert answers(ask) == ["0.167", "0.167"] and len(list(cache.iterdir())) == 2


@pytest.mark.slow
def test_a_damaged_font_is_made_again(cache):
    code = """
import sys
from shutbox.report import draw, images
figure, _ = draw.canvas()
sys.stdout.buffer.write(images.render(figure, ["pdf"], 50)["pdf"])
"""
    before = subprocess.check_output([sys.executable, "-c", code])
    fonts = {path: path.read_bytes() for path in cache.glob("*.ttf")}
    for path in fonts:
        path.write_bytes(b"")
    assert subprocess.check_output([sys.executable, "-c", code]) == before
    assert fonts and all(len(path.read_bytes()) == len(was) for path, was in fonts.items())


@pytest.mark.slow
def test_a_relative_cache_lies_where_the_command_was_typed(tmp_path):
    (tmp_path / "home").mkdir()
    code = "import shutbox.analysis.kept as b\nb.wins(b.Rules(3))"
    write_notebook(tmp_path / "home" / "own.ipynb", "n = 1", code)
    command = [sys.executable, "-m", "shutbox", "run", "home/own.ipynb"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"SHUTBOX_CACHE": "kept"}, check=True)
    assert [path.parent for path in tmp_path.rglob("kept")] == [tmp_path]


def test_a_remembered_frame_is_not_spoiled_by_whoever_had_it_first():
    ask = caching.remembered(lambda: pd.DataFrame({"value": [1]}))
    first = ask()
    first["value"] = 2
    assert ask()["value"].tolist() == [1]
