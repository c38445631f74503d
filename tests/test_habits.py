"""The habits model: its player and its likelihood against a plain card-by-card law, and its fit against SciPy."""

import math
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

import memgame as mg
from memgame.board import Board
from memgame.cards import PaperPlayer, Rules, Table, play, play_many
from memgame.experiments.habits_player import HABITS
from memgame.people import DecayPlayer, HabitsPlayer, compare_models, log_of
from memgame.people.fitting.flips import prepared
from memgame.people.fitting.habits.likelihood import Likelihood
from memgame.people.fitting.habits.situations import situations_of
from memgame.people.fitting.models import PARAMETERS, fitted

MEMORY = mg.Memory(0.6, 0.7, 0.5, 0.8)
WEIGHTS = {"seen": 0.7, "last_move": 0.3, "after_match": 0.4, "early": 2.5, "revisits": 4, "newer_first": 0.3}
PLAYER = HabitsPlayer(5, MEMORY, **WEIGHTS, next_card=4)
TRUTH = {"m1": 0.6, "m2": 0.7, "m3": 0.5, "m4": 0.8, "half_life": 5} | WEIGHTS | {"next_card": 4}
DROP = stats.chi2.ppf(0.95, 1) / 2

# It has revisits on either flip, known pairs, a match, and the end of the board.
DEAL = "ABCDEFGABCDEFG"
SCRIPT = [0, 1, 2, 7, 1, 3, 8, 2, 4, 11, 3, 13, 9]


def played(player, games, seed=1, pairs=6):
    return log_of(play_many(pairs, player, games, seed))


