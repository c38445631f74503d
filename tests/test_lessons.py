"""The lessons' checks accept right answers, and name the typical mistakes."""

from collections import Counter
from itertools import permutations
from random import Random

import answers_1_4
import answers_5_8
import pytest

import memgame as mg
from memgame.course.checking import fit_p_value, judge
from memgame.course.lesson1 import tally
from memgame.course.suspects import LINE_UP

RIGHT, WRONG = answers_1_4.RIGHT + answers_5_8.RIGHT, answers_1_4.WRONG + answers_5_8.WRONG


@pytest.mark.parametrize(("name", "answer"), RIGHT)
def test_right_answers_pass(name, answer):
    verdict = judge(name, answer)
    assert verdict.status == "right", verdict.message


@pytest.mark.parametrize(("name", "answer", "hint"), WRONG)
def test_wrong_answers_get_their_hint(name, answer, hint):
    verdict = judge(name, answer)
    assert verdict.status == "wrong"
    assert hint in verdict.message


@pytest.mark.parametrize("name", sorted({name for name, _ in RIGHT}))
def test_blank_answers_are_unanswered(name):
    assert judge(name, None if name in ("3.2", "3.3", "7.2") else lambda *_: None).status == "unanswered"


def test_the_reference_player_has_the_exact_law():
    lengths = Counter(tally(deck)[0] for deck in set(permutations("AABBCCDD")))
    assert {moves: count / 2520 for moves, count in lengths.items()} == pytest.approx(mg.exact(4).pmf.to_dict())


@pytest.mark.parametrize(("name", "fails"), [("W", []), ("X", [40]), ("Y", []), ("Z", [2])])
def test_the_line_up_fails_where_it_should(name, fails):
    rng = Random(2)
    samples = {pairs: [LINE_UP[name](pairs, rng) for _ in range(1000)] for pairs in (2, 8, 40)}
    assert [pairs for pairs in samples if fit_p_value(samples[pairs], mg.exact(pairs).pmf) < 1e-6] == fails
