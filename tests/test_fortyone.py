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
    Turn,
    View,
)
from memgame.fortyone.game import play_deal
from memgame.fortyone.hands import DECK
from memgame.fortyone.reasoner import outlook
from memgame.fortyone.standing import chances_of_leading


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


def scripted(hands, stock, strategies, **options):
    """A game with these hands, and these cards on top of the stock."""
    top = " ".join([*hands, stock]).split()
    deck = top + [card for card in DECK if card not in top]
    return play_deal(deck, strategies, "abcdef", Rules(**options), Random(1))


class KeepsItsHand(Strategy):
    def __init__(self, closing=False):
        self.closing = closing

    def takes(self, view, rng):
        return False

    def discards(self, view, rng):
        return view.hand[-1]

    def closes(self, view, rng):
        return self.closing


def test_scores():
    assert [fortyone.score(hand) for hand in ("AS KS 10S 3H", "a♠ k♠ q♠ t♠", "AS 2H 3H 4H", "KS KH KD KC")] == [
        28,
        41,
        2,
        -20,
    ]
    top = [held for held in DECK if VALUE[held] >= 9]
    assert sum(fortyone.score(hand) == 41 for hand in itertools.combinations(top, 4)) == 4 * 4


@given(st.permutations(DECK))
def test_a_score_is_the_best_over_suits_of_that_suit_less_the_rest(deck):
    values = {"A": 11, "K": 10, "Q": 10, "J": 10}
    cards = [(values.get(card[:-1]) or int(card[:-1]), card[-1]) for card in deck[:4]]
    by_suit = [sum(value if suit == chosen else -value for value, suit in cards) for chosen in "SHDC"]
    assert fortyone.score(deck[:4]) == max(by_suit)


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
    game = fortyone.play([PassItOn()] * 3, 1, Rules(throw_back=True))
    draws = [number for number, turn in enumerate(game.history) if turn.took is None]
    assert game.ending == "stock"
    assert draws == list(range(0, 13 * 40, 13))  # Each of the 40 draws but the last is followed by 4 rounds of taking.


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
    ("closer", "rival", "held", "penalised"),
    [
        pytest.param("KS QS 5S 4S", "KH QH 5H 3H", (29, 28), 29, id="ahead by one"),
        pytest.param("KS QS 5S 4S", "KH QH 5H 4H", (29, 29), 29, id="tied"),
        pytest.param("KS QS 5S 4S", "KH QH 6H 4H", (29, 30), 0, id="behind by one"),
        pytest.param("KS 4H 3D 2D", "KH QH 6H 5H", (1, 31), 0, id="beaten with one point"),
        pytest.param("KS 4H 3D 4D", "KH QH 6H 5H", (-1, 31), -1, id="beaten below zero"),
    ],
)
@pytest.mark.parametrize("seat", range(3))
def test_only_a_closer_who_is_beaten_loses_points(closer, rival, held, penalised, seat):
    def seated(*three):
        return three[-seat:] + three[:-seat]

    hands = seated(closer, rival, "JS JH JD JC")
    strategies = seated(KeepsItsHand(closing=True), KeepsItsHand(), KeepsItsHand())
    assert scripted(hands, "", strategies).scores == seated(*held, -20)
    game = scripted(hands, "", strategies, beaten_closer_scores_zero=True)
    assert game.scores == seated(penalised, held[1], -20)


def test_the_turn_that_empties_the_stock_is_no_closing():
    class ClosesLast(KeepsItsHand):
        def closes(self, view, rng):
            return view.stock == 0

    game = scripted(["KS QS 5S 4S", "KH QH 5H 3H"], "", [ClosesLast()] * 2, beaten_closer_scores_zero=True)
    assert (game.ending, len(game.history), game.scores) == ("stock", 44, (29, 28))


@pytest.mark.parametrize(
    ("hands", "stock", "ending", "turns", "scores"),
    [
        pytest.param(["2S 3S 4S 5S", "AH KH QH JH"], "", "41", 0, (14, 41), id="41 as dealt"),
        pytest.param(["AS KS QS 10S", "AH KH QH JH"], "", "41", 0, (41, 41), id="two as dealt"),
        pytest.param(["AS KS QS 2H", "2D 3D 4D 5D"], "JS", "41", 1, (41, 14), id="41 comes before closing"),
        pytest.param(["AS KS QS 2H", "2D 3D 4D 5D"], "9S", "closed", 1, (40, 14), id="40 does not end it"),
    ],
)
def test_41_ends_the_game_at_once(hands, stock, ending, turns, scores):
    game = scripted(hands, stock, [Closer(), Closer()])
    assert (game.ending, len(game.history), game.scores) == (ending, turns, scores)


def test_41_with_the_last_card_of_the_stock_counts_as_41():
    deck = ["2H", "3H", "4H", "5H", "AS", "KS", "QS", "2D", "6H", "JS"]

    class Waits(Strategy):
        def takes(self, view, rng):
            return False

    assert play_deal(deck, [Waits(), Waits()], "ab", Rules(), Random(1)).ending == "41"


def test_a_tournament_divides_a_tied_win_and_a_tied_last_place():
    games = fortyone.challenge(Closer(), Closer(), 400, seed=1).games
    by_game = games.groupby("game")
    for column, extreme in (("win", "max"), ("last", "min")):
        there = games.score == by_game.score.transform(extreme)
        sharers = there.groupby(games.game).transform("sum")
        assert sharers.max() > 1
        assert list(games[column]) == list(there / sharers)


def test_made_41_marks_41_and_not_40():
    games = fortyone.challenge(Strategy(), Strategy(), 200, seed=1).games
    assert 40 in set(games.score)
    assert set(games.score[games.made_41]) == {41}


def test_a_tie_counts_as_half_a_lead():
    samples = [[10, 20, 20, 30, 40], [20], [19], [21]]
    assert chances_of_leading(20, samples) == pytest.approx([0.4, 0.5, 1, 0])


@pytest.mark.parametrize(
    ("strategy", "rounds", "penalty", "needed"),
    [
        (TotalPoints("ahead", "win"), 1, False, 0.5),
        (TotalPoints("ahead", "avoid last"), 1, False, 0.95),
        (Reasoner(), 4, False, 0.1),
        (Reasoner(), 7, False, 0.35),
        (Reasoner(), 10, False, 0.6),
        (Reasoner(), 15, False, 0.6),
        (Reasoner(), 1, True, 0.8),
    ],
)
def test_the_chance_of_leading_at_which_a_strategy_closes(monkeypatch, strategy, rounds, penalty, needed):
    def closes(chance):
        beaten = round(1000 * chance)
        sample = [0] * beaten + [41] * (1000 - beaten)
        monkeypatch.setattr(f"{type(strategy).__module__}.rivals", lambda view, count_taken=False: [sample])
        history = (Turn(0, None, "2C"),) * (2 * rounds)
        rules = Rules(beaten_closer_scores_zero=penalty)
        return strategy.closes(View(("KS", "QS", "5S", "4S"), (), history, 9, 1, 2, rules), Random(1))

    assert closes(needed + 0.001)
    assert not closes(needed - 0.001)


@pytest.mark.parametrize(
    ("discard", "cause"),
    [
        (lambda view: "1X", "turn 2: '1X' is not a card"),
        (lambda view: view.hand[-1], "thrown straight back"),
        (lambda view: min(set(DECK) - set(view.hand)), "is not in"),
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
