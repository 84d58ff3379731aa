"""The conversation that both games share.

A game is a generator that yields text to show and questions to ask. Undo plays it again from the
start, in silence, with the last answer left out; the dice fall as they did before.
"""

import secrets
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..game.reading import tile_words
from ..support.checks import quote, whole
from ..support.words import counted

Read = Callable[[str], str]
Write = Callable[[str], object]

HELP = "At any prompt: hint (h), moves (m), undo (u), help (?) or quit (q)."


class Question(NamedTuple):
    scene: str  # what the player sees first
    prompt: str
    parse: Callable[[str], Any]  # raises ValueError with an explanation
    hint: str
    options: str


class Decision(NamedTuple):
    turn: int
    position: str
    chosen: str
    best: str
    cost: float  # win chance given up, or mean score added; in the flip game, expected turns added


@dataclass
class Log:
    decisions: list[Decision] = field(default_factory=list)
    throws: list[Any] = field(default_factory=list)
    moves: list[Any] = field(default_factory=list)  # for each throw that was played out
    outcome: str = "stopped"


Script = Generator[str | Question, Any, None]


@dataclass(frozen=True, repr=False)
class Review:
    """How a game went. `outcome` is "won", "lost" or "stopped"; `seed` is None for real dice."""

    outcome: str
    decisions: tuple[Decision, ...]
    seed: int | None

    def __repr__(self) -> str:
        return f"<Game {self.outcome} after {counted(len(self.decisions), 'decision')}>"


def choose_seed(seed: int | None, real_dice: bool) -> int | None:
    if real_dice and seed is not None:
        raise ValueError("A seed has no use with real dice. Leave out one of the two.")
    if real_dice:
        return None
    return secrets.randbelow(10**6) if seed is None else whole("seed", seed, least=0)


def instructions(seed: int | None) -> str:
    return HELP if seed is None else f"This is game {seed} (its seed).\n{HELP}"


def converse(game: Callable[[Log], Script], read: Read, write: Write) -> Log:
    """Play until the game ends or the player leaves."""
    answers: list[Any] = []
    while True:
        log = Log()
        script = game(log)
        replay, reply = list(answers), None
        try:
            while True:
                item, reply = script.send(reply), None
                if isinstance(item, str):
                    if not replay:
                        write(item)
                elif replay:
                    reply = replay.pop(0)
                else:
                    reply = _ask(item, bool(answers), read, write)
                    answers.append(reply)
        except _Undo:
            answers.pop()
            write("Taken back.")
        except StopIteration:
            return log
        except (EOFError, KeyboardInterrupt):
            write("\nGame stopped." if log.outcome == "stopped" else "")
            return log


class _Undo(Exception):
    pass


def _ask(question: Question, can_undo: bool, read: Read, write: Write) -> Any:
    if question.scene:
        write(question.scene)
    while True:
        text = read(f"{question.prompt} ").strip().lower()
        if text in ("q", "quit", "exit"):
            raise EOFError
        if text in ("u", "undo"):
            if can_undo:
                raise _Undo
            write("There is nothing to take back yet.")
        elif text in ("h", "hint"):
            write(question.hint)
        elif text in ("m", "moves", "list"):
            write(question.options)
        elif text in ("?", "help"):
            write(f"{question.options}\n{HELP}")
        else:
            try:
                return question.parse(text)
            except ValueError as error:
                write(str(error))


def last_chance(scene: str) -> Question:
    """With real dice, a slip of the finger must not end the game for good."""
    advice = "The game is over."
    return Question(scene, "Press Enter for the review, or type undo:", str, advice, advice)


def numbers_in(text: str, example: str) -> list[str]:
    if not (words := tile_words(text)):
        unread = f"I cannot read {quote(text)}. " if text else ""
        raise ValueError(f"{unread}Type {example}, or ? for help.")
    return words


def faces_in(text: str) -> tuple[int, ...]:
    words = numbers_in(text, "the faces with spaces between them")
    if not all(word.isdigit() for word in words):
        raise ValueError("Type the faces as plain numbers.")
    return tuple(map(int, words))


def boxes(labels: Iterable[str], width: int, per_line: int = 12) -> str:
    """Tiles or cards in rows. An empty label is one that is shut or face down."""
    cells = [f"[{label:>{width}}]" if label else f" {'.':>{width}} " for label in labels]
    lines = (cells[first : first + per_line] for first in range(0, len(cells), per_line))
    return "\n".join("  " + " ".join(line).rstrip() for line in lines)


def dice_drawn(faces: Iterable[int]) -> str:
    return " ".join(f"({face})" for face in faces)


def review_lines(log: Log, unit: str, show: Callable[[float], str]) -> list[str]:
    """What each decision cost."""
    if not log.decisions:
        return ["\nReview: you made no choices."]
    lines = [f"\nReview: what each choice cost, in {unit}"]
    for turn, position, chosen, best, cost in log.decisions:
        verdict = f"cost {show(cost)}; best was {best}" if cost else "best"
        lines.append(f"  Turn {turn}: {position}: {chosen} - {verdict}")
    right = sum(not decision.cost for decision in log.decisions)
    total = sum(decision.cost for decision in log.decisions)
    lost = f" The rest cost {show(total)} in all." if total else ""
    return [*lines, f"You made the best choice {right} of {len(log.decisions)} times.{lost}"]
