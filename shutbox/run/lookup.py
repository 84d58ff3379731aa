"""The data behind "What should I shut?": every board, throw and move, as the engine ranks them."""

from collections.abc import Iterable

import numpy as np

from ..game.aims import Aim
from ..game.dice import Throw
from ..game.rules import Board, Rules
from ..game.table import NO_MOVE, Table
from ..report import parameters
from ..report.parameters import Values
from ..solvers.best import solve
from ..solvers.policy import first_least
from ..support import limits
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
    """The different boxes that these notebooks reported on, each with the aims that they gave."""
    found: dict[str, tuple[Rules, list[str]]] = {}
    for notebook in notebooks:
        values = dict(notebook.get("parameters", {}))
        if parameters.is_box(values):
            own = notebook.get("move_rule"), notebook.get("one_die_rule")
            if own[0] is not None:
                values["move"] = _Recorded(values["move"], own[0])
            if own[1] is not None:
                values["one_die"] = _RecordedOneDie(values["one_die"], own[1])
            _, aims = found.setdefault(
                f"{notebook['rules']}{own}", (parameters.rules_of(values), [])
            )
            aims += [values["objective"]] if "objective" in values else []
    return [(box, Aim(a)) for box, aims in found.values() for a in dict.fromkeys(aims or ["win"])]


def data(rules: Rules, objective: str = "win") -> Values:
    """`box` for the page's script or, past the limits, the `reason` why there is none.

    A board is named by its bits. It has its value, its [dice, value] choices best first,
    and for each offer the boards that its moves leave, best first.
    """
    table = Table(rules)
    try:
        table.check_size("This page", limits.LOOKUP_BOARDS)
        boards, offers = table.every_board(), range(len(table.offers))
        moves = sum(table.legal(boards, offer).sum() + len(boards) for offer in offers)
        if moves > limits.LOOKUP_MOVES:
            raise limits.TooLarge(f"This page is limited to {limits.LOOKUP_MOVES:,} moves in all.")
    except limits.TooLarge as reason:
        return {"reason": str(reason)}
    best, columns = solve(rules, objective), np.arange(len(boards))
    show = Aim(objective).show
    ranked = []
    for offer in offers:
        after, rows = table.after(boards, offer), []
        for _ in range((after != NO_MOVE).sum(axis=0).max()):
            pick = first_least(best.policy.costs(after))
            rows.append(after[pick, columns])
            after[pick, columns] = NO_MOVE
        lists = np.array(rows, dtype=int).reshape(-1, len(boards)).T.tolist()
        ranked.append([[left for left in lefts if left != NO_MOVE] for lefts in lists])
    about, values, by_dice = {}, best.values(boards), best.dice_values(boards).T
    for place, first in enumerate(best.policy.dice(boards).tolist()):
        allowed = sorted(np.flatnonzero(by_dice[place] >= 0), key=lambda row: row != first)
        dice = [[rules.dice_counts[row], show(by_dice[place, row])] for row in allowed]
        about[int(boards[place])] = [show(values[place]), dice, [r[place] for r in ranked]]
    box = {
        "rows": [[[str(tile), table.bit.get(tile, 0)] for tile in row] for row in rules.rows],
        "outlook": "win" if objective == "win" else f"average a {objective} score of",
        "faces": rules.dice.faces,
        "start": table.start,
        "stuck": len(table.stuck),
        "offers": {" ".join(map(str, throw)): offer for throw, offer in table.offer_of.items()},
        "boards": about,
    }
    return {"box": box}
