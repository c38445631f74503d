import pickle
from collections import Counter

import numpy as np
import pytest
from helpers import memories
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import memgame as mg
from memgame.cards import IllegalMove, PaperPlayer, Table, play, play_many
from memgame.course.checking import fit_p_value


class Scripted:
    def __init__(self, *positions):
        self.positions, self.views = iter(positions), []

    def choose(self, view, rng):
        self.views.append(view)
        return next(self.positions)


def test_a_scripted_game_is_logged_flip_by_flip():
    game = play("ABAB", Scripted(0, 1, 2, 0, 3, 1))
    assert game.moves == 3
    assert game.log[["move", "position", "face"]].to_dict("list") == {
        "move": [1, 1, 2, 2, 3, 3],
        "position": [0, 1, 2, 0, 3, 1],
        "face": list("ABAABB"),
    }
    assert game.sizes.to_numpy().tolist() == [[0, 0, 0, 1], [0, 2, 1, 3], [0, 1, 1, 2]]


def test_a_view_holds_only_what_has_been_shown():
    table = Table(["cat", "dog", "secret", "cat", "dog", "secret"])
    for position in (0, 1, 3):
        table.flip(position)
    view = table.view()
    assert b"secret" not in pickle.dumps(view)
    assert (view.face_down, view.unseen, view.targets) == ((0, 1, 2, 4, 5), [2, 4, 5], [0])
    table.flip(0)
    assert [flip.position for flip in view.history] == [0, 1, 3]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ((0, 0), "move 1: the card at position 0 is already face up"),
        ((0, 2, 2), "move 2: the card at position 2 has been removed"),
        ((4,), "no position 4"),
        ((-1,), "no position -1"),
        ((1.0,), "whole number"),
        (("A",), "whole number"),
    ],
)
def test_an_illegal_flip_names_the_player_and_the_cause(script, cause):
    with pytest.raises(IllegalMove, match=f"Scripted.*{cause}"):
        play("ABAB", Scripted(*script))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((0,), "pairs"), ((2.5,), "pairs"), (("ABA",), "odd"), (([],), "empty"), ((4, PaperPlayer), "choose")],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        play(*arguments)


@given(st.integers(1, 6), memories, st.integers(0, 2**32))
def test_every_game_clears_the_table_and_replays_from_its_seed(pairs, memory, seed):
    game = play(pairs, PaperPlayer(memory), seed)
    matches = [a.face for a, b in zip(game.flips[::2], game.flips[1::2], strict=True) if a.face == b.face]
    assert sorted(matches) == list(range(pairs))
    assert all(game.deck[flip.position] == flip.face for flip in game.flips)
    assert game == play(pairs, PaperPlayer(memory), seed)
    assert game.deck == play(pairs, PaperPlayer(), seed).deck


def test_every_deal_is_equally_likely():
    deals = Counter(game.deck for game in play_many(3, games=3000, seed=1))
    assert len(deals) == 90
    assert stats.chisquare(list(deals.values())).pvalue > 1e-4


@pytest.mark.parametrize("lapse", mg.READINGS)
def test_the_cards_follow_the_exact_law(lapse):
    memory = mg.Memory(0.2, 0.7, 0.4, 0.9, lapse)
    games, law = play_many(6, PaperPlayer(memory), 4000, seed=2), mg.exact(6, memory)
    assert fit_p_value([game.moves for game in games], law.pmf) > 1e-4
    moves = law.sizes.index[: law.quantile(0.9)]
    sizes = np.mean([game.sizes.reindex(moves, fill_value=0) for game in games[:1500]], axis=0)
    assert (abs(sizes - law.sizes.loc[moves]) <= 4.5 * law.sizes_std.loc[moves] / 1500**0.5 + 1e-9).all(axis=None)
