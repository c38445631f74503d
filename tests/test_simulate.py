import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from helpers import assert_mean, memories
from hypothesis import given
from hypothesis import strategies as st

import memgame as mg
from memgame._engine import simulators
from memgame.course.checking import fit_p_value
from memgame.paper.chain import rough_moves


@pytest.mark.parametrize("lapse", mg.READINGS)
@pytest.mark.parametrize("pairs", [5, 32, 64, 65])
def test_lengths_and_sizes_follow_the_exact_law(pairs, lapse):
    memory = mg.Memory(0.2, 0.7, 0.4, 0.9, lapse)
    run, law = mg.simulate(pairs, memory, 100_000, seed=1, sizes=True), mg.exact(pairs, memory)
    assert fit_p_value(run.moves, law.pmf) > 1e-4
    moves = law.sizes.index[: law.quantile(0.99)]
    error = law.sizes_std.loc[moves] / run.games**0.5
    assert (abs(run.sizes.loc[moves] - law.sizes.loc[moves]) <= 5 * error + 1e-9).all(axis=None)
    assert len(run.sizes) == run.moves.max()


def test_twenty_million_games_show_no_bias_and_no_shared_streams():
    memory = mg.Memory.uniform(0.5)
    moves = mg.simulate(6, memory, 20_000_000, seed=2).moves
    assert fit_p_value(moves, mg.exact(6, memory).pmf) > 1e-4
    scores = ((moves - moves.mean()) / moves.std()).astype(np.float32)
    batch = int(simulators.MOVES_A_BATCH / rough_moves(6, memory))
    for lag in (1, 2, 8, 512, 65536, batch):
        assert abs(np.mean(scores[lag:] * scores[:-lag], dtype=float)) < 4.5 / len(moves) ** 0.5


def test_the_largest_deck():
    pairs = 10_000
    asymptote = (3 - 2 * np.log(2)) * pairs + 7 / 8 - 2 * np.log(2)
    assert_mean(mg.simulate(pairs, games=500, seed=3).moves, asymptote)


def test_no_memory_on_a_large_deck():
    assert_mean(mg.simulate(100, mg.Memory.uniform(0), 1000, seed=4).moves, 100**2)


@given(st.sampled_from([1, 2, 9, 70]), memories, st.integers(1, 70), st.integers(0, 2**70))
def test_a_seed_fixes_the_games(pairs, memory, games, seed):
    run = mg.simulate(pairs, memory, games, seed, workers=1)
    longer = mg.simulate(pairs, memory, games + 5, seed, workers=3, sizes=True)
    assert run.moves.tolist() == longer.moves[:games].tolist()
    assert run.moves.min() >= pairs


def test_many_batches_on_any_number_of_workers():
    runs = [mg.simulate(32, mg.Memory(m3=0), 50_000, seed=5, workers=workers, sizes=True) for workers in (1, 2, 7)]
    for run in runs[1:]:
        assert np.array_equal(run.moves, runs[0].moves)
        assert run.sizes.equals(runs[0].sizes)


def test_an_unseeded_run_records_its_seed():
    run = mg.simulate(16, games=200)
    assert run.sizes is None
    assert np.array_equal(run.moves, mg.simulate(16, games=200, seed=run.seed).moves)
    assert not np.array_equal(run.moves, mg.simulate(16, games=200, seed=run.seed + 1).moves)


