"""The `columns` that a user names: read from what was typed and checked."""

import re
from collections.abc import Mapping

from ..support import limits
from ..support.checks import quote

Named = dict[str, str | None]  # a header for each role; None for "there is no such column"
Columns = Mapping[str, str | None] | str | None

ROLE = r"die[ _-]?[1-9]\d?|total|throw|player|game|shut"


def read_columns(columns: object) -> Named:
    """A mapping from roles to headers, or text such as "die_1: Red, die_2: White", checked."""
    example = '"die_1: Red, die_2: White, player: Pupil"'
    if isinstance(columns, str):
        parts = re.split(rf"(?i)(?:^|[,;\s])[\s'\"]*({ROLE})['\"]?\s*[:=]", columns.strip(" {}"))
        pairs = [(r, h.strip(" ,;'\"")) for r, h in zip(parts[1::2], parts[2::2], strict=True)]
        if parts[0].strip() or not pairs:
            raise ValueError(f"Write columns like {example}, not {quote(columns)}.")
    elif isinstance(columns, Mapping):
        pairs = list(columns.items())
    else:
        raise ValueError(f"columns must map roles to headers, as in {example}.")
    named: Named = {}
    for given, head in pairs:
        if not re.fullmatch(ROLE, role := str(given).strip().lower()):
            raise ValueError(
                f"columns has no role {quote(given)}. Choose from die_1, die_2, ..., total, "
                "throw, player, game and shut."
            )
        if (role := re.sub(r"^die\D?", "die_", role)) in named:
            raise ValueError(f"columns names {role} twice. Keep one.")
        named[role] = None if head is None or str(head).lower() == "none" else str(head)
    dice = {role for role, head in named.items() if role.startswith("die_") and head}
    if dice != {f"die_{n + 1}" for n in range(len(dice))} or len(dice) > limits.DICE:
        raise ValueError(f"Number the dice in columns from die_1 up, with no gap: {example}.")
    if bool(dice) + bool(named.get("total")) + bool(named.get("throw")) > 1:
        raise ValueError("columns may name the dice, or total, or throw. Keep one of the three.")
    return named
