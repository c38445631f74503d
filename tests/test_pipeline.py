import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pytest
from helpers import contents, write_notebook

import memgame as mg
from memgame.cli import main
from memgame.pipeline import gallery, jobs, manifest, planning, publishing
from memgame.pipeline.scratch import scratch_in

ROOT = Path(__file__).parents[1]
FIXTURES = Path(__file__).with_name("fixtures")
WRITES_A_TABLE = (
    "import os; os.makedirs(f'{out}/data'); print(games, file=open(f'{out}/data/toy.csv', 'w'), flush=True)"
)


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A pipeline of one tiny notebook, run from an empty folder. Returns a function that rewrites the notebook."""
    monkeypatch.setattr(jobs, "shipped_folder", lambda _: tmp_path)
    monkeypatch.setattr(jobs, "JOBS", (jobs.Job("toy", "toy", "paper"),))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    rewrite = partial(write_notebook, tmp_path / "toy.ipynb")
    rewrite(WRITES_A_TABLE)
    return rewrite


def test_other_parameters_give_matching_tables_and_the_same_bytes_whatever_the_users_matplotlibrc(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b"):
        if name == "b":
            Path("matplotlibrc").write_text("axes.facecolor: black\nsavefig.facecolor: red\nfont.size: 30")
            monkeypatch.setenv("MATPLOTLIBRC", str(tmp_path))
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
    assert "had made with games=10" in capsys.readouterr().err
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
        if Path(target) == Path(manifest.MANIFEST) and Path(source).name.startswith("new"):
            raise OSError("no space left")
        replace(source, target)

    monkeypatch.setattr(publishing.os, "replace", full_disk)
    assert main(["figures", "-p", "games", "3", "--out", ".", "--force"]) == 1
    assert contents(Path()) == before


@pytest.mark.parametrize("path", [manifest.MANIFEST, gallery.GALLERY, "data/toy.csv", "runs/notebooks/toy.ipynb"])
def test_someone_elses_file_is_not_replaced(toy, path, capsys):
    Path(path).parent.mkdir(parents=True)
    Path(path).write_text("mine")
    assert main(["figures"]) == 2
    assert path in capsys.readouterr().err
    assert contents(Path()) == {path: b"mine"}


def test_an_output_that_was_edited_is_replaced_only_by_force(toy, capsys):
    main(["figures"])
    Path("data/toy.csv").write_text("corrected by hand")
    assert main(["figures"]) == 2
    assert "data/toy.csv has been edited" in capsys.readouterr().err
    assert Path("data/toy.csv").read_text() == "corrected by hand"
    assert main(["figures", "--force"]) == 0
    assert Path("data/toy.csv").read_text() == "10\n"


def test_two_logs_of_one_name_get_two_folders_and_no_stale_table(toy, capsys):
    parameters = "log = None\nout = None"
    copy_the_log = "import os, shutil; os.makedirs(f'{out}/data'); shutil.copy(log, f'{out}/data/people.csv')"
    only_for_a = "if open(log).read() == 'a': shutil.copy(log, f'{out}/data/conditions.csv')"
    toy(copy_the_log, only_for_a, parameters=parameters)
    for name in "ab":
        Path(name).mkdir()
        Path(name, "flips.csv").write_text(name)

    def run(name, *more):
        assert main(["figures", "-p", "log", f"{name}/flips.csv", "--json", *more]) == 0
        result = json.loads(capsys.readouterr().out)
        assert result["jobs"]["toy"]["inputs"]["log"] == hashlib.sha256(name.encode()).hexdigest()
        return Path(result["folder"])

    first, second = run("a"), run("b")
    assert run("b") == second
    assert (first / "data/people.csv").read_text() == "a"
    assert (second / "data/people.csv").read_text() == "b"
    run("b", "--out", str(first))
    assert {path.name for path in first.glob("data/*.csv")} == {"people.csv"}


def test_a_kernel_that_dies_is_quoted(toy, capsys):
    toy("import os; os.write(2, b'out of widgets\\n'); os._exit(7)")
    assert main(["figures"]) == 1
    assert "out of widgets" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="kills a process that holds a lock")
def test_what_a_killed_run_left_is_cleared_but_not_a_live_runs(toy):
    script = "import os, pathlib; from memgame.pipeline.scratch import scratch_in\n"
    script += "with scratch_in(pathlib.Path()): os.kill(os.getpid(), 9)"
    subprocess.run([sys.executable, "-c", script], check=False)
    Path(".memgame-notes").mkdir()
    left = set(Path().glob(".memgame-*"))
    assert len(left) == 3
    with scratch_in(Path()) as live:
        assert main(["figures"]) == 0
        assert live.is_dir()
    Path(".memgame-ab_d1234").mkdir()  # As an earlier version named them, with no lock.
    assert main(["figures"]) == 0
    assert list(Path().glob(".memgame-*")) == [Path(".memgame-notes")]


def test_the_list_keeps_its_columns_apart(capsys):
    assert main(["figures", "--only", "all", "--list"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[:2] for line in lines] == [[job.name, job.group] for job in jobs.JOBS]
    padded = [f"{line} " for line in lines]  # A notebook with no parameters has nothing after its group.
    assert len({line.index(f" {job.group} ", len(job.name)) for line, job in zip(padded, jobs.JOBS, strict=True)}) == 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("duel", ["duel", "gerez_letter", "playing_to_win"]),
        ("notebooks/08_two_players.ipynb", ["duel", "gerez_letter", "playing_to_win"]),
        ("08b_gerez_letter", ["gerez_letter"]),
        ("game", ["game"]),
        ("lesson1", ["lesson1"]),
    ],
)
def test_a_notebook_brings_its_lettered_parts(name, expected):
    assert [job.name for job in planning.select([name])] == expected


def test_a_group_has_only_its_own_members():
    assert {job.group for job in planning.select(["paper"])} == {"paper"}


def test_each_name_still_gives_the_files_that_it_gave_in_a_release():
    released = json.loads((FIXTURES / "saved_files_28e2ae4.json").read_text())
    records = manifest.read_records(ROOT)
    for name, files in released.items():
        saved = {path for job in planning.select([name]) for path in records[job.name]["files"]}
        assert set(files) <= saved, name
        tables = {path: columns for path, columns in files.items() if columns}
        for path, columns in tables.items():
            assert set(columns) <= set(pd.read_csv(ROOT / path, nrows=0).columns), path


def test_plain_papermill_saves_in_the_folder_as_it_was_typed(tmp_path):
    saves = "import pandas as pd; from memgame.report import Outputs; Outputs(out).table('t', pd.DataFrame({'a': [1]}))"
    write_notebook(tmp_path / "toy.ipynb", saves)
    command = [sys.executable, "-m", "papermill", "toy.ipynb", "done.ipynb", "-p", "out", "2024_01"]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True, capture_output=True)
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["2024_01"]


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
    assert {path.relative_to(ROOT).as_posix() for path in present} == {*files, manifest.MANIFEST, gallery.GALLERY}
    page = (ROOT / gallery.GALLERY).read_text(encoding="utf-8")
    assert page == gallery.gallery_text(records, publishing.notebooks_of(records, ROOT))
    assert page.count("[notebook](../notebooks/") == page.count("![")
    for job in jobs.JOBS:
        assert records[job.name]["inputs"] == {"notebook": job.file.digest}, "run make collection"
        for number in job.figures:
            assert sum(path.startswith(f"figures/fig{number:02}_") for path in records[job.name]["files"]) == 2
    assert sum(len(record["files"]) for record in records.values()) == len(files)
    assert sorted(number for job in jobs.JOBS for number in job.figures) == list(range(1, 15))


def test_the_manifest_leaves_out_a_library_that_is_not_installed(monkeypatch):
    monkeypatch.setattr(manifest, "_LIBRARIES", ("no-such-library", "numpy"))
    assert list(manifest.causes_of(jobs.JOBS[0])["versions"]) == ["memgame", "python", "numpy"]
