"""The committed notebooks, figures and data are what the code writes. If not: make refresh."""

import json
import re
from html.parser import HTMLParser
from urllib.parse import unquote

import matplotlib
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, shutbox, snapshot
from matplotlib.image import imread, imsave

from shutbox.parameters.notebooks import BUILT_IN
from shutbox.report.outputs import contents_of
from shutbox.run.without_code import article


def committed():
    return {folder: snapshot(ROOT / folder) for folder in ("figures", "data")}


def cells(path):
    """A notebook's sources and words, but for the last cell, which gives package versions."""

    def words(output):
        text = "".join(output["data"]["text/plain"])
        assert not re.search(r"\.0*[1-9]\d{13}", text), "a float is printed to its last bits"
        return text

    found = json.loads(path.read_bytes())["cells"][:-1]
    return [(cell["source"], [*map(words, cell.get("outputs", []))]) for cell in found]


def figure_faults(old, new, pixels):
    """Other words, or a picture that differs by more than its smoothing."""
    words = [
        re.findall(r"<text[^>]*>([^<]*)", p.with_suffix(".svg").read_text("utf-8"))
        for p in (old, new)
    ]
    if words[0] != words[1]:
        return [f"{old.stem} has other words"]
    a, b = (imread(path) for path in (old, new))
    if pixels and (a.shape != b.shape or (np.abs(a - b) > 0.2).sum() > 20):
        return [f"{old.stem} looks different"]
    return []


@pytest.mark.slow
def test_the_comparison_of_figures_can_fail(tmp_path):
    old, new = ROOT / "figures/01_dice/totals.png", tmp_path / "totals.png"
    picture = imread(old)
    picture[300:306, 300:306, :3] = 1 - picture[300:306, 300:306, :3].round()
    imsave(new, picture)
    new.with_suffix(".svg").write_bytes(old.with_suffix(".svg").read_bytes())
    assert figure_faults(old, new, pixels=True) == ["totals looks different"]
    assert figure_faults(old, old.with_stem("one_die"), pixels=False) == ["totals has other words"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))


def check_pages(run):
    for path in run.glob("*.html"):
        for tag, attrs in Page(path).tags:
            target = attrs.get("href") or attrs.get("src") or "data:"
            assert tag != "img" or attrs["alt"]
            assert tag != "details" or "open" not in attrs
            if not target.startswith(("data:", "#")) and not (tag == "a" and "://" in target):
                assert (run / unquote(target.partition("#")[0])).is_file(), target
    assert "<math" in (run / "04_flip_game.html").read_text(encoding="utf-8")


def made_with(package):
    """Whether the committed files were made with the version that is installed."""
    text = (ROOT / "notebooks/01_dice.ipynb").read_text("utf-8")
    return bool(re.search(rf"{package.__name__} {re.escape(package.__version__)}[,.]\W", text))


def sampled(text):
    """Another NumPy may draw other random numbers from the same seed."""
    return not made_with(np) and bool(re.search("(?i)sampl|simulat|intervals|your_games", text))


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    before, out = committed(), tmp_path_factory.mktemp("fresh")
    done = shutbox("run", "--out", out, cwd=out)
    assert done.returncode == 0 and committed() == before, done.stderr
    return out


def pairs(fresh, *patterns):
    found = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert found
    return [(path, fresh / path.relative_to(ROOT)) for path in found]


