"""Shut the Box with a coach."""

import os
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.aims import Aim, Target
from ..analysis.handout import two_rows
from ..game.dice import Throw
from ..game.labels import totals_suffice
from ..game.reading import read_move, tile_of
from ..game.rules import Rules
from ..game.scoring import scores
from ..game.tiles import Board, Move
from ..logs.naming import Columns
from ..solvers.best import Solution, solve
from ..solvers.lines import alive_boards, reading_of, winning_path
from ..support.results import shortfall, steady
from ..support.words import choice, counted, dice_count, listed, spaced, summed
from . import loop
from .logbook import Logbook
from .loop import Decision, Log, Question, Read, Review, Script, Write


def play(
    rules: Rules | None = None,
    *,
    seed: int | None = None,
    real_dice: bool = False,
    read: Read | None = None,
    write: Write = print,
    log: str | os.PathLike[str] | None = None,
    player: str = "You",
    columns: Columns = None,
    sheet: str | None = None,
    objective: str = "win",
    target: int | None = None,
) -> Review:
    """Play one game with a coach. Returns its `Review`.

    Parameters
    ----------
    rules, objective, target
        The box, and what the coach plays for: "win", or one of `SCORINGS`; and any score to reach.
    seed, real_dice
        A number that makes the dice repeat; or whether you throw, and type the faces.
    read, write
        Stand-ins for `input` and `print`.
    log, player, columns, sheet
        A CSV file to add the game to, your name in it, and its layout as for `read_log`.
    """
    seed = loop.choose_seed(seed, real_dice)
    coach = _Coach(rules or Rules(), Aim(objective), target, seed, needs_faces=log is not None)
    logbook = None if log is None else Logbook(log, coach.rules, player, columns, sheet)
    write(" ".join([f"Shut the Box: {coach.rules}.", *two_rows(coach.rules)]))
    write(f"Perfect play {coach.aim.purpose} {coach.aim.does(coach.best.value)}.")
    if logbook and logbook.read:
        write(f"{logbook.path.name}: {logbook.read}")
    write(loop.instructions(seed))
    game = loop.converse(coach.game, read or input, write)
    for line in loop.review_lines(game, coach.aim.unit, coach.aim.gap):
        write(line)
    if game.throws:
        write(coach.hindsight(game))
    if logbook and game.moves:
        turns = list(zip(game.throws, game.moves, strict=False))
        try:
            logbook.add(turns)
        except (OSError, ValueError):
            played = "; ".join(f"threw {summed(throw)}, shut {choice(m)}" for throw, m in turns)
            write(f"The log is as it was, without this game: {played}.")
            raise
        write(f"This game is now in {logbook.path}.")
    return Review(game.outcome, tuple(game.decisions), seed)


