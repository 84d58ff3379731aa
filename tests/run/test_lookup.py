"""The page "What should I shut?" in a real browser: its numbers, and its use on a phone."""

import json
import os
import re
import shlex
from dataclasses import replace

import brute
import numpy as np
import pytest
from browser import FIREFOX, IN_A_BROWSER, fits
from conftest import rules_of

from shutbox import Dice, Rules, solve
from shutbox.analysis.aims import Aim
from shutbox.analysis.strategies import cheat_sheet
from shutbox.game.scoring import scores
from shutbox.run import lookup
from shutbox.run import site as pages
from shutbox.solvers.policy import first_least

pytestmark = IN_A_BROWSER


def tap(page, *ids):
    for name in ids:
        address = page.url
        page.tap(f"#{name}")
        if name == "undo":  # which may go Back, and that takes a moment
            page.wait_for_function("was => location.href !== was && !goingBack", arg=address)


def state(page):
    return page.get_attribute("main", "data-state")


def open_tiles(page):
    return " ".join(page.locator("#tiles [aria-pressed=true]").all_inner_texts())


def look_up(folder, rules, objective="win"):
    html = pages.render("lookup.html", lookup=lookup.data([rules], [objective]))
    (folder / "page.html").write_text(html, "utf-8")
    return (folder / "page.html").as_uri()


def test_what_should_i_shut(site, page):
    page.goto((site / "index.html").as_uri())
    page.tap("main a >> nth=0")
    tap(page, "tile-3", "tile-6", "tile-8", "die-1-3", "die-2-5")
    offered = [text.split() for text in page.locator("#moves button").all_inner_texts()]
    assert offered == [["Shut", "1+7", "4.75%"], ["Shut", "1+2+5", "2.47%"]] and fits(page)
    page.tap("#moves button >> nth=0")
    assert (open_tiles(page), state(page)) == ("2 4 5 9", "before")
    tap(page, "again", *(f"tile-{tile}" for tile in range(3, 10)))
    assert "22.22%. Throw one die" in page.inner_text("#state")
    assert page.locator(".spare #die-2-1").count()
    tap(page, "count-2", "die-1-1", "die-2-2")
    page.tap("#moves button")
    assert state(page) == "won" and "You have shut the box" in page.inner_text("#state")


def test_a_lost_game_and_a_wrong_die(site, page):
    page.goto((site / "what-to-shut.html").as_uri())
    tap(page, "tile-2", "tile-5", "tile-7", "die-1-1", "die-2-1")
    assert page.inner_text("#state") == "The game is lost, with a score of 31 (by sum)."
    tap(page, "undo")
    assert (open_tiles(page), state(page)) == ("1 3 4 6 8 9", "before")
    assert page.locator("#throw [aria-pressed=true]").count() == 1


def test_tiles_are_played_as_on_a_real_box_and_the_address_keeps_the_game(site, page):
    page.goto((site / "what-to-shut.html").as_uri() + "#open=4,5,6,8,9")
    tap(page, "die-1-4", "die-2-4", "tile-5")
    assert state(page) == "choosing" and "No move for 4+4 shuts 5" in page.inner_text("#advice")
    tap(page, "tile-8", "die-1-4", "die-2-5", "tile-4")
    page.reload()
    assert (open_tiles(page), page.inner_text(".picked")) == ("4 5 6 9", "4")
    tap(page, "tile-5")
    assert (open_tiles(page), state(page)) == ("6 9", "before")
    page.tap("text=Index >> nth=0")
    page.wait_for_url("**/index.html")
    page.go_back()
    assert open_tiles(page) == "6 9"
    tap(page, "undo")
    assert (open_tiles(page), state(page)) == ("4 5 6 9", "choosing")
    page.goto(page.url.partition("#")[0] + "#open=1,77")
    page.wait_for_selector("text=no position of this box")


