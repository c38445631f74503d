"""Reliability and pooled estimates, on simulated classes whose true values are known."""

import math

import numpy as np
import pandas as pd
import pytest
from helpers import running
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import memgame as mg
from memgame.cards import PaperPlayer, play_many
from memgame.memory import CHANCES
from memgame.people import CapacityPlayer, DecayPlayer, HabitsPlayer, fit_players, log_of, reliability
from memgame.people.studies import split_half
from memgame.people.studies.design import Person, halves_of, peer_groups
from memgame.people.studies.pooling.one_parameter import POINTS, normalised, priors_from_others

MEMORY = mg.Memory(0.8, 0.9, 0.9, 0.6)


def with_m3(values):
    return [PaperPlayer(mg.Memory(0.4, 0.7, m3, 0.4)) for m3 in values]


def class_of(players, games=4, pairs=8, seed=1, first=0, **columns):
    seeds = np.random.default_rng(seed).integers(2**32, size=len(players))
    return pd.concat(
        log_of(play_many(pairs, player, games, one), player=number, **columns)
        for number, (player, one) in enumerate(zip(players, seeds, strict=True), start=first)
    )


def truths_of(people, spread):
    return np.random.default_rng(0).normal(0.55, spread, people).clip(0, 1)


def error_of(estimates, truths):
    return math.sqrt(np.mean((estimates - truths) ** 2))


def person_in(circumstances):
    """With a flip to a game."""
    games = np.arange(len(circumstances))
    return Person(games, games, np.array(circumstances))


@pytest.fixture(scope="module")
def varied():
    return class_of(with_m3(np.linspace(0.2, 0.9, 12)))


# The halves


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 2), min_size=1, max_size=20))
def test_the_halves_share_no_game_and_have_the_same_mix(circumstances):
    first, second = halves_of(person_in(circumstances))
    assert not set(first.game) & set(second.game)
    for half in (first, second):
        assert list(np.bincount(half.circumstance, minlength=3)) == list(np.bincount(circumstances, minlength=3) // 2)


@pytest.mark.parametrize("games", [4, 5, 8])
def test_the_halves_have_had_the_same_practice(games):
    first, second = halves_of(person_in([0] * games))
    assert first.game.mean() == second.game.mean()


def test_peers_have_nearly_the_same_mix():
    mixes = [[0, 0, 1, 1], [0, 1], [0, 0, 0, 1, 1], [0, 0], [0, 0, 0], [1, 1], [0, 0, 0, 0, 0, 1]]
    assert list(pd.factorize(peer_groups([person_in(mix) for mix in mixes]))[0]) == [0, 0, 0, 1, 1, 2, 1]


# Reliability


def test_the_correlation_is_between_first_and_second_games_in_each_condition():
    players = with_m3(np.linspace(0.2, 0.9, 30))
    log = pd.concat([class_of(players, 2, condition="quiet"), class_of(players, 2, seed=2, condition="noisy")])
    first, second = (mg.fit(log[log.game == game], by="player") for game in (1, 2))
    found = reliability(log)
    for name in CHANCES:
        assert found.players[name] == (first[name] + second[name]).count()
        assert found.correlation[name] == pytest.approx(first[name].corr(second[name]))
    assert found.reliability["m3"] == pytest.approx(2 / (1 + 1 / found.correlation["m3"]))


@pytest.mark.parametrize(("spread", "games"), [(0, 4), (0.1, 4), (0.2, 3)])
def test_the_true_reliability_is_recovered(spread, games):
    people, times = 200, games / (games // 2)
    truths = truths_of(people, spread)
    log = class_of(with_m3(truths), games)
    true = np.corrcoef(truths, mg.fit(log, by="player").m3)[0, 1] ** 2 if spread else 0
    between_halves = true / (times - (times - 1) * true)
    error = (1 - between_halves**2) / math.sqrt(people) * times / (1 + (times - 1) * between_halves) ** 2
    assert reliability(log).reliability["m3"] == pytest.approx(true, abs=4 * error)


@pytest.mark.parametrize("correlation", [0, 0.3, 0.8])
def test_the_interval_holds_the_truth_though_people_play_different_numbers_of_games(correlation):
    rng, classes = np.random.default_rng(1), 300
    in_a_half = np.repeat([1, 6], [6, 18])
    errors = np.sqrt((1 - correlation) / in_a_half / np.mean(1 / in_a_half))[:, None]
    held = 0
    for _ in range(classes):
        pairs = math.sqrt(correlation) * rng.normal(size=(24, 1)) + errors * rng.normal(size=(24, 2))
        row = split_half._row_for(pairs, np.ones((24, 1)), np.outer(in_a_half, [1, 2]))
        held += row.correlation_low <= correlation <= row.correlation_high
    assert held / classes == pytest.approx(0.95, abs=4 * math.sqrt(0.95 * 0.05 / classes))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from([0.0, 0.3, 0.6, 1.0])] * 2), min_size=5, max_size=30))
