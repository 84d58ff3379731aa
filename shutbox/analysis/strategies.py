"""Strategies side by side, and the best advice that fits in a few sentences.

An `objective` is "win" or a scoring. A frame's `value` is then the win chance or the mean score,
and "optimal" and "worst" play for that.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..game.labels import offer_labels
from ..game.rules import Rules
from ..game.scoring import SCORINGS, Scoring, scores
from ..game.table import Table
from ..game.tiles import Board, Move
from ..solvers.best import Solution, minimise
from ..solvers.evaluation import Evaluation, evaluate
from ..solvers.simulation import Simulation, simulate
from ..solvers.strategies import STRATEGIES, Advice, Strategy, as_policy
from ..support import limits
from ..support.results import Z95, SampledMean, steady
from ..support.words import percent, titled
from .aims import Aim
from .boards import every_board
from .caching import best_play, remembered
from .frames import chances, difference, headed, ranked
from .improvements import exceptions
from .throws import openings

THUMB = {
    "fewest": "Shut as few tiles as you can, and among those the highest.",
    "survival": "Leave the board on which the next throw is most often playable. "
    "In a tie, shut the highest tiles.",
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
SEARCHED_BOARDS = 2**15  # beyond this, only the simplest advice is tried
OPENINGS, EXCEPTIONS = 36, 6  # that fit on the cheat sheet


def measure(
    rules: Rules,
    strategy: Strategy,
    games: int,
    seed: int,
    scoring: Scoring = "sum",
    asked_boards: int = ASKED_BOARDS,
) -> Evaluation | Simulation:
    """Evaluate a strategy exactly or, on a very large box, by sampling."""
    most = asked_boards if callable(strategy) else limits.FOLLOWED_BOARDS
    strategy = best_play(rules) if strategy == "optimal" else strategy
    if Table(rules).board_count <= most:
        return evaluate(rules, strategy, scoring)
    return simulate(rules, strategy, games, seed, scoring)


def _player(rules: Rules, name: str, aim: Aim) -> Strategy:
    if name == "worst" and not aim.to_win:
        table = Table(rules)
        policy, unit = minimise(table, lambda b: -scores(table, aim.scoring, b, True), False)
        return Solution(rules, aim.objective, policy, -unit)
    return best_play(rules, aim.objective) if name == "optimal" else name


def _outcome(result: Evaluation | Simulation, aim: Aim) -> Any:
    """The win chance or the mean score, with its interval if it is sampled."""
    if isinstance(result, Evaluation):
        return float(result.win_probability if aim.to_win else result.mean_score)
    if aim.to_win:
        return result
    mean, shares = result.mean_score, result.scores
    half = Z95 * math.sqrt(shares @ (shares.index.to_numpy(float) - mean) ** 2 / result.games)
    return SampledMean(mean, (mean - half, mean + half), result.games)


def _measured(
    rules: Rules, players: Mapping[Any, Strategy], games: int, seed: int, aim: Aim
) -> pd.DataFrame:
    rows = []
    for name, player in players.items():
        result = measure(rules, player, games, seed, aim.scoring)
        about = float(result.mean_score), result.scores, _outcome(result, Aim())
        rows.append((name, player, *about, _outcome(result, aim)))
    frame = chances(rows, "strategy", "player", "mean_score", "scores", "wins")
    return frame.set_axis(list(players))


@remembered
def _named(rules: Rules, games: int, seed: int, aim: Aim) -> pd.DataFrame:
    return _measured(rules, {n: _player(rules, n, aim) for n in STRATEGIES}, games, seed, aim)


def compare(
    rules: Rules, games: int = 100_000, seed: int = 1, objective: str = "win", **own: Strategy
) -> pd.DataFrame:
    """A row for each named strategy, best first.

    Parameters
    ----------
    rules, objective
        The box, and what to rank by: "win", or one of `SCORINGS`.
    games, seed
        For a box so large that it is sampled.
    own
        Further strategies, as name=function.
    """
    frame = _named(rules, games, seed, aim := Aim(objective))
    if own:
        frame = pd.concat([frame, _measured(rules, own, min(games, 20_000), seed, aim)])
    frame = frame.sort_values("mean_score", kind="stable", key=lambda means: means.map(steady))
    return ranked(frame, aim.sign)


def ranking_table(ranking: pd.DataFrame, objective: str) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The `ranking` that `compare` gave for this `objective` as a table, and its formats."""
    aim = Aim(objective)
    other = {"mean_score": "Mean score"} if aim.to_win else {"wins": "Wins"}
    table = headed(ranking, strategy="Strategy", value=aim.head, **other, rank="Rank")
    looks = {"Strategy": titled, "Wins": percent}
    return table, looks | dict.fromkeys([aim.head, "Low", "High"], aim.show)


