"""Move rules. Each is a function from a throw, its faces in rising order, to what may be shut.

In the list that it returns, a number means any open tiles that add up to it, and a tuple means
exactly those tiles. What the box cannot supply is not on offer.
"""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from ..support import limits
from ..support.checks import quote, raised
from .dice import Throw

MoveFunction = Callable[[Throw], Iterable[Any]]
Calls = frozenset[int | tuple[int, ...]]  # what a rule says of one throw


class MoveRule(NamedTuple):
    function: MoveFunction
    words: str  # for a caption
    how: str  # for a player: "Shut ..."
    most_dice: int = limits.DICE


def _quotient(throw: Throw) -> list[int]:
    return [throw[-1] // throw[0]] if len(throw) == 2 and throw[-1] % throw[0] == 0 else []


MOVE_RULES = {
    "sum": MoveRule(lambda t: [sum(t)], "", "tiles that add up to exactly the total"),
    "single": MoveRule(
        lambda t: [(number,) for number in (*t, sum(t))],
        "one tile a turn, a face or the total",
        "one tile, which matches one of the dice or their total",
    ),
    "each_die": MoveRule(
        lambda t: [(sum(t),), t],
        "the total's tile, or one tile for each die",
        "the total's tile, or one tile for each die",
    ),
    "sum_or_difference": MoveRule(
        lambda t: [sum(t), t[-1] - t[0]],
        "the sum or the difference of the dice",
        "tiles that add up to the sum or the difference of the dice",
        most_dice=2,
    ),
    "sum_or_product": MoveRule(
        lambda t: [sum(t), math.prod(t)],
        "the sum or the product of the dice",
        "tiles that add up to the sum or the product of the dice",
        most_dice=2,
    ),
    "any_operation": MoveRule(
        lambda t: [sum(t), t[-1] - t[0], math.prod(t), *_quotient(t)],
        "the sum, difference, product or whole quotient of the dice",
        "tiles that add up to the sum, difference, product or whole quotient of the dice",
        most_dice=2,
    ),
}


def name_of(function: Callable[..., object] | str) -> str:
    """What captions and records call a user's function. A built-in rule is its own name."""
    if isinstance(function, str):
        return function
    function = getattr(function, "func", function)  # functools.partial
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def rule_of(move: str | MoveFunction) -> MoveRule:
    if isinstance(move, str):
        return MOVE_RULES[move]
    return MoveRule(move, f"moves by the rule {name_of(move)}", f"what {name_of(move)} allows")


def ask(function: MoveFunction, throw: Throw) -> Calls:
    """What a user's rule offers for a throw, checked."""

    def fault(what: str) -> ValueError:
        rule = name_of(function)
        return limits.DoesNotApply(f"For the throw {throw}, the move rule {rule} {what}")

    try:
        answer: Any = function(throw)
        many = isinstance(answer, Iterable) and not isinstance(answer, str | bytes | dict | tuple)
        items = list(islice(answer, limits.MOVES + 1)) if many else []
    except Exception as error:
        alone = " It gets one face when one die is thrown." if len(throw) == 1 else ""
        raise fault(raised(error) + alone) from error
    if len(items) > limits.MOVES:
        raise too_many_moves()
    if any(isinstance(item, tuple) and not item for item in (answer, *items)):
        raise fault(
            "returned an empty tuple, but a move must shut a tile. For no move, return []. A game "
            "in which a throw may be passed or repeated needs a few lines of its own: the "
            "notebook 09_other_games shows how."
        )
    parts = [item if isinstance(item, tuple) else (item,) for item in items]
    if not many or not all(_is_whole(number) for part in parts for number in part):
        raise fault(
            f"returned {quote(items or answer)}. It must return a list of whole numbers (any "
            "tiles that add up to one) and tuples (exactly those tiles), such as [7, (3, 4)]."
        )
    return frozenset(tuple(map(int, i)) if isinstance(i, tuple) else int(i) for i in items)


def _is_whole(number: Any) -> bool:
    return isinstance(number, Real) and not isinstance(number, bool) and number % 1 == 0


def too_many_moves() -> limits.TooLarge:
    return limits.TooLarge(
        f"These tiles and dice allow more than {limits.MOVES:,} different moves, which is the "
        "limit. Use fewer tiles or smaller dice, or set max_tiles."
    )
