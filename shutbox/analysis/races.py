"""Questions about the games with short turns: the race, and the tug of war."""

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.table import Table
from ..solvers.races import race
from ..solvers.strategies import Strategy
from ..support.limits import DoesNotApply
from .advice import best_advice
from .caching import best_play


def against_quickest(rules: Rules, players: int) -> pd.DataFrame:
    """Each strategy's `throws` alone, and its `share` from the first seat; NaN if it can stick."""
    strategies: dict[str, Strategy] = {"quickest": "quickest", "optimal": best_play(rules)}
    strategies |= {"advice to shut the box": best_advice(rules), "highest": "highest"}
    rows = []
    for name, player in (strategies | {"random": "random"}).items():
        try:
            share = race(rules, [player, *["quickest"] * (players - 1)]).shares[0]
            rows.append((name, race(rules, [player]).mean_rounds, share))
        except DoesNotApply:
            rows.append((name, np.nan, np.nan))
    return pd.DataFrame(rows, columns=["strategy", "throws", "share"])


def check_tug_of_war(rules: Rules) -> None:
    """Raise unless the notebook's short loop can play the tug of war under these `rules`."""
    table = Table(rules)
    table.check_size("The tug of war in this notebook", 2**12)
    if rules.back_row or table.stuck or not best_play(rules).value:
        raise DoesNotApply("The tug of war needs one row of tiles, which one turn can shut.")
