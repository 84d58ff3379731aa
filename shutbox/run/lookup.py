"""The data behind "What should I shut?": each box's advice, and its move table to solve."""

from collections.abc import Callable, Iterable, Sequence
from threading import Lock

import numpy as np

from ..analysis import kept
from ..analysis.advice import SENTENCES
from ..analysis.aims import Aim
from ..analysis.handout import two_rows
from ..game.dice import Throw
from ..game.rules import Rules
from ..game.scoring import scores
from ..game.table import Table
from ..game.tiles import Board
from ..parameters.terms import command, is_box, rules_of
from ..parameters.values import Values, is_readable
from ..support import limits
from ..support.words import spaced

_ONE_DIE = {
    "high_shut": "one die once 7 to {} are shut",
    "low_total": "one die once 6 or less is left",
    "never": "never one die",
}
# The boxes that every page offers: their names in its address, their labels and their rules
COMMON = {
    f"{tiles}-{one_die}": (f"{tiles} tiles, {when.format(tiles)}", Rules(tiles, one_die=one_die))
    for tiles in (9, 10, 12)
    for one_die, when in _ONE_DIE.items()
} | {
    "12-3d6": ("12 tiles with three dice", Rules(12, "3d6")),
    "double_shutter": ("Double Shutter, with two rows", Rules.preset("double_shutter")),
}
_SEARCHING = Lock()  # so that the runs of a sweep find each other's advice in the cache


class _Recorded:
    """A user's move rule, from the answers that it gave in its notebook."""

    def __init__(self, name: str, answers: list[list[list[int]]]):
        self.__name__, self.answers = name, {tuple(throw): calls for throw, calls in answers}

    def __call__(self, throw: Throw) -> list[object]:
        return [tuple(call) if isinstance(call, list) else call for call in self.answers[throw]]


class _RecordedOneDie:
    """A user's one-die rule, from the boards on which it said yes."""

    def __init__(self, name: str, boards: list[str]):
        self.__name__, self.boards = name, set(boards)

    def __call__(self, board: Board) -> bool:
        return spaced(board) in self.boards


def asked(notebooks: Iterable[Values]) -> tuple[list[Rules], list[str]]:
    """The different boxes that these notebooks reported on, and their objectives."""
    boxes, aims = dict[str, Rules](), list[str]()
    for notebook in notebooks:
        values = {n: v for n, v in notebook.get("parameters", {}).items() if is_readable(n, v)}
        if is_box(values):
            own = notebook.get("move_rule"), notebook.get("one_die_rule")
            if own[0] is not None:
                values["move"] = _Recorded(values["move"], own[0])
            if own[1] is not None:
                values["one_die"] = _RecordedOneDie(values["one_die"], own[1])
            boxes.setdefault(f"{notebook['rules']}{own}", rules_of(values))
            scoring, objective = values.get("scoring"), values.get("objective", "win")
            if objective != "win":
                aims.insert(0, objective)
            aims.append(scoring or objective)
    return list(boxes.values()), aims


def data(
    own: Sequence[Rules], objectives: Sequence[str], check: Callable[[], None] = lambda: None
) -> Values:
    """The page's `boxes` and `aims`. It opens on the first of your `own`, and the first aim.

    Advice that is not in the cache takes a while, so `check` is called between searches.
    """
    aims = [Aim(objective) for objective in dict.fromkeys([*objectives, "win", "sum"])]
    boxes, names = dict(COMMON), {rules: name for name, (_, rules) in COMMON.items()}
    for number, rules in enumerate(own, 1):
        label = f"Your box {number}" if len(own) > 1 else "Your box"
        boxes.setdefault(names.setdefault(rules, f"own-{number}"), (label, rules))
    about = {}
    for name, (label, rules) in boxes.items():
        box: Values = {"name": name, "label": label, "rules": str(rules), "own": name not in COMMON}
        about[name] = box = box | _box(rules, aims) | {"advice": {}}
        box["two_rows"] = " ".join(two_rows(rules))
        for aim in [] if "reason" in box else aims:
            with _SEARCHING:
                check()
                box["advice"][aim.objective] = kept.advised(rules, SENTENCES, aim.objective)
    return {"boxes": list(about.values()), "home": about[names[own[0]]], "aims": aims}


def _commands(rules: Rules, aims: list[Aim]) -> dict[str, str]:
    """How to get a coach for each aim. The page puts its number in place of TARGET."""

    def coach(objective: str, target: str = "") -> str:
        if typed := command("shutbox play --real-dice", rules, objective):
            return typed + (target and f" -p target {target}")
        more = target and f", target={target}"
        in_python = "from shutbox.play import play  # in the notebook with your function\n"
        return f'{in_python}play(report.rules, real_dice=True, objective="{objective}"{more})'

    scoring = next(aim.objective for aim in aims if not aim.to_win)
    return {aim.objective: coach(aim.objective) for aim in aims} | {
        "target": coach(scoring, "TARGET")
    }


def _box(rules: Rules, aims: list[Aim]) -> Values:
    """The move table or, past the limit, the `reason` why there is none and `commands` instead.

    rows, stuck: each tile's name and bit, which is 0 if no throw can shut it; and how many are so.
    fronts, backs: the bits of the two tiles in each column of a box with two rows.
    moves, guards, offers: each move's bits and guard, as in `Table.tests`, and its offer.
    throws: the offer of each throw.
    first: the tiles of which a move from the `start` must shut one.
    counts, chances: the numbers of dice, and for each the chance of every offer.
    allowed: for each possible board a digit, with a bit for each of the counts that it may throw.
    points: by sum and by count, the score of the stuck tiles and then what each bit adds.
    """
    table = Table(rules)
    try:
        table.check_size("This page", limits.LOOKUP_BOARDS)
    except limits.TooLarge as reason:
        return {"reason": str(reason), "commands": _commands(rules, aims)}
    allowed = table.allowed(table.every_board())
    moves, guards = np.vstack(list(map(np.hstack, table.tests))).T.tolist()
    points = {}
    for scoring in "sum", "count":
        stuck, *each = scores(table, scoring, np.array([0, *table.bit.values()])).tolist()
        points[scoring] = [stuck, *(score - stuck for score in each)]
    return {
        "rows": [[[str(tile), table.bit.get(tile, 0)] for tile in row] for row in rules.rows],
        "stuck": len(table.stuck),
        "fronts": [front for front, _ in table.columns],
        "backs": [back for _, back in table.columns],
        "faces": rules.dice.faces,
        "moves": moves,
        "guards": guards,
        "offers": [offer for offer, masks in enumerate(table.masks) for _ in masks],
        "throws": {spaced(throw): offer for throw, offer in table.offer_of.items()},
        "start": table.start,
        "first": table.mask([rules.first_tile]) if rules.first_tile else table.start,
        "counts": rules.dice_counts,
        "chances": table.chances.tolist(),
        "allowed": "".join(map(str, 2 ** np.arange(len(allowed)) @ allowed)),
        "points": points,
    }
