import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pandas as pd
import psutil
import pytest

import memgame as mg
from memgame.cli import main
from memgame.pipeline import build, jobs, manifest

ROOT = Path(__file__).parents[1]
FIXTURES = Path(__file__).with_name("fixtures")
WRITES_A_TABLE = "import os; os.makedirs('data'); print(games, file=open('data/toy.csv', 'w'), flush=True)"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_toy(folder, *sources):
    parameters = nbformat.v4.new_code_cell("games = 10\nout = None", metadata={"tags": ["parameters"]})
    notebook = nbformat.v4.new_notebook(cells=[parameters, *map(nbformat.v4.new_code_cell, sources)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, folder / "toy.ipynb")


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A pipeline of one tiny notebook, run from an empty folder. Returns a function that rewrites the notebook."""
    monkeypatch.setattr(jobs, "shipped_folder", lambda _: tmp_path)
    monkeypatch.setattr(jobs, "JOBS", (jobs.Job("toy", "toy", "paper"),))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    write_toy(tmp_path, WRITES_A_TABLE)
    return lambda *sources: write_toy(tmp_path, *sources)


def test_other_parameters_give_matching_tables_and_the_same_bytes_twice(tmp_path):
    for name in ("a", "b"):
        arguments = f"figures --only fig12 fig4 -p games 50 -p pairs 6 -p lapse random --out {tmp_path / name}"
        assert main(arguments.split()) == 0
    files = contents(tmp_path / "a")
    assert files == contents(tmp_path / "b")
    assert {"figures/fig07_sizes_m3.pdf", "figures/fig12_moves_m3.png", "figures/fig04_perfect_memory.png"} < set(files)
    assert json.loads(files["data/manifest.json"])["jobs"]["m3"]["parameters"]["lapse"] == "random"
    half = pd.read_csv(tmp_path / "a/data/fig12_moves_m3.csv").query("m3 == 0.5")
    run = mg.simulate(6, mg.Memory(m3=0.5, lapse="random"), games=50, seed=1)
    assert list(half.moves.repeat(half.games)) == sorted(run.moves)


def test_other_parameters_do_not_replace_the_defaults(toy, capsys):
    assert main(["figures"]) == main(["figures", "-p", "games", "20"]) == 0
    assert Path("runs/games-20/data/toy.csv").read_text() == "20\n"
    assert main(["figures", "-p", "games", "20", "--out", "."]) == 2
    assert "--force" in capsys.readouterr().err
    assert Path("data/toy.csv").read_text() == "10\n"
    assert main(["figures", "-p", "games", "20", "--out", ".", "--force"]) == 0
    assert Path("data/toy.csv").read_text() == "20\n"


@pytest.mark.parametrize(
    ("source", "cause"), [("1 / 0", "ZeroDivisionError"), ("os._exit(1)", "died"), ("raise SystemExit", "SystemExit")]
)
def test_a_failure_names_the_cell_and_keeps_earlier_outputs(toy, capsys, source, cause):
    main(["figures"])
    before = contents(Path())
    toy(WRITES_A_TABLE.replace("games", "'new'"), source, "pass")
    assert main(["figures"]) == 1
    message = capsys.readouterr().err.splitlines()[-1]
    assert f"toy.ipynb, cell 3 of 4 ({source})" in message
    assert cause in message
    assert contents(Path()) == before


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_names_the_cell_and_leaves_no_kernel(toy, tmp_path, stop):
    started = tmp_path / "started"
    toy(WRITES_A_TABLE, f"import time\nos.mkdir({str(started)!r})\ntime.sleep(600)")
    script = f"""
import pathlib, signal, sys
from memgame.cli import main
from memgame.pipeline import jobs
signal.signal(signal.SIGINT, signal.default_int_handler)
jobs.shipped_folder, jobs.JOBS = lambda _: pathlib.Path({str(tmp_path)!r}), (jobs.Job("toy", "toy", "paper"),)
sys.exit(main(["figures"]))"""
    process = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True)
    while not started.exists() and process.poll() is None:
        time.sleep(0.05)
    kernels = psutil.Process(process.pid).children()
    process.send_signal(stop)
    assert (
        process.communicate(timeout=60)[1] == "memgame figures: interrupted in toy.ipynb, cell 3 of 3 (import time)\n"
    )
    assert process.returncode == 130
    assert kernels
    assert not any(kernel.is_running() for kernel in kernels)
    assert not list(Path().iterdir())


def test_a_failure_while_publishing_puts_the_earlier_files_back(toy, monkeypatch):
    main(["figures"])
    before = contents(Path())
    replace = os.replace

    def full_disk(source, target):
        if Path(target) == Path(manifest.MANIFEST) and ".texts" in str(source):
            raise OSError("no space left")
        replace(source, target)

    monkeypatch.setattr(build.os, "replace", full_disk)
    assert main(["figures", "-p", "games", "3", "--out", ".", "--force"]) == 1
    assert contents(Path()) == before


@pytest.mark.parametrize("path", [manifest.MANIFEST, manifest.GALLERY])
def test_someone_elses_file_is_not_replaced(toy, path):
    Path(path).parent.mkdir()
    Path(path).write_text("mine")
    assert main(["figures"]) == 2
    assert contents(Path()) == {path: b"mine"}


def test_a_stored_manifest_is_kept_whole(toy):
    Path("data").mkdir()
    shutil.copy(FIXTURES / "manifest_1.json", manifest.MANIFEST)
    stored = json.loads(Path(manifest.MANIFEST).read_text())["jobs"]
    assert main(["figures"]) == 0
    records = manifest.read_records(Path())
    assert records.pop("toy")
    assert records == stored


@pytest.mark.parametrize(("sample", "table"), [("moves_1", "fig13_moves_m4"), ("sizes_1", "fig08_sizes_m4")])
def test_result_tables_keep_their_stored_columns(sample, table):
    stored, current = pd.read_csv(FIXTURES / f"{sample}.csv"), pd.read_csv(ROOT / "data" / f"{table}.csv")
    pd.testing.assert_frame_equal(current[stored.columns].head(len(stored)), stored, check_dtype=False)


def test_the_committed_outputs_are_those_of_the_manifest():
    records = manifest.read_records(ROOT)
    assert {name: record["parameters"] for name, record in records.items()} == {j.name: j.parameters for j in jobs.JOBS}
    files = {path: digest for record in records.values() for path, digest in record["files"].items()}
    assert files == {path: hashlib.sha256((ROOT / path).read_bytes()).hexdigest() for path in files}
    present = [*ROOT.glob("figures/[!.]*"), *ROOT.glob("data/[!.]*")]
    assert {path.relative_to(ROOT).as_posix() for path in present} == {*files, manifest.MANIFEST, manifest.GALLERY}
    assert (ROOT / manifest.GALLERY).read_text(encoding="utf-8") == manifest.gallery_text(records)
    for job in jobs.JOBS:
        for number in job.figures:
            assert sum(path.startswith(f"figures/fig{number:02}_") for path in records[job.name]["files"]) == 2
    assert sum(len(record["files"]) for record in records.values()) == len(files)
    assert sorted(number for job in jobs.JOBS for number in job.figures) == list(range(1, 15))


def test_the_manifest_leaves_out_a_library_that_is_not_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(manifest, "_LIBRARIES", ("no-such-library", "numpy"))
    assert list(manifest.record_of(jobs.JOBS[0], tmp_path)["versions"]) == ["memgame", "python", "numpy"]
