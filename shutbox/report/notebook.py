"""What a notebook calls: read its parameters, say things, and show and save its results."""

import base64
import hashlib
import math
import os
import platform
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..analysis.aims import Aim
from ..analysis.strategies import measure
from ..game.rules import Rules
from ..game.table import Table
from ..plot.style import look
from ..solvers.evaluation import Evaluation
from ..solvers.simulation import Simulation
from ..solvers.strategies import Strategy
from ..support import limits
from ..support.checks import quote
from ..support.files import as_json
from ..support.results import Estimate, SampledMean, steady
from ..support.words import counted, listed, percent, spaced
from . import images, latex, parameters
from .outputs import InteractiveOutputs, Outputs
from .parameters import EXPORT, FORMAT, Values, value_of
from .session import NotSetUp, Session, plain_errors
from .tables import Export, Formats, markdown

EVALUATED_BOARDS = limits.FOLLOWED_BOARDS


def say(text: str, **about: str) -> None:
    """Show a computed `text`, written in Markdown. `about` names the saved figure or table that
    it is the caption of.
    """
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


def begin(name: str, cell: Mapping[str, Any], *, also: Collection[str] = ()) -> "Report":
    """Start a notebook: `report = begin("02_winnability", globals())`.

    Returns a `Report` of this `name` on the parameters in `cell`. It reads `log`, `rounds`,
    `out_at` and `wanted_chance` as the built-in notebooks do, and `also` any of their other
    parameters that you name.
    """
    return Report(name, cell, also=also)


