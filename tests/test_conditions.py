"""The comparison of conditions, against independent calculations and on simulated classes."""

import math
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from second_likelihood import surfaces, top

import memgame as mg
from memgame.cards import PaperPlayer, play_many
from memgame.memory import CHANCES
from memgame.people import MODELS, CapacityPlayer, DecayPlayer, LogWarning, compare_conditions, log_of
from memgame.people.fitting.models import PARAMETERS
from memgame.people.studies.comparing.equality import equality_test, jackknife_spread

MEMORY = mg.Memory.uniform(0.6)
TESTED = ["low", "high", "p_value"]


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
    monkeypatch.setattr("memgame.people.studies.comparing.groups._MOST_BLOCKS", blocks)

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


def class_of(design, player=lambda person, condition: PaperPlayer(MEMORY), games=3, pairs=6, seed=1):
    """`design` gives the people who play in each condition."""
    rng = np.random.default_rng(seed)
    return pd.concat(
        log_of(play_many(pairs, player(person, name), games, rng.integers(2**32)), player=person, condition=name)
        for name, people in design.items()
        for person in people
    )


@pytest.fixture(scope="module")
def three_conditions():
    return class_of(dict.fromkeys("abc", range(5)), games=3)


def hotelling(values):
    """F and its p-value for equal means of the columns, from Wilks's ratio of determinants."""
    people, df1 = len(values), values.shape[1] - 1
    changes = values[:, 1:] - values[:, :1]
    residuals = changes - changes.mean(axis=0)
    statistic = (np.linalg.det(changes.T @ changes) / np.linalg.det(residuals.T @ residuals) - 1) * (people - df1) / df1
    return statistic, stats.f.sf(statistic, df1, people - df1)


def verdict_on_means(values):
    """The test, where each condition's estimate is the mean of a column. NaN marks a person who did not play in it."""
    refits = (np.nansum(values, axis=0) - values) / (np.isfinite(values).sum(axis=0) - 1)
    return equality_test(np.nanmean(values, axis=0), jackknife_spread(refits, np.zeros(values.shape[1])))


def in_separate_groups(groups):
    return pd.concat([pd.DataFrame({number: group}) for number, group in enumerate(groups)]).to_numpy()


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(2, 5), st.integers(1, 8), st.integers(0, 1000))
def test_for_means_of_the_same_people_the_test_is_hotellings(columns, spare, seed):
    values = np.random.default_rng(seed).normal(size=(columns + spare, columns))
    verdict = verdict_on_means(values)
    assert (verdict.F, verdict.p_value) == pytest.approx(hotelling(values))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(3, 12), st.integers(3, 12), st.integers(0, 1000))
def test_for_means_of_two_groups_the_test_is_welchs_or_more_cautious(first, second, seed):
    rng = np.random.default_rng(seed)
    groups = rng.normal(size=first), rng.normal(0, 2, size=second)
    verdict, welch = verdict_on_means(in_separate_groups(groups)), stats.ttest_ind(*groups, equal_var=False)
    if_alike = stats.ttest_ind(*(stats.zscore(group, ddof=1) for group in groups), equal_var=False)
    assert (verdict.F, verdict.df2) == pytest.approx((welch.statistic**2, min(welch.df, if_alike.df)))


@pytest.mark.parametrize(
    "design",
    [[range(4), range(4, 24)], [range(5), range(5, 20), range(20, 28)], [range(12), range(4, 16), range(0, 16, 2)]],
    ids=["two groups", "three groups", "mixed"],
)
def test_the_test_of_means_keeps_its_level_in_unequal_designs(design):
    rng, studies = np.random.default_rng(1), 1000
    absent = np.array([[0 if person in people else math.nan for people in design] for person in range(28)])
    tables = rng.normal(size=(studies, 28, 1)) + rng.normal(size=(studies, *absent.shape)) + absent
    rate = np.mean([verdict_on_means(values).p_value < 0.05 for values in tables])
    assert rate == pytest.approx(0.05, abs=3 * math.sqrt(0.05 * 0.95 / studies))


