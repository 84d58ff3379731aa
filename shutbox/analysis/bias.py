"""Whether a die is fair: Pearson's test against equal faces."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..game.dice import Dice
from ..game.rules import Rules
from ..game.table import Table
from ..logs.reading import dice_columns, place_of
from ..solvers.best import solve
from ..support import limits
from ..support.checks import Seed, generator, quote, whole
from ..support.results import Z95, Array, Estimate, steady
from ..support.words import counted, markdown, percent
from .frames import chances

ENOUGH = 5  # throws for each face, from which the chi-square curve is a good approximation
EXACT_STEPS = 3 * 10**8  # beyond this, a p-value is approximated or, for few throws, sampled
POOLED = "Dice pooled"


@dataclass(frozen=True, repr=False)
class Fairness:
    """weights: the counts of the faces, ready for `Dice`.
    p_value: the chance that a fair die strays at least this far.
    method: how that was found: "exact" where that is quick, or else "chi-square" or "sampled".
    """

    weights: tuple[int, ...]
    statistic: float
    p_value: float
    method: str

    @property
    def counts(self) -> "pd.Series[int]":
        faces = pd.RangeIndex(1, len(self.weights) + 1, name="face")
        return pd.Series(self.weights, faces, name="count")

    def __repr__(self) -> str:
        return (
            f"<{counted(sum(self.weights), 'throw')}: chi-square {self.statistic:.5g}, "
            f"p = {self.p_value:.2g} ({self.method})>"
        )


def fairness(
    faces: Iterable[int] | None = None,
    sides: int = 6,
    *,
    counts: Iterable[int] | None = None,
    seed: Seed = 0,
) -> Fairness:
    """Pearson's test of one die. Returns a `Fairness`.

    Parameters
    ----------
    faces, sides, counts
        The faces that it showed and its number of sides, or else the count of each face.
    seed
        For the few cases whose p-value is sampled.

    >>> round(fairness(counts=[3407, 3631, 3176, 2916, 3448, 3422]).statistic, 2)
    94.19
    """
    from scipy import stats

    if (faces is None) == (counts is None):
        raise ValueError("Give either the faces that were thrown, or counts=[...] for each face.")
    if counts is None:
        counts = _count(faces, whole("sides", sides, most=limits.SIDES)).tolist()
    seen = np.array([whole("A count", count, least=0, most=10**15) for count in counts])
    whole("The number of faces", len(seen), least=2, most=limits.SIDES)
    if not (throws := int(seen.sum())):
        raise ValueError("There are no throws to test. Give at least one.")
    statistic, p_value = stats.chisquare(seen)
    method = "chi-square"
    if len(seen) == 2:
        p_value, method = 2 * stats.binom.cdf(seen.min(), throws, 0.5), "exact"
    elif throws < ENOUGH * len(seen) or _steps(seen) <= EXACT_STEPS:
        p_value, method = _small_sample(seen, seed)
    return Fairness(tuple(seen.tolist()), float(statistic), min(float(p_value), 1.0), method)


def _count(faces: Any, sides: int) -> Array:
    if isinstance(faces, str | pd.DataFrame) or not isinstance(faces, Iterable):
        raise ValueError(f"Give one die's faces as a list or a column, not {quote(faces)}.")
    given = pd.Series(list(faces), dtype=object).dropna()
    if len(wrong := given[~given.isin(range(1, sides + 1))]):
        raise ValueError(f"A die with {sides} sides cannot show {quote(wrong.iloc[0])}. Set sides.")
    return np.bincount(given.to_numpy(int), minlength=sides + 1)[1:]


def _steps(seen: Array) -> int:
    counts = seen.tolist()
    return int(len(counts) * sum(counts) ** 2 * sum(count**2 for count in counts))


def _small_sample(seen: Array, seed: Seed) -> tuple[float, str]:
    """The statistic rises with the sum of the squared counts, so follow that sum face by face."""
    from scipy import stats

    throws, sides, reach = int(seen.sum()), len(seen), int(seen @ seen)
    if _steps(seen) > EXACT_STEPS:
        draws = generator(seed).multinomial(throws, [1 / sides] * sides, size=99_999)
        return (((draws**2).sum(axis=1) >= reach).sum() + 1) / 100_000, "sampled"
    # mass[throws left, sum of squares so far], for as long as that sum is below `reach`
    mass, reached = np.zeros((throws + 1, reach)), 0.0
    mass[throws, 0] = 1
    for faces_left in range(sides, 0, -1):
        counts = np.arange(throws + 1)
        split = stats.binom.pmf(counts[:, None], counts, 1 / faces_left)
        after = np.zeros_like(mass)
        for count in counts.tolist():
            moved, room = mass[count:] * split[count, count:, None], max(reach - count**2, 0)
            after[: len(moved), reach - room :] += moved[:, :room]
            reached += moved[:, room:].sum()
        mass = after
    return reached, "exact"


def dice_of(rules: Rules, log: pd.DataFrame) -> dict[str, Fairness]:
    """The test of each die of a log that was thrown at all; or of all, if they are `in_order`."""
    tests, sides = {}, rules.dice.sides
    for column in dice_columns(log):
        faces = log[column].dropna()
        if len(wrong := faces[faces > sides]):
            raise ValueError(
                f"{place_of(log, wrong.index.tolist()[0])}: a die with {sides} sides cannot show "
                f"{wrong.iloc[0]}. Correct it, or name the dice, as in: -p dice 1d20."
            )
        if len(faces) and sides > 1:
            tests[column.replace("die_", "Die ")] = fairness(faces, sides)
    if len(tests) > 1 and in_order(log):
        return {POOLED: fairness(counts=np.sum([test.weights for test in tests.values()], axis=0))}
    return tests


def in_order(log: pd.DataFrame) -> str:
    """Returns "higher" or "lower" if the `log` writes that face first, as people do with like dice.

    A column is then no die. It takes seven throws that show an order, and one slip in ten is
    forgiven.
    """
    steps = np.diff(log[dice_columns(log)].astype(float).dropna().to_numpy(), axis=1)
    rises, falls = (steps > 0).any(axis=1), (steps < 0).any(axis=1)
    if (shown := (rises | falls).sum()) < 7 or 10 * min(rises.sum(), falls.sum()) >= shown:
        return ""
    return "higher" if falls.sum() > rises.sum() else "lower"


def findings(log: pd.DataFrame, tests: dict[str, Fairness]) -> str:
    """In Markdown: the short verdict of each of the `tests` of a `log`, and why any are pooled."""
    words = " ".join(
        f"{markdown(die_name(log, die))}: {verdict(test, short=True)}."
        for die, test in tests.items()
    )
    if POOLED not in tests:
        return words
    return f"The {in_order(log)} face is written first, so the dice are tested as one. {words}"


def die_name(log: pd.DataFrame, die: str) -> str:
    """What the log's header calls "Die 1"."""
    head = log.attrs.get("columns", {}).get(die.replace("Die ", "die_"), die)
    return die if head.startswith("column ") else head[:1].upper() + head[1:30]