def test_an_interval_holds_its_estimate_and_has_width_or_else_a_note_says_why(pairs):
    row = split_half._row_for(np.array(pairs), np.ones((len(pairs), 1)), np.tile([1, 2], (len(pairs), 1)))
    if math.isnan(row.reliability):
        assert "does not vary" in row.note
    else:
        assert 0 <= row.low <= row.reliability <= row.high <= 1
        assert row.low < row.high


def test_a_clearly_negative_correlation_is_no_proof_of_a_reliability_of_zero():
    first = np.linspace(0.1, 0.9, 20)
    row = split_half._row_for(np.column_stack([first, 1 - first]), np.ones((20, 1)), np.tile([1, 2], (20, 1)))
    assert row.correlation_high < 0
    assert row.reliability == 0
    assert row.high == pytest.approx(2 / (1 + 1 / math.tanh(1.959964 / math.sqrt(17))))


@pytest.mark.parametrize("second", [{"condition": "noisy"}, {"condition": "quiet", "pairs": 6}], ids=["room", "deck"])
def test_a_difference_between_conditions_or_decks_does_not_pass_for_one_between_people(second):
    log = pd.concat(
        [class_of(with_m3([0.8] * 50), condition="quiet"), class_of(with_m3([0.3] * 50), seed=2, first=50, **second)]
    )
    assert abs(reliability(log).correlation["m3"]) < 4 / math.sqrt(100)
    assert (reliability(log, by=None).low["m3"] > 0.8) == ("pairs" not in second)
    pooled = fit_players(log).m3_pooled
    assert error_of(pooled, np.repeat([0.8, 0.3], 50)) < 0.04  # A raw estimate's error is twice that.


def test_infinite_half_lives_count():
    log = class_of([DecayPlayer(2, MEMORY), PaperPlayer(MEMORY)] * 5)
    table = fit_players(log, "decay")
    assert np.isinf(table.half_life).any()
    assert reliability(log, "decay").players["half_life"] == 10
    assert table.half_life_reliability_low.min() > 0.5
    assert table.half_life_pooled_high[::2].max() < table.half_life_pooled_low[1::2].min()


def test_a_player_with_one_game_is_left_out_of_the_reliability_but_is_pooled(varied):
    log = pd.concat([varied, class_of(with_m3([0.5]), games=1, first=99)])
    found = reliability(log)
    assert found.correlation["m3"] == pytest.approx(reliability(varied).correlation["m3"])
    assert "1 of 13 players left out for having no two games" in found.note["m3"]
    assert 0 < fit_players(log).m3_pooled[99] < 1


@pytest.mark.parametrize(("people", "games"), [(1, 6), (4, 4), (8, 1)])
def test_too_small_a_log_gets_a_note_in_place_of_a_reliability(people, games):
    log = class_of(with_m3([0.5] * people), games)
    assert reliability(log).reliability.isna().all()
    table = fit_players(log)
    assert table.note.str.contains("needs 5 players who each have two games").all()
    assert table.m3_pooled.isna().all() == table.note.str.contains("pooling needs").all() == (people < 3)


