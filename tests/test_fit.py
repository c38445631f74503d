"""The fitting against independent calculations. The simulation studies are in test_fit_recovery.py."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from second_likelihood import situations, surfaces, top

import memgame as mg
from memgame._engine import compiling
from memgame.cards import PaperPlayer, Rules, play_many
from memgame.memory import CHANCES
from memgame.people import (
    MODELS,
    CapacityPlayer,
    DecayPlayer,
    LogError,
    compare_models,
    games_needed,
    log_of,
)
from memgame.people.fitting.choices import describe
from memgame.people.fitting.flips import prepared
from memgame.people.fitting.likelihood import Evidence, evidence_of
from memgame.people.fitting.models import PARAMETERS, Fitted, fitted, forgetting_of
from memgame.people.fitting.search import maximum

MEMORY = mg.Memory(0.7, 0.8, 0.85, 0.6)
DROP = stats.chi2.ppf(0.95, 1) / 2
SPANS = {"capacity": "capacity", "decay": "half_life"}


@pytest.fixture(autouse=True)
def _without_compiling(monkeypatch):
    monkeypatch.setattr(compiling, "PLAIN_SECONDS", math.inf)


def played(player, games, pairs=6, **columns):
    return log_of(play_many(pairs, player, games, seed=1), **columns)


def typed(faces, positions, pairs):
    """One game, from the deck's faces and the positions that were flipped."""
    log = pd.DataFrame({"position": positions, "face": [faces[position] for position in positions]})
    return log.assign(game=1, pairs=pairs, move=np.arange(len(log)) // 2 + 1)


def greatest(function):
    inside = optimize.minimize_scalar(lambda x: -function(x), bounds=(0, 1), options={"xatol": 1e-8})
    return max(-inside.fun, function(0), function(1))


def edges(profile, inside, level):
    return [
        end if profile(end) >= level else optimize.brentq(lambda x: profile(x) - level, inside, end) for end in (0, 1)
    ]


def intervals(halves, level):
    """The ranges of m1 to m4 within which the two surfaces together can reach the level."""
    tops = [top(surface) for surface in halves]
    room = sum(height for height, _ in tops) - level
    for surface, (height, (recall, explore)) in zip(halves, tops, strict=True):
        yield edges(lambda x, surface=surface: greatest(lambda y: surface(x, y)), recall, height - room)
        yield edges(lambda y, surface=surface: greatest(lambda x: surface(x, y)), explore, height - room)


def height_at(log, **span):
    return sum(top(surface)[0] for surface in surfaces(log, **span))


def reported_intervals(row):
    return np.array([[row[f"{name}_low"], row[f"{name}_high"]] for name in CHANCES])


# Estimates and their intervals


@pytest.mark.parametrize("lapse", mg.READINGS)
def test_the_estimates_and_intervals_are_those_of_the_profile_likelihood(lapse):
    log = played(PaperPlayer(mg.Memory(0.7, 0.8, 0.6, 0.5, lapse)), 12)
    row = mg.fit(log, lapse=lapse).loc["all"]
    halves = surfaces(log, lapse)
    heights, memories = zip(*map(top, halves), strict=True)
    assert (row.games, row.flips, row.note) == (12, len(log), "")
    assert row.log_likelihood == pytest.approx(sum(heights), abs=1e-6)
    assert list(row[list(CHANCES)]) == pytest.approx(np.ravel(memories), abs=1e-5)
    assert reported_intervals(row) == pytest.approx(np.array(list(intervals(halves, sum(heights) - DROP))), abs=5e-6)


@pytest.mark.parametrize("true_capacity", [4, 7])
def test_the_capacity_and_its_interval_come_from_trying_every_capacity(true_capacity):
    log = played(CapacityPlayer(true_capacity, mg.Memory.uniform(0.7)), 4)
    row = mg.fit(log, "capacity").iloc[0]
    heights = pd.Series({capacity: height_at(log, capacity=capacity) for capacity in [*range(12), math.inf]})
    level = heights.max() - DROP
    likely = heights.index[heights >= level]
    largest_of_the_best = heights[::-1].round(6).idxmax()
    assert row.capacity == largest_of_the_best
    assert (np.ceil(row.capacity_low), np.floor(row.capacity_high)) == (likely.min(), likely.max())
    assert row.log_likelihood == pytest.approx(heights.max(), abs=1e-6)
    ends = np.array([list(intervals(surfaces(log, capacity=capacity), level)) for capacity in likely])
    widest = np.column_stack([ends.min(axis=(0, 2)), ends.max(axis=(0, 2))])
    assert reported_intervals(row) == pytest.approx(widest, abs=1e-5)


def test_the_half_life_and_its_interval_are_those_of_the_profile_likelihood():
    log = played(DecayPlayer(4, MEMORY), 10)
    row = mg.fit(log, "decay").iloc[0]
    best = optimize.minimize_scalar(lambda span: -height_at(log, half_life=span), bounds=(1, 20))
    ends = [
        optimize.brentq(lambda span: height_at(log, half_life=span) + best.fun + DROP, best.x, far, xtol=1e-4)
        for far in (0.5, 100)
    ]
    step = 2 ** (1 / 128) - 1  # The half-lives that are tried lie this far apart.
    assert [row.half_life_low, row.half_life, row.half_life_high] == pytest.approx([ends[0], best.x, ends[1]], rel=step)
    assert row.log_likelihood == pytest.approx(height_at(log, half_life=row.half_life), abs=1e-6)


@pytest.mark.parametrize(("model", "span"), [("capacity", 2), ("capacity", 5), ("decay", 3.0)])
def test_each_flip_is_described_as_the_second_likelihood_describes_it(model, span):
    log = played(PaperPlayer(mg.Memory(0.1, 0.8, 0.3, 0.8)), 4)
    expected = np.array(list(situations(log, **{SPANS[model]: span})))[:, :4]
    assert np.transpose(describe(prepared(log)[1], forgetting_of(model, span))) == pytest.approx(expected)


@pytest.mark.parametrize("truth", itertools.product([0, 0.04, 0.5, 0.97, 1], repeat=2), ids=str)
def test_the_search_finds_a_known_peak_also_at_and_near_the_ends(truth):
    # Counts in proportion to the chances at some point make that point the maximum (Gibbs's inequality).
    cases = np.random.default_rng(1).dirichlet(np.ones(6), size=4)
    first, second = truth
    counts = np.outer([1 - first, first], [1 - second, second]).ravel() @ cases
    peak = maximum(Evidence(*cases, counts))
    assert (peak.first, peak.second) == pytest.approx(truth, abs=2e-6)
    assert peak.height == pytest.approx(counts @ np.log(counts))


def test_unfinished_games_count_and_a_missing_name_is_a_group():
    log = pd.concat([typed("ABAB", [0], 2).assign(side="a"), typed("ABAB", [0], 2).assign(game=2, side=None)])
    fits = mg.fit(log, by="side")
    assert (fits.index.name, fits.games.tolist(), fits.flips.tolist()) == ("side", [1, 1], [1, 1])
    assert fits.log_likelihood.tolist() == pytest.approx([math.log(1 / 4)] * 2)


def test_a_capacity_player_plays_as_at_a_table_with_that_capacity():
    own, ruled = (
        play_many(6, CapacityPlayer(3, MEMORY), 20, 1),
        play_many(6, PaperPlayer(MEMORY), 20, 1, Rules(capacity=3)),
    )
    assert [game.flips for game in own] == [game.flips for game in ruled]


def test_intervals_at_the_ends_and_without_information():
    perfect = mg.fit(log_of(play_many(8, games=10, seed=1))).iloc[0]
    assert perfect.m3 == perfect.m3_high == 1 > perfect.m3_low > 0.8
    silent = mg.fit(pd.DataFrame({"position": [0, 1, 2, 3], "face": [*"AABB"]})).iloc[0]
    assert silent[list(CHANCES)].isna().all()
    assert "says nothing about m3" in silent.note
    unneeded = mg.fit(log_of(play_many(6, PaperPlayer(mg.Memory(lapse="explore")), 5, seed=1)), "decay").iloc[0]
    assert (unneeded.half_life, unneeded.note) == (np.inf, "no sign of forgetting")


def test_groups_within_a_game_see_its_earlier_flips():
    log = log_of(play_many(6, PaperPlayer(MEMORY), 20, seed=1))
    halves = mg.fit(log.assign(flip_kind=np.arange(len(log)) % 2), by=["flip_kind"])
    assert [halves.m1[0], halves.m3[1]] == pytest.approx(list(mg.fit(log)[["m1", "m3"]].iloc[0]))


def test_a_flat_top_gives_only_a_range():
    # No pair is ever known, so first flips show only (1 + m1) × m2: many values of either are equally likely.
    games = [typed("ABCDEFGH", positions, 8) for positions in [[0, 1, 2, 3, 4, 5, 6]] * 7 + [[0, 1, 2, 3, 4, 5, 0]]]
    row = mg.fit(pd.concat(game.assign(game=number) for number, game in enumerate(games))).iloc[0]
    assert math.isnan(row.m2)
    assert 0 < row.m2_low < row.m2_high == 1
    assert "the log gives only a range for m2" in row.note


@pytest.mark.parametrize(("model", "span"), SPANS.items())
def test_one_move_says_nothing_about_forgetting(model, span):
    row = mg.fit(typed("ABAB", [0, 1], pairs=2), model).iloc[0]
    assert row[[span, f"{span}_low", f"{span}_high"]].isna().all()
    assert row.note == "; ".join(f"the log says nothing about {name}" for name in [*CHANCES, span])
    assert row.log_likelihood == pytest.approx(math.log(1 / 4 / 3))


def test_an_opponents_flips_are_seen_but_not_fitted():
    log = played(PaperPlayer(MEMORY), 6)
    log["mover"] = np.where(log.move % 3 == 0, "computer", "sam")
    alone = mg.fit(log.drop(columns="mover").assign(who=log.mover), by="who").loc["sam"]
    assert alone.flips == (log.mover == "sam").sum()
    pd.testing.assert_series_equal(mg.fit(log).iloc[0], alone, check_names=False)


def test_flips_after_two_cards_of_unknown_face_are_left_out():
    log = pd.DataFrame({"position": [0, 1, 2, 3, 2, 4], "match": ["", "yes", "", "no", "", "no"], "pairs": 4})
    row = mg.fit(log).iloc[0]
    assert row.flips == 4
    assert row.note.endswith("; 2 flips of unfinished games are left out, because their cards' pairs are unknown")


def test_groups_keep_their_order_and_are_fitted_apart():
    log = played(PaperPlayer(MEMORY), 4).assign(Side=lambda log: log.game % 2, age=lambda log: -log.game)
    fits = mg.fit(log, by=["side", "age"])
    assert fits.index.names == ["Side", "age"]
    assert list(fits.index) == [(1, -1), (0, -2), (1, -3), (0, -4)]
    pd.testing.assert_series_equal(fits.iloc[2], mg.fit(log[log.game == 3]).iloc[0], check_names=False)


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (typed("ABAB", [0, 0], 2), "already face up"),
        (typed("ABAB", [0, 2, 0, 1], 2), "has been removed"),
        (typed("ABAB", [0, 2, 1, 2], 2), "has been removed"),
        (typed("ABACA", [0, 1, 2, 3, 4], 3), "three positions"),
        (typed("ABC", [0, 1, 2], 2), "at least 3 pairs"),
        (typed("ABAB", [0, 1, 0], 2).assign(face=[*"ABB"]), "but showed"),
        (typed("ABAB", [0, 1], 2).assign(pairs=[2, 3]), "the same throughout"),
        (typed("ABAB", [0, 1], 2).assign(position=[0, None]), "position is empty"),
        (typed("ABAB", [0, 1, 2, 3], 2).assign(move=[1, 1, 3, 3]), "move is 3"),
    ],
)
def test_an_impossible_game_in_the_native_form_is_refused(log, cause):
    with pytest.raises(LogError, match=cause):
        mg.fit(log)


