"""Ways to play the flip game: by values, by a simple rule, or by a function of the user's."""

from collections.abc import Callable
from numbers import Integral

import numpy as np

from ..support.checks import quote, raised
from ..support.limits import Refused
from ..support.progress import progress
from ..support.results import Array
from .game import Game

STRATEGIES = ("greedy", "rarest")
ASKED_AGAIN = 300  # states, which in a small game are the same ones many times over

OwnStrategy = Callable[[tuple[int, ...], tuple[int, ...]], int]


def priorities(game: Game, strategy: str) -> list[int]:
    """The cards as a simple strategy prizes them. It turns down the first that it can, or else
    turns up the last."""
    cards = game.every_card[::-1]
    return sorted(cards, key=game.named.__getitem__) if strategy == "rarest" else list(cards)


class Chooser:
    """Which card a strategy turns: the first of least cost, so that ties go to the highest."""

    def __init__(self, game: Game, strategy: str, values: Array | None = None, slack: float = 0):
        self.game, self.values, self.slack = game, values, slack
        self.prize = np.argsort(priorities(game, strategy)[::-1]) + 1
        self.endless = np.zeros(0, dtype=int)  # the states from which it may never finish

    def costs(self, states: Array, bits: Array) -> Array:
        if self.values is not None:
            return np.asarray(self.values[states ^ bits])
        prize = self.prize[np.bitwise_count(bits - 1)]
        return np.asarray(np.where(states & bits, -prize, prize))

    def choose(self, states: Array, bits: Array) -> Array:
        """The bit to turn in each state, from the rows of `bits`."""
        costs = self.costs(states, bits)
        pick = (costs <= costs.min(axis=0) + self.slack).argmax(axis=0)
        chosen: Array = np.take_along_axis(np.broadcast_to(bits, costs.shape), pick[None], 0)[0]
        return chosen

    def turning(self) -> Array:
        """The chance of turning each card (rows) in each state, on a turn that is not lost. It is
        0 in the endless states, which no game meets."""
        game = self.game
        states, turning = np.arange(game.size), np.zeros((game.cards, game.size))
        for bits, chance in zip(game.bits, game.chances, strict=True):
            turning[np.bitwise_count(self.choose(states, bits[:, None]) - 1), states] += chance
        turning[:, self.endless] = 0
        return turning


class OwnChooser(Chooser):
    """Asks `pick(face_up, offer)` about every position with a choice, and keeps its answers."""

    def __init__(self, game: Game, pick: OwnStrategy):
        game.check_listable("A strategy of your own", "Use fewer cards.")
        super().__init__(game, "own")
        offers = [offer[::-1] for offer in game.offers]
        self.picks = np.ones((game.size, len(offers)), dtype=np.int8)
        for state in progress("Asking the strategy", range(game.start, 0, -1)):
            up = game.face_up(state)
            self.picks[state] = [_ask(pick, up, offer) for offer in offers]
        for state in (1 + np.arange(ASKED_AGAIN) * game.start // ASKED_AGAIN).tolist():
            for offer, card in zip(offers, self.picks[state], strict=True):
                if (other := _ask(pick, up := game.face_up(state), offer)) != card:
                    raise Refused(
                        f"{_position(up, offer)} picked {card} and then {other}. It must always "
                        "give the same answer."
                    )
        self.offer_of = np.zeros(game.size, dtype=np.intp)  # by the bits of its cards
        self.offer_of[np.bitwise_or.reduce(game.bits, axis=1)] = np.arange(len(offers))
        self._check_it_ends()

    def choose(self, states: Array, bits: Array) -> Array:
        """`bits` must hold a whole offer."""
        cards = self.picks[states, self.offer_of[np.bitwise_or.reduce(bits)]]
        return np.asarray(1 << cards.astype(int) - 1)

    def _check_it_ends(self) -> None:
        game, turns = self.game, self.turning() > 0
        turns[:, 0] = False
        states, neighbours = np.arange(game.size), game.neighbours()

        def joined(found: Array, steps: Array) -> Array:
            while (more := ~found & (steps & found[neighbours]).any(axis=0)).any():
                found = found | more
            return found

        stuck = ~joined(states == 0, turns)
        reached = joined(states == game.start, np.take_along_axis(turns, neighbours, axis=1))
        if len(met := np.flatnonzero(stuck & reached)):
            up = game.face_up(int(met[np.bitwise_count(met).argmin()]))
            raise Refused(
                f"This strategy can never finish once the cards {up} are face up: whatever is "
                "thrown from then on, some card stays up. Have it turn a card down when it can."
            )
        self.endless = np.flatnonzero(joined(stuck, turns))


def _ask(pick: OwnStrategy, up: tuple[int, ...], offer: tuple[int, ...]) -> int:
    try:
        card = pick(up, offer) if offer[1:] else offer[0]
    except Exception as error:
        raise Refused(f"{_position(up, offer)} {raised(error)}") from error
    whole = type(card) is int or (isinstance(card, Integral) and not isinstance(card, bool))
    if not whole or card not in offer:
        raise Refused(
            f"{_position(up, offer)} picked {quote(card)}. It must return a card that is on offer."
        )
    return card


def _position(up: tuple[int, ...], offer: tuple[int, ...]) -> str:
    return f"With the cards {up} face up and {offer} on offer, the strategy"
