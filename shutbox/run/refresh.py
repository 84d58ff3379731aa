"""`make refresh`: rewrite a checkout's notebooks, figures and data at the default parameters."""

import shutil
import sys
import tempfile
from pathlib import Path

from ..support.files import write
from . import catalogue
from .kernels import Failed
from .plan import Plan
from .runner import run
from .without_code import article


def refresh(checkout: Path) -> None:
    notebooks = catalogue.built_in()
    with tempfile.TemporaryDirectory() as temporary:
        fresh = Path(temporary)
        try:
            run(Plan(notebooks, catalogue.assign(notebooks, {})), fresh)
        except Failed as error:
            sys.exit(f"{error.__cause__}.")  # without where it is kept: that folder is temporary
        for path in fresh.glob("notebooks/*.ipynb"):
            shutil.copy(path, checkout / "notebooks")
            write(checkout / "notebooks" / "without_code" / f"{path.stem}.md", article(path))
        for folder in (*fresh.glob("figures/*"), *fresh.glob("data/*")):
            target = checkout / folder.relative_to(fresh)
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(folder, target)


if __name__ == "__main__":
    refresh(Path.cwd())