@pytest.mark.parametrize("model", MODELS)
def test_a_fit_gives_its_values_and_its_player(model):
    found = fitted(prepared(played(CapacityPlayer(3, MEMORY), 6))[1], model, "random")
    values, player = found.values(), found.player()
    assert list(values) == list(found.estimates()) == list(PARAMETERS[model])
    assert player.memory == mg.Memory(*(values.pop(name) for name in CHANCES), "random")
    assert {name: getattr(player, name) for name in values} == values


# No interval has zero width

MEMORIES = st.builds(mg.Memory, *[st.sampled_from([0, 0.5, 1])] * 4)
PLAYERS = st.one_of(
    st.builds(PaperPlayer, MEMORIES),
    st.builds(CapacityPlayer, st.integers(0, 5), MEMORIES),
    st.builds(DecayPlayer, st.sampled_from([0.01, 2, 10**5]), MEMORIES),
)


@pytest.mark.parametrize("model", MODELS)
@settings(max_examples=8, deadline=None, derandomize=True, database=None)
@given(player=PLAYERS, pairs=st.integers(1, 4), games=st.sampled_from([1, 4, 16]))
def test_an_interval_has_some_width_and_holds_its_estimate(model, player, pairs, games):
    row = mg.fit(played(player, games, pairs), model).iloc[0]
    for name in PARAMETERS[model]:
        value, low, high = row[[name, f"{name}_low", f"{name}_high"]]
        assert low < high or f"nothing about {name}" in row.note or f"{name} needs" in row.note
        assert low <= value <= high or math.isnan(value)


