import pickle
import random
from fractions import Fraction
from itertools import combinations

import brute
import numpy as np
import pytest
from reader import functions_of

from shutbox import Dice, flip
from shutbox.analysis import flipping
from shutbox.flip import exact, iteration
from shutbox.flip.game import Game
from shutbox.parameters.terms import Terms

SMALL = [
    (1, 2, (1, 1, 1)),
    (2, 2, (1,) * 6),
    (3, 1, (1, 2, 3)),
    (3, 3, (1, 1)),
    (4, 2, (1, 1)),
    (4, 2, (7, 1)),
    (4, 2, (1, 0, 2, 1, 5)),
    (5, 2, (1, 1, 1)),
]


@pytest.mark.parametrize(("cards", "count", "weights"), SMALL)
def test_the_bounds_hold_the_exact_answer_after_every_sweep(cards, count, weights, monkeypatch):
    truth, dice = brute.flip(cards, count, weights), Dice(count, len(weights), weights)
    for method, block in ("plain", 64), ("fast", 64), ("fast", 2):
        monkeypatch.setattr(iteration, "BLOCK", block)
        found = flip.solve(cards, dice, method=method)
        assert all(low <= truth <= high for low, high in found.history)
        assert Fraction(found.bounds[1]) - Fraction(found.bounds[0]) < 1e-8
    low, high = flip.evaluate(cards, dice, "greedy").bounds
    assert low <= brute.flip(cards, count, weights, brute.greedy) <= high


@pytest.mark.parametrize(("cards", "count", "weights"), SMALL)
def test_the_policy_and_its_distribution_give_the_same_mean(cards, count, weights):
    dice = Dice(count, len(weights), weights)
    best = flip.solve(cards, dice)
    table = best.policy().stack().to_dict()

    def pick(up, offer):
        return int(table[tuple(sorted(up)), tuple(sorted(offer, reverse=True))])

    assert float(brute.flip(cards, count, weights, pick)) == pytest.approx(best.expected_turns)
    turns = best.turns()
    assert turns.sum() == pytest.approx(1, abs=1e-11)
    assert (turns * turns.index).sum() == pytest.approx(best.expected_turns)
    played = flip.simulate(cards, dice, best, 40_000, seed=1)
    assert played.turns.sub(turns, fill_value=0).abs().max() < 0.0125
    assert abs(played.mean_turns - best.expected_turns) < played.interval[1] - played.interval[0]


def test_a_tolerance_is_kept():
    low, high = flip.solve(tolerance=1e-3, method="plain").bounds
    assert low < 50.3179278586 < high < low + 1e-3


def test_a_very_long_game_gets_the_bounds_that_floats_can_prove():
    low, high = flip.solve(12, Dice(2, 6, [100] * 5 + [1])).bounds
    assert 1e-8 < high - low < 1e-7 * low


def test_advice():
    advice = flip.solve().advise([3, 12], (3, 4))
    assert advice[["card", "turns", "leaves"]].iloc[0].tolist() == [3, "down", (12,)]
    assert set(advice["card"]) == {3, 4, 7} and advice["value"].is_monotonic_increasing
    assert flip.solve(2).advise([1], (5, 6)).empty


@pytest.mark.parametrize(("cards", "count", "weights"), [*SMALL, (4, 2, (10**15 + 1, 10**15))])
def test_the_exact_answer(cards, count, weights):
    dice = Dice(count, len(weights), weights)
    found, truth = flip.solve(cards, dice, exact=True), brute.flip(cards, count, weights)
    assert found.expected_turns == truth and found.value_of([]) == 0
    assert isinstance(found.value_of([1]), Fraction)
    assert float(found.value_of([1])) == pytest.approx(flip.solve(cards, dice).value_of([1]))
    game = Game(cards, dice)
    misled = np.bitwise_count(np.arange(game.size)) * 10.0 + np.arange(game.size) * -0.01 % 1
    values, unit = exact.prove(game, misled)  # it starts by turning down the wrong cards
    assert values[-1] * unit == truth


def test_a_wrong_fraction_is_never_returned(monkeypatch):
    fractions = exact._fractions

    def spoiled(scaled, bits):
        if found := fractions(scaled, bits):
            found[0][3] += 1
        return found

    monkeypatch.setattr(exact, "_fractions", spoiled)
    with pytest.raises(ValueError, match="digits of its fraction"):
        flip.solve(4, "2d2", exact=True)


@pytest.mark.slow
def test_the_fraction_of_project_euler_640():
    best = flip.solve(exact=True)
    top, bottom = flipping.in_digits(best.expected_turns)
    assert len(bottom) == 2341 and len(repr(best)) < 120
    assert [int(n) % 1_000_000_007 for n in (top, bottom)] == [355226794, 36449593]
    assert len(flipping.in_digits(Fraction(1, 10**5000))[1]) == 5001


