"""The files beside a notebook that it needs: its modules, its data and its pictures.

A run keeps copies of them beside the executed notebook, so that it repeats from its record. People
publish run folders, so nothing private is copied, and every file is named, copied or not.
"""

import json
import os
import stat
import sys
from collections.abc import Iterator
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from ..support.files import write
from .folder import Folder

LARGEST = 50_000_000  # bytes of one file


def needed(path: Path, executed: Any, opened: Path, stage: Path) -> dict[Path, str]:
    """What a notebook's kernel read and its prose shows, each with any reason not to copy it.

    `opened` is the kernel's list: each file, and its time of change if it was opened for reading.
    """
    first: dict[Path, int | None] = {}
    for line in opened.read_text().splitlines() if opened.exists() else ():
        name, changed = json.loads(line)
        if Path(name).parent.name == "__pycache__" and name.endswith(".pyc"):
            name, changed = source_from_cache(name), 0
        first.setdefault(Path(name), changed)
    for link in _pictures(executed):
        first.setdefault(Path(os.path.abspath(path.parent / link)), 0)
    installed = [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1], stage]
    others = [other.resolve() for other in installed if not path.is_relative_to(other.resolve())]
    return {
        file: _reason(file, path.parent, changed)
        for file, changed in first.items()
        if changed is not None and file != path and file.is_file()
        if not any(map(file.is_relative_to, others))
    }


def _pictures(notebook: Any) -> Iterator[str]:
    import mistune
    from bs4 import BeautifulSoup

    for cell in notebook.cells:
        if cell.cell_type == "markdown" and ("![" in cell.source or "<img" in cell.source.lower()):
            for picture in BeautifulSoup(str(mistune.html(cell.source)), "html.parser")("img"):
                if not urlsplit(link := str(picture.get("src", ""))).scheme:
                    yield unquote(link)


def _reason(file: Path, home: Path, changed: int | None) -> str:
    """A link is judged by its own name and by where it leads."""
    real = file.resolve()
    if not (file.is_relative_to(home) and real.is_relative_to(home)):
        return "it lies outside the notebook's folder"
    inside = real.relative_to(home)
    if any(part.startswith(".") for part in (*file.relative_to(home).parts, *inside.parts)):
        return "it is hidden"
    folders = [home / parent for parent in inside.parents[:-1]]
    if not real.stat().st_mode & stat.S_IROTH or not all(
        folder.stat().st_mode & stat.S_IXOTH for folder in folders
    ):
        return "it is closed to other users"
    if changed and changed != real.stat().st_mtime_ns:
        return "the notebook changed it after reading it"
    return f"it is over {LARGEST // 10**6} MB" if real.stat().st_size > LARGEST else ""


def bring(files: dict[Path, str], notebook: Path, folder: Folder, run: list[str]) -> None:
    """Stage the `needed` files of a notebook, and name each. `run` names the run's notebooks."""
    for file, reason in files.items():
        name = Path(os.path.relpath(file, notebook.parent)).as_posix()
        place = folder.stage / "notebooks" / name
        if reason:
            folder.tell(f"Did not copy {name}, which {notebook.stem} needs to repeat: {reason}.")
        elif name not in [f"{executed}.ipynb" for executed in run]:
            if place.exists() and place.read_bytes() != file.read_bytes():
                raise ValueError(f"Two notebooks need different files named {name}. Rename one.")
            copy(file, place)
            folder.tell(f"Copied {name} into the run, as notebooks/{name}")


def copy(file: Path, place: Path) -> None:
    """The copy is no more open to others than the file is."""
    write(place, file.read_bytes())
    place.chmod(place.stat().st_mode & (file.stat().st_mode | stat.S_IRWXU))