class _Coach:
    def __init__(
        self, rules: Rules, aim: Aim, target: int | None, seed: int | None, needs_faces: bool
    ):
        self.rules, self.seed = rules, seed
        self.best = solve(rules, aim.objective, target=target)
        self.aim = aim if target is None else Target(aim.scoring, target)
        self.low = None if target is None else solve(rules, aim.scoring)
        self.table = self.best.table
        self.totals_do = totals_suffice(self.table) and not needs_faces

    def game(self, log: Log) -> Script:
        rng, board = np.random.default_rng(self.seed), self.rules.board
        while board:
            turn = len(log.throws) + 1
            scene = f"\nTurn {turn}\n{self.draw(board)}"
            count, scene = yield from self.ask_dice(log, turn, board, scene)
            if self.seed is None:
                throw = yield self.throw_question(board, count, scene)
                scene = ""
            else:
                throw = tuple(self.rules.dice.roll(1, rng)[0, :count].tolist())
                scene = f"{scene}\nYou throw {loop.dice_drawn(throw)} = {sum(throw)}"
            log.throws.append(throw)
            values = self.ranked(partial(Solution.advise, board=board, throw=throw))
            if not values:
                log.moves.append(())
                break
            move = yield self.move_question(board, throw, values, scene)
            log.moves.append(move)
            shown = {f"shut {summed(move)}": value for move, value in values.items()}
            where = f"{spaced(board)}, throw {_thrown(throw)}"
            _note(log, turn, where, f"shut {summed(move)}", shown)
            board = tuple(tile for tile in board if tile not in move)
        log.outcome = "lost" if board else "won"
        score = scores(self.table, self.aim.scoring, np.array([self.table.mask(board)]))[0]
        ending = "\nYou shut the box!"
        if board:
            ending = f"{scene}\nNo move. The game ends with {spaced(board)} open: score {score}."
        if isinstance(self.aim, Target):
            reached = "reached" if score <= self.aim.score else "missed"
            ending += f" You {reached} your target, {self.aim.goal}."
        yield loop.last_chance(ending) if self.seed is None else ending

    def ranked(self, ask: Callable[[Solution], pd.DataFrame]) -> dict[Any, float]:
        """Choices with their values, best first. Once a target is certain or out of reach, those
        that tie go by the lowest mean score."""
        advice = ask(self.best)
        values = dict(zip(advice.iloc[:, 0].tolist(), advice["value"], strict=True))
        if self.low and values and steady(max(values.values())) in (0, 1):
            order = sorted(ask(self.low).iloc[:, 0].tolist(), key=lambda c: -steady(values[c]))
            return {choice: values[choice] for choice in order}
        return values

    def draw(self, board: Board) -> str:
        width = max(len(str(tile)) for tile in self.rules.board)
        labels = ([str(tile) if tile in board else "" for tile in row] for row in self.rules.rows)
        return "\n".join(loop.boxes(row, width) for row in labels)

    def ask_dice(
        self, log: Log, turn: int, board: Board, scene: str
    ) -> Generator[Question, Any, tuple[int, str]]:
        """How many dice to throw, and what is left of the scene to show."""
        counts: dict[int, float] = self.ranked(partial(Solution.advise_dice, board=board))
        best, every = next(iter(counts)), self.rules.dice.count
        if len(counts) == 1:
            return best, scene
        values = {dice_count(count): value for count, value in counts.items()}
        options = f"Type 1 for one die, or {every} for {dice_count(every)}."

        def parse(text: str) -> int:
            word = text.removesuffix("dice").removesuffix("die").strip()
            if word in ("1", "one"):
                return 1
            if word in (str(every), "all", "a") or (every == 2 and word in ("two", "both")):
                return every
            if not text and self.seed is None:
                return best
            raise ValueError(options)

        prompt = f"One die or {dice_count(every)}? (1/{every})"
        if self.seed is None:
            scene, prompt = f"{scene}\n{self.hint(values)}", f"{prompt} [Enter: {best}]"
        count = yield Question(scene, prompt, parse, self.hint(values), options)
        _note(log, turn, spaced(board), dice_count(count), values)
        return count, ""

    def throw_question(self, board: Board, count: int, scene: str) -> Question:
        dice = self.rules.dice.only(count)
        totals_do = count > 1 and self.totals_do
        example = "the face" if count == 1 else f"the {count} faces"
        if totals_do:
            example += ", or the total"

        def parse(text: str) -> Throw | int:
            faces = loop.faces_in(text)
            if not (totals_do and len(faces) == 1):
                return dice.check(faces)
            if faces[0] not in dice.totals().index:
                raise ValueError(f"{dice} cannot throw a total of {faces[0]}. Type {example}.")
            return faces[0]

        hint = f"Throw first. From here, best play {self.aim.does(self.best.value_of(board))}."
        prompt = f"Throw {dice_count(count)} and type {example}:"
        return Question(scene, prompt, parse, hint, f"Type {example}.")

    def move_question(
        self, board: Board, throw: Throw | int, values: dict[Move, float], scene: str
    ) -> Question:
        legal = sorted(values, key=lambda move: move[::-1], reverse=True)
        hint = self.hint({f"shut {summed(move)}": value for move, value in values.items()})
        default = next(iter(values)) if self.seed is None or len(legal) == 1 else None
        prompt = "Shut which tiles?" + (f" [Enter: {summed(default)}]" if default else "")
        parse = partial(self.read_move, board, throw, legal, default)
        options = f"You can shut {listed(map(summed, legal), 'or')}."
        return Question(hint if self.seed is None else scene, prompt, parse, hint, options)

    def read_move(
        self, board: Board, throw: Throw | int, legal: list[Move], default: Move | None, text: str
    ) -> Move:
        if not text and default:
            return default
        words = loop.numbers_in(text, "the tiles with spaces between them, such as 1 4")
        try:
            return read_move(self.rules, board, throw, legal, tuple(map(tile_of, words)))
        except ValueError as error:
            raise ValueError(f"{error} Type moves to see what you can shut.") from None

    def hint(self, values: dict[str, float]) -> str:
        """`values` holds the choices, best first."""
        (best, value), *others = values.items()
        if not value and self.aim.to_win:
            return (
                f"The box can no longer be shut, whatever you do. You might as well choose: {best}."
            )
        if isinstance(self.aim, Target) and steady(value) in (0, 1):
            state = "certain, if you play well" if value else "out of reach"
            return f"Your target is {state}. Best for a low score: {best}."
        rest = [f"{other}: {self.aim.show(worth)}" for other, worth in others[:4]]
        hint = f"Best: {best}, which {self.aim.does(value)}."
        return f"{hint} ({'; '.join(rest)})" if rest else hint

    def hindsight(self, log: Log) -> str:
        """Whether the throws that were made could have shut the box, and no more than that."""
        if log.outcome == "won":
            return "Hindsight: these throws could shut the box, and your line did."
        table = self.table
        by_total = {sum(t): o for t, o in table.offer_of.items() if len(t) > 1}
        readings = [
            (by_total[throw], None)[: len(table.weights)]
            if isinstance(throw, int)
            else reading_of(table, throw)
            for throw in log.throws
        ]
        alive = alive_boards(table, readings)
        if path := winning_path(table, alive, readings):
            lines = ["Hindsight: these throws could have shut the box."]
            for throw, (board, row, left) in zip(log.throws, path, strict=False):
                alone = f", taking only the first die ({throw[0]})" if row and throw[1:] else ""
                lines.append(f"  {_thrown(throw)}{alone}: shut {summed(table.move(board ^ left))}")
            return "\n".join(lines)

        to_win = self.best if self.aim.to_win else solve(self.rules)
        hopeful = [boards[to_win.values(boards) > 0] for boards in alive]
        opening = f"Hindsight: no line shuts the box within {counted(len(readings), 'throw')}."
        if len(hopeful) > len(readings) and len(hopeful[-1]):
            return (
                f"{opening} Some line was still alive, on {spaced(table.board(hopeful[-1][-1]))}"
                ", and these throws do not show how it would have ended."
            )
        for boards, reading in zip(hopeful, readings, strict=False):
            if table.allowed(boards)[[offer is None for offer in reading]].any():
                return (
                    f"{opening} Some line could have thrown a different number of dice, and "
                    "these throws do not show how it would have ended."
                )
        return f"{opening} Every line was lost by then, so no way of playing could have won."


def _thrown(throw: Throw | int) -> str:
    return str(throw) if isinstance(throw, int) else summed(throw)


def _note(log: Log, turn: int, position: str, chosen: str, values: dict[str, float]) -> None:
    if len(values) > 1:
        cost = abs(shortfall(values, chosen))
        log.decisions.append(Decision(turn, position, chosen, next(iter(values)), cost))
