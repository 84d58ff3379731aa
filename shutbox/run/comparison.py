"""What a sweep adds to its runs: a table with a column for each, figures, macros and a page."""

import re
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path
from typing import Any

import matplotlib.style
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from .. import plot
from ..analysis.frames import highest, method
from ..parameters.values import EXPORT, RULE_FIELDS, Values, key, shown, slug
from ..plot.marks import size, zoom
from ..report import glossary, images, latex
from ..report.glossary import Macros
from ..report.outputs import macro_texts, reported, table_labels
from ..report.tables import Export
from ..support.checks import nearest, quote
from ..support.files import write
from ..support.words import listed, number, percent, titled
from . import site
from .folder import Folder
from .plan import Plan

MOST_BARS = 24  # more numbers than this are drawn as dots


@dataclass
class Point:
    values: Values  # a file among them is named so as to differ from the other points'
    plan: Plan | None = None
    failure: str = ""
    files: Path = Path()  # where its run lies, or waits to be published

    @property
    def label(self) -> str:
        return ", ".join(f"{name} {shown(value)}" for name, value in self.values.items())

    @property
    def folder(self) -> str:
        return slug(self.values)


def write_comparison(
    points: list[Point], folder: Folder, named: list[str]
) -> tuple[pd.DataFrame, str]:
    """Stage the comparison, whose table has the `named` results or else the headlines.

    Returns the table, rounded for reading, and a message if a name is no result's. Only the runs
    can show that, so they are kept.
    """
    names, plan = list(points[0].values), next(point.plan for point in points if point.plan)
    done = {point.label: point for point in points if not point.failure}
    swept = pd.DataFrame([[*map(shown, p.values.values())] for p in done.values()], [*done], names)
    every, rules, macros, labels = _gather(done, plan)
    # A headline of one point is shown for them all.
    headline = every.groupby(["notebook", "result"])["label"].transform("count") > 0
    results = every[headline | every["result"].map(key).isin(named)].reset_index(drop=True)
    by, setting = listed(name.replace("_", " ") for name in names), _setting(rules, plan, names)
    heading = f"{'Results' if named else 'Headline results'} by {by}"
    caption = f"{heading}; exact unless marked as sampled.{setting}"
    macros.append((("sweep caption",), caption))
    if len(results):
        results["label"] = results.groupby(["notebook", "result"])["label"].transform(_true_of_all)
    parts = _distinct(results)
    chosen = [p for name in dict.fromkeys(named) for p in parts if key(p["result"].iloc[0]) == name]
    parts = [*chosen, *(part for part in parts if not any(part is each for each in chosen))]
    label = f"tab:{slug({'sweep': '-'.join(names)})}"
    table = _write_tables(results, chosen or parts, swept, caption, label, folder.stage)

    ours = plan.changed if all(notebook.uses_shutbox for notebook in plan.notebooks) else {}
    options = images.Settings.of(ours)
    figures, constant = list[Values](), []
    for part in parts:
        notebook, name, what, text = part.iloc[0][["notebook", "result", "label", "text"]]
        if len(highest(part["value"])) == len(done):
            constant.append(f"{what}: {text}")
            continue
        file = f"{notebook}-{name if re.fullmatch('[a-zA-Z0-9_]+', name) else slug({'': name})}"
        title, words = f"{what}, by {by}", f"{what}, by {by}. {method(part)}{setting}"
        places = [f"figures/{file}"] if figures else [f"figures/{file}", "sweep"]
        _write_figure(part, swept, title, options, [folder.stage / place for place in places])
        figures.append({"file": file, "title": title, "caption": words})
        macros.append((("sweep", latex.prefix(notebook), name, "caption"), words))
        short = words.removesuffix(setting)
        macros.append((("sweep", latex.prefix(notebook), name, "short caption"), short))
    if parts and not figures:  # an article may include sweep.pdf, so there is always one
        title = f"{parts[0]['label'].iloc[0]}, by {by}"
        _write_figure(parts[0], swept, title, options, [folder.stage / "sweep"])

    write(folder.stage / "macros.tex", latex.macros(macros))
    for file, text in glossary.files(macros, [("sweep.tex", label), *labels]).items():
        write(folder.stage / file, text)
    page = {"title": heading, "caption": caption, "table": table}
    page |= {"figures": figures, "constant": constant, "formats": options.formats}
    html = site.render("sweep.html", points=points, rules=rules, **page)
    write(folder.stage / "index.html", html)
    fault = unknown_result(list(done.values()), named)
    return table, fault and f"The runs are kept, but they have {fault}"


def unknown_result(done: list[Point], named: list[str]) -> str:
    """The end of a sentence, if one of the `named` results is in none of these points."""
    executed = [path for point in done for path in sorted(point.files.glob("notebooks/*.ipynb"))]
    known = dict.fromkeys(key(n) for path in executed for n in reported(path).get("results", ()))
    unknown = [name for name in named if name not in known]
    return f"no result {quote(unknown[0])}. {nearest(unknown[0], known)}" if unknown else ""


