"""The data behind "What should I shut?": every board, throw and move, as the engine ranks them."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import numpy as np

from ..analysis.aims import Aim
from ..game.dice import Throw
from ..game.rules import Rules
from ..game.scoring import scores
from ..game.table import NO_MOVE, Table
from ..game.tiles import Board
from ..report import parameters
from ..report.values import Values
from ..solvers.best import solve
from ..solvers.policy import Ranked, first_least
from ..support import limits
from ..support.results import Array
from ..support.words import spaced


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


def boxes(notebooks: Iterable[Values]) -> list[tuple[Rules, Aim]]:
    """The different boxes that these notebooks reported on, each with their aims, and winning."""
    found: dict[str, tuple[Rules, list[str]]] = {}
    for notebook in notebooks:
        values = dict(notebook.get("parameters", {}))
        if parameters.is_box(values):
            own = notebook.get("move_rule"), notebook.get("one_die_rule")
            if own[0] is not None:
                values["move"] = _Recorded(values["move"], own[0])
            if own[1] is not None:
                values["one_die"] = _RecordedOneDie(values["one_die"], own[1])
            key = f"{notebook['rules']}{own}"
            _, aims = found.setdefault(key, (parameters.rules_of(values), []))
            scoring, objective = values.get("scoring"), values.get("objective", "win")
            if objective != "win":
                aims.insert(0, objective)
            aims.append(scoring or objective)
    return [(box, Aim(a)) for box, aims in found.values() for a in dict.fromkeys([*aims, "win"])]


def data(rules: Rules, objective: str = "win") -> Values:
    """`box` for the page's script or, past the limits, the `reason` why there is none.

    A board is named by its bits. It has its value, its [dice, value] choices best first,
    and for each offer the boards that its moves leave, best first.
    """
    table, aim = Table(rules), Aim(objective)
    try:
        table.check_size("This page", limits.LOOKUP_BOARDS)
        boards, offers = table.every_board(), range(len(table.offers))
        moves = sum(table.legal(boards, offer).sum() + len(boards) for offer in offers)
        if moves > limits.LOOKUP_MOVES:
            raise limits.TooLarge(f"This page is limited to {limits.LOOKUP_MOVES:,} moves in all.")
    except limits.TooLarge as reason:
        coach = parameters.command("shutbox play --real-dice", rules, objective)
        return {"reason": str(reason), "command": coach}
    best, show = solve(rules, objective), cache(aim.show)
    lefts = zip(*(_ranked(best.policy, boards, offer) for offer in offers), strict=True)
    values, by_dice = best.values(boards).tolist(), best.dice_values(boards).T.tolist()
    about, rows = {}, range(len(rules.dice_counts))
    for place, (first, left) in enumerate(zip(best.policy.dice(boards), lefts, strict=True)):
        allowed = [first, *(row for row in rows if row != first and by_dice[place][row] >= 0)]
        dice = [[rules.dice_counts[row], show(by_dice[place][row])] for row in allowed]
        about[int(boards[place])] = [show(values[place]), dice, left]
    final = map(str, scores(table, aim.scoring, boards).tolist())
    box = {
        "rows": [[[str(tile), table.bit.get(tile, 0)] for tile in row] for row in rules.rows],
        "outlook": "win" if aim.to_win else f"average a {objective} score of",
        "faces": rules.dice.faces,
        "start": table.start,
        "stuck": len(table.stuck),
        "offers": {" ".join(map(str, throw)): offer for throw, offer in table.offer_of.items()},
        "boards": about,
        "scoring": aim.scoring,
        "scores": dict(zip(about, final, strict=True)),
    }
    return {"box": box}


def _ranked(policy: Ranked, boards: Array, offer: int) -> list[list[int]]:
    """For each board, those that the offer's moves leave, best first."""
    after, live = policy.table.after(boards, offer), np.arange(len(boards))
    ways = (after != NO_MOVE).sum(axis=0)
    legal_first = np.argsort(after == NO_MOVE, axis=0, kind="stable")[: ways.max()]
    after, ends = np.take_along_axis(after, legal_first, axis=0), ways.cumsum()
    costs, found = policy.costs(after), np.empty(ends[-1], dtype=int)
    for rank in range(len(after)):
        live = live[ways[live] > rank]
        pick = first_least(costs[:, live])
        found[(ends - ways)[live] + rank], costs[pick, live] = after[pick, live], np.inf
    flat = found.tolist()
    return [flat[start:end] for start, end in pairwise([0, *ends.tolist()])]
