"""The library and the browser's notebooks give the same results without Numba, psutil, threads or processes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import like_a_browser
import nbformat
import pytest
from browser_edition import NOTEBOOKS, for_a_browser, start_notebook
from helpers import needs_built

HERE = Path(__file__).parent
AT_PYODIDES_VERSIONS = HERE.parent / ".browser/python/bin/python"


def committed_text(cell):
    streams = {"stdout": "", "stderr": ""}
    for output in cell["outputs"]:
        if "name" in output:
            streams[output["name"]] += "".join(output["text"])
    shown = [like_a_browser.text_of(output["data"]) for output in cell["outputs"] if "data" in output]
    return {**streams, "shown": [text for text in shown if text]}


def run_like_a_browser(path, folder):
    python = AT_PYODIDES_VERSIONS if AT_PYODIDES_VERSIONS.exists() else sys.executable
    command = [python, HERE / "like_a_browser.py", path]
    return json.loads(subprocess.check_output(command, cwd=folder, env=os.environ | {"PYTHONPATH": str(HERE.parent)}))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_of_the_browser_edition_shows_its_committed_text(name, tmp_path):
    path = NOTEBOOKS[name].path
    assert run_like_a_browser(path, tmp_path) == [committed_text(cell) for cell in like_a_browser.code_cells(path)]


def test_the_one_minute_check_passes(tmp_path):
    nbformat.write(for_a_browser(start_notebook()), tmp_path / "start.ipynb")
    cells = run_like_a_browser(tmp_path / "start.ipynb", tmp_path)
    assert [cell["stdout"] + cell["stderr"] for cell in cells] == ["", "Everything works.\n", ""]


@needs_built(AT_PYODIDES_VERSIONS, "make browser-tests")
def test_they_are_run_at_the_versions_that_pyodide_ships():
    lock = json.loads((HERE.parent / ".browser/pyodide/pyodide-lock.json").read_text())
    listed = json.loads(subprocess.check_output([AT_PYODIDES_VERSIONS, "-I", "-m", "pip", "list", "--format=json"]))
    installed = {package["name"].lower(): package["version"] for package in listed}
    for name in ["ipython", "matplotlib", "numpy", "pandas", "pillow", "scipy", "statsmodels"]:
        assert installed[name] == lock["packages"][name]["version"]
    assert not installed.keys() & set(like_a_browser.ABSENT)
    version = subprocess.check_output([AT_PYODIDES_VERSIONS, "--version"], text=True).split()[1]
    assert version.split(".")[:2] == lock["info"]["python"].split(".")[:2]


LIBRARY = """
import memgame as mg
memory = mg.Memory.uniform(0.6)
player = mg.cards.PaperPlayer(memory)
print(mg.simulate(32, memory, 200_000, seed=1, workers=2, sizes=True).mean, mg.simulate(80, memory, seed=1).mean)
print(mg.sweep([4, 8], [memory, mg.Memory()], seed=1, counts=True).to_csv())
print(mg.exact(40, memory).variance, mg.exact(8, memory).sizes.to_csv(), mg.exact_means([4, 8], memory).to_csv())
print(mg.opponent(memory, 0.7, pairs=6), mg.duel(9), mg.solitaire(4, copies=4).mean, mg.optimal.variant(5))
print(mg.cards.tournament(6, [player, mg.cards.PaperPlayer()], 20, seed=1, workers=2))
mg.people.log_of(mg.cards.play_many(6, player, 10, seed=1)).to_csv("flips.csv", index=False)
print(mg.fit("flips.csv", "decay").to_csv())
print(mg.fortyone.tournament([mg.fortyone.BestCard()] * 3 + [mg.fortyone.Reasoner()], 8, seed=1, workers=None))
print(mg.matchgame.Arena().tournament(["remember", "spoiler"], 2, seed=1))
sitting = mg.board.Sitting(pairs=2, seed=1)
for position in sorted(range(4), key=lambda position: sitting.faces[position]):
    sitting.flip(position)
print(mg.board.review.review_html(sitting))
"""


def test_the_library_gives_the_same_results(tmp_path):
    def printed(preamble):
        environment = os.environ | {"MEMGAME_PROGRESS": "1"}
        command = [sys.executable, "-W", "error::Warning:tqdm", "-W", "error::RuntimeWarning", "-c", preamble + LIBRARY]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    limited = f"import runpy; runpy.run_path({str(HERE / 'like_a_browser.py')!r})['impose_limits']()"
    assert printed(limited) == printed("from memgame._engine import compiling; compiling.PLAIN_SECONDS = -1")
