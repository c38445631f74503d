import math
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from helpers import assert_mean

import memgame as mg
from memgame import opponents
from memgame.cards import PaperPlayer, tournament

CHILD = mg.Memory(0.4, 0.8, 0.6, 0.3)


def true_rate(memory, rival, pairs):
    return mg.versus(pairs, memory, rival.memory).share.mean()


def test_an_opponent_is_calibrated_exactly_for_a_memory():
    rival = mg.opponent(CHILD, 0.7, pairs=6)
    assert (rival.win_rate, rival.exact) == (0.7, True)
    assert true_rate(CHILD, rival, 6) == pytest.approx(0.7, abs=1e-8)
    games = tournament(6, {"child": PaperPlayer(CHILD), "rival": rival}, 2000, 1).games
    assert_mean(games.query("player == 'child'").win, 0.7)


def test_a_rate_within_a_point_of_the_possible_gets_the_nearest_opponent():
    rival = mg.opponent(mg.Memory(), 0.4901, pairs=6)
    assert (rival.memory, rival.win_rate) == (mg.Memory(), pytest.approx(0.5))
    with pytest.raises(mg.OutOfReach, match=r"50\.0% to"):
        mg.opponent(mg.Memory(), 0.4899, pairs=6)


def test_an_opponent_is_calibrated_by_simulation_for_any_player():
    class Disguised(PaperPlayer):
        pass

    memory = mg.Memory.uniform(0.7)
    rival = mg.opponent(Disguised(memory), 0.6, pairs=4, seed=1)
    assert (rival.win_rate, rival.exact) == (pytest.approx(0.6), False)
    assert true_rate(memory, rival, 4) == pytest.approx(0.6, abs=4 * 0.005)


def test_the_search_has_a_standard_error_of_half_a_point_in_the_worst_case():
    """Games vary most at a rate of one half with no draws. Here they are coin tosses, along a known curve."""
    rng = np.random.default_rng(1)
    games_played = []

    def rate_at(level):
        return 1 / (1 + math.exp(8 * (level - 0.63)))

    def trial(level, games):
        games_played.append(games)
        return rng.binomial(games, rate_at(level)) / games

    searches = 4000
    errors = np.array([rate_at(opponents._search(trial, 0.5)[0]) - 0.5 for _ in range(searches)])
    assert_mean(errors, 0)
    assert errors.std() == pytest.approx(0.005, rel=4 / math.sqrt(2 * searches))
    assert sum(games_played) / searches == pytest.approx(15_000, rel=0.05)


@pytest.mark.parametrize(("target", "level", "rate"), [(0.809, 0, 0.8), (0.55, 0.5, 0.55), (0.291, 1, 0.3)])
def test_the_search_stops_at_the_ends_of_the_levels(target, level, rate):
    assert opponents._search(lambda level, games: 0.8 - level / 2, target) == pytest.approx((level, rate))


@pytest.mark.parametrize("target", [0.289, 0.811])
def test_the_search_reports_the_rates_that_can_be_had(target):
    with pytest.raises(mg.OutOfReach) as caught:
        opponents._search(lambda level, games: 0.8 - level / 2, target)
    assert (caught.value.lowest, caught.value.highest) == pytest.approx((0.3, 0.8))


def test_out_of_reach_comes_back_from_a_process_pool():
    with pytest.raises(mg.OutOfReach) as here:
        mg.opponent(mg.Memory(), 0.3, 3)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = pool.submit(mg.opponent, mg.Memory(), 0.3, 3).exception()
        assert pool.submit(abs, -1).result() == 1
    for error in (there, pickle.loads(pickle.dumps(here.value))):
        assert type(error) is mg.OutOfReach
        assert str(error) == str(here.value)
        assert (error.win_rate, error.lowest, error.highest) == (0.3, here.value.lowest, here.value.highest)
