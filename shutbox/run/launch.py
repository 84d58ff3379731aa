"""The start of a run's kernel: an ordinary ipykernel that knows its notebook and where to save.

Both come in the environment, since Jupyter would expand any {braces} in an argument. They are taken
out of it again, so that a kernel which this one starts does not save into the run.
"""

import gc
import os
import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the notebook's folder, which IPython puts back once it has started
    # Searching for garbage among modules that are being imported takes a fifth of a kernel's start.
    gc.set_threshold(100_000)

    from ipykernel.kernelapp import IPKernelApp

    app = IPKernelApp.instance()
    app.config.Shutbox.out = os.environ.pop("SHUTBOX_OUT")
    app.config.Shutbox.notebook = os.environ.pop("SHUTBOX_NOTEBOOK")
    app.initialize()
    app.start()
