"""Work in a copy of the project as a person does: edit, save, rename, duplicate and restart."""

import json
import os
import re
import shutil
from random import Random

import nbformat
import pytest
from conftest import ROOT, shutbox, snapshot

from shutbox import solve, winnable
from shutbox.parameters.terms import rules_of

pytestmark = pytest.mark.slow
EDITS = {"tiles": [5, 6, 7], "one_die": [None, "never"], "dice": [None, "2d4"]}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    for folder in "shutbox", "notebooks":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return tmp_path


class Tab:
    """A notebook that is open in JupyterLab."""

    def __init__(self, path, lab, name):
        self.path, self.lab, self.name, self.kernel = path, lab, name, None
        self.screen = nbformat.read(path, as_version=4)
        self.code = [cell for cell in self.screen.cells if cell.cell_type == "code"]

    def edit(self, **values):
        for name, value in values.items():
            line = f"{name} = {value!r}"
            self.code[0].source = re.sub(rf"(?m)^{name} = .*", line, self.code[0].source)

    def call_it(self, name):
        self.code[1].source = self.code[1].source.replace(f'"{self.name}"', f'"{name}"')
        self.name = name

    def save(self):
        nbformat.write(self.screen, self.path)

    def restart(self):
        self.kernel = self.kernel and self.kernel.close()

    def run_all(self):
        self.kernel = self.kernel or self.lab("1", self.path, self.path.parent)
        return self.kernel.run(*(cell.source for cell in self.code))

    @property
    def typed(self):
        exec(self.code[0].source, values := {})
        return {name: values[name] for name in EDITS}


def records(clone):
    files = clone.glob("runs/interactive/*/data/*/results.json")
    return {file: json.loads(file.read_bytes()) for file in files}


def check_pass(clone, tab):
    before, then = snapshot(clone / "runs"), records(clone)
    errors, said = tab.run_all()
    if tab.typed["tiles"] == "ten":
        assert "'ten'" in errors[0] and snapshot(clone / "runs") == before
        return
    assert not errors
    rules, now = rules_of(tab.typed), records(clone)
    assert f"*Rules: {rules}.*" in said
    folder = (tab.path.parent / re.search(r"`(\S*runs/\S+)`", said)[1]).resolve()
    assert rules_of(now[folder / "data" / tab.name / "results.json"]["parameters"]) == rules
    assert all(now[file] == record for file, record in then.items())
    for file, content in before.items():
        if not (clone / "runs" / file).match(f"{folder}/*/{tab.name}/*"):
            assert (clone / "runs" / file).read_bytes() == content
    for record in now.values():
        box, results = rules_of(record["parameters"]), record["results"]
        assert results["optimal"] == pytest.approx(solve(box).value)
        assert results["winnable"] == pytest.approx(winnable(box))
        assert ("winnable_forced" in results) == (box.one_die != "never")


@pytest.mark.parametrize("seed", [1, 2])
def test_every_pass_solves_what_is_on_the_screen_and_spares_other_results(clone, lab, seed):
    luck, tab = Random(seed), Tab(clone / "notebooks/02_winnability.ipynb", lab, "02_winnability")
    tab.edit(tiles=6, formats="svg", games=50), tab.save(), check_pass(clone, tab)
    steps = ["rename", "duplicate", "mistype", "edit", "edit", "edit"]
    for n, step in enumerate(luck.sample(steps, len(steps))):
        if step == "rename":
            tab.path = tab.path.rename(tab.path.with_name(f"renamed {n}.ipynb"))
        elif step == "duplicate":
            tab.save(), tab.restart()
            copy = shutil.copy(tab.path, tab.path.with_stem(f"{tab.path.stem}-Copy1"))
            tab, before = Tab(copy, lab, tab.name), snapshot(clone / "runs")
            assert "both save their results" in tab.run_all()[0][0]
            assert snapshot(clone / "runs") == before
            tab.call_it(f"copy_{n}")
        elif step == "mistype":
            tab.edit(tiles="ten"), tab.save(), tab.restart(), check_pass(clone, tab)
        tab.edit(**{name: luck.choice(values) for name, values in EDITS.items()})
        for action in tab.save, tab.restart:
            if luck.random() < 0.5:
                action()
        check_pass(clone, tab)


def test_a_run_of_an_edited_notebook_is_named_and_recorded_by_what_it_solved(clone):
    def run(*args):
        done = shutbox("run", *args, cwd=clone)
        assert done.returncode == 0, done.stderr
        folder = (clone / done.stdout.split()[-1]).parent
        return folder.name, json.loads((folder / "run.json").read_bytes()), done.stdout

    def save(**values):
        tab.edit(**values), tab.save()

    tab = Tab(clone / "notebooks/01_dice.ipynb", None, "01_dice")
    assert run(1)[0] == "default"
    save(tiles=7)
    for typed in [], ["-p", "tiles", 7]:
        name, record, _ = run(1, *typed)
        assert (name, record["parameters"]["tiles"]) == ("tiles-7", 7)
    assert "tiles 1 to 9" in run("-f", "runs/default/run.json", "--out", "A")[2]
    _, record, _ = run(1, 9, "-p", "formats", "svg", "--out", "B")  # of which one has seven tiles
    assert record["notebooks"] == ["../notebooks/01_dice.ipynb", "09_other_games"]
    save(tiles="ten")
    assert run(1, "-p", "tiles", 5)[0] == "tiles-5"
    save(tiles=None)
    assert "tiles 1 to 7" in run("-f", "runs/tiles-7/run.json", "--out", "C")[2]
