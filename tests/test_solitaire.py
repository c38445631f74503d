import itertools
import math
from collections import defaultdict
from fractions import Fraction as F
from functools import cache

import numpy as np
import pytest
from helpers import assert_mean
from hypothesis import given
from hypothesis import strategies as st

import memgame as mg
from memgame.cards import Rules, Table, play, play_many
from memgame.course.checking import fit_p_value
from memgame.optimal.one_player import misses
from memgame.optimal.one_player.plain_game import PlainGame


def search_over_deals(ranks, copies, simultaneous):
    """The fewest expected moves, trying every two positions against the set of deals that are still possible."""

    def split(deals, *positions):
        groups = defaultdict(list)
        for deal in deals:
            groups[tuple(deal[position] for position in positions)].append(deal)
        return groups.values()

    def finish(deals, a, b, before):
        total = 0
        for group in split(deals, a, b):
            if group[0][a] == group[0][b]:
                left = frozenset(tuple(face for p, face in enumerate(deal) if p not in (a, b)) for deal in group)
            elif len(group) == before:
                return math.inf
            else:
                left = frozenset(group)
            total += len(group) * (1 + best(left))
        return total

    @cache
    def best(deals):
        places, count = range(len(next(iter(deals)))), len(deals)
        if count == 1:
            return F(len(places), 2)
        if simultaneous:
            return min(finish(deals, a, b, count) for a, b in itertools.combinations(places, 2)) / count
        totals = (sum(min(finish(g, a, b, count) for b in places if b != a) for g in split(deals, a)) for a in places)
        return min(totals) / count

    return best(frozenset(itertools.permutations([*range(ranks)] * copies)))


@pytest.mark.parametrize(("ranks", "copies"), [(2, 2), (3, 2), (2, 4)])
@pytest.mark.parametrize("simultaneous", [False, True])
def test_no_legal_play_beats_the_solver(ranks, copies, simultaneous):
    solved = mg.solitaire(ranks, copies=copies, simultaneous=simultaneous, fractions=True)
    assert solved.mean == search_over_deals(ranks, copies, simultaneous)


def test_published_values():
    assert [mg.solitaire(n, fractions=True).mean for n in (2, 3, 4)] == [F(8, 3), F(13, 3), F(622, 105)]
    assert mg.solitaire(8).mean == pytest.approx(12.392984792984793, rel=1e-14)
    assert list(mg.solitaire(5, fractions=True).pmf * 945) == [1, 40, 370, 504, 30]
    end_games = [
        mg.solitaire(n, k, simultaneous=True, fractions=True).mean for n, k in [(2, 2), (2, 1), (3, 2), (3, 3)]
    ]
    assert end_games == [F(5, 2), F(8, 3), F(17, 4), 4]


def test_separately_computed_values():
    law = mg.solitaire(32)
    assert (law.variance, law.lucky) == pytest.approx((1.3763678228, 0.69511928))
    assert [mg.solitaire(3, copies=4, hold=h, fractions=True).mean for h in (False, True)] == [
        F(290, 33),
        F(49348, 5775),
    ]
    assert [mg.solitaire(13, copies=4, hold=h).mean for h in (False, True)] == pytest.approx([41.69979948, 39.91718335])


def test_a_large_deck_meets_the_asymptote_and_the_paper_players_chain():
    law = mg.solitaire(1500)
    assert law.mean == pytest.approx((3 - 2 * math.log(2)) * 1500 + 7 / 8 - 2 * math.log(2), abs=1e-4)
    assert law.lucky == pytest.approx(math.log(2), abs=1e-4)
    assert np.allclose(mg.solitaire(101).pmf, mg.exact(101).pmf, rtol=1e-9, atol=1e-250)


@given(st.integers(1, 12), st.data())
def test_the_recurrence_for_large_decks_equals_the_search(pairs, data):
    known = data.draw(st.integers(0, pairs))
    game, law = PlainGame(pairs, known, True), mg.solitaire(pairs, known, fractions=True)
    assert misses.moments(game) == (law.mean - pairs, law.variance, law.lucky)


@given(st.integers(1, 3), st.sampled_from([2, 4, 6]), st.booleans(), st.booleans())
def test_the_distribution_has_the_stated_moments(ranks, copies, simultaneous, hold):
    law = mg.solitaire(ranks, 0, simultaneous, copies, hold, fractions=True)
    assert sum(law.pmf) == 1
    assert sum(moves * chance for moves, chance in law.pmf.items()) == law.mean
    assert sum((moves - law.mean) ** 2 * chance for moves, chance in law.pmf.items()) == law.variance
    assert mg.solitaire(ranks, 0, simultaneous, copies, hold).mean == pytest.approx(float(law.mean))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"simultaneous": True},
        {"copies": 4},
        {"copies": 4, "hold": False},
        {"copies": 6},
        {"copies": 4, "simultaneous": True},
    ],
    ids=str,
)
def test_the_policy_earns_its_law_at_the_table(options):
    law = mg.solitaire(3, **options)
    moves = [game.moves for game in play_many([0, 1, 2] * law.copies, law.player, 1500, 1, law.rules)]
    assert_mean(moves, law.mean)
    assert fit_p_value(moves, law.pmf) > 1e-4


def test_simultaneous_rules_hide_the_first_card():
    table = Table("ABAB", rules=Rules(simultaneous=True))
    assert table.flip(0) is None
    view = table.view()
    assert (view.face_up[0].face, view.seen, list(view.history), view.targets) == (None, {}, [], [])
    table.flip(1)
    assert table.view().seen == {0: "A", 1: "B"}


def test_a_player_refuses_another_game():
    with pytest.raises(ValueError, match="simultaneous=True"):
        play(3, mg.solitaire(3, simultaneous=True).player)
    with pytest.raises(ValueError, match="solved for 3 ranks"):
        play(5, mg.solitaire(3).player)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pairs": 0}, "pairs"),
        ({"pairs": 3, "known": 4}, "known"),
        ({"pairs": 3, "copies": 3}, "even"),
        ({"pairs": 13, "copies": 8}, "at most 8 for a search"),
        ({"pairs": 500, "fractions": True}, "for fractions"),
        ({"pairs": 3, "hold": "no"}, "hold"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        mg.solitaire(**options)


@pytest.mark.parametrize("decks", [[5, 2], [190]])
def test_exact_means_agree_with_exact(decks):
    memories = [mg.Memory(0.2, 0.9, m3, 0.4, "random") for m3 in (0, 1)]
    table = mg.exact_means(decks, memories)
    assert list(table["mean"]) == pytest.approx([mg.exact(n, memory).mean for n in decks for memory in memories])
    assert list(table.m3) == [0, 1] * len(decks)
