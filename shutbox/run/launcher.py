"""Starting kernels, in this very Python.

Importing pandas, matplotlib and seaborn takes longer than most notebooks do. So on Linux one
process imports them, while the runner is still importing papermill, and each kernel is a fresh
fork of it. Elsewhere, where forking is not safe, each kernel imports them for itself.
"""

import atexit
import gc
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import psutil

FORKS = sys.platform == "linux"
_COMMAND = [sys.executable, "-P", "-m", __name__]
_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",  # a core for each notebook
    "OMP_NUM_THREADS": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
}
# These also build matplotlib's font cache, whose message would otherwise land in a notebook.
_PRELOADED = (
    "shutbox.report.notebook",
    "ipykernel.kernelapp",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_svg",
    "matplotlib.backends.backend_agg",
    "fontTools.subset",
    "ipykernel.debugger",
)
_lock = threading.Lock()
_launcher: "subprocess.Popen[str] | None" = None


@contextmanager
def head_start() -> Iterator[None]:
    """Around the runner's own slow imports, so that the kernels' go on beside them."""
    _launcher_process()
    with _uncollected():
        yield


@contextmanager
def _uncollected() -> Iterator[None]:
    """Modules are never garbage, and searching them for it is a fifth of the time to import."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _launcher_process() -> "subprocess.Popen[str] | None":
    """Start the imports, if they have not been started."""
    global _launcher
    if FORKS and (_launcher is None or _launcher.poll() is not None):
        _launcher = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _SETTINGS,
            text=True,
            start_new_session=True,
        )
        atexit.register(_end, _launcher)
    return _launcher if FORKS else None


def _end(launcher: "subprocess.Popen[str]") -> None:
    with suppress(OSError), launcher:
        if launcher.poll() is None:
            os.killpg(launcher.pid, signal.SIGKILL)


def start(connection: str, folder: str, opened: str, environment: dict[str, str]) -> psutil.Process:
    """A kernel that works in `folder`, and lists what it reads there in the file `opened`, if any.

    If this process is killed outright, its kernels end too.
    """
    with _lock:
        if (launcher := _launcher_process()) and launcher.stdin and launcher.stdout:
            with suppress(OSError, ValueError):
                request = json.dumps([connection, folder, opened, environment])
                print(request, file=launcher.stdin, flush=True)
                return psutil.Process(int(launcher.stdout.readline()))
        from jupyter_client.launcher import launch_kernel

        import_module("matplotlib.font_manager")
        quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = [*_COMMAND, connection, folder, opened]
        return psutil.Process(launch_kernel(command, env=environment | _SETTINGS, **quiet).pid)


def _serve() -> None:
    """Fork a kernel for each line of input, and answer with its process number."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    with _uncollected():
        for name in _PRELOADED:
            import_module(name)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        for line in sys.stdin:
            if child := os.fork():
                print(child, file=answers, flush=True)
                continue
            try:
                answers.close()
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                import_module("numpy.random").seed()
                *places, environment = json.loads(line)
                os.environ.update(environment)
                _be_kernel(*places)
            finally:
                os._exit(0)
    finally:
        os.killpg(0, signal.SIGKILL)  # the runner is gone


def _be_kernel(connection: str, folder: str, opened: str) -> None:
    from ipykernel.kernelapp import launch_new_instance

    os.chdir(folder)
    os.environ["SHUTBOX_KERNEL"] = str(os.getpid())
    # As in Jupyter, a module beside the notebook comes after Python's own and before the packages.
    sys.path.insert(next((i for i, p in enumerate(sys.path) if p.endswith("-packages")), 0), "")
    if opened:
        _list_opened(folder, os.open(opened, os.O_WRONLY | os.O_CREAT))
    if os.path.isfile("matplotlibrc"):
        import_module("matplotlib").rc_file("matplotlibrc")
    sys.argv[1:] = ["-f", connection, "--HistoryManager.hist_file=:memory:"]
    launch_new_instance()


def _list_opened(folder: str, listing: int) -> None:
    """List each file that is in the folder or has a relative name. One that is read, and not
    begun afresh, comes with its time of change."""

    def note(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(args[0], str | os.PathLike):
            with suppress(OSError, TypeError):
                path = os.path.abspath(args[0])
                if path.startswith(folder + os.sep) or not os.path.isabs(args[0]):
                    reads = not args[2] & (os.O_WRONLY | os.O_TRUNC) and os.path.exists(path)
                    changed = os.stat(path).st_mtime_ns if reads else None
                    os.write(listing, f"{json.dumps([path, changed])}\n".encode())

    sys.addaudithook(note)


if __name__ == "__main__":
    if sys.argv[1:]:
        _be_kernel(*sys.argv[1:])
    else:
        _serve()
