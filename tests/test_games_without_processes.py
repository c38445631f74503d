"""The board and the neighbouring games with no Numba, psutil, threads or subprocesses, as in a browser."""

import subprocess
import sys
import threading

import pytest

from memgame.cli import main
from memgame.matchgame import Arena, template

AS_IN_A_BROWSER = """
import subprocess, sys, threading

def no_thread(self):
    raise RuntimeError("can't start new thread")

def no_process(self, *arguments, **options):
    raise OSError("emscripten does not support processes")

sys.modules.update(numba=None, psutil=None)
threading.Thread.start = no_thread
subprocess.Popen._execute_child = no_process

from memgame import fortyone
from memgame.board import Board
from memgame.matchgame import BUILT_IN, Arena

board = Board(4, log=None, seed=1)
deck = board.sitting.table.deck
for position in [0, 1, 0, 1, *sorted(range(8), key=deck.__getitem__)]:
    board._receive(None, {"kind": "flip", "position": position}, [])
assert "How often did your memory work?" in board.scene["review"], board.scene["status"]
assert "image/png" in board._repr_mimebundle_()[0]
assert len(fortyone.challenge(fortyone.Blend(), fortyone.Strategy(), 4, seed=1, workers=None).games) == 16
assert set(Arena().tournament(list(BUILT_IN), 2, seed=1).games.forfeit) == {""}
"""


def test_the_board_forty_one_and_the_built_in_bots_play():
    result = subprocess.run([sys.executable, "-c", AS_IN_A_BROWSER], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("lacking", ["psutil", "threads", "processes"])
def test_a_bot_file_gets_one_clear_error(monkeypatch, capsys, lacking):
    def refuse(*arguments, **options):
        raise RuntimeError("no threads") if lacking == "threads" else OSError("no processes")

    if lacking == "psutil":
        monkeypatch.setitem(sys.modules, "psutil", None)
    elif lacking == "threads":
        monkeypatch.setattr(threading.Thread, "start", refuse)
    else:
        monkeypatch.setattr(subprocess, "Popen", refuse)
    with pytest.raises(RuntimeError, match=f"a bot file cannot run here .*{lacking}.* built-in bots"):
        Arena().play(template.__file__, "chain")
    assert main(["match", template.__file__]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
