"""What a notebook calls: read its parameters, say things, and show and save its results."""

import base64
import math
import platform
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display

from ..analysis.aims import Aim
from ..analysis.handout import exposed_tiles
from ..game.rules import Rules
from ..parameters import kernel
from ..parameters.notebooks import REPORT, Code
from ..parameters.terms import Terms, in_use, is_box, is_flip, terms_of
from ..parameters.values import EXPORT, FORMAT, Values, plain, read, slug
from ..plot.style import look
from ..support import limits
from ..support.checks import quote
from ..support.files import as_json, write
from ..support.results import Estimate, SampledMean, steady
from ..support.words import counted, how_often, listed, markdown, number, percent, summed
from . import images, latex, session
from .outputs import contents_of, macro_texts
from .tables import Export, Formats


def say(text: str, **about: str) -> None:
    """Show Markdown. `about` names the figure or table whose caption it is."""
    data = dict.fromkeys(["text/markdown", "text/plain"], text.strip())
    display(data, metadata={"shutbox": about} if about else {}, raw=True)


def show(values: Mapping[Any, object]) -> None:
    """Show labelled values, a line each. A tuple is a move, as in 1+5, and a list is several."""

    def written(value: object) -> str:
        if isinstance(value, list):
            return listed(map(written, value))
        if isinstance(value, tuple):
            return summed(value)
        return f"{value:,}" if isinstance(value, Integral) else str(value)

    lines = [f"{markdown(str(label))}: **{markdown(written(v))}**" for label, v in values.items()]
    say("\n".join(f"- {line}" for line in lines) if lines[1:] else "".join(lines))


@contextmanager
def if_it_applies(report: "Report | None" = None) -> Iterator[None]:
    """Around a section: if its question is too large or has no answer, say so in one line.

    Given the report, that line is its answer.
    """
    try:
        yield
    except (limits.DoesNotApply, limits.TooLarge) as reason:
        (report.answer if report else say)(f"*This is left out.* {markdown(str(reason))}")


