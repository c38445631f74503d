import math
from collections import defaultdict

import numpy as np
import pytest
from helpers import memories
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

import memgame as mg
from memgame.paper.chain import rough_moves


@pytest.mark.parametrize(
    ("pairs", "mean", "variance"),
    [
        (1, 1, 0),
        (2, 8 / 3, 2 / 9),
        (3, 13 / 3, 16 / 45),
        (4, 622 / 105, 3926 / 11025),
        (8, 12.392984792984793, 0.5178950648),
        (16, 25.305484783593876, 0.8056768260),
        (32, 51.126048087418084, 1.3763678228),
    ],
)
def test_perfect_memory(pairs, mean, variance):
    law = mg.exact(pairs)
    assert (law.mean, law.variance) == (approx(mean, rel=1e-13), approx(variance, rel=1e-9))


def test_published_counts_of_each_length():
    assert (mg.exact(4).pmf * 105).to_dict() == approx({4: 1, 5: 20, 6: 70, 7: 14})
    assert (mg.exact(5).pmf * 945).tolist() == approx([1, 40, 370, 504, 30])


def test_the_shortest_game_keeps_its_tiny_chance():
    assert mg.exact(32).pmf[32] == approx(1 / math.prod(range(1, 64, 2)), rel=1e-12, abs=0)


def test_no_memory_at_all():
    law = mg.exact(32, mg.Memory.uniform(0))
    assert (law.mean, law.variance) == approx((32**2, 42656))


@pytest.mark.parametrize(
    ("lapse", "means", "variance", "two_pairs"),
    [
        ("guess", [55.326646, 61.609573, 1061.948820, 52.855830, 250.089323, 82.277807], 49.697935, 53945 / 17232),
        ("random", [60.540715, 61.609573, 1023.502496, 52.855830, 250.565825, 83.976608], 57.969848, 141 / 46),
        ("explore", [51.126048, 61.609573, 1076.911751, 52.855830, 248.607734, 79.572460], 47.307542, 6428 / 2047),
    ],
)
def test_imperfect_memory(lapse, means, variance, two_pairs):
    settings = [mg.Memory(**{name: 0}, lapse=lapse) for name in ("m1", "m2", "m3", "m4")]
    settings += [mg.Memory.uniform(0.1, lapse), mg.Memory.uniform(0.5, lapse)]
    assert [mg.exact(32, memory).mean for memory in settings] == approx(means, abs=1e-6)
    assert mg.exact(32, settings[-1]).variance == approx(variance, abs=1e-6)
    assert mg.exact(2, settings[-1]).mean == approx(two_pairs, rel=1e-13)


def test_a_large_deck():
    assert mg.exact(320, mg.Memory.uniform(0.5)).mean == approx(858.202291, abs=1e-6)


def test_peaks_of_the_size_curves():
    assert mg.exact(32, mg.Memory(m1=0)).sizes.max().tolist() == approx([5.71, 23.66, 6.28, 24.41], abs=0.005)


def flip_chances(cards, seen, face_up, recall, explore, lapse):
    """The chance of flipping each card, straight from the rules. Card c's partner is c ^ 1."""
    cards = cards - {face_up}
    targets = {c for c in seen if c ^ 1 in seen} if face_up is None else {face_up ^ 1} & seen
    slip = (1 - recall) * {"guess": 0.5, "random": bool(targets), "explore": 0}[lapse]
    explores = 1 - slip - recall * bool(targets)
    chance = defaultdict(float)
    for group, weight in [
        (targets, recall),
        (cards - seen or cards, explores * explore),
        (cards, slip + explores * (1 - explore)),
    ]:
        for card in group:
            chance[card] += weight / len(group)
    return chance.items()


@given(st.integers(1, 3), memories)
def test_against_an_enumeration_of_real_cards(pairs, memory):
    law = mg.exact(pairs, memory)
    tables = {(frozenset(range(2 * pairs)), frozenset()): 1.0}
    for move in range(1, min(8, len(law.sizes)) + 1):
        following, sizes, squares = defaultdict(float), np.zeros(4), np.zeros(4)
        for (cards, seen), mass in tables.items():
            for a, chance_a in flip_chances(cards, seen, None, memory.m1, memory.m2, memory.lapse):
                counts = [n for s in (seen, seen | {a}) for n in (sum(c ^ 1 in s for c in s) / 2, len(s))]
                sizes += mass * chance_a * np.array(counts)
                squares += mass * chance_a * np.array(counts) ** 2
                for b, chance_b in flip_chances(cards, seen | {a}, a, memory.m3, memory.m4, memory.lapse):
                    gone = {a, b} if b == a ^ 1 else set()
                    following[cards - gone, (seen | {a, b}) - gone] += mass * chance_a * chance_b
        assert law.pmf.get(move, 0) == approx(following.pop((frozenset(), frozenset()), 0), abs=1e-12)
        assert law.sizes.loc[move].tolist() == approx(sizes, abs=1e-12)
        assert (law.sizes_std.loc[move] ** 2).tolist() == approx(squares - sizes**2, abs=1e-12)
        tables = following