def test_a_lone_capacity_gets_all_that_rounds_to_it():
    row = mg.fit(played(CapacityPlayer(3), 30), "capacity").iloc[0]
    assert (row.capacity_low, row.capacity, row.capacity_high) == (2.5, 3, 3.5)
    assert "no capacity but 3 fits" in row.note


@pytest.fixture
def as_if_huge(monkeypatch):
    """Count each flip a hundred million times."""

    def magnified(choices, lapse):
        evidence = evidence_of(choices, lapse)
        return evidence._replace(counts=evidence.counts * 1e8)

    monkeypatch.setattr("memgame.people.fitting.models.evidence_of", magnified)


@pytest.mark.usefixtures("as_if_huge")
def test_a_huge_log_rules_out_nothing_beyond_the_search():
    log = played(PaperPlayer(), 10)
    row = mg.fit(log, "decay").iloc[0]
    assert (row.half_life_low, row.half_life_high) == (2048, math.inf)
    assert 1 - 2e-6 < row.m3_low < row.m3_high == 1
    row = mg.fit(played(PaperPlayer(mg.Memory(0, 1, 0, 1, "explore")), 10), "capacity", lapse="explore").iloc[0]
    assert row.capacity_low <= 12 < row.capacity_high == math.inf


@pytest.mark.usefixtures("as_if_huge")
def test_a_half_life_is_refined_until_its_interval_shows():
    log = played(DecayPlayer(4, MEMORY), 10)
    row = mg.fit(log, "decay").iloc[0]
    before, at, after = (height_at(log, half_life=row.half_life + step) for step in (-0.05, 0, 0.05))
    bend = 1e8 * (2 * at - before - after) / 0.05**2
    assert row.half_life_high - row.half_life_low == pytest.approx(2 * math.sqrt(2 * DROP / bend), rel=0.3)


