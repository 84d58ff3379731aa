"""Scripted games."""

import subprocess

import pytest
from conftest import COMMAND

from shutbox import PRESETS, Rules, read_log, solve
from shutbox import review as review_log
from shutbox.play import play, play_flip


def scripted(game, answers, *args, **options):
    answers, said = iter(answers.split("|")), []

    def read(prompt):
        said.append(prompt)
        answer = next(answers, "^D")
        if answer in ("^D", "^C"):
            raise EOFError if answer == "^D" else KeyboardInterrupt
        return answer

    review = game(*args, read=read, write=said.append, **options)
    return review, "\n".join(said)


def real(answers, rules=None):
    return scripted(play, answers, rules, real_dice=True)


def test_a_won_game_with_moves_typed_every_way():
    review, text = real("5 5|1 9|5,5|2,8|10|3+7|2|5+5| (6, 4) |one|5||")
    assert review.outcome == "won" and "You shut the box!" in text


@pytest.mark.parametrize(
    ("rules", "answers", "explanation"),
    [
        (Rules(), "2 3|1 3", "That makes 4, but you threw 5"),
        (Rules(), "2 3|14", "There is no tile 14"),
        (Rules(), "2 2|2 2", "only once"),
        (Rules(), "2 3|5|2 3|5", "already shut"),
        (Rules(), "2 3|five", "cannot read 'five'"),
        (Rules(), "2 7", "no die ever shows 7"),
        (Rules(), "13", "total of 13"),
        (Rules(max_tiles=2), "3 3|1 2 3", "at most 2 tiles"),
        (Rules.preset("thai"), "2 3|2 3", "Shut one tile"),
        (Rules(move="sum_or_product"), "2 3|7", "the sum or the product"),
        (Rules(move="sum_or_product"), "5", "one face for each die"),
        (Rules(move=lambda throw: [max(throw)]), "2 3|5", "what lambda allows"),
        (Rules.preset("two_to_go"), "2 3|5", "must include tile 2"),
        (Rules.preset("double_shutter"), "4 5|9b", "stands behind tile 1"),
    ],
)
def test_a_wrong_answer_is_explained_and_asked_again(rules, answers, explanation):
    _, text = real(answers, rules)
    before, found, after = text.rpartition(explanation)
    assert found and "Shut the Box" not in before.splitlines()[-1]
    assert before.splitlines()[-2] in after or before.splitlines()[-1] in after


def test_the_b_of_a_back_tile_may_be_left_out():
    _, text = real("1 1|2|4 5|9|3 4|7|3 5|8|4 4|8", Rules.preset("double_shutter"))
    assert "throw 4+4: shut 8b" in text


def test_the_review_prices_each_decision():
    review, text = real("4 5|2 3 4|^D")
    advice = solve(Rules()).advise(range(1, 10), 9).set_index("move")["value"].to_dict()
    [decision] = review.decisions
    assert decision.cost == pytest.approx(advice[9,] - advice[2, 3, 4])
    assert "best was shut 9" in text


@pytest.mark.parametrize(
    ("rules", "answers", "verdict"),
    [
        (Rules(), "1 1||1 1|", "no way of playing could have won"),
        (Rules(), "2 1|1 2|1 1|", "Some line was still alive"),
        (Rules(4, one_die="never"), "3 4|1 2 4|1 2|", "your line did"),
        (Rules(4, one_die="never"), "2 3|1 4|2 2|", "no way of playing could have won"),
        (Rules(4, one_die="never"), "1 2|3|3 4||", "your line did"),
        (Rules(4, one_die="never"), "2 2|1 3|2 1|", "Some line was still alive"),
        (
            Rules(3),
            "2|3 1|1 3|2|3 6|",
            "could have shut the box.\n  3+1, taking only the first die",
        ),
        (Rules([1, 6]), "1|2|", "a different number of dice"),
    ],
)
def test_hindsight_says_no_more_than_the_throws_show(rules, answers, verdict):
    assert verdict in real(answers, rules)[1]


