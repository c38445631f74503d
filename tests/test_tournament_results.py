"""Quick, deterministic checks of tournaments.py, with scripted referees in place of games."""

import math
import sys
import threading
from random import Random

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.proportion import proportion_confint

from memgame import tournaments
from memgame._engine import threads

SKILL = {"weak": 0, "strong": 2, "$fair$": 1}


def lucky_referee(names, key):
    """Part of a player's luck belongs to the deal, so that the games of one deal are not independent."""
    scores = [
        SKILL[name] + Random(f"{key} {name}").randrange(5) + Random(f"{key} {names} {name}").randrange(3)
        for name in names
    ]
    return [{"score": score, "high": score > 4} for score in scores]


def fixed(**scores):
    return lambda names, key: [{"score": scores[name]} for name in names]


def play(referee, names, games, seats=None, seed=7, workers=1):
    return tournaments.run(tournaments.round_robin(names, seats or len(names)), referee, games, seed, workers)


@pytest.fixture(scope="module")
def result():
    return play(lucky_referee, SKILL, 40, seats=2)


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


def clustered_mean(rows, column):
    values = rows[column].to_numpy(float)
    return OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds={"groups": rows.deal.to_numpy()})


def wilson_by_statsmodels(rows, column):
    fit = clustered_mean(rows, column)
    share = fit.params[0]
    trials = share * (1 - share) / fit.bse[0] ** 2
    return proportion_confint(share * trials, trials, method="wilson")


@pytest.mark.parametrize("column", ["win", "last", "high", "score", "lead"])
@pytest.mark.parametrize("dropped", [0, 0.3], ids=["equal deals", "unequal deals"])
def test_errors_and_intervals_agree_with_statsmodels(result, column, dropped):
    games = result.games.sample(frac=1 - dropped, random_state=1)
    summary = tournaments.Tournament(games, 7).summary(column)
    assert list(summary.columns) == ["mean", "standard_error", "low", "high", "games"]
    for player, rows in games.groupby("player"):
        fit = clustered_mean(rows, column)
        interval = fit.conf_int()[0] if column in ("score", "lead") else wilson_by_statsmodels(rows, column)
        assert list(summary.loc[player]) == pytest.approx([fit.params[0], fit.bse[0], *interval, len(rows)], abs=1e-7)


@pytest.mark.parametrize("deals", [1, 2, 7, 10, 16])
@pytest.mark.parametrize(("scores", "share"), [((1, 0), 1), ((0, 1), 0), ((1, 1), 0.5), ((1, 1, 1), 1 / 3)])
def test_without_any_spread_each_deal_is_one_trial(scores, share, deals):
    players = dict(zip("abc", scores, strict=False))
    row = play(fixed(**players), players, deals * len(players)).summary().loc["a"]
    assert (row.low, row.high) == pytest.approx(proportion_confint(share * deals, deals, method="wilson"), abs=1e-7)
    assert 0 <= row.low < row.high <= 1


def test_one_deal_has_no_standard_error():
    row = play(lucky_referee, SKILL, 1).summary("score").loc["weak"]
    assert row[["standard_error", "low", "high"]].isna().all()
    assert row.games == 3


def test_missing_values_are_left_out():
    def referee(names, key):
        return [{"score": 0, "time": 2 if name == "a" else math.nan} for name in names]

    summary = play(referee, "ab", 4).summary("time")
    assert list(summary.loc["a"]) == [2, 0, 2, 2, 4]
    assert list(summary.loc["b"]) == pytest.approx([math.nan] * 4 + [0], nan_ok=True)


@pytest.mark.parametrize("by", ["player", "seat", ["player"], ["player", "against"], ("seat", "player")], ids=str)
def test_a_summary_has_a_row_for_each_group_in_order_of_appearance(result, by):
    keys = [by] if isinstance(by, str) else list(by)
    summary = result.summary("lead", by)
    expected = result.games.groupby(keys, sort=False).lead.mean()
    assert isinstance(summary.index, pd.MultiIndex) == (len(keys) > 1)
    pd.testing.assert_frame_equal(summary["mean"].rename("lead").reset_index(), expected.reset_index())


