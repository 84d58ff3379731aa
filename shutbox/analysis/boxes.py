"""Boxes and house rules side by side."""

from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..game.dice import Dice
from ..game.labels import offer_labels
from ..game.move_rules import name_of
from ..game.rules import MOVE, PRESETS, Rules
from ..game.table import Table
from ..solvers.best import solve
from ..solvers.evaluation import Evaluation, evaluate
from ..solvers.simulation import simulate
from ..support import limits
from ..support.limits import DoesNotApply, TooLarge
from ..support.results import Estimate, steady
from ..support.words import odds, titled
from .advice import best_advice
from .caching import best_play, remembered, stored
from .frames import difference, ranked

VARIANTS = {name: Rules.preset(name) for name in PRESETS} | {"18 tiles, 3d6": Rules(18, "3d6")}
DICE = ("1d6", "2d4", "1d12", "2d6", "3d4", "2d8", "3d6", "1d20", "2d10", "4d6")
DESIGNED, SHOWN = range(5, 11), 6  # the tiles that other move rules are tried with; boxes listed
PUBLISHED = Path(__file__).with_name("published.csv")


@stored
def wins(rules: Rules) -> float:
    """The best win chance under `rules`."""
    return 0.0 if Table(rules).stuck else float(solve(rules).value)


@stored
def least_score(rules: Rules) -> float:
    """The lowest mean sum of the open tiles that any play can reach under `rules`."""
    return float(solve(rules, "sum").value)


@stored
def _random_wins(rules: Rules) -> float:
    return float(evaluate(rules, "random").win_probability)


def random_play(rules: Rules, games: int, seed: int, big_boxes: bool) -> float | Estimate:
    """The win chance of random play; sampled on a very large box, unless `big_boxes` is set."""
    exact = big_boxes or Table(rules).board_count <= limits.FOLLOWED_BOARDS
    return _random_wins(rules) if exact else simulate(rules, "random", games, seed)


def _wins_with(rules: Rules, **changes: Any) -> float:
    """NaN for rules that do not go together, or are too large."""
    try:
        return wins(rules.replace(**changes))
    except (DoesNotApply, TooLarge):
        return np.nan


@remembered
def variants(rules: Rules, big_boxes: bool = False) -> pd.DataFrame:
    """The named variants and the reader's rules, easiest first."""
    boxes = VARIANTS if rules in VARIANTS.values() else VARIANTS | {"your rules": rules}
    usual, rows = Rules().clauses(), []
    for name, box in boxes.items():
        full = big_boxes or Table(box).board_count <= limits.FOLLOWED_BOARDS
        changes = "; ".join(part for part in box.clauses() if part not in usual)
        random = _random_wins(box) if full else np.nan
        score = least_score(box) if full or box == rules else np.nan
        rows.append((name, changes or "none", box == rules, wins(box), random, score))
    columns = ["variant", "changes", "yours", "value", "random", "mean_score"]
    frame = pd.DataFrame(rows, list(boxes), columns)
    return ranked(frame.assign(skill=frame["value"] / frame["random"].where(frame["random"] > 0)))


def _told_apart(examples: dict[str, Any], yours: Any) -> dict[str, Any]:
    """Rules by name, where one may have the name of the reader's rule and yet be another."""
    taken = name_of(yours) if callable(yours) else None
    return {
        f"our_example_{name}" if name == taken and rule is not yours else name: rule
        for name, rule in examples.items()
    }