@given(memories, memories)
@settings(max_examples=5)
@example(mg.Memory(0.3, 0.9, 0.7, 0.2, "random"), mg.Memory.uniform(0.5))
def test_two_players_against_an_enumeration_of_real_cards(one, other):
    for row, starter in [("first", 0), ("second", 1)]:
        tables, leads = {(frozenset(range(4)), frozenset(), starter): 1.0}, defaultdict(float)
        while sum(tables.values()) > 1e-11:
            following = defaultdict(float)
            for (cards, seen, mover), mass in tables.items():
                memory = (one, other)[mover]
                for a, chance_a in flip_chances(cards, seen, None, memory.m1, memory.m2, memory.lapse):
                    for b, chance_b in flip_chances(cards, seen | {a}, a, memory.m3, memory.m4, memory.lapse):
                        if b == a ^ 1:  # Whoever finds one pair of two also gets the other.
                            leads[(2, -2)[mover]] += mass * chance_a * chance_b
                        else:
                            following[cards, seen | {a, b}, 1 - mover] += mass * chance_a * chance_b
            tables = following
        expected = {
            "win": leads[2],
            "draw": 0,
            "loss": leads[-2],
            "share": leads[2],
            "lead": 2 * (leads[2] - leads[-2]),
        }
        assert mg.versus(2, one, other).loc[row].to_dict() == approx(expected, abs=1e-9)


def test_a_draw_is_neither_a_win_nor_a_loss():
    results = mg.versus(4, mg.Memory.uniform(0.6), mg.Memory(m3=0.3))
    assert (results.draw > 0.1).all()
    assert (results.win + results.draw + results.loss).tolist() == approx([1, 1])
    assert results.share.tolist() == approx((results.win + results.draw / 2).tolist())


@given(st.integers(1, 30), memories)
def test_the_rough_length_is_near_the_mean(pairs, memory):
    assert 0.9 < rough_moves(pairs, memory) / mg.exact(pairs, memory).mean <= 3


@given(st.integers(1, 12), memories)
def test_the_forward_and_backward_solutions_agree(pairs, memory):
    law = mg.exact(pairs, memory)
    moves = law.pmf.index.to_numpy()
    assert law.pmf.sum() == approx(1, abs=1e-11)
    assert law.pmf @ moves == approx(law.mean, rel=1e-9)
    assert law.pmf @ (moves - law.mean) ** 2 == approx(law.variance, rel=1e-6, abs=1e-9)


def test_quantiles():
    law = mg.exact(4)
    assert law.quantile([0, 1 / 105, 0.0096, 21 / 105, 0.5, 1]).tolist() == [4, 4, 5, 5, 6, 7]
    assert mg.exact(32, mg.Memory(m1=0.1)).cdf[55] == approx(0.508, abs=5e-4)
    with pytest.raises(ValueError, match="no longest game"):
        mg.exact(4, mg.Memory(m3=0.5)).quantile(1)


def test_the_longest_game_is_the_last_quantile_however_unlikely_it_is():
    assert mg.exact(90).pmf[179] < 1e-20
    assert mg.exact(90).quantile(1) == mg.solitaire(90).quantile(1) == 179
    assert mg.exact(90).cdf.max() <= 1


def test_results_are_labelled():
    law = mg.exact(4, mg.Memory.uniform(0.5, "random"))
    assert law.memory == mg.Memory(0.5, 0.5, 0.5, 0.5, "random")
    assert (law.pmf.name, law.pmf.index.name, law.sizes.index.name) == ("chance", "moves", "move")
    quartiles = law.quantile([0.25, 0.75])
    assert (quartiles.name, quartiles.index.name, list(quartiles.index)) == ("moves", "q", [0.25, 0.75])


def test_changing_a_result_does_not_change_the_law():
    law = mg.exact(4)
    pmf, sizes = law.pmf, law.sizes
    pmf.iloc[:] = sizes.iloc[:] = 0
    assert law.pmf.sum() == approx(1)
    assert law.sizes.M4[1] == approx(1)