@pytest.mark.parametrize("arguments", [{"column": "wins"}, {"by": "wins"}, {"by": ["player", "wins"]}])
def test_a_summary_names_a_column_that_is_not_there(result, arguments):
    with pytest.raises(ValueError, match=r"^column must be one of 'game', .* not 'wins'$"):
        result.summary(**arguments)


def test_the_standings_are_best_first(result):
    standings = result.standings
    assert list(standings.index) == ["strong", "$fair$", "weak"]
    assert list(standings.columns) == ["games", "win", "low", "high", "score", "lead"]
    for player, rows in result.games.groupby("player"):
        expected = [80, rows.win.mean(), *wilson_by_statsmodels(rows, "win"), rows.score.mean(), rows.lead.mean()]
        assert list(standings.loc[player]) == pytest.approx(expected, abs=1e-7)


def test_a_tournament_shows_its_standings(result):
    assert repr(result) == f"Tournament with seed 7\n{result.standings.round(3)}"
    assert result._repr_html_() == result.standings.round(3).to_html()


def test_the_crosstable_is_in_the_order_of_the_standings():
    referee = fixed(a=0, b=2, c=1)
    in_twos = play(referee, "abc", 2, seats=2).crosstable
    assert list(in_twos.index) == list(in_twos.columns) == ["b", "c", "a"]
    np.testing.assert_array_equal(in_twos, [[np.nan, 1, 1], [0, np.nan, 1], [0, 0, np.nan]])
    all_three = play(referee, "abc", 3).crosstable
    assert list(all_three.index) == ["b", "a", "c"]
    assert all_three.stack().dropna().to_dict() == {("b", "a, c"): 1, ("a", "b, c"): 0, ("c", "a, b"): 0}


@pytest.mark.parametrize("seats", [2, 3])
def test_the_plot_draws_each_interval_beside_its_name(seats):
    result = play(lucky_referee, SKILL, 60, seats)
    ax = result.plot()
    points, _, (bars,) = ax.containers[0]
    labels = ax.get_yticklabels()
    assert [label.get_text() for label in labels] == ["strong", "$fair$", "weak"]
    for label, point, bar in zip(labels, points.get_xydata(), bars.get_segments(), strict=True):
        rows = result.games[result.games.player == label.get_text()]
        height = label.get_position()[1]
        low, high = wilson_by_statsmodels(rows, "win")
        np.testing.assert_allclose(point, [100 * rows.win.mean(), height])
        np.testing.assert_allclose(bar, [[100 * low, height], [100 * high, height]], atol=1e-5)
        assert not label.get_parse_math()
    par = ax.lines[-1]
    assert (list(par.get_xdata()), par.get_linestyle()) == ([100 / seats] * 2, "--")
    assert (points.get_marker(), points.get_linestyle()) == ("o", "None")
    assert ax.get_ylim() == (2.5, -0.5)
    assert ax.get_xlabel() == "share of wins (%), with 95% interval; the dashed line is par"


@pytest.mark.parametrize("deals", range(1, 13))
def test_a_clean_sweep_is_drawn_on_the_given_axes_within_0_and_100(deals):
    ax = plt.Figure().subplots()
    assert play(fixed(a=1, b=0), "ab", 2 * deals).plot(ax) is ax
    _, _, (bars,) = ax.containers[0]
    winner, loser = bars.get_segments()
    assert (winner[:, 0].max(), loser[:, 0].min()) == pytest.approx((100, 0))


def test_every_line_up_plays_every_deal_in_every_rotation():
    calls = []

    def referee(names, key):
        calls.append(("".join(names), key))
        return [{"score": 0}] * 3

    result = tournaments.run([tuple("abc"), tuple("abd")], referee, 4, 7, 1)
    rotations = [["abc", "bca", "cab"], ["abd", "bda", "dab"]]
    assert calls == [(seated, key) for lineup in rotations for key in ("7 0", "7 1") for seated in lineup]
    assert "".join(result.games.player) == "".join(seated for seated, _ in calls)
    assert list(result.games.game) == [game for game in range(1, 13) for _ in range(3)]
    assert list(result.games.seat) == [0, 1, 2] * 12
    assert list(result.games.deal) == ([0] * 9 + [1] * 9) * 2
    assert list(result.games.index) == list(range(36))
    assert list(result.games.columns) == ["game", "deal", "seat", "player", "against", "win", "last", "lead", "score"]


