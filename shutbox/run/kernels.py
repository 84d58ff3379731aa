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
from papermill.translators import PythonTranslator, papermill_translators

from ..report.declared import Notebook
from ..report.parameters import Values
from ..support.files import write
from . import companions, nursery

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
        kept = isinstance(value, tuple | set | dict)
        return repr(value) if kept else str(super().translate(value))


papermill_translators.register("python3", _Translator)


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

    def execute(self, notebook: Notebook, given: Values, stage: Path) -> list[Path]:
        """Run a notebook, and write it to `stage`/notebooks whether or not it gets to its end.

        Returns the files beside it that it needs.
        """
        self.check()
        started: list[Any] = []
        names = {"SHUTBOX_OUT": str(stage.resolve()), "SHUTBOX_NOTEBOOK": notebook.name}
        with tempfile.TemporaryDirectory(prefix="shutbox-", ignore_cleanup_errors=True) as scratch:
            manager = _Manager(connection_file=os.path.join(scratch, "kernel.json"))
            if os.name == "posix" and len(scratch) < 80:  # no ports for two runs to race for
                manager.transport, manager.ip = "ipc", os.path.join(scratch, "k")
            manager.write_connection_file()
            opened, folder = Path(scratch, "opened"), str(notebook.path.parent)
            watch = "" if notebook.built_in else str(opened)  # a record finds those by name
            process = nursery.start(manager.connection_file, folder, watch, os.environ | names)
            self._processes.append(process)
            manager.provisioner = _Started()
            manager.provisioner.process = process  # type: ignore[assignment]
            try:
                self.check()
                papermill.execute_notebook(
                    _without_injected(notebook.path),
                    None,
                    parameters=given,
                    kernel_name="python3",
                    language="python",
                    progress_bar=False,
                    km=manager,
                    record_timing=False,
                    on_notebook_start=lambda notebook: started.append(notebook),
                    on_cell_executed=lambda **_: self.on_cell(),
                )
            except Exception as error:
                self.check()
                raise Failed(f"{notebook.name} failed: {_cause(error)}") from None
            finally:
                _kill(process)
                if manager.last_client:
                    manager.last_client.stop_channels()
                ensure_event_loop().close()  # this thread's; the next notebook gets a new one
                if started:
                    text = nbformat.writes(_without_times(started[0]))
                    write(stage / "notebooks" / f"{notebook.name}.ipynb", text + "\n")
            return companions.needed(notebook.path, started[0], opened, stage)


def _kill(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        for each in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                each.kill()


def _without_injected(path: Path) -> Any:
    """An executed notebook has the parameters of its own run, which papermill may keep."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [
        c for c in notebook.cells if "injected-parameters" not in c.metadata.get("tags", [])
    ]
    return notebook


def _cause(error: Exception) -> str:
    if isinstance(error, DeadKernelError):
        return "its kernel died, perhaps for lack of memory"
    if isinstance(error, papermill.PapermillExecutionError):
        cause = f"in cell {error.exec_count}, {error.ename}: {error.evalue}"
        if error.evalue.startswith(f"[Errno {errno.ENOSPC}]"):
            cause = "the disk is full. Free some space, or choose another disk with --out"
    else:
        cause = f"{type(error).__name__}: {error}"
    return " ".join(cause.split())[:500].rstrip(".")


def _without_times(notebook: Any) -> Any:
    """Drop what differs from run to run: timings, paths, cell ids and how output was cut up."""
    notebook.metadata.pop("papermill", None)
    notebook.metadata.get("language_info", {}).pop("version", None)
    from nbconvert.preprocessors import CoalesceStreamsPreprocessor

    CoalesceStreamsPreprocessor().preprocess(notebook, {})  # type: ignore[no-untyped-call]
    for place, cell in enumerate(notebook.cells):
        for name in ("papermill", "execution"):
            cell.metadata.pop(name, None)
        if not cell.metadata.get("tags"):
            cell.metadata.pop("tags", None)
        if "id" in cell:
            cell["id"] = f"cell-{place}"
    return notebook