def test_a_gain_with_no_spread_has_no_interval():
    table = compare_models(played(PaperPlayer(), 6), folds=2)
    assert table.gain["decay"] == 0
    assert table.loc[["lapses", "decay"], ["low", "high"]].isna().all(axis=None)


# Studies


@pytest.fixture(scope="module")
def two_conditions():
    """Players 0 to 3 do the first condition, and players 1 to 4 the second."""
    quiet = played(PaperPlayer(mg.Memory.uniform(0.7)), 12, condition="quiet")
    noisy = played(PaperPlayer(mg.Memory.uniform(0.5)), 12, condition="noisy")
    return pd.concat([quiet.assign(player=quiet.game % 4), noisy.assign(player=noisy.game % 4 + 1)])


@pytest.mark.parametrize("unit", ["player", "game"])
def test_the_comparison_of_models_is_a_ratio_estimate_over_held_out_units(unit):
    log = played(DecayPlayer(2, MEMORY), 6, pairs=4)
    log["player"] = (log.game - 1) % 3 if unit == "player" else "sam"
    fold = pd.factorize(log[unit])[0] % 2
    models = ["lapses", *SPANS]
    scores = pd.DataFrame(index=log[unit].unique(), columns=models, dtype=float)
    for model, held in itertools.product(models, range(2)):
        best = Fitted(prepared(log[fold != held])[1], model, "random").best
        m1, m2, m3, m4 = np.clip(best.memories, 0.001, 0.999)
        span = {SPANS[model]: best.span} if model in SPANS else {}
        for member, flips in log[fold == held].groupby(unit):
            first, second = surfaces(flips, "random", **span)
            scores.loc[member, model] = first(m1, m2) + second(m3, m4)

    flips = log.groupby(unit).size()
    result = compare_models(log, folds=2, lapse="random")
    assert tuple(result.index) == MODELS
    for model in models:
        gains = scores[model] - scores.lapses
        gain = gains.sum() / len(log)
        error = math.sqrt(((gains - gain * flips) ** 2).sum() * len(flips) / (len(flips) - 1)) / len(log)
        low, high = gain + stats.t.ppf([0.025, 0.975], len(flips) - 1) * (error or math.nan)
        expected = {"held_out": scores[model].sum() / len(log), "gain": gain, "low": low, "high": high}
        assert result.loc[model].to_dict() == pytest.approx(expected | {"better_for": (gains > 0).mean()}, nan_ok=True)


