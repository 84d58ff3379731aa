"""A live kernel that, like JupyterLab's Run All, goes on after an error."""

import os
import sys

import pytest
from jupyter_client import KernelManager
from reader import Reader


class Lab:
    """A notebook in a folder, with a kernel of its own."""

    def __init__(self, folder, name, file="", **environment):
        self.folder, self.cells = folder, Reader(name).cells
        self.manager = KernelManager()
        self.manager.kernel_spec.argv[0] = sys.executable
        environment = os.environ | environment | {"JPY_SESSION_NAME": str(file)}
        self.manager.start_kernel(cwd=folder, env=environment)
        self.client = self.manager.blocking_client()
        self.client.start_channels()
        self.client.wait_for_ready(120)

    def run(self, *cells):
        """Returns the errors as they are shown, and the prose."""
        shown = []
        for cell in cells:
            self.client.execute_interactive(
                cell, stop_on_error=False, timeout=300, output_hook=shown.append
            )
        contents = [message["content"] for message in shown]
        errors = ["\n".join(content["traceback"]) for content in contents if "traceback" in content]
        return errors, " ".join(c.get("data", {}).get("text/markdown", "") for c in contents)

    def run_all(self, parameters, own="pass"):
        """With a cell of one's own after the set-up."""
        first = f"{self.cells[0]}\nformats, games = 'svg', 50\n{parameters}"
        return self.run(first, self.cells[1], own, *self.cells[2:])

    def close(self):
        if self.manager.has_kernel:
            self.client.stop_channels()
            self.manager.shutdown_kernel(now=True)

    @property
    def saved(self):
        return {p: p.read_bytes() for p in self.folder.glob("runs/*/*/*/*/*")}


@pytest.fixture
def lab(tmp_path):
    started = []

    def start(name, file="", folder=tmp_path, **environment):
        started.append(Lab(folder, name, file, **environment))
        return started[-1]

    yield start
    for each in started:
        each.close()
