"""Where a notebook's files go."""

import json
from contextlib import suppress
from pathlib import Path

from ..support.files import write, write_json
from .notebook_file import BUILT_IN, HOME
from .values import Values


class Outputs:
    """The files of one notebook, in `figures/NAME` and `data/NAME` of a folder."""

    def __init__(self, folder: Path, name: str):
        self.folder, self.name = folder, name

    def save(self, kind: str, file: str, content: str | bytes) -> None:
        write(self.folder / kind / self.name / file, content)


class InteractiveOutputs(Outputs):
    """The same in `runs/interactive`, where a record says which notebook a name belongs to.

    If `name` is another's, as it is in a duplicate, that of the `file` is used.
    """

    def __init__(self, subfolder: str, name: str, file: Path | None):
        root = Path(".." if Path.cwd().resolve() == HOME else ".")
        super().__init__(root / "runs" / "interactive" / subfolder, name)
        owner = Path(_json(self._record).get("notebook") or f"{name}.ipynb")
        if file and file != owner and (name in BUILT_IN or owner.is_file()):
            self.name = file.stem
        self._owner = str(file or "")

    def save(self, kind: str, file: str, content: str | bytes) -> None:
        super().save(kind, file, content)
        write_json(self._record, {"notebook": self._owner})

    @property
    def _record(self) -> Path:
        return self.folder / ".shutbox" / f"saved-{self.name}.json"


def contents_of(home: Path, name: str) -> Values:
    """What a notebook reported, with its parameters and results; nothing if it made no report."""
    data = home / "data" / name
    return _json(data / "results.json") | _json(data / "contents.json")


def _json(path: Path) -> Values:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def macro_texts(contents: Values) -> list[tuple[str, str]]:
    """The name and the text of each macro of a notebook. Of two alike, the later keeps its name."""
    figures, results = contents["figures"].items(), contents.get("numbers", {})
    texts = [(f"{name} short caption", it["short"]) for name, it in figures if "short" in it]
    texts += [*contents.get("words", {}).items(), *((n, it["text"]) for n, it in results.items())]
    texts += [
        ("rules", contents["rules"]),
        *((n, it["text"]) for n, it in contents["headlines"].items()),
    ]
    return texts + [(f"{name} caption", it["caption"]) for name, it in figures]
