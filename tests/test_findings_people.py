"""What notebooks 12 to 12d say of the estimates, against hand results and players whose memory is known."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import memgame as mg
from memgame.cards import PaperPlayer, play_many
from memgame.people import (
    CapacityPlayer,
    DecayPlayer,
    HabitsPlayer,
    compare_conditions,
    compare_models,
    games_needed,
    log_of,
)

DATA = Path(__file__).parents[1] / "data"
CLASS_MEMORY = mg.Memory(m1=0.8, m2=0.9, m3=0.9, m4=0.6)
TYPICAL = mg.Memory(m1=0.38, m2=0.5, m3=0.45, m4=0.24)  # The paper's player who best imitates the simulated class.


def games_of(kind, games, seed, **columns):
    return log_of(play_many(8, kind, games, seed), **columns)


def test_the_game_worked_by_hand():
    cards = [0, 1, 3, 1, 0, 3, 4, 1, 2, 5]
    fitted = mg.fit(pd.DataFrame({"position": cards, "face": ["ABCABC"[card] for card in cards]})).iloc[0]
    m3 = (1 + math.sqrt(31)) / 12
    first_flips = 1 / 6 * 1 / 4 * 1 / 2 * 1 / 3 * 1 / 2
    second_flips = (1 - m3) * (1 + 4 * m3) * (1 + 2 * m3) / 375
    assert fitted.m3 == pytest.approx(m3, abs=1e-5)
    assert fitted.log_likelihood == pytest.approx(math.log(first_flips * second_flips))


def test_fading_lowers_the_estimates_of_memories_that_have_not_changed():
    slow, fast = (mg.fit(games_of(DecayPlayer(life, CLASS_MEMORY), 400, seed=life + 1)).iloc[0] for life in (8, 4))
    assert slow.m3_high < CLASS_MEMORY.m3 - 0.25
    assert fast.m2_high < slow.m2_low


def test_the_decay_model_finds_the_fading_players_own_memory():
    fitted = mg.fit(games_of(DecayPlayer(8, CLASS_MEMORY), 100, seed=1), "decay").iloc[0]
    assert fitted.m3 == pytest.approx(CLASS_MEMORY.m3, abs=0.1)
    assert fitted.half_life == pytest.approx(8, rel=0.25)


def test_when_the_half_life_falls_the_wrong_model_blames_m2_and_the_right_one_does_not():
    rng = np.random.default_rng(1)
    log = pd.concat(
        games_of(DecayPlayer(life / speed, CLASS_MEMORY), 24, rng.integers(2**32), condition=speed, player=person)
        for person, life in enumerate(rng.lognormal(math.log(8), 0.4, size=8))
        for speed in (1, 2)
    )
    lapses, decay = (compare_conditions(log, model=model) for model in ("lapses", "decay"))
    assert lapses.high.m2 < 0
    assert decay.low.m2 < 0 < decay.high.m2
    assert decay.high.half_life < 0


def test_decay_gains_on_players_who_have_only_a_capacity():
    models = compare_models(games_of(CapacityPlayer(5, CLASS_MEMORY), 100, seed=1), folds=2)
    assert models.gain["capacity"] > models.gain["decay"]
    assert models.low["decay"] > 0


def test_five_people_with_nine_games_each_have_much_less_than_80_percent_power():
    def detected(study):
        logs = [
            games_of(
                PaperPlayer(mg.Memory(0.38, 0.5, m3, 0.24)), 9, 100 * study + 10 * side + person, condition=side
            ).assign(player=person)
            for side, m3 in enumerate([0.5, 0.4])
            for person in range(5)
        ]
        return compare_conditions(pd.concat(logs)).high["m3"] < 0

    # The non-central t gives 58%, or 35 ± 4 of these studies. A power of 80% would give 48 ± 3.
    assert 24 <= sum(map(detected, range(60))) <= 43


def test_the_saved_intervals_cover_the_papers_players():
    coverage = pd.read_csv(DATA / "people_coverage.csv").query("study == 'spread'")["coverage, %"]
    assert coverage.between(92, 98).all()


def test_a_larger_deck_takes_fewer_games_but_about_as_many_moves():
    games = {pairs: games_needed(TYPICAL, pairs, seed=2).m3 for pairs in (6, 18)}
    moves = {pairs: games[pairs] * mg.exact(pairs, TYPICAL).mean for pairs in games}
    assert games[18] < games[6] / 3
    assert moves[18] == pytest.approx(moves[6], rel=0.25)


def test_one_mean_length_fits_values_of_m3_that_are_far_apart():
    length = mg.exact(8, TYPICAL).mean
    assert mg.exact(8, mg.Memory(1, 1, 0.39, 1)).mean == pytest.approx(length, abs=0.3)
    assert mg.exact(8, mg.Memory(0, 0, 0.55, 0)).mean == pytest.approx(length, abs=0.3)


def test_180_games_show_a_lone_habit():
    player = HabitsPlayer(5, CLASS_MEMORY, last_move=0.3)
    assert mg.fit(games_of(player, 180, seed=1), "habits").last_move_high.item() < 1


def test_people_who_differ_seem_to_have_the_habit_of_revisiting():
    kinds = [DecayPlayer(5, mg.Memory(0.8, explore, 0.9, explore)) for explore in (0, 1)]
    log = pd.concat(games_of(kind, 200, seed, player=seed) for seed, kind in enumerate(kinds))
    assert mg.fit(log, "habits").revisits_low.item() > 1
