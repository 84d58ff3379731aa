"""Reading text however it was saved, and writing files so that nobody sees half of one."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path


def decode(data: bytes) -> tuple[str, str]:
    """The text in a file's bytes, and its encoding."""
    from bs4 import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def for_excel(csv: str) -> str:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte order mark."""
    return csv if csv.isascii() else f"\ufeff{csv}"


def write(path: Path, content: str | bytes) -> None:
    """Write aside, then rename."""
    aside = path.with_name(f".{path.name}.{os.getpid()}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        aside.write_bytes(content.encode() if isinstance(content, str) else content)
        aside.replace(path)
    except OSError as error:
        aside.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def numbered(path: Path) -> Iterator[Path]:
    """This path, and then NAME_2, NAME_3 and so on."""
    return chain([path], (path.with_name(f"{path.name}_{n}") for n in count(2)))


def as_json(content: object) -> str:
    return json.dumps(content, indent=1, ensure_ascii=False, default=str) + "\n"


def write_json(path: Path, content: object) -> None:
    write(path, as_json(content))


def cache_folder() -> Path:
    """Where results and fonts are kept to save time. It may be deleted at any moment."""
    from platformdirs import user_cache_dir

    folder = os.environ.get("SHUTBOX_CACHE") or user_cache_dir("shutbox")
    return Path(folder).expanduser().absolute()


def read_cached(path: Path) -> bytes | None:
    """What `write_cached` put in a file; None if the file is missing or has changed since."""
    with suppress(OSError):
        sealed = path.read_bytes()
        if sealed == _sealed(path, content := sealed[:-32]):
            return content
    return None


def write_cached(path: Path, content: bytes) -> None:
    with suppress(OSError):  # a cache that cannot be written only costs time
        write(path, _sealed(path, content))


def _sealed(path: Path, content: bytes) -> bytes:
    return content + hashlib.sha256(path.name.encode() + content).digest()
