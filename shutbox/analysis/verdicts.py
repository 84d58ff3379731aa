"""The answer to "bad luck, bad play or bad dice?", in words."""

from collections.abc import Collection
from math import isnan
from typing import Any

from ..game.rules import Rules
from ..support.words import counted, cut_short, fixed, listed, markdown, number
from .bias import finding, findings
from .luck import Examined, lacking_losses, standings, summary

NAMED = 40  # players who get a line of their own
BAD_PLAY = 0.1  # the share of perfect play's wins that a player's choices must cost


def answer(rules: Rules, mine: Examined) -> str:
    """In Markdown: any warnings, whose games they are and what went wrong, and then the details."""
    log, _, tests, reviewed = mine
    warned = [f"**Warning:** {markdown(doubt)}" for doubt in log.attrs.get("warnings", ())]
    whose = f"the games of {markdown(log.attrs['file'])}" if log.attrs else "these simulated games"
    dice, read = findings(log, tests), markdown(log.attrs.get("read", ""))
    if reviewed.empty:
        said = f"{markdown(log.attrs['file'])} has no moves, so only its dice are judged. {dice}"
        return "\n\n".join([*warned, said, read]).strip()
    players = standings(rules, reviewed)
    suspects = {
        "**bad luck** for": players.index[players["verdict"].isin(["very bad", "unusually bad"])],
        "**bad play** by": players.index[-players["skill"] > BAD_PLAY * players["expected"]],
    }
    found = [f"{cause} {_some(names)}" for cause, names in suspects.items() if len(names)]
    found += ["**bad dice**"] * any(finding(test) == "not fair" for test in tests.values())
    verdict = f"we find {listed(found)}" if found else "**nothing was out of the ordinary**"
    opening = f"In {whose}, {verdict}."
    if lacking_losses(reviewed):
        opening = f"These are {whose}. {summary(rules, reviewed)[1]}"
    elif not players["games"].any():
        opening = f"None of {whose} is finished, so only the dice are judged."
    lines = [f"- {_player(name, row)}" for name, row in players.head(NAMED).iterrows()]
    rest = f"{cut_short(NAMED, len(players), 'players')} {read}"
    return "\n\n".join([*warned, f"{opening} {dice}", "\n".join(lines), rest]).strip()


def _some(names: Collection[Any]) -> str:
    if len(names) > 3:
        return counted(len(names), "player")
    return f"the player{'s' * (len(names) > 1)} {listed(markdown(str(name)) for name in names)}"


def _player(name: Any, row: Any) -> str:
    who, cost = f"**{markdown(str(name))}**", -row["skill"]
    choices = f"choices that cost {number(cost, 1)} wins" if cost > 0 else "no mistakes"
    if isnan(cost):
        return f"{who} has finished no game."
    if isnan(row["luck"]):
        return f"{who} made {choices}, and has too many unfinished games for luck to be judged."
    luck = f"{'added' if row['luck'] > 0 else 'cost'} {fixed(abs(row['luck']), 1)} wins"
    return (
        f"{who} won {row['won']:,} of {counted(row['games'], 'game')}, where perfect play expects "
        f"{number(row['expected'], 1)}. Their luck {luck}, which is {row['verdict']} for so many "
        f"games, and they made {choices}."
    )