def test_three_conditions_get_hotellings_test_and_bonferronis_t_tests_on_the_pseudovalues(three_conditions):
    def m3(log):
        log = log.assign(game=10 * log.player + log.game)
        return np.array([top(surfaces(log[log.condition == name])[1])[1][0] for name in "abc"])

    estimates = m3(three_conditions)
    refits = np.array([m3(three_conditions[three_conditions.player != person]) for person in range(5)])
    pseudovalues = estimates - 4 * (refits - refits.mean(axis=0))
    table = compare_conditions(three_conditions).loc["m3"]
    assert list(table.index) == ["overall", "a to b", "a to c", "b to c"]
    overall = table.loc["overall", [*"abc", "F", "p_value", "df1", "df2"]]
    assert list(overall) == pytest.approx([*estimates, *hotelling(pseudovalues), 2, 3], rel=2e-3)
    for row, (first, second) in zip(table.iloc[1:].itertuples(), [(0, 1), (0, 2), (1, 2)], strict=True):
        test = stats.ttest_rel(pseudovalues[:, second], pseudovalues[:, first])
        expected = [*test.confidence_interval(1 - 0.05 / 3), min(3 * test.pvalue, 1)]
        assert [row.low, row.high, row.p_value] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("design", [[range(6)] * 3, [range(4), range(4, 12), range(12, 18)]], ids=["within", "between"])
def test_classes_of_people_who_differ_raise_few_false_alarms(design):
    rng, classes = np.random.default_rng(1), 30
    levels = rng.uniform(0.3, 0.9, 100)
    everyone = dict.fromkeys("abc", range(len(levels)))
    pool = class_of(everyone, lambda person, _: PaperPlayer(mg.Memory.uniform(levels[person])), games=2)
    played_by = dict(list(pool.groupby(["condition", "player"])))

    def alarms():
        people = rng.permutation(len(levels))
        logs = [played_by[name, people[one]] for name, group in zip("abc", design, strict=True) for one in group]
        return compare_conditions(pd.concat(logs)).p_value.xs("overall", level="comparison") < 0.1

    rate = np.mean([alarms() for _ in range(classes)])
    assert rate == pytest.approx(0.1, abs=3 * math.sqrt(0.1 * 0.9 / (4 * classes)))


def fading_class(half_lives, people=6, games=4):
    def player(_, condition):
        return DecayPlayer(half_lives[condition], mg.Memory(0.8, 0.9, 0.9, 0.6))

    return class_of(dict.fromkeys(half_lives, range(people)), player, games, pairs=8)


def test_a_change_in_half_life_is_found_and_given_in_flips():
    table = compare_conditions(fading_class({"a": 8, "b": 8, "c": 2}), model="decay").loc["half_life"]
    changes = table.drop(index="overall")
    assert table.p_value["overall"] < 0.05
    assert list(changes.p_value < 0.05) == list(changes.high < 0) == [False, True, True]
    assert ((changes.low < [0, -6, -6]) & (changes.high > [0, -6, -6])).all()
    assert changes.change["a to c"] == table.c["overall"] - table.a["overall"]


