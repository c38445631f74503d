"""Whether a fitted model plays like the people whom it was fitted to."""

from collections.abc import Iterable, Sequence
from random import Random

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame.memory import READINGS
from memgame.people.fitting import speed
from memgame.people.fitting.estimate import column_named, rows_by
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.fitting.models import MODELS, fitted
from memgame.people.logs.deals import UNKNOWN
from memgame.people.logs.movers import is_by_computer
from memgame.people.logs.reading import Source
from memgame.people.studies.imitation import Played, imitations
from memgame.people.studies.mistakes import MISTAKES, count_mistakes
from memgame.people.studies.units import ROUNDING_NOISE

STATISTICS = ("mean length", "spread of length", *MISTAKES)

_LEVEL = 0.05
_LOGS = 1999  # With the real one they make 2,000, so that p-values are round numbers.
_LONGEST_GAME = 1000  # In flips. A forgetful player's flips take longer as its game goes on.
_SIMULATED_TO_REAL = 5  # The fewest simulated flips to each real one.
_FEWEST_FLIPS = 4000


def predictive_checks(
    log: Source,
    model: str = "lapses",
    by: str | None = None,
    *,
    seed: int | None = None,
    lapse: str = "guess",
    simulated_flips: int = 80_000,
) -> pd.DataFrame:
    """Fit a model, let it play, and compare its games with the real ones, on length and on kinds of mistake.

    The simulated games have the log's decks, and are cut short as its games were. The models play alone and unaided. So
    a game is followed only up to its first hint or reshuffle, and games against the computer are left out. That goes
    for the fit too.

    Passing is weak evidence for a model, which was fitted to these same games. And a group is fitted as one player, so
    people who differ can fail a check that each would pass alone.

    The statistics are the "mean length" in moves; the "spread of length", which is its standard deviation among games
    on one deck; and seven mistakes, each as a share of the occasions for it:

    - "known pair passed over": a first flip of another card, when there is a known pair.
    - "seen partner missed": a second flip of another card, when the face-up card's partner is seen. It is split into
      "recent partner missed", for a partner from the last two moves, and "old partner missed".
    - "seen card on first flip", "seen card on second flip": flipping a seen card when there is no target.
    - "last move's card again": flipping a card of the miss just made, when there is no target.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads.
        model: one of `MODELS`.
        by: a column, such as the condition, whose groups are fitted and checked apart.
        seed: fixes the simulated games.
        lapse: the reading of a lapse, as in `Memory`.
        simulated_flips: about how many flips to simulate, from 4,000. Groups share them, but each has at least 4,000,
            and five to each real flip. So a group with more than a fifth of this many is checked on a random sample of
            its games. No game is followed beyond 500 moves.

    Returns:
        A row to a statistic, or with `by` to a group and a statistic. `observed` is its value in the log, from so many
        `occasions` (games or flips). `simulated` is its value in the simulated games, and 95% of logs made of those lie
        from `low` to `high`. `p_value` is two-sided, and at least 0.001. A row is `flagged` if that is at most 0.05
        divided by the number of the group's statistics. What has no occasions is NaN. `note` says what was left out.

    Examples:
        >>> from memgame import cards, people
        >>> log = people.log_of(cards.play_many(8, people.CapacityPlayer(4), 40, seed=1))
        >>> checks = predictive_checks(log, "lapses", seed=1, simulated_flips=10_000)
        >>> checks.flagged[["recent partner missed", "old partner missed"]].tolist()
        [True, True]
    """
    model = _checks.one_of("model", model, MODELS)
    lapse = _checks.one_of("lapse", lapse, READINGS)
    simulated_flips = _checks.whole("simulated_flips", simulated_flips, _FEWEST_FLIPS, 2_000_000)
    rng = Random(_checks.seed(seed))
    log, flips = prepared(log)
    columns = [] if by is None else [column_named(log, by, "by")]
    groups = rows_by(log, columns)
    games = _RealGames(log, flips)
    most_real = simulated_flips // _SIMULATED_TO_REAL
    speed.expect(model, fits=len(groups), flips=sum(min(len(rows), most_real) for rows in groups.values()))

    tables = []
    with progress_bar(len(groups), "Checking") as bar:
        for rows in groups.values():
            numbers, notes = games.to_check(rows, most_real, rng)
            share = max(simulated_flips / len(groups), _SIMULATED_TO_REAL * games.length[numbers].sum(), _FEWEST_FLIPS)
            table, more_notes = _check(games, numbers, model, lapse, share, rng)
            tables.append(table.assign(note="; ".join(notes + more_notes)))
            bar.update()
    return pd.concat(tables, keys=list(groups), names=columns) if columns else tables[0]


