"""The rules of the pub game, as data. `table.Table` is the one place that interprets them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice
from types import MappingProxyType
from typing import Any

import numpy as np

from ..support import limits
from ..support.checks import flag, one_of, quote, raised, whole
from ..support.words import counted
from .boards import Boards
from .dice import Dice, Throw
from .move_rules import MOVE_RULES, Calls, MoveFunction, ask, name_of, rule_of
from .offers import Offers, offers_of
from .tiles import Back, Board, in_order

OneDieFunction = Callable[[Board], bool]

ONE_DIE = ("high_shut", "low_total", "last_one", "always", "never")
MOVE = tuple(MOVE_RULES)

PRESETS: Mapping[str, Mapping[str, Any]] = MappingProxyType(
    {
        "pub": {},
        "two_dice": {"one_die": "never"},
        "thai": {"move": "single", "one_die": "never"},
        "full_house": {"tiles": 12},
        "three_down": {"tiles": (4, 5, 6, 7, 8, 9)},
        "odds": {"tiles": (1, 3, 5, 7, 9)},
        "evens": {"tiles": (2, 4, 6, 8)},
        "lucky_seven": {"tiles": (7,)},
        "two_to_go": {"first_tile": 2},
        "three_to_go": {"first_tile": 3},
        "unlucky_seven": {"losing_total": 7},
        "d20": {"tiles": 12, "dice": "1d20"},
        "the_300": {"tiles": 24, "dice": "4d6", "one_die": "never"},
        "double_shutter": {"back_row": True, "one_die": "low_total"},
    }
)


@dataclass(frozen=True, init=False, eq=False)
class Rules:
    """One way to play Shut the Box.

    Parameters
    ----------
    tiles, dice
        A count (9 is 1 to 9) or the numbers themselves; and `Dice`, or text such as "2d6".
    one_die, one_die_forced
        When one die may be thrown: one of `ONE_DIE`, or a function of the board that returns True
        or False. And whether it then must be.
    move, max_tiles
        What a throw may shut: one of `MOVE`, or a function (see `move_rules`); and how many tiles.
    first_tile, losing_total
        A tile that the first move must include, and a total that ends the game.
    back_row
        Whether the same tiles stand behind the front row, in reverse order.
    """

    tiles: tuple[int, ...]
    dice: Dice
    one_die: str | OneDieFunction
    one_die_forced: bool
    move: str | MoveFunction
    max_tiles: int | None
    first_tile: int | None
    losing_total: int | None
    back_row: bool

    def __init__(
        self,
        tiles: int | Iterable[int] = 9,
        dice: Dice | str = "2d6",
        one_die: str | OneDieFunction = "high_shut",
        one_die_forced: bool = False,
        move: str | MoveFunction = "sum",
        max_tiles: int | None = None,
        *,
        first_tile: int | None = None,
        losing_total: int | None = None,
        back_row: bool = False,
    ):
        optional = {"max_tiles": max_tiles, "first_tile": first_tile, "losing_total": losing_total}
        checked = {
            "tiles": _numbers(tiles),
            "dice": Dice.parse(dice),
            "one_die": one_die if callable(one_die) else one_of("one_die rule", one_die, ONE_DIE),
            "one_die_forced": flag("one_die_forced", one_die_forced),
            "move": move if callable(move) else one_of("move rule", move, MOVE),
            "back_row": flag("back_row", back_row),
            **{name: None if n is None else whole(name, n) for name, n in optional.items()},
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if first_tile is not None and first_tile not in self.tiles:
            raise ValueError(
                f"The first move must include tile {first_tile}, but the box has no such tile. "
                "Add it to tiles, or change first_tile."
            )
        if self.dice.count > (most := rule_of(move).most_dice):
            raise limits.DoesNotApply(
                f"The move rule {move} is for at most {most} dice, not {self.dice.count}. "
                "Use fewer dice, or a function of your own."
            )

    @classmethod
    def preset(cls, name: str, **overrides: Any) -> "Rules":
        """One of `PRESETS`, with any changes: Rules.preset("thai", tiles=12)."""
        return cls(**PRESETS[one_of("preset", name, PRESETS)]).replace(**overrides)

    def replace(self, **changes: Any) -> "Rules":
        """These rules with some `changes`, given as field=value."""
        current = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in changes:
            one_of("rule", name, current)
        return Rules(**current | changes)

    @property
    def behind(self) -> dict[int, int]:
        """The back tile behind each front tile; empty for a box with one row."""
        backs = map(Back, reversed(self.tiles))
        return dict(zip(self.tiles, backs, strict=True)) if self.back_row else {}

    @property
    def rows(self) -> list[Board]:
        """The tiles as they stand, any back row first."""
        return [row for row in (tuple(self.behind.values()), self.tiles) if row]

    @cached_property
    def board(self) -> Board:
        """The board at the start: every tile open."""
        return in_order((*self.tiles, *self.behind.values()))

    @property
    def dice_counts(self) -> tuple[int, ...]:
        """How many dice may be thrown at some time: all of them, and perhaps one."""
        count = self.dice.count
        return (count,) if count == 1 or self.one_die == "never" else (count, 1)

    @cached_property
    def calls(self) -> dict[Throw, Calls]:
        """What the move rule says of each throw. A user's function is asked just once."""
        function, own = rule_of(self.move).function, callable(self.move)
        return {
            throw: ask(function, throw) if own else frozenset(function(throw))
            for count in self.dice_counts
            for throw in self.dice.only(count).throws()
        }

    @property
    def has_function(self) -> bool:
        """Whether any rule is a function of the user's."""
        return callable(self.move) or callable(self.one_die)

    @property
    def offers(self) -> Offers:
        """The distinct lists of moves that throws allow, and which of them each throw does."""
        said = {t: Calls() if sum(t) == self.losing_total else c for t, c in self.calls.items()}
        return offers_of(said, self.board, self.behind, self.max_tiles)

    @cached_property
    def one_die_answers(self) -> bytes:
        """What a user's one-die rule says of each board, by its bits. It is asked just once."""
        if not callable(self.one_die) or len(self.dice_counts) == 1:
            return b""
        boards = Boards(self.board, self.behind, self.offers[0])
        boards.check_size("A one-die rule of your own", limits.ONE_DIE_BOARDS)
        return boards.ask("Asking the one-die rule", self.allows_one_die).tobytes()

    def allows_one_die(self, board: Board) -> bool:
        """What a user's one-die rule says of a `board`, checked."""
        rule: Any = self.one_die
        try:
            answer = bool(board) and rule(board)
        except Exception as error:
            fault = f"On the board {board}, the one-die rule {name_of(rule)} {raised(error)}"
            raise limits.DoesNotApply(fault) from error
        if not isinstance(answer, bool | np.bool_):
            raise limits.DoesNotApply(
                f"On the board {board}, the one-die rule {name_of(rule)} returned "
                f"{quote(answer)}. It must return True or False."
            )
        return bool(answer)

    def __eq__(self, other: object) -> bool:
        """A function can change its answers, so those are compared too."""
        return (
            isinstance(other, Rules)
            and all(getattr(self, f.name) == getattr(other, f.name) for f in fields(self))
            and (isinstance(self.move, str) or self.calls == other.calls)
            and self.one_die_answers == other.one_die_answers
        )

    def __hash__(self) -> int:
        return hash((self.tiles, self.dice))  # a user's function may have no hash

    def __str__(self) -> str:
        """The rules in words, short enough for a caption."""
        return "; ".join(self.clauses())

    def when_one_die(self, top: object) -> str:
        """When one die may be thrown, in words; `top` names a die's top face."""
        if callable(self.one_die):
            return f"by the rule {name_of(self.one_die)}"
        exposed = "exposed" if self.back_row else "open"
        return {
            "never": "never",
            "last_one": "when only tile 1 is open",
            "low_total": f"once the {exposed} tiles total {top} or less",
            "high_shut": f"once no tile above {top} is open",
            "always": "on every turn",
        }[self.one_die]

    def clauses(self, top: object = None) -> list[str]:
        """The tiles, the dice and then each other rule, in words; `top` names a die's top face."""
        tiles = _tiles_in_words(self.tiles)
        parts = [f"{tiles} in two rows" if self.back_row else tiles, str(self.dice)]
        if len(self.dice_counts) == 2:
            way = "forced" if self.one_die_forced else "optional"
            parts.append(f"one die {way} {self.when_one_die(top or self.dice.sides)}")
        elif self.dice.count > 1:
            parts.append("never one die")
        if words := rule_of(self.move).words:
            parts.append(words)
        if self.max_tiles:
            parts.append(f"at most {counted(self.max_tiles, 'tile')} a move")
        if self.first_tile:
            parts.append(f"the first move must include tile {self.first_tile}")
        if self.losing_total:
            parts.append(f"a total of {self.losing_total} ends the game")
        return parts


def _tiles_in_words(tiles: tuple[int, ...]) -> str:
    if len(tiles) > 2 and tiles[-1] - tiles[0] == len(tiles) - 1:
        return f"tiles {tiles[0]} to {tiles[-1]}"
    return f"{'tiles' if len(tiles) > 1 else 'tile'} {', '.join(map(str, tiles))}"


def _numbers(tiles: object) -> tuple[int, ...]:
    if isinstance(tiles, str | bytes):
        raise ValueError(f"tiles must be a count or a list of numbers, not text: {quote(tiles)}.")
    if not isinstance(tiles, Iterable):
        return tuple(range(1, whole("tiles", tiles, most=limits.TILES) + 1))
    given = [
        whole("A number in tiles", tile, most=limits.TILES)
        for tile in islice(tiles, limits.TILES + 1)
    ]
    if not given:
        raise ValueError("There are no tiles. Give a count such as 9, or a list such as [1, 3, 5].")
    tile, times = Counter(given).most_common(1)[0]
    if times > 1:
        raise ValueError(f"Tile {tile} is repeated in tiles. List each number once.")
    return tuple(sorted(given))
