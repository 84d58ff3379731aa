"""Every recorded result is for the terms that were asked, or its label gives other terms.

So a result that stays put when a term changes must say what it is for, or not depend on the term.
"""

import re

import pytest
from reader import Reader

BASE = {"tiles": 5, "cards": 5, "flip_dice": "2d3", "games": 60, "formats": "svg"}
BOX = {"tiles": 7, "dice": "2d7", "cards": 7, "flip_dice": "2d4"}
CASES = [  # a notebook, the change, and the results that have no use for it
    ("evenings", {"out_at": 12}, ""),
    ("evenings", {"first_to": 30}, ""),
    ("evenings", {"stop_at": 20}, ""),
    ("evenings", {"rounds": 2}, ""),
    ("evenings", {"head_starts": [0, 3, 0, 0]}, ""),
    ("evenings", {"players": 3}, ""),
    ("evenings", {"scoring": "count"}, r"seat_\d"),
    ("matches", {"shut_pays": 9}, ""),
    ("matches", {"players": 3}, ""),
    ("matches", {"scoring": "count"}, ""),
    ("matches", {"shut_wins": False}, ""),
    ("strategies", {"objective": "count"}, r"win_\w+"),
    ("dice", BOX, "first_throw_ends"),
    ("winnability", BOX, ""),
    ("strategies", BOX, ""),
    ("flip_game", BOX, "turning_up_pays"),
    ("house_rules", BOX, ""),
    ("matches", BOX, ""),
    ("evenings", BOX, r"seat_\d"),
    ("your_games", BOX, "games|unfinished"),
]
TERMS = re.compile(
    r"(over|at|to|with) \d|under|in one game|in a race|even stakes|owest mean|two players"
)


def recorded(name, **parameters):
    reader = Reader(name, **parameters)
    reader.run()
    contents = reader.saved("contents.json")
    labels = {name: entry["label"] for name, entry in contents["headlines"].items()}
    labels |= {name: entry["about"] for name, entry in contents["numbers"].items()}
    return {name: (round(reader.results[name], 11), label) for name, label in labels.items()}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_result_that_stays_put_says_what_it_is_for(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, change, unaffected = case
    base = BASE | ({"seats": ["sum", "most", "random", "sum"]} if name == "evenings" else {})
    base = BASE if "players" in change else base
    base = base | {"games": 10**7} if name == "matches" else base  # so that no samples tie by luck
    before, after = recorded(name, **base), recorded(name, **base | change)
    same = [n for n in after if n in before and before[n][0] == after[n][0]]
    assert len(same) < len(after)
    unlabelled = [
        n for n in same if not TERMS.search(after[n][1]) and not re.fullmatch(unaffected, n)
    ]
    assert unlabelled == []
    for ending in change.keys() & {"out_at", "stop_at", "first_to", "rounds"}:  # no label lies
        named = [n for n in same if re.search(rf" {change[ending]}\b", after[n][1])]
        assert [n for n in named if not n.startswith("fair_start")] == []  # whole numbers may tie