@pytest.mark.parametrize(
    ("rules", "objective"),
    [(Rules(6), "win"), (Rules(4, back_row=True, move="any_operation"), "count")],
)
def test_whole_games(rules, objective, page, tmp_path):
    best, rng, endings = solve(rules, objective), np.random.default_rng(3), set()
    page.goto(look_up(tmp_path, rules, objective))
    while len(endings) < 2:
        board = rules.board
        while state(page) == "before":
            throw = rules.dice.roll(1, rng)[0, : best.advise_dice(board)["dice"][0]].tolist()
            tap(page, *(f"die-{die}-{face}" for die, face in enumerate(throw, 1)))
            advice = best.advise(board, throw)
            assert state(page) == ("choosing" if len(advice) else "lost")
            if len(advice):
                page.tap("#moves .best")
                board = advice["leaves"][0]
            assert sorted(open_tiles(page).split()) == sorted(map(str, board))
        score = sum(board) if objective == "win" else len(board)
        assert f"a score of {score}" in page.inner_text("#state")
        endings.add(state(page))
        tap(page, "again")


def test_a_double_tap_plays_one_move_and_undo_stays_in_sight(page, tmp_path):
    page.goto(look_up(tmp_path, Rules(12, move="any_operation")))
    tap(page, "die-1-6", "die-2-6")
    (last := page.locator("#moves button").last).scroll_into_view_if_needed()
    assert page.evaluate("$('moves').scrollTop") > 3000
    assert 0 <= page.locator("#undo").bounding_box()["y"] < 200
    last.dblclick()
    assert state(page) == "before" and not page.locator("#throw [aria-pressed=true]").count()
    assert page.evaluate("history.state.length") == 3
    assert page.locator("#tiles").bounding_box()["y"] > 0
    tap(page, "undo", "die-1-1")
    page.locator("#tile-7").dblclick()
    assert "7" not in open_tiles(page).split()


def test_back_tiles_stand_behind_theirs_on_a_small_phone(page, tmp_path):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(look_up(tmp_path, Rules(9, "1d8", back_row=True)))
    boxes = [[page.locator(f"#tile-{t}").bounding_box() for t in (n, f"{10 - n}b")] for n in (1, 9)]
    assert all(front["x"] == back["x"] and back["y"] < front["y"] for front, back in boxes)
    assert boxes[0][0]["y"] == boxes[1][0]["y"] and page.is_disabled("#tile-9")
    assert "back row" in page.inner_text("main") and "greyed" in page.inner_text("main")
    tap(page, "tile-5b")
    assert "5b" in open_tiles(page) and "only be shut" in page.inner_text("#advice")


@pytest.mark.parametrize("address", ["", "#open=1,2,4,5"])
def test_the_dice_stay_where_they_are_and_a_slip_loses_no_throw(page, tmp_path, address):
    page.goto(look_up(tmp_path, Rules(), "sum") + address)
    place = page.locator("#die-1-1").bounding_box()
    for face in "die-1-3", "die-2-4", "die-2-6", "die-1-6":
        tap(page, face)
        assert page.locator("#die-1-1").bounding_box() == place
    tap(page, "again", "tile-9", "die-1-3", "tile-8", "die-2-4", "tile-9")
    assert state(page) == "choosing" and "9 is already shut" in page.inner_text("#advice")
    assert open_tiles(page) == "1 2 3 4 5 6 7"


def test_back_after_undo_goes_further_back(page, tmp_path):
    page.goto(look_up(tmp_path, Rules()))
    tap(page, "tile-9", "tile-8", "tile-7", "undo", "undo")
    assert open_tiles(page) == "1 2 3 4 5 6 7 8"
    page.go_back()
    page.wait_for_selector("#tile-9[aria-pressed=true]")


