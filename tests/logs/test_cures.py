"""A log of known throws, dressed at random, gives just those: at once, or after the cures that its
refusals name."""

import csv
import random
import re

import pytest
from conftest import quick_and_slow

from shutbox import read_log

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
            is_throw, cells = rows[row := int(row[1]) - 1]
            if is_throw and "a fuller name" in words:
                place = int(isinstance(cells[0], int))
                [throw] = [throw for throw in throws if throw[0] == cells[place]]
                throw[0] = cells[place] = f"{cells[place]} B"
            else:
                assert not is_throw and "delete" in words, (words, rows)
                del rows[row]
        else:
            pytest.fail(f"No cure works: {words} {rows}")
        assert log.to_numpy().tolist() == throws, (columns, rows)
    assert at_once
