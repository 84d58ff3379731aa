"""A tally is read as its throws, and a file that may or may not be one is refused."""

import re

import pytest
from conftest import CLEAN, peak_memory

from shutbox import Rules, fairness, read_log
from shutbox.judge.luck import examine
from shutbox.play.logbook import Logbook

CLASS = "Pupil,Die,Count\n" + "".join(
    f"{pupil},{face},{count}\n"
    for pupil, counts in {"A": "3 2 4 3 2 26", "B": "2 3 3 2 4 26", "C": "4 2 2 3 3 26"}.items()
    for face, count in enumerate(counts.split(), 1)
)


def lines(text):
    return text.replace(" / ", "\n")


@pytest.mark.parametrize(
    ("text", "throws", "statistic"),
    [
        (CLASS, 120, 202.0),
        ("Die,Number of times / 1,120 / 2,110 / 3,105 / 4,115 / 5,108 / 6,442", 1000, 546.67),
        ("Tally,,Die / 3,,6 / ,,5 / 3,,1", 6, 12),
    ],
)
def test_a_tally_is_read_and_says_so(saved, text, throws, statistic):
    log = read_log(saved(lines(text)))
    assert fairness(log["die_1"]).statistic == pytest.approx(statistic, abs=0.005)
    assert len(log) == throws and f"Read a tally of {throws:,} throws" in log.attrs["read"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Pupil,Die,Tally / A,1,|| / A,2,| / B,1,|||| / B,2,|", "line 2: .*as whole numbers"),
        ("Total,Tally / 7,|||| / 6,||| / 8,|| / 2,|", "line 2: .*as whole numbers"),
        (
            "Die,Marks / 1,|| / 2,IIII I / 3,/// / 4,|",
            'counts as numbers.*"die_1: Die, count: Marks"',
        ),
        ("Die,Count / 1,2.5", "line 2: '2.5' is no count"),
        ("Die,Count / 1,-2", "line 2: '-2' is no count"),
        ("Die;Count / 1;7 / 2;1.000", "line 3: '1.000' is no count"),
        ("Die,Count / 1,3 / ,4", "line 3: there is a number under 'Count', but none under 'Die'"),
        ("Die,Count / 1, / 2,0", "every count .* is empty or 0"),
        ("Die,Tally,Frequency / 1,||,2", "several columns could be the one for count"),
        ("Die,Count / 1,3 / 2,0 / 7,1", "line 4: a die with 6 sides cannot show 7"),
    ],
)
def test_a_fault_in_a_tally_is_named(saved, text, message):
    with pytest.raises(ValueError, match=message):
        examine(Rules(), read_log(saved(lines(text))))


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("Die,Count / 1,3 / 2,1 / 1,4", [8, 3, 3]),
        ("Count,Die / 1,5 / 2,3 / 3,6", [6, 3, 3]),
        ("Die,Shut,Times / 3,3,2 / 4,4,5", [2, 7]),
        ("Roll,Result / 1,5 / 2,3 / 3,6 / 4,1 / 5,2 / 6,2", [6, 19, 6]),
    ],
)
def test_where_a_file_may_be_either_each_cure_works_as_it_is_written(saved, text, lengths):
    with pytest.raises(ValueError, match="tally") as caught:
        read_log(path := saved(lines(text)))
    cures = re.findall(r'-p columns "(.*?)"', str(caught.value))
    assert [len(read_log(path, cure)) for cure in cures] == lengths
    assert "delete" not in str(caught.value)
    assert (cures[0] == "die_1: Result") == text.startswith("Roll")


def test_too_many_throws_are_refused_before_they_are_spread_out(saved):
    def read():
        with pytest.raises(ValueError, match="add up to 10,000,000,001, and the limit is 250,000"):
            read_log(saved("Die,Count\n1,1\n2,10000000000"))

    read_log(saved(CLEAN))
    assert peak_memory(read) < 10**6


def test_no_game_is_added_to_a_tally(saved):
    with pytest.raises(ValueError, match="cannot be added to a tally"):
        Logbook(path := saved(CLASS), Rules(), "Ann")
    assert path.read_text() == CLASS


@pytest.mark.slow
def test_a_run_on_a_tally_says_what_it_read_and_repeats(saved, cli):
    said = cli("run", 8, "-p", "log", saved(CLASS), "-p", "formats", "svg", "--out", "A")[1]
    assert "a tally of 120 throws" in said and "a tally of 120" in cli("run", "-f", "A/run.json")[1]
