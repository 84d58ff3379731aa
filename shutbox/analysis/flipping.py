"""Questions about the flip game."""

import numpy as np
import pandas as pd

from .. import flip
from ..game.dice import Dice
from ..support.limits import TooLarge
from ..support.results import steady
from ..support.words import fixed, summed
from .caching import remembered, stored
from .frames import chances, share_of

LISTED_CARDS = 14  # few enough states to go through one by one
best_play = remembered(flip.solve)


def _quick(best: flip.Solution) -> bool:
    """Whether the game has few enough states, and turns, to follow them all."""
    return best.cards <= LISTED_CARDS and best.expected_turns < min(2000, 1e7 / 2**best.cards)


def proven(best: flip.Solution, turns: float) -> str:
    """A number of `turns` as text, with no more decimals than the bounds of the solution `best`
    support.
    """
    return fixed(turns, int(np.clip(round(-np.log10(best.accuracy)) - 1, 0, 6)))


def play_of(best: flip.Solution) -> pd.DataFrame:
    """For each `state` and `throw` of a small game: the best `card`, and the state it `leaves`."""
    rows = []
    for state in best.policy().index:
        for throw in best.dice.throws():
            card, way, leaves, _ = best.advise(state, throw).iloc[0]
            rows.append((state, best.value_of(state), summed(throw), f"{card} {way}", leaves))
    return pd.DataFrame(rows, columns=["state", "turns", "throw", "card", "leaves"])


def bounds(cards: int, dice: Dice) -> pd.DataFrame:
    """For the flip game with this many `cards` and these `dice`: the `width` of the bounds after
    each `sweep` of the fast `method` and, if it is quick enough, of the plain one.
    """
    runs = {"fast": best_play(cards, dice)}
    if _quick(runs["fast"]):
        runs["plain"] = flip.solve(cards, dice, method="plain")
    rows = [
        (name, sweep, high - low, (low + high) / 2)
        for name, run in runs.items()
        for sweep, (low, high) in enumerate(run.history, 1)
        if high < np.inf
    ]
    return pd.DataFrame(rows, columns=["method", "sweep", "width", "turns"])


def lengths(cards: int, dice: Dice, games: int, seed: int) -> tuple[pd.DataFrame, flip.Simulation]:
    """For the flip game with this many `cards` and these `dice`: the chance of each length of
    game, exact if that is quick; and a simulation of up to `games` games from this `seed`.
    """
    best = best_play(cards, dice)
    if best.expected_turns > 5000:
        raise TooLarge("These games are too long to follow or to simulate.")
    played = flip.simulate(cards, dice, best, int(min(games, 5e7 / best.expected_turns)), seed)
    shares, sampled = (best.turns(), None) if _quick(best) else (played.turns, played.games)
    frame = chances([(t, share_of(share, sampled)) for t, share in shares.items()], "turns")
    frame["finished"] = frame["value"].cumsum().map(steady)
    return frame[(frame["value"] > 0) & (frame["finished"] - frame["value"] < 0.9999)], played


def hard_cards(cards: int, dice: Dice) -> pd.DataFrame:
    """For the flip game with this many `cards` and these `dice`: how often each card is `named`,
    and the `turns` left when it alone is face up.
    """
    frame = flip.card_chances(cards, dice).to_frame("named")
    return frame.assign(turns=[best_play(cards, dice).value_of([card]) for card in frame.index])


def turning_up(best: flip.Solution) -> pd.DataFrame:
    """For each position where a card can be turned down: what the solution `best` `saves` by
    turning one `up` instead.
    """
    if best.cards > LISTED_CARDS:
        raise TooLarge(f"Listing every position is limited to {LISTED_CARDS} cards.")
    policy, (low, high) = best.policy(), best.bounds
    rows = []
    for offer, picks in policy.items():
        named: tuple[int, ...] = offer  # type: ignore[assignment]
        for up, card in zip(policy.index, picks.tolist(), strict=True):
            if card in up:
                rows.append((up, named[::-1], None, card, 0.0))
            elif downs := {c: best.value_of(set(up) - {c}) for c in named if c in up}:
                down = min(downs, key=downs.__getitem__)
                saving = downs[down] - best.value_of({*up, card})
                # A saving within the bounds is a tie.
                rows.append((up, named[::-1], card, down, saving * (saving > 2 * (high - low))))
    return pd.DataFrame(rows, columns=["face_up", "offer", "up", "down", "saves"])


def simple_rules(cards: int, dice: Dice) -> pd.DataFrame:
    """For the flip game with this many `cards` and these `dice`: the expected `turns` of each
    strategy, and how many are `lost` against perfect play.
    """
    if cards > 16:
        raise TooLarge("The simple strategies are evaluated on up to 16 cards.")
    best = best_play(cards, dice)
    plays = {"optimal": best} | {s: flip.evaluate(cards, dice, s) for s in ("rarest", "greedy")}
    turns = pd.Series({name: play.expected_turns for name, play in plays.items()})
    worse = [play.bounds[0] > best.bounds[1] for play in plays.values()]  # or else it is a tie
    lost = (turns - best.expected_turns) * worse
    return pd.DataFrame({"turns": turns, "lost": lost}).rename_axis("strategy")


@stored
def _turns(cards: int, dice: Dice) -> float:
    return flip.solve(cards, dice).expected_turns


def growth(cards: int, dice: Dice) -> pd.DataFrame:
    """Expected turns by the number of cards: with these dice, and with two that grow to match."""
    same = {count: _turns(count, dice) for count in range(1, min(cards, 17))}
    same[cards] = best_play(cards, dice).expected_turns
    growing = {count: _turns(count, Dice(2, count // 2)) for count in range(2, 17, 2)}
    frame = pd.DataFrame({"These dice": same, "Dice to match": growing})
    return frame.sort_index().rename_axis("Cards")
