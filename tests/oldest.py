"""Install the lowest version of each declared dependency, and run notebooks on them."""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[1]

with tempfile.TemporaryDirectory() as temporary:
    home = Path(temporary)
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    lowest = [requirement.replace(">=", "==") for requirement in declared]
    assert {"ipython==7.34", "ipykernel==6.17"} <= set(lowest), "this would replace Colab's kernel"
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    python = home / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", ROOT, *lowest], check=True)

    log = pd.read_csv(ROOT / "examples" / "games.csv", skiprows=1)
    log.to_excel(home / "games.xlsx", index=False)
    (home / "blank.csv").write_text("Player,Die\n,3\n,4\n")
    strict = "import shutbox, warnings; read = shutbox.read_log; warnings.simplefilter('error'); "
    subprocess.run([python, "-c", strict + "read('blank.csv')"], cwd=home, check=True)
    run = ["run", "flip_game", "your_games", "-p", "log", "games.xlsx", "--out", "out"]
    subprocess.run([python, "-m", "shutbox", *run], cwd=home, check=True)
    found = {}
    for path in home.glob("out/data/*/results.json"):
        found |= json.loads(path.read_bytes())["results"]
    assert (round(found["expected_turns"], 6), found["throws"]) == (50.317928, len(log)), found
    assert "<math" in (home / "out" / "04_flip_game.html").read_text(encoding="utf-8")

    # In a hosted notebook, shutbox runs in a kernel that it did not start.
    plain = [ROOT / "notebooks" / "01_dice.ipynb", "dice.ipynb", "--no-progress-bar"]
    subprocess.run([python, "-m", "papermill", *plain], cwd=home, check=True)
    assert '"image/png"' in (home / "dice.ipynb").read_text(encoding="utf-8")
    assert list(home.glob("runs/interactive/**/results.json"))
