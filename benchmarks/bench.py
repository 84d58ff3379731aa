"""Time each case beside its baseline, check that they agree, and print a Markdown table.

    python benchmarks/bench.py [CASE ...]

Each case runs in a process of its own, and each timing is a solve from nothing. The first call
in that process, which is what a user gets, is shown beside the median. Peak memory is that
process's after shutbox's first turn and before the baseline's, with Python, NumPy and pandas
included. Needs Linux or macOS.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from baselines import plain_simulate, plain_solve, plain_winnable, storm_flip

from shutbox import (
    STRATEGIES,
    Rules,
    evaluate,
    flip,
    match,
    race,
    read_log,
    review,
    series,
    simulate,
    solve,
    winnable,
)
from shutbox.analysis.simulated_games import simulated_log
from shutbox.game import boards
from shutbox.game.table import Table
from shutbox.solvers.advice.search import Search


class Case(NamedTuple):
    ours: Callable
    baseline: Callable | None = None
    known: float | None = None  # the answer, where there is no baseline to give it
    within: float = 1e-10  # how closely, relatively, the answers must agree
    repeats: int = 7
    before: Callable = lambda: None  # not timed


def simulation(games, strategy="optimal", **more):
    return Case(lambda: simulate(Rules(12), strategy, games, seed=1).win_probability, **more)


def keep_low(board, moves):
    return max(moves, key=min)


def advice(rules, known, repeats=5):
    """The search for up to three sentences, which must come within 0.2% of a known win chance."""

    def ours():
        search = Search(Table(rules), "win")
        search.run(3)
        return max(search.values.values())

    return Case(ours, known=known, within=0.002, repeats=repeats)


def command(notebook, known, *words):
    """`shutbox run`, checked by the win chance that one of its notebooks reports."""

    def ours():
        with tempfile.TemporaryDirectory() as out:
            run = [sys.executable, "-m", "shutbox", "run", *words, "--out", out]
            subprocess.run(run, check=True, capture_output=True)
            results = Path(out, "data", notebook, "results.json")
            return json.loads(results.read_text())["results"]["optimal"]

    return Case(ours, known=known, repeats=3, within=1e-9)


@cache
def eight_seats():
    return match(Rules(), 8)


@cache
def long_log():
    """A folder with a log of 100,000 throws of perfect play."""
    log, folder = simulated_log(Rules(), {"A": "optimal"}, 18_000, 1), tempfile.TemporaryDirectory()
    log["shut"] = [" ".join(map(str, move)) for move in log["shut"]]
    log[:100_000].to_csv(Path(folder.name, "log.csv"), index=False)
    return folder


TWELVE, OWN, RANDOM = 0.00474990930608, 0.00426990687169, 0.000268889893262
RACERS = ["quickest", "optimal", "highest", "fewest", "most", "survival", "random", keep_low]
CASES = {
    "solve": Case(lambda: solve(Rules(12)).value, lambda: plain_solve(12), repeats=31),
    "solve_exact": Case(
        lambda: solve(Rules(12), exact=True).value, lambda: plain_solve(12, Fraction), within=0
    ),
    "solve_120_tiles": Case(lambda: solve(Rules(120)).value, known=0.0, repeats=31),
    "simulate": simulation(
        10**6, baseline=lambda: plain_simulate(12, 10**6), within=0.08, repeats=3
    ),
    "simulate_1e9": simulation(10**9, known=TWELVE, within=0.002),
    "simulate_random": simulation(10**9, "random", known=RANDOM, within=0.01),
    "simulate_the_300": Case(
        lambda: simulate(Rules.preset("the_300"), "highest", 10**5, seed=1).mean_score,
        known=146.1,  # from samples of a million games, since the exact mean takes minutes
        within=0.005,
    ),
    "own_simulate": simulation(10**6, keep_low, known=OWN, within=0.06),
    "own_evaluate": Case(lambda: evaluate(Rules(12), keep_low).win_probability, known=OWN),
    "out_at_100": Case(
        lambda: sum(series(Rules(), [*STRATEGIES, "highest"], out_at=100).shares), known=1.0
    ),
    "out_at_100_head_starts": Case(
        lambda: sum(
            series(
                Rules(), [*STRATEGIES, "highest"], out_at=100, head_starts=range(0, 40, 5)
            ).shares
        ),
        known=1.0,
    ),
    "scoreboard": Case(
        lambda: series(Rules(), ["scoreboard"] * 2, rounds=5).shares[0], known=0.498641130375
    ),
    "match_simulate": Case(
        lambda: eight_seats().simulate(10**5, seed=1)["share"][0],
        known=0.151,  # the exact share, to three digits
        within=0.03,
        repeats=3,
        before=eight_seats,
    ),
    "race": Case(lambda: sum(race(Rules(12), RACERS).shares), known=1.0),
    "log": Case(
        lambda: (review(Rules(), read_log(Path(long_log().name, "log.csv")))["skill"] == 0).sum(),
        known=100_000,
        repeats=3,
        before=long_log,
    ),
    "short_advice": advice(Rules(), 0.0965),
    "short_advice_12_tiles": advice(Rules(12), 0.00459),
    "short_advice_15_tiles": advice(Rules(15, "3d6"), 0.02005, repeats=1),
    "winnable": Case(lambda: winnable(Rules()), plain_winnable, repeats=5),
    "winnable_18_tiles": Case(
        lambda: winnable(Rules(18, "3d6", "never")), known=6.679115081e-5, within=1e-9
    ),
    "winnable_the_300": Case(
        lambda: winnable(Rules.preset("the_300")), known=1.850967268e-7, within=1e-9, repeats=1
    ),
    "flip": Case(
        lambda: flip.solve(tolerance=1e-8).expected_turns,
        storm_flip if find_spec("stormpy") else None,
        known=50.3179278586,
        within=1e-5,
        repeats=11,
    ),
    "flip_exact": Case(
        lambda: flip.solve(exact=True).expected_turns.denominator % 1_000_000_007,
        known=36449593,
        within=0,
        repeats=3,
    ),
    "the_300": Case(
        lambda: solve(Rules.preset("the_300")).value, known=9.0970416681e-08, repeats=3
    ),
    "flip_20": Case(
        lambda: flip.solve(20, "2d10").expected_turns, known=146.954295, within=4e-9, repeats=3
    ),
    "run": command("02_winnability", 0.0976137161704),
    "run_strategies": command("03_strategies", 0.0538249606266, "strategies", "-p", "tiles", "10"),
    "run_house_rules": command("05_house_rules", 0.187212158634, "house_rules", "-p", "tiles", "7"),
    "run_8_tiles": command("02_winnability", 0.145016804749, "-p", "tiles", "8"),
}


def timed(work):
    boards._subset_sums.cache_clear()
    start = time.perf_counter()
    answer = work()
    return time.perf_counter() - start, answer


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def measure(name):
    case, ours, theirs, peak = CASES[name], [], [], 0
    case.before()
    for _ in range(case.repeats):
        seconds, answer = timed(case.ours)
        ours.append(seconds)
        peak, expected = peak or peak_megabytes(), case.known
        if case.baseline:
            seconds, expected = timed(case.baseline)
            theirs.append(seconds)
        if abs(answer - expected) > case.within * abs(expected):
            sys.exit(f"{name}: shutbox gives {answer}, but the baseline gives {expected}")
    median = statistics.median(ours)
    cells = [name, duration(median), "", "", f"{peak:.0f} MB", f"{float(answer):.10g}", ""]
    if theirs:
        ratio = statistics.median(b / a for a, b in zip(ours, theirs, strict=True))
        cells[2:4] = duration(statistics.median(theirs)), f"{ratio:.0f}×"
        cells[6] = f"{float(expected):.10g}"
    if name.startswith("run"):  # its work is done in other processes
        cells[4] = ""
    cells.insert(2, duration(ours[0]))
    print("| " + " | ".join(cells) + " |", flush=True)


def main(names):
    if names[:1] == ["--measure"]:
        return measure(names[1])
    if unknown := set(names) - set(CASES):
        sys.exit(f"Unknown case {unknown.pop()}. Choose from {', '.join(CASES)}.")
    if not find_spec("stormpy"):
        print("stormpy is not installed, so the flip game is timed without its baseline.\n")
    print("| case | shutbox | first call | baseline | ratio | peak memory | answer | theirs |")
    print("|---|---|---|---|---|---|---|---|", flush=True)
    one_core = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    for name in names or CASES:
        subprocess.run([sys.executable, __file__, "--measure", name], env=one_core, check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