def oddest(log: pd.DataFrame, tests: dict[str, Fairness]) -> str:
    """For a title: the face that is furthest off, of the die that the tests doubt most."""
    die = min(tests, key=lambda die: steady(tests[die].p_value))
    if steady(tests[die].p_value) >= 0.05:
        return "No die strays further than a fair one might"
    shares = tests[die].counts / tests[die].counts.sum()
    face: Any = (shares - 1 / len(shares)).abs().round(12).idxmax()
    return (
        f"{die_name(log, die)}: the {face} comes up {percent(shares[face], 1)} of the time, where "
        f"fair is {percent(1 / len(shares), 1)}"
    )


def p_values(log: pd.DataFrame, tests: dict[str, Fairness]) -> dict[str, float]:
    """For the record: p_die_1 and so on, from the `tests` of a `log`. Pooled dice share theirs."""
    each = {
        die: tests.get(die.replace("die_", "Die "), tests.get(POOLED)) for die in dice_columns(log)
    }
    return {f"p_{die}": test.p_value for die, test in each.items() if test}


def face_shares(tests: dict[str, Fairness]) -> pd.DataFrame:
    """How often each die of `tests`, as `examine` gives them, showed each face, with intervals."""
    if not tests:
        raise limits.DoesNotApply("A die with one side cannot be unfair.")
    rows = [
        (die, face, count, Estimate(count, sum(test.weights)))
        for die, test in tests.items()
        for face, count in enumerate(test.weights, 1)
    ]
    return chances(rows, "die", "face", "count")


def verdict(test: Fairness, short: bool = False) -> str:
    """In Markdown: what a `test` of a die shows and, unless `short`, what it could have missed."""
    shares, p = face_shares({"": test}), steady(test.p_value)
    finding = "not fair" if p < 0.001 else "suspect" if p < 0.05 else "no sign of bias"
    if short:
        return f"**{finding}**"
    chance = "less than 0.0001%" if p < 1e-6 else percent(p, 1)
    return (
        f"**{finding}** in {counted(sum(test.weights), 'throw')}. A fair die strays this far "
        f"{chance} of the time ({test.method} test). These throws cannot rule out a face that "
        f"comes up as seldom as {percent(shares['low'].min(), 1)} or as often as "
        f"{percent(shares['high'].max(), 1)}, where fair is {percent(1 / len(shares), 1)}."
    )


def win_chance(rules: Rules, tests: dict[str, Fairness]) -> tuple[float, float, float]:
    """The best win chance with the dice as counted, and its 95% interval by the delta method."""
    Table(rules).check_size("Trying these dice")
    counts = [np.array(test.weights) for test in tests.values()]
    if len(counts) not in (1, rules.dice.count):
        raise limits.DoesNotApply(f"The log has {len(counts)} dice, and these rules {rules.dice}.")
    if any(die.sum() < ENOUGH * len(die) for die in counts):
        raise limits.DoesNotApply("There are too few throws to say what these dice would do.")

    def wins(dice: list[Array]) -> float:
        each = [die.tolist() for die in dice] * (rules.dice.count // len(dice))
        return float(solve(rules.replace(dice=Dice(len(each), rules.dice.sides, each))).value)

    value, variance = wins(counts), 0.0
    for place, die in enumerate(counts):
        for one_more in np.eye(len(die), dtype=int):
            change = wins([*counts[:place], die + one_more, *counts[place + 1 :]]) - value
            variance += change**2 * max(die @ one_more, 1)
    half = Z95 * variance**0.5
    return value, max(value - half, 0.0), min(value + half, 1.0)
