"""Running notebooks through papermill, each on an ordinary kernel of this Python."""

import errno
import logging
import os
import subprocess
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
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import DeadKernelError
from papermill.translators import PythonTranslator

from ..parameters.notebooks import REPORT, REPORTS, Notebook, assignments
from ..parameters.values import Values
from ..support.files import cache_folder, write

logging.getLogger("papermill").setLevel(logging.CRITICAL)  # failures are reported once, by us
_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",  # a core for each notebook
    "OMP_NUM_THREADS": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "SHUTBOX_QUIET": "1",  # the run has a progress bar of its own
}
_LAUNCH = [sys.executable, "-m", "shutbox.run.launch", "-f", "{connection_file}"]


class Failed(Exception):
    """A notebook did not run to its end."""


class Stopped(Exception):
    """The run was called off."""


class Kernels:
    """The kernels of one run, which can be stopped together from any thread."""

    def __init__(self, on_cell: Callable[[], object]):
        self.on_cell = on_cell
        self._stopped = threading.Event()
        self._processes: list[psutil.Process] = []

    def stop(self) -> None:
        self._stopped.set()
        for process in self._processes:
            with suppress(psutil.Error):
                for each in *process.children(recursive=True), process:
                    each.kill()

    def check(self) -> None:
        if self._stopped.is_set():
            raise Stopped from None

    def execute(self, notebook: Notebook, values: Values, stage: Path) -> None:
        """Run a notebook in its own folder. It goes to `stage`/notebooks even if it fails."""
        self.check()
        started: list[Any] = []
        errors: list[Any] = []  # as the kernel gave them: papermill drops some, and garbles others
        home = f"{stage.resolve().as_posix()}/"
        settings = {"SHUTBOX_OUT": home, "SHUTBOX_NOTEBOOK": str(notebook.path)}
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        printed = Path(scratch.name, "stderr")
        try:
            papermill.execute_notebook(
                _with_parameters(notebook.path, values, home),
                None,
                kernel_name="python3",
                language="python",
                kernel_manager_class=self._manager(printed, settings),
                resources={"metadata": {"path": str(notebook.path.parent)}},
                shutdown_kernel="immediate",
                progress_bar=False,
                record_timing=False,
                on_notebook_start=lambda notebook: started.append(notebook),
                on_cell_executed=lambda **_: self.on_cell(),
                on_cell_error=lambda execute_reply, **_: errors.append(execute_reply),
            )
            _check_finished(started[0])
        except Exception as error:
            self.check()
            said = [] if started or not printed.exists() else printed.read_bytes().splitlines()
            raise Failed(f"{notebook.name} failed: {_cause(error, errors, said)}") from None
        finally:
            scratch.cleanup()
            ensure_event_loop().close()  # this thread's; the next notebook gets a new one
            if started:
                text = nbformat.writes(_repeatable(started[0], home))
                write(stage / "notebooks" / f"{notebook.name}.ipynb", text + "\n")

    def _manager(self, printed: Path, own: dict[str, str]) -> type[AsyncKernelManager]:
        """Its kernel has these `own` settings, and keeps its errors and sockets by `printed`."""
        kernels, settings = self, _SETTINGS | own | {"SHUTBOX_CACHE": str(cache_folder())}

        class ThisPython(AsyncKernelManager):
            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])  # none registered
                self.kernel_spec.argv = _LAUNCH  # type: ignore[union-attr]
                # Sockets leave no ports for two runs to race for, but their paths must be short.
                if os.name == "posix" and len(bytes(printed.parent)) < 80:
                    self.transport, self.ip = "ipc", str(printed.with_name("k"))
                with printed.open("wb") as stderr:
                    output = {"stdout": subprocess.DEVNULL, "stderr": stderr}
                    await super().start_kernel(env=os.environ | settings, **output, **options)
                kernels._processes.append(psutil.Process(self.provisioner.pid))  # type: ignore[union-attr]
                if kernels._stopped.is_set():
                    kernels.stop()

        return ThisPython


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


def _with_parameters(path: Path, values: Values, home: str) -> Any:
    """A notebook with the values after each cell tagged `parameters` that assigns them.

    Papermill would serve only the first such cell, and may keep the values of an earlier run.
    A file is given by its place under `home`.
    """
    values = {n: home + v.as_posix() if isinstance(v, Path) else v for n, v in values.items()}
    notebook, cells = nbformat.read(path, as_version=4), []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cells += [] if "injected-parameters" in tags else [cell]
        if "parameters" in tags and cell.cell_type == "code":
            assigned = assignments(cell.source)[0]
            if its := {name: value for name, value in values.items() if name in assigned}:
                cells.append(nbformat.v4.new_code_cell(_Translator.codify(its)))
                cells[-1].metadata["tags"] = ["injected-parameters"]
    notebook.cells = cells
    return nbformat.v4.upgrade(notebook)


def _check_finished(notebook: Any) -> None:
    """Papermill calls it a success when sys.exit(0) stops a notebook half-way."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if any(cell.metadata.papermill.status == "pending" for cell in code):
        raise Failed


def _cause(error: Exception, replies: list[Any], before_starting: list[bytes]) -> str:
    if lines := [line for line in before_starting if line.strip()]:
        return f"its kernel could not start: {lines[-1].decode(errors='replace')[:500].rstrip('.')}"
    if isinstance(error, DeadKernelError):
        return "its kernel died, perhaps for lack of memory"
    cause = f"{type(error).__name__}: {error}"
    if replies and isinstance(error, Failed | papermill.PapermillExecutionError):
        reply = replies[-1]["content"]
        cell, kind, words = (reply.get(part) for part in ("execution_count", "ename", "evalue"))
        cause = f"in cell {cell}, {kind}: {words}"
        if kind == "SystemExit":
            cause = f"cell {cell} called sys.exit({words}), so the notebook did not run to its end"
        if kind == "OSError" and words.startswith(f"[Errno {errno.ENOSPC}]"):
            cause = "the disk is full. Free some space, or choose another disk with --out"
    return " ".join(cause.split())[:500].rstrip(".")


def _list_reports(notebook: Any) -> None:
    """Each report gives its name in an empty output. Move the names to the notebook's metadata."""
    names = []
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if name := output.get("metadata", {}).get(REPORT):
                names.append(name)
                cell.outputs.remove(output)
    notebook.metadata[REPORTS] = list(dict.fromkeys(names))


def _repeatable(notebook: Any, home: str) -> Any:
    """Drop what differs from run to run: timings, paths, cell ids and how output was cut up."""
    notebook.metadata.pop("papermill", None)
    notebook.metadata.get("language_info", {}).pop("version", None)
    from nbconvert.preprocessors import CoalesceStreamsPreprocessor

    _list_reports(notebook)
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
