"""The first throw: which dice perfect play opens with, and what each throw allows."""

import numpy as np
import pandas as pd

from ..game.dice import Dice, Throw
from ..game.labels import throw_labels
from ..game.rules import Rules
from .caching import best_play, remembered


def opening_dice(rules: Rules, objective: str = "win") -> Dice:
    """The dice that perfect play for the `objective` throws first under `rules`."""
    best = best_play(rules, objective)
    return rules.dice.only(next(iter(best.dice_at(best.table.start))))


@remembered
def openings(rules: Rules, objective: str = "win") -> pd.DataFrame:
    """The best and the second-best move for each first throw of the `opening_dice`."""
    best, dice, rows = best_play(rules, objective), opening_dice(rules, objective), []
    stuck = float(best.end_values(np.array([best.table.start]))[0])
    labels, alike = throw_labels(best.table), dict[str, dict[Throw, int]]()
    for throw, weight in dice.throws().items():
        alike.setdefault(labels[throw], {})[throw] = weight
    for label, weights in alike.items():
        throw, chance = min(weights), sum(weights.values()) / dice.denominator
        ranked = list(best.moves_at(best.table.start, best.table.offer_of[throw]).items())
        first, second = (ranked or [((), stuck)])[0], (ranked[1:] or [((), np.nan)])[0]
        rows.append((label, throw, sum(throw), chance, rules.board, len(ranked), *first, *second))
    columns = "label throw total probability board moves move value second second_value"
    frame = pd.DataFrame(rows, columns=columns.split())
    return frame.sort_values("total", kind="stable", ignore_index=True)


def by_total(rules: Rules, column: str) -> "pd.Series[float]":
    """The mean of a column of the `openings`, given the total of the first throw."""
    first = openings(rules).set_index("total")
    weighted = first[column] * first["probability"]
    return weighted.groupby("total").sum() / first["probability"].groupby("total").sum()