def test_the_first_of_the_models_named_is_the_baseline():
    log = played(DecayPlayer(2, MEMORY), 4, pairs=4)
    scores = compare_models(log, folds=2).held_out
    chosen = compare_models(log, folds=2, models=["decay", "lapses"])
    assert chosen.gain.to_dict() == pytest.approx({"decay": 0, "lapses": scores["lapses"] - scores["decay"]})


def test_models_compared_within_groups_add_up_each_players_own_flips():
    log = played(DecayPlayer(2, MEMORY), 4, pairs=3)
    log = log.assign(player=log.game % 2, condition=log.game > 2, mover=np.where(log.move == 2, "computer", "child"))
    groups = [flips for _, flips in log.groupby("condition")]
    totals = sum(compare_models(flips).held_out * (flips.mover == "child").sum() for flips in groups)
    pd.testing.assert_series_equal(compare_models(log, "condition").held_out, totals / (log.mover == "child").sum())
    assert totals.index.name == "model"


def test_the_games_needed_scale_the_interval_of_300_games():
    memory = mg.Memory(0.5, 0.6, 0.7, 0.4, "random")
    halves = surfaces(played(PaperPlayer(memory), 300, pairs=4), "random")
    level = sum(top(surface)[0] for surface in halves) - DROP
    games = np.array([300 * ((high - low) / 2 / 0.05) ** 2 for low, high in intervals(halves, level)])
    needed = games_needed(memory, 4, margin=0.05, seed=1)
    assert needed.to_dict() == dict(zip(CHANCES, np.ceil(games), strict=True))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda log: mg.fit(log, "fading"), "model must be one of"),
        (lambda log: mg.fit(log, lapse="slip"), "lapse must be one of"),
        (lambda log: mg.fit(log, by="age"), "by: the log has no column 'age'"),
        (lambda log: compare_models(log, folds=1), "folds must be at least 2"),
        (lambda log: compare_models(log, models=["fading"]), "models must be one of"),
        (lambda log: compare_models(log, models=["decay", "decay"]), "none twice"),
        (lambda log: compare_models(log, "player"), "at least two players in '1'"),
        (lambda log: compare_models(log[log.player == 0], "game"), "at least two games in '4'"),
        (lambda log: games_needed(MEMORY, 4, margin=0), "margin must be above 0"),
        (lambda log: games_needed(MEMORY, 1), "pairs must be at least 2"),
        (lambda log: games_needed(MEMORY, 65), "pairs must be at most 64"),
    ],
)
def test_a_bad_argument_is_named(two_conditions, call, message):
    with pytest.raises(ValueError, match=message):
        call(two_conditions)
