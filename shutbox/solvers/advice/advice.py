"""Advice in words, as a strategy that does just what they say."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...game.reading import read_board, read_throw
from ...game.rules import Rules
from ...game.table import NO_MOVE, Table
from ...game.tiles import Board, Move
from ...support.results import Array
from ..policy import Policy
from .steps import Choice, DiceStep, Step


@dataclass(frozen=True, repr=False)
class Advice:
    """Steps to follow in turn, each of which narrows the moves that those before it have left.

    dice_step: None where the rules give no choice of dice.
    search, cut_short: a sentence on how it was found, and whether the box was too large for that.
    """

    rules: Rules
    move_steps: tuple[Step, ...]
    dice_step: DiceStep | None
    search: str = ""
    objective: str = "win"
    cut_short: bool = False

    @property
    def steps(self) -> tuple[str, ...]:
        """A sentence for each step, and a last one on the dice where there is a choice."""
        table = self._policy.table
        steps = [step.words(table) for step in self.move_steps]
        for place, words in enumerate(steps[1:], 1):
            when = "If that leaves a choice" if place == 1 else "If there is still a choice"
            steps[place] = f"{when}, {words[0].lower()}{words[1:]}"
        return (*steps, self.dice_step.words(table)) if self.dice_step else tuple(steps)

    @property
    def words(self) -> str:
        return " ".join(self.steps)

    def choose(self, board: Iterable[int | str], throw: Iterable[int] | int) -> Move:
        """The move that the steps give for the open tiles and the faces; () if there is none."""
        table = self._policy.table
        bits = read_board(table, board)
        left = self._policy.options(np.array([bits]), read_throw(table, bits, throw)).max()
        return () if left == NO_MOVE else table.move(bits ^ int(left))

    def dice_on(self, boards: Iterable[Board]) -> Array:
        """The number of dice that it throws on each of these boards."""
        masks = np.array(list(map(self._policy.table.mask, boards)))
        return np.array(self.rules.dice_counts)[self._policy.dice(masks)]

    @cached_property
    def _policy(self) -> "Following":
        return Following(self)

    def __repr__(self) -> str:
        return f"<Advice: {self.words}>"


class Following(Policy):
    """Does as the advice says."""

    def __init__(self, advice: Advice):
        super().__init__(Table(advice.rules))
        self.move_steps, self.dice_step = advice.move_steps, advice.dice_step

    def wanted(self, boards: Array) -> Array:
        if self.dice_step is None:
            return super().wanted(boards)
        return self.dice_step.one_die(self.table, boards)

    def narrowing(self, boards: Array, offer: int) -> Iterator[Array]:
        """The `Table.after` of the legal moves, and then of those that each step leaves."""
        after = self.table.after(boards, offer)
        yield after
        for number, step in enumerate(self.move_steps, 1):
            alive = after != NO_MOVE
            rows, columns = np.nonzero(alive & (alive.sum(axis=0) > 1))
            if len(rows):
                merits = step.merit(Choice(self.table, boards[columns], after[rows, columns]))
                most = np.full(len(boards), merits.min())
                np.maximum.at(most, columns, merits)
                worse, after = merits < most[columns], after.copy()
                after[rows[worse], columns[worse]] = NO_MOVE
            if number == len(self.move_steps):  # of those that tie, the first
                after = np.take_along_axis(after, (after != NO_MOVE).argmax(axis=0)[None], axis=0)
            yield after

    def options(self, boards: Array, offer: int) -> Array:
        *_, after = self.narrowing(boards, offer)
        return after
