"""`shutbox run`: execute notebooks aside, add the pages and the record, and publish them whole."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from ..logs.copies import COPY, NOTE
from ..parameters import records
from ..parameters.notebooks import Notebook, load
from ..parameters.values import Values
from ..report import glossary, latex
from ..report.outputs import macro_texts, reported, table_labels
from ..support.files import write, write_json
from .folder import Folder
from .kernels import Failed, Kernels, Stopped
from .neighbours import check_apart, check_macros, merge_earlier, stays
from .plan import STYLE, Plan

# More kernels at once could pass the usual limit on open files: 256 on macOS, and 1,024 elsewhere.
MOST_KERNELS = 4 if sys.platform == "darwin" else 16


class Ready(NamedTuple):
    """A run that has succeeded: its folder, and which earlier files there it will `keep`."""

    folder: Folder
    keep: Callable[[str], bool]
    removed: list[str]  # a sentence for each earlier notebook that goes

    def publish(self) -> None:
        """Call this while the folder is claimed."""
        self.folder.publish(self.keep)
        for sentence in self.removed:
            self.folder.tell(sentence)
        for file in self.folder.written:
            if file.startswith(f"{records.INPUTS}/") and not file.endswith((COPY, NOTE, STYLE)):
                self.folder.tell(
                    f"{self.folder.path / file} is a whole log, which an earlier version copied. "
                    "Move it out before you publish the run."
                )


class Runner:
    """Runs plans on a kernel for each core, with one progress bar for them all."""

    def __init__(self, plans: Sequence[Plan]):
        cells = sum(len(nb.code) + bool(p.injected(nb)) for p in plans for nb in p.notebooks)
        form = "Running {bar:30} {n}/{total} cells, {elapsed}"
        self._bar = tqdm(total=cells, disable=None, leave=False, bar_format=form)
        slots = min(_cores(), MOST_KERNELS)
        self._kernel_slots, self._run_slots = ThreadPoolExecutor(slots), ThreadPoolExecutor(slots)
        self._groups: list[Kernels] = []
        import_module("matplotlib.font_manager")  # or a notebook would say that it builds its cache

    def tell(self, message: str) -> None:
        self._bar.write(message, file=sys.stderr)

    def start(self, plan: Plan, out: Path, label: str = "") -> "Future[Ready]":
        """Start a run; `label` names it if it is a point of a sweep, which is left unpublished."""
        kernels = Kernels(on_cell=self._bar.update)
        self._groups.append(kernels)
        return self._run_slots.submit(self._run, plan, Folder(out, self.tell), kernels, label)

    def finish(self, run: "Future[Ready]") -> Ready:
        """Wait for a run, and raise what it raised."""
        while not wait([run], timeout=1).done:
            self._bar.refresh()
        return run.result()

    def close(self) -> None:
        """Leave no kernel behind, whatever has happened."""
        for kernels in self._groups:
            kernels.stop()
        self._run_slots.shutdown(cancel_futures=True)
        self._kernel_slots.shutdown()
        self._bar.close()

    def _run(self, plan: Plan, folder: Folder, kernels: Kernels, label: str) -> Ready:
        def execute(notebook: Notebook) -> None:
            kernels.execute(notebook, plan.injected(notebook), folder.stage)
            self.tell(f"Finished {notebook.name}" + (f" for {label}" if label else ""))

        names = [notebook.name for notebook in plan.notebooks]
        own_pages = [f for name in names for f in (f"notebooks/{name}.ipynb", f"{name}.html")]
        inputs = plan.inputs()
        folder.check_free(
            [*own_pages, *inputs, "index.html", "run.json", "macros.tex", *glossary.FILES]
        )
        with folder.claimed(kernels.check):
            for place, content in inputs.items():
                write(folder.stage / place, content)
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
                job.result()
            done = [load(folder.stage / "notebooks" / f"{name}.ipynb") for name in names]
            check_apart(done)
            record, kept, removed = merge_earlier(plan, folder, done)
            executed = sorted([*done, *kept], key=lambda notebook: notebook.name)
            check_macros(executed)
            _stage_record(folder, record, executed)
            pages = site.run_pages(
                executed, record, folder.path, bool(label), exporter, kernels.check
            )
            for page, content in pages:
                write(folder.stage / page, content)
            kernels.check()
            earlier = folder.written
            keep = partial(stays, kept=kept, record=record, earlier=earlier)
            ready = Ready(folder, keep, removed)
            if label:
                folder.set_aside()
            else:  # in this thread, where Ctrl-C never lands
                ready.publish()
        return ready


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(plan: Plan, out: Path) -> None:
    with closing(Runner([plan])) as runner:
        runner.finish(runner.start(plan, out))


def _keep_failed(folder: Folder, name: str) -> str:
    """Publish the failed notebook alone, leaving every earlier result as it is."""
    with suppress(OSError, ValueError):
        text = (folder.stage / "notebooks" / f"{name}.ipynb").read_bytes()
        shutil.rmtree(folder.stage)
        write(folder.stage / "failed" / f"{name}.ipynb", text)
        folder.publish(keep=lambda file: True)
        return f" It is kept as {folder.path / 'failed' / name}.ipynb."
    return ""


def _stage_record(folder: Folder, record: Values, executed: list[Notebook]) -> None:
    """Stage the record, and the macros of all the notebooks."""
    write_json(folder.stage / "run.json", record)
    files = [nb.path.parents[1] / "data" / nb.saved_as / "macros.tex" for nb in executed]
    write(folder.stage / "macros.tex", b"".join(f.read_bytes() for f in files if f.exists()))
    reports = [contents for notebook in executed if (contents := reported(notebook.path))]
    macros: glossary.Macros = [
        ((latex.prefix(contents["name"]), name), text)
        for contents in reports
        for name, text in macro_texts(contents)
    ]
    labels = [pair for contents in reports for pair in table_labels(contents)]
    for file, text in glossary.files(macros, labels).items():
        write(folder.stage / file, text)
