"""Where a notebook's files go, and clearing away those of an earlier pass."""

import json
from contextlib import suppress
from pathlib import Path

from ..support.files import write, write_json
from .notebook_file import BUILT_IN, HOME


class Outputs:
    """The files of one notebook, in `figures/NAME` and `data/NAME` of a folder."""

    def __init__(self, folder: Path, name: str):
        self.folder, self.name = folder, name

    def save(self, kind: str, file: str, content: str | bytes) -> None:
        write(self.folder / kind / self.name / file, content)

    def remove_stale(self) -> list[str]:
        """A run starts with an empty folder, so it has nothing to remove."""
        return []


class InteractiveOutputs(Outputs):
    """The same in `runs/interactive`, where a list says what was saved, and by which notebook.

    If `name` belongs to another notebook, as it does in a duplicate, that of the `file` is used.
    """

    def __init__(self, subfolder: str, name: str, file: Path | None):
        root = Path(".." if Path.cwd().resolve() == HOME else ".")
        super().__init__(root / "runs" / "interactive" / subfolder, name)
        owner = Path(self._listed()[0] or f"{name}.ipynb")
        if file and file != owner and (name in BUILT_IN or owner.is_file()):
            self.name = file.stem
        self._owner, self._earlier, self._saved = str(file or ""), self._listed()[1], set[str]()

    def save(self, kind: str, file: str, content: str | bytes) -> None:
        super().save(kind, file, content)
        self._saved.add(f"{kind}/{file}")
        self._write_list()

    def remove_stale(self) -> list[str]:
        """Remove what an earlier pass saved and this one did not. Returns the files' stems."""
        stale = [Path(file) for file in sorted(self._earlier - self._saved)]
        for file in stale:
            (self.folder / file.parent.name / self.name / file.name).unlink(missing_ok=True)
        self._earlier = set()
        self._write_list()
        return list(dict.fromkeys(file.stem for file in stale))

    @property
    def _list(self) -> Path:
        return self.folder / ".shutbox" / f"saved-{self.name}.json"

    def _listed(self) -> tuple[str, set[str]]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            listed = json.loads(self._list.read_bytes())
            return listed["notebook"], set(listed["files"])
        return "", set()

    def _write_list(self) -> None:
        files = sorted(self._earlier | self._saved)
        write_json(self._list, {"notebook": self._owner, "files": files})
