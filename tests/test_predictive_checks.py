"""The checks on a fit and on luck: right by hand, quiet when they should be, and able to fail."""

import itertools
import math
from random import Random

import numpy as np
import pandas as pd
import pytest
from helpers import memories
from hypothesis import given
from hypothesis import strategies as st

import memgame as mg
from memgame.cards import PaperPlayer, Table, play_many
from memgame.people import MODELS, CapacityPlayer, DecayPlayer, HabitsPlayer, log_of, predictive_checks, too_lucky
from memgame.people.studies.imitation import Played, chances_of_stopping
from memgame.people.studies.mistakes import MISTAKES, count_mistakes

LAPSING = PaperPlayer(mg.Memory(0.4, 0.8, 0.6, 0.4))
FADING = DecayPlayer(6, mg.Memory(0.8, 0.9, 0.9, 0.6))
BY_AGE = ["recent partner missed", "old partner missed"]


def log_by(who, games, seed=1, pairs=6, **columns):
    return log_of(play_many(pairs, who, games, seed), **columns)


def scripted(deal, cards, game=1, **columns):
    moves = np.arange(len(cards)) // 2 + 1
    play = {"game": game, "pairs": len(deal) // 2, "move": moves, "position": cards, "face": [deal[c] for c in cards]}
    return pd.DataFrame(columns | play)


def without_faces(log):
    is_match = (log.groupby("game").cumcount() % 2 == 1) & (log.face == log.face.shift())
    return log.drop(columns="face").assign(match=is_match)


def quick_checks(log, *arguments, seed=1, **options):
    return predictive_checks(log, *arguments, seed=seed, **{"simulated_flips": 8000} | options)


# Predictive checks


def test_mistakes_are_counted_as_by_hand():
    cards = [0, 1, 2, 1, 3, 4, 5, 2, 7, 3, 6, 0, 5, 1]  # A B, C B, D A, B C, D D, C A, B B
    made, occasions = count_mistakes(cards, ["ABCDABCD"[card] for card in cards])
    assert dict(zip(MISTAKES, zip(made, occasions, strict=True), strict=True)) == {
        "known pair passed over": (3, 4),
        "seen partner missed": (2, 4),
        "recent partner missed": (2, 3),
        "old partner missed": (0, 1),
        "seen card on first flip": (0, 2),
        "seen card on second flip": (1, 2),
        "last move's card again": (1, 4),
    }


def test_the_perfect_player_makes_no_mistake_and_has_the_exact_mean_length():
    checks = quick_checks(log_by(PaperPlayer(), 40), simulated_flips=40_000)
    assert (checks.loc[list(MISTAKES), ["observed", "simulated"]] == 0).all(axis=None)
    assert not checks.flagged.any()
    mean, spread = checks.simulated[:2]
    assert abs(mean - mg.exact(6).mean) < 4 * spread / math.sqrt(40_000 / 2 / mean)
    assert checks.high.iloc[0] - checks.low.iloc[0] == pytest.approx(2 * 1.96 * spread / math.sqrt(40), rel=0.15)


def test_the_right_model_is_rarely_flagged():
    runs = [quick_checks(log_by(LAPSING, 20, seed), seed=seed, simulated_flips=4000) for seed in range(20)]
    assert sum(run.flagged.any() for run in runs) <= 3  # At a rate of 5%, more has a chance of 1.6%.
    p_values = pd.concat([run.p_value[BY_AGE] for run in runs])
    assert 0.3 < p_values.mean() < 0.8


@pytest.mark.parametrize(("player", "model"), [(FADING, "decay"), (CapacityPlayer(3), "capacity")])
def test_forgetting_fails_the_lapses_model_and_passes_its_own(player, model):
    log = log_by(player, 70)
    wrong = quick_checks(log, "lapses", simulated_flips=15_000)
    assert wrong.flagged[BY_AGE].all()
    assert wrong.observed[BY_AGE[0]] < wrong.low[BY_AGE[0]]
    assert wrong.observed[BY_AGE[1]] > wrong.high[BY_AGE[1]]
    assert not quick_checks(log, model, simulated_flips=15_000).flagged.any()


def test_a_habit_fails_the_models_that_lack_it():
    log = log_by(HabitsPlayer(6, mg.Memory(0.8, 0.3, 0.9, 0.3), last_move=0.05), 50)
    flagged = [quick_checks(log, model).flagged["last move's card again"] for model in ("lapses", "decay", "habits")]
    assert flagged == [True, True, False]


def test_people_who_differ_are_more_spread_than_one_player():
    log = pd.concat([log_by(PaperPlayer(mg.Memory.uniform(m)), 15, player=str(m)) for m in (0.3, 1)])
    together = quick_checks(log).loc["spread of length"]
    assert together.flagged
    assert together.observed > together.high
    assert not quick_checks(log, by="player").flagged.any()


def test_decks_are_matched_and_add_nothing_to_the_spread():
    log = pd.concat([log_by(PaperPlayer(), 30, pairs=3, player="a"), log_by(PaperPlayer(), 10, pairs=12, player="b")])
    checks = quick_checks(log)
    lengths = log.groupby(["player", "game"]).move.max()
    squares = (lengths - lengths.groupby("player").transform("mean")) ** 2
    assert checks.observed[:2].tolist() == pytest.approx([lengths.mean(), math.sqrt(squares.sum() / 38)])
    assert checks.simulated["mean length"] == pytest.approx(0.75 * mg.exact(3).mean + 0.25 * mg.exact(12).mean, abs=0.2)
    assert not checks.flagged.any()


def test_the_chances_of_stopping_are_kaplan_and_meiers():
    games = [(4, False), (6, True), (8, False), (8, True), (10, True), (12, False), (12, True)]
    played = [Played(3, range(flips), range(flips), finished) for flips, finished in games]
    assert chances_of_stopping(played) == {4: 1 / 7, 8: 1 / 4, 12: 1}


def test_a_limit_on_moves_binds_simulated_games_even_in_a_group_that_never_met_it():
    log = log_by(LAPSING, 40).query("move <= 12")
    checks = quick_checks(log)
    assert not checks.flagged.any()
    assert "were cut short" in checks.note.iloc[0]
    alone = quick_checks(log[log.game <= 6], by="game").xs("mean length", level="statistic")
    assert alone.high.max() == 12
    assert not alone.note.str.contains("cut short").all()


def test_games_given_up_at_any_flip_are_imitated():
    log = log_by(LAPSING, 60)
    stops = np.random.default_rng(1).integers(1, 50, size=61)
    checks = quick_checks(log[log.groupby("game").cumcount() < stops[log.game]])
    assert not checks.flagged.any()
    assert checks.simulated["mean length"] < 0.85 * log.groupby("game").move.max().mean()


def test_without_faces_mistakes_come_from_finished_games():
    log = log_by(LAPSING, 40).query("move <= 13")
    checks = quick_checks(without_faces(log))
    matches = without_faces(log).groupby("game").match.transform("sum")
    assert checks.occasions["mean length"] == 40
    assert checks.observed[list(MISTAKES)].equals(quick_checks(log[matches == 6]).observed[list(MISTAKES)])
    assert "finished games only" in checks.note.iloc[0]


def test_a_game_is_followed_up_to_its_hint_so_that_long_games_are_not_lost():
    log = log_by(LAPSING, 60, mover="player")
    log.loc[log.move == 13, "mover"] = "hint"
    checks = quick_checks(log)
    assert checks.drop(columns="note").equals(quick_checks(log[log.move < 13]).drop(columns="note"))
    assert not checks.flagged.any()
    assert f"{log.game[log.move == 13].nunique()} of them are followed only up to a hint" in checks.note.iloc[0]


@pytest.mark.parametrize(("mover", "move"), [("computer", 2), ("hint", 1)])
def test_games_with_an_opponent_or_an_opening_hint_are_left_out_and_counted(mover, move):
    log = log_by(LAPSING, 12, mover="player")
    log.loc[(log.game > 9) & (log.move == move), "mover"] = mover
    checks = quick_checks(log)
    assert checks.drop(columns="note").equals(quick_checks(log[log.game <= 9]).drop(columns="note"))
    assert "left out 3 of 12 games" in checks.note.iloc[0]
    nothing = quick_checks(log[log.game > 9])
    assert nothing[["observed", "simulated", "low", "high", "p_value"]].isna().all(axis=None)
    assert not nothing.flagged.any()
    assert "no game is left" in nothing.note.iloc[0]


def test_a_large_log_is_sampled_and_a_long_game_is_cut():
    checks = quick_checks(log_by(LAPSING, 200), simulated_flips=4000)
    assert checks.occasions["mean length"] < 40
    assert "of 200 games" in checks.note.iloc[0]
    endless = quick_checks(log_by(CapacityPlayer(0, mg.Memory.uniform(0)), 1, pairs=30))
    assert endless.loc["mean length", ["observed", "high"]].tolist() == [500, 500]
    assert "500 moves at most" in endless.note.iloc[0]


@pytest.mark.parametrize("model", MODELS)
def test_a_seed_fixes_the_checks(model):
    log = log_by(FADING, 4)
    checks = quick_checks(log, model, simulated_flips=4000)
    assert checks.equals(quick_checks(log, model, simulated_flips=4000))
    assert not checks.equals(quick_checks(log, model, simulated_flips=4000, seed=2))


@pytest.mark.parametrize(("deal", "cards"), [("AA", [0, 1]), ("ABAB", [0]), ("ABAB", [0, 1, 2])])
def test_the_smallest_logs_are_not_flagged(deal, cards):
    assert not quick_checks(scripted(deal, cards), simulated_flips=4000).flagged.any()
    assert too_lucky(scripted(deal, cards)).p_value.tolist() == [1]


@pytest.mark.parametrize(
    ("function", "name", "value"),
    [
        (predictive_checks, "model", "magic"),
        (predictive_checks, "by", "school"),
        (predictive_checks, "simulated_flips", 10),
        (predictive_checks, "seed", -1),
        (too_lucky, "by", "school"),
        (too_lucky, "level", 0),
    ],
)
def test_a_bad_argument_is_named(function, name, value):
    with pytest.raises(ValueError, match=name):
        function(log_by(LAPSING, 1), **{name: value})


# Luck

COUNTS = ["blind_flips", "lucky_first", "expected_first", "lucky_second", "expected_second"]


def test_luck_is_counted_as_by_hand():
    # A B miss at 1/7; C is no single's partner at 2/6, and matches at 1/5; A is one at 2/4; D is not at 1/3.
    row = too_lucky(scripted("ABCDABCD", [0, 1, 2, 6, 4, 0, 3, 1])).iloc[0]
    assert row[COUNTS].tolist() == pytest.approx([5, 1, 2 / 6 + 2 / 4 + 1 / 3, 1, 1 / 7 + 1 / 5])


def all_deals(pairs):
    return [
        deal for deal in set(itertools.permutations([*range(pairs)] * 2)) if [*dict.fromkeys(deal)] == [*range(pairs)]
    ]


def flips_by(player, deal, rng, peeking=0, stop=lambda table: False):
    table = Table(deal)
    while not table.finished and not (table.flips and stop(table)):
        view = table.view()
        wanted = [view.face_up[0].face] if view.face_up else view.seen.values()
        right = [card for card in view.unseen if deal[card] in wanted]
        table.flip(right[0] if rng.random() < peeking and right else player.choose(view, rng))
    return [flip.position for flip in table.flips]


def log_of_deals(player, deals, rngs, **options):
    games = enumerate(zip(deals, rngs, strict=False))
    return pd.concat(scripted(deal, flips_by(player, deal, rng, **options), game) for game, (deal, rng) in games)


class Gambler(PaperPlayer):
    def choose(self, view, rng):
        if view.seen and not view.face_up and not view.targets:
            return next(iter(view.seen))
        return super().choose(view, rng)


@pytest.mark.parametrize("player", [PaperPlayer(), LAPSING, Gambler(), CapacityPlayer(1)], ids=repr)
@pytest.mark.parametrize("stop", [lambda table: False, lambda table: table.moves > table.scores[0] > 0])
def test_over_every_deal_luck_is_as_expected_and_the_p_value_is_valid(player, stop):
    deals = all_deals(4)
    assert len(deals) == 105
    luck = too_lucky(log_of_deals(player, deals, (Random(1) for _ in deals), stop=stop))
    assert luck.lucky_first.sum() == pytest.approx(luck.expected_first.sum())
    assert luck.lucky_second.sum() == pytest.approx(luck.expected_second.sum())
    assert (1 / luck.p_value[luck.p_value < 1]).sum() <= len(deals)
    assert all((luck.p_value <= p).mean() <= p for p in luck.p_value)
    assert luck.p_value.min() < 1


def shuffled(pairs, games, rng):
    return [rng.sample([*range(pairs)] * 2, 2 * pairs) for _ in range(games)]


@pytest.mark.parametrize(("peeking", "games"), [(1, 1), (0.3, 20)])
def test_a_peeker_is_flagged_in_an_honest_class(peeking, games):
    rng = Random(1)
    peeker = log_of_deals(FADING, shuffled(8, games, rng), itertools.repeat(rng), peeking=peeking)
    honest = [log_by(PaperPlayer(), games, seed, 8, player=str(seed)) for seed in range(29)]
    luck = too_lucky(pd.concat([*honest, peeker.assign(player="peeker")]))
    assert luck.index[luck.flagged].tolist() == ["peeker"]


def test_one_game_without_a_miss_is_flagged_among_honest_ones():
    log = pd.concat([log_by(FADING, 9, pairs=8), scripted("AABBCCDDEEFFGGHH", range(16), game=10)])
    assert too_lucky(log.assign(face=log.face.astype(str), player="sam")).p_value["sam"] < 0.05 / 30


def test_peeking_on_first_flips_alone_is_flagged():
    deal = "ABCDEFGHABCDEFGH"
    cards = [card for a in range(0, 8, 2) for card in (a, a + 1, a + 8, a, a + 9, a + 1)]
    row = too_lucky(scripted(deal, cards)).iloc[0]
    assert (row.lucky_first, row.lucky_second, row.flagged) == (6, 0, True)


def test_a_flag_allows_for_the_number_tested():
    lucky = scripted("AABBCCDDEE", range(10), player="lucky")
    others = [log_by(LAPSING, 1, seed, player=str(seed)) for seed in range(29)]
    alone, in_class = too_lucky(lucky).loc["lucky"], too_lucky(pd.concat([lucky, *others])).loc["lucky"]
    assert alone.p_value == in_class.p_value
    assert alone.flagged
    assert not in_class.flagged


def test_an_opponents_flips_show_cards_but_are_not_judged():
    movers = ["computer"] * 4 + ["player"] * 2
    row = too_lucky(scripted("ABCDABCD", [0, 4, 1, 2, 3, 7], mover=movers)).iloc[0]
    assert row[COUNTS].tolist() == pytest.approx([2, 0, 2 / 4, 1, 1 / 3])


def test_a_hinted_move_is_not_luck():
    movers = ["hint", "player", "player", "hint"]
    row = too_lucky(scripted("ABCDABCD", [0, 4, 1, 5], mover=movers)).iloc[0]
    assert row.blind_flips == 0
    assert "nothing to test" in row.note


def test_a_reshuffle_makes_every_card_unseen():
    flips = {"position": [0, 4, 1, 2, 1, 2], "face": list("AABCDD"), "reshuffled": [0, 0, 0, 0, 1, 0]}
    log = mg.read_log(pd.DataFrame(flips), {"reshuffled": "reshuffled"}, pairs=4)
    assert too_lucky(log).iloc[0][COUNTS].tolist() == pytest.approx([3, 0, 0, 2, 1 / 7 + 1 / 5 + 1 / 5])
    assert quick_checks(log).observed["mean length"] == 2


@given(memories, st.integers(2, 6), st.integers(1, 12), st.integers(0, 999), st.sampled_from([0, 0.5, 1]))
def test_missing_faces_never_count_against_a_player(memory, pairs, moves, seed, peeking):
    rng = Random(seed)
    deals = shuffled(pairs, 4, rng)
    log = log_of_deals(PaperPlayer(memory), deals, itertools.repeat(rng), peeking=peeking).query(f"move <= {moves}")
    full, faceless = too_lucky(log), too_lucky(without_faces(log.reset_index(drop=True)))
    assert (faceless.p_value >= full.p_value * (1 - 1e-9)).all()


def test_a_deal_that_a_player_meets_again_is_pointed_out():
    deal, renamed, other = "ABCDABCD", "DCBADCBA", "ABCDDCBA"
    games = [("ann", deal), ("ann", other), ("ann", renamed), ("bob", deal), ("bob", other)]
    logs = [
        scripted(deal, flips_by(LAPSING, deal, Random(game)), game, player=name)
        for game, (name, deal) in enumerate(games)
    ]
    luck = too_lucky(pd.concat(logs))
    assert luck.repeated_deals.to_dict() == {"ann": 1, "bob": 0}
    assert luck.note.str.contains("met before").tolist() == [True, False]
    assert too_lucky(pd.concat(logs), "game").repeated_deals.tolist() == [0, 0, 1, 0, 0]


def test_by_game_keeps_apart_the_games_of_different_players():
    log = pd.concat([log_by(LAPSING, 2, seed, player=name) for seed, name in enumerate("ab")])
    assert too_lucky(log, "game").index.tolist() == [("a", 1), ("a", 2), ("b", 1), ("b", 2)]
    assert too_lucky(log).games.to_dict() == {"a": 2, "b": 2}
