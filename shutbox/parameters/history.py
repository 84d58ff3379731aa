"""Which variables of a live kernel were set above its notebook's set-up.

On the first pass, all of them were. After that, the kernel also holds what the later cells left,
and what deleted lines once set. Its history and the saved file mostly tell these apart. Where they
do not, we refuse.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..support.limits import Refused
from .notebooks import assigned, bound
from .values import READERS, Values

Cells = Sequence[str]


@dataclass
class Passes:
    """The cells that are known to lie above the set-up and below it; the variables that are `left`
    over; and the length of the history at the last set-up, and at the last save."""

    set_up_at: int = 0
    saved_at: int = 0
    above: list[str] = field(default_factory=list)
    below: set[str] = field(default_factory=set)
    left: Values = field(default_factory=dict)

    def saving(self, history: Cells, left: Values) -> None:
        """A report is in use, so the cells that have run since its set-up come after it."""
        self.below.update(history[self.set_up_at :])
        self.left, self.saved_at = left, len(history)

    def set_up(self, history: list[str], ours: Values, top: list[str], rest: Cells) -> set[str]:
        """Begin a pass, and say which of `ours` are set above it. The last cell of the `history`
        ends at the set-up, and so does the `top` of the saved file."""
        ran = history[self.set_up_at :]
        as_saved = ran[-len(top) :] == top
        below = self.below.union(rest if as_saved or self.above else ())
        below -= {c for c in ran if c in top or any(alike(c, old) for old in self.above)}
        maybe = [cell for cell in ran if cell not in below]
        # This pass began no later than the cell that gave an earlier parameter its present value.
        last = {name: n for n, cell in enumerate(ran) if cell in maybe for name in bound(cell)}
        now = maybe
        if starts := [last[name] for name in last.keys() & bound(*self.above)]:
            start = max(min(starts), self.saved_at - self.set_up_at)
            now = [cell for cell in ran[:start] if cell in top] + ran[start:]
        kept, doubts = list[str](), bound(*maybe)
        # An earlier cell holds unless it has run again, or only ran another notebook.
        for old in [] if as_saved else (cell for cell in self.above if "%run" not in cell):
            if not (again := [assigned(cell) for cell in now if alike(cell, old)]):
                kept.append(old)
            elif any(assigned(old).get(name) != value for name, value in again[-1].items()):
                doubts |= bound(old)  # a line may be gone, or the new cell may only override some
        names, shown = bound(*kept, *now), bound(*ran, *self.above, *self.below)
        if unsure := sorted(ours.keys() & doubts - names):
            raise Refused(
                f"{unsure[0]} was set by a line that may or may not stand above the set-up. "
                "Save the notebook, or restart the kernel."
            )
        # A variable that no cell shows was set by an import, or by %run.
        names |= {n for n in ours.keys() - shown if self.left.get(n, self) is not ours[n]}
        self.above = [*filter(bound, kept), *now]
        self.left = {name: value for name, value in ours.items() if name not in names}
        self.set_up_at = self.saved_at = len(history)
        return names & ours.keys()

    def declared(self, tagged: Cells | None) -> Values:
        """What the parameters cells assign, as they were run. With no file to say which are
        `tagged`: those with a name of ours or one that the next sets again, or else the last."""
        cells, found = [cell for cell in self.above[:-1] if assigned(cell)], Values()
        if tagged is None:
            pairs = zip(cells, [*cells[1:], ""], strict=False)
            tagged = [a for a, b in pairs if bound(a) & {*READERS, *bound(b)}] or cells[-1:]
        for model in tagged:
            versions = [model] if model in cells else [c for c in self.above if alike(c, model)]
            if found.keys().isdisjoint(assigned(model)):
                found |= assigned(max(versions[::-1], key=lambda c: len(bound(c)), default=model))
        return found


def alike(cell: str, model: str) -> bool:
    """Whether a cell may be an edit of another: it sets over half of the same names."""
    return 2 * len(bound(cell) & bound(model)) > len(bound(model))
