"""The exceptions to a strategy that are most worth learning."""

import numpy as np
import pandas as pd

from ..game.labels import offer_labels
from ..game.rules import Rules
from ..game.table import Table
from ..solvers.graph import Graph
from ..solvers.policy import first_least
from ..solvers.strategies import Strategy, as_policy
from ..support.checks import whole
from ..support.results import TIE, Array
from ..support.words import choice


def exceptions(rules: Rules, strategy: Strategy, most: int = 20) -> pd.DataFrame:
    """A table of the `most` valuable single changes to a `strategy` under `rules`, each the one
    that adds most to its win chance at that point.

    A game meets a board at most once, so one change gains exactly the chance of facing that
    decision times the difference in value. `usual` and `better` are moves or, where `throw` is
    None, numbers of dice. `win_probability` is with this and all earlier exceptions.
    """
    most = whole("most", most)
    table = Table(rules)
    graph = Graph(table, "The search for exceptions")
    policy = as_policy(table, strategy)
    if policy.random:
        raise ValueError("Random play has no usual move to make exceptions to. Name a fixed rule.")
    offers, boards = range(len(table.offers)), graph.boards
    chosen = np.array([graph.nodes(policy.options(boards, offer))[0] for offer in offers])
    dice = policy.dice(boards)

    found, labels = [], offer_labels(table)
    for _ in range(most):
        values, reach = _values_and_reach(graph, chosen, dice)
        move_gains = np.array([values[after].max(axis=0) for after in graph.after]) - values[chosen]
        by_dice = np.where(graph.allowed, table.chances @ values[chosen], 0.0)
        dice_gains = by_dice.max(axis=0) - values[: graph.n]
        gains = np.vstack([move_gains * table.chances.T[:, dice], dice_gains]) * reach
        if gains.max() <= TIE * values[0]:
            break
        node, kind = divmod(int(np.argmax(gains.max() * (1 - 1e-9) <= gains.T)), len(gains))
        bits, gain = int(boards[node]), float(gains[kind, node])
        change: tuple[object, object, object]
        if kind == len(offers):
            change = None, rules.dice_counts[dice[node]], rules.dice_counts[1 - dice[node]]
            dice[node] = 1 - dice[node]
        else:
            after = graph.after[kind][:, node]
            pair = chosen[kind, node], after[first_least(-values[after, None])[0]]
            usual, better = (table.move(bits ^ int(boards[left])) for left in pair)
            change, chosen[kind, node] = (labels[kind], usual, better), pair[1]
        found.append((table.board(bits), *change, gain, values[0] + gain))
    columns = ["board", "throw", "usual", "better", "gain", "win_probability"]
    frame = pd.DataFrame(found, columns=columns, dtype=object)
    return frame.astype({"gain": float, "win_probability": float})


def as_table(found: pd.DataFrame, usual: str = "Usual") -> pd.DataFrame:
    """What `exceptions` has `found`, under the headings of a table; `usual` heads the strategy's
    own choices.
    """
    found = found.iloc[:, :6]
    words = {name: found[name].map(choice) for name in ("usual", "better")}
    heads = ["Board", "Throw", usual, "Better", "Gain (points)", "Wins"]
    return found.assign(gain=100 * found["gain"], **words).set_axis(heads, axis=1)


def as_boards(found: pd.DataFrame) -> pd.DataFrame:
    """What `exceptions` has `found`, as rows for `plot.boards`."""
    pairs = list(zip(found["better"], found["usual"], strict=True))
    return found[["board"]].assign(
        label=[throw or "dice" for throw in found["throw"]],
        move=found["better"].map(lambda better: better if isinstance(better, tuple) else ()),
        note=[f"{choice(better)}, not {choice(usual)}" for better, usual in pairs],
    )


def _values_and_reach(graph: Graph, chosen: Array, dice: Array) -> tuple[Array, Array]:
    """Under fixed choices: the win chance from each node, and the chance of meeting each board."""
    chances = graph.table.chances.T[:, dice]
    values = np.tile(graph.table.won(graph.boards).astype(float), 2)
    for layer in reversed(graph.layers):
        values[layer] = (chances[:, layer] * values[chosen[:, layer]]).sum(axis=0)
    reach = np.zeros(2 * graph.n)
    reach[0] = 1
    for layer in graph.layers:
        np.add.at(reach, chosen[:, layer].ravel(), (chances[:, layer] * reach[layer]).ravel())
    return values, reach[: graph.n]
