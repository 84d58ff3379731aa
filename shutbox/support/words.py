"""Numbers and tiles as a reader should see them."""

import html
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, SupportsFloat

from .results import Estimate, SampledMean, steady

NAMES = {
    "optimal": "Perfect play",
    "worst": "Worst play",
    "random": "Random play",
    "highest": "Highest first",
    "fewest": "Fewest tiles",
    "most": "Most tiles",
    "survival": "Safest next throw",
    "quickest": "Quickest play",
    "shared": "Winnable in hindsight",
    "rerolled": "Fresh dice for every move tried",
    "d20": "One 20-sided die",
    "double_shutter": "Double Shutter",
    "pub": "The usual rules",
}


def percent(chance: SupportsFloat | Estimate, places: int = 2) -> str:
    """A percentage that never rounds to 0% or 100% unless it is, with any interval."""
    if isinstance(chance, Estimate):
        low, high = (percent(end, places) for end in chance.interval)
        if not chance.wins:
            return f"below {high} (sampled: none in {counted(chance.games, 'game')})"
        return f"{percent(chance.win_probability, places)} (sampled: {low} to {high})"
    value = steady(100 * float(chance))
    if value in (0, 100):
        return f"{abs(value):.0f}%"
    if 0 < value < 1e-12:  # more zeros would tell a reader nothing
        return "under 0.000000000001%"
    if 99 < value < 100:
        places = max(places, -math.floor(math.log10(round(100 - value, 10))))
    return f"{number(value, places, digits=2)}%"


def as_typed(chance: float) -> str:
    """A chance that the reader chose, without the zeros that they did not type: 25%, 12.5%."""
    return re.sub(r"\.0+%|(\.\d*[1-9])0+%", r"\1%", percent(chance))


def number(value: SupportsFloat, places: int = 2, digits: int = 1) -> str:
    """A number to `places` decimals, or more if `digits` significant ones need them."""
    if isinstance(value, SampledMean):
        low, high = (number(end, places) for end in value.interval)
        return f"{number(value.mean, places)} (sampled: {low} to {high})"
    value = steady(value)
    if abs(value) >= 1e12 or 0 < abs(value) < 1e-12:
        return f"{value:.3g}"
    if value:
        places = max(places, digits - 1 - math.floor(math.log10(abs(value))))
    return f"{value:,.{places}f}"


def fixed(value: SupportsFloat, places: int = 2, sign: str = "") -> str:
    """`value` with just `places` decimals. With a `sign` of "+", all but zero get their sign."""
    rounded = round(steady(value), places) + 0.0  # which turns -0.0 into 0.0
    return f"{rounded:{sign if rounded else ''},.{places}f}"


def points(difference: SupportsFloat) -> str:
    """A difference between two chances, in percentage points."""
    value = 100 * float(difference)
    return "0" if abs(value) < 1e-12 else number(value, digits=2)


def how_often(chance: SupportsFloat | Estimate, game: str = "game") -> str:
    """A `chance`, for a title: 1 game in 10, or 64% of games."""
    if isinstance(chance, Estimate):
        said = f"about {how_often(chance.win_probability, game)} (sampled)"
        return said if chance.wins else f"no {game} in {chance.games:,} sampled"
    if 0 < steady(chance) < 0.3:
        games = steady(1 / float(chance))
        said = about(games) if games >= 1000 else fixed(games, int(games < 10)).removesuffix(".0")
        return f"1 {game} in {said}"
    return f"{percent(chance, 0)} of {game}{'es' if game.endswith('ch') else 's'}"


def about(value: SupportsFloat) -> str:
    """A `value` as a whole number of at most two digits that count: 5, 48, 350."""
    value = steady(value)
    return f"{value if value < 100 else float(f'{value:.2g}'):,.0f}"


def wins_in_games(gap: float, more: str, win: str = "win", games: str = "games") -> str:
    """A `gap` between two chances: one win fewer in 350 games, or 18 more wins in 100 games."""
    if steady(gap) < 0.1:
        one = f"{win} fewer" if more == "fewer" else f"more {win}"
        return f"one {one} in {about(1 / gap)} {games}"
    return f"{fixed(100 * gap, 0)} {more} {win}s in 100 {games}"


