"""How large a question may be. Each limit is checked before the memory is spent."""

TILES = 1_000  # tiles on the box, and the highest number on one
SHUTTABLE_TILES = 24  # tiles that some throw can shut: a solve holds 2**24 values, 134 MB
EXACT_TILES = 18  # shuttable tiles, with exact fractions
MOVES = 10_000  # entries in the move table
SCORE_DIGITS = 300  # length of a "digits" score: a float ends at 308

DICE = 10
SIDES = 100
THROWS = 100_000  # throws that differ in more than the order of the dice
WEIGHT_TOTAL = 10**24  # the weights of one die, as whole numbers

GAMES = 10**10

FOLLOWED_BOARDS = 2**19  # boards on which a notebook follows a strategy exactly
ONE_DIE_BOARDS = 2**20  # boards, for a one-die rule of the user's own, which is asked about each
SEEN_POSITIONS = 10**9  # boards times throws, for a strategy that looks at the throw
LISTED_BOARDS = 2**16  # boards that matches, races, exceptions and tables list one by one
PLAIN_STEPS = 4_000_000  # throws and legal moves over all boards, for a notebook's own recursion
HINDSIGHT_BOARDS = 2**14  # boards, for the exact hindsight search
HINDSIGHT_SETS = 500_000  # sets of live boards that it may hold
HINDSIGHT_BYTES = 500_000_000  # and the memory they may take
HINDSIGHT_STEPS = 500_000_000  # and the operations on them, which take about half a minute
HANDS = 40_000_000  # in its place, hands of totals; a hundredth of that if they outgrow 63 bits
REROLLED_BRANCHES = 2_000_000  # branches of one sampled game under the rerolled model

PLAYERS = 8
SHUT_PAYS = 1_000  # stakes
MATCH_SCORES = 2_000  # different scores in a match
MATCH_STEPS = 2 * 10**10  # moves, times the leads to solve for
EXACT_MATCH_STEPS = 3 * 10**7

ROUNDS = 10_000  # of an evening or a race
SERIES_PAIRS = 2 * 10**7  # totals so far, times the scores that one round can add
SERIES_STEPS = 10**9  # the same, over all rounds and strategies
HEAD_START_STEPS = 5 * 10**8  # over all the evenings that the search for fair starts tries
SCOREBOARD_STEPS = 2 * 10**9  # moves, times the leads to solve for
RACE_STEPS = 10**10  # moves, times rounds

LOG_BYTES = 20_000_000  # a log file; an xlsx file may unpack to five times that
LOG_THROWS = 250_000
LOG_CELLS = 10_000_000  # in each row, up to the last that holds something

LOOKUP_BOARDS = 20_000  # boards on the look-up page

CARDS = 24
POLICY_CARDS = 18  # flip game: exact game lengths, and strategies other than the best
EXACT_CARDS = 13  # flip game, as a fraction: a matrix of half the states squared, 134 MB
EXACT_DIGITS = 40_000  # that its denominator could have
SWEEPS = 100_000  # flip game: sweeps before giving up on the tolerance
LENGTHS = 10**6  # flip game: turns in the exact distribution


class Refused(ValueError):
    """An error whose message is the whole story, so that Jupyter shows it with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class TooLarge(Refused):
    """The question is past a limit. The message says what to do instead."""


class DoesNotApply(Refused):
    """The question has no answer under these rules. The message says why."""
