"""The notebooks' tables, whole, against the brute force: on five boxes, with other players, aims
and stakes."""

from collections import Counter
from dataclasses import replace
from functools import cache

import brute
import matplotlib.style
import pytest
from conftest import quick_and_slow
from reader import Reader

Box = brute.Box
CASES = [
    (Box((1, 2, 3, 4), 2, (1, 1, 1)), {"players": 3, "shut_pays": 2}, "win", {"rounds": 2}),
    (
        Box((1, 2, 3, 4), 2, (1, 1, 3), "always", move="single"),
        {"players": 2},
        "sum",
        {"out_at": 6},
    ),
    (Box((1, 2, 3), 1, (1,) * 4, max_tiles=2), {"players": 3, "shut_wins": False}, "count", {}),
    (Box((1, 2), 2, (1, 1), "low_total", back_row=True), {"players": 2}, "win", {"first_to": 12}),
    (
        Box((1, 2, 3, 5), 2, (1,) * 4, "always", True, "sum_or_difference", losing_total=4),
        {"players": 2, "scoring": "digits", "shut_pays": 2.5},
        "digits",
        {"stop_at": 4},
    ),
]
cases = pytest.mark.parametrize("case", quick_and_slow(CASES, 1), ids=range(len(CASES)))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with matplotlib.style.context("default"):
        yield


def page(name, box, *cells, **terms):
    fields = {n: v for n, v in vars(box).items() if n not in ("count", "others")}
    fields |= {"tiles": list(box.tiles), "dice": f"{box.count}d{len(box.weights)}"}
    reader = Reader(name, games=50, formats="svg", **fields | terms)
    reader.part(*cells)
    return reader


def same(column, expected):
    """A column of a table is this dict of exact numbers."""
    assert column.dropna().to_dict() == pytest.approx({k: float(v) for k, v in expected.items()})


def cost(box, aim):
    return lambda board: -(not board) if aim == "win" else brute.score(box, board, aim)


def best(box, aim="win"):
    return abs(brute.best_play(box, cost(box, aim))[0])


def mean(chances):
    return sum(score * chance for score, chance in chances.items())


@cases
def test_winnability(case):
    box = case[0]
    reader = page("winnability", box, "table ladder", "table by_tiles")
    perfect, *_, shared, fresh = reader.table("ladder")["Games won"]
    assert [perfect, shared, fresh] == pytest.approx(
        [float(best(box)), float(brute.shared(box)), brute.rerolled(box)]
    )
    sizes = {n: replace(box, tiles=tuple(range(1, n + 1))) for n in (1, 2, 3)}
    table = reader.table("by_tiles").loc[list(sizes)]
    for head, truth in {"Perfect play": best, "Winnable": brute.shared}.items():
        same(table[head], {n: truth(each) for n, each in sizes.items()})


@cases
def test_strategies(case):
    box, _, aim, _ = case
    by = "sum" if aim == "win" else aim
    reader = page("strategies", box, "# Table strategies", "# Table aims", objective=aim)
    plays = {
        n: brute.named_play(box, n) for n in ("highest", "fewest", "most", "survival", "random")
    }
    plays["optimal"] = brute.best_play(box, cost(box, aim))[1]
    plays["worst"] = brute.best_play(box, lambda board: -cost(box, aim)(board))[1]
    scores = {name: brute.final_scores(box, play, by) for name, play in plays.items()}
    values = {name: s.get(0, 0) if aim == "win" else mean(s) for name, s in scores.items()}
    same(reader.table("strategies").iloc[:, 0], values)
    for row, results in reader.table("aims").iterrows():
        assert results["Wins" if row == "win" else f"Mean {row}"] == pytest.approx(best(box, row))


@cases
def test_house_rules(case):
    box = case[0]
    cells = "table move_rules", "table one_die", "Tables turns and left_open"
    reader = page("house_rules", box, *cells)
    moves = {
        move: best(replace(box, move=move)) for move in ("sum", "single", *brute.NEW_MOVES[:4])
    }
    same(reader.table("move_rules")["Wins"][list(moves)], moves)
    for rule in ("last_one", "low_total", "high_shut", "always") if box.count > 1 else ():
        for way in "optional", "forced":
            truth = best(replace(box, one_die=rule, one_die_forced=way == "forced"))
            assert reader.results[f"{rule}_{way}"] == pytest.approx(float(truth))
    turns = Counter()
    for (_, throws), chance in brute.endings(box, brute.named_play(box, "optimal")).items():
        turns[throws] += chance
    same(reader.table("turns")["Chance"], +turns)


