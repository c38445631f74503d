import itertools
from random import Random
from statistics import fmean

import pandas as pd
import pytest
from helpers import assert_mean
from hypothesis import given
from hypothesis import strategies as st

from memgame import fortyone
from memgame.cards import IllegalMove
from memgame.fortyone import (
    VALUE,
    BestCard,
    Blend,
    OpponentsDiscards,
    RandomPlayer,
    Reasoner,
    Rules,
    Strategy,
    TotalPoints,
    View,
)
from memgame.fortyone.game import Turn, play_deal
from memgame.fortyone.hands import DECK
from memgame.fortyone.reasoner import outlook


class PassItOn(Strategy):
    def takes(self, view, rng):
        return True

    def discards(self, view, rng):
        return view.choices[-1]


class Closer(Strategy):
    def closes(self, view, rng):
        return True


EVERYONE = [
    Strategy(),
    RandomPlayer(),
    PassItOn(),
    Closer(),
    Reasoner(),
    TotalPoints("ahead"),
    BestCard(),
    OpponentsDiscards(),
    Blend("ahead", "avoid last"),
]
rules = st.builds(Rules, st.booleans(), st.sampled_from(["anyone", "suited", "off"]), st.booleans())


def view(hand, *discards):
    return View(
        tuple(hand.split()), tuple(hand.split()), tuple(Turn(1, None, gone) for gone in discards), 20, 0, 4, Rules()
    )


def test_scores():
    assert [fortyone.score(hand) for hand in ("AS KS 10S 3H", "a♠ k♠ q♠ t♠", "AS 2H 3H 4H", "KS KH KD KC")] == [
        28,
        41,
        2,
        -20,
    ]
    top = [held for held in DECK if VALUE[held] >= 9]
    assert sum(fortyone.score(hand) == 41 for hand in itertools.combinations(top, 4)) == 4 * 4


@pytest.mark.parametrize(
    ("hand", "cause"),
    [("AS KS 1S 3H", "'1S' is not a card"), ("AS AS 2S 3S", "four different"), ([1, 2, 3, 4], "must be text")],
)
def test_a_bad_hand(hand, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        fortyone.score(hand)


@given(st.lists(st.sampled_from(EVERYONE), min_size=2, max_size=6), rules, st.integers(0, 1000))
def test_every_game_ends_with_its_cards_accounted_for(strategies, rules, seed):
    game = fortyone.play(strategies, seed, rules)
    lying = [a.discarded for a, b in itertools.zip_longest(game.history, game.history[1:]) if not (b and b.took)]
    cards = [*itertools.chain(*game.hands), *lying]
    assert len(set(cards)) == len(cards) == 4 * len(strategies) + sum(turn.took is None for turn in game.history)
    assert (game.ending == "41") == (41 in game.scores)
    assert game.ending != "stock" or len(cards) == 52
    assert game.ending != "closed" or rules.closing != "off"
    assert rules.throw_back or all(turn.took != turn.discarded for turn in game.history)


def test_players_who_only_pass_a_card_on_still_finish():
    assert fortyone.play([PassItOn()] * 4, 1, Rules(throw_back=True)).ending == "stock"


def test_the_closing_rules():
    top = ["2S", "3S", "4S", "9H", "KD", "QD", "JD", "2D", "2C", "3C", "5S"]
    deck = top + [held for held in DECK if held not in top]

    def outcome(**options):
        game = play_deal(deck, [Closer(), Strategy()], "ab", Rules(**options), Random(1))
        return len(game.history), game.scores

    assert outcome() == (1, (7, 32))
    assert outcome(beaten_closer_scores_zero=True) == (1, (0, 32))
    assert outcome(closing="suited") == (3, (14, 32))


@pytest.mark.parametrize(
    ("discard", "cause"),
    [
        (lambda view: "1X", "turn 2: '1X' is not a card"),
        (lambda view: view.hand[-1], "thrown straight back"),
        (lambda view: None, "must be text"),
    ],
)
def test_an_illegal_discard_names_the_strategy(discard, cause):
    class Mine(PassItOn):
        def discards(self, view, rng):
            return discard(view)

    with pytest.raises(IllegalMove, match=f"Mine, .*{cause}"):
        fortyone.play([Strategy(), Mine()], seed=1)


def test_the_strategies_follow_their_descriptions():
    hand, rng = "9H 8H AS 3C KD", Random(1)
    assert [kind().discards(view(hand), rng) for kind in (TotalPoints, BestCard, Blend)] == ["AS", "3C", "3C"]
    assert [kind().takes(view("9H 8H AS 3C", "QC"), rng) for kind in (TotalPoints, BestCard)] == [False, True]
    assert [kind().takes(view("9H 8H AS 3C", "KH", "QH", "7H"), rng) for kind in (TotalPoints, OpponentsDiscards)] == [
        True,
        False,
    ]
    assert [Strategy().takes(view("AS KS QS 5S", offer), rng) for offer in ("8S", "9S")] == [False, True]


@given(st.permutations(DECK), st.integers(0, 3))
def test_the_outlook_is_the_mean_over_all_draws(deck, draws):
    hand, unseen = deck[:4], deck[4:12]

    def toward(suit, cards):
        return sum(sorted(VALUE[held] if held[-1] == suit else -VALUE[held] for held in cards)[-4:])

    means = [fmean(toward(held[-1], [*hand, *new]) for new in itertools.combinations(unseen, draws)) for held in hand]
    assert outlook([hand], unseen, draws) == pytest.approx([max(means)])


def test_tournaments_are_fair_and_the_same_on_two_workers():
    one, two = (fortyone.challenge(RandomPlayer(), RandomPlayer(), 400, seed=1, workers=n).games for n in (1, 2))
    pd.testing.assert_frame_equal(one, two)
    assert_mean(one.query("player == 'challenger'").win, 0.25)


def test_the_reasoner_beats_greedy_players():
    assert fortyone.challenge(Reasoner(), TotalPoints(), 600, seed=7).standings.low["challenger"] > 0.33
