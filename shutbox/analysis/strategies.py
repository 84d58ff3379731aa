"""Strategies side by side, and the best advice that fits in a sentence."""

from collections.abc import Mapping
from functools import lru_cache, partial

import pandas as pd

from ..game.rules import Board, Move, Rules
from ..game.scoring import SCORINGS
from ..game.table import Table
from ..solvers.evaluation import Evaluation, evaluate
from ..solvers.simulation import Simulation, simulate
from ..solvers.strategies import STRATEGIES, Strategy
from ..support import limits
from .caching import best_play, remembered
from .frames import chances, difference, ranked
from .improvements import exceptions

THUMB = {
    "fewest": "Shut as few tiles as you can, and among those the highest.",
    "survival": "Leave the board on which the next throw is most often playable.",
    "highest": "Shut the highest tile you can, then the next highest.",
    "most": "Shut as many tiles as you can, and among those the highest.",
}
_OPENING = "Shut as few tiles as you can. Among those, take your highest open tile if you can."
SENTENCES = {
    "even_split": f"{_OPENING} Otherwise take the most even split.",
    "most_totals": f"{_OPENING} Otherwise leave the tiles that can make the most different totals, "
    "and in a tie take the most even split.",
}
ASKED_BOARDS = 2**16  # beyond this, a function is sampled: asking it about every board is slow


def measure(
    rules: Rules,
    strategy: Strategy,
    games: int,
    seed: int,
    scoring: str = "sum",
    asked_boards: int = ASKED_BOARDS,
) -> Evaluation | Simulation:
    """Evaluate a strategy exactly or, on a very large box, by sampling."""
    most = asked_boards if callable(strategy) else limits.FOLLOWED_BOARDS
    strategy = best_play(rules) if strategy == "optimal" else strategy
    if Table(rules).board_count <= most:
        return evaluate(rules, strategy, scoring)
    return simulate(rules, strategy, games, seed, scoring)


def _measured(rules: Rules, players: Mapping[str, Strategy], games: int, seed: int) -> pd.DataFrame:
    rows = []
    for name, player in players.items():
        result = measure(rules, player, games, seed)
        chance = result if isinstance(result, Simulation) else float(result.win_probability)
        rows.append((name, float(result.mean_score), result.scores, chance))
    return chances(rows, "strategy", "mean_score", "scores").set_axis(list(players))


@remembered
def _named(rules: Rules, games: int, seed: int) -> pd.DataFrame:
    return _measured(rules, {name: name for name in STRATEGIES}, games, seed)


def compare(rules: Rules, games: int = 100_000, seed: int = 1, **own: Strategy) -> pd.DataFrame:
    """A row for each named strategy under `rules`, and for each of your `own`, given as
    name=function: by win chance (`value`), and then by `mean_score`. Whatever is sampled takes
    `games` games, from this `seed`.
    """
    frame = _named(rules, games, seed)
    if own:
        frame = pd.concat([frame, _measured(rules, own, min(games, 20_000), seed)])
    return ranked(frame.sort_values("mean_score", kind="stable", key=lambda s: s.round(9)))


def beside_sample(rules: Rules, games: int, seed: int) -> pd.DataFrame:
    """`compare` under `rules`, with `games` games simulated from this `seed` beside each result,
    and the largest `miss` of any score.
    """
    frame, rows = compare(rules, games, seed), []
    for row in frame.to_dict("records"):
        player = best_play(rules) if row["strategy"] == "optimal" else row["strategy"]
        sample = simulate(rules, player, games, seed) if row["exact"] else row["chance"]
        miss = sample.scores.sub(row["scores"], fill_value=0).abs().max()
        rows.append((sample.win_probability, *sample.interval, miss))
    frame[["simulated", "low", "high", "miss"]] = rows
    return frame.assign(value=frame["value"].where(frame["exact"])).drop(columns="exact")


def score_chances(rules: Rules, games: int, seed: int) -> pd.DataFrame:
    """The chance of each final score (rows) under `rules`, for each named strategy. Whatever is
    sampled takes `games` games, from this `seed`.
    """
    scores = compare(rules, games, seed)["scores"].to_dict()
    return pd.DataFrame(scores).fillna(0.0).sort_index().rename_axis("Score")