def test_a_default_run_has_the_committed_files_numbers_and_tables(fresh):
    for folder, files in committed().items():
        assert snapshot(fresh / folder).keys() == files.keys()
    for paths in pairs(fresh, "data/*/results.json"):
        old, new = (json.loads(path.read_bytes()) for path in paths)
        assert new["parameters"] == old["parameters"] and new["format"] == 1
        assert new["results"].keys() == old["results"].keys()
        for name, value in old["results"].items():
            if not sampled(f"{paths[0].parent.name} {name}"):
                assert new["results"][name] == pytest.approx(value, rel=1e-8, abs=0), name
    for paths in pairs(fresh, "data/*/*.md"):
        if not sampled(paths[0].parent.name + paths[0].read_text("utf-8")):
            assert paths[1].read_bytes() == paths[0].read_bytes(), paths[0]
            old, new = (pd.read_csv(path.with_suffix(".csv")) for path in paths)
            pd.testing.assert_frame_equal(new, old, rtol=1e-7, atol=1e-12, obj=str(paths[0]))
    check_pages(fresh)
    leads = [tag for tag in Page(fresh / "index.html").tags if tag[1].get("class") == "lead"]
    assert len(leads) == 9


def test_a_released_name_is_still_written_or_the_changelog_says_that_it_is_gone(fresh):
    released = json.loads((ROOT / "tests" / "project" / "released_names.json").read_bytes())
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    for notebook, kinds in released.items():
        contents = contents_of(fresh, notebook)
        now = {kind: [name.replace(" ", "_") for name in contents[kind]] for kind in kinds}
        gone = {name for kind in kinds for name in kinds[kind].split() if name not in now[kind]}
        listed = "".join(re.findall(rf"(?m)^\| `{notebook}` \|.*", changelog))
        assert [name for name in gone if f"`{name}`" not in listed] == [], notebook


@pytest.mark.slow
def test_a_default_run_has_the_committed_pixels_and_library_made_text(fresh):
    for old, new in pairs(fresh, "data/*/*.tex", "[df]*/0*/*.md"):
        assert new.read_bytes() == old.read_bytes(), old
    # Another release of matplotlib may place things differently, but not say other things.
    for old, new in pairs(fresh, "figures/*/*.png"):
        assert figure_faults(old, new, pixels=made_with(matplotlib)) == []
    for old, new in pairs(fresh, "notebooks/0?_*[a-z].ipynb"):
        assert cells(new) == cells(old)


@pytest.mark.slow
def test_a_run_repeats_byte_for_byte_from_its_record(tmp_path):
    args = ["-p", "tiles", "6", "-p", "cards", "8", "-p", "flip_dice", "2d4", "-p", "games", "1e3"]
    assert shutbox("run", "2", "flip", *args, cwd=tmp_path).returncode == 0
    first = tmp_path / "runs" / "cards-8_flip_dice-2d4_games-1000_tiles-6"
    assert shutbox("run", "-f", first / "run.json", "--out", "again", cwd=tmp_path).returncode == 0
    assert snapshot(tmp_path / "again") == snapshot(first)
    found = json.loads((first / "data/04_flip_game/results.json").read_bytes())["results"]
    assert found["expected_turns"] == pytest.approx(22.043937735)


@pytest.mark.parametrize("name", BUILT_IN)
def test_an_edition_without_code_is_up_to_date_and_has_no_word_about_it(name):
    path = ROOT / "notebooks" / "without_code" / f"{name}.md"
    text = path.read_text("utf-8")
    assert text == article(ROOT / "notebooks" / f"{name}.ipynb")
    assert not re.findall(r"(?i)`|\b(?:code|cell|python|engine|function|parameter)s?\b|\{'", text)
    links = re.findall(r"\]\(([^):]+)\)", text)
    assert all((path.parent / link).is_file() for link in links)
    assert sum(link.endswith(".png") for link in links) == len(contents_of(ROOT, name)["figures"])
    assert f"without_code/{name}.md" in (ROOT / "README.md").read_text("utf-8")


def test_the_checkout_cannot_be_used_as_an_output_folder(cli):
    assert cli("run", "1", "--out", ROOT)[0] == 2 and not (ROOT / ".shutbox").exists()


def test_the_readme_quotes_the_committed_results():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    answers = "".join(p.read_text(encoding="utf-8") for p in ROOT.glob("data/*/contents.json"))
    quoted = re.findall(r"\*\*(\d[\d.,]*%?)\*\*", readme)
    assert len(quoted) >= 6 and all(number in answers for number in quoted)
