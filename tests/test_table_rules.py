"""The card table's rules and records, in short scripted games."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy import stats

import memgame as mg
from memgame.cards import PASS, Bag, IllegalMove, PaperPlayer, Rules, Table, play, play_many, tournament


class Scripted:
    """Makes the given choices in order, afresh in each game."""

    def __init__(self, *choices):
        self.choices = choices

    def new_game(self):
        self.left = iter(self.choices)

    def choose(self, view, rng):
        return next(self.left)


def after(deck, positions, seats=1, **rules):
    table = Table(deck, seats, Rules(**rules), Random(1))
    for position in positions:
        table.flip(position)
    return table


def test_the_record_of_a_game_for_two():
    game = play("ABAB", [Scripted(0, 1), Scripted(2, 0, 1, 3)])
    assert game.log.to_dict("list") == {
        "move": [1, 1, 2, 2, 3, 3],
        "position": [0, 1, 2, 0, 1, 3],
        "face": [*"ABAABB"],
        "seat": [0, 0, 1, 1, 1, 1],
    }
    assert game.sizes.reset_index().to_dict("list") == {
        "move": [1, 2, 3],
        "M1": [0, 0, 0],
        "M2": [0, 2, 1],
        "M3": [0, 1, 0],
        "M4": [1, 3, 1],
    }
    assert repr(game) == "<Game of 2 pairs in 3 moves, scores (0, 2)>"
    assert list(play(2).log) == ["move", "position", "face"]


def test_a_game_that_everyone_passes_has_stalled():
    game = play(2, [Scripted(PASS)] * 2, rules=Rules(passing="always"))
    assert repr(game) == "<Game of 2 pairs in 2 moves, scores (0, 0), stalled>"


def test_each_game_gets_its_own_copy_of_a_player_with_notes():
    player = Scripted(0, 2, 1, 3)
    assert [game.moves for game in play_many("ABAB", player, games=2)] == [2, 2]
    assert not hasattr(player, "left")


@pytest.mark.parametrize("rules", [Rules(flips=3), Rules(bag=True)])
def test_sizes_need_the_usual_moves(rules):
    game = play(1, PaperPlayer(), seed=1, rules=rules)
    with pytest.raises(ValueError, match="two flips a move and no bag"):
        game.sizes  # noqa: B018


def test_a_long_game_under_a_long_patience_has_sizes():
    game = play("ABAB", Scripted(*[0, 1] * 200, 0, 2, 1, 3), rules=Rules(patience=100))
    assert len(game.sizes) == 202


def test_patience_counts_from_the_last_match():
    misses = [2, 3]
    assert not after("AABCBC", [*misses, 0, 1, *misses * 5], patience=1).stalled
    table = after("AABCBC", [*misses, 0, 1, *misses * 6], patience=1)
    assert table.stalled
    for attempt in (table.pass_turn, lambda: table.flip(2)):
        with pytest.raises(IllegalMove, match="the game is over"):
            attempt()
    with pytest.raises(IllegalMove, match="Scripted, move 8: no match in 8 moves"):
        play("ABAB", Scripted(*[0, 1] * 8), rules=Rules(patience=2))


@pytest.mark.parametrize(
    ("positions", "seats", "rules", "allowed"),
    [
        ([], 2, {"passing": "always"}, True),
        ([], 1, {"passing": "always"}, False),
        ([0], 2, {"passing": "always"}, False),
        ([], 2, {}, False),
        ([0, 1], 2, {}, True),
        ([0, 1], 2, {"passing": "never"}, False),
        ([0, 1], 2, {"capacity": 1}, False),
        ([0, 1], 2, {"bag": True}, True),
        ([0, 1, 2, 3], 2, {"bag": True}, False),
    ],
)
def test_who_may_pass(positions, seats, rules, allowed):
    assert after("ABCABC", positions, seats, **rules).may_pass is allowed


def test_a_table_is_for_one_and_numbers_its_moves_from_one():
    table = Table("ABAB")
    assert (table.scores, table.view().move, after("ABAB", [0, 1]).view().move) == ([0], 1, 2)
    assert table.flip(np.int64(1)) == "B"
    for position in (True, 2.0):
        with pytest.raises(IllegalMove, match="must be a whole number"):
            table.flip(position)


def test_a_seed_mixes_the_bag_and_its_faces_need_not_be_comparable():
    first, again = (play_many(5, PaperPlayer(), 5, seed=1, rules=Rules(bag=True)) for _ in range(2))
    assert first == again
    assert after([1, "A", 1, "A"], [1, 0], bag=True).view().bag == Bag((0, 1), ("A", 1))


@pytest.mark.parametrize(
    ("lapse", "with_target", "without"), [("guess", 0.5, 0.5), ("random", 1, 0), ("explore", 0, 0)]
)
def test_a_lapse_in_recall_flips_a_random_card_as_its_reading_says(lapse, with_target, without):
    player, rng, tries = PaperPlayer(mg.Memory(m3=0, lapse=lapse)), Random(1), 2000
    for third_flip, slips in [(3, with_target), (2, without)]:
        view = after("ABCABC", [0, 1, third_flip]).view()
        seen = Counter(player.choose(view, rng) in (0, 1) for _ in range(tries))[True]
        assert stats.binomtest(seen, tries, slips * 2 / 5).pvalue > 1e-4


@pytest.mark.parametrize("name", ["m1", "m2", "m3", "m4"])
def test_only_perfect_memory_can_promise_never_to_idle(name):
    rules = Rules(passing="never")
    assert not play(3, PaperPlayer(), seed=1, rules=rules).stalled
    with pytest.raises(ValueError, match="cannot play under passing='never'"):
        play(3, PaperPlayer(mg.Memory(**{name: 0.9})), seed=1, rules=rules)


TWO = [PaperPlayer(), PaperPlayer()]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Rules(simultaneous="yes"), "simultaneous must be True or False"),
        (lambda: Rules(bag=1), "bag must be True or False"),
        (lambda: Rules(passing="no"), "passing must be one of"),
        (lambda: Rules(flips=11), "flips must be at most 10,"),
        (lambda: Rules(capacity=-1), "capacity must be at least 0"),
        (lambda: Rules(patience=0), "patience must be at least 1"),
        (lambda: Rules(simultaneous=True, flips=3), "simultaneous needs flips=2"),
        (lambda: Rules(bag=True, capacity=2), "cannot be combined"),
        (lambda: Rules(passing="never", capacity=2), "needs perfect memory"),
        (lambda: Table("AA", rules="usual"), "rules must be a Rules"),
        (lambda: Table("AA", seats=101), "seats must be at most 100"),
        (lambda: play(10_001, Scripted()), "pairs must be at most 10,000"),
        (lambda: play(2, PaperPlayer), "players must be an object with a choose"),
        (lambda: play(2, 0.5), "players must be an object with a choose"),
        (lambda: play(2, []), "players is empty"),
        (lambda: play_many(2, Scripted(), games=1_000_001), "games must be at most 1,000,000"),
        (lambda: tournament(2, {"a": PaperPlayer(), "b": 3}), "player 'b' must be"),
        (lambda: tournament(2, TWO, seats=101), "seats must be at most 100"),
        (lambda: tournament(2, TWO, workers=0), "workers must be at least 1"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()
