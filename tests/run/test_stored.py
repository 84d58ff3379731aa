"""Run folders, records and parameter files of earlier releases open, and keep their meaning.

Each archive in `tests/stored` was written by the commit that it is named after.
"""

import json
import shutil

import pytest
from conftest import ROOT, snapshot

from shutbox import Rules, read_log
from shutbox.parameters.files import read_file
from shutbox.parameters.terms import terms_of
from shutbox.play.logbook import Logbook
from shutbox.report.outputs import contents_of
from shutbox.run import catalogue

MEANINGS = {
    "391e9a6": {"players": 3, "games": 500},
    "44b312a": {"players": 4, "ending": "rounds", "rounds": 2},
    "8200d0e": {"seats": ("win", "random"), "ending": "out_at", "out_at": 30},
    "5a94c96": {"seats": ("highest", "random"), "ending": "out_at", "out_at": 45},
    "e1a7b8b": {"head_starts": (0, 4), "ending": "first_to", "first_to": 40},
    "8a3c174": {"seats": ("sum", "random"), "ending": "stop_at", "stop_at": 30},
    "d468de3": {"seats": ("win", "highest"), "ending": "rounds", "rounds": 3},
}
SAME = ("first_seat", "seat_1", "mean_rounds", "throws", "luck", "skill")


@pytest.fixture(params=MEANINGS)
def release(request, tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "stored" / f"{request.param}.tar.xz", tmp_path)
    return request.param


def test_records_and_parameter_files_mean_what_they_did(release, tmp_path):
    record = read_file(tmp_path / "run" / "run.json")
    first = catalogue.find(record.notebooks)[0]
    for file in record, read_file(tmp_path / "run" / "data" / first.name / "results.json"):
        values = {name: value for name, value in file.values.items() if name in first.defaults}
        terms = terms_of(first.ours(catalogue.assign([first], values)[first.name]))
        assert {name: getattr(terms, name) for name in MEANINGS[release]} == MEANINGS[release]
    full_house = catalogue.assign([first], read_file(tmp_path / "full_house.yaml").values)
    assert len(terms_of(first.ours(full_house[first.name])).rules.tiles) == 12


@pytest.mark.slow
def test_a_run_folder_takes_more_notebooks_and_repeats(release, cli, tmp_path):
    run = tmp_path / "run"
    names = json.loads((run / "run.json").read_bytes())["notebooks"]
    then, figures = [contents_of(run, name)["results"] for name in names], snapshot(run / "figures")
    copies = snapshot(run / "inputs")  # which may be the only ones
    agreeing = ["-p", "tiles", 5, "-p", "formats", "svg"]
    agreeing += ["-p", "games", 500] if "games" in MEANINGS[release] else []
    assert cli("run", 1, *agreeing, "--out", run)[0] == 0
    assert figures.items() < snapshot(run / "figures").items()
    assert cli("run", "-f", run / "run.json", "--out", run)[0] == 0
    assert copies.items() <= snapshot(run / "inputs").items()
    assert copies or "08_your_games" not in names
    for name, old in zip(names, then, strict=True):
        same = {result: old[result] for result in SAME if result in old}
        new = contents_of(run, name)["results"]
        assert same and {result: new[result] for result in same} == pytest.approx(same)


@pytest.mark.parametrize("release", ["e1a7b8b"], indirect=True)
def test_a_notebook_that_was_copied_into_its_run_repeats_and_loses_no_file(release, cli, tmp_path):
    then = contents_of(tmp_path / "own", "own")["results"]
    assert cli("run", "-f", "own/run.json", "--out", "own")[0] == 0
    assert contents_of(tmp_path / "own", "own")["results"] == pytest.approx(then)
    assert (then["rounds"], then["letters"]) == (5, 4)
    assert (tmp_path / "own" / "notebooks" / "helper.py").is_file()


@pytest.mark.parametrize("release", ["8a3c174"], indirect=True)
def test_a_log_that_the_game_wrote_opens_and_takes_more(release, tmp_path):
    path = tmp_path / "played.csv"
    Logbook(path, Rules(), "Max").add([((3, 4), (2, 5))])
    assert read_log(path)["shut"].tolist() == [(3, 4), (1, 2, 9), (), (2, 5)]
    assert path.read_text("utf-8").splitlines()[-1].startswith("Max,1,3,4,2+5,")


@pytest.mark.slow
@pytest.mark.parametrize("release", ["d468de3"], indirect=True)
def test_copies_of_the_released_notebooks_run_and_agree_with_todays(release, cli, tmp_path):
    given = ["-p", "tiles", 7, "-p", "cards", 8, "-p", "flip_dice", "2d4", "-p", "games", 300]
    given += ["-p", "wanted_chance", 0.2, "-p", "formats", "svg"]
    assert cli("run", "./notebooks", *given, "--out", "then")[0] == 0
    assert cli("run", *given, "--out", "now")[0] == 0
    for notebook in catalogue.built_in():
        then, now = (contents_of(tmp_path / run, notebook.name) for run in ("then", "now"))
        assert then["results"] and then["parameters"] == now["parameters"]
        assert {name: now["results"][name] for name in then["results"]} == pytest.approx(
            then["results"]
        )
        for kind in "figures", "tables", "words":
            assert then[kind].keys() <= now[kind].keys()
