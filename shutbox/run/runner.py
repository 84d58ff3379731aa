"""`shutbox run`: execute notebooks aside, add the pages and the record, and publish them whole."""

import json
import platform
import shutil
import sys
from collections.abc import Container, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

from tqdm import tqdm

from ..report import latex
from ..report.notebook_file import Notebook, load
from ..report.outputs import contents_of, macro_texts
from ..report.parameters import Parameters
from ..report.values import FORMAT, Values
from ..support.files import write, write_json
from . import needed_files
from .folder import Folder
from .kernels import Failed, Kernels, Stopped, kernel_slots
from .parameter_files import INPUTS, beside

PACKAGES = ("shutbox", "numpy", "pandas", "matplotlib", "seaborn", "papermill", "ipykernel")


@dataclass(frozen=True)
class Plan:
    """Notebooks, and the parameters of each, by its name.

    file_names: what to call the copy of a file that a parameter names, if not by its own name.
    """

    notebooks: Sequence[Notebook]
    parameters: dict[str, Parameters]
    file_names: dict[Path, str] = field(default_factory=dict)

    def recorded(self, value: Any) -> Any:
        """A value or, for a file, the place of its copy in the run folder."""
        if isinstance(value, Path):
            return f"{INPUTS}/{self.file_names.get(value, value.name)}"
        return value

    def injected(self, notebook: Notebook) -> Values:
        """What papermill is given: only the changes, so that equal runs write equal notebooks."""
        return dict(sorted(notebook.changes(self.parameters[notebook.name]).items()))

    @property
    def changed(self) -> Values:
        changed = {n: v for notebook in self.notebooks for n, v in self.injected(notebook).items()}
        return {n: v for n, v in changed.items() if n != "players" or not changed.get("seats")}

    @property
    def inputs(self) -> dict[str, Path]:
        """The files that parameters name, by their place in the run folder."""
        return {self.recorded(v): v for v in self.changed.values() if isinstance(v, Path)}

    def record(self) -> Values:
        """Every parameter on which the notebooks agree, and every one that was changed."""
        values: dict[str, list[Any]] = {}
        for notebook in self.notebooks:
            for name, value in self.parameters[notebook.name].asked.items():
                values.setdefault(name, []).append(value)
        agreed = {name: v[0] for name, v in values.items() if v.count(v[0]) == len(v)}
        return agreed | {name: self.recorded(value) for name, value in self.changed.items()}


class Runner:
    """Runs plans on a kernel for each core, with one progress bar for them all."""

    def __init__(self, plans: Sequence[Plan]):
        cells = sum(nb.cells + bool(p.injected(nb)) for p in plans for nb in p.notebooks)
        form = "Running {bar:30} {n}/{total} cells, {elapsed}"
        self._bar = tqdm(total=cells, disable=None, leave=False, bar_format=form)
        self._kernel_slots = ThreadPoolExecutor(kernel_slots())
        self._run_slots = ThreadPoolExecutor(kernel_slots())
        self._groups: list[Kernels] = []

    def tell(self, message: str) -> None:
        self._bar.write(message, file=sys.stderr)

    def start(self, plan: Plan, out: Path, label: str = "") -> "Future[None]":
        """Start a run; `label` names it if it is a point of a sweep.

        It has a thread of its own, so Ctrl-C never lands in the publishing.
        """
        kernels = Kernels(on_cell=self._bar.update)
        self._groups.append(kernels)
        return self._run_slots.submit(self._run, plan, Folder(out, self.tell), kernels, label)

    def finish(self, run: "Future[None]") -> None:
        """Wait for a run, and raise what it raised."""
        while not wait([run], timeout=1).done:
            self._bar.refresh()
        run.result()

    def close(self) -> None:
        """Leave no kernel behind, whatever has happened."""
        for kernels in self._groups:
            kernels.stop()
        self._run_slots.shutdown(cancel_futures=True)
        self._kernel_slots.shutdown()
        self._bar.close()

    def _run(self, plan: Plan, folder: Folder, kernels: Kernels, label: str) -> None:
        def execute(notebook: Notebook) -> dict[Path, str]:
            given = plan.injected(notebook)
            given |= {n: Path(plan.recorded(v)) for n, v in given.items() if isinstance(v, Path)}
            needed = kernels.execute(notebook, given, folder.stage)
            self.tell(f"Finished {notebook.name}" + (f" for {label}" if label else ""))
            return needed

        names = [notebook.name for notebook in plan.notebooks]
        own_pages = [f for name in names for f in (f"notebooks/{name}.ipynb", f"{name}.html")]
        folder.check_free(
            [*own_pages, *plan.inputs, "index.html", "run.json", "macros.tex", "macros.md"]
        )
        with folder.claimed(kernels.check):
            for place, file in plan.inputs.items():
                needed_files.copy(file.expanduser(), folder.stage / place)
                self.tell(f"Copied {file} into the run, as {place}")
            jobs = {self._kernel_slots.submit(execute, nb): nb for nb in plan.notebooks}
            from . import site  # now that the kernels are busy

            exporter = site.prepare()
            if wait(jobs, return_when=FIRST_EXCEPTION).not_done:
                kernels.stop()
                wait(jobs)
            for job, notebook in jobs.items():
                if isinstance(error := job.exception(), Failed):
                    raise Failed(f"{error}.{_keep_failed(folder, notebook.name)}") from error
            for job in sorted(jobs, key=lambda job: isinstance(job.exception(), Stopped)):
                needed_files.bring(job.result(), jobs[job].path, folder, names)
            record, kept = _merge_earlier(plan, folder)
            homes = _stage_record(folder, record, names, kept)
            for page, content in site.run_pages(homes, record, bool(label), exporter):
                write(folder.stage / page, content)
            kernels.check()
            earlier = folder.written
            folder.publish(keep=lambda file: _stays(file, kept, record, earlier))


