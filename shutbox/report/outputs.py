"""What a notebook has saved, read back."""

import json
from contextlib import suppress
from pathlib import Path

from ..parameters.notebooks import load
from ..parameters.values import Values

ANOTHER_NAME = 'Give one of them another name in its set-up, as in Report("my_copy", globals())'


def contents_of(home: Path, name: str) -> Values:
    """What a notebook reported, with its parameters and results; nothing if it made no report."""
    data = home / "data" / name
    return _json(data / "results.json") | _json(data / "contents.json")


def reported(executed: Path) -> Values:
    """The same for an executed notebook in a run folder, with the `name` that it saved under."""
    name = load(executed).saved_as
    contents = contents_of(executed.parents[1], name)
    return contents and contents | {"name": name}


def _json(path: Path) -> Values:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def macro_texts(contents: Values) -> list[tuple[str, str]]:
    """The name and the text of each macro of a notebook. Of two alike, the later keeps its name."""
    figures, results = contents["figures"].items(), contents.get("numbers", {})
    texts = [(f"{name} short caption", it["short"]) for name, it in figures if "short" in it]
    texts += [*contents.get("words", {}).items(), *((n, it["text"]) for n, it in results.items())]
    texts += [("rules", contents["rules"])] if contents["rules"] else []
    for name, it in contents["headlines"].items():
        texts += [(f"{name} how often", it["how_often"])] if "how_often" in it else []
        texts += [(name, it["text"])]
    return texts + [(f"{name} caption", it["caption"]) for name, it in figures]


def table_labels(contents: Values, folder: str = "") -> list[tuple[str, str]]:
    """The file and the LaTeX label of each table of a `reported` notebook, in this run folder."""
    data, tables = Path(folder, "data", contents["name"]).as_posix(), contents["tables"].items()
    return [(f"{data}/{name}.tex", it["label"]) for name, it in tables if "label" in it]
