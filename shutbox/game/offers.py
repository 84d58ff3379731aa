"""From what the move rule says of each throw to the moves that the box can supply."""

from itertools import islice, product
from operator import itemgetter
from typing import Any

from ..support import limits
from .dice import Throw
from .move_rules import Calls, too_many_moves
from .tiles import Back, Board, Move

Offers = tuple[list[tuple[Move, ...]], dict[Throw, int]]


def offers_of(
    said: dict[Throw, Calls], board: Board, behind: dict[int, int], max_tiles: int | None
) -> Offers:
    """The distinct lists of moves, highest first, and which of them each throw allows."""
    most = max_tiles or len(board)
    lists: dict[Calls, set[Move]] = {calls: set() for calls in said.values()}
    sums = _sums(board, most, {call for calls in lists for call in calls if isinstance(call, int)})
    counted: set[frozenset[Move]] = set()
    room = limits.MOVES
    for calls, offer in lists.items():
        for call in calls:
            if isinstance(call, int):
                offer.update(sums.get(call, ()))
            elif len(call) <= most:
                offer.update(_exactly(board, call, bool(behind)))
        if (moves := frozenset(offer)) not in counted:
            counted.add(moves)
            room -= len(moves)
        if room < 0:
            raise too_many_moves()
    while behind:  # a tile behind a stuck tile is stuck too
        used = {tile for offer in lists.values() for move in offer for tile in move}
        hidden = used & {back for front, back in behind.items() if front not in used}
        if not hidden:
            break
        lists = {key: {m for m in offer if hidden.isdisjoint(m)} for key, offer in lists.items()}
    height: Any = _height if behind else itemgetter(slice(None, None, -1))
    numbers: dict[tuple[Move, ...], int] = {}
    number_of = {
        key: numbers.setdefault(tuple(sorted(offer, key=height, reverse=True)), len(numbers))
        for key, offer in lists.items()
    }
    return list(numbers), {throw: number_of[key] for throw, key in said.items()}


def _height(move: Move) -> tuple[list[int], list[bool]]:
    return [int(t) for t in move[::-1]], [not isinstance(t, Back) for t in move[::-1]]


def _exactly(board: Board, numbers: tuple[int, ...], back_row: bool) -> list[Move]:
    """The moves that shut one tile with each of these numbers, from either row."""
    if not 0 < len(numbers) == len(set(numbers).intersection(board)):
        return []
    choices = [(n, Back(n)) if back_row else (n,) for n in sorted(numbers)]
    return list(islice(product(*choices), limits.MOVES + 1))


def _sums(board: Board, most: int, totals: set[int]) -> dict[int, list[Move]]:
    """The sets of tiles that add up to each of these totals."""
    wanted = sum(1 << total for total in totals if 0 < total <= sum(board))
    tiles = [tile for tile in board if tile < wanted.bit_length()]
    # Bit t of hopeful[i] says that tiles[i:] can bring a sum of t up to one of the totals.
    hopeful = [wanted]
    for tile in reversed(tiles):
        hopeful.append(hopeful[-1] | hopeful[-1] >> tile)
    sets: list[tuple[int, Move]] = [(0, ())]
    for tile, hope in zip(tiles, reversed(hopeful[:-1]), strict=True):
        sets = [(t, s) for t, s in sets if hope >> t & 1] + [
            (t + tile, (*s, tile))
            for t, s in sets
            if (hope if len(s) + 1 < most else wanted) >> t + tile & 1 and len(s) < most
        ]
        if len(sets) > limits.MOVES + 1:
            raise too_many_moves()
    by_total: dict[int, list[Move]] = {}
    for total, move in sets:
        if move:
            by_total.setdefault(total, []).append(move)
    return by_total