def test_undo_takes_back_a_move_a_throw_and_a_lost_game():
    review, text = real("undo|4 5|1 8|u|9|1 1||1 1|undo|q")
    assert "nothing to take back" in text and text.count("Taken back") == 2
    assert review.outcome == "stopped" and [d.chosen for d in review.decisions] == ["shut 9"]


def follow_hints(game, *args, undo_at=None, **options):
    said, asked = [], []

    def read(prompt):
        asked.append(prompt)
        if len(asked) == undo_at:
            return "undo"
        if not said[-1].startswith(("Best:", "The box can no longer")):
            return "hint"
        advice = said[-1].split(": ")[1].replace(".", ",").split(",")[0].split()
        said.append("")
        return advice[0] if "di" in advice[-1] else advice[1]

    return game(*args, read=read, write=said.append, **options), said


@pytest.mark.parametrize("name", [name for name in PRESETS if name != "the_300"])
def test_following_the_hints_costs_nothing_under_every_preset(name):
    review, _ = follow_hints(play, Rules.preset(name), seed=5)
    assert review.outcome != "stopped" and not any(d.cost for d in review.decisions)


def test_a_seed_repeats_a_game_and_undo_does_not_throw_again():
    first, said = follow_hints(play)
    assert follow_hints(play, seed=first.seed) == (first, said)
    assert follow_hints(play, seed=5, undo_at=3)[0] == follow_hints(play, seed=5)[0]


@pytest.mark.parametrize("leaving", ["q", "QUIT", "^C", "^D"])
def test_leaving_is_clean(leaving):
    review, text = scripted(play, f"?|moves|{leaving}", seed=1)
    assert review.outcome == "stopped" and "You can shut" in text and "Game stopped" in text


def test_the_flip_game():
    review, text = scripted(
        play_flip, "1 1|3|1 2|1|1 1|1|2 2|4|1 2||1 2||1 2|||", 4, "2d2", real_dice=True
    )
    assert "does not offer card 3" in text and "Turn just one card" in text
    assert review.outcome == "won" and "turn 1 up - cost" in text
    review, _ = follow_hints(play_flip, seed=2)
    assert review.outcome == "won" and not any(d.cost for d in review.decisions)
    assert "a lost turn" in scripted(play_flip, "5 6", 2, real_dice=True)[1]


