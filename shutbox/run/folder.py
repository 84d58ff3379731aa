"""An output folder that may also hold the user's files, and whose results are never half there.

`.shutbox/manifest.json` lists each file that shutbox wrote, with its checksum; no other file is
ever replaced or deleted. New results are written to `.shutbox/stage`. Only when all are there is
a journal written and the files renamed into place; the next run completes an unfinished journal.
If a file cannot be replaced, the renames so far are undone.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, permutations
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from ..parameters.values import FORMAT
from ..support.files import write_json

KINDS = {"run.json": "run", "sweep.csv": "sweep"}  # the file that marks each kind of folder


class Folder:
    def __init__(self, path: Path, tell: Callable[[str], object]):
        self.path, self.tell = path, tell
        self.stage = path / ".shutbox" / "stage"
        self.waiting = path / ".shutbox" / "waiting"  # a stage that is to be published later
        self._manifest = path / ".shutbox" / "manifest.json"
        self._journal = path / ".shutbox" / "journal.json"

    @property
    def written(self) -> dict[str, str]:
        """The files that shutbox wrote, with their checksums."""
        return _read_listing(self._manifest)

    def _respelled(self, files: dict[str, str], names: Iterable[str]) -> dict[str, str]:
        """Where case is ignored, list games.csv as Games.csv if that is among the new `names`."""
        alike = {name.casefold(): name for name in names}
        for old, new in [(old, alike.get(old.casefold(), old)) for old in files]:
            with suppress(OSError):
                if os.path.samestat((self.path / old).lstat(), (self.path / new).lstat()):
                    files[new] = files.pop(old)
        return files

    def check_free(self, names: Collection[str]) -> None:
        """Raise if a file of the user's is in the way of one of these."""
        ours = self._respelled(self.written | _read_listing(self._journal), names)
        for old, new in permutations(KINDS):
            if old in ours and new in names:
                raise ValueError(
                    f"{self.path} holds a {KINDS[old]}, which a {KINDS[new]} would replace. "
                    "Choose another folder with --out."
                )
        for name in names:
            target = self.path / name
            blockers = [parent for parent in target.parents if parent.is_file()]
            if target.is_dir() or (name not in ours and (target.exists() or target.is_symlink())):
                blockers.append(target)
            if blockers:
                raise ValueError(
                    f"{blockers[0]} is in the way, and shutbox did not write it. "
                    "Move it, or choose another folder with --out."
                )

    @contextmanager
    def claimed(self, check_stopped: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Hold the folder for one run, waiting for any other, with an empty stage to write to."""
        self.stage.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.stage.parent / "lock")
        for attempt in count():
            with suppress(Timeout):
                lock.acquire(timeout=0.3)
                break
            if not attempt:
                self.tell(f"Waiting for another run that is writing to {self.path}")
            check_stopped()
        try:
            self._complete()
            shutil.rmtree(self.stage, ignore_errors=True)
            self.stage.mkdir(exist_ok=True)
            yield
        finally:
            if not self._journal.exists():
                shutil.rmtree(self.stage, ignore_errors=True)
            lock.release()

    def _staged(self) -> list[str]:
        """The staged files, once it is known that each has a place to go to."""
        files = sorted(path for path in self.stage.rglob("*") if path.is_file())
        self.check_free(names := [path.relative_to(self.stage).as_posix() for path in files])
        return names

    def check_replaceable(self) -> None:
        """Raise now if `publish` would, by moving each file that it replaces away and back."""
        self._staged()
        for path in (self.path / name for name in self.written):
            if path.is_file():
                with ExitStack() as undo:
                    _move(path, path.with_name(f".{path.name}.{os.getpid()}"), undo, path)

    def set_aside(self) -> None:
        """Let the staged files wait, so that the folder need not be held meanwhile."""
        self._staged()
        shutil.rmtree(self.waiting, ignore_errors=True)
        self.stage.rename(self.waiting)

    def take_up(self) -> None:
        """Stage the files that were set aside."""
        self.stage.rmdir()
        self.waiting.rename(self.stage)

    def publish(self, keep: Callable[[str], bool] = lambda name: False) -> None:
        """Put the staged files in place, and remove earlier ones unless `keep` says otherwise."""
        staged = {name: _checksum(self.stage / name) for name in self._staged()}
        kept = {name: checksum for name, checksum in self.written.items() if keep(name)}
        listing = dict(sorted((self._respelled(kept, staged) | staged).items()))
        write_json(self._journal, {"format": FORMAT, "files": listing})
        try:
            self._complete()
        except OSError:
            self._journal.unlink()
            raise

    def _complete(self) -> None:
        if not self._journal.exists():
            return
        old = self._respelled(self.written, new := _read_listing(self._journal))
        going = [name for name in old if name not in new]
        coming = [name for name in new if (self.stage / name).exists()]
        there = {name: self.path / name for name in going + coming if (self.path / name).is_file()}
        # The slow part comes first, so that the renames follow closely.
        edited = [n for n, path in there.items() if _checksum(path) not in (old.get(n), new.get(n))]
        asides = {name: _aside(there[name]) for name in edited}
        with ExitStack() as undo:
            for place, name in enumerate(coming + going):
                path = self.path / name
                if name in there:
                    _move(path, asides.get(name, self.stage / f".{place}.old"), undo, path)
                if name in new:
                    _move(self.stage / name, path, undo, path)
            undo.pop_all()
        self._journal.replace(self._manifest)
        for name in going:
            with suppress(OSError):
                for parent in PurePosixPath(name).parents[:-1]:
                    (self.path / parent).rmdir()
        for name, aside in asides.items():
            changed = f"{self.path / name} was changed after shutbox wrote it."
            self.tell(f"{changed} That version is now {aside.name}.")


def _move(source: Path, target: Path, undo: ExitStack, blamed: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(source, target)
    except PermissionError as error:
        cure = "it cannot be replaced. If another program has it open, close it and run again"
        raise PermissionError(error.errno, cure, str(blamed)) from None
    undo.callback(os.replace, target, source)


def _aside(path: Path) -> Path:
    names = (path.with_suffix(f".edited{n or ''}{path.suffix}") for n in count())
    return next(name for name in names if not name.exists())


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _read_listing(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    try:
        listing = json.loads(path.read_bytes())
        files: dict[str, str] = dict(listing["files"])
        inside = all(not Path(name).anchor and ".." not in Path(name).parts for name in files)
        if listing["format"] == FORMAT and inside:
            return files
    except (ValueError, KeyError, TypeError):
        pass
    raise ValueError(
        f"{path} is damaged or from a newer shutbox, so it is not known which files may be "
        "replaced. Choose another folder with --out."
    )