def run(plan: Plan, out: Path) -> None:
    with closing(Runner([plan])) as runner:
        runner.finish(runner.start(plan, out))


def _stays(file: str, kept: list[str], record: Values, earlier: Container[str]) -> bool:
    """Whether an earlier file of a run folder is still needed by the notebooks that are `kept`."""
    top, *inner = PurePosixPath(file).parts
    executed = file.endswith(".ipynb") and f"{inner[-1].removesuffix('.ipynb')}.html" in earlier
    if top == "notebooks" and not executed:
        return bool(kept)
    if top in ("notebooks", "figures", "data") and inner:
        return inner[0].removesuffix(".ipynb") in kept
    return file in record["parameters"].values() and top == INPUTS


def _keep_failed(folder: Folder, name: str) -> str:
    """Publish the failed notebook alone, leaving every earlier result as it is."""
    with suppress(OSError, ValueError):
        text = (folder.stage / "notebooks" / f"{name}.ipynb").read_bytes()
        shutil.rmtree(folder.stage)
        write(folder.stage / "failed" / f"{name}.ipynb", text)
        folder.publish(keep=lambda file: True)
        return f" It is kept as {folder.path / 'failed' / name}.ipynb."
    return ""


def _merge_earlier(plan: Plan, folder: Folder) -> tuple[Values, list[str]]:
    """The record of the folder after this run, and the earlier notebooks that stay in it.

    An earlier notebook stays if this run agrees with it on each parameter that they share, so
    that one folder always tells of one set of rules.
    """
    entries = {
        nb.name: nb.name if nb.built_in else f"notebooks/{nb.name}.ipynb" for nb in plan.notebooks
    }
    earlier: Values = {"notebooks": [], "parameters": {}}
    with suppress(OSError, ValueError):
        if "run.json" in folder.written:
            earlier = json.loads((folder.path / "run.json").read_bytes())
    kept = []
    for entry in earlier["notebooks"]:
        name = entry.removeprefix("notebooks/").removesuffix(".ipynb")
        path = folder.path / "notebooks" / f"{name}.ipynb"
        if name in entries or not path.is_file():
            continue
        old = load(path)
        if (parameters := _if_agreeing(old, earlier["parameters"], plan, folder.path)) is not None:
            both = plan.parameters | {name: parameters}
            plan = replace(plan, notebooks=[*plan.notebooks, old], parameters=both)
            entries[name] = entry
            kept.append(name)
        else:
            folder.tell(f"Removing the earlier {name} from {folder.path}: its parameters differ.")
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    notebooks = [entries[name] for name in sorted(entries)]
    record = {"format": FORMAT, "notebooks": notebooks, "parameters": plan.record()}
    return record | {"versions": versions}, kept


def _if_agreeing(old: Notebook, recorded: Values, plan: Plan, home: Path) -> Parameters | None:
    """An earlier notebook's parameters, or None if they contradict the plan's.

    Two notebooks that each keep their own default, as for `games`, do not contradict each other.
    """
    parameters = old.parameters(beside(home, recorded))
    for notebook in plan.notebooks:
        for name, value in plan.parameters[notebook.name].asked.items():
            pairs = (old, parameters.asked.get(name, value)), (notebook, value)
            same = plan.recorded(pairs[0][1]) == plan.recorded(value)
            if not same and any(v != nb.read(name, nb.defaults.get(name)) for nb, v in pairs):
                return None
    return parameters


def _stage_record(
    folder: Folder, record: Values, names: list[str], kept: list[str]
) -> dict[str, Path]:
    """Stage the record and the macros. Returns the folder that holds each notebook's files."""
    homes = dict.fromkeys(names, folder.stage)
    homes = dict(sorted((homes | dict.fromkeys(kept, folder.path)).items()))
    write_json(folder.stage / "run.json", record)
    macros = [home / "data" / name / "macros.tex" for name, home in homes.items()]
    write(folder.stage / "macros.tex", b"".join(f.read_bytes() for f in macros if f.exists()))
    reports = {name: report for name, home in homes.items() if (report := contents_of(home, name))}
    texts = [
        ((latex.prefix(n), m), text) for n, it in reports.items() for m, text in macro_texts(it)
    ]
    write(folder.stage / "macros.md", latex.listing(texts))
    return homes