def one_die_rules(rules: Rules, **own: Any) -> pd.DataFrame:
    """The best win chance under each one-die rule, your own included, optional and forced."""
    if rules.dice.count == 1:
        raise DoesNotApply("These rules have only one die to begin with.")
    named = {name: name for name in ("never", "last_one", "low_total", "high_shut", "always")}
    own = _told_apart(own, rules.one_die)
    yours = {"your_rule": rules.one_die} if callable(rules.one_die) else {}
    rows, top = {}, rules.dice.sides
    for name, rule in (named | own | yours).items():
        when = name if callable(rule) else rules.replace(one_die=rule).when_one_die(top)
        for way in ("optional",) if rule == "never" else ("optional", "forced"):
            changes = {"one_die": rule, "one_die_forced": way == "forced"}
            chance = _wins_with(rules, **changes) if name in own else wins(rules.replace(**changes))
            rows[name if rule == "never" else f"{name}_{way}"] = titled(when), titled(way), chance
    frame = pd.DataFrame(rows.values(), list(rows), ["when", "way", "value"])
    if not frame["value"].any():
        raise DoesNotApply("This box cannot be shut under any one-die rule.")
    return frame


def move_rules(rules: Rules, **own: Any) -> pd.DataFrame:
    """The best win chance under each move rule, your own included; NaN if it does not fit."""
    Table(rules).check_size("Comparing move rules", limits.FOLLOWED_BOARDS)
    moves = {name: name for name in MOVE} | _told_apart(own, rules.move)
    if rules.move not in moves.values():
        moves["your rule"] = rules.move
    rows = [(name, _wins_with(rules, move=m), m == rules.move) for name, m in moves.items()]
    return pd.DataFrame(rows, columns=["move", "value", "yours"])


@remembered
def in_play(rules: Rules) -> Evaluation:
    """Perfect play, followed through every game."""
    Table(rules).check_size("Following every game", limits.FOLLOWED_BOARDS)
    return evaluate(rules, best_play(rules))


def second_chance(rules: Rules) -> float:
    """The best win chance under `rules` when one unplayable throw is forgiven."""
    Table(rules).check_size("A second chance")
    first = best_play(rules)
    return abs(float(solve(rules, lambda board: -first.value_of(board)).value))


