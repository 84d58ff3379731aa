"""What a notebook calls: read its parameters, say things, and show and save its results."""

import base64
import hashlib
import json
import math
import os
import platform
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..analysis.strategies import measure
from ..game.rules import Rules
from ..game.table import Table
from ..plot.style import look
from ..solvers.evaluation import Evaluation
from ..solvers.simulation import Simulation
from ..solvers.strategies import Strategy
from ..support import limits
from ..support.checks import quote
from ..support.files import write, write_json
from ..support.results import Estimate
from ..support.words import counted, listed, percent
from . import images, latex, parameters
from .parameters import COMMON, EXPORT_DEFAULTS, FORMAT, READERS, Readers, Values
from .session import Session, plain_errors
from .tables import Export, Formats, markdown

EVALUATED_BOARDS = limits.FOLLOWED_BOARDS


def say(text: str, **about: str) -> None:
    """Show computed prose, written in Markdown."""
    data = {"text/markdown": (text := text.strip()), "text/plain": text}
    display(data, metadata={"shutbox": about} if about else {}, raw=True)


@contextmanager
def if_it_applies(report: "Report | None" = None) -> Iterator[None]:
    """Around a section: if its question is too large or has no answer, say so in one line.

    Given the report, that line is its answer.
    """
    try:
        yield
    except (limits.DoesNotApply, limits.TooLarge) as reason:
        (report.answer if report else say)(f"*This is left out.* {markdown(str(reason))}")


def board_count(rules: Rules) -> int:
    return Table(rules).board_count


def begin(name: str, cell: Mapping[str, Any]) -> "Report":
    """A `Report` that refuses to save anything once the parameters, or `rules`, have changed."""
    return _Guarded(name, cell)