def on_a_board(log):
    return log.assign(row=log.position // 4, column=log.position % 4)


def point_of(m1, m2, m3, m4, half_life, **weights):
    return np.array([m1, m2, m3, m4, 0.5 ** (1 / half_life), *(math.log(weights.get(name, 1)) for name in HABITS)])


def likelihood_of(log, lapse="guess"):
    return Likelihood(situations_of(prepared(log)[1]), lapse)


def table_after(positions):
    table = Table(DEAL)
    for position in positions:
        table.flip(position)
    return table


def assert_picks_follow(player, view, chances):
    rng = Random(1)
    picks = Counter(player.choose(view, rng) for _ in range(4000))
    assert sum(chances) == pytest.approx(1)
    assert stats.chisquare([picks[position] for position in view.face_down], 4000 * np.array(chances)).pvalue > 1e-4


# The law, card by card. It shares no code with the library, and sees only the flips so far.

SLIPS = {"guess": (0.5, 0.5), "random": (1, 0), "explore": (0, 0)}  # With a target in mind, and with none.


def targets_after(deal, flipped):
    """The face-down cards, and each target as a list of them."""
    moves = zip(flipped[::2], flipped[1::2], strict=False)
    taken = {deal[first] for first, second in moves if deal[first] == deal[second]}
    face_up = flipped[-1:] if len(flipped) % 2 else []
    down = [card for card in sorted(deal) if deal[card] not in taken and card not in face_up]
    by_face = [[card for card in down if deal[card] == face] for face in {deal[card] for card in face_up or down}]
    return down, [cards for cards in by_face if set(cards) <= set(flipped)]


def is_revisit(deal, flipped, card):
    return card in flipped and not any(card in cards for cards in targets_after(deal, flipped)[1])


def plain_weights(deal, flipped, truth):
    down, _ = targets_after(deal, flipped)
    moves, half = divmod(len(flipped), 2)
    last_move = flipped[2 * moves - 2 : 2 * moves] if moves else []
    revisits = sum(is_revisit(deal, flipped[:number], flipped[number]) for number in range(half, 2 * moves, 2))
    further_on = [card for card in down if not flipped or card > flipped[-1]]
    weights = {}
    for card in down:
        powers = {"last_move": card in last_move, "next_card": card in further_on[:1]}
        if card in flipped:
            powers["seen"] = 1
            powers["after_match"] = deal[last_move[0]] == deal[last_move[1]]
            powers["early"] = np.mean([-1 if other in flipped else 1 for other in down])
            powers["revisits"] = revisits / moves
        weights[card] = math.prod(truth[name] ** power for name, power in powers.items())
    return weights


def plain_chances(deal, flipped, truth, lapse="guess"):
    """For each face-down card, the chance that it is flipped next. `deal` has the face at each position."""
    down, targets = targets_after(deal, flipped)
    age = {card: flipped[::-1].index(card) for card in flipped}
    trace = {card: 0.5 ** (age[card] / truth["half_life"]) if card in age else 0 for card in down}
    strengths = [math.prod(trace[card] for card in cards) for cards in targets]
    in_mind = 1 - math.prod(1 - strength for strength in strengths)
    recall, explore = (truth["m3"], truth["m4"]) if len(flipped) % 2 else (truth["m1"], truth["m2"])
    slip = np.dot(SLIPS[lapse], [in_mind, 1 - in_mind])
    exploring = (recall * (1 - in_mind) + (1 - recall) * (1 - slip)) * explore

    weights = plain_weights(deal, flipped, truth)
    newness = {card: weights[card] * (1 - trace[card]) for card in down}
    ways = [(exploring, newness if any(newness.values()) else weights), (1 - recall * in_mind - exploring, weights)]
    for cards, strength in zip(targets, strengths, strict=True):
        newer = min(cards, key=age.get)
        shares = {card: truth["newer_first"] if card == newer else 1 for card in cards}
        ways.append((recall * in_mind * strength / sum(strengths), shares))
    return {card: sum(way * shares.get(card, 0) / sum(shares.values()) for way, shares in ways) for card in down}


# The player and the likelihood


def test_the_weights_of_one_flip_by_hand():
    # Twelve cards are down, and three of them seen. One of three first flips was a revisit. The last move was a match.
    view = table_after([0, 1, 1, 2, 3, 10]).view()
    seen = 0.7 * 0.4 * 2.5 ** (9 / 12 - 3 / 12) * 4 ** (1 / 3)
    weights = np.array([{0: seen, 1: seen, 2: seen, 11: 4}.get(position, 1) for position in view.face_down])
    assert_picks_follow(HabitsPlayer(5, mg.Memory.uniform(0), **WEIGHTS, next_card=4), view, weights / weights.sum())


@pytest.mark.parametrize(
    ("flips", "lapse", "half_life"),
    [
        *((flips, "guess", 5) for flips in [0, 1, 6, 8, 9, 10, 11, 12, 13]),
        *((flips, lapse, 5) for flips in [8, 13] for lapse in ["random", "explore"]),
        *((flips, "guess", math.inf) for flips in [12, 13]),
    ],
)
def test_the_player_follows_the_plain_law(flips, lapse, half_life):
    chances = plain_chances(dict(enumerate(DEAL)), SCRIPT[:flips], TRUTH | {"half_life": half_life}, lapse)
    player = HabitsPlayer(half_life, mg.Memory(0.6, 0.7, 0.5, 0.8, lapse), **WEIGHTS, next_card=4)
    assert_picks_follow(player, table_after(SCRIPT[:flips]).view(), list(chances.values()))


def random_game(rng, pairs, truth, lapse, last_move=math.inf, reshuffle_after=None):
    """A row for each flip of a game of random cards, with the flip's chance by the plain law."""
    deal = dict(enumerate(rng.sample(2 * list(range(pairs)), 2 * pairs)))
    flipped, reshuffles, move = [], 0, 1
    while targets_after(deal, flipped)[0] and move <= last_move:
        mover = rng.choice(["player", "player", "computer", "hint"]) if move > 1 else "player"
        for _ in range(2):
            chances = plain_chances(deal, flipped, truth, lapse)
            card = rng.choice(list(chances))
            flipped.append(card)
            flip = {"pairs": pairs, "move": move, "position": card, "face": deal[card]}
            yield flip | {"mover": mover, "reshuffles": reshuffles, "chance": chances[card]}
        if move == reshuffle_after:
            down, _ = targets_after(deal, flipped)
            deal = dict(zip(rng.sample(down, len(down)), [deal[card] for card in down], strict=True))
            flipped, reshuffles = [], 1
        move += 1


CHANCE, WEIGHT = st.floats(0.05, 0.95), st.floats(0.05, 20)
TRUTHS = st.fixed_dictionaries(
    dict.fromkeys(["m1", "m2", "m3", "m4"], CHANCE)
    | {"half_life": st.floats(0.5, 50) | st.just(math.inf)}
    | dict.fromkeys(HABITS, WEIGHT)
)


@pytest.mark.parametrize("twist", [{}, {"last_move": 4}, {"reshuffle_after": 4}], ids=["whole", "cut", "reshuffled"])
@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(TRUTHS, st.sampled_from(list(SLIPS)), st.integers(2, 5), st.booleans(), st.integers(0, 1000))
def test_the_likelihood_follows_the_plain_law(twist, truth, lapse, pairs, has_board, seed):
    rng, felt = Random(seed), truth if has_board else truth | {"next_card": 1}
    log = pd.DataFrame(
        flip | {"game": game} for game in (1, 2) for flip in random_game(rng, pairs, felt, lapse, **twist)
    )
    logs, _ = likelihood_of(on_a_board(log) if has_board else log, lapse)(point_of(**truth))
    assert np.exp(logs) == pytest.approx(log.chance[log.mover == "player"].to_numpy())


@pytest.mark.parametrize("lapse", mg.READINGS)
def test_the_derivatives_are_those_of_the_likelihood(lapse):
    likelihood, point = likelihood_of(on_a_board(played(PLAYER, 3)), lapse), point_of(**TRUTH)
    differences = [(likelihood(point + step)[0] - likelihood(point - step)[0]) / 2e-6 for step in 1e-6 * np.eye(12)]
    assert likelihood(point)[1] == pytest.approx(np.array(differences), abs=1e-6)


@pytest.mark.parametrize("lapse", mg.READINGS)
@pytest.mark.parametrize("player", [DecayPlayer(4, MEMORY), PaperPlayer(MEMORY)], ids=["fading", "lasting"])
def test_with_no_habits_it_is_the_decay_model(player, lapse):
    log = played(player, 8)
    log["mover"] = np.where(log.move % 4 == 0, "computer", "sam")
    decay, habits = (fitted(prepared(log)[1], model, lapse) for model in ("decay", "habits"))
    assert likelihood_of(log, lapse)(point_of(**decay.values()))[0].sum() == pytest.approx(decay.height)
    assert habits.height >= decay.height


def test_the_player_can_be_simulated_swept_and_played_against():
    lengths = [game.moves for game in play_many(4, PLAYER, 200, seed=1)]
    run = mg.simulate(4, PLAYER, games=200, seed=2)
    assert abs(run.mean - np.mean(lengths)) < 4 * math.sqrt(2) * stats.sem(lengths)
    assert mg.sweep(4, [PLAYER], games=5, seed=1).last_move.unique().tolist() == [0.3]
    Board(pairs=4, opponent=PLAYER)


@pytest.mark.parametrize("rules", [Rules(flips=3), Rules(simultaneous=True), Rules(capacity=3), Rules(bag=True)])
def test_the_player_finishes_under_other_rules(rules):
    assert play(5, PLAYER, seed=1, rules=rules).moves >= 5


@pytest.mark.parametrize("weight", [0, -1, math.inf, math.nan, True, "2"])
def test_a_bad_weight_is_named(weight):
    with pytest.raises(ValueError, match="last_move must be a weight"):
        HabitsPlayer(5, last_move=weight)


# The fit


def test_the_estimates_and_intervals_are_those_that_scipy_finds():
    log = on_a_board(played(PLAYER, 25))
    likelihood, row = likelihood_of(log), mg.fit(log, "habits").iloc[0]

    def greatest(prior, **fixed):
        def cost(point):
            logs, slopes = likelihood(point)
            pull = prior * np.append(np.zeros(5), point[5:])
            return pull @ point / 2 - logs.sum(), pull - slopes.sum(axis=1)

        start = point_of(**TRUTH | fixed)
        bounds = [(0, 1)] * 4 + [(0.1, 0.999)] + [(-7, 7)] * 7
        bounds = [(at, at) if name in fixed else ends for name, at, ends in zip(TRUTH, start, bounds, strict=True)]
        return optimize.minimize(cost, start, jac=True, bounds=bounds, method="SLSQP", options={"ftol": 1e-10})

    estimates = point_of(**row[list(TRUTH)])
    assert estimates == pytest.approx(greatest(prior=1).x, abs=1e-4)
    assert row.log_likelihood == pytest.approx(likelihood(estimates)[0].sum())
    top = greatest(prior=0).fun
    for name in TRUTH:
        for end in row[[f"{name}_low", f"{name}_high"]]:
            drop = greatest(prior=0, **{name: end}).fun - top
            assert drop < DROP if end in (0, 1) else drop == pytest.approx(DROP, abs=1e-3)


def test_the_fit_recovers_its_player_and_predicts_it_best():
    log = on_a_board(played(PLAYER, 150, pairs=8))
    found = fitted(prepared(log)[1], "habits", "guess")
    assert list(found.values()) == list(PARAMETERS["habits"]) == list(TRUTH)
    for name, (value, low, high, _) in found.estimates().items():
        assert abs(value - TRUTH[name]) < high - low  # Four standard errors.
        assert high < 5 * low  # So that no interval passes by its width alone.
    assert found.player().last_move == found.values()["last_move"]
    assert compare_models(log[log.game <= 30], folds=2, models=["decay", "habits"]).low["habits"] > 0


def test_the_intervals_hold_the_truth_about_95_times_in_100():
    log = on_a_board(played(PLAYER, 200))
    fits = mg.fit(log.assign(player=log.game % 20), "habits", by="player")
    misses = sum(((fits[f"{name}_low"] > true) | (fits[f"{name}_high"] < true)).sum() for name, true in TRUTH.items())
    assert 2 <= misses <= 12 + 4 * math.sqrt(240 * 0.05 * 0.95)


def test_little_is_lost_on_players_who_have_no_habits():
    # Six needless parameters cost about a half each, shared among the flips that they were fitted to.
    log = played(DecayPlayer(6, MEMORY), 40)
    gain = compare_models(log, folds=2, models=["decay", "habits"]).gain["habits"]
    assert abs(gain) < 4 * 3 / (len(log) / 2)


def test_perfect_players_show_no_forgetting_and_no_habit():
    row = mg.fit(played(PaperPlayer(), 10), "habits").iloc[0]
    assert (row.m1, row.m3, row.half_life) == (1, 1, math.inf)
    assert row[["seen", "last_move"]].isna().all()  # Never flipping a seen card may be memory, or habit.


def test_two_games_give_moderate_weights_and_a_player_who_finishes():
    for seed in range(8):
        found = fitted(prepared(played(PLAYER, 2, seed))[1], "habits", "guess")
        assert all(1 / 20 < found.values()[name] < 20 for name in HABITS)
        assert play(6, found.player(), seed=seed).moves >= 6


def test_a_group_with_no_flips_of_its_own_says_nothing():
    log = played(PLAYER, 1)
    log["mover"] = np.where(log.move == 2, "computer", "sam")
    row = mg.fit(log, "habits", by="mover").loc["computer"]
    assert row[list(TRUTH)].isna().all()
    assert row.log_likelihood == 0


# Reading order


@pytest.fixture(scope="module")
def reader():
    return played(HabitsPlayer(5, MEMORY, next_card=6), 20)


def relabelled(log):
    return log.assign(position=np.random.default_rng(1).permutation(12)[log.position])


def test_positions_alone_say_nothing_of_reading_order(reader):
    fits = mg.fit(reader, "habits")
    pd.testing.assert_frame_equal(mg.fit(relabelled(reader), "habits"), fits, check_exact=True)
    assert fits.next_card.isna().all()
    assert "next_card needs rows and columns" in fits.note.iloc[0]


def test_rows_and_columns_give_the_habit_whatever_the_positions_are_called(reader):
    fits = mg.fit(on_a_board(reader), "habits")
    pd.testing.assert_frame_equal(mg.fit(relabelled(on_a_board(reader)), "habits"), fits, check_exact=True)
    row = fits.iloc[0]
    assert abs(row.next_card - 6) < row.next_card_high - row.next_card_low
    assert row.next_card_low > 1


def test_a_gap_in_the_board_is_no_card(reader):
    place = reader.position + (reader.position >= 6)
    with_gap = likelihood_of(reader.assign(row=place // 4, column=place % 4))
    assert with_gap(point_of(**TRUTH))[0] == pytest.approx(likelihood_of(on_a_board(reader))(point_of(**TRUTH))[0])


def test_only_the_games_with_rows_and_columns_have_the_habit(reader):
    parts = [on_a_board(reader[reader.game <= 10]), reader[reader.game > 10]]
    point = point_of(**TRUTH)
    apart = np.concatenate([likelihood_of(part)(point)[0] for part in parts])
    assert likelihood_of(pd.concat(parts))(point)[0] == pytest.approx(apart)
    row = mg.fit(pd.concat(parts), "habits").iloc[0]
    assert abs(row.next_card - 6) < row.next_card_high - row.next_card_low < 5