def payouts(rules: Rules) -> tuple[float, float]:
    """The payout on a stake of 1 that is fair to perfect play, and the round sum below it."""
    if not (chance := wins(rules)):
        raise DoesNotApply("This box cannot be shut, so no payout is fair.")
    fair = steady(1 / chance)
    unit = 10 ** np.floor(np.log10(fair))
    return fair, float(fair // unit * unit)


def _plain(rules: Rules) -> Rules:
    return rules.replace(back_row=False, first_tile=None, losing_total=None)


def shared_rules(rules: Rules) -> str:
    """What the boxes of `dice_and_tiles` have in common under `rules`, in words."""
    clauses = _plain(rules).replace(dice="2d6").clauses("a die's top face")
    return "; ".join(["one row; fair dice", *clauses[2:]])


@remembered
def dice_and_tiles(rules: Rules, big_boxes: bool = False) -> pd.DataFrame:
    """The best win chance for tiles 1 to n (columns) and fair dice (rows); NaN if refused."""
    base = _plain(rules).replace(tiles=1, dice="1d6")
    sizes = range(1, 25 if big_boxes else 19)
    return pd.DataFrame([_row(base, d, sizes) for d in DICE], pd.Index(DICE, name="Dice"), sizes)


@stored
def _row(base: Rules, dice: str, sizes: range) -> list[float]:
    return [_wins_with(base, tiles=tiles, dice=dice) for tiles in sizes]


def key_to(grid: pd.DataFrame) -> str:
    """For a caption: the signs that `words.odds` writes in this part of the `grid` of chances."""
    ends = {odds(chance)[-1] for chance in grid.to_numpy().ravel()}
    signs = {"k": "A k is a thousand.", "M": "An M is a million.", "B": "A B is a billion."}
    signs["–"] = "A dash is a box that the move rule does not fit, or that is too large."
    return " ".join(words for sign, words in signs.items() if sign in ends)


def nearest_boxes(rules: Rules, wanted: float, big_boxes: bool = False) -> pd.DataFrame:
    """The boxes of the map that can be shut, nearest to the wanted chance first."""
    grid = dice_and_tiles(rules, big_boxes).reset_index()
    frame = grid.melt("Dice", var_name="Tiles", value_name="Wins").query("Wins > 0")
    return frame.sort_values("Wins", kind="stable", key=lambda w: (w - wanted).abs().round(12))


def designs(
    rules: Rules, wanted: float, player: Any, other_moves: bool, big_boxes: bool = False
) -> pd.DataFrame:
    """Boxes of at least five tiles that a player wins nearest to the wanted share of the time.

    They are those of the map and, with `other_moves`, the smaller ones under each named move rule.
    """
    base = _plain(rules).replace(tiles=1, dice="1d6")
    perfect = {
        base.replace(tiles=tiles, dice=dice): chance
        for dice, tiles, chance in nearest_boxes(rules, wanted, big_boxes).to_numpy()
        if tiles >= DESIGNED.start and (player == "optimal" or tiles <= 12)
    }
    for move, dice in product(MOVE if other_moves else (), DICE):
        for tiles, chance in zip(
            DESIGNED, _row(base.replace(move=move), dice, DESIGNED), strict=True
        ):
            if chance > 0 and (Dice.parse(dice).count > 1 or move in ("sum", "single")):
                perfect.setdefault(base.replace(tiles=tiles, dice=dice, move=move), chance)

    def miss(chance: float) -> float:
        return round(abs(chance - wanted), 12)

    found: dict[Rules, float] = {}
    for box in sorted(perfect, key=lambda box: miss(perfect[box]))[
        : 20 if player == "advice" else None
    ]:
        misses = sorted(map(miss, found.values()))
        if len(misses) < SHOWN or wanted - perfect[box] < misses[SHOWN - 1]:  # nobody beats perfect
            with suppress(DoesNotApply):  # a rule of the user's own may not suit these dice
                found[box] = perfect[box] if player == "optimal" else _player_wins(box, player)
    nearest = sorted(found, key=lambda box: miss(found[box]))[:SHOWN]
    rows = [
        (str(box.dice), len(box.tiles), plain_name(box.move), found[box], box) for box in nearest
    ]
    return pd.DataFrame(rows, columns=["dice", "tiles", "move", "value", "box"])


def _player_wins(box: Rules, player: Any) -> float:
    return float(evaluate(box, best_advice(box) if player == "advice" else player).win_probability)


def plain_name(rule: Any) -> str:
    return name_of(rule) if callable(rule) else str(rule)


def fewest_fails(rules: Rules) -> pd.DataFrame:
    """The positions in which no move with the fewest tiles is best."""
    best, rows = best_play(rules), []
    table, boards = best.table, best.table.every_board()
    for offer, label in enumerate(offer_labels(table)):
        after = table.after(boards, offer)
        values = best.values(after).clip(0)
        left = np.where(after < 0, -1, np.bitwise_count(after).astype(int))
        among_fewest = np.where(left == left.max(axis=0), values, 0).max(axis=0)
        for bits in boards[difference(values.max(axis=0), among_fewest) > 0].tolist():
            moves = best.moves_at(bits, offer)
            fewest, top = min(moves, key=len), next(iter(moves))
            rows.append((table.board(bits), label, fewest, top, moves[top] - moves[fewest]))
    return pd.DataFrame(rows, columns=["Board", "Throw", "Fewest", "Best", "Gain"])


def beside_published(ours: dict[str, Any]) -> pd.DataFrame:
    """Published figures, ours to the same digits, and how far `apart` they are in the last one."""
    rows = []
    for quantity, theirs, source in pd.read_csv(PUBLISHED, dtype=str).to_numpy():
        decimals = len(theirs.rstrip("%").partition(".")[2])
        mine = f"{steady(ours[quantity]):.{decimals}{'%' if theirs.endswith('%') else 'f'}}"
        a, b = (int(text.rstrip("%").replace(".", "")) for text in (theirs, mine))
        rows.append((quantity, theirs, mine, source, abs(a - b)))
    return pd.DataFrame(rows, columns=["Quantity", "Published", "Ours", "Source", "apart"])
