"""A committed notebook as an article in Markdown, with no code and no word about it."""

import re
from itertools import pairwise
from pathlib import Path

import nbformat
from nbconvert import MarkdownExporter

from ..support.words import markdown


def article(path: Path) -> str:
    """For a file in notebooks/without_code, from where it links to the committed figures."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        for picture, caption in pairwise(cell.get("outputs", [])):
            if name := caption.get("metadata", {}).get("shutbox", {}).get("figure"):
                title = markdown(picture.data["text/plain"])
                link = f"![{title}](../../figures/{path.stem}/{name}.png)"
                picture.data = {"text/markdown": link}
    notebook.cells = [c for c in notebook.cells if "on-code" not in c.metadata.get("tags", [])]
    exporter = MarkdownExporter(exclude_input=True)  # type: ignore[no-untyped-call]
    text = re.sub(r"(\]\(\w+)\.ipynb", r"\1.md", exporter.from_notebook_node(notebook)[0])
    text = re.sub(r"\n\s*\n", "\n\n", text).strip()
    return f"{text}\n\n---\n\n[The full edition](../{path.name}) shows all the working.\n"
