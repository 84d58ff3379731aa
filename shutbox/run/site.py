"""The pages of a run. They need no network."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import nbformat
from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from ..game.rules import Rules
from ..parameters.notebooks import BUILT_IN, Notebook
from ..parameters.terms import is_flip, value_of
from ..parameters.values import Values, is_readable, shown
from ..report.outputs import contents_of
from ..support.words import listed, titled
from . import lookup, markup

_REMARK = re.compile(
    r"(?m)^> \*\*(On the usual box|With twelve cards and fair dice)\*\*.*\n?(>.*\n?)*"
)
_USUAL = str(Rules()), "12 cards; 2d6"
_TERMS = "objective", "scoring", "shut_wins", "shut_pays", "players"
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(markup.TEMPLATES),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters |= {"url": lambda text: quote(text, safe=""), "shown": shown, "titled": titled}
_ENVIRONMENT.filters["listed"] = lambda heads: listed(f"“{head}”" for head in heads)
_ENVIRONMENT.tests["flip"] = is_flip
_ENVIRONMENT.globals["code_style"] = Markup(HtmlFormatter().get_style_defs(".highlight"))  # type: ignore[no-untyped-call]
_ENVIRONMENT.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(**values)


def prepare() -> markup.Exporter:
    """Compile the templates, which is slow, and best done while the kernels work."""
    for name in "index.html", "notebook.html", "lookup.html", "base.html", "links.html":
        _ENVIRONMENT.get_template(name)
    exporter = markup.Exporter()
    cells = [nbformat.v4.new_markdown_cell("# A\n\n*b* `c`"), nbformat.v4.new_code_cell("1")]
    exporter.html(nbformat.v4.new_notebook(cells=cells), Path(), (), "")
    return exporter


def run_pages(
    executed: Sequence[Notebook],
    record: Values,
    out: Path,
    in_sweep: bool,
    exporter: markup.Exporter,
    check: Callable[[], None],
) -> Iterator[tuple[str, str | bytes]]:
    """Each file of the site. Each of the `executed` notebooks lies in the folder of its files.

    `check` raises if the run has been stopped.
    """
    paths = {notebook.name: notebook.path for notebook in executed}
    sources = {Path(entry).stem: (out / entry).parent for entry in record["notebooks"]}
    notebooks: list[Values] = [
        {"page": nb.name, "name": nb.saved_as, "title": nb.title, "figures": {}, "tables": {}}
        | {"built_in": nb.name in BUILT_IN}
        | contents_of(nb.path.parents[1], nb.saved_as)
        for nb in executed
    ]
    own, objectives = lookup.asked(notebooks)
    shared = {"notebooks": notebooks, "in_sweep": in_sweep}
    if own:
        shared["lookup"] = lookup.data(own, objectives, check)
        yield "what-to-shut.html", render("lookup.html", page="what-to-shut.html", **shared)

    links = _ENVIRONMENT.get_template("links.html").module
    for notebook in notebooks:
        name = notebook["page"]
        yield from _downloads(notebook, paths[name].parents[1])
        cells, shown_here = nbformat.read(paths[name], as_version=4), set()
        if _is_usual(notebook):
            notebook["answer"] = f"{notebook.get('answer', '')}\n\n{_remark_on_answer(cells.cells)}"
        else:
            for cell in (cell for cell in cells.cells if cell.cell_type == "markdown"):
                cell.source = _REMARK.sub("", cell.source)
        for output in (output for cell in cells.cells for output in cell.get("outputs", [])):
            markup.note_unshown(output)
            for kind, item in output.get("metadata", {}).get("shutbox", {}).items():
                if item in notebook[f"{kind}s"]:
                    output.metadata["links"] = str(getattr(links, kind)(notebook, item))
                    shown_here.add((kind, item))
        scope = render("scope.html", this=notebook, **shared)
        body = exporter.html(cells, sources[name].resolve(), list(paths), scope)
        about = {"this": notebook, "body": Markup(body), "shown_here": shown_here}
        yield f"{name}.html", render("notebook.html", page=f"{name}.html", **about, **shared)

    answers = [Markup(markup.markdown(nb.get("answer", ""), paths)) for nb in notebooks]
    yield (
        "index.html",
        render("index.html", page="index.html", record=record, answers=answers, **shared),
    )


def _remark_on_answer(cells: list[Any]) -> str:
    """The remark on the usual game that comes before the first section, and so with the answer."""
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    remark = _REMARK.search(prose.partition("\n## ")[0])
    return remark[0] if remark else ""


def _is_usual(notebook: Values) -> bool:
    """Whether a notebook's remarks on the usual game are about its own."""
    parameters = {n: v for n, v in notebook.get("parameters", {}).items() if is_readable(n, v)}
    same = all(value_of(parameters, name) == value_of({}, name) for name in _TERMS)
    return same and notebook.get("rules", _USUAL[0]) in _USUAL


def _downloads(notebook: Values, home: Path) -> Iterator[tuple[str, bytes]]:
    """Copies named after their notebook: offline, a browser ignores a link's own file name."""
    name = notebook["name"]
    files = [("figures", f"{n}.{s}") for n, f in notebook["figures"].items() for s in f["formats"]]
    files += [("data", f"{n}.{s}") for n in notebook["tables"] for s in ("csv", "md", "tex")]
    for kind, file in files:
        if (path := home / kind / name / file).is_file():
            yield f"downloads/{name}-{file}", path.read_bytes()
