"""The answer to "bad luck, bad play or bad dice?", in words."""

from math import isnan
from typing import Any

import pandas as pd

from ..support.results import steady
from ..support.words import counted, cut_short, fixed, listed, markdown
from .bias import finding, findings
from .luck import ENOUGH_GAMES, LOSSES, TOO_EARLY, Examined, lacking_losses, standings, summary

FAMILY, NAMED = 8, 40  # players who get a line in the answer, and below it
BAD_PLAY = 0.1  # the share of perfect play's wins that a player's choices must cost


def answer(mine: Examined) -> str:
    """In Markdown: what went wrong, a line on each player of a family, and what was read."""
    log, best, tests, reviewed = mine
    whose = f"the games of {markdown(log.attrs['file']) if log.attrs else 'our simulated players'}"
    dice, read = findings(log, tests), markdown(log.attrs.get("read", ""))
    if reviewed.empty:
        said = f"{markdown(log.attrs['file'])} has no moves, so only its dice are judged. {dice}"
        return f"{said}\n\n{read}"
    players = standings(best, reviewed)
    unlucky, careless = players["verdict"].isin(["very bad", "unusually bad"]), _careless(players)
    found = []
    if unlucky.any():
        found.append(f"**bad luck** for {_some(players.index[unlucky])}")
    if careless.any():
        found.append(f"**bad play** by {_some(players.index[careless])}")
    if "not fair" in map(finding, tests.values()):
        found.append("**bad dice**")
    early = "**it is too early to tell** luck from skill, since nobody has finished"
    if lacking_losses(reviewed):
        opening = f"These are {whose}. {_without_losses(summary(best, reviewed))}"
    elif found:
        opening = f"In {whose}, we find {listed(found)}."
    elif players["games"].max() < ENOUGH_GAMES:
        opening = f"In {whose}, {early} {ENOUGH_GAMES} games."
    else:
        opening = f"In {whose}, **neither bad luck nor bad play stands out**."
    family = _lines(players) if len(players) <= FAMILY else ""
    return "\n\n".join(filter(None, [f"{opening} {dice}".strip(), family, read]))


def other_players(mine: Examined) -> str:
    """In Markdown: a line for each player, if there are too many for the `answer`."""
    players = standings(mine.best, mine.reviewed) if len(mine.reviewed) else pd.DataFrame()
    more = cut_short(NAMED, len(players), "players")
    return f"{_lines(players[:NAMED])}\n\n{more}".strip() if len(players) > FAMILY else ""


def _without_losses(total: "pd.Series[float]") -> str:
    return (
        f"**The losses seem to be missing**: {total.unfinished:,.0f} of the "
        f"{total.games + total.unfinished:,.0f} games stop before their end. {LOSSES} Until "
        "then there is no verdict on the players' luck as a whole, and the test of the dice "
        "lacks those throws too. The moves that were made can still be judged: the players' "
        f"choices made a difference of **{fixed(total.skill, 1, '+')}** wins."
    )


def _careless(players: pd.DataFrame) -> "pd.Series[bool]":
    return (-players["skill"] > BAD_PLAY * players["expected"]) & (players["verdict"] != TOO_EARLY)


def _some(names: "pd.Index[Any]") -> str:
    if len(names) > 3:
        return counted(len(names), "player")
    who = "the players" if len(names) > 1 else "the player"
    return f"{who} {listed(markdown(str(name)) for name in names)}"


def _lines(players: pd.DataFrame) -> str:
    return "\n".join(f"- **{markdown(str(n))}** {_player(row)}" for n, row in players.iterrows())


def _player(row: Any) -> str:
    """A few words on one player. Mistakes are counted in wins, once they come to a tenth of one."""
    if isnan(cost := -row["skill"]):
        return "has finished no game."
    choices = "made no mistakes" if cost <= 0 else "made only small mistakes"
    if steady(cost) >= 0.1:
        choices = f"made mistakes that cost about {fixed(cost, 1)} wins"
    elif steady(cost) > BAD_PLAY * row["expected"]:
        choices = "made some costly choices"
    if isnan(row["luck"]):
        return f"{choices}, and has too many unfinished games for luck to be judged."
    won = f"won {row['won']:,} of {counted(row['games'], 'game')}, and {choices}."
    if row["verdict"] == TOO_EARLY:
        return f"{won} It is too early to tell about luck."
    expected = fixed(row["expected"], 1)
    return f"{won} Perfect play averages {expected}, and their luck was {row['verdict']}."