class _RealGames:
    """A log's games, each as far as it is followed. Each array has an entry to a game.

    A game is cut at a hint or a reshuffle. Leaving it out would keep the short games, which end before they meet one.
    """

    def __init__(self, log: pd.DataFrame, flips: Flips) -> None:
        self.flips = flips
        self.start = np.flatnonzero(np.diff(flips.game, prepend=-1))
        self.whole_length = np.diff(self.start, append=len(flips.game))
        in_game = np.arange(len(flips.game)) - np.repeat(self.start, self.whole_length)
        interrupts = ~flips.own | (flips.place != in_game)
        first_interruption = np.minimum.reduceat(np.where(interrupts, in_game, _LONGEST_GAME), self.start)
        self.is_interrupted = first_interruption < _LONGEST_GAME
        self.length = np.minimum(self.whole_length, first_interruption)
        self.pairs = flips.on_table[self.start] // 2
        last = self.start + self.length - 1
        self.finished = (flips.on_table[last] == 2) & (flips.place[last] % 2 == 1)
        self.lacks_faces = ~flips.judgeable[last]
        self.has_opponent = np.logical_or.reduceat(is_by_computer(log, in_game), self.start)
        self.is_usable = ~self.has_opponent & (self.length > 0)
        self.limits = {pairs: self._limit(pairs) for pairs in np.unique(self.pairs[self.is_usable])}

    def _limit(self, pairs: int) -> int:
        """A limit on flips shows as an unfinished game that no other outlasts. A group may have no such game itself."""
        on_deck = self.is_usable & (self.pairs == pairs)
        longest = self.length[on_deck].max()
        return int(longest) if (on_deck & ~self.finished & (self.length == longest)).any() else _LONGEST_GAME

    def to_check(self, rows: np.ndarray, most_flips: int, rng: Random) -> tuple[np.ndarray, list[str]]:
        """The numbers of the games to check among a group's rows, and what was left out."""
        numbers, counts = np.unique(self.flips.game[rows], return_counts=True)
        has_opponent, is_usable = self.has_opponent[numbers], self.is_usable[numbers]
        is_whole = counts == self.whole_length[numbers]
        reasons = {
            "having an opponent": np.sum(has_opponent),
            "beginning with a hint": np.sum(~has_opponent & ~is_usable),
            "lying partly in another group": np.sum(is_usable & ~is_whole),
        }
        notes = [f"left out {count} of {len(numbers)} games, for {why}" for why, count in reasons.items() if count]
        numbers = numbers[is_usable & is_whole]
        if len(numbers) > 1 and (total := self.length[numbers].sum()) > most_flips:
            size = max(len(numbers) * most_flips // total, 1)
            notes.append(f"checked a random {size:,} of {len(numbers):,} games (raise simulated_flips for more)")
            numbers = numbers[sorted(rng.sample(range(len(numbers)), size))]
        return numbers, notes

    def rows(self, number: int) -> np.ndarray:
        return self.start[number] + np.arange(self.length[number])

    def played(self, number: int) -> Played:
        rows = self.rows(number)
        card, partner = self.flips.card[rows], self.flips.partner[rows]
        face = np.where(partner == UNKNOWN, card, np.minimum(card, partner))
        return Played(int(self.pairs[number]), card.tolist(), face.tolist(), bool(self.finished[number]))


def _check(
    games: _RealGames, numbers: np.ndarray, model: str, lapse: str, simulated_flips: float, rng: Random
) -> tuple[pd.DataFrame, list[str]]:
    if not len(numbers):
        no_logs = np.zeros((_LOGS, 2, len(STATISTICS)))
        return _table(no_logs[0], no_logs[0], no_logs, no_logs), ["no game is left to check"]
    player = fitted(games.flips.part(np.concatenate([games.rows(number) for number in numbers])), model, lapse).player()
    lacks_faces = bool(games.lacks_faces[numbers].any())
    draws = np.random.default_rng(rng.getrandbits(64))
    by_deck = []
    endless = 0
    for pairs in np.unique(games.pairs[numbers]):
        on_deck = numbers[games.pairs[numbers] == pairs]
        real = [games.played(number) for number in on_deck]
        share = games.length[on_deck].sum() / games.length[numbers].sum()
        simulated = imitations(player, real, games.limits[pairs], share * simulated_flips, rng)
        endless += sum(len(game.cards) == _LONGEST_GAME for game in real + simulated)
        by_deck.append(_totals_on_deck(_counts(real, lacks_faces), _counts(simulated, lacks_faces), draws))

    notes = []
    if count := np.sum(~games.finished[numbers]):
        notes.append(f"{count} of {len(numbers)} games were cut short, and simulated games are cut in the same way")
    if count := np.sum(games.is_interrupted[numbers]):
        notes.append(f"{count} of them are followed only up to a hint or a reshuffle")
    if lacks_faces:
        notes.append("mistakes are counted in finished games only, because the log lacks the faces of the others")
    if endless:
        notes.append(f"games are followed for {_LONGEST_GAME // 2} moves at most")
    return _table(*(np.sum(totals, axis=0) for totals in zip(*by_deck, strict=True))), notes


def _counts(games: Iterable[Played], lacks_faces: bool) -> np.ndarray:
    """For each game and statistic, what it adds to the numerator and to the denominator."""
    counts = []
    for game in games:
        moves = (len(game.cards) + 1) // 2
        flips = len(game.cards) if game.finished or not lacks_faces else 0
        made, occasions = count_mistakes(game.cards[:flips], game.faces[:flips])
        counts.append([[moves, moves**2, *made], [1, 1, *occasions]])
    return np.array(counts, float)


def _totals_on_deck(real: np.ndarray, simulated: np.ndarray, rng: np.random.Generator) -> Sequence[np.ndarray]:
    """The totals of the real games, of all the simulated games, of logs drawn from those, and of shuffled logs.

    A shuffled log is drawn from the real and the simulated games together. If the two are alike, the real log is just
    one more such draw. So its rank among them gives a p-value that is exact however few games were simulated.
    """
    both = np.concatenate([real, simulated])
    drawn = [simulated[rng.integers(len(simulated), size=len(real))].sum(axis=0) for _ in range(_LOGS)]
    shuffled = [both[rng.choice(len(both), len(real), replace=False)].sum(axis=0) for _ in range(_LOGS)]
    typical = _centred(simulated.sum(axis=0)) * len(real) / len(simulated)
    typical[:, 1] *= (len(real) - 1) / len(real) * len(simulated) / (len(simulated) - 1)
    return _centred(real.sum(axis=0)), typical, _centred(np.array(drawn)), _centred(np.array(shuffled))


def _centred(totals: np.ndarray) -> np.ndarray:
    """Turn one deck's sum of squared lengths into the numerator and the denominator of their variance."""
    totals = totals.copy()
    moves, games = totals[..., 0, 0], totals[..., 1, 0]
    totals[..., 0, 1] = (games * totals[..., 0, 1] - moves**2) / games
    totals[..., 1, 1] = games - 1
    return totals


def _values(totals: np.ndarray) -> np.ndarray:
    numerator, denominator = totals[..., 0, :], totals[..., 1, :]
    values = numerator / np.where(denominator > 0, denominator, np.nan)
    values[..., 1] = np.sqrt(values[..., 1])
    return values


def _table(real: np.ndarray, typical: np.ndarray, drawn: np.ndarray, shuffled: np.ndarray) -> pd.DataFrame:
    observed, rivals = _values(real), _values(shuffled)
    as_low = np.sum(rivals <= observed + ROUNDING_NOISE, axis=0)
    as_high = np.sum(rivals >= observed - ROUNDING_NOISE, axis=0)
    tail = (1 + np.minimum(as_low, as_high)) / (1 + np.sum(~np.isnan(rivals), axis=0))
    p_value = np.where(np.isnan(observed + _values(typical)), np.nan, np.minimum(2 * tail, 1))
    low, high = pd.DataFrame(_values(drawn)).quantile([0.025, 0.975]).to_numpy()
    games = real[1, 0]
    return pd.DataFrame(
        {
            "occasions": np.array([games, games, *real[1, 2:]], int),
            "observed": observed,
            "simulated": _values(typical),
            "low": low,
            "high": high,
            "p_value": p_value,
            "flagged": p_value <= _LEVEL / max(np.sum(~np.isnan(p_value)), 1),
        },
        index=pd.Index(STATISTICS, name="statistic"),
    )
