"""Checks of arguments, with errors that name the cause and the cure."""

import reprlib
import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral

import numpy as np

from .limits import TooLarge

Seed = int | np.random.Generator | None


def quote(value: object) -> str:
    """A value as an error message shows it: on one line, and cut short."""
    if isinstance(value, int) and abs(value) > 10**40:
        return "a number of more than 40 digits"
    value = value.item() if isinstance(value, np.generic) else value
    short = reprlib.Repr()
    short.maxstring = 60
    return short.repr(value)


def whole(name: str, value: object, least: int = 1, most: int | None = None) -> int:
    """`value` as an int between `least` and `most`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, not {quote(value)}.")
    if most is not None and int(value) > most:
        raise TooLarge(f"{name} is limited to {most:,}, not {quote(value)}. Choose a lower number.")
    return int(value)


def nearest(word: object, choices: Iterable[str]) -> str:
    """A sentence that points from a wrong word to the right one."""
    choices = list(choices)
    close = get_close_matches(str(word)[:100].lower(), choices, n=1, cutoff=0.6)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(choices)}."


def one_of(name: str, value: object, choices: Iterable[str]) -> str:
    """`value`, if it is among `choices`."""
    choices = list(choices)
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"Unknown {name} {quote(value)}. {nearest(value, choices)}")
    return value


def flag(name: str, value: object) -> bool:
    """`value`, if it is a real boolean: the text "false" would count as true."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {quote(value)}.")
    return bool(value)


def generator(seed: Seed) -> np.random.Generator:
    """A source of random numbers. A generator is passed through, so that calls can share it."""
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    return np.random.default_rng(whole("seed", seed, least=0))


def raised(error: Exception) -> str:
    """For a message: what a user's function raised, and on which line of its cell or file."""
    called = traceback.extract_tb(error.__traceback__)[1:]
    line = f" on its line {called[0].lineno}" if called else ""
    return f"raised {type(error).__name__}{line}: {str(error)[:200].rstrip('.')}."