class Report:
    """One notebook's parameters and outputs. Make it in the cell after the parameters:

        report = Report("02_winnability", globals())

    `name` names its folders, `cell` holds the parameters, and `also` is for `begin`. They are read
    once: `report.rules` and `report["seed"]` stay as they were, whatever later cells assign.

    Under `shutbox run` the outputs go to the run's folder. Otherwise they go to a folder in
    `runs/interactive` that is named after the parameters, and never over the committed ones.
    """

    def __init__(self, name: str, cell: Mapping[str, Any], *, also: Collection[str] | None = None):
        self._cell = cell
        with self.setting_up():
            name, asked = os.environ.get("SHUTBOX_NOTEBOOK") or _file_name(name), name
            self._session = session = Session(asked, cell, parameters.names_read(also))
            given = session.given
            self.parameters = parameters.settle(given)
            flips = parameters.is_flip(given) and not parameters.is_box(given)
            self.rules = parameters.rules_of({} if flips else given)
            self._export = {option: value_of(given, option) for option in EXPORT}
            plt.style.use(["default", look(session.located(self._export["style"]))])
        self._clauses = self.rules.clauses()
        if flips:
            self._clauses = [counted(value_of(given, "cards"), "card"), str(self.flip_dice)]
        self.setting = "; ".join(self._clauses)
        self._outputs = (
            Outputs(Path(session.out), name)
            if session.out
            else InteractiveOutputs(self._subfolder(), name, session.file)
        )
        self.folder, self.name = self._outputs.folder, self._outputs.name
        self._results: dict[str, float] = {}
        self._answer, self._notes = "", dict[str, None]()
        self._parts: dict[str, dict[str, Values]] = {"headlines": {}, "figures": {}, "tables": {}}

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        """Around any further set-up. If it fails, no later cell can use this or an earlier report,
        though JupyterLab's Run All may go on to them."""
        try:
            with plain_errors():
                yield
        except BaseException:
            if isinstance(self._cell, dict):
                held = [name for name, value in self._cell.items() if isinstance(value, Report)]
                self._cell.update(dict.fromkeys(held, NotSetUp()))
                self._cell.setdefault("report", NotSetUp())
            raise

    @property
    def aim(self) -> Aim:
        """The `objective`, with the words for its values."""
        return Aim(value_of(self.parameters, "objective"))

    @property
    def flip_dice(self) -> Any:
        """The dice of the flip game, with their weights."""
        given = self._session.given
        return parameters.flip_dice_of(given if parameters.is_flip(given) else {})

    @property
    def flip_game(self) -> tuple[int, Any]:
        """The number of cards and the dice, as `flip.solve` takes them."""
        return value_of(self.parameters, "cards"), self.flip_dice

    def __getitem__(self, name: str | tuple[str, ...]) -> Any:
        """A parameter, read and checked; or several, as in report["games", "seed"]."""
        if isinstance(name, tuple):
            return tuple(self[each] for each in name)
        if name not in self.parameters and name in self._session.known:  # a copy has added it
            self.parameters[name] = parameters.read(name, self._cell[name])
        return self._session.located(self.parameters[name])

    def measure(
        self, rules: Rules, strategy: Strategy, scoring: str = "sum"
    ) -> Evaluation | Simulation:
        """`evaluate` a `strategy` under `rules` and `scoring` or, on a very large box,
        `simulate` it.
        """
        games, seed = (value_of(self.parameters, name) for name in ("games", "seed"))
        return measure(rules, strategy, games, seed, scoring, asked_boards=EVALUATED_BOARDS)

    def answer(self, text: str) -> None:
        """Say the notebook's answer, a `text` in Markdown, which the index page of a run
        repeats.
        """
        self._answer = text.strip()
        say(f"*Rules: {markdown(self.setting)}.*\n\n{self._answer}")

    def note(self, text: str, shown: bool = True) -> None:
        """A plain `text` that must not be missed: `shutbox run` prints it, and it is `shown`."""
        if text:
            self._notes[text] = None
        if text and shown:
            say(markdown(text))

    def record(self, **results: Any) -> None:
        """Put numbers in results.json. A sampled chance also gets NAME_low and NAME_high."""
        for name, value in results.items():
            if isinstance(value, Estimate | SampledMean):
                self._results[f"{name}_low"], self._results[f"{name}_high"] = value.interval
                value = value.win_probability if isinstance(value, Estimate) else value.mean
            value = value.item() if hasattr(value, "item") else value
            if not math.isfinite(value):
                raise ValueError(f"The result {name} must be a finite number, not {value}.")
            self._results[name] = value if isinstance(value, int) else float(value)

    def headline(
        self, name: str, value: Any, label: str, show: Callable[[Any], str] = percent
    ) -> None:
        """Record a `value` by `name`. It is also printed after a run with its `label`, swept,
        and made a LaTeX macro; `show` puts it into words.
        """
        self.record(**{name: value})
        text = show(steady(value) if isinstance(value, float) else value)
        entry = {"label": label, "text": text, "percent": show is percent}
        self._parts["headlines"][name] = entry

    def figure(
        self, name: str, figure: Figure | Axes, title: str, caption: str, rules: bool | Rules = True
    ) -> None:
        """Save a `figure`, or that of an Axes, under this file `name` in every format, and show
        it.

        The `caption` gains the `title` and the `rules`: the notebook's, those given, or none if
        False.
        """
        if isinstance(figure, Axes):
            figure = figure.figure.figure
            if not figure.get_layout_engine() and len(figure.axes) == 1:
                figure.set_layout_engine("constrained")
        plt.close(figure)  # or Jupyter would show it a second time
        caption = " ".join(caption.split())
        whole = f"{title}{'' if title.endswith('?') else '.'} {caption}"
        formats, dpi = self._export["formats"], self._export["dpi"]
        titled = self._export["style"] != "paper"
        with images.finished(figure, title if titled else ""):
            files = shown = images.render(figure, formats, dpi)
            if (on_screen := 1050 / figure.get_figwidth()) != dpi or "png" not in files:
                shown = images.render(figure, ["png"], on_screen)
            letters = images.missing_letters(figure)
        for suffix, content in files.items():
            self._outputs.save("figures", f"{_file_name(name)}.{suffix}", content)
        saved = self._caption(whole, rules)
        self._parts["figures"][name] = {"title": title, "caption": saved, "formats": formats}
        data = {"image/png": base64.b64encode(shown["png"]).decode(), "text/plain": title}
        display(data, metadata={"image/png": {"width": 700, "alt": saved}}, raw=True)
        self._say_caption(caption if titled else whole, rules, figure=name)
        if letters:
            self.note(
                f"The font cannot draw {letters[:20]}, so the PNG and PDF of {name} have boxes "
                "there. Set style to a .mplstyle file that names an installed font with them, as "
                "in: font.family: DejaVu Sans, Noto Sans CJK SC"
            )

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        caption: str,
        formats: Formats | None = None,
        rows: int = 24,
        rules: bool | Rules = True,
    ) -> None:
        """Save a `frame` under this file `name` as CSV, Markdown and LaTeX, and show its first
        `rows` rows.

        `formats` puts numbers into words: one function for all floats, or a dict of them by
        heading. The `caption` gains the `rules`, as for `figure`.
        """
        caption = " ".join(caption.split())
        table, saved = Export(frame, formats), self._caption(caption, rules)
        # A run with changed parameters has a label of its own, and also claims the plain one.
        about, words = self._session.about, f"{self._prefix} {name}"
        plain = "tab:" + re.sub(r"[^A-Za-z0-9]+", "-", words)
        own = "tab:" + re.sub(r"[^A-Za-z0-9_.]+", "-", f"{parameters.slug(about)} {words}")
        labels = [own, plain] if about else [plain, own]
        for suffix, text in table.files(saved, labels).items():
            self._outputs.save("data", f"{_file_name(name)}.{suffix}", text)
        self._parts["tables"][name] = {"caption": saved, "about": caption}
        if len(frame) > rows:
            caption += f" These are the first {rows} of the {len(frame):,} rows in {name}.csv."
        if rows:
            say(table.markdown(rows))
            self._say_caption(caption, rules, table=name)

    def text(self, name: str, text: str) -> None:
        """Save a `text` among the data as a .txt file of this `name`, and link to it."""
        self._outputs.save("data", file := f"{_file_name(name)}.txt", text)
        path = Path("" if self._session.out else self.folder, "data", self.name, file)
        say(f"<small>Saved as [{markdown(file)}](<{path.as_posix()}>).</small>")

    def finish(self) -> None:
        """Write results.json, the captions and the macros, and say which versions were used."""
        plain = {name: parameters.plain(value) for name, value in self.parameters.items()}
        record = {"format": FORMAT, "parameters": plain, "results": self._results}
        self._outputs.save("data", "results.json", as_json(record))
        contents = {"format": FORMAT, "rules": self.setting, "clauses": self._clauses}
        contents |= {"answer": self._answer, "notes": list(self._notes), **self._parts}
        contents |= self._own_rules()
        self._outputs.save("data", "contents.json", as_json(contents))
        self._write_texts()
        used = ", ".join(f"{p} {version(p)}" for p in ("shutbox", "numpy", "pandas", "matplotlib"))
        words = f"Made with Python {platform.python_version()}, {used}."
        if not self._session.out:
            counts = (counted(len(self._parts[f"{kind}s"]), kind) for kind in ("figure", "table"))
            folder = self.folder.as_posix()
            words += f" [`{folder}`]({folder}) holds {listed(counts)} of {markdown(self.name)}."
        if stale := self._outputs.remove_stale():
            words += f" Removed, since this pass did not save them: {markdown(listed(stale))}."
        say(f"<small>{words}</small>")

    def _write_texts(self) -> None:
        """The captions, and the macros."""
        captions = {name: figure["caption"] for name, figure in self._parts["figures"].items()}
        if captions:
            lines = [f"**{markdown(name)}**: {markdown(text)}\n" for name, text in captions.items()]
            self._outputs.save("figures", "captions.md", "\n".join(lines))
        texts = [("rules", self.setting)]
        texts += [(name, entry["text"]) for name, entry in self._parts["headlines"].items()]
        texts += [(f"{name} caption", caption) for name, caption in captions.items()]
        macros = latex.macros(((self._prefix, name), text) for name, text in texts)
        self._outputs.save("data", "macros.tex", macros)
        usual = [latex.macro(self._prefix, name) for name, _ in texts]
        for (name, _), taken, given in zip(texts, usual, latex.kept_apart(usual), strict=True):
            if given != taken:
                say(f"The LaTeX macro of {markdown(name)} is `{given}`, since `{taken}` is taken.")

    @property
    def _prefix(self) -> str:
        return latex.prefix(self.name)

    def _caption(self, caption: str, rules: bool | Rules) -> str:
        return f"{caption} Rules: {self.setting if rules is True else rules}." if rules else caption

    def _say_caption(self, caption: str, rules: bool | Rules, **about: str) -> None:
        """A notebook states its own rules once, at the top."""
        caption = self._caption(caption, False if rules is True else rules)
        say(f"<small>{markdown(caption)}</small>", **about)

    def _own_rules(self) -> Values:
        """What the user's functions answered, for the look-up page: only this kernel has them."""
        rules, found = self.rules, Values()
        if callable(rules.move):
            found["move_rule"] = [[t, sorted(calls, key=str)] for t, calls in rules.calls.items()]
        if callable(rules.one_die):
            table, allowed = Table(rules), np.flatnonzero(list(rules.one_die_answers))
            small = table.board_count <= limits.LOOKUP_BOARDS
            found["one_die_rule"] = list(map(spaced, table.boards(allowed))) if small else []
        return found

    def _subfolder(self) -> str:
        name = parameters.slug(self._session.changed)
        if self.rules.has_function:  # two versions of a function have the same name
            answers = str(self._own_rules().get("move_rule", "")).encode()
            name += f"_{hashlib.sha256(answers + self.rules.one_die_answers).hexdigest()[:6]}"
        return name


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,99}", name) or name == "macros":
        raise ValueError(
            f"{quote(name)} cannot name a file here. Use letters, digits and _, and not 'macros'."
        )
    return name
