"""A log of known throws, dressed at random, gives just those: at once, or after the cures that its
refusals name."""

import csv
import random
import re

import pytest
from conftest import quick_and_slow

from shutbox import read_log
from shutbox.logs.naming import read_columns

NAMES = ["Ann", "Max", "Min", "Zoë", "NA", "O'Neil, J", "Mode", "Dice", "Roll"]
TITLES = [["Dice"], ["Class 4B"], ["Our throws", "room 4"], ["2026"], ["Room", 4, 5], ["3 May"]]
NOTES = ["tea break", ", then he left", 'she said "hi"', "new dice"]
SUMMARIES = ["Total", "Average", "Median", "Sum:", "Min", "Max"]
SPARE = {
    "Doubles": lambda faces, rng: int(faces[0] == faces[1]),
    "Total": lambda faces, rng: sum(faces),
    "Table": lambda faces, rng: rng.randint(1, 4),
    "Notes": lambda faces, rng: rng.choice([*NOTES, "", "", ""]),
}


def dressed(rng):
    """Rows as (whether it is a throw, cells), the throws, and the `columns` that say where."""
    players = rng.sample(NAMES, 3)
    throws = [[rng.choice(players), rng.randint(1, 6), rng.randint(1, 6)] for _ in range(12)]
    numbered, spare = rng.random() < 0.4, rng.sample(list(SPARE), rng.randint(0, 3))
    rows = [
        (True, [n][:numbered] + throw + [SPARE[head](throw[1:], rng) for head in spare])
        for n, throw in enumerate(throws, 1)
    ]
    labels = [label for label in SUMMARIES if label not in players] + ["Mode", "Top"] * numbered
    for label in rng.sample(labels, rng.randint(0, 3)):
        rows.append((False, [label, *[""] * numbered, rng.randint(1, 6), rng.randint(1, 6)]))
    if rng.random() < 0.3:
        rows.insert(rng.randint(1, 11), (False, []))
    names = rng.choice([None, ["Player", "Die 1", "Die 2"], ["Kind", "Rot", "Blau"]])
    if names:
        rows.insert(0, (False, ["Roll no"][:numbered] + names + spare))
    titles = [title for title in TITLES if names or title[0] != "Room"]  # or it would be a throw
    rows = [(False, title) for title in rng.sample(titles, rng.randint(0, 2))] + rows
    places = names or [f"column {letter}" for letter in "ABCD"[numbered:]]
    return rows, throws, dict(zip(["player", "die_1", "die_2"], places, strict=False))


@pytest.mark.parametrize("seed", quick_and_slow(range(20), 2))
def test_a_dressed_log_gives_its_throws_at_once_or_once_it_is_cured(seed, tmp_path):
    rng, path, at_once = random.Random(seed), tmp_path / "log.csv", 0
    for _ in range(100):
        (rows, throws, right), columns = dressed(rng), None
        for cures in range(10):
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(cells for _, cells in rows)
            try:
                log = read_log(path, columns)
            except ValueError as error:
                words, row = str(error), re.search(r"line (\d+)", str(error))
            else:
                at_once += not cures
                break
            if "-p columns" in words and not columns:
                columns = right
                continue
            if "a log or a tally" in words:
                columns = right | {"count": None}
                continue
            is_throw, cells = rows[row := int(row[1]) - 1]
            if is_throw and "another name" in words:
                place = int(isinstance(cells[0], int))
                [throw] = [throw for throw in throws if throw[0] == cells[place]]
                throw[0] = cells[place] = "Max B" if cells[place] == "Max" else f"{cells[place]}y"
            else:
                assert not is_throw and "delete" in words, (words, rows)
                del rows[row]
        else:
            pytest.fail(f"No cure works: {words} {rows}")
        assert log.to_numpy().tolist() == throws, (columns, rows)
    assert at_once


def tallied(rng):
    """The rows of a tally, or of a numbered log that looks like one; its throws; and its roles."""
    if rng.random() < 0.2:
        faces = [rng.randint(1, 6) for _ in range(rng.choice([6, 30]))]
        heads = [rng.choice(["Roll", "Throw"]), rng.choice(["Result", "Score", "Ours"])]
        return [heads, *enumerate(faces, 1)], [[face] for face in faces], {"die_1": heads[1]}
    role, head = rng.choice([("die_1", "Die"), ("die_1", "Face"), ("total", "Total")])
    pupils = rng.choice([[[]], [["Ann"], ["Bo"], ["Zoë"]]])
    most, faces = rng.choice([2, 6, 30, 400]), range(2, 13) if role == "total" else range(1, 7)
    rows = [[*pupil, face, rng.randint(0, most)] for pupil in pupils for face in faces]
    if rng.random() < 0.3 and pupils[0]:
        rows.remove(rng.choice(rows))
    rng.choice([rng.shuffle, list.reverse, list, lambda r: r.sort(key=lambda row: -row[-1])])(rows)
    throws = [row[:-1] for row in rows for _ in range(row[-1])]
    rows = [[*row[:-1], row[-1] or rng.choice(["", 0])] for row in rows]
    count = rng.choice(["Count", "Tally", "How many", "Ours", "Wie oft", "Number", "No"])
    rows = [["Pupil"] * len(pupils[0]) + [head, count], *rows]
    if rng.random() < 0.3:
        rows.append(["Total", *[""] * len(pupils[0]), len(throws)])
    return rng.sample(TITLES[1:3], rng.randint(0, 1)) + rows, throws, {role: head, "count": count}


@pytest.mark.parametrize("seed", quick_and_slow(range(20), 2))
def test_a_tally_gives_its_throws_at_once_or_by_the_first_cure_that_is_true_of_it(seed, tmp_path):
    rng, path, at_once = random.Random(seed), tmp_path / "log.csv", 0
    for _ in range(100):
        (rows, throws, roles), columns = tallied(rng), None
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        for _ in range(3):
            try:
                log = read_log(path, columns)
                break
            except ValueError as error:
                words = str(error)
            assert "delete" not in words, rows
            if "Say which are the dice" in words:
                columns = dict([next(iter(roles.items()))])
            else:
                cures = map(read_columns, re.findall(r'-p columns "(.*?)"', words))
                columns = next(c for c in cures if all(roles.get(r) == c[r] for r in c))
        else:
            pytest.fail(f"No cure works: {words} {rows}")
        assert log.to_numpy().tolist() == throws, (columns, rows)
        at_once += columns is None
    assert at_once > 10