@cases
def test_matches(case):
    box, terms, _, _ = case
    reader = page("matches", box, "table seats", "# Table stakes", "# Table race", **terms)
    players, pays = terms["players"], terms.get("shut_pays", 1)
    played = cache(
        lambda n, pay: brute.match(
            box, n, terms.get("scoring", "sum"), terms.get("shut_wins", True), pay
        )
    )
    for pay in {1, 2, pays}:
        gains = dict(enumerate(played(players, pay), 1))
        same(reader.table("stakes")[f"A shut box pays {pay:g}"], gains)
    for n in (2, 3) if pays == 1 else ():
        same(
            reader.table("seats").loc[n], {f"Seat {s}": p for s, p in enumerate(played(n, None), 1)}
        )
    rivals = [brute.quickest_play(box)] * (players - 1)
    if brute.race(box, rivals):
        for name in "quickest", "highest", "random":
            mine = rivals[0] if name == "quickest" else brute.named_play(box, name)
            alone, beside = brute.race(box, [mine]), brute.race(box, [mine, *rivals])
            found = reader.table("race").loc[name].dropna().tolist()
            assert found == pytest.approx([alone[1], beside[0][0]] if alone else [])


@cases
def test_evenings(case):
    box, _, aim, ending = case
    by, ending = "count" if aim == "count" else "sum", ending or {"rounds": 3}
    cells = "# Table seats", "table skill", "table fair", "table length"
    reader = page("evenings", box, *cells, seats=["most", by], scoring=by, **ending)
    plays = {name: brute.named_play(box, name) for name in ("most", "highest", "random")}
    plays[by] = brute.best_play(box, cost(box, by))[1]
    scores = {name: brute.final_scores(box, play, by) for name, play in plays.items()}
    seats, full = [scores["most"], scores[by]], [brute.score(box, box.start, by)] * 2

    def shares(starts=None):
        return brute.evening(seats, starts=starts, full=full, **ending)[0]

    assert reader.table("seats")["Share"].tolist() == pytest.approx(shares())
    assert reader.table("seats")["Mean score"].tolist() == pytest.approx(list(map(mean, seats)))
    fair = reader.table("fair")
    assert fair["No head starts"].tolist() == pytest.approx(shares())
    assert fair["Fair starts given"].tolist() == pytest.approx(shares(fair["Fair start"].tolist()))
    for rival, column in zip(("highest", "random"), reader.table("skill").T.values, strict=True):
        truth = [brute.evening([scores[by], scores[rival]], n)[0][0] for n in (1, 2, 3)]
        assert column[:3].tolist() == pytest.approx(truth)
    if "rounds" not in ending:
        lengths = brute.evening(seats, full=full, **ending)[1]
        same(reader.table("length")["Chance"][:3], dict(list((+lengths).items())[:3]))


def test_flip_game():
    reader = Reader("flip_game", cards=4, flip_dice="2d3", weights=[1, 1, 2], formats="svg")
    reader.part("table growth", "try_out(my_strategy)")
    same(reader.table("growth").iloc[:, 0], {n: brute.flip(n, 2, (1, 1, 2)) for n in range(1, 5)})
    greedy = reader.table("strategies")["Expected turns"]["greedy"]
    assert greedy == pytest.approx(float(brute.flip(4, 2, (1, 1, 2), brute.greedy)))


@pytest.mark.parametrize(
    ("name", "constant", "line", "tables"),
    [
        (
            "strategies",
            "STRATEGIES = {",
            '"mine": lambda board, moves: max(moves, key=min),',
            ["advice", "strategies", "scores", "aims", "ranking"],
        ),
        ("house_rules", "VARIANTS = {", '"mine": Rules(4, "1d8"),', ["rules", "variants"]),
    ],
    ids=["strategy", "box"],
)
@pytest.mark.slow
def test_one_more_line_is_compared_everywhere(name, constant, line, tables):
    reader = Reader(name, tiles=5, games=50, formats="svg")
    place = reader.cell_with(constant)
    reader.cells[place] = reader.cells[place].replace(constant, constant + line)
    reader.run()
    folder = reader.scope["report"].folder
    for table in tables:
        assert "mine" in reader.table(table).to_csv().lower(), table
    for figure in {"advice", "win_chance", "scores"} if name == "strategies" else {"variants"}:
        assert ">Mine" in next(folder.rglob(f"{figure}.svg")).read_text("utf-8"), figure
