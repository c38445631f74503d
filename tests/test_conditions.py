"""The comparison of conditions, against independent calculations and on simulated classes."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from second_likelihood import surfaces, top

import memgame as mg
from memgame.cards import PaperPlayer, play_many
from memgame.memory import CHANCES
from memgame.people import compare_conditions, log_of
from memgame.people.studies import conditions


def played(player, games, pairs=6, **columns):
    return log_of(play_many(pairs, player, games, seed=1), **columns)


@pytest.fixture(scope="module")
def two_conditions():
    """Players 0 to 3 do the first condition, and players 1 to 4 the second."""
    quiet = played(PaperPlayer(mg.Memory.uniform(0.7)), 12, condition="quiet")
    noisy = played(PaperPlayer(mg.Memory.uniform(0.5)), 12, condition="noisy")
    return pd.concat([quiet.assign(player=quiet.game % 4), noisy.assign(player=noisy.game % 4 + 1)])


@pytest.mark.parametrize("blocks", [5, 4])
def test_the_comparison_of_conditions_is_a_t_test_on_the_jackknifes_pseudovalues(two_conditions, blocks, monkeypatch):
    monkeypatch.setattr(conditions, "_MOST_BLOCKS", blocks)

    def memories(log):
        halves = [surfaces(log[log.condition == name], "explore") for name in ("quiet", "noisy")]
        return np.array([np.concatenate([top(surface)[1] for surface in both]) for both in halves])

    quiet, noisy = memories(two_conditions)
    block = pd.factorize(two_conditions.player)[0] % blocks
    refits = [np.diff(memories(two_conditions[block != n]), axis=0)[0] for n in range(blocks)]
    pseudovalues = blocks * (noisy - quiet) - (blocks - 1) * np.array(refits)
    test = stats.ttest_1samp(pseudovalues - pseudovalues.mean(axis=0) + noisy - quiet, 0)
    low, high = test.confidence_interval(0.95)
    expected = {"quiet": quiet, "noisy": noisy, "change": noisy - quiet, "low": low, "high": high}
    expected = pd.DataFrame(expected, index=list(CHANCES)).assign(p_value=test.pvalue)
    pd.testing.assert_frame_equal(compare_conditions(two_conditions, lapse="explore"), expected, rtol=1e-3, atol=1e-5)


def test_conditions_are_compared_in_the_order_given(two_conditions):
    turned = compare_conditions(two_conditions, conditions=["noisy", "quiet"])
    assert list(turned.change) == list(turned.quiet - turned.noisy)


def test_estimates_that_show_no_spread_get_no_test():
    log = played(PaperPlayer(), 6).assign(player=lambda log: log.game % 3, condition=lambda log: log.game % 2)
    row = compare_conditions(log).loc["m3"]
    assert row.change == 0
    assert row[["low", "high", "p_value"]].isna().all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda log: compare_conditions(log, "player"), "conditions must name two of"),
        (lambda log: compare_conditions(log, conditions=["quiet", "quiet"]), "conditions must name two of"),
        (lambda log: compare_conditions(log, conditions=["quiet", "noisy", "x"]), "conditions must name two of"),
        (lambda log: compare_conditions(log[log.player < 3]), "at least 3 players in each condition, not 2"),
    ],
)
def test_a_bad_argument_is_named(two_conditions, call, message):
    with pytest.raises(ValueError, match=message):
        call(two_conditions)
