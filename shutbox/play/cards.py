"""The flip game with a coach."""

from functools import partial

import numpy as np
import pandas as pd

from .. import flip
from ..game.dice import Dice, Throw
from ..support.words import counted, fixed, listed, number, spaced, summed
from . import loop
from .loop import Decision, Log, Question, Read, Review, Script, Write


def play_flip(
    cards: int = 12,
    dice: Dice | str = "2d6",
    *,
    seed: int | None = None,
    real_dice: bool = False,
    read: Read | None = None,
    write: Write = print,
) -> Review:
    """Play the flip game with a coach. Returns its `Review`.

    Parameters
    ----------
    cards, dice
        How many cards, and `Dice` or text such as "2d6".
    seed, real_dice, read, write
        As for `play`.
    """
    seed = loop.choose_seed(seed, real_dice)
    best = flip.solve(cards, dice)
    write(f"The flip game: {counted(cards, 'card')}, {best.dice}. Turn every card face down.")
    write("Each turn you must turn over one card: a face of the throw, or its total.")
    write(f"Perfect play takes {fixed(best.expected_turns, 1)} turns on average.")
    write(loop.instructions(seed))
    log = loop.converse(partial(_game, best, seed), read or input, write)
    for line in loop.review_lines(log, "expected turns", number):
        write(line)
    return Review(log.outcome, tuple(log.decisions), seed)


def _game(best: flip.Solution, seed: int | None, log: Log) -> Script:
    rng, every = np.random.default_rng(seed), range(1, best.cards + 1)
    face_up = tuple(every)
    while face_up:
        turn = len(log.throws) + 1
        labels = [str(card) if card in face_up else "" for card in every]
        scene = f"\nTurn {turn}\n{loop.boxes(labels, len(str(best.cards)))}"
        if seed is None:
            throw = yield Question(
                scene,
                f"Throw and type {counted(best.dice.count, 'face')}:",
                lambda text: best.dice.check(loop.faces_in(text)),
                f"Throw first. Best play now takes {fixed(best.value_of(face_up), 1)} turns.",
                "Type the faces with spaces between them.",
            )
            scene = ""
        else:
            throw = tuple(best.dice.roll(1, rng)[0].tolist())
            scene += f"\nYou throw {loop.dice_drawn(throw)} = {sum(throw)}"
        log.throws.append(throw)
        advice = best.advise(face_up, throw).set_index("card")
        if advice.empty:
            yield f"{scene}\nThat names no card: a lost turn."
            continue
        card = yield _card_question(advice, throw, scene, real_dice=seed is None)
        values = advice["value"].to_dict()
        if len(values) > 1:
            first = int(advice.index[0])
            cost = values[card] - values[first]
            position = f"{spaced(face_up)} up, throw {summed(throw)}"
            words = _turning(advice, card), _turning(advice, first)
            log.decisions.append(Decision(turn, position, *words, cost * (cost > 1e-7)))
        face_up = advice["leaves"].to_dict()[card]
    log.outcome = "won"
    ending = f"\nEvery card is face down, after {counted(len(log.throws), 'turn')}."
    yield loop.last_chance(ending) if seed is None else ending


def _turning(advice: pd.DataFrame, card: int) -> str:
    return f"turn {card} {advice.at[card, 'turns']!s}"


def _card_question(advice: pd.DataFrame, throw: Throw, scene: str, real_dice: bool) -> Question:
    cards = advice.index.tolist()
    default = cards[0] if real_dice or len(cards) == 1 else None
    options = f"You can {listed((_turning(advice, card) for card in sorted(cards)), 'or')}."
    first, *rest = (
        f"{_turning(advice, card)} leaves {fixed(value)}"
        for card, value in zip(cards, advice["value"], strict=True)
    )
    hint = f"Best: {first} turns on average."
    if rest:
        hint += f" ({'; '.join(rest)})"

    def parse(text: str) -> int:
        if not text and default:
            return int(default)
        word, *more = loop.numbers_in(text, "the number of one card")
        if more:
            raise ValueError(f"Turn just one card. {options}")
        if not word.isdigit() or int(word) not in cards:
            raise ValueError(f"A throw of {summed(throw)} does not offer card {word}. {options}")
        return int(word)

    prompt = "Turn which card?" + (f" [Enter: {default}]" if default else "")
    return Question(hint if real_dice else scene, prompt, parse, hint, options)