def test_small_fading_classes_have_intervals_that_hold_the_change():
    people, classes, truth = 4, 15, [0, 0, 0, 0, -3]
    log = fading_class({"a": 6, "b": 3}, people * classes, games=2)
    tables = [compare_conditions(one, model="decay") for _, one in log.groupby(log.player // people)]
    missed = [(table.low > truth) | (table.high < truth) for table in tables]
    assert np.mean([table.p_value.notna() for table in tables]) > 0.9
    assert np.mean(missed) <= 0.05 + 3 * math.sqrt(0.05 * 0.95 / np.size(missed))


def test_an_infinite_half_life_is_tested_too():
    def player(_, condition):
        return DecayPlayer(2) if condition == "fades" else PaperPlayer()

    log = class_of(dict.fromkeys(["never", "nor here", "fades"], range(5)), player)
    table = compare_conditions(log, model="decay").loc["half_life"]
    falls, stays = table.loc["never to fades"], table.loc["never to nor here"]
    assert falls.never == -falls.change == -falls.low == math.inf
    assert falls.high < 0 < falls.p_value < 0.05
    assert list(stays[["change", *TESTED]]) == [0, -math.inf, math.inf, 1]


def test_a_capacity_is_estimated_but_not_tested():
    log = class_of(dict.fromkeys([2, 4], range(4)), lambda _, capacity: CapacityPlayer(capacity))
    row = compare_conditions(log, model="capacity").loc["capacity"]
    assert [row[2], row[4], row.change] == [2, 4, 2]
    assert row[TESTED].isna().all()
    assert "whole number" in row.note


@pytest.mark.parametrize("model", MODELS)
def test_every_model_gives_its_fits_and_no_interval_of_zero_width(two_conditions, model):
    table, fits = compare_conditions(two_conditions, model=model), mg.fit(two_conditions, model, "condition")
    assert list(table.index) == list(PARAMETERS[model])
    np.testing.assert_array_equal(table[["quiet", "noisy"]], fits[table.index].T)
    tested = table.dropna(subset="p_value")
    assert len(tested) >= 3
    assert ((tested.low <= tested.change) & (tested.change <= tested.high) & (tested.high - tested.low > 0.01)).all()


def test_estimates_that_are_stuck_take_their_error_from_their_own_intervals():
    log = class_of(dict.fromkeys("abc", range(4)), lambda *_: PaperPlayer())
    row, lows = compare_conditions(log).loc["m3", "a to b"], mg.fit(log, by="condition").m3_low
    error = math.hypot(1 - lows.a, 1 - lows.b) / 1.96
    assert (row.change, row.p_value) == (0, 1)
    assert row.high == pytest.approx(stats.t.isf(0.025 / 3, 3) * error, rel=1e-3) == -row.low
    assert "stuck in 'a', 'b'" in row.note


def test_what_cannot_be_tested_has_a_note():
    crowded = compare_conditions(class_of(dict.fromkeys("abcd", range(3)), games=6)).loc["m3"]
    assert list(crowded.p_value.isna()) == [True] + 6 * [False]
    assert "too few players" in crowded.note["overall"]
    log = class_of(dict.fromkeys("abc", range(3)))
    silent = compare_conditions(log[(log.condition != "c") | (log.move == 1)]).loc["m3"]
    assert list(silent.note.str.contains("no estimate in 'c'")) == [True, False, True, True]
    assert list(silent.p_value.isna()) == [True, False, True, True]


@pytest.mark.parametrize("chosen", ["ab", "abc"])
def test_a_condition_may_have_the_name_of_a_column(three_conditions, chosen):
    log = three_conditions[three_conditions.condition.isin([*chosen])]
    names = {"a": "low", "b": "high", "c": "low (condition)"}
    renamed = compare_conditions(log.assign(condition=log.condition.map(names)))
    assert renamed.columns.is_unique
    assert renamed.columns[1] == "high (condition)"
    np.testing.assert_array_equal(renamed.select_dtypes("number"), compare_conditions(log).select_dtypes("number"))


@pytest.mark.parametrize("blank", [None, "", " "])
def test_games_with_a_blank_condition_are_left_out_with_a_warning(three_conditions, blank):
    log = three_conditions.assign(condition=three_conditions.condition.map({"a": "a", "b": "b", "c": blank}))
    with pytest.warns(LogWarning, match=f"{sum(three_conditions.condition == 'c'):,} flips are blank.*left out"):
        table = compare_conditions(log)
    pd.testing.assert_frame_equal(table, compare_conditions(three_conditions, conditions=["a", "b"]))
    with pytest.warns(LogWarning, match="a condition of their own"):
        assert list(compare_conditions(log[log.condition != "b"]).iloc[:, 0]) == list(table.a)


def test_conditions_on_different_decks_are_warned_of():
    log = pd.concat([class_of({"a": range(3)}, pairs=4), class_of({"b": range(3)}, pairs=6)])
    with pytest.warns(LogWarning, match="different decks .mean pairs: 4 in 'a', 6 in 'b'"):
        compare_conditions(log)
    with warnings.catch_warnings(action="error", category=LogWarning):
        compare_conditions(log, by="pairs")
        compare_conditions(log.assign(side=log.game == 1), by="side")


def test_two_very_unequal_groups_are_warned_of_with_safer_p_values():
    log = class_of({"a": range(3), "b": range(3, 15), "c": range(15, 18)})
    row = compare_conditions(log).loc["m3", "a to b"]
    with pytest.warns(LogWarning, match=f"3 players in one condition and 12.*m3 {stats.f.sf(row.F, 1, row.df2):.2g},"):
        compare_conditions(log, conditions=["a", "b"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda log: compare_conditions(log, model="fading"), "model must be one of"),
        (lambda log: compare_conditions(log, "age"), "by: the log has no column 'age'"),
        (lambda log: compare_conditions(log, "pairs"), "the column 'pairs' has 6 only; name another column"),
        (lambda log: compare_conditions(log, conditions="a"), "two or more, each once.*has 'a', 'b', 'c'"),
        (lambda log: compare_conditions(log, conditions=["a", "b", "a"]), "two or more, each once"),
        (lambda log: compare_conditions(log, conditions=["a", "x"]), "there is no 'x'.*has 'a', 'b', 'c'"),
        (lambda log: compare_conditions(log[log.player < 2]), "3 players in each condition, but 'a' has 2, 'b' has 2"),
        (lambda log: compare_conditions(log[log.player == 0].drop(columns="player")), "no column says who played"),
        (
            lambda log: compare_conditions(log[(log.player < 1) | (log.condition != "b")]),
            r"'b' has 1. Compare the others with conditions=\['a', 'c'\]",
        ),
    ],
)
def test_a_refusal_says_what_was_found_and_what_to_do(three_conditions, call, message):
    with pytest.raises(ValueError, match=message):
        call(three_conditions)