def beside_sample(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """`compare`, with simulated games beside each result, and the largest `miss` of any score."""
    frame, aim, rows = compare(rules, games, seed, objective), Aim(objective), []
    for row in frame.to_dict("records"):
        outcome, miss = row["chance"], 0.0
        if row["exact"]:
            sample = simulate(rules, row["player"], games, seed, aim.scoring)
            outcome = _outcome(sample, aim)
            miss = sample.scores.sub(row["scores"], fill_value=0).abs().max()
        rows.append((miss, outcome))
    sampled = chances(rows, "miss")[["value", "low", "high", "miss"]]
    frame[["simulated", "low", "high", "miss"]] = sampled.to_numpy()
    return frame.assign(value=frame["value"].where(frame["exact"])).drop(columns="exact")


def score_chances(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """The chance of each final score (rows), for each named strategy."""
    if objective == "digits":
        raise limits.DoesNotApply("Scores by digits are too far apart to draw.")
    found = compare(rules, games, seed, objective)["scores"].to_dict()
    return pd.DataFrame(found).fillna(0.0).sort_index().rename_axis("Score")


def rule_of_thumb(rules: Rules, games: int, seed: int, objective: str = "win") -> str:
    """The name of the best simple strategy. Sampled wins are too few, so then scores decide."""
    frame = compare(rules, games, seed, objective).loc[lambda all: all["strategy"].isin(THUMB)]
    return str(frame.index[0] if frame["exact"].all() else frame["mean_score"].idxmin())


def aims(rules: Rules) -> pd.DataFrame:
    """Perfect play for each aim (rows), measured by its win chance and by each scoring."""
    Table(rules).check_size("Measuring one aim by another", limits.FOLLOWED_BOARDS)
    scorings = SCORINGS if len(rules.board) < 100 else SCORINGS[:2]
    rows = {}
    for aim in "win", *scorings:
        player = best_play(rules, aim)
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


def _dice_rules(rules: Rules, objective: str) -> dict[str, float]:
    """Sentences on the choice of dice, each with the highest total on which it takes one die. The
    first is the one that is nearest to perfect play."""
    choices = every_board(rules, objective).dropna(subset="gain")
    if choices.empty:
        return {"": rules.dice.sides}
    gains = choices.groupby("total")["gain"].sum().cumsum().map(steady)
    nearest = int(gains.index[int(gains.argmax())]) if gains.max() > 0 else 0
    found: dict[str, float] = {}
    for total in nearest, rules.dice.sides, 0:
        if total < gains.index[0]:
            found["Given the choice, never take one die."] = 0
        elif total >= gains.index[-1]:
            found["Given the choice, always take one die."] = math.inf
        else:
            words = f"take one die just when the open tiles total {total} or less"
            found[f"Given the choice, {words}."] = total
    return found


@remembered
def advice(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """Advice for `rules`, best first and, in a tie, simplest first. `objective`, `games` and `seed`
    are as for `compare`.

    Its `words` are a `sentence` on the moves, and the one on the dice that suits it best. `player`
    follows them, and `closed` is its share of the gap from the best rule of thumb to perfect play.
    """
    aim, thumb = Aim(objective), rule_of_thumb(rules, games, seed, objective)
    usual: dict[str, Any] = {thumb: thumb}
    dice = list(_dice_rules(rules, objective).items())
    if searched := Table(rules).board_count <= SEARCHED_BOARDS and len(rules.board) <= 100:
        totals = sum(1 << total for total in rules.dice.totals().index.tolist())
        usual |= {"even_split": partial(_follow, 0), "most_totals": partial(_follow, totals)}
    rows = []
    for name, pick in usual.items():
        sentence = (THUMB | SENTENCES)[name]
        players = {
            more: Advice(rules, f"{sentence} {more}".strip(), pick, total)
            for more, total in (dice if searched else dice[:1])
        }
        best = ranked(_measured(rules, players, games, seed, aim), aim.sign).head(1)
        rows.append(best.assign(strategy=name, sentence=sentence).set_axis([name]))
    frame, start = pd.concat(rows), compare(rules, games, seed, objective)["value"][thumb]
    gap = difference(best_play(rules, objective).value, start) or float("nan")
    frame["closed"] = difference(frame["value"], start) / gap + 0.0
    return ranked(frame.assign(words=[player.words for player in frame["player"]]), aim.sign)


def best_advice(rules: Rules, objective: str = "win") -> Advice:
    """The best `advice` for the `objective` under `rules`, as a strategy for `evaluate`, `series`
    and the rest. Its `.words` say what it does."""
    player: Advice = advice(rules, 100_000, 1, objective)["player"].iloc[0]
    return player


def closing_the_gap(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """The exceptions to the best rule of thumb, with the number `learned` and the gap `closed`."""
    thumb = rule_of_thumb(rules, games, seed, objective)
    found = exceptions(rules, thumb, 400 if Table(rules).board_count <= 2**12 else 40, objective)
    if found.empty:
        raise limits.DoesNotApply("No single change to the best rule of thumb does better.")
    values = compare(rules, games, seed, objective)["value"]
    gap = abs(values["optimal"] - values[thumb])
    return found.assign(learned=found.index + 1, closed=found["gain"].cumsum() / gap, gap=gap)


def sheet_exceptions(rules: Rules, games: int, seed: int) -> pd.DataFrame:
    """The exceptions of the `cheat_sheet` for these `rules`, `games` and `seed`."""
    return cheat_sheet(rules, games, seed).exceptions


class CheatSheet(NamedTuple):
    """What the sheet prints, a `player` who follows all of it, and the `value` of doing so."""

    words: str
    openings: pd.DataFrame
    exceptions: pd.DataFrame
    player: Advice
    value: Any


def cheat_sheet(
    rules: Rules, games: int = 100_000, seed: int = 1, objective: str = "win"
) -> CheatSheet:
    """The best `advice` under `rules`, the best openings, and the few exceptions that gain most on
    top of both. `objective`, `games` and `seed` are as for `compare`."""
    aim, table = Aim(objective), Table(rules)
    top = advice(rules, games, seed, objective).iloc[0]
    row = as_policy(table, player := top["player"]).dice(np.array([table.start]))[0]
    first = openings(rules, objective, rules.dice.only(rules.dice_counts[row]))
    offers = first["throw"].map(table.offer_of.get)
    fits = ~offers.isin(offers[OPENINGS:])  # throws that are alike stay or go together
    first, labels = first[fits], offer_labels(table)
    first.attrs["out_of"] = len(fits)
    pairs = zip(first["throw"], first["move"], strict=True)
    player = replace(player, moves=tuple((rules.board, throw, m) for throw, m in pairs if m))

    found = pd.DataFrame(columns=["board", "throw", "usual", "better"])
    if table.board_count <= limits.LISTED_BOARDS:
        found = exceptions(rules, player, EXCEPTIONS, objective)
        # On the full box, only a throw that the openings leave out can have an exception.
        unlisted = found["throw"].isin([labels[offer] for offer in offers[~fits]])
        found = found[unlisted | np.array([board != rules.board for board in found["board"]], bool)]
        found = found.drop_duplicates(["board", "throw"], keep="last")
    throws = {labels[offer]: throw for throw, offer in table.offer_of.items()}
    learned = list(zip(found["board"], found["throw"], found["better"], strict=True))
    moves = tuple((board, throws[label], move) for board, label, move in learned if label)
    dice = tuple((board, count) for board, label, count in learned if not label)
    player = replace(player, moves=player.moves + moves, dice=dice)

    value = _outcome(measure(rules, player, games, seed, aim.scoring), aim)
    words = f"{top['words']} That alone {aim.does(top['chance'])}. With all that follows, it "
    return CheatSheet(f"{words}{aim.does(value)}.", first, found, player, value)