def rule_of_thumb(rules: Rules, games: int, seed: int) -> str:
    """The name of the best simple strategy under `rules`. Sampled wins are too few, so then
    scores decide. Whatever is sampled takes `games` games, from this `seed`.
    """
    frame = compare(rules, games, seed).loc[lambda all: all["strategy"].isin(THUMB)]
    return str(frame.index[0] if frame["exact"].all() else frame["mean_score"].idxmin())


def aims(rules: Rules) -> pd.DataFrame:
    """Perfect play under `rules` for each aim (rows), measured by its win chance and by each
    scoring.
    """
    Table(rules).check_size("Measuring one aim by another", limits.FOLLOWED_BOARDS)
    scorings = SCORINGS if len(rules.board) < 100 else SCORINGS[:2]
    rows = {}
    for aim in "win", *scorings:
        player = best_play(rules) if aim == "win" else best_play(rules, aim)
        found = {name: evaluate(rules, player, name) for name in scorings}
        rows[aim] = {"Wins": found["sum"].win_probability}
        rows[aim] |= {f"Mean {name}": result.mean_score for name, result in found.items()}
    return pd.DataFrame(rows).T.rename_axis("Plays for")


def _follow(totals: int, board: Board, moves: list[Move]) -> Move:
    """The `SENTENCES`. `totals` has a bit for each total that is worth keeping."""
    size = min(map(len, moves))
    moves = [move for move in moves if len(move) == size]
    moves = [move for move in moves if board[-1] in move] or moves

    def merit(move: Move) -> tuple[int, int]:
        made = totals and _sums(tuple(tile for tile in board if tile not in move)) & totals
        return made.bit_count(), move[0]

    return max(moves, key=merit) if len(moves) > 1 else moves[0]


@lru_cache(maxsize=2**16)
def _sums(board: Board) -> int:
    return (rest := _sums(board[1:])) | rest << board[0] if board else 1


@remembered
def advice(rules: Rules, games: int, seed: int) -> pd.DataFrame:
    """Advice for `rules` that fits in a `sentence`, best first and, in a tie, simplest first.
    `player` follows it, and `closed` is its share of the gap from the best rule of thumb to
    perfect play. Whatever is sampled takes `games` games, from this `seed`.
    """
    thumb = rule_of_thumb(rules, games, seed)
    players: dict[str, Strategy] = {thumb: thumb}
    frame = compare(rules, games, seed).loc[[thumb]]
    if Table(rules).board_count <= 2**15 and len(rules.board) <= 100:
        totals = sum(1 << total for total in rules.dice.totals().index.tolist())
        own = {"even_split": partial(_follow, 0), "most_totals": partial(_follow, totals)}
        frame, players = pd.concat([frame, _measured(rules, own, games, seed)]), players | own
    start = frame.loc[thumb, "value"]
    gap = difference(best_play(rules).value, start) or float("nan")
    frame["closed"] = difference(frame["value"], start) / gap
    frame["sentence"] = frame.index.map(THUMB | SENTENCES)
    return ranked(frame.assign(player=pd.Series(players)))


def closing_the_gap(rules: Rules, games: int, seed: int) -> pd.DataFrame:
    """The `exceptions` to the best rule of thumb under `rules`, with the number `learned` and
    the gap `closed`. Whatever is sampled takes `games` games, from this `seed`.
    """
    thumb = rule_of_thumb(rules, games, seed)
    found = exceptions(rules, thumb, 400 if Table(rules).board_count <= 2**12 else 40)
    if found.empty:
        raise limits.DoesNotApply("No single change to the best rule of thumb wins more often.")
    gap = best_play(rules).value - compare(rules, games, seed)["value"][thumb]
    return found.assign(learned=found.index + 1, closed=found["gain"].cumsum() / gap, gap=gap)


def sheet_exceptions(rules: Rules, games: int, seed: int) -> pd.DataFrame:
    """The few `exceptions` to the best `advice` under `rules`; none if the box is too large to
    search. Whatever is sampled takes `games` games, from this `seed`.
    """
    if Table(rules).board_count > limits.LISTED_BOARDS:
        return pd.DataFrame(columns=["board", "throw", "usual", "better"])
    return exceptions(rules, advice(rules, games, seed)["player"].iloc[0], 6)
