import json
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import psutil
import pytest
from helpers import needs

import memgame as mg
from memgame._engine import simulators
from memgame.cli import main
from memgame.course.checking import fit_p_value

MEMORIES = [mg.Memory(m3=0.3), mg.Memory(), mg.Memory.uniform(0.5, "random"), mg.Memory()]


class Counting(ThreadPoolExecutor):
    """Records the settings that it is asked to play, and is interrupted at one of them."""

    def __init__(self, interrupted_at=None):
        super().__init__(1)
        self.settings, self.interrupted_at = [], interrupted_at

    def submit(self, work, batch):
        def play():
            if batch.setting == self.interrupted_at:
                time.sleep(0.5)
                raise KeyboardInterrupt
            if self.interrupted_at is not None and batch.setting > self.interrupted_at:
                time.sleep(0.5)
            return work(batch)

        self.settings.append(batch.setting)
        return super().submit(play)


def test_counts_are_those_of_the_games(monkeypatch):
    monkeypatch.setattr(simulators, "MOVES_A_BATCH", 5000)
    counted = mg.sweep([6, 70], MEMORIES, 700, seed=1, counts=True).set_index(["setting", "moves"]).games
    assert counted.to_dict() == mg.sweep([6, 70], MEMORIES, 700, seed=1).groupby(["setting", "moves"]).size().to_dict()


@pytest.mark.parametrize(("pairs", "games"), [(5, 50_000_000), (65, 300_000)])
def test_enough_games_to_expose_a_biased_table(pairs, games):
    memory = mg.Memory(0.3, 0.8, 0.6, 0.45)
    counts, law = mg.sweep(pairs, memory, games, seed=1, counts=True), mg.exact(pairs, memory)
    assert abs((counts.moves * counts.games).sum() / games - law.mean) < 4 * law.std / games**0.5
    assert fit_p_value(counts.moves.astype("int16").to_numpy().repeat(counts.games), law.pmf) > 1e-4


@needs("pyarrow")
@pytest.mark.parametrize("form", [{}, {"counts": True}, {"sizes": True}])
def test_an_interrupted_sweep_resumes_without_repeating_or_losing_a_setting(tmp_path, form):
    mg.simulate(5, games=1)
    with pytest.raises(KeyboardInterrupt):
        mg.sweep(5, MEMORIES, 30, executor=Counting(interrupted_at=2), folder=tmp_path, workers=1, **form)
    resumed = mg.sweep(5, MEMORIES, 30, executor=(executor := Counting()), folder=tmp_path, workers=1, **form)
    assert executor.settings == [2, 3]
    pd.testing.assert_frame_equal(resumed, mg.sweep(5, MEMORIES, 30, resumed.attrs["seed"], **form))
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path), resumed, check_categorical=False)


@needs("pyarrow")
def test_a_stored_sweep_opens_and_refuses_other_parameters(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("fixtures") / "sweep_1", tmp_path / "sweep")
    same = {"pairs": 5, "memories": MEMORIES, "games": 100, "seed": 1, "counts": True}
    for change, cause in [
        ({"games": 9}, "games=100"),
        ({"seed": 2}, "seed=1"),
        ({"pairs": 6}, "other settings"),
        ({"counts": False}, "rows=counts"),
    ]:
        with pytest.raises(ValueError, match=cause):
            mg.sweep(**same | change, folder=folder)
    pd.testing.assert_frame_equal(mg.sweep(**same, folder=folder), mg.sweep(**same))
    (folder / "setting-000001.parquet").write_text("x")
    with pytest.raises(ValueError, match=r"setting-000001\.parquet is damaged"):
        mg.sweep(**same, folder=folder)
    for parameters, cause in [
        ("{", "_sweep.json is damaged"),
        ('\ufeff{"memgame_sweep": 3}', "format 3, from a later"),
    ]:
        (folder / "_sweep.json").write_text(parameters, encoding="utf-8")
        with pytest.raises(ValueError, match=cause):
            mg.sweep(**same, folder=folder)
    with pytest.raises(TypeError, match="folder must be a path"):
        mg.sweep(**same, folder=3)
    with pytest.raises(ValueError, match="something other than a sweep"):
        mg.sweep(**same, folder=tmp_path)