def test_a_run_about_scores_coaches_for_them_and_can_switch(cli, page, tmp_path):
    assert cli("run", 7, "-p", "tiles", 4, "-p", "scoring", "count", "--out", "A")[0] == 0
    page.goto((tmp_path / "A" / "what-to-shut.html").as_uri())
    tap(page, "tile-4")
    assert "your average score is" in page.inner_text("#state")
    page.select_option("#aim", "win")
    page.wait_for_selector("#state:has-text('you win')")
    assert open_tiles(page) == "1 2 3" and page.url.endswith("#aim=win&open=1,2,3&dice=1")
    tap(page, "tile-3")
    page.reload()
    tap(page, "undo")
    assert open_tiles(page) == "1 2 3" and "you win" in page.inner_text("#state")
    tap(page, "undo", "undo")
    assert open_tiles(page) == "1 2 3 4" and "average score" in page.inner_text("#state")
    assert page.is_disabled("#undo")


@pytest.mark.skipif(not FIREFOX and not os.environ.get("CI"), reason="needs Firefox")
def test_a_game_in_firefox(tmp_path):
    from marionette_driver import Wait
    from marionette_driver.marionette import Marionette

    options = {
        "headless": True,
        "port": 0,
        "gecko_log": str(tmp_path / "log"),
        "startup_timeout": 300,
    }
    firefox = Marionette(bin=os.path.realpath(FIREFOX), workspace=str(tmp_path), **options)
    try:
        firefox.start_session()
        firefox.navigate(look_up(tmp_path, Rules(4, one_die="never")))

        def click(*selectors):
            for selector in selectors:
                firefox.find_element("css selector", selector).click()
            return firefox.find_element("id", "state").text

        assert "The best move is 3+4" in click("#die-1-3", "#die-2-4")
        assert "game is lost" in click("#moves .best", "#die-1-6", "#die-2-6")
        click("#undo", "#undo", "#undo")
        Wait(firefox, timeout=60).until(lambda _: "You threw 3+4" in click())
        assert "You have shut the box" in click(
            "#moves .best", "#die-1-1", "#die-2-2", "#moves .best"
        )
    finally:
        firefox.cleanup()


def test_a_turn_by_keyboard(site, page):
    page.goto((site / "what-to-shut.html").as_uri())
    for target in "die-1-4", "die-2-5", "move-510":
        for _ in range(40):
            if page.evaluate("document.activeElement.id") != target:
                page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    assert "14.50%" in page.inner_text("#state")
    assert page.evaluate("document.activeElement.id") == "die-1-1"  # ready for the next throw


def test_a_box_too_large_for_the_page_gets_a_coach(cli, page, tmp_path, monkeypatch):
    rules = Rules([*range(1, 15), 17], Dice(3, 6, [1, 1, 1, 1, 1, 2]), "never", max_tiles=3)
    given = ["-p", "tiles", "1-14,17", "-p", "dice", "3d6", "-p", "weights", "1,1,1,1,1,2"]
    assert (
        cli("run", 1, *given, "-p", "one_die", "never", "-p", "max_tiles", 3, "--out", "A")[0] == 0
    )
    page.goto((tmp_path / "A" / "index.html").as_uri())
    assert "see the best move" not in page.inner_text("main")
    page.tap("main a >> nth=0")
    assert "20,000 boards" in page.inner_text("main")
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    assert str(rules) in cli(*shlex.split(page.inner_text("pre"))[1:])[1]
    page.select_option("#box", "10-high_shut")
    assert "you win 5.38%" in page.inner_text("#state") and page.is_hidden("pre")


EVERY_BOARD = """aim => {
  const game = gameOf(HOME, aim), boards = [...game.costs.keys()].filter(game.has);
  return JSON.stringify({
    boards,
    costs: boards.map((board) => game.costs[board]),
    shown: boards.map((board) => game.show(game.costs[board])),
    scores: boards.map((board) => String(game.score(board))),
    dice: boards.map((board) => game.dice(board).map(([count]) => count)),
    lefts: game.chances[0].map((_, offer) => boards.map((board) => game.lefts(board, offer))),
  });
}"""


