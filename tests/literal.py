"""Advice as a person would follow it: from its printed sentences, sharing no code with shutbox."""

import re
from functools import cache


def labelled(sentence):
    """With "back 3" written as 3b, and "front 3" as 3. The sentence itself never has a 3b."""
    assert not re.search(r"\db", sentence)
    return re.sub(r"back (\d+)", r"\1b", re.sub(r"front (\d+)", r"\1", sentence))


@cache
def merit(sentence, board, move):
    """More is better. Tiles are numbers whose text may end in b."""
    shut = set(map(str, move))
    left = [t for t in board if str(t) not in shut]
    sentence = re.sub("^If (that leaves|there is still) a choice, ", "", labelled(sentence))
    sentence = sentence[0].upper() + sentence[1:]
    rising = sorted(map(int, move))
    front = ["b" not in str(t) for t in sorted(move, key=lambda t: (int(t), str(t)), reverse=True)]
    names = re.findall(r"(?<![\w-])-?\d+b?", sentence)
    readings = {
        "Win now if you can": lambda: not left,
        "Shut as few tiles as you can.": lambda: -len(move),
        "Shut as few back tiles as you can.": lambda: -sum("b" in tile for tile in shut),
        "Shut as many tiles as you can.": lambda: len(move),
        "Shut the highest tile still open, if any move includes it.": lambda: (
            int(max(board)) in map(int, move)
        ),
        "Pick the move with the biggest tile in it.": lambda: int(max(move)),
        "Pick the move whose biggest tile is smallest.": lambda: -max(move),
        "Pick the move whose smallest tile is biggest.": lambda: int(min(move)),
        "Pick the move with the smallest tile in it.": lambda: -min(move),
        "Shut the tiles that add up to most.": lambda: sum(move),
        "Shut the tiles that add up to least.": lambda: -sum(move),
        "Shut the N if you can.": lambda: names[0] in shut,
        "Keep the N open if you can.": lambda: names[0] not in shut,
        "Shut the first you can of these": lambda: -names.index(*shut),
        "Shut the highest tile you can": lambda: (rising[::-1], front),
        "Shut the lowest tile you can": lambda: ([-t for t in rising], front),
        "Pick the move whose smallest tile is biggest; in a tie": lambda: rising,
        "No throw ever gives a choice of moves.": lambda: 0,
    }
    plain = re.sub(r"\d+b?", "N", sentence)
    [reading] = [reading for start, reading in readings.items() if plain.startswith(start)]
    return reading()


def narrowed(sentences, board, moves):
    for sentence in sentences:
        merits = [merit(sentence, board, move) for move in moves]
        moves = [move for move, its in zip(moves, merits, strict=True) if its == max(merits)]
    return moves


def takes_one_die(sentence, board):
    sentence = labelled(sentence)
    when = re.fullmatch(
        r"(?:When the rules let you choose, t|T)hrow one die if (.*); otherwise .*", sentence
    )
    if not when:
        return sentence in (
            "When the rules let you choose, throw one die.",
            "Always throw one die.",
        )

    name = re.search(r"\d+b?", when[1])[0]
    number = int(name.rstrip("b"))
    return {
        "the open tiles add up to N or less": sum(board) <= number,
        "the N is open": name in map(str, board),
        "the N is shut": name not in map(str, board),
        "no tile above N is open": max(board) <= number,
        "no more than N tiles are open": len(board) <= number,
        "more than N tiles are open": len(board) > number,
    }[when[1].replace(name, "N").replace("N tile is", "N tiles are")]
