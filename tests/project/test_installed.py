"""A wheel works away from the checkout."""

import json
import os
import subprocess
import sys

import pytest
from conftest import ROOT, shutbox


@pytest.mark.slow
def test_the_wheel_runs_in_an_empty_folder_and_copies_its_notebooks_out(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel], site, empty = tmp_path.glob("*.whl"), tmp_path / "site", tmp_path / "empty"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", site, wheel]
    subprocess.run(install, check=True, capture_output=True)
    empty.mkdir()
    options = {"cwd": empty, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = "from shutbox.parameters.notebooks import HOME; print(HOME)"
    home = subprocess.check_output([sys.executable, "-c", where], text=True, **options)
    assert home.strip() == str(site.resolve() / "shutbox" / "notebooks")

    assert shutbox("run", "1", "-p", "tiles", "4", **options).returncode == 0
    assert (empty / "runs" / "tiles-4" / "index.html").is_file()
    assert shutbox("copy", **options).returncode == 0
    copy = empty / "notebooks" / "01_dice.ipynb"
    text = copy.read_text(encoding="utf-8").replace("weights = None", "weights = [2,1,1,1,1,1]")
    copy.write_text(text, encoding="utf-8")
    assert shutbox("run", copy, "--out", "mine", **options).returncode == 0
    results = json.loads((empty / "mine/data/01_dice/results.json").read_bytes())["results"]
    assert results["likeliest_total_chance"] == pytest.approx(8 / 49)
