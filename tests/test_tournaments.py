from random import Random

import numpy as np
import pandas as pd
import pytest
from helpers import assert_mean, memories
from hypothesis import given
from hypothesis import strategies as st

import memgame as mg
from memgame import tournaments
from memgame.cards import PASS, IllegalMove, PaperPlayer, Rules, Table, play, play_many, tournament


class Scripted:
    def __init__(self, *choices):
        self.choices = choices

    def choose(self, view, rng):
        return self.choices[len(view.face_up) % len(self.choices)]


def test_a_match_keeps_the_turn_and_a_miss_passes_it():
    table = Table("ABCABC", seats=3)
    for position in (0, 1, 0, 3, 2, 4, 1, 4, 2, 5):
        table.flip(position)
    assert (table.movers, table.scores, table.finished, table.stalled) == ([0, 1, 1, 2, 2], [0, 1, 2], True, False)


def test_stalled_games_end():
    assert play("ABAB", [Scripted(PASS)] * 3, rules=Rules(passing="always")).moves == 3
    game = play("ABAB", [Scripted(0, 1)] * 2)
    assert (game.moves, game.stalled, game.scores) == (160, True, (0, 0))
    with pytest.raises(IllegalMove, match="the most that patience allows"):
        play("ABAB", Scripted(0, 1))


@pytest.mark.parametrize(
    ("player", "rules", "message"),
    [
        (Scripted(PASS), Rules(), "a, move 1: a pass is not allowed"),
        (Scripted(0, 1), Rules(passing="never"), r"b, move 2: flipping only the known cards at \[0, 1\]"),
        (Scripted(0, 9), Rules(), "a, move 1: there is no position 9"),
        (Scripted(None), Rules(), "a, move 1: a position must be a whole number, not None"),
    ],
)
def test_an_illegal_move_names_the_player_and_the_move(player, rules, message):
    with pytest.raises(IllegalMove, match=message):
        tournament("ABAB", {"a": player, "b": player}, rules=rules)


def test_rules_that_limit_memory_show_no_more_than_they_should():
    short, bagged = (Table("ABCDABCD", 2, rules, Random(1)) for rules in (Rules(capacity=3), Rules(bag=True)))
    for position in (0, 1, 2, 3):
        short.flip(position), bagged.flip(position)
    assert (short.view().seen, list(short.view().history)) == ({1: "B", 2: "C", 3: "D"}, [])
    view = bagged.view()
    assert (view.seen, list(view.history), view.bag.faces, view.unseen) == ({}, [], tuple("ABCD"), [4, 5, 6, 7])


@given(
    memories,
    st.integers(1, 5),
    st.sampled_from([{}, {"flips": 3}, {"capacity": 2}, {"bag": True}, {"simultaneous": True}]),
)
def test_every_pair_is_won_by_someone(memory, seats, options):
    game = play(4, [PaperPlayer(memory)] * seats, 1, Rules(**options))
    assert (sum(game.scores), len(game.movers)) == (4, game.moves)


def test_a_tournament_rotates_seats_and_is_the_same_on_two_workers():
    players = [PaperPlayer(mg.Memory.uniform(level)) for level in (0.3, 0.6, 0.9, 1)]
    one, two = (tournament(4, players, 29, seed=5, seats=3, workers=workers) for workers in (1, 2))
    pd.testing.assert_frame_equal(one.games, two.games)
    assert set(one.games.groupby(["player", "seat"]).size()) == {30}
    assert np.allclose(one.games.groupby("game").win.sum(), 1)


def test_intervals_cover_the_truth_when_the_deal_matters():
    def referee(names, key):
        strong_wins = Random(key).random() < 0.7  # Both games of a deal have the same winner.
        return [{"score": (name == "strong") == strong_wins} for name in names]

    rows = [tournaments.run([("strong", "weak")], referee, 120, seed, 1).summary().loc["strong"] for seed in range(200)]
    assert np.mean([row.low < 0.7 < row.high for row in rows]) == pytest.approx(0.95, abs=3 * 0.0154)


def test_the_exact_result_of_two_forgetful_players():
    a, b = mg.Memory(0.3, 0.9, 0.7, 0.2, "random"), mg.Memory.uniform(0.5)
    exact = mg.versus(6, a, b)
    for row, players, sign in [("first", (a, b), 1), ("second", (b, a), -1)]:
        leads = sign * np.array([np.subtract(*g.scores) for g in play_many(6, [*map(PaperPlayer, players)], 1500, 1)])
        assert_mean(leads, exact.lead[row])
        assert_mean(leads == 0, exact.draw[row])
    natural = mg.optimal.head_to_head(7, PaperPlayer(), PaperPlayer())
    assert mg.versus(7, mg.Memory(), mg.Memory()).win["first"] == pytest.approx(natural.win)