@pytest.mark.parametrize("deals", [1, 5, 9, 803])
def test_no_deal_is_lost_or_repeated_between_pieces(deals):
    games = play(fixed(a=1, b=0), "ab", 2 * deals).games
    assert list(games.deal) == [deal for deal in range(deals) for _ in range(4)]


@pytest.mark.parametrize(
    ("scores", "forfeits", "win", "last", "lead"),
    [
        ([5, 1, 3], [], [1, 0, 0], [0, 1, 0], [3, -3, 0]),
        ([4, 4, 1], [], [0.5, 0.5, 0], [0, 0, 1], [1.5, 1.5, -3]),
        ([4, 1, 1], [], [1, 0, 0], [0, 0.5, 0.5], [3, -1.5, -1.5]),
        ([2, 2, 2], [], [1 / 3] * 3, [1 / 3] * 3, [0, 0, 0]),
        ([5, 1, 3], [0], [0, 0, 1], [1, 0, 0], [3, -3, 0]),
        ([5, 1, 3], [0, 2], [0, 1, 0], [0, 0, 1], [3, -3, 0]),
    ],
)
def test_ties_divide_a_place_and_a_forfeit_loses(scores, forfeits, win, last, lead):
    records = [{"score": score, "forfeit": "late" if seat in forfeits else ""} for seat, score in enumerate(scores)]
    game = play(lambda names, key: records, "cba", 1).games.query("game == 1")
    assert (list(game.win), list(game["last"]), list(game.lead)) == (win, last, lead)
    assert list(game.against) == ["a, b", "a, c", "b, c"]


def test_a_player_who_fills_several_seats_is_named_once():
    games = tournaments.run([("a", "b", "b")], fixed(a=3, b=1), 1, 7, 1).games.query("game == 1")
    assert list(games.against) == ["b", "a, b", "a, b"]
    assert list(games.lead) == [2, -1, -1]


def test_a_fresh_seed_is_recorded():
    first = play(lucky_referee, SKILL, 12, seed=None)
    assert isinstance(first.seed, int)
    pd.testing.assert_frame_equal(first.games, play(lucky_referee, SKILL, 12, seed=first.seed).games)


def test_several_workers_give_the_same_games(result):
    import joblib

    players = set()

    def referee(names, key):
        players.add(threading.current_thread())
        return lucky_referee(names, key)

    with joblib.parallel_config("threading"):
        pd.testing.assert_frame_equal(play(referee, SKILL, 40, seats=2, workers=2).games, result.games)
    assert threading.main_thread() not in players


@pytest.mark.parametrize("workers", [1, 2, None])
def test_a_tournament_needs_no_threads_or_processes(result, monkeypatch, workers):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(threads, "_threads_can_start", threads._threads_can_start.__wrapped__)
    monkeypatch.setitem(sys.modules, "joblib", None)
    pd.testing.assert_frame_equal(play(lucky_referee, SKILL, 40, seats=2, workers=workers).games, result.games)


def test_players_are_named_and_numbered():
    class Plain:
        pass

    class Titled:
        name = 7

    players = [Plain(), fixed, Titled(), Plain(), Plain(), Titled()]
    names = ["Plain", "fixed", "7", "Plain 2", "Plain 3", "7 2"]
    assert tournaments.named(players) == dict(zip(names, players, strict=True))
    assert tournaments.named({1: fixed}) == {"1": fixed}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tournaments.named([]), "players is empty"),
        (lambda: tournaments.round_robin("ab", 3), "players: 3 seats need at least 3 players, not 2"),
        (
            lambda: tournaments.round_robin(map(str, range(2001)), 2),
            "the number of line-ups must be at most 2,000,000, not 2,001,000",
        ),
        (lambda: play(None, "ab", 0), "games must be at least 1, not 0"),
        (lambda: play(None, "abc", 666_667, seats=2), "games must be at most 666,666, not 666,667"),
        (lambda: play(None, "ab", 1, seed=-1), "seed must be at least 0, not -1"),
        (lambda: play(None, "ab", 1, workers=0), "workers must be at least 1, not 0"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=f"^{message}$"):
        call()
