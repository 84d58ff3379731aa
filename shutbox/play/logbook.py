"""Adding a game to a log, in the layout that the file already has, without ever spoiling it."""

import csv
import io
import os
import tempfile
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from ..game.dice import Throw
from ..game.rules import Rules
from ..game.tiles import Move
from ..judge.luck import check_recorded, review
from ..logs.layout import layout_of
from ..logs.naming import Columns, read_columns
from ..logs.reading import blaming, read_log
from ..logs.rows import read_rows
from ..support.files import for_excel
from ..support.words import inert, summed

Turns = Sequence[tuple[Throw, Move]]


class Logbook:
    """Checks the file before the game, so that no game is played and then cannot be written."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        rules: Rules,
        player: str,
        columns: Columns = None,
        sheet: str | None = None,
    ):
        self.path, self.rules, self.sheet = Path(path).expanduser(), rules, sheet
        self.named = {} if columns is None else read_columns(columns)
        self.player, self.read = unicodedata.normalize("NFC", " ".join(player.split())), ""
        if not self.player:
            raise ValueError("The player needs a name.")
        if self.path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
            raise ValueError(
                f"A game can be added to a CSV or TSV file, not to {self.path.name}: rewriting a "
                "workbook could lose its charts and formats. Save the sheet as CSV."
            )
        if not os.access(self.path if self.path.exists() else self.path.parent, os.W_OK):
            raise ValueError(f"Cannot write to {self.path}. Check its folder and its permissions.")
        self._lines([((1,) * rules.dice.count, (1,))])

    def add(self, turns: Turns) -> None:
        """Append the whole game or, if that fails, none of it."""
        lines, new = self._lines(turns), not self.path.exists()
        length = 0 if new else self.path.stat().st_size
        try:
            with self.path.open("ab") as file:
                file.write(lines)
        except BaseException:
            with suppress(OSError):
                self.path.unlink() if new else os.truncate(self.path, length)
            raise

    def _lines(self, turns: Turns) -> bytes:
        """The bytes to append, once a copy with them has been seen to read as it should."""
        dice = [f"die_{number + 1}" for number in range(self.rules.dice.count)]
        roles, text = ["player", "game", *dice, "shut"], io.StringIO()
        saved = self.path.read_bytes() if self.path.exists() else b""
        places = {role: place for place, role in enumerate([*roles, "rules"])}
        separator, encoding = "\t" if self.path.suffix.lower() == ".tsv" else ",", "utf-8"
        rows: list[list[object]] = [[self.named.get(r) or r.replace("_", " ") for r in places]]
        width, ending, game, throws = len(places), "\n", 1, 0
        if saved:
            with blaming(self.path.name):
                layout = layout_of(self.path, self.named, self.sheet)
                if "count" in layout.roles:
                    raise ValueError(
                        "it has a column of counts, and a game cannot be added to a tally. Name a "
                        'new file or, if each row is one throw, add --columns "count: none".'
                    )
                if missing := [role for role in roles if role not in layout.roles]:
                    raise ValueError(
                        f"it has no column for {missing[0]}. Give it one with that header, or "
                        "name a new file."
                    )
                has_throws = bool(read_rows(layout).lines)
            places = layout.roles
            separator, encoding = layout.sheet.separator, layout.sheet.encoding
            width, rows = max(len(layout.heads), max(places.values()) + 1), []
            ending = "\r\n" if "\r\n".encode(encoding) in saved else "\n"
            text.write(ending * (not saved.endswith("\n".encode(encoding))))
            if has_throws:
                game, throws = self._so_far()
        for turn, (throw, move) in enumerate(turns):
            cells = {"player": inert(self.player), "game": game, "shut": summed(move)}
            cells |= dict(zip(dice, throw, strict=False)) | {"rules": "" if turn else self.rules}
            by_place = {place: cells.get(role, "") for role, place in places.items()}
            rows.append([by_place.get(place, "") for place in range(width)])
        csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
        try:
            lines = (text.getvalue() if saved else for_excel(text.getvalue())).encode(encoding)
        except UnicodeEncodeError:
            raise ValueError(f"{self.path.name} cannot hold this name. Save it as UTF-8.") from None
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, self.path.name)
            copy.write_bytes(saved + lines)
            if len(read_log(copy, self.named, self.sheet)) != throws + len(turns):
                raise ValueError(
                    f"{self.path.name} would not read as it should with this game at its end. "
                    "Remove any totals under its throws, or choose another name for the player."
                )
        return lines

    def _so_far(self) -> tuple[int, int]:
        """The number of the player's next game, and of the throws that the log holds."""
        log = read_log(self.path, self.named, self.sheet)
        check_recorded(self.rules, log)
        played = review(self.rules, log)  # one log, one set of rules
        self.read = log.attrs["read"]
        if not log.attrs["rules"] and (other := self._also_fits(log)):
            raise ValueError(
                f"{self.path.name} does not record its rules, and its games also fit these: "
                f"{other}. Name a new file or, if they were played by today's rules, add a column "
                f'headed rules with "{self.rules}" in its first row.'
            )
        own = played["game"][played["player"].str.casefold() == self.player.casefold()]
        return 1 + int(max(pd.to_numeric(own, errors="coerce").dropna(), default=0)), len(log)

    def _also_fits(self, log: pd.DataFrame) -> Rules | None:
        """The usual rules, or a smaller box, if the log could as well be of those."""
        top = max(9, *(int(tile) for move in log["shut"] for tile in move), 0)
        for tiles in None, [tile for tile in self.rules.tiles if tile <= top]:
            with suppress(ValueError):
                other = Rules() if tiles is None else self.rules.replace(tiles=tiles)
                if other != self.rules and len(review(other, log)):
                    return other
        return None
