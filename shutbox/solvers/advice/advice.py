"""Advice in words, as a strategy that does just what they say."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...game.dice import Throw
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
    search: a sentence on how it was found.
    learned: the positions in which it does otherwise; with `by_throw`, for just those faces.
    """

    rules: Rules
    move_steps: tuple[Step, ...]
    dice_step: DiceStep | None
    search: str = ""
    learned: tuple[tuple[Board, Throw, Move], ...] = ()
    by_throw: bool = False

    @property
    def steps(self) -> tuple[str, ...]:
        """A sentence for each step, and a last one on the dice where there is a choice."""
        steps = [step.words(self.rules.back_row) for step in self.move_steps]
        if steps[1:] and self.move_steps[-1].kind == "highest":
            steps[-1] = f"In a tie, s{steps[-1][1:]}"
        if self.dice_step:
            steps.append(self.dice_step.words(self.rules.dice.count))
        return tuple(steps)

    @property
    def words(self) -> str:
        return " ".join(self.steps)

    def choose(self, board: Iterable[int | str], throw: Iterable[int] | int) -> Move:
        """The move that the steps give for the open tiles and the faces; () if there is none."""
        table = self._policy.table
        bits = read_board(table, board)
        left = self._policy.options(np.array([bits]), read_throw(table, bits, throw)).max()
        return () if left == NO_MOVE else table.move(bits ^ int(left))

    @cached_property
    def _policy(self) -> "Following":
        return Following(self)

    def __repr__(self) -> str:
        return f"<Advice: {self.words}>"


class Following(Policy):
    """Does as the advice says. Steps that stop short of the last tie leave it to chance."""

    def __init__(self, advice: Advice):
        super().__init__(Table(advice.rules, advice.by_throw))
        self.move_steps, self.dice_step = advice.move_steps, advice.dice_step
        self.random = not self.move_steps or self.move_steps[-1].kind not in ("highest", "order")
        self.lefts: dict[int, dict[int, int]] = {}
        for board, throw, move in advice.learned:
            bits, offer = self.table.mask(board), self.table.offer_of[throw]
            self.lefts.setdefault(offer, {})[bits] = bits ^ self.table.mask(move)

    def wanted(self, boards: Array) -> Array:
        if self.dice_step is None:
            return super().wanted(boards)
        return self.dice_step.one_die(self.table, boards)

    def options(self, boards: Array, offer: int) -> Array:
        after = self.table.after(boards, offer)
        for step in self.move_steps:
            alive = after != NO_MOVE
            rows, columns = np.nonzero(alive & (alive.sum(axis=0) > 1))
            if not len(rows):
                break
            merits = step.merit(Choice(self.table, boards[columns], after[rows, columns]))
            most = np.full(len(boards), merits.min())
            np.maximum.at(most, columns, merits)
            worse = merits < most[columns]
            after[rows[worse], columns[worse]] = NO_MOVE
        if not self.random:
            after = np.take_along_axis(after, (after != NO_MOVE).argmax(axis=0)[None], axis=0)
        for bits, left in self.lefts.get(offer, {}).items():
            after[:, boards == bits] = left
        return after