def ranked(best, boards, offer):
    """For each board, those that the offer's moves leave, as the engine ranks them."""
    after = best.table.after(boards, offer)
    costs, found = best.policy.costs(after), [[] for _ in boards]
    while len(live := np.flatnonzero(np.isfinite(costs).any(axis=0))):
        picks = first_least(costs[:, live])
        for place, left in zip(live.tolist(), after[picks, live].tolist(), strict=True):
            found[place].append(left)
        costs[picks, live] = np.inf
    return found


def check_every_board(page, rules, objective):
    best, aim = solve(rules, objective), Aim(objective)
    table, found = best.table, json.loads(page.evaluate(EVERY_BOARD, objective))
    boards = table.every_board()
    assert found["boards"] == boards.tolist()
    assert np.abs(found["costs"]) == pytest.approx(best.values(boards), rel=1e-12, abs=0)
    for ours, theirs in zip(found["shown"], map(aim.show, best.values(boards)), strict=True):
        half = 10.0 ** -len(theirs.rstrip("%").partition(".")[2])  # which each rounds its own way
        number = [float(text.rstrip("%").replace(",", "")) for text in (ours, theirs)]
        assert ours == theirs or number[0] - number[1] == pytest.approx(half)
    assert found["scores"] == list(map(str, scores(table, aim.scoring, boards)))
    some = slice(None, None, 1 + len(boards) // 2000)
    assert found["dice"][some] == [list(best.dice_at(board)) for board in boards[some].tolist()]
    assert found["lefts"] == [ranked(best, boards, offer) for offer in range(len(table.offers))]


@pytest.mark.parametrize("name", lookup.COMMON)
def test_a_common_box_is_solved_as_by_the_engine(name, page, tmp_path):
    _, rules = lookup.COMMON[name]
    page.goto(look_up(tmp_path, rules))
    assert page.input_value("#box") == name and page.locator("#box option").count() == 11
    assert (tmp_path / "page.html").stat().st_size < 300_000
    for objective in "win", "sum":
        check_every_board(page, rules, objective)


def test_odd_boxes_are_solved_as_by_the_engine(page, tmp_path):
    for seed in range(90):
        box = brute.random_box(seed)
        rules = rules_of(replace(box, one_die=brute.odd_sum) if seed % 4 == 0 else box)
        objective = ("win", "sum", "win", "count", "digits")[seed % 5]
        page.goto(f"{look_up(tmp_path, rules, objective)}?{seed}")
        check_every_board(page, rules, objective)


def test_the_box_is_chosen_on_the_page_and_kept_in_its_address(site, page):
    page.goto((site / "what-to-shut.html").as_uri())
    assert [path.name for path in site.glob("what-to-shut*")] == ["what-to-shut.html"]
    tap(page, "tile-9")
    page.select_option("#box", label="12 tiles with three dice")
    assert "you win 9.89%" in page.inner_text("#state") and fits(page)
    tap(page, "die-1-6", "die-2-5", "die-3-1")
    page.reload()
    assert "The best move is 12" in page.inner_text("#state") and "#box=12-3d6&" in page.url
    tap(page, "undo", "undo", "undo", "undo")
    assert (page.input_value("#box"), open_tiles(page)) == ("9-high_shut", "1 2 3 4 5 6 7 8")
    for address, words in ("box=12-never", "you win 0.36%"), ("box=77", "no position"):
        page.goto(f"{page.url.partition('#')[0]}#{address}")
        page.wait_for_selector(f"text={words}")


# Each control's place. A move belongs to the list of one board and one throw.
PLACES = """() => Object.fromEntries([...document.querySelectorAll("main button, select, a")].map(
  (each, n, all) => [
    each.id.startsWith("move") ? each.id + $("moves").dataset.list : each.id || all.length - n,
    JSON.stringify(each.getBoundingClientRect()),
  ]).concat([["list", JSON.stringify($("moves").getBoundingClientRect())]]))"""


@pytest.mark.parametrize("aim", ["win", "sum", "target"])
@pytest.mark.parametrize(
    "address",
    ["", "open=1,2,3", "open=1,2,3,4,5,6,7,8&throw=6,6", "box=12-3d6&open=2,4", "box=own-1"],
)
def test_nothing_moves_and_every_message_fits(page, tmp_path, address, aim):
    page.set_viewport_size({"width": 375, "height": 600})
    own = Rules(6, move="sum_or_difference") if "own" in address else Rules()
    page.goto(f"{look_up(tmp_path, own)}#aim={aim}&{address}")
    page.evaluate("scrollTo(0, 60)")
    places, rng, states = page.evaluate(PLACES), np.random.default_rng(1), set()
    for _ in range(80):
        names = page.locator("main button:enabled").evaluate_all("all => all.map(e => e.id)")
        moves = [name for name in names if name.startswith("move")]
        taps = moves if moves and rng.random() < 0.4 else names
        taps = ["undo"] if "undo" in names and rng.random() < 0.2 else taps
        scrolled = int(rng.integers(120))  # so that each step of the history has another place
        page.evaluate("y => scrollTo(0, y)", scrolled)
        page.evaluate("id => $(id).click()", rng.choice(taps).item())
        page.wait_for_function("!goingBack")
        page.evaluate("new Promise(requestAnimationFrame)")
        assert page.evaluate("scrollY") == scrolled
        page.evaluate("scrollTo(0, 60)")
        for name, place in page.evaluate(PLACES).items():
            assert places.setdefault(name, place) == place
        assert page.evaluate("$('messages').scrollHeight <= $('messages').clientHeight")
        states.add(state(page))
    assert {"before", "choosing"} <= states


def test_picked_tiles_are_never_reopened_by_the_next_throw(page, tmp_path):
    page.goto(look_up(tmp_path, Rules(6, move="sum_or_difference", one_die="never")))
    tap(page, "die-1-1", "die-2-6", "tile-5")
    assert "To shut just 5" in page.inner_text("#advice")
    page.select_option("#aim", "sum")
    tap(page, "die-1-3")
    assert open_tiles(page) == "1 2 3 4 6" and page.url.endswith("throw=3")
    tap(page, "die-2-4", "tile-6", "die-1-2")
    assert "Finish your move first" in page.inner_text("#advice")
    assert page.url.endswith("throw=3,4&picked=6")


@pytest.mark.parametrize("name", ["10-high_shut", "12-3d6", "double_shutter"])
def test_the_advice_is_that_of_the_chosen_box_and_aim(name, page, tmp_path):
    page.goto(look_up(tmp_path, Rules()))
    page.select_option("#box", name)
    rules = lookup.COMMON[name][1]
    for aim in map(Aim, ["win"] if rules.back_row else ["win", "sum"]):
        page.select_option("#aim", aim.objective)
        sheet = cheat_sheet(rules, objective=aim.objective)
        assert page.locator("#steps li").all_inner_texts() == list(sheet.player.steps)
        values = sheet.value, solve(rules, aim.objective).value
        shown = re.findall(r"\d+\.\d+", page.inner_text("#achieved"))
        assert shown == [f"{value * (100 if aim.to_win else 1):.2f}" for value in values]
    assert ("back tiles" in page.inner_text("#steps")) == rules.back_row and fits(page)


def test_a_filled_cache_needs_no_search(monkeypatch):
    first = lookup.data([Rules(4)], ["win"])
    monkeypatch.setattr("shutbox.analysis.kept.best_advice", None)
    assert json.dumps(lookup.data([Rules(4)], ["win"])["boxes"]) == json.dumps(first["boxes"])


def test_your_own_box_is_described_in_full(page, tmp_path):
    page.goto(look_up(tmp_path, rules := Rules(losing_total=7, max_tiles=2)))
    assert page.inner_text("#own") == f"Your box: {rules}." and fits(page)
    page.select_option("#box", "9-never")
    assert page.is_hidden("#own")


def test_the_pages_own_name_keeps_the_game(site, page):
    page.goto((site / "what-to-shut.html").as_uri() + "#box=10-never&open=1,2")
    page.tap("nav >> text=What should I shut? >> nth=0")
    assert open_tiles(page) == "1 2" and page.url.endswith("open=1,2")


def test_the_value_is_that_of_the_dice_that_were_chosen(page, tmp_path):
    page.goto(look_up(tmp_path, Rules()) + "#open=1,2,3")
    assert page.inner_text("#state") == "From here you win 33.33%. Throw one die."
    tap(page, "count-2")
    two = solve(Rules()).advise_dice([1, 2, 3])["value"][1]
    assert page.inner_text("#state").startswith(f"With two dice you win {two:.2%}.")


def test_a_second_die_can_be_entered_where_one_was_assumed(page, tmp_path):
    page.goto(look_up(tmp_path, Rules()) + "#open=2,4")
    tap(page, "die-1-1")
    assert "If you threw only one die, the game is lost" in page.inner_text("#state")
    assert "two dice" in page.inner_text("#advice")
    tap(page, "die-2-5")
    assert "You threw 1+5. The best move is 2+4" in page.inner_text("#state")


def test_a_score_to_beat(page, tmp_path):
    page.goto(look_up(tmp_path, Rules()))
    page.select_option("#aim", "target")
    assert "your chance of 7 or less is 36.23%" in page.inner_text("#state") and fits(page)
    assert "beats a rival's 8, and may only tie with 7" in page.inner_text(
        "#tie"
    ) and page.is_hidden("#remember")
    page.fill("#target", "3")
    page.reload()
    assert "19.86%" in page.inner_text("#state") and page.input_value("#target") == "3"
    for slip in "", "-1", "2.5":
        page.fill("#target", slip)
        assert "whole number" in page.inner_text("#tie") and "target=3&" in page.url
    for address, words, best in [
        ("target=7&open=1,2,3,4,6&throw=3,4", "7 or less is 83.33%", "1+6"),
        ("target=9&open=1,2,3,4,6&throw=3,4", "9 or less is certain", "3+4"),
        ("target=0&box=9-never&open=1,3,4&throw=3,4", "0 or less is out of reach", "3+4"),
        ("target=7&open=3,4&throw=6,6", "You have reached your target", None),
        ("target=6&open=3,4&throw=6,6", "You have missed your target", None),
        ("target=2.5", "no position", None),
    ]:
        page.goto(f"{page.url.partition('#')[0]}#aim=target&{address}")
        page.wait_for_selector(f"#messages:has-text('{words}')")
        assert not best or page.inner_text("#moves .best").split()[1] == best


@pytest.mark.parametrize("scoring", ["sum", "count", "digits"])
def test_a_target_is_solved_as_by_the_engine(page, tmp_path, scoring):
    for seed in range(12):
        rules, target = rules_of(brute.random_box(seed)), seed % (3 if scoring == "count" else 13)
        page.goto(f"{look_up(tmp_path, rules, scoring)}?{seed}")
        costs = np.array(page.evaluate("t => [...gameOf(HOME, 'target', t).costs]", target))
        best = solve(rules, scoring, target=target)
        boards = best.table.every_board()
        assert -costs[boards] == pytest.approx(best.values(boards), rel=1e-12, abs=0)


def test_a_score_on_two_rows_is_explained_and_no_chance_outlives_its_throw(page, tmp_path):
    page.goto(look_up(tmp_path, Rules()) + "#box=double_shutter&open=1b,9&throw=1,1")
    assert "19 (by sum, front row double)" in page.inner_text("#state")
    assert "exposed tiles are" in page.inner_text("main") and "%" not in page.inner_text("#counts")
