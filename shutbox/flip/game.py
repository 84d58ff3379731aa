"""The rules of the flip game. A state is an integer with a bit for each face-up card."""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from ..game.dice import Dice, Throw
from ..support import limits
from ..support.checks import quote, whole
from ..support.results import Array


class Game:
    """offers: the distinct sets of cards that a throw can name, highest first; none is empty.
    chances: the chance of each offer, given that the turn is not lost.
    weights: the least whole numbers in the same ratio.
    playable, exactly_playable: the chance that a turn is not lost.
    """

    def __init__(self, cards: int, dice: Dice | str):
        self.cards = whole("cards", cards, most=limits.CARDS)
        self.dice = Dice.parse(dice)
        weights: Counter[tuple[int, ...]] = Counter()
        for throw, weight in self.dice.throws().items():
            if offer := self.offer(throw):
                weights[offer] += weight
        self.offers = list(weights)
        named = {card: sum(w for o, w in weights.items() if card in o) for card in self.every_card}
        for card, weight in named.items():
            if not weight:
                fewer = f"at most {card - 1} cards, or " if card > 1 else ""
                raise ValueError(
                    f"{self.dice} can never name card {card}, so the game cannot be won. "
                    f"Use {fewer}other dice."
                )
        self.named = {card: weight / self.dice.denominator for card, weight in named.items()}
        self.chances = np.array([weight / weights.total() for weight in weights.values()])
        self.playable = weights.total() / self.dice.denominator
        self.exactly_playable = Fraction(weights.total(), self.dice.denominator)
        common = math.gcd(*weights.values())
        self.weights = [weight // common for weight in weights.values()]
        self.size = 1 << self.cards
        self.start = self.size - 1
        # The bits of each offer's cards, the first repeated to make the rows equally long.
        width = max(map(len, self.offers))
        self.bits = 1 << np.array([o + o[:1] * (width - len(o)) for o in self.offers]) - 1

    @property
    def every_card(self) -> range:
        return range(1, self.cards + 1)

    def offer(self, throw: Throw) -> tuple[int, ...]:
        """The cards that a throw names."""
        return tuple(sorted({n for n in (*throw, sum(throw)) if n <= self.cards}, reverse=True))

    def read_state(self, face_up: Iterable[int]) -> int:
        if isinstance(face_up, str) or not isinstance(face_up, Iterable):
            raise ValueError(f"Give the face-up cards as a list, not {quote(face_up)}.")
        state = 0
        for card in face_up:
            if whole("A card", card) > self.cards:
                raise ValueError(f"There is no card {card}: they run from 1 to {self.cards}.")
            if state >> (card - 1) & 1:
                raise ValueError(f"Card {card} is repeated. List each face-up card once.")
            state |= 1 << (int(card) - 1)
        return state

    def face_up(self, state: int) -> tuple[int, ...]:
        return tuple(card for card in self.every_card if state >> (card - 1) & 1)

    def neighbours(self) -> Array:
        """The state that turning each card (rows) makes of each state."""
        return np.arange(self.size) ^ (1 << np.arange(self.cards))[:, None]

    def check_listable(self, what: str, cure: str = "Use fewer cards, or flip.simulate.") -> None:
        if self.cards > limits.POLICY_CARDS:
            raise limits.TooLarge(
                f"{what} is limited to {limits.POLICY_CARDS} cards, not {self.cards}. {cure}"
            )


def halves(size: int) -> Array:
    """The states with an even (first row) and an odd number of face-up cards.

    Column i holds the two states whose cards from 2 upward spell i; card 1 settles the parity.
    """
    rest = np.arange(size // 2, dtype=np.int32)
    even = 2 * rest + (np.bitwise_count(rest) & 1)
    return np.array([even, even ^ 1])
