"""Running notebooks through papermill, side by side."""

import errno
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
import papermill
import psutil
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import DeadKernelError
from papermill.translators import PythonTranslator

from ..report.notebook_file import Notebook, assignments
from ..report.values import Values
from ..support.files import cache_folder, write
from . import launcher, needed_files

logging.getLogger("papermill").setLevel(logging.CRITICAL)  # failures are reported once, by us
FILES_EACH = 48  # open files to allow for each kernel's sockets and its run


class Failed(Exception):
    """A notebook did not run to its end."""


class Stopped(Exception):
    """The run was called off."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def kernel_slots() -> int:
    """A kernel for each core, or fewer if the limit on open files cannot be raised enough."""
    if sys.platform == "win32":
        return cores()
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = FILES_EACH * (cores() + 1)
    if 0 <= soft < wanted:
        allowed = wanted if hard < 0 else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        return max(1, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // FILES_EACH - 1)
    return cores()


class _Translator(PythonTranslator):  # type: ignore[misc]
    """Papermill's own would turn a tuple, or a dict's keys, into text."""

    @classmethod
    def translate(cls, value: Any) -> str:
        if isinstance(value, dict):
            pairs = (f"{cls.translate(key)}: {cls.translate(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, tuple):
            return f"({', '.join(map(cls.translate, value))}{',' if len(value) == 1 else ''})"
        if isinstance(value, set):
            return f"set({cls.translate(sorted(value, key=repr))})"
        return str(super().translate(value))


class _Started(LocalProvisioner):
    """Tells Jupyter's client about a kernel that is already running."""

    async def poll(self) -> int | None:
        with suppress(psutil.Error):
            if self.process.status() != psutil.STATUS_ZOMBIE:  # type: ignore[union-attr]
                return None
        return 1


class _Manager(AsyncKernelManager):
    """Keeps its client, to close its sockets afterwards."""

    last_client: Any = None

    def client(self, **options: Any) -> Any:
        self.last_client = super().client(**options)
        return self.last_client


class Kernels:
    """The kernels of one run, which can be stopped together from any thread."""

    def __init__(self, on_cell: Callable[[], object]):
        self.on_cell = on_cell
        self.stopped = threading.Event()
        self._processes: list[psutil.Process] = []

    def stop(self) -> None:
        self.stopped.set()
        for process in self._processes:
            _kill(process)

    def check(self) -> None:
        if self.stopped.is_set():
            raise Stopped from None

    def execute(self, notebook: Notebook, given: Values, stage: Path) -> dict[Path, str]:
        """Run a notebook, and write it to `stage`/notebooks whether or not it gets to its end.

        Returns the files that it needs, as `needed_files.needed` gives them.
        """
        self.check()
        started: list[Any] = []
        errors: list[Any] = []  # as the kernel gave them: papermill drops some, and garbles others
        home = f"{stage.resolve().as_posix()}/"
        names = {"SHUTBOX_OUT": str(stage.resolve()), "SHUTBOX_NOTEBOOK": notebook.name}
        names["SHUTBOX_CACHE"] = str(cache_folder())  # the kernel works in another folder
        with tempfile.TemporaryDirectory(prefix="shutbox-", ignore_cleanup_errors=True) as scratch:
            manager = _Manager(connection_file=os.path.join(scratch, "kernel.json"))
            if os.name == "posix" and len(scratch) < 80:  # no ports for two runs to race for
                manager.transport, manager.ip = "ipc", os.path.join(scratch, "k")
            manager.write_connection_file()
            opened, folder = Path(scratch, "opened"), str(notebook.path.parent)
            watch = "" if notebook.built_in else str(opened)  # a record finds those by name
            process = launcher.start(manager.connection_file, folder, watch, os.environ | names)
            self._processes.append(process)
            manager.provisioner = _Started()
            manager.provisioner.process = process  # type: ignore[assignment]
            try:
                self.check()
                papermill.execute_notebook(
                    _with_parameters(notebook.path, given, home),
                    None,
                    kernel_name="python3",
                    language="python",
                    progress_bar=False,
                    km=manager,
                    record_timing=False,
                    on_notebook_start=lambda notebook: started.append(notebook),
                    on_cell_executed=lambda **_: self.on_cell(),
                    on_cell_error=lambda execute_reply, **_: errors.append(
                        execute_reply["content"]
                    ),
                )
                _check_finished(started[0])
            except Exception as error:
                self.check()
                raise Failed(f"{notebook.name} failed: {_cause(error, errors)}") from None
            finally:
                _kill(process)
                if manager.last_client:
                    manager.last_client.stop_channels()
                ensure_event_loop().close()  # this thread's; the next notebook gets a new one
                if started:
                    text = nbformat.writes(_repeatable(started[0], home))
                    write(stage / "notebooks" / f"{notebook.name}.ipynb", text + "\n")
            return needed_files.needed(notebook.path, started[0], opened, stage)


def _kill(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        for each in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                each.kill()


def _with_parameters(path: Path, given: Values, home: str) -> Any:
    """A notebook with the given values after each cell tagged `parameters` that assigns them.

    Papermill would serve only the first such cell, and may keep the values of an earlier run.
    A file is given by its place under `home`.
    """
    given = {n: home + v.as_posix() if isinstance(v, Path) else v for n, v in given.items()}
    notebook, cells = nbformat.read(path, as_version=4), []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cells += [] if "injected-parameters" in tags else [cell]
        if "parameters" in tags and cell.cell_type == "code":
            assigned = assignments(cell.source)[0]
            if values := {name: value for name, value in given.items() if name in assigned}:
                cells.append(nbformat.v4.new_code_cell(_Translator.codify(values)))
                cells[-1].metadata["tags"] = ["injected-parameters"]
    notebook.cells = cells
    return nbformat.v4.upgrade(notebook)


def _check_finished(notebook: Any) -> None:
    """Papermill calls it a success when sys.exit(0) stops a notebook half-way."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if any(cell.metadata.papermill.status == "pending" for cell in code):
        raise Failed


def _cause(error: Exception, replies: list[Any]) -> str:
    if isinstance(error, DeadKernelError):
        return "its kernel died, perhaps for lack of memory"
    cause = f"{type(error).__name__}: {error}"
    if replies and isinstance(error, Failed | papermill.PapermillExecutionError):
        cell, kind, words = (
            replies[-1].get(part) for part in ("execution_count", "ename", "evalue")
        )
        cause = f"in cell {cell}, {kind}: {words}"
        if kind == "SystemExit":
            cause = f"cell {cell} called sys.exit({words}), so the notebook did not run to its end"
        if kind == "OSError" and words.startswith(f"[Errno {errno.ENOSPC}]"):
            cause = "the disk is full. Free some space, or choose another disk with --out"
    return " ".join(cause.split())[:500].rstrip(".")


def _repeatable(notebook: Any, home: str) -> Any:
    """Drop what differs from run to run: timings, paths, cell ids and how output was cut up."""
    notebook.metadata.pop("papermill", None)
    notebook.metadata.get("language_info", {}).pop("version", None)
    from nbconvert.preprocessors import CoalesceStreamsPreprocessor

    CoalesceStreamsPreprocessor().preprocess(notebook, {})  # type: ignore[no-untyped-call]
    for place, cell in enumerate(notebook.cells):
        for name in ("papermill", "execution"):
            cell.metadata.pop(name, None)
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.source = cell.source.replace(_Translator.translate(home)[1:-1], "")
        if not cell.metadata.get("tags"):
            cell.metadata.pop("tags", None)
        if "id" in cell:
            cell["id"] = f"cell-{place}"
    return notebook
