"""The names that several notebooks share. `docs/notebooks.md` says what each is for."""

from .analysis import kept
from .analysis.caching import best_play, remembered
from .analysis.frames import chances, difference, headed, highest, lowest, method
from .analysis.measuring import check_size
from .report.notebook import Report, if_it_applies, say, show
from .support.limits import DoesNotApply, TooLarge
from .support.results import Estimate, steady
from .support.words import counted, fixed, listed, number, percent, ties, titled

__all__ = [
    "DoesNotApply",
    "Estimate",
    "Report",
    "TooLarge",
    "best_play",
    "chances",
    "check_size",
    "counted",
    "difference",
    "fixed",
    "headed",
    "highest",
    "if_it_applies",
    "kept",
    "listed",
    "lowest",
    "method",
    "number",
    "percent",
    "remembered",
    "say",
    "show",
    "steady",
    "ties",
    "titled",
]
