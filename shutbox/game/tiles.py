"""Tiles as a user sees them. A board and a move are tuples of them, in rising order."""

from collections.abc import Iterable

Board = tuple[int, ...]
Move = tuple[int, ...]


class Back(int):
    """A tile of the back row, written 9b. It adds up as its number, but is another tile."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Back) and int(self) == int(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return -int(self)

    def __repr__(self) -> str:
        return f"{int(self)}b"


def in_order(tiles: Iterable[int]) -> Board:
    """Tiles in rising order, a front tile before the back tile with its number."""
    return tuple(sorted(tiles, key=lambda tile: (int(tile), isinstance(tile, Back))))


def named(tile: int, two_rows: bool) -> str:
    """A tile inside a sentence: its number, with its row if there are two."""
    row = "back " if isinstance(tile, Back) else "front " if two_rows else ""
    return f"{row}{int(tile)}"
