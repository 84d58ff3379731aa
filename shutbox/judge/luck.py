"""Logged games, split into luck and skill.

With V the value of a board under best play, and Q that of throwing this many dice from it,

    luck  = value after the best move for this throw - Q
    skill = (Q - V) + (value after the move made - value after the best move)

so over a finished game, result - V(full box) = sum of luck + sum of skill. A log of totals does
not say how many dice were thrown, so there Q is V.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..game.dice import Dice, Throw
from ..game.labels import totals_suffice
from ..game.reading import read_move, read_throw
from ..game.rules import Rules
from ..game.scoring import Scoring
from ..game.table import NO_MOVE, Table
from ..game.tiles import Move
from ..logs.naming import words_of
from ..logs.reading import dice_columns, place_of
from ..solvers.best import Solution, solve
from ..support.limits import DoesNotApply, Refused
from ..support.results import shortfall
from ..support.words import listed, spaced, summed
from .bias import dice_of, totals_of
from .pearson import Fairness

_THROWS_ALONE = "This log has throws, but no column of moves, and so no games to review."
LOSSES = "Write down the throw that ends a game too, with a dash for its tiles."
ENOUGH_GAMES, TOO_EARLY = 10, "too early to tell"  # with fewer, one win makes luck look very good
COLUMNS = ["player", "game", "board", "throw", "shut", "best", "luck", "skill"]


class Examined(NamedTuple):
    """A log, perfect play under its rules, the test of each die, and its games reviewed."""

    log: pd.DataFrame
    best: Solution
    tests: dict[str, Fairness]
    reviewed: pd.DataFrame  # empty for a log of throws alone


def review(rules: Rules, log: pd.DataFrame, objective: Scoring = "win") -> pd.DataFrame:
    """A row for each throw of a log: its board, the best move, and its luck and skill.

    Parameters
    ----------
    rules, objective
        As for `solve`. Luck and skill are in the units of the objective.
    log
        A result of `read_log`. An impossible throw or an illegal move is an error.
    """
    return _review(solve(rules, objective), log)


def _review(best: Solution, log: pd.DataFrame) -> pd.DataFrame:
    rules = best.rules
    if not isinstance(log, pd.DataFrame) or not (dice_columns(log) or "total" in log):
        raise ValueError("A review needs the result of read_log(path), with a column for each die.")
    if "shut" not in log:
        raise DoesNotApply(_THROWS_ALONE)
    if not dice_columns(log) and not totals_suffice(Table(rules)):
        raise Refused(
            f"Under these rules ({rules}) the faces decide the moves, and this log has only their "
            "totals. Record each die, or give the rules that were played."
        )
    table, dice_at, moves_at = best.table, cache(best.dice_at), cache(best.moves_at)

    @cache
    def price(bits: int, throw: Throw | int, shut: Move) -> tuple[Any, ...]:
        board, moves = table.board(bits), moves_at(bits, read_throw(table, bits, throw))
        dice = dice_at(bits)
        if moves and not shut:
            options = listed(map(summed, moves), "or")
            raise ValueError(f"Nothing is shut, but on {spaced(board)} you must shut {options}.")
        move = read_move(rules, board, throw, list(moves), shut) if shut else ()
        values = moves or {(): best.end_values(np.array([bits]))[0]}
        top = next(iter(values))
        count = len(throw) if isinstance(throw, tuple) else next(iter(dice))
        luck = float(values[top] - dice[count])
        return board, throw, move, top, luck, shortfall(dice, count) + shortfall(values, move)

    boards: dict[tuple[Any, Any], int] = {}  # of each game so far; NO_MOVE once it is over
    began: dict[tuple[Any, Any], Any] = {}  # the row on which it did
    numbers: dict[Any, int] = {}  # each player's game, where the log does not say
    rows: list[tuple[Any, ...]] = []
    for row, player, named, throw, shut in _rows(log):
        game = numbers.setdefault(player, 1) if named is None else named
        began.setdefault((player, game), row)
        try:
            if (bits := boards.get((player, game), table.start)) == NO_MOVE:
                raise ValueError(f"Game {game} of {player} is already over. Number the next one.")
            rows.append((player, game, *price(bits, throw, shut)))
        except ValueError as error:
            if named is None and not _has_a_loss(log, player):
                with suppress(ValueError):
                    price(table.start, throw, shut)  # it would do as the start of a new game
                    error = ValueError(
                        f"the losing throws seem to be missing. {LOSSES} Or number the games, "
                        f"which also gets their moves reviewed. As it stands: {error}"
                    )
            thrown = summed(throw) if isinstance(throw, tuple) else throw
            words = f"{error}\nThe throw on that line is {thrown}."
            if bits not in (table.start, NO_MOVE):
                words += (
                    f" {player} has {spaced(table.board(bits))} open, in a game that began at "
                    f"{place_of(log, began[player, game])}. If that game was lost before this "
                    "throw, add the throw that lost it."
                )
            raise Refused(f"{place_of(log, row)}: {words}") from None
        board, _, move, *_ = rows[-1][2:]
        boards[player, game] = NO_MOVE if move in ((), board) else bits ^ table.mask(move)
        if named is None and boards[player, game] == NO_MOVE:
            numbers[player] += 1
    return pd.DataFrame(rows, columns=COLUMNS, index=log.index)


def _has_a_loss(log: pd.DataFrame, player: str) -> bool:
    return any(who == player and not shut for _, who, _, _, shut in _rows(log))


def _rows(log: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    faces = log[dice_columns(log)].astype(float).fillna(0).astype(int).to_numpy().tolist()
    throws: list[Any] = [tuple(face for face in row if face) for row in faces]
    if not dice_columns(log):
        throws = log["total"].astype(int).tolist()
    players = log["player"].tolist() if "player" in log else ["Player"] * len(log)
    named = log["game"].tolist() if "game" in log else [None] * len(log)
    return zip(log.index.tolist(), players, named, throws, map(tuple, log["shut"]), strict=True)


def games_in(reviewed: pd.DataFrame) -> pd.DataFrame:
    """A row for each reviewed game, with its `outcome`: won, lost or unfinished."""
    if reviewed.empty:
        raise DoesNotApply(_THROWS_ALONE)
    parts = reviewed.groupby(["player", "game"], sort=False)
    last = parts.tail(1).set_index(["player", "game"])
    outcome = [
        "won" if shut == board else "unfinished" if shut else "lost"
        for board, shut in zip(last["board"], last["shut"], strict=True)
    ]
    return parts[["luck", "skill"]].sum().assign(outcome=pd.Series(outcome, last.index))


def lacking_losses(reviewed: pd.DataFrame) -> list[str]:
    """The players who leave so many games unfinished that their finished ones are no fair sample.

    That is at least two, and over a tenth. The last game of one who has recorded a loss was only
    broken off. If the same holds of all the games together, it is every player who has one.
    """
    outcomes = games_in(reviewed)["outcome"].groupby("player", sort=False).agg(list)
    dropped = outcomes.map(lambda each: each[: -1 if "lost" in each else None].count("unfinished"))
    games = outcomes.map(len)
    if dropped.sum() > max(1, games.sum() / 10):
        return [
            player for player in outcomes.index if dropped[player] or "lost" not in outcomes[player]
        ]
    return list(outcomes.index[(dropped > 1) & (dropped > games / 10)])


def missing_losses(reviewed: pd.DataFrame) -> str:
    """A warning in plain text, if any player's losses seem to be missing."""
    lacking = len(reviewed) and lacking_losses(reviewed)
    return f"The losses seem to be missing, so luck is not judged. {LOSSES}" if lacking else ""