def _gather(
    done: dict[str, Point], plan: Plan
) -> tuple[pd.DataFrame, Values, Macros, list[tuple[str, str]]]:
    """A row for each point and result, and the points' rules, macros and tables' labels."""
    rows, rules, macros, labels = [], {point: list[list[str]]() for point in done}, Macros(), []
    for point, each in product(done, plan.notebooks):
        if not (report := reported(done[point].files / "notebooks" / each.path.name)):
            continue
        notebook = report["name"]
        if report["clauses"] and report["clauses"] not in rules[point]:
            rules[point].append(report["clauses"])
        macros += [((point, latex.prefix(notebook), n), text) for n, text in macro_texts(report)]
        labels += table_labels(report, done[point].folder)
        for name, entry in (report["headlines"] | report["numbers"]).items():
            value, low, high = (report["results"].get(name + end) for end in ("", "_low", "_high"))
            words = entry.get("label"), entry["text"], entry.get("percent", "%" in entry["text"])
            rows.append((point, notebook, name, value, low, high, low is None, *words))
    numbers = ["value", "low", "high"]
    columns = ["point", "notebook", "result", *numbers, "exact", "label", "text", "percent"]
    frame = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(numbers, float))
    return frame, rules, macros, labels


def _true_of_all(labels: "pd.Series[str]") -> str:
    """A label that holds at every point: "Share, out at 30" and "Share, out at 45" give "Share"."""
    first, *others = [label.split(", ") for label in labels.dropna()] or [[""]]
    shared = [part for part in first if all(part in other for other in others)]
    name: Any = labels.name
    return ", ".join(shared) if first[0] and first[0] in shared else titled(name[1])


def _setting(rules: Values, plan: Plan, swept: list[str]) -> str:
    """For a caption: the rules that all points share, and any other parameter that was set."""
    first, *others = [[*chain(*boxes)] for boxes in rules.values()] or [[]]
    common = [c for c in dict.fromkeys(first) if all(c in other for other in others)]
    said = {*swept, *EXPORT, *RULE_FIELDS, "preset", "weights"}
    held = [f"{name} {shown(value)}" for name, value in plan.named.items() if name not in said]
    parts = {"Rules in common": "; ".join(common), "Also set": ", ".join(held)}
    return "".join(f" {heading}: {words}." for heading, words in parts.items() if words)


def _distinct(results: pd.DataFrame) -> list[pd.DataFrame]:
    """Each result by point. Notebooks overlap, so one that another already gave is left out."""
    parts: dict[tuple[Any, ...], pd.DataFrame] = {}
    for _, part in results.groupby(["notebook", "result"], sort=False):
        key = tuple(part[["point", "result", "label", "text"]].to_numpy().ravel())
        parts.setdefault(key, part.set_index("point"))
    return list(parts.values())


def _write_tables(
    results: pd.DataFrame,
    parts: list[pd.DataFrame],
    swept: pd.DataFrame,
    caption: str,
    label: str,
    stage: Path,
) -> pd.DataFrame:
    heads = pd.Index([part["label"].iloc[0] for part in parts], name="Result")
    wide = [pd.DataFrame([p[of] for p in parts], heads, swept.index) for of in ("text", "value")]
    readable, exact = (Export(frame.rename(columns=titled)) for frame in wide)
    readable.right = exact.right
    points = swept.loc[results["point"]].reset_index(drop=True)
    tidy = pd.concat([points, results[["notebook", "result", "value", "low", "high"]]], axis=1)
    for suffix, text in (
        readable.files(caption, [label, "tab:sweep"]) | {"csv": Export(tidy).csv()}
    ).items():
        write(stage / f"sweep.{suffix}", text)
    write(stage / "comparison.csv", exact.csv())
    return readable.text


def _write_figure(
    part: pd.DataFrame,
    swept: pd.DataFrame,
    title: str,
    options: images.Settings,
    places: list[Path],
) -> None:
    """Bars, or for many numbers dots: a line would pass through values that were not solved."""
    (first, *second), about, data = swept.columns, part.iloc[0], part.reindex(swept.index)
    data = data.assign(exact=data["exact"].ne(False), x=swept[first], row=data.index)
    hue = "hue" if second else None
    if hue:
        data["hue"] = f"{titled(second[0])} " + swept[second[0]].str.replace("_", " ")
    dotted = len(data) > MOST_BARS and data["x"].str.fullmatch(r"\d+").all()
    with matplotlib.style.context(["default", plot.look(options.style)]):
        figure = Figure(
            size(zoom() * (26 if dotted else 2.3 * len(data) + 6)), layout="constrained"
        )
        ax = figure.subplots()
        if dotted:
            data["x"] = data["x"].astype(float)
            colours = plot.palette(data[hue].nunique()) if hue else None
            sns.scatterplot(data, x="x", y="value", hue=hue, style=hue, palette=colours, ax=ax)
            plot.whiskers(ax, data["x"], data["value"].where(~data["exact"]), data[["low", "high"]])
            ax.set_ylim(bottom=min(0, 1.05 * data["value"].min()))
            plot.label(ax, titled(first), about["label"], "y" if about["percent"] else "", "x")
            if hue:
                sns.move_legend(ax, "upper left", bbox_to_anchor=(1, 1), title=None)
        else:
            if hue and data["hue"].nunique() <= 3:
                data["row"] = f"{first} " + data["x"]
            else:  # too many to stand side by side, so each point has a row
                hue = None
            data["note"] = data["text"].fillna("no result")
            if about["percent"]:  # without the interval, which is drawn
                data["note"] = data["value"].map(percent, na_action="ignore").fillna("no result")
            look = {"text": percent if about["percent"] else number, "xlabel": about["label"]}
            plot.bars(data, "row", "value", ax=ax, hue=hue, note="note", **look)
        with images.finished(figure, "" if options.style == "paper" else title):
            files = images.render(figure, options.formats, options.dpi)
    for place, suffix in product(places, files):
        write(Path(f"{place}.{suffix}"), files[suffix])
