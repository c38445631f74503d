"""Measure the figures in docs/trusting-estimates.md, on simulated players whose true values are known.

usage: python benchmarks/trust.py {reliability,pooling,checks,luck} [--seed SEED]
"""

import argparse
from random import Random

import numpy as np
import pandas as pd
from scipy import stats

import memgame as mg
from memgame.cards import PaperPlayer, play, play_many
from memgame.people import CapacityPlayer, DecayPlayer, HabitsPlayer, fit_players, log_of, predictive_checks, too_lucky
from memgame.people.fitting.flips import prepared
from memgame.people.fitting.models import PARAMETERS
from memgame.people.studies import split_half
from memgame.people.studies.design import halves_of, mixes_of, people_in
from memgame.people.studies.scales import scale_for

PAIRS = 8
CLASS = 30
MEMORY = mg.Memory(0.8, 0.9, 0.9, 0.6)
LAPSING = PaperPlayer(mg.Memory(0.4, 0.8, 0.6, 0.4))


def with_m3(m3):
    return PaperPlayer(mg.Memory(0.4, 0.8, m3, 0.3))


def with_m2(m2):
    return PaperPlayer(mg.Memory(0.4, m2, 0.55, 0.3))


def with_half_life(half_life):
    return DecayPlayer(half_life, MEMORY)


def with_seen(seen):
    return HabitsPlayer(6, MEMORY, seen=seen, last_move=0.3)


def games_of(player, games, rng, /, **columns):
    return log_of(play_many(PAIRS, player, games, rng.integers(2**32)), **columns)


def class_of(players, games, rng):
    counts = np.broadcast_to(games, len(players))
    return pd.concat(games_of(one, counts[number], rng, player=number) for number, one in enumerate(players))


def chances(mean, spread, people, rng):
    return rng.normal(mean, spread, people).clip(0, 1)


def root_mean_square(errors):
    return np.sqrt(np.mean(errors**2))


def coverage(log, truths, name, model, rng, classes=1000):
    """Draw classes from a population whose halves are fitted once. The truth is its estimates' true share."""
    log, flips = prepared(log)
    people = list(people_in(log, flips, "condition").values())
    firsts, seconds = map(list, zip(*map(halves_of, people), strict=True))
    column = list(PARAMETERS[model]).index(name)
    halves = split_half._estimates_of(firsts + seconds, flips, model, "guess")[:, column].reshape(2, -1).T
    wholes = split_half._estimates_of(people, flips, model, "guess")[:, column]
    scale = scale_for(PARAMETERS[model][name], halves)
    mixes = mixes_of(firsts)
    games = np.array([(half.games, whole.games) for half, whole in zip(firsts, people, strict=True)])

    known = np.flatnonzero(~np.isnan(halves).any(axis=1) & ~np.isnan(wholes))
    estimates = pd.Series(scale.to_unit(wholes[known]))
    true = estimates.corr(pd.Series(scale.to_unit(truths[known]))) ** 2 if np.ptp(truths) else 0
    result = {"true": true}
    for size in (CLASS, 10):
        drawn = [np.intersect1d(rng.choice(len(people), size, replace=False), known) for _ in range(classes)]
        rows = pd.DataFrame(split_half._row_for(scale.to_unit(halves[one]), mixes[one], games[one]) for one in drawn)
        rows = rows.dropna()
        result[f"held_{size}"] = ((rows.low <= true) & (true <= rows.high)).mean()
        if size == CLASS:
            result |= {"median": rows.reliability.median(), "low_above_0": (rows.low > 0).mean()}
    return result


