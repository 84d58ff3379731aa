"""Questions whose answer is a tidy DataFrame, with a module for each subject.

A chance that may be sampled has the same columns either way, so a caller never branches on it:
`value`, `low`, `high` and `exact`, and `chance`, which `words.percent` and a report can state.
A question that has no answer raises `DoesNotApply` or `TooLarge`.
"""

from .boards import survey
from .caching import best_play
from .frames import headed, highest, lowest, method
from .improvements import exceptions

__all__ = ["best_play", "exceptions", "headed", "highest", "lowest", "method", "survey"]
