"""Games that nobody played, turn by turn."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.table import NO_MOVE, Table
from ..solvers.policy import Policy
from ..solvers.strategies import Strategy, as_policy
from ..support.checks import Seed, generator
from ..support.results import Array
from .caching import best_play


def simulated_turns(rules: Rules, strategy: Strategy, count: int, seed: Seed) -> pd.DataFrame:
    """A row for each turn of `count` games: its `game`, `board`, `throw` and `move`."""
    table, rng, turns = Table(rules), generator(seed), []
    policy = as_policy(table, best_play(rules) if strategy == "optimal" else strategy)
    playing, boards = np.arange(1, count + 1), np.full(count, table.start)
    while len(playing):
        counts = np.array(rules.dice_counts)[policy.dice(boards)].tolist()
        rolled = rules.dice.roll(len(playing), rng).tolist()
        throws = [tuple(faces[:thrown]) for faces, thrown in zip(rolled, counts, strict=True)]
        offers = np.array([policy.table.offer_of[tuple(sorted(throw))] for throw in throws])
        after = _next_boards(policy, boards, offers, rng)
        moves = map(table.move, np.where(after == NO_MOVE, 0, boards ^ after).tolist())
        turns += list(zip(playing.tolist(), table.boards(boards), throws, moves, strict=True))
        going = (after != NO_MOVE) & ~table.won(after)
        playing, boards = playing[going], after[going]
    frame = pd.DataFrame(turns, columns=["game", "board", "throw", "move"])
    return frame.sort_values("game", kind="stable", ignore_index=True)


def _next_boards(policy: Policy, boards: Array, offers: Array, rng: np.random.Generator) -> Array:
    """The board that the policy leaves from each board, given its offer; or NO_MOVE."""
    after = np.empty_like(boards)
    for offer in np.flatnonzero(np.bincount(offers)).tolist():
        these = np.flatnonzero(offers == offer)
        options = policy.options(boards[these], offer)
        pick: Array | int = 0
        if policy.random:
            pick = (rng.random(options.shape) + (options != NO_MOVE)).argmax(axis=0)
        after[these] = options[pick, np.arange(len(these))]
    return after


def simulated_log(
    rules: Rules, seats: Mapping[str, Strategy], count: int, seed: int
) -> pd.DataFrame:
    """A log like that of `read_log`, of `count` games by each of these players."""
    rng, dice = generator(seed), [f"die_{number + 1}" for number in range(rules.dice.count)]
    rows = [
        (player, game, *throw, *[None] * (len(dice) - len(throw)), move)
        for player, strategy in seats.items()
        for game, _, throw, move in simulated_turns(rules, strategy, count, rng).to_numpy()
    ]
    log = pd.DataFrame(rows, columns=["player", "game", *dice, "shut"])
    return log.astype(dict.fromkeys(dice, "Int64"))
