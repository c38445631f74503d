"""Simulation studies: the likelihood is that of the players, and the estimates and tests find what was put in."""

from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import memgame as mg
from memgame.cards import PaperPlayer, Table, play_many
from memgame.memory import CHANCES
from memgame.people import CapacityPlayer, DecayPlayer, compare_conditions, compare_models, games_needed, log_of
from memgame.people.fitting.choices import Forgetting, describe
from memgame.people.fitting.flips import prepared
from memgame.people.fitting.likelihood import evidence_of, line_at, log_likelihood

MEMORY = mg.Memory(0.7, 0.8, 0.85, 0.6)


@pytest.mark.parametrize("lapse", mg.READINGS)
@pytest.mark.parametrize(
    ("kind", "span", "forgetting"),
    [
        (PaperPlayer, [], Forgetting()),
        (CapacityPlayer, [5], Forgetting(capacity=5.0)),
        (DecayPlayer, [4], Forgetting(retention=0.5**0.25)),
    ],
)
@pytest.mark.parametrize("flips", [8, 9])
def test_the_likelihood_is_how_often_the_player_picks_each_card(lapse, kind, span, forgetting, flips):
    player = kind(*span, mg.Memory(0.6, 0.7, 0.5, 0.8, lapse))
    recall, explore = (0.5, 0.8) if flips % 2 else (0.6, 0.7)
    table, rng = Table("ABCDEFABCDEF"), Random(1)
    for position in [0, 1, 2, 6, 3, 7, 4, 8, 2][:flips]:
        table.flip(position)
    view, chances = table.view(), []
    for position in view.face_down:
        rows = [*table.flips, (view.move, position, table.deck[position])]
        log = pd.DataFrame(rows, columns=["move", "position", "face"]).assign(game=1, pairs=6)
        last_flip = evidence_of(describe(prepared(log)[1], forgetting).only([flips]), lapse)
        chances.append(np.exp(log_likelihood(line_at(last_flip, recall), explore)))
    picks = Counter(player.choose(view, rng) for _ in range(4000))
    assert sum(chances) == pytest.approx(1)
    assert stats.chisquare([picks[position] for position in view.face_down], 4000 * np.array(chances)).pvalue > 1e-4


@pytest.mark.parametrize(
    ("model", "player", "truth"),
    [
        ("lapses", PaperPlayer(MEMORY), {}),
        ("capacity", CapacityPlayer(5, MEMORY), {"capacity": 5}),
        ("decay", DecayPlayer(6, MEMORY), {"half_life": 6}),
    ],
)
def test_each_model_recovers_its_player_and_predicts_it_best(model, player, truth):
    log = log_of(play_many(8, player, 120, seed=1))
    row = mg.fit(log, model).iloc[0]
    for name, value in ({name: getattr(MEMORY, name) for name in CHANCES} | truth).items():
        assert abs(row[name] - value) <= row[f"{name}_high"] - row[f"{name}_low"] < value / 2
    models = compare_models(log.assign(player=log.game % 12), folds=3)
    assert models.low[model] > 0 if truth else not (models.low > 0).any()


def study(seed, drop):
    """People differ from each other, and from one condition to the other, by far more than flips can measure."""
    rng = np.random.default_rng(seed)
    for person, level in enumerate(rng.uniform(0.5, 0.8, 8)):
        for condition, m3 in [("a", level), ("b", level - drop)]:
            games = play_many(
                5, PaperPlayer(mg.Memory(0.7, 0.7, m3 + rng.uniform(-0.15, 0.15), 0.7)), 3, rng.integers(2**32)
            )
            yield log_of(games, player=person, condition=condition)


def test_the_test_of_conditions_keeps_its_level_and_has_power():
    false_alarms = [compare_conditions(pd.concat(study(seed, 0))).p_value["m3"] < 0.1 for seed in range(80)]
    assert 1 <= sum(false_alarms) <= 8 + 3 * 2.7
    change = compare_conditions(pd.concat(study(0, 0.35))).loc["m3"]
    assert change.high < 0
    assert abs(change.change + 0.35) < change.high - change.low


def test_the_games_needed_give_the_margin():
    games = int(games_needed(MEMORY, 8, margin=0.06, seed=1).m3)
    log = log_of(play_many(8, PaperPlayer(MEMORY), 30 * games, seed=2))
    fits = mg.fit(log.assign(player=log.game % 30), by="player")
    assert (fits.m3_high - fits.m3_low).mean() / 2 == pytest.approx(0.06, rel=0.15)