@needs("distributed")
def test_a_dask_cluster_gives_the_local_result_even_if_a_worker_is_killed(capsys):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        arguments = ["simulate", "--m3", "0.5", "1", "--games", "500000", "--seed", "1", "--json"]
        assert main([*arguments, "--scheduler", cluster.scheduler_address]) == 0
        remote = json.loads(capsys.readouterr().out)
        main(arguments)
        assert remote == json.loads(capsys.readouterr().out)

        killed = []

        def kill_a_busy_worker():
            address, worker = next((w.worker_address, w) for w in cluster.workers.values())
            while len(client.processing().get(address, ())) == 0:
                time.sleep(0.005)
            psutil.Process(worker.pid).kill()
            killed.append(address)

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        survived = mg.sweep(32, MEMORIES, 2_000_000, 1, client.get_executor(), counts=True)
        assert killed
    pd.testing.assert_frame_equal(survived, mg.sweep(32, MEMORIES, 2_000_000, 1, counts=True))


@needs("distributed")
@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_scheduler_that_closes_mid_run_gets_one_line(tmp_path, ending):
    from distributed import Client

    def dask(*arguments):
        shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *shared, "--scheduler-file", tmp_path / "scheduler.json"]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=tmp_path)

    processes = [dask("scheduler", "--port", "0"), dask("worker", "--no-nanny", "--nthreads", "1")]
    try:
        with Client(scheduler_file=tmp_path / "scheduler.json", timeout=120) as client:
            address = client.scheduler.address
            command = [sys.executable, "-m", "memgame", "simulate", "--games", "1e10", "--scheduler", address]
            client.wait_for_workers(1, timeout=120)
            processes.append(run := subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
            while run.poll() is None and not any(client.processing().values()):
                time.sleep(0.1)
        getattr(processes[0], ending)()
        (line,) = run.communicate(timeout=120)[1].splitlines()
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert run.returncode == 1
    assert line.startswith(f"memgame simulate: the scheduler at {address} closed during the run")


def test_an_executor_that_is_shut_down_is_named():
    class Quitting(ThreadPoolExecutor):
        def submit(self, work, batch):
            future = Future()
            future.cancel()
            return future

    with pytest.raises(RuntimeError, match="executor: it was shut down"):
        mg.sweep(5, MEMORIES, executor=Quitting())


def test_a_run_is_drawn_on_the_given_axes_with_its_own_law_where_there_is_one():
    memory, (first, second, third) = mg.Memory(m3=0.5), plt.subplots(3)[1]
    assert mg.simulate(4, memory, seed=1).plot(first) is first
    assert mg.exact(4, memory).plot(second) is second
    assert first.lines[0].get_xydata().tolist() == second.lines[0].get_xydata().tolist()
    assert not mg.simulate(129, games=5, seed=1).plot(third).lines
    plt.close("all")


def test_results_show_and_plot_themselves():
    run, law = mg.simulate(4, games=500, seed=1), mg.solitaire(4, fractions=True)
    assert "622/105" in law._repr_html_()
    assert f"{run.mean:.6g}" in run._repr_html_()
    assert "19/35" in mg.duel(5, 3)._repr_html_()
    drawn = run.plot()
    assert list(drawn.lines[0].get_ydata()) == pytest.approx(list(law.plot().lines[0].get_ydata()))
    assert sum(bar.get_height() for bar in drawn.patches) == pytest.approx(1)
    assert max(bar.get_width() for bar in mg.duel(5, 3).plot().patches) == pytest.approx(19 / 35)
    results = mg.cards.tournament(4, [mg.cards.PaperPlayer(memory) for memory in MEMORIES[:2]], 20, seed=1)
    assert list(results.plot().lines[0].get_xdata()) == pytest.approx(list(100 * results.standings.win))
    plt.close("all")
