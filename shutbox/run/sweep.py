"""`shutbox sweep`: a run for each value of one or two parameters."""

import math
import os
import re
import shutil
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from ..parameters import records
from ..parameters.notebooks import Notebook
from ..parameters.values import ENDINGS, FORMATS, Values
from ..report import glossary
from ..support.files import numbered
from . import catalogue
from .comparison import Point, unknown_result, write_comparison
from .folder import Folder
from .kernels import Failed
from .neighbours import fits
from .plan import Plan, kept_name
from .runner import Ready, Runner

MOST_POINTS = 200


def plan_points(
    notebooks: Sequence[Notebook], fixed: Values, recorded: Values, over: Sequence[Sequence[str]]
) -> list[Point]:
    """Read the values of each --over. A typo stops the sweep; rules that cannot be, one point."""
    if len(over) > 2:
        raise ValueError(f"A sweep varies one or two parameters, not {len(over)}.")
    held = {catalogue.declared_name(notebooks, name): value for name, value in fixed.items()}

    def reader(name: str) -> Notebook:
        return next(notebook for notebook in notebooks if name in notebook.defaults)

    for name, value in held.items():
        reader(name).read(name, value)
    axes: dict[str, list[Any]] = {}
    for typed, *texts in over:
        name = catalogue.declared_name(notebooks, typed)
        if name in axes:
            raise ValueError(f"{name} is swept twice. Give all its values after one --over.")
        values = [reader(name).read(name, text) for text in _spread(name, texts)]
        axes[name] = [value for i, value in enumerate(values) if value not in values[:i]]
    if (size := math.prod(map(len, axes.values()))) > MOST_POINTS:
        raise ValueError(f"A sweep is limited to {MOST_POINTS} runs, not {size}. Use fewer values.")
    files = _file_names([v for values in axes.values() for v in values if isinstance(v, Path)])
    copies = {file: kept_name(name) for file, name in files.items()}
    points: list[Point] = []
    tell = cache(partial(print, file=sys.stderr))
    for chosen in product(*axes.values()):
        named = [Path(files[value]) if isinstance(value, Path) else value for value in chosen]
        point = Point(dict(zip(axes, named, strict=True)))
        if any(point.folder == other.folder for other in points):
            raise ValueError(f"Two different points would both be called {point.label}. Drop one.")
        points.append(point)
        try:
            here = held | dict(zip(axes, chosen, strict=True))
            endings = [name for name in [*axes, *held] if name in ENDINGS]
            if (
                endings[1:]
                and endings[0] in axes
                and any("ending" in n.defaults for n in notebooks)
            ):
                here.setdefault("ending", endings[0])  # the one that is swept is played
            values_here = records.under(here, recorded, tell) | here
            point.plan = Plan(notebooks, catalogue.assign(notebooks, values_here), copies)
        except ValueError as error:
            point.failure = str(error)
    if not any(point.plan for point in points):
        raise ValueError(points[0].failure)
    return points


def _file_names(files: list[Path]) -> dict[Path, str]:
    """Each file's name, after as many of its folders as tell it from the others: mon-games.csv."""
    parts = {file: Path(os.path.abspath(file.expanduser())).parts[1:] for file in files}

    def tail(file: Path, length: int) -> str:
        return "-".join(parts[file][-length:])

    names = {}
    for file in files:
        length, others = 1, [other for other in files if parts[other] != parts[file]]
        while length < len(parts[file]) and tail(file, length) in [tail(o, length) for o in others]:
            length += 1
        names[file] = tail(file, length)
    return names


def _spread(name: str, texts: list[str]) -> list[str]:
    """Values may be separate words or, where that can mean nothing else, 4,6,8 or 4-8."""
    if not texts:
        raise ValueError(f"Give the values after the name, as in: --over {name} A B C")
    if (
        name in ("tiles", "weights", "formats", "columns", "sheet", "seats", "head_starts")
        or len(texts) > 1
    ):
        if name == "tiles" and len(texts) == 1 and re.search(r"\d\D+\d", texts[0]):
            raise ValueError(
                f"--over tiles {texts[0]} is ambiguous: it may be one box or several. "
                "Put spaces between the values, as in: --over tiles 6 9 12"
            )
        return [text.rstrip(",") for text in texts]
    if span := re.fullmatch(r"(\d{1,9})(?:-|\.\.)(\d{1,9})", texts[0]):
        return [str(n) for n in range(int(span[1]), int(span[2]) + 1)[: MOST_POINTS + 1]] or texts
    return [text.strip() for text in texts[0].strip("[]").split(",")]


def free_folder(path: Path, points: list[Point]) -> Path:
    """This folder or else PATH_2, PATH_3..., so that no results for other values are replaced."""
    plans = {point.folder: point.plan for point in points if point.plan}.items()
    return next(out for out in numbered(path) if all(fits(p, out / name) for name, p in plans))


def sweep(points: list[Point], out: Path, named: list[str]) -> tuple[pd.DataFrame, str]:
    """Run the points, and publish none until all have ended. Returns as `write_comparison`."""
    plans = [(point, point.plan) for point in points if point.plan]
    sweeps = [f"sweep.{suffix}" for suffix in ("csv", "md", "tex", *FORMATS)]
    folder, ready = Folder(out, partial(print, file=sys.stderr)), dict[str, Ready]()
    folder.check_free(["index.html", "macros.tex", *glossary.FILES, *sweeps])
    with folder.claimed(), ExitStack() as tidy:
        for point, _ in plans:
            point.files = Folder(out / point.folder, folder.tell).waiting
            tidy.callback(shutil.rmtree, point.files, ignore_errors=True)
        with closing(Runner([plan for _, plan in plans])) as runner:
            runs = [(p, runner.start(plan, out / p.folder, p.label)) for p, plan in plans]
            for point, run in runs:
                with _failing(point):
                    ready[point.label] = runner.finish(run)
                    # A later point may have the result, as five players have a fifth seat.
                    if len(ready) == 1 < len(runs) and (fault := unknown_result([point], named)):
                        runner.tell(
                            f"The run for {point.label} has {fault} The sweep goes on, in case "
                            "another has it. Ctrl-C stops it, and changes nothing."
                        )
        compared = write_comparison(points, folder, named)
        with _uninterrupted():
            folder.check_replaceable()
            for point in (point for point in points if not point.failure):
                with _failing(point), ready[point.label].folder.claimed():
                    ready[point.label].folder.take_up()
                    ready[point.label].publish()
                    point.files = out / point.folder
            if any(point.failure and point.label in ready for point in points):
                shutil.rmtree(folder.stage)
                compared = write_comparison(points, folder, named)
            if not all(point.failure for point in points):
                folder.publish()
    return compared


@contextmanager
def _failing(point: Point) -> Iterator[None]:
    """An error fails this point alone."""
    try:
        yield
    except (Failed, ValueError, OSError) as error:
        point.failure = str(error)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """It is too late to stop: half of the points would be new, and half old."""
    with ExitStack() as undo:
        for kind in signal.SIGINT, signal.SIGTERM:
            undo.callback(signal.signal, kind, signal.signal(kind, signal.SIG_IGN))
        yield