def test_the_command(cli, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    assert "tiles 1 to 7; 2d6; never" in cli("play", "Thai", "-p", "tiles", 7, "--seed", 3)[1]
    assert "8 cards, 2d4" in cli("play", "flip", "-p", "cards", 8, "-p", "flip_dice", "2d4")[1]
    assert cli("play", "tai")[::2] == (2, "shutbox: Unknown game 'tai'. Did you mean 'thai'?\n")
    assert "no parameter 'cards'" in cli("play", "pub", "-p", "cards", 3)[2]


def test_a_terminal_gets_lines_that_fit(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    code, out, _ = cli("play", "--seed", "3")
    assert code == 0 and "  [1] [2] [3]" in out and max(map(len, out.splitlines())) <= 40


def test_games_are_added_to_a_log_and_priced_as_the_review_prices_them(tmp_path):
    path, options = tmp_path / "log.csv", {"real_dice": True, "player": "=Ann"}
    lost, _ = scripted(play, "9|4 5|2 3 4|1 1|", log=path, **options)  # a total alone will not do
    scripted(play, "6 6|3 9|5 5|q", log=path, **options)
    assert path.read_text().splitlines()[1:] == [
        f"'=Ann,1,4,5,2+3+4,{Rules()}",
        "'=Ann,1,1,1,,",
        f"'=Ann,2,6,6,3+9,{Rules()}",  # a throw that was never played is left out
    ]
    reviewed = review_log(Rules(), read_log(path))
    assert reviewed["skill"][0] == -lost.decisions[0].cost and set(reviewed["player"]) == {"=Ann"}


def test_a_log_keeps_its_own_layout_or_is_refused_before_the_game(tmp_path):
    path = tmp_path / "log.csv"
    saved = "März\r\nShut;Note;Die 1;Die 2;Game;Player\r\n9;;4;5;7;you".encode("utf-16")
    path.write_bytes(saved)
    scripted(play, "1 1||q", real_dice=True, log=path)
    assert path.read_bytes().decode("utf-16").endswith(";you\r\n2;;1;1;8;You\r\n")
    for rules, cause in (Rules(6), "no tile 9"), (Rules(dice="3d6"), "no column for die_3"):
        with pytest.raises(ValueError, match=cause):
            scripted(play, "", rules, log=path)


def test_a_closed_input_is_explained(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    code, _, err = cli("play")
    assert code == 2 and "closed" in err


@pytest.mark.parametrize("start", ["", "player,game,die 1,die 2,shut\nA,1,1,1,2\nA,1,1,1,\n"])
def test_a_game_under_other_rules_is_kept_out_of_a_log(tmp_path, start):
    (path := tmp_path / "log.csv").write_text(start)
    scripted(play, "1 1||1 1|", real_dice=True, log=path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="tiles 1 to 9"):
        scripted(play, "6 6|12|q", Rules(12), real_dice=True, log=path)
    assert path.read_bytes() == before


def test_a_log_is_added_to_by_its_own_headers(cli, tmp_path, monkeypatch):
    (path := tmp_path / "log.csv").write_text("Kind,game,Rot,Blau,shut\nA,1,4,5,9\n")
    answers = iter(["1 2", "3", "q"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    columns = "die_1: Rot, die_2: Blau, player: Kind"
    code, out, _ = cli("play", "--real-dice", "--log", path, "-p", "columns", columns)
    assert code == 0 and "“Blau”" in out and path.read_text().endswith("9\nYou,1,1,2,3\n")


def test_an_append_that_fails_half_way_leaves_the_log_as_it_was(tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "log.csv").write_text(saved := "player,game,die 1,die 2,shut\nA,1,4,5,9\n")
    code = f"""
import pathlib, resource, shutbox.play.logbook as book
log = book.Logbook({str(path)!r}, book.Rules(), "B")
log._lines = lambda turns: b"B,1,4,5,9\\n"
resource.setrlimit({resource.RLIMIT_FSIZE}, ({len(saved) + 4},) * 2)
log.add([])"""
    done = subprocess.run([COMMAND[0], "-B", "-c", code], capture_output=True, text=True)
    assert "File too large" in done.stderr and path.read_text() == saved


def test_the_coach_plays_for_a_target():
    assert "7 or less by sum gets there 36.23% of the time" in scripted(play, "", target=7)[1]
    rules = Rules([1, 2, 3, 4, 6], one_die="never")
    review, text = scripted(play, "3 4|3 4", rules, real_dice=True, target=7)
    (_, best), (_, chosen), *_ = (
        solve(rules, target=7).advise(rules.board, 7)[["move", "value"]].values
    )
    [decision] = review.decisions
    assert decision.best == "shut 1+6" and decision.cost == pytest.approx(best - chosen) != 0
    assert "points of the chance of a score of 7 or less" in text


@pytest.mark.parametrize(
    ("rules", "target", "answers", "words"),
    [
        (Rules([1, 2, 3, 4, 6], one_die="never"), 7, "3 4|3 4|6 6|", "score 9. You missed your"),
        (Rules([1, 2, 3, 4, 6], one_die="never"), 9, "3 4|1 6|6 6|", "score 9. You reached your"),
        (
            Rules([1, 2, 3, 4, 6], one_die="never"),
            9,
            "3 4",
            "certain, if you play well. Best for a low score: shut 3+4",
        ),
        (Rules([3, 4, 13]), 7, "3 4", "Your target is out of reach"),
        (Rules(2, back_row=True), 2, "", "front row counts double: a front 2 and a back 1 score 5"),
    ],
)
def test_what_the_coach_says_of_a_target(rules, target, answers, words):
    assert words in scripted(play, answers, rules, real_dice=True, target=target)[1]


@pytest.mark.parametrize(("typed", "code"), [("7", 0), ("-1", 2), ("2.5", 2), ("seven", 2)])
def test_a_target_on_the_command_line(cli, monkeypatch, typed, code):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    done, out, err = cli("play", "-p", "target", typed)
    assert done == code and ("target must be a whole number" in err if code else "36.23%" in out)