def random_strategy(seed):
    def pick(up, offer):
        down = [card for card in offer if card in up]
        return random.Random(str((seed, up, offer))).choice(down or offer)

    return pick


@pytest.mark.parametrize(("cards", "count", "weights"), SMALL)
def test_a_strategy_of_ones_own_and_the_spread(cards, count, weights):
    dice, pick = Dice(count, len(weights), weights), random_strategy(cards)
    own = flip.evaluate(cards, dice, pick)
    truth = brute.flip(
        cards, count, weights, lambda u, o: pick(*(tuple(sorted(x)) for x in (u, o)))
    )
    assert own.bounds[0] <= truth <= own.bounds[1]
    low, high = flip.simulate(cards, dice, pick, 20_000, seed=1).interval
    assert abs((low + high) / 2 - truth) < high - low
    assert pickle.loads(pickle.dumps(own)).expected_turns == own.expected_turns
    for play in own, flip.solve(cards, dice), flip.evaluate(cards, dice, "rarest"):
        turns = play.turns()
        variance = turns @ (turns.index - play.expected_turns) ** 2
        assert play.standard_deviation == pytest.approx(variance**0.5, rel=1e-7)


def test_a_strategy_may_be_stuck_where_no_game_goes():
    def pick(up, offer):  # card 4 goes down last, and is never turned up again
        if 4 not in up and 3 in up:
            return offer[0]
        return min(offer, key=lambda card: (card == 4 and up != (4,), card not in up, -card))

    own = flip.evaluate(4, "2d2", pick)
    assert own.expected_turns < 100 and own.value_of([3]) == np.inf
    assert own.advise([1, 2, 4], (2, 2))["card"].tolist() == [2, 4]
    assert 0 < own.standard_deviation < 100


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: flip.evaluate(strategy=lambda up, offer: offer[-1]), r"never finish .* \(1,\)"),
        (lambda: flip.simulate(strategy=lambda up, offer: offer[0]), "never finish"),
        (lambda: flip.evaluate(strategy=lambda up, offer: up[-1]), r"\(1, 2\) on offer.*picked 12"),
        (lambda: flip.evaluate(strategy=lambda up, offer: True), "picked True"),
        (lambda: flip.evaluate(strategy=lambda up, offer: offer[9]), "face up.*IndexError"),
        (lambda: flip.evaluate(strategy=lambda up, offer: random.choice(offer)), "the same answer"),
        (lambda: flip.simulate(20, "2d10", min), "limited to 18 cards"),
        (lambda: flip.solve(14, "2d7", exact=True), "limited to 13 cards"),
        (lambda: flip.solve(12, Dice(2, 6, [10**9] * 5 + [10**9 + 1]), exact=True), "digits"),
        (lambda: flip.solve(exact="no"), "True or False"),
    ],
)
def test_errors(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize("seed", range(12))
def test_an_extra_face_up_card_never_shortens_the_game(seed):
    rng = random.Random(seed)
    sides, cards = rng.randint(3, 5), rng.randint(2, 6)
    dice = Dice(rng.randint(2, 3), sides, [rng.choice([1, 2, 9]) for _ in range(sides)])
    value = flip.solve(cards, dice, exact=True).value_of
    for size in range(1, cards + 1):
        for up in combinations(range(1, cards + 1), size):
            assert all(value(fewer) <= value(up) for fewer in combinations(up, size - 1))


def test_the_errors_of_the_rarest_rule():
    dice = Dice(2, 4)
    best, rule = flip.solve(8, dice, exact=True), flip.evaluate(8, dice, "rarest")
    terms = Terms(cards=8, flip_dice=dice)
    cells = functions_of("flip_game")
    order, wrong = cells.rarest_first(terms).index.tolist(), {}
    for up in rule.policy().index:
        for throw in dice.throws():
            offer = sorted({*throw, sum(throw)}, key=order.index)
            card = next((card for card in offer if card in up), offer[-1])
            after = [best.value_of(set(up) ^ {c}) for c in offer]
            if cost := after[offer.index(card)] - min(after):
                wrong[frozenset(up), tuple(sorted(offer)[::-1])] = float(cost)
    found = cells.slips(terms, "rarest")
    errors = {(row.board, row.offer): row.cost for row in found.itertuples() if row.cost > 1e-7}
    assert errors == pytest.approx(wrong, abs=1e-7)
    assert wrong and len(found) == 255 * 10 and found["cost"].round(6).is_monotonic_decreasing