@dataclass(frozen=True, eq=False)
class Labels:
    """Puts a code name into a reader's words: Lucky seven. `own` has labels to use first."""

    own: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, name: object) -> str:
        text = {**NAMES, **self.own}.get(str(name), str(name).replace("_", " "))
        return text[:1].upper() + text[1:]


titled = Labels()


def spaced(tiles: Iterable[int]) -> str:
    """A board: 1 4 7."""
    return " ".join(map(str, tiles)) or "shut"


def summed(numbers: Iterable[int]) -> str:
    """A move or a throw: 1+4. No move is an empty text."""
    return "+".join(map(str, numbers))


def listed(things: Iterable[object], joiner: str = "and") -> str:
    """1, 2 and 3."""
    *most, last = [str(thing) for thing in things] or ["none"]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def spans(numbers: Iterable[int], among: Iterable[int] | None = None, joiner: str = "and") -> str:
    """Numbers as runs: 1 to 4, 7 and 9. They are neighbours if they are so in `among`."""
    numbers = sorted(numbers)
    place = {n: i for i, n in enumerate(among)} if among is not None else {n: n for n in numbers}
    parts: list[object] = []
    for _, pairs in groupby(enumerate(numbers), key=lambda pair: place[pair[1]] - pair[0]):
        run = [n for _, n in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return listed(parts, joiner)


def counted(count: int, noun: str, plural: str = "") -> str:
    """1 tile, 2 tiles."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def ties(things: Iterable[object], one: str, several: str) -> str:
    """A subject with its verb, for what may be a tie: "7 is", or "6 and 7 are"."""
    things = list(things)
    named = listed(things if len(things) < 7 else [*things[:5], f"{len(things) - 5} others"])
    return f"{named} {several if things[1:] else one}"


def dice_count(count: int) -> str:
    """A `count` of dice in words: one die, two dice, all 3 dice."""
    return {1: "one die", 2: "two dice"}.get(count, f"all {count} dice")


def choice(made: int | Iterable[Any]) -> str:
    """A number of dice or a move, in words: one die, 1+4, no move."""
    if isinstance(made, list):  # moves that are picked among by lot
        return listed(map(summed, dict.fromkeys(made)), "or")
    return (summed(made) or "no move") if isinstance(made, Iterable) else dice_count(made)


def ordinal(place: int) -> str:
    """The seat at this place, counting from 0."""
    return ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")[place]


def inert(text: str) -> str:
    """Text for a CSV file, where a spreadsheet would run what starts like a formula."""
    return f"'{text}" if text.startswith(tuple("=+@-\t\r")) else text


def odds(chance: float) -> str:
    """One in how many, in a few letters: 4.3, 270, 17k. A missing chance is a dash."""
    if not chance or math.isnan(chance):
        return "–" if chance else "never"
    size, unit = next(
        pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "k"), (1, "")) if chance * pair[0] <= 1.0001
    )
    times = steady(1 / chance / size)
    return f"{times:.0e}" if times >= 1000 else f"{times:.{int(times < 10)}f}{unit}"


def odds_key(written: Iterable[str]) -> str:
    """For a caption: what the signs mean, of those that `odds` has written here."""
    signs = {"k": "A k is a thousand.", "M": "An M is a million.", "B": "A B is a billion."}
    signs["–"] = "A dash is a box that the move rule does not fit, or that is too large."
    ends = {text[-1] for text in written}
    return " ".join(words for sign, words in signs.items() if sign in ends)


def cut_short(shown: int, total: int, things: str) -> str:
    """For a caption: that only the first few things are shown, if that is so."""
    return f"These are the first {shown} of the {total:,} {things}." if shown < total else ""


def markdown(text: str) -> str:
    """A user's `text`, escaped so that Markdown shows it as it is."""
    plain = html.escape(text, quote=False).replace("\n", " ")
    # Not every Markdown lets a backslash escape these. Pandoc cites @ann, and raises x^2^.
    plain = re.sub(r"[\\@^]", lambda sign: f"&#{ord(sign[0])};", plain)
    return re.sub(r"([`*\[\]|$~]|(?<![a-z0-9])_|_(?![a-z0-9]))", r"\\\1", plain)
