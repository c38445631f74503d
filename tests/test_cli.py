import json

import numpy as np
import pytest
from scipy import stats

import memgame as mg
from memgame.cli import main


def test_simulate_prints_the_librarys_numbers(capsys):
    assert main(["simulate", "--pairs", "8", "--m3", "0.5", "1", "--games", "1e3", "--seed", "4", "--json"]) == 0
    half, perfect = json.loads(capsys.readouterr().out)
    assert half["mean"] == mg.simulate(8, mg.Memory(m3=0.5), 1000, seed=4).mean
    assert perfect["exact_mean"] == pytest.approx(12.392984792984793)


@pytest.mark.parametrize("games", [2, 5, 6, 1000])
def test_simulate_summarises_the_games_as_scipy_does(games, capsys):
    main(["simulate", "--pairs", "6", "1001", "--m3", "0.2", "--games", str(games), "--seed", "4", "--json"])
    solvable, too_large = json.loads(capsys.readouterr().out)
    for line in (solvable, too_large):
        moves = mg.simulate(line["pairs"], mg.Memory(m3=0.2), games, seed=4).moves
        expected = [games, moves.mean(), stats.sem(moves), np.median(moves)]
        assert [line[name] for name in ("games", "mean", "standard_error", "median")] == pytest.approx(expected)
    assert solvable["exact_mean"] == mg.exact(6, mg.Memory(m3=0.2)).mean
    assert too_large["exact_mean"] is None


def test_an_unseeded_run_prints_a_seed_that_repeats_it(capsys):
    main(["simulate", "--games", "1", "--json"])
    (first,) = json.loads(capsys.readouterr().out)
    assert first["standard_error"] is None
    main(["simulate", "--games", "1", "--json", "--seed", str(first["seed"])])
    assert json.loads(capsys.readouterr().out) == [first]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --pairs 0", "pairs must be at least 1"),
        ("simulate --pairs 2.5", "pairs must be a whole number"),
        ("simulate --m3 50", "for 50%, write 0.5"),
        ("simulate --m1 nan", "m1 must be a chance"),
        ("simulate --games 1e13", "games"),
        ("figures -p gmaes 10", "did you mean games?); the valid names for these notebooks are: decks, games, lapse"),
        ("figures -p games many", "games must be a whole number, not 'many'"),
        ("figures -p pairs 2.5", "pairs must be a whole number"),
        ("figures -p pairs 500", "pairs must be at most 128"),
        ("figures -p lapse forget", "'guess', 'random', 'explore'"),
        ("figures -p decks [4,x]", "each of decks"),
        ("figures -p seed 1 -p seed 2", "given twice"),
        ("figures --only game -p games 10", "unknown parameter 'games'"),
        ("figures --only fig15", "unknown notebook 'fig15'"),
        ("figures --workers 0", "workers"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(arguments, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_a_bad_option_gets_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["simulate", "--lapse", "forget"])
    assert len(capsys.readouterr().err.splitlines()) == 1
