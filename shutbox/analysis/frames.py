"""What the frames share: exact or sampled, ranking with ties, and headings for a table."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..support.results import Z95, Estimate, SampledMean
from ..support.words import points

CLOSE = 1e-11  # results this close, relative to their size, differ only by rounding


def chances(rows: Iterable[tuple[Any, ...]], *columns: str) -> pd.DataFrame:
    """A frame from rows that hold these columns and then a chance, which may be sampled."""
    found = []
    for *about, chance in rows:
        sampled = isinstance(chance, Estimate | SampledMean)
        value = chance.win_probability if isinstance(chance, Estimate) else float(chance)
        numbers = (value, *chance.interval) if sampled else (value,) * 3
        found.append((*about, *numbers, not sampled, chance))
    return pd.DataFrame(found, columns=[*columns, "value", "low", "high", "exact", "chance"])


def share_of(share: float, games: int | None) -> float | Estimate:
    """A share that is exact or, given their number, of sampled games."""
    return Estimate(round(share * games), games) if games else share


def method(frame: pd.DataFrame, intervals: bool = True) -> str:
    """How a frame's values were found, for a figure that draws their intervals or does not."""
    if frame["exact"].all():
        return "The values are exact."
    if not intervals:  # none are drawn, so give the widest that any share could have
        games = frame["chance"][~frame["exact"]].iloc[0].games
        widest = points(Z95 / 2 / games**0.5)
        return f"The shares are sampled from {games:,} games, and good to {widest} points (95%)."
    return f"{'Some' if frame['exact'].any() else 'The'} values are sampled, with 95% intervals."


def headed(frame: pd.DataFrame, **heads: str) -> pd.DataFrame:
    """Some columns of a frame, given as column=heading. Sampled values bring their intervals."""
    flat = frame.reset_index()
    if "value" in heads and "exact" in flat and not flat["exact"].all():
        heads |= {"low": "Low", "high": "High"}
        flat[["low", "high"]] = flat[["low", "high"]].mask(flat["exact"], axis=0)
    return flat[list(heads)].set_axis(list(heads.values()), axis=1)


def difference(a: Any, b: Any) -> Any:
    """a - b, and exactly 0 where they differ only by rounding."""
    return (a - b) * ~np.isclose(a, b, rtol=CLOSE, atol=0) + 0.0


def highest(values: "pd.Series[Any]", show: Callable[[Any], str] | None = None) -> list[Any]:
    """Every label of `values` that ties for the highest value, or that `show` writes alike."""
    return _like(values, values.max(), show)


def lowest(values: "pd.Series[Any]", show: Callable[[Any], str] | None = None) -> list[Any]:
    """The same for the lowest value."""
    return _like(values, values.min(), show)


def _like(values: "pd.Series[Any]", end: Any, show: Callable[[Any], str] | None) -> list[Any]:
    alike = values.map(show) == show(end) if show else difference(values, end) == 0
    return list(values.index[alike])


def ranked(frame: pd.DataFrame, sign: int = 1) -> pd.DataFrame:
    """Highest `value` first (lowest, for a `sign` of -1), with a `rank` that ties share."""
    values = sign * frame["value"].to_numpy(float)
    rank = 1 + (difference(values, values[:, None]) > 0).sum(axis=1)
    return frame.assign(rank=rank).sort_values("rank", kind="stable")