def test_a_sweep_holds_the_games_of_simulate():
    weak = mg.Memory(m3=0.5, lapse="random")
    table = mg.sweep([4, 8], [mg.Memory(), weak, weak], games=300, seed=6)
    first, repeat = table.query("setting == 4"), table.query("setting == 5")
    run = mg.simulate(8, weak, 300, seed=6, sizes=True)
    assert first.iloc[0, :8].tolist() == [4, 8, 1, 1, 0.5, 1, "random", 1]
    assert first.moves.tolist() == run.moves.tolist() != repeat.moves.tolist()
    curves = mg.sweep(8, [mg.Memory(), weak], games=300, seed=6, sizes=True).query("setting == 1")
    assert np.array_equal(curves[["M1", "M2", "M3", "M4"]], run.sizes)


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_an_executor_gives_the_same_table(kind):
    spawn = multiprocessing.get_context("spawn")
    arguments = [8, 70], [mg.Memory(), mg.Memory(m3=0.2)], 500, 7
    with ThreadPoolExecutor(3) if kind == "threads" else ProcessPoolExecutor(2, spawn) as executor:
        for sizes in (False, True):
            pd.testing.assert_frame_equal(
                mg.sweep(*arguments, executor=executor, sizes=sizes), mg.sweep(*arguments, sizes=sizes)
            )


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_an_interrupt_stops_a_run_of_hours_and_its_threads():
    mg.simulate(100, games=1)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        mg.simulate(10_000, mg.Memory.uniform(0), 100_000)
    signal.signal(signal.SIGINT, previous)
    time.sleep(1)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("memgame")]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mg.simulate(0), "pairs must be at least 1"),
        (lambda: mg.simulate(2.5), "pairs must be a whole number"),
        (lambda: mg.simulate(True), "pairs must be a whole number"),
        (lambda: mg.simulate("32"), "pairs must be a whole number"),
        (lambda: mg.simulate(10_001), "pairs must be at most 10,000 for a simulation"),
        (lambda: mg.simulate(32, 0.5), "memory must be a Memory"),
        (lambda: mg.simulate(32, games=float("nan")), "games must be a whole number"),
        (lambda: mg.simulate(32, games=10**12), "too large for memory"),
        (lambda: mg.simulate(32, seed=-1), "seed must be at least 0"),
        (lambda: mg.simulate(32, workers=0), "workers must be at least 1"),
        (lambda: mg.simulate(32, sizes="no"), "sizes must be True or False"),
        (lambda: mg.simulate(10_000, mg.Memory(m3=0), sizes=True), "sizes.*too large for memory"),
        (lambda: mg.sweep(32, []), "memories is empty"),
        (lambda: mg.sweep(32, [0.5]), "memories must be a Memory"),
        (lambda: mg.sweep(32, [mg.Memory()] * 200, games=10**6), "too large for memory"),
        (lambda: mg.sweep(32, mg.Memory(), executor=2), "executor must be"),
        (lambda: mg.sweep([], mg.Memory()), "pairs is empty"),
        (lambda: mg.sweep(4, mg.Memory(), games=0), "games must be at least 1"),
        (lambda: mg.sweep(4, mg.Memory(), workers=0), "workers must be at least 1"),
        (lambda: mg.sweep(4, mg.Memory(), sizes=1), "sizes must be True or False"),
        (lambda: mg.sweep(4, mg.Memory(), counts=1), "counts must be True or False"),
        (lambda: mg.sweep(4, mg.Memory(), sizes=True, counts=True), "ask for one at a time"),
        (lambda: mg.sweep([1] * 1001, [mg.Memory()] * 1000, games=10**6), "settings must be at most 1,000,000"),
        (lambda: mg.exact_means([], mg.Memory()), "pairs is empty"),
        (lambda: mg.exact_means(4, mg.Memory(), workers=0), "workers must be at least 1"),
        (lambda: mg.versus(65, mg.Memory(), mg.Memory()), "pairs must be at most 64 for an exact result"),
        (lambda: mg.versus(4, mg.Memory(), 0.5), "other must be a Memory"),
        (lambda: mg.Memory.uniform(2), "chance must be a chance"),
        (lambda: mg.exact(0), "pairs must be at least 1"),
        (lambda: mg.exact(1001), "pairs must be at most 1,000 for an exact law"),
        (lambda: mg.exact(129).pmf, "pairs must be at most 128 for the exact distribution"),
        (lambda: mg.exact(4).quantile(50), "q must be a chance"),
        (lambda: mg.Memory(m3=50), r"m3 must be a chance from 0 to 1, not 50 \(for 50%, write 0.5\)"),
        (lambda: mg.Memory(m2=float("nan")), "m2 must be a chance"),
        (lambda: mg.Memory(m1="0.5"), "m1 must be a number"),
        (lambda: mg.Memory(lapse="forget"), "lapse must be one of 'guess', 'random', 'explore'"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()
