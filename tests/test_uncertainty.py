"""Standard errors, against SciPy and statsmodels, and against the spread that they claim to measure."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import memgame as mg
from memgame._uncertainty import Z_95, grouped_standard_error, standard_error


def test_the_normal_point():
    assert pytest.approx(stats.norm.ppf(0.975), abs=1e-6) == Z_95


@pytest.mark.parametrize("size", [2, 3, 50])
def test_independent_values_plain_and_counted(size):
    rng = np.random.default_rng(size)
    values, counts = rng.normal(5, 2, size), rng.integers(1, 9, size)
    assert standard_error(values) == pytest.approx(stats.sem(values))
    assert standard_error(values, counts) == pytest.approx(stats.sem(values.repeat(counts)))


def test_one_value_has_no_standard_error():
    assert math.isnan(standard_error([3]))
    assert math.isnan(grouped_standard_error([3], [2]))
    assert math.isnan(mg.simulate(4, games=1).standard_error)
    assert standard_error([3], counts=[2]) == 0


def test_groups_of_unequal_size_get_the_cluster_robust_error():
    rng = np.random.default_rng(1)
    group = np.arange(12).repeat(rng.integers(1, 9, 12))
    values = rng.normal(3, 1, 12)[group] + rng.normal(size=len(group))
    fitted = sm.OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds={"groups": group})
    assert grouped_standard_error(np.bincount(group, values), np.bincount(group)) == pytest.approx(fitted.bse[0])


def test_a_run_reports_the_standard_error_of_its_games():
    run = mg.simulate(8, mg.Memory(m3=0.5), games=7, seed=1)
    assert run.standard_error == pytest.approx(stats.sem(run.moves))
    assert f"<td>{stats.sem(run.moves):.6g}</td>" in run._repr_html_()
    assert repr(run).endswith(f"mean {run.moves.mean():.2f} moves, standard error {stats.sem(run.moves):.2g}>")


def test_two_standard_errors_hold_the_exact_mean_as_often_as_they_should():
    memory, repeats = mg.Memory.uniform(0.5), 1000
    runs = [mg.simulate(3, memory, games=400, seed=seed) for seed in range(repeats)]
    truth = mg.exact(3, memory).mean
    held = np.mean([abs(run.mean - truth) < Z_95 * run.standard_error for run in runs])
    assert abs(held - 0.95) < 4 * math.sqrt(0.95 * 0.05 / repeats)