def summary(best: Solution, reviewed: pd.DataFrame) -> "pd.Series[float]":
    """The sums over all players, without luck if losses are missing; nothing for throws alone."""
    if reviewed.empty:
        return pd.Series(dtype=float)
    added = ["games", "unfinished", "won", "expected", "luck", "skill"]
    total = standings(best, reviewed)[added].sum()
    return total.drop(["expected", "luck"]) if lacking_losses(reviewed) else total


def standings(best: Solution, reviewed: pd.DataFrame) -> pd.DataFrame:
    """Each player's finished games, in wins, and the standard deviation (`spread`) of the luck."""
    each, spread = games_in(reviewed), _luck_variances(best, reviewed)
    each = each.assign(spread=spread.groupby([reviewed["player"], reviewed["game"]]).sum())
    done = each["outcome"] != "unfinished"
    counts = {"games": done, "unfinished": ~done, "won": each["outcome"] == "won"}
    sums = each[["luck", "skill", "spread"]].mul(done, axis=0).assign(**counts)
    frame = sums.groupby("player", sort=False).sum()
    frame["spread"] **= 0.5
    frame["z"] = (frame["luck"] / frame["spread"].where(frame["spread"] > 1e-9)).fillna(0.0)
    words = ["very bad", "unusually bad", "ordinary", "unusually good", "very good"]
    verdicts = [words[place] for place in np.searchsorted([-3, -2, 2, 3], frame["z"].round(9))]
    verdicts = np.where(frame["games"] < ENOUGH_GAMES, TOO_EARLY, verdicts).tolist()
    frame = frame.assign(expected=frame["games"] * best.value, verdict=verdicts)
    judged = ["luck", "skill", "spread", "z", "expected", "verdict"]
    frame[judged] = frame[judged].where(frame["games"] > 0, axis=0)  # or there is nothing to judge
    lacking = lacking_losses(reviewed)
    frame.loc[lacking, judged] = np.nan
    of_every_move = each["skill"].groupby("player").sum()
    frame.loc[lacking, "skill"] = of_every_move[lacking]
    return frame


def _luck_variances(best: Solution, reviewed: pd.DataFrame) -> "pd.Series[float]":
    table, rules = best.table, best.rules
    masks = {board: table.mask(board) for board in set(reviewed["board"])}
    boards, where = np.unique([masks[board] for board in reviewed["board"]], return_inverse=True)
    offers = range(len(table.offers))
    after = np.array([best.values(table.after(boards, o)).max(axis=0) for o in offers]).clip(0)
    variances = (table.chances @ after**2 - (table.chances @ after) ** 2).clip(0)
    rows: Any = best.policy.dice(boards)[where]
    if isinstance(reviewed["throw"].iloc[0], tuple):
        rows = [rules.dice_counts.index(len(throw)) for throw in reviewed["throw"]]
    return pd.Series(variances[rows, where], reviewed.index)


def check_recorded(rules: Rules, log: pd.DataFrame) -> None:
    """Refuse a log that records other rules. The same with loaded dice will do."""
    fair = rules.replace(dice=Dice(rules.dice.count, rules.dice.sides))
    for recorded in log.attrs.get("rules", ()):
        if words_of(recorded) not in (words_of(str(rules)), words_of(str(fair))):
            raise Refused(
                f"{log.attrs['file']} records other rules ({recorded}) than these ({rules}). "
                "Give its rules, or name another file."
            )


def examine(rules: Rules, log: pd.DataFrame) -> Examined:
    """Test each die of a log, and review its games."""
    check_recorded(rules, log)
    tests = dice_of(rules, log)  # first, since it knows the cure for numbers that are no faces
    best = solve(rules)
    reviewed = _review(best, log) if "shut" in log else pd.DataFrame()
    if "total" in log:
        tests = totals_of(rules, log, reviewed)
    return Examined(log, best, tests, reviewed)