class Report:
    """One notebook's parameters and outputs. Make it in the cell after the parameters:

        report = Report("02_winnability", globals())

    Under `shutbox run` the outputs go to the run's folder. Otherwise they go to a folder in
    `runs/interactive` that is named after the parameters, and never over the committed ones.
    """

    _readers: Readers = COMMON

    def __init__(self, name: str, cell: Mapping[str, Any]):
        with plain_errors():
            self.name = os.environ.get("SHUTBOX_NOTEBOOK") or _file_name(name)
            self._session = Session(name, cell, self._readers)
            given = self._session.given
            self.parameters = parameters.settle(given)
            self._flip = parameters.is_flip(given) and not parameters.is_box(given)
            self.rules = parameters.rules_of({} if self._flip else given)
            self._export = EXPORT_DEFAULTS | given
            plt.style.use(["default", look(self._session.located(self._export["style"]))])
        self.setting = str(self.rules)
        if self._flip:
            self.setting = f"{counted(given.get('cards', 12), 'card')}; {self.flip_dice}"
        self.folder = Path(self._session.out or self._own_folder())
        self._results: dict[str, float] = {}
        self._answer = ""
        self._parts: dict[str, dict[str, Values]] = {"headlines": {}, "figures": {}, "tables": {}}

    @property
    def flip_dice(self) -> Any:
        given = self._session.given
        return parameters.flip_dice_of(given if parameters.is_flip(given) else {})

    def __getitem__(self, name: str) -> Any:
        """A parameter, read and checked."""
        if name not in self.parameters and name in self._readers:  # one that a copy has added
            self.parameters[name] = parameters.read(name, self._session.cell[name])
        return self._session.located(self.parameters[name])

    def measure(
        self, rules: Rules, strategy: Strategy, scoring: str = "sum"
    ) -> Evaluation | Simulation:
        """Evaluate a strategy exactly or, on a very large box, by sampling."""
        games, seed = self.parameters.get("games", 100_000), self.parameters.get("seed", 1)
        return measure(rules, strategy, games, seed, scoring, asked_boards=EVALUATED_BOARDS)

    def answer(self, text: str) -> None:
        """Say the notebook's answer, which the index page of a run repeats."""
        self._check()
        self._answer = text.strip()
        say(f"*Rules: {markdown(self.setting)}.*\n\n{self._answer}")

    def record(self, **results: Any) -> None:
        """Put numbers in results.json. A sampled chance also gets NAME_low and NAME_high."""
        self._check()
        for name, value in results.items():
            if isinstance(value, Estimate):
                self._results[f"{name}_low"], self._results[f"{name}_high"] = value.interval
                value = value.win_probability
            value = value.item() if hasattr(value, "item") else value
            if not math.isfinite(value):
                raise ValueError(f"The result {name} must be a finite number, not {value}.")
            self._results[name] = value if isinstance(value, int) else float(value)

    def headline(
        self, name: str, value: Any, label: str, show: Callable[[Any], str] = percent
    ) -> None:
        """Record a number that is also printed after a run, swept, and made a LaTeX macro."""
        self.record(**{name: value})
        entry = {"label": label, "text": show(value), "percent": show is percent}
        self._parts["headlines"][name] = entry

    def figure(
        self, name: str, figure: Figure | Axes, title: str, caption: str, rules: bool | Rules = True
    ) -> None:
        """Save a figure, or that of an Axes, in every format and show it.

        The caption gains the title and the rules: the notebook's, those given, or none if False.
        """
        if isinstance(figure, Axes):
            figure = figure.figure.figure
            if not figure.get_layout_engine() and len(figure.axes) == 1:
                figure.set_layout_engine("constrained")
        plt.close(figure)  # or Jupyter would show it a second time
        self._check()
        caption = " ".join(caption.split())
        whole = f"{title}{'' if title.endswith('?') else '.'} {caption}"
        if titled := self._export["style"] != "paper":
            images.add_title(figure, title)
        formats, dpi = self._export["formats"], self._export["dpi"]
        files = images.render(figure, formats, dpi)
        for suffix, content in files.items():
            write(self._path("figures", f"{_file_name(name)}.{suffix}"), content)
        saved = self._caption(whole, rules)
        self._parts["figures"][name] = {"title": title, "caption": saved, "formats": formats}
        if (on_screen := 1050 / figure.get_figwidth()) != dpi or "png" not in files:
            files = images.render(figure, ["png"], on_screen)
        data = {"image/png": base64.b64encode(files["png"]).decode(), "text/plain": title}
        display(data, metadata={"image/png": {"width": 700, "alt": saved}}, raw=True)
        self._note(caption if titled else whole, rules, figure=name)

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        caption: str,
        formats: Formats | None = None,
        rows: int = 24,
        rules: bool | Rules = True,
    ) -> None:
        """Save a table as CSV, Markdown and LaTeX, and show its first `rows` rows."""
        self._check()
        caption = " ".join(caption.split())
        table, saved = Export(frame, formats), self._caption(caption, rules)
        # A run with changed parameters has a label of its own, and also claims the plain one.
        about, words = self._session.about, f"{self._prefix} {name}"
        plain = "tab:" + re.sub(r"[^A-Za-z0-9]+", "-", words)
        own = "tab:" + re.sub(r"[^A-Za-z0-9_.]+", "-", f"{parameters.slug(about)} {words}")
        labels = [own, plain] if about else [plain, own]
        for suffix, text in table.files(saved, labels).items():
            write(self._path("data", f"{_file_name(name)}.{suffix}"), text)
        self._parts["tables"][name] = {"caption": saved}
        if len(frame) > rows:
            caption += f" These are the first {rows} of the {len(frame):,} rows in {name}.csv."
        if rows:
            say(table.markdown(rows))
            self._note(caption, rules, table=name)

    def finish(self) -> None:
        """Write results.json, the captions and the macros, and say which versions were used."""
        self._check()
        kept = [] if self._session.out else self._keep_earlier()
        plain = {name: parameters.plain(value) for name, value in self.parameters.items()}
        record = {"format": FORMAT, "parameters": plain, "results": self._results}
        write_json(self._path("data", "results.json"), record)
        contents = {"format": FORMAT, "rules": self.setting, "answer": self._answer, **self._parts}
        if callable(self.rules.move):  # a function lives only in this kernel
            contents["move_rule"] = self._calls()
        write_json(self._path("data", "contents.json"), contents)
        self._write_texts()
        used = ", ".join(f"{p} {version(p)}" for p in ("shutbox", "numpy", "pandas", "matplotlib"))
        words = f"Made with Python {platform.python_version()}, {used}."
        if not self._session.out:
            counts = (counted(len(self._parts[f"{kind}s"]), kind) for kind in ("figure", "table"))
            words += f" `{self.folder.as_posix()}` holds {listed(counts)}."
        if kept:
            words += f" From an earlier pass: {markdown(listed(kept))}. To renew, run all cells."
        say(f"<small>{words}</small>")

    def _write_texts(self) -> None:
        """The captions, and the macros."""
        captions = {name: figure["caption"] for name, figure in self._parts["figures"].items()}
        if captions:
            lines = [f"**{markdown(name)}**: {markdown(text)}\n" for name, text in captions.items()]
            write(self._path("figures", "captions.md"), "\n".join(lines))
        texts = [("rules", self.setting)]
        texts += [(name, entry["text"]) for name, entry in self._parts["headlines"].items()]
        texts += [(f"{name} caption", caption) for name, caption in captions.items()]
        macros = latex.macros(((self._prefix, name), text) for name, text in texts)
        write(self._path("data", "macros.tex"), macros)
        usual = [latex.macro(self._prefix, name) for name, _ in texts]
        for (name, _), taken, given in zip(texts, usual, latex.kept_apart(usual), strict=True):
            if given != taken:
                say(f"The LaTeX macro of {markdown(name)} is `{given}`, since `{taken}` is taken.")

    def _check(self) -> None:
        """Called before anything is saved."""

    @property
    def _prefix(self) -> str:
        return latex.prefix(self.name)

    def _path(self, kind: str, file: str) -> Path:
        return self.folder / kind / self.name / file

    def _caption(self, caption: str, rules: bool | Rules) -> str:
        return f"{caption} Rules: {self.setting if rules is True else rules}." if rules else caption

    def _note(self, caption: str, rules: bool | Rules, **about: str) -> None:
        """A notebook states its own rules once, at the top."""
        caption = self._caption(caption, False if rules is True else rules)
        say(f"<small>{markdown(caption)}</small>", **about)

    def _calls(self) -> list[Any]:
        return [[throw, sorted(calls, key=str)] for throw, calls in self.rules.calls.items()]

    def _own_folder(self) -> Path:
        name = parameters.slug(self._session.changed)
        if callable(self.rules.move):  # two versions of a function have the same name
            name += f"_{hashlib.sha256(str(self._calls()).encode()).hexdigest()[:6]}"
        return Path(".." if Path.cwd().name == "notebooks" else ".", "runs", "interactive", name)

    def _keep_earlier(self) -> list[str]:
        """Cells that this pass did not run keep what they saved under the same parameters."""
        kept: list[str] = []
        with suppress(OSError, ValueError, KeyError):
            earlier = json.loads(self._path("data", "contents.json").read_bytes())
            results = json.loads(self._path("data", "results.json").read_bytes())["results"]
            for part, entries in self._parts.items():
                kept += [name for name in earlier[part] if name not in entries]
                self._parts[part] = earlier[part] | entries
            self._answer, self._results = self._answer or earlier["answer"], results | self._results
        return list(dict.fromkeys(kept))


class _Guarded(Report):
    _readers = READERS

    def _check(self) -> None:
        with plain_errors():
            self._session.check_unchanged(None if self._flip else self.rules)


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,99}", name) or name == "macros":
        raise ValueError(
            f"{quote(name)} cannot name a file here. Use letters, digits and _, and not 'macros'."
        )
    return name