def measure_reliability(rng, people=600):
    rows = {}
    unequal = np.resize([2, 3, 8], people)
    for label, spread, games in [("4", 0, 4), ("4", 0.1, 4), ("4", 0.2, 4), ("2", 0.1, 2), ("2, 3 or 8", 0.1, unequal)]:
        truths = chances(0.55, spread, people, rng)
        log = class_of(list(map(with_m3, truths)), games, rng)
        rows[f"m3, spread {spread}, {label} games"] = coverage(log, truths, "m3", "lapses", rng)

    log = class_of(list(map(with_m3, np.resize([0.7, 0.3], people))), 4, rng)
    log["condition"] = log.player % 2
    rows["m3, alike in two conditions"] = coverage(log, np.zeros(people), "m3", "lapses", rng)
    truths = chances(0.8, 0.3, people, rng)
    rows["m2, spread 0.3"] = coverage(class_of(list(map(with_m2, truths)), 4, rng), truths, "m2", "lapses", rng)
    truths = rng.lognormal(np.log(6), 0.5, people // 2)
    log = class_of(list(map(with_half_life, truths)), 4, rng)
    rows["half_life, log spread 0.5"] = coverage(log, truths, "half_life", "decay", rng)
    return pd.DataFrame(rows).T


def pooling_scores(draw, player_with, name, model, classes, rng):
    """Errors are of logarithms for a parameter with no upper limit, whose estimates are first kept to 1/64 to 64."""
    tables = []
    for _ in range(classes):
        truths = draw()
        log = class_of(list(map(player_with, truths)), 4, rng)
        as_one = mg.fit(log, model)[name].iloc[0]
        tables.append(fit_players(log, model).assign(truth=truths, as_one=as_one))
    table = pd.concat(tables, keys=range(classes))
    guesses = table[[name, "as_one", f"{name}_pooled", "truth"]].set_axis(["raw", "as one", "pooled", "truth"], axis=1)
    if PARAMETERS[model][name].scale == "positive":
        guesses = np.log(guesses.clip(1 / 64, 64))
    guesses.insert(1, "class mean", guesses.raw.groupby(level=0).transform("mean"))
    errors = guesses.drop(columns="truth").sub(guesses.truth, axis=0).apply(root_mean_square)
    held = table.truth.between(table[f"{name}_pooled_low"], table[f"{name}_pooled_high"]).mean()
    return {**errors, "held": held, "people": len(table)}


def measure_pooling(rng):
    def spread_out(spread):
        return lambda: chances(0.55, spread, CLASS, rng)

    def around(middle, spread):
        return lambda: rng.lognormal(np.log(middle), spread, CLASS)

    def two_kinds():
        return np.repeat([0.2, 0.7], [3, CLASS - 3])

    cases = {f"m3, spread {spread}": (spread_out(spread), with_m3, "m3", "lapses", 15) for spread in (0, 0.1, 0.2)}
    cases["m3, three far below the rest"] = (two_kinds, with_m3, "m3", "lapses", 15)
    cases["half_life, log spread 0.5"] = (around(6, 0.5), with_half_life, "half_life", "decay", 5)
    cases["seen, log spread 0.7"] = (around(0.5, 0.7), with_seen, "seen", "habits", 3)
    return pd.DataFrame({label: pooling_scores(*case, rng) for label, case in cases.items()}).T


def measure_checks(rng):
    def whole(player):
        return lambda: games_of(player, 40, rng)

    def stopped():
        return games_of(LAPSING, 40, rng).query("move <= 18")

    def hinted():
        log = games_of(LAPSING, 40, rng)
        is_hinted = log.move == rng.geometric(0.05, 41)[log.game]
        return log.assign(mover=np.where(is_hinted, "hint", "player"))

    def given_up_when_stuck():
        log = games_of(LAPSING, 40, rng)
        is_miss = (log.groupby("game").cumcount() % 2 == 1) & (log.face != log.face.shift())
        is_stuck = is_miss.rolling(10).sum() == 5
        return log[is_stuck.groupby(log.game).cumsum() - is_stuck == 0]

    cases = {
        "lapses, right": (whole(LAPSING), "lapses", 100),
        "lapses, stopped at 18 moves": (stopped, "lapses", 60),
        "lapses, hints at random": (hinted, "lapses", 60),
        "lapses, given up after five misses in a row": (given_up_when_stuck, "lapses", 60),
        "capacity, right": (whole(CapacityPlayer(4, MEMORY)), "capacity", 40),
        "decay, right": (whole(with_half_life(6)), "decay", 40),
        "habits, right": (whole(with_seen(0.5)), "habits", 30),
        "lapses, fitted to decay": (whole(with_half_life(6)), "lapses", 30),
        "decay, fitted to habits": (whole(with_seen(0.5)), "decay", 30),
    }
    rows = {}
    for label, (draw, model, logs) in cases.items():
        runs = [predictive_checks(draw(), model, seed=rng.integers(2**32), simulated_flips=12_000) for _ in range(logs)]
        below = np.mean([run.p_value <= 0.05 for run in runs])
        rows[label] = {"logs": logs, "flagged": sum(run.flagged.any() for run in runs), "p_below_0.05": below}
    return pd.DataFrame(rows).T


class Peeker:
    """On a share of second flips it takes the face-up card's partner, if that is unseen."""

    def __init__(self, deal, share):
        self.deal, self.share = deal, share

    def choose(self, view, rng):
        if view.face_up and rng.random() < self.share:
            for card in view.unseen:
                if self.deal[card] == view.face_up[0].face:
                    return card
        return LAPSING.choose(view, rng)


def measure_luck(rng):
    """The share of players flagged in a class of 30, by `too_lucky` and by a Poisson tail on the lucky second flips."""
    dealer = Random(int(rng.integers(2**32)))
    rows = {}
    for share, people in [(0, 3000), (0.1, 200), (0.25, 200), (0.5, 200), (1, 200)]:
        deals = [dealer.sample([*range(PAIRS)] * 2, 2 * PAIRS) for _ in range(10 * people)]
        log = log_of([play(deal, Peeker(deal, share), dealer.getrandbits(32)) for deal in deals])
        log["player"], number = np.divmod(log.game - 1, 10)
        for games in (1, 3, 10):
            luck = too_lucky(log[number < games])
            poisson = stats.poisson.sf(luck.lucky_second - 1, luck.expected_second)
            rows[share, games] = {
                "people": people,
                "too_lucky": np.mean(luck.p_value <= 0.05 / CLASS),
                "poisson": np.mean(poisson <= 0.05 / CLASS),
                "p_below_0.05": np.mean(luck.p_value <= 0.05),
            }
    return pd.DataFrame(rows).T.rename_axis(["share", "games"])


MEASURES = {
    "reliability": measure_reliability,
    "pooling": measure_pooling,
    "checks": measure_checks,
    "luck": measure_luck,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=MEASURES)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(MEASURES[arguments.what](np.random.default_rng(arguments.seed)).round(4).to_string())
