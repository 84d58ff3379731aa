"""One's own seats, aim and stakes, from the parameters to the pages."""

import pytest
from reader import Reader, functions_of

from shutbox import Rules, evaluate, match, series, solve

slow = pytest.mark.slow


def faces(board, moves, throw):
    return throw if throw in moves else min(moves, key=len)


def test_the_familys_evening(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Reader("evenings", tiles=10, rounds=3, seats=["sum", "highest", faces])
    prose = reader.part("# Table seats", "# Figure totals", "report.answer")
    players = [solve(Rules(10), "sum"), "highest", faces]
    for share in series(Rules(10), players, rounds=3).shares:
        assert f"{share:.2%}" in prose
    assert f"{evaluate(Rules(10), faces).mean_score:.2f}" in prose
    assert "over 3 rounds" in prose and "after 3 rounds" in prose and "out at" not in prose
    assert "out at 30" in Reader("evenings", out_at=30).part("report.answer")


@slow
def test_a_run_with_an_aim_stakes_and_seats(cli, tmp_path):
    given = {"tiles": 7, "objective": "Sum", "shut_pays": 2, "seats": "advice,win,random"}
    words = [word for name, value in given.items() for word in ("-p", name, value)]
    code, out, _ = cli("run", 3, 6, 7, *words, "-p", "formats", "png", "--out", "A")
    assert code == 0 and f"{solve(Rules(7), 'sum').value:.2f}" in out and "Seat 3" in out
    assert f"{match(Rules(7), 3, shut_pays=2).winnings[0]:+.4f}" in out
    menu = (tmp_path / "A" / "what-to-shut.html").read_text("utf-8").partition('id="aim"')[2]
    assert menu.index(">Lowest sum<") < menu.index(">Play to win<")
    assert cli("run", "-f", "A/run.json", "--out", "B")[1].replace("B", "A") == out.replace(
        "B", "A"
    )


def test_what_would_make_it_fair(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Reader("evenings")
    prose = reader.part("report.answer", "# Table seats", "# Table smaller_box")
    assert "**give the child a start of 47 points**" in prose
    assert "50.6% for the parent and 49.4% for the child" in prose
    assert "25.00%" not in prose and "| 8 | 9 | 26.11% |" in prose and "on **7 tiles**" in prose
    assert not reader.faults


@pytest.mark.parametrize(("out_at", "share"), [(10, "52.10%"), (45, "54.34%")])
def test_the_careful_players_share_is_for_the_ending_that_was_asked(
    out_at, share, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    reader = Reader("evenings", tiles=3, out_at=out_at, ending="out_at")
    reader.part("against_{name}")
    headline = reader.saved("contents.json")["headlines"]["against_random"]
    assert headline["text"] == share and headline["label"].endswith(f"out at {out_at}")


def test_where_points_shut_count_the_table_has_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Reader("evenings", seats="highest,random", first_to=200)
    reader.part("# Table seats")
    table = reader.table("seats")
    assert table["Share"].idxmax() == table["Mean points shut"].idxmax() == 1
    assert (table["Mean points shut"] + table["Mean score"]).tolist() == pytest.approx([45, 45])


@pytest.mark.parametrize(
    ("terms", "shares"),
    [
        ({}, [0.515929951073, 0.930898206009]),
        ({"preset": "two_dice", "rounds": 20}, [0.528994948102, 0.997758691342]),
    ],
)
def test_most_rounds_won(terms, shares):
    """The values are from an independent brute force."""
    reader = Reader("evenings", **terms)
    reader.part("def rounds_won")
    found = [reader.results[f"rounds_won_against_{rival}"] for rival in ("highest", "random")]
    assert found == pytest.approx(shares, abs=1e-12)


@pytest.mark.parametrize("rival", ["highest", "random"])
def test_rounds_won_are_kinder_since_they_drop_the_margins(rival):
    cells = functions_of("evenings")
    gaps = [
        cells.careful_shares(Rules(), n)[rival] - cells.rounds_won(Rules(), rival, n)
        for n in (1, 5)
    ]
    assert gaps[0] == pytest.approx(0, abs=1e-12) and 0 < gaps[1] < 0.03  # one round has no margins
