"""The lessons' checks accept right answers, and name the typical mistakes."""

import math
import pickle
from collections import Counter
from itertools import permutations
from random import Random

import answers_1_4
import answers_5_8
import pandas as pd
import pytest

import memgame as mg
from memgame.course.checking import Unanswered, Wrong, fit_p_value, judge
from memgame.course.lesson1 import tally
from memgame.course.suspects import LINE_UP

RIGHT = answers_1_4.RIGHT + answers_5_8.RIGHT
WRONG = answers_1_4.WRONG + answers_5_8.WRONG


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
    lengths = Counter(tally(deck).moves for deck in set(permutations("AABBCCDD")))
    assert {moves: count / 2520 for moves, count in lengths.items()} == pytest.approx(mg.exact(4).pmf.to_dict())


@pytest.mark.parametrize(("name", "fails"), [("W", []), ("X", [40]), ("Y", []), ("Z", [2])])
def test_the_line_up_fails_where_it_should(name, fails):
    rng = Random(2)
    samples = {pairs: [LINE_UP[name](pairs, rng) for _ in range(1000)] for pairs in (2, 8, 40)}
    assert [pairs for pairs in samples if fit_p_value(samples[pairs], mg.exact(pairs).pmf) < 1e-6] == fails


def test_the_p_value_is_pearsons_with_rare_values_pooled():
    """Of 200 values, 1 and 2 expect 50 together, 3 expects 100, and 4 and 5 expect 50 together."""
    pmf = pd.Series({1: 0.05, 2: 0.2, 3: 0.5, 4: 0.2, 5: 0.05})
    sample = [5] * 3 + [1] * 20 + [2] * 42 + [3] * 95 + [4] * 40
    statistic = (62 - 50) ** 2 / 50 + (95 - 100) ** 2 / 100 + (43 - 50) ** 2 / 50
    upper_tail = math.exp(-statistic / 2)  # Of chi-squared with two degrees of freedom.
    assert fit_p_value(sample, pmf) == pytest.approx(upper_tail, rel=1e-9)
    assert math.isnan(fit_p_value([3] * 30, pmf))


@pytest.mark.parametrize("error", [Wrong("a hint"), Unanswered()])
def test_the_checkers_exceptions_survive_pickling(error):
    assert repr(pickle.loads(pickle.dumps(error))) == repr(error)