class Report:
    """One notebook's parameters and outputs. Make it in the cell after the parameters:

        report = Report("02_winnability", globals())

    The parameters are read once: `report.rules`, `report.terms` and `report["seed"]` stay as they
    were, whatever later cells assign. Under `shutbox run` the outputs go to the run's folder, and
    otherwise to one in `runs/interactive` that is named after the parameters.

    Parameters
    ----------
    name
        What its folders and macros are called.
    cell
        The variables, among which are the parameters.
    """

    def __init__(self, name: str, cell: Mapping[str, Any]):
        self._cell, self._run = cell, kernel.run_folder()
        with self.setting_up():
            self.name, self._given = _file_name(name), kernel.read_parameters(name, cell)
            values, own, defaults = self._given
            self.terms: Terms = terms_of(values)
            self.rules: Rules = self.terms.rules
            self._export = images.Settings.of(values)
            self.parameters = in_use(values, self.terms)
            self.parameters |= {"dpi": self._export.dpi} if "dpi" in values else {}
            plt.style.use(["default", look(self._export.style)])
        with self.setting_up("Save the notebook"):
            self.folder = self._run or session.interactive_folder(
                name, self._given, self.rules, self._recorded()
            )
        if self._run:  # for the run to find its files by
            display({}, metadata={REPORT: self.name}, raw=True)
        self._changed = session.changed(name, values) | {
            n: value
            for n, value in self._given.recorded().items()
            if not isinstance(defaults[n], Code) and own[n] != defaults[n]
        }
        self._clauses = self.rules.clauses() if is_box(values) else []
        self._clauses += ["in a sum the front row counts double"] if self.rules.back_row else []
        if is_flip(values):
            self._clauses = [counted(self.terms.cards, "card"), str(self.terms.flip_dice)]
        self.setting, self._own_rules = "; ".join(self._clauses), session.own_rules(self.rules)
        # An earlier pass had the same parameters, so what it saved stays on record.
        earlier = contents_of(self.folder, self.name)
        self._results: dict[str, float] = earlier.get("results", {})
        self._parts = {
            part: earlier.get(part, {})
            for part in ("headlines", "numbers", "words", "figures", "tables")
        }
        self._answer, self._notes = earlier.get("answer", ""), dict[str, None]()
        self._lead = earlier.get("lead", "")
        self._place: dict[str, Any] = {}

    @contextmanager
    def setting_up(self, cure: str = "Check the parameters") -> Iterator[None]:
        """If this fails, Jupyter shows the message alone, and no later cell can use this or an
        earlier report, though JupyterLab's Run All may go on to them."""
        try:
            yield
        except BaseException as error:
            if isinstance(self._cell, dict):
                held = [name for name, value in self._cell.items() if isinstance(value, Report)]
                self._cell.update(dict.fromkeys(held, session.NotSetUp()))
                self._cell.setdefault("report", session.NotSetUp())
            if isinstance(error, ValueError):
                lines = [f"{type(error).__name__}: {error}", f"{cure}, then run all cells."]
                error._render_traceback_ = lambda: lines  # type: ignore[attr-defined]
            raise

    @property
    def aim(self) -> Aim:
        """The `objective`, with the words for its values."""
        return self.terms.aim

    def __getitem__(self, name: str) -> Any:
        """The value that a parameter has come to, read and checked."""
        values = self._given.own | self.parameters
        return values[name] if name in values else read(name, self._cell[name])

    def answer(self, text: str, figure: str = "") -> None:
        """Say the notebook's answer, in Markdown. A run's index repeats it, with this `figure`."""
        self._answer, self._lead = text.strip(), figure
        rules = " ".join([f"Rules: {self.setting}.", *exposed_tiles(self.rules)])
        rules = f"*{markdown(rules)}*\n\n" if self.setting else ""
        self._show_answer(rules + self._answer)

    def hold_answer(self) -> None:
        """Keep this place for the `answer`, where only later cells can work it out."""
        self._place = {"display_id": f"answer of {self.name}"}
        self._show_answer("*The answer will stand here when every cell has run.*")
        self._place["update"] = True

    def _show_answer(self, text: str) -> None:
        display(dict.fromkeys(["text/markdown", "text/plain"], text), raw=True, **self._place)

    def note(self, text: str, shown: bool = True) -> None:
        """Add a warning, which `shutbox run` prints when it ends.

        Parameters
        ----------
        text, shown
            Plain text, not Markdown; and whether to show it in the notebook too.
        """
        if text:
            self._notes[text] = None
        if text and shown:
            say(markdown(text))

    def record(
        self, show: Callable[[Any], str] | None = None, about: str = "", /, **results: Any
    ) -> None:
        """Put numbers in results.json, and give each a LaTeX macro.

        A sampled chance also gets NAME_low and NAME_high.

        Parameters
        ----------
        show, about
            A function that writes them, such as `percent`; and, if they are not for the rules and
            terms that were asked, what they are for.
        results
            The numbers, as name=value.
        """
        for name, value in results.items():
            given = steady(value) if isinstance(value, float) else value
            if isinstance(value, Estimate | SampledMean):
                ends = dict(zip((f"{name}_low", f"{name}_high"), value.interval, strict=True))
                self.record(percent if isinstance(value, Estimate) else show, about, **ends)
                value = value.win_probability if isinstance(value, Estimate) else value.mean
            value = value.item() if hasattr(value, "item") else value
            if not math.isfinite(value):
                raise ValueError(f"The result {name} must be a finite number, not {value}.")
            self._results[name] = value if isinstance(value, int) else float(value)
            self._parts["numbers"][name] = {"about": about, "text": (show or _in_figures)(given)}

    def words(self, **texts: str) -> None:
        """Keep plain text that changes with the rules, as name=text, for LaTeX to get as macros."""
        self._parts["words"] |= texts

    def headline(
        self,
        name: str,
        value: Any,
        label: str,
        show: Callable[[Any], str] | None = None,
        each: str = "game",
    ) -> None:
        """Record a number that a run prints, a sweep compares, and LaTeX gets as a macro.

        Parameters
        ----------
        name, value
            Its key in results.json, and the number.
        label, show
            What it is called in print, and a function that writes it. Without one, a float or a
            fraction from 0 to 1 is a chance, and any other number is written as it is.
        each
            What a chance counts, for its second macro: 1 game in 10.
        """
        show = show or (percent if _is_chance(value) else None)
        self.record(show, **{name: value})
        text = self._parts["numbers"].pop(name)["text"]
        entry = {"label": label, "text": text, "percent": show is percent}
        entry |= {"how_often": how_often(value, each)} if show is percent else {}
        self._parts["headlines"][name] = entry

    def outcome(self, name: str, value: Any, who: str) -> None:
        """A `headline` for a win chance or a mean score, whichever the objective is."""
        self.headline(*self.aim.headline(name, value, who))

    def figure(
        self,
        name: str,
        figure: Any,
        title: str,
        caption: str,
        rules: bool | Rules = True,
        shown: bool = True,
    ) -> None:
        """Save a figure in every format, and show it.

        Parameters
        ----------
        name, figure
            Its file name; and a Figure, an Axes, a grid such as `relplot` returns, or a `Plot`.
        title, caption, rules
            Plain text; and the rules that the caption names: the notebook's, others, or none.
        shown
            False to save it without showing it.
        """
        figure = images.figure_of(figure)
        plt.close(figure)  # or Jupyter would show it a second time
        caption = " ".join(caption.split())
        whole = f"{title}{'' if title.endswith('?') else '.'} {caption}"
        style, formats, dpi = self._export
        titled = style != "paper"
        with images.finished(figure, title if titled else ""):
            files = on_page = images.render(figure, formats, dpi)
            on_screen = 1050 / figure.get_figwidth()
            if shown and (on_screen != dpi or "png" not in files):
                on_page = images.render(figure, ["png"], on_screen)
            letters = images.missing_letters(figure)
        for suffix, content in files.items():
            self._save("figures", f"{_file_name(name)}.{suffix}", content)
        saved = self._caption(whole, rules)
        self._parts["figures"][name] = {"title": title, "caption": saved, "formats": formats}
        self._parts["figures"][name]["short"] = whole if rules is True else saved
        self._write_records()
        if shown:
            data = {"image/png": base64.b64encode(on_page["png"]).decode(), "text/plain": title}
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
        unprinted: Collection[str] = (),
    ) -> None:
        """Save a table as CSV, Markdown and LaTeX, and show it.

        Parameters
        ----------
        name, frame, caption, rules
            As for `figure`, with a DataFrame.
        formats, rows
            A function that writes all floats, or one for each heading; and the rows to show.
        unprinted
            Headings of the columns to leave out of the Markdown and LaTeX, such as a check's.
        """
        caption = " ".join(caption.split())
        table, saved = Export(frame, formats), self._caption(caption, rules)
        # A run with changed parameters has a label of its own, and also claims the plain one.
        about = {
            n: value for n, value in self._changed.items() if n not in (*EXPORT, "games", "seed")
        }
        about |= {n: Path(value.name) for n, value in about.items() if isinstance(value, Path)}
        words = f"{self._prefix} {name}"
        usual = "tab:" + re.sub(r"[^A-Za-z0-9]+", "-", words)
        own = "tab:" + re.sub(r"[^A-Za-z0-9_.]+", "-", f"{slug(about)} {words}")
        labels = [own, usual] if about else [usual, own]
        for suffix, text in table.files(saved, labels, unprinted).items():
            self._save("data", f"{_file_name(name)}.{suffix}", text)
        self._parts["tables"][name] = {"caption": saved, "about": caption, "label": labels[0]}
        if left_out := [head for head in table.heads if head in unprinted]:
            self._parts["tables"][name]["unprinted"] = left_out
        self._write_records()
        if len(frame) > rows:
            caption += f" These are the first {rows} of the {len(frame):,} rows in {name}.csv."
        if rows:
            say(table.markdown(rows))
            self._say_caption(caption, rules, table=name)

    def text(self, name: str, text: str) -> None:
        """Save text among the data as NAME.txt, and link to it."""
        file = f"{_file_name(name)}.txt"
        self._save("data", file, text)
        self._write_records()
        path = Path("" if self._run else self.folder, "data", self.name, file)
        say(f"<small>Saved as [{markdown(file)}](<{path.as_posix()}>).</small>")

    def finish(self) -> None:
        """Write results.json, the captions and the macros, and say which versions were used."""
        self._write_records()
        texts = macro_texts({"rules": self.setting} | self._parts)
        usual = [latex.macro(self._prefix, name) for name, _ in texts]
        for (name, _), taken, given in zip(texts, usual, latex.kept_apart(usual), strict=True):
            if given != taken:
                say(f"The LaTeX macro of {markdown(name)} is `{given}`, since `{taken}` is taken.")
        used = ", ".join(f"{p} {version(p)}" for p in ("shutbox", "numpy", "pandas", "matplotlib"))
        words = f"Made with Python {platform.python_version()}, {used}."
        if not self._run:
            counts = (counted(len(self._parts[f"{kind}s"]), kind) for kind in ("figure", "table"))
            folder = self.folder.as_posix()
            words += f" [`{folder}`]({folder}) holds {listed(counts)} of {markdown(self.name)}."
        say(f"<small>{words}</small>")

    def _save(self, kind: str, file: str, content: str | bytes) -> None:
        write(self.folder / kind / self.name / file, content)

    def _recorded(self) -> Values:
        """The parameters as results.json holds them."""
        values = {name: plain(value) for name, value in self.parameters.items()}
        for name, value in self.parameters.items():  # a run's copy of a file, by its place there
            if self._run and isinstance(value, Path) and value.is_relative_to(self._run):
                values[name] = plain(value.relative_to(self._run))
        return values | self._given.recorded()

    def _write_records(self) -> None:
        """Bring results.json, contents.json, the captions and the macros up to date."""
        kernel.note_saving(self._cell, self._given.ours)
        record = {"format": FORMAT, "parameters": self._recorded(), "results": self._results}
        self._save("data", "results.json", as_json(record))
        contents = {"format": FORMAT, "rules": self.setting, "clauses": self._clauses}
        contents |= {"answer": self._answer, "lead": self._lead, "notes": list(self._notes)}
        self._save("data", "contents.json", as_json(contents | self._parts | self._own_rules))
        captions = {name: figure["caption"] for name, figure in self._parts["figures"].items()}
        if captions:
            lines = [f"**{markdown(name)}**: {markdown(text)}\n" for name, text in captions.items()]
            self._save("figures", "captions.md", "\n".join(lines))
        texts = macro_texts({"rules": self.setting} | self._parts)
        macros = latex.macros(((self._prefix, name), text) for name, text in texts)
        self._save("data", "macros.tex", macros)

    @property
    def _prefix(self) -> str:
        return latex.prefix(self.name)

    def _caption(self, caption: str, rules: bool | Rules) -> str:
        named = self.setting if rules is True else rules
        return f"{caption} Rules: {named}." if named else caption

    def _say_caption(self, caption: str, rules: bool | Rules, **about: str) -> None:
        """A run states its rules once, at the top. Live cells may be run under different ones."""
        caption = self._caption(caption, False if rules is True and self._run else rules)
        say(f"<small>{markdown(caption)}</small>", **about)


begin = Report


def _is_chance(value: Any) -> bool:
    fractional = isinstance(value, Real) and not isinstance(value, Integral)
    return isinstance(value, Estimate) or (fractional and 0 <= steady(value) <= 1)


def _in_figures(value: Any) -> str:
    """A whole number as it is, and any other to at least three digits."""
    if isinstance(value, Estimate):
        return percent(value)
    return f"{value:,}" if isinstance(value, Integral) else number(value, digits=3)


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,99}", name) or name == "macros":
        raise ValueError(
            f"{quote(name)} cannot name a file here. Use letters, digits and _, and not 'macros'."
        )
    return name
