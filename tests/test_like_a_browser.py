"""The library and the lessons run without Numba, psutil, threads or processes, and give the same results."""

import json
import os
import subprocess
import sys
from pathlib import Path

import like_a_browser
import pytest

from memgame.pipeline.jobs import JOBS

HERE = Path(__file__).parent
LESSONS = [job.path for job in JOBS if job.group == "course"]


def committed_text(cell):
    streams = {"stdout": "", "stderr": ""}
    for output in cell["outputs"]:
        if "name" in output:
            streams[output["name"]] += "".join(output["text"])
    shown = [like_a_browser.text_of(output["data"]) for output in cell["outputs"] if "data" in output]
    return {**streams, "shown": [text for text in shown if text]}


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_shows_its_committed_text(path, tmp_path):
    printed = subprocess.check_output([sys.executable, HERE / "like_a_browser.py", path], cwd=tmp_path)
    assert json.loads(printed) == [committed_text(cell) for cell in like_a_browser.code_cells(path)]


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
print(mg.board.review.review_html(sitting).partition("<img")[0])
"""


def test_the_library_gives_the_same_results(tmp_path):
    def printed(preamble):
        environment = os.environ | {"MEMGAME_PROGRESS": "1"}
        command = [sys.executable, "-W", "error::Warning:tqdm", "-W", "error::RuntimeWarning", "-c", preamble + LIBRARY]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    limited = f"import runpy; runpy.run_path({str(HERE / 'like_a_browser.py')!r})['impose_limits']()"
    assert printed(limited) == printed("from memgame._engine import compiling; compiling.PLAIN_SECONDS = -1")
