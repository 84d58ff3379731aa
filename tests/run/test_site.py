"""The pages of a run and of a sweep, in a real browser: offline, at 390 px, and by keyboard."""

import base64
import json
import os
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest
from browser import IN_A_BROWSER, fits
from conftest import ROOT, write_notebook

pytestmark = IN_A_BROWSER


@pytest.fixture
def lab(site, tmp_path):
    """The address of a JupyterLab that serves the site, with settings of its own."""
    homes = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=site, env=os.environ | homes) as server:
        try:
            deadline = time.monotonic() + 120
            while not list(tmp_path.glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            about = json.loads(next(tmp_path.glob("jpserver-*.json")).read_bytes())
            yield f"{about['url']}lab?token={about['token']}"
        finally:
            server.terminate()


def test_the_pages_in_jupyterlabs_viewer(lab, page):
    def trusted(file):
        page.evaluate(
            "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => {})", file
        )
        page.locator(".jp-HTMLViewer:visible iframe[src^='blob:']").wait_for()
        page.locator(":text-is('Trust HTML'):visible").click()
        return page.frame_locator(".jp-HTMLViewer:visible iframe")

    page.context.set_offline(False)
    page.set_viewport_size({"width": 1200, "height": 900})
    page.goto(lab)
    page.wait_for_selector(".jp-Launcher", timeout=120_000)
    game = trusted("what-to-shut.html")
    for target in "#die-1-4", "#die-2-5", "#moves .best":
        game.locator(target).click()
    game.locator("#tile-9[aria-pressed=false]").wait_for()

    notebook = trusted("03_strategies.html")  # a new tab, and so a step in JupyterLab's history
    notebook.locator(".output img[role=button]").first.click()
    notebook.locator("dialog").get_by_text("Close").click()
    notebook.locator("dialog").wait_for(state="hidden")

    page.get_by_role("tab", name="what-to-shut.html").click()
    game.locator("#undo").click()
    game.locator("[data-state=choosing] #tile-9[aria-pressed=true]").wait_for()


def test_a_notebook_on_a_phone(site, page):
    page.goto((site / "03_strategies.html").as_uri())
    assert fits(page) and page.locator("pre:has-text('def value(board)')").is_visible()
    assert page.locator("pre:has-text('import Rules')").is_hidden()
    drawing = page.locator("pre:has-text('plot.bars')").all()
    assert drawing and all(code.is_hidden() for code in drawing)
    page.wait_for_selector(".sideways + pre:has-text('def value(board)')")
    assert page.locator("small:has-text('to print')").count() == 1
    policy = page.locator(".wide:has(th:text-is('Dice'))")
    page.wait_for_selector(".sideways + .wide:has(th:text-is('Dice'))")
    policy.evaluate("table => table.scrollLeft = 300")
    assert 0 <= policy.locator("td").first.bounding_box()["x"] < 30

    page.locator(".output img").first.tap()
    assert page.locator("dialog img").bounding_box()["width"] > 780
    page.tap("#zoom")
    whole = page.locator("dialog img").bounding_box()
    assert whole["x"] + whole["width"] <= 390 and whole["y"] + whole["height"] <= 800
    page.go_back()
    page.wait_for_selector("dialog", state="hidden")
    page.locator(".output img").first.tap()
    page.keyboard.press("Escape")
    page.wait_for_function("!history.state")
    assert page.url.endswith("03_strategies.html")
    assert page.locator("text=to enlarge").count() == page.locator(".output img").count()
    assert page.locator("text=Download this figure").count() == page.locator(".output img").count()
    assert "leave out “Simulated”, “Low” and “High”" in page.inner_text(
        ".links:has([href$='-strategies.md'])"
    )
    names = []
    for name in "03_strategies", "04_flip_game":
        page.goto((site / f"{name}.html").as_uri())
        with page.expect_download() as download:
            page.tap(".output a[href$='-strategies.csv']")
        names.append(download.value.suggested_filename)
    assert names == ["03_strategies-strategies.csv", "04_flip_game-strategies.csv"]
    assert page.locator("math").first.bounding_box()["height"] > 5 and fits(page)
    page.wait_for_selector(".sideways + .wide > math")


def test_a_reader_who_skips_the_code(site, page):
    page.goto((site / "03_strategies.html").as_uri())
    assert page.locator("td:has-text('Shut the highest')").first.bounding_box()["width"] > 300
    assert "advice to remember" in page.inner_text("aside")
    page.tap("#switch")
    for name in "03_strategies", "04_flip_game":
        page.goto((site / f"{name}.html").as_uri())
        assert not page.locator(".highlight:visible, summary:visible").count()
        assert page.locator(".output img").first.is_visible() and page.is_visible("aside")
        assert not page.locator("main code:visible").count()
    page.tap("#switch")
    assert page.locator(".highlight:visible").count() > 5
    page.go_back()
    page.wait_for_selector(".highlight:visible")
    assert not page.is_checked("#no-code")


def test_the_code_can_be_hidden_on_a_page_that_jupyter_serves(page, lab):
    page.context.set_offline(False)
    page.goto(lab.replace("lab?", "files/03_strategies.html?"))
    page.tap("#switch")
    assert page.is_visible("h1") and not page.locator(".highlight:visible").count()


def test_a_page_says_which_rules_it_is_for_and_how_to_get_others(site, page):
    page.goto((site / "03_strategies.html").as_uri())
    assert "This page is for tiles 1 to 9" in page.inner_text("aside")
    assert page.inner_text("aside code") == "shutbox run 03_strategies -p tiles 10"
    assert "set below" not in page.inner_text("main")


def test_a_users_own_notebook(cli, page, tmp_path):
    picture = (ROOT / "figures/01_dice/totals.png").read_bytes()
    (tmp_path / "my pic.png").write_bytes(picture)
    prose = nbformat.v4.new_markdown_cell(
        "## Part two\n\n[go](#Part-two) ![a](attachment:a.png) ![b](my%20pic.png)\n\n"
        "\\begin{align} a &= b \\\\ c &= d \\end{align}\n\n"
        "$$\\begin{aligned} e &= f \\end{aligned}$$ $\\text{a<b & c}$ and on",
        attachments={"a.png": {"image/png": base64.b64encode(picture).decode()}},
    )
    bar = "import time, tqdm\nfor _ in tqdm.trange(4, mininterval=0): time.sleep(0.25)"
    drawn = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    write_notebook(tmp_path / "own.ipynb", "n = 1", prose, bar, drawn)
    assert (
        cli("run", "own.ipynb", "--out", "A")[0]
        == cli("run", "-f", "A/run.json", "--out", "B")[0]
        == 0
    )
    page.goto((tmp_path / "B" / "own.html").as_uri())
    widths = page.eval_on_selector_all("main img", "all => all.map(image => image.naturalWidth)")
    assert len(widths) == 3 and min(widths) > 300 and page.locator("#Part-two").count() == 1
    assert page.locator("mtext").last.text_content().split() == ["a<b", "&", "c"]
    assert page.locator("math mtable").count() == 2 and page.inner_text("main").count("%|") == 1


def test_a_sweep(cli, page, tmp_path):
    assert (
        cli("sweep", "dice", "--over", "tiles", 7, 8, 10, "-p", "formats", "svg", "--out", "S")[0]
        == 0
    )
    page.goto((tmp_path / "S" / "index.html").as_uri())
    assert page.locator("th").all_inner_texts() == ["Result", "Tiles 7", "Tiles 8", "Tiles 10"]
    assert page.locator("figure").count() == 1 and fits(page)  # only the opening moves vary
    assert "likeliest total: 16.67%" in page.inner_text("main")
    assert pd.read_csv(tmp_path / "S" / "comparison.csv").shape == (2, 4)  # no first throw loses
    page.tap("li:has-text('tiles 1 to 8; 2d6') a")
    page.tap("text=The comparison >> nth=0")
    page.wait_for_url((tmp_path / "S" / "index.html").as_uri(), timeout=20_000)