def test_perfect_players_have_no_reliability_and_pooled_intervals_that_reach_one():
    table = fit_players(class_of([PaperPlayer()] * 6))
    assert table.m3_reliability.isna().all()
    assert table.note.str.contains("does not vary").all()
    assert (table.m3_pooled_high == 1).all()
    assert table.m3_pooled_low.between(0.9, 0.999).all()


@pytest.mark.parametrize("call", [reliability, fit_players])
@pytest.mark.parametrize("argument", ["model", "by", "lapse"])
def test_a_bad_argument_is_named(varied, call, argument):
    with pytest.raises(ValueError, match=argument):
        call(varied, **{argument: "nonsense"})


# Pooling


def test_the_table_is_that_of_fit_with_the_reliability_in_every_row(varied):
    table, raw = fit_players(varied), mg.fit(varied, by="player").drop(columns="note")
    pd.testing.assert_frame_equal(table[raw.columns], raw)
    worth = table[["m3_reliability", "m3_reliability_low", "m3_reliability_high"]].to_numpy()
    assert (worth == reliability(varied).loc["m3", ["reliability", "low", "high"]].to_numpy(float)).all()


def test_pooling_agrees_with_the_textbook_formulas_for_normal_errors():
    raw, error = np.array([0.35, 0.4, 0.42, 0.45, 0.5, 0.5, 0.52, 0.58, 0.6, 0.66]), 0.06
    variances = error**2 + np.linspace(0, 0.5, 501) ** 2
    weights = variances ** ((1 - len(raw)) / 2) * np.exp(-len(raw) * raw.var() / variances / 2)
    expected = raw + np.average(error**2 / variances, weights=weights) * (raw.mean() - raw)
    likelihoods = stats.norm.pdf(POINTS, raw[:, None], error)
    chances = normalised(likelihoods * priors_from_others(likelihoods, np.zeros(len(raw))))
    assert chances @ POINTS == pytest.approx(expected, abs=0.002)


def test_at_a_moderate_spread_pooling_beats_both_baselines_and_its_intervals_hold():
    truths = truths_of(180, 0.1)
    log = class_of(with_m3(truths))
    table = pd.concat(fit_players(part) for _, part in log.groupby(log.player // 30))
    class_means = table.m3.groupby(table.index // 30).transform("mean")
    assert error_of(table.m3_pooled, truths) < 0.9 * min(error_of(table.m3, truths), error_of(class_means, truths))
    held = (table.m3_pooled_low <= truths) & (truths <= table.m3_pooled_high)
    assert held.mean() == pytest.approx(0.95, abs=4 * math.sqrt(0.95 * 0.05 / 180))


def test_identical_players_are_drawn_together_but_keep_their_doubt():
    log = class_of(with_m3([0.55] * 30), games=2)
    table, as_one = fit_players(log), mg.fit(log).iloc[0]
    assert table.m3_pooled.std() < table.m3.std() / 2
    assert (table.m3_pooled_high - table.m3_pooled_low).min() > as_one.m3_high - as_one.m3_low
    assert table.m4.isna().any()
    assert table.m4_pooled.notna().all()


def test_capacities_are_pooled():
    capacities = np.tile([2, 4, 6], 3)
    table = fit_players(class_of([CapacityPlayer(one, MEMORY) for one in capacities]), "capacity")
    assert error_of(table.capacity_pooled, capacities) < 1
    assert (table.capacity_pooled_low < table.capacity_pooled_high).all()


def test_habits_are_pooled_where_the_log_can_show_them():
    seen = np.tile([0.1, 3], 4)
    table = fit_players(class_of([HabitsPlayer(4, MEMORY, seen=one) for one in seen]), "habits")
    assert table.seen_pooled[::2].max() < 1 < table.seen_pooled[1::2].min()
    assert table.seen_reliability_low.min() > 0.5
    assert np.log(table.early_pooled).std() < np.log(table.early).std()
    assert table.next_card_pooled.isna().all()


def test_the_results_are_the_same_without_compiling():
    log = class_of(with_m3(np.linspace(0.2, 0.9, 5)), games=2, pairs=6)
    with running("plain"):
        plain = fit_players(log)
    with running("compiled"):
        pd.testing.assert_frame_equal(fit_players(log), plain)
