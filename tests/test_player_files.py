import sys

import pytest

import memgame as mg
from memgame.cards import PaperPlayer
from memgame.people import CapacityPlayer, DecayPlayer
from memgame.report import PlayerMaker

HALF = mg.Memory(m3=0.5)
TWO_PLAYERS = """from __future__ import annotations
from dataclasses import dataclass
from memgame.cards import PaperPlayer
from beside import FIRST

class Left:
    def choose(self, view, rng):
        return (view.targets or view.unseen)[FIRST]

@dataclass(frozen=True)
class Bold(PaperPlayer):
    nerve: float = 0.5

def bolder(memory):
    return Bold(memory, nerve=0.9)

ready = Bold(nerve=0.1)
"""


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "beside.py").write_text("FIRST = 0")

    def write(source, encoding="utf-8"):
        path = tmp_path / "my player.v2.py"
        path.write_text(source, encoding=encoding)
        return str(path)

    return write


@pytest.mark.parametrize(
    ("given", "made"),
    [
        (None, HALF),
        ("capacity:7", CapacityPlayer(7, HALF)),
        ("decay:2.5", DecayPlayer(2.5, HALF)),
        (PaperPlayer, PaperPlayer(HALF)),
        (CapacityPlayer(3), CapacityPlayer(3, HALF)),
        (lambda memory: DecayPlayer(4, memory), DecayPlayer(4, HALF)),
    ],
)
def test_each_kind_of_player_is_given_the_memory(given, made):
    assert PlayerMaker(given).make(HALF) == made


@pytest.mark.parametrize(("name", "nerve"), [("Bold", 0.5), ("bolder", 0.9), ("ready", 0.1)])
def test_a_name_picks_a_class_a_function_or_a_player_from_a_file(written, name, nerve):
    player = PlayerMaker(f"{written(TWO_PLAYERS, 'utf-8-sig')}:{name}").make(HALF)
    assert (player.memory, player.nerve) == (HALF, nerve)


def test_a_files_one_class_needs_no_name_and_an_edit_is_seen_at_once(written):
    one_player = TWO_PLAYERS.partition("@dataclass")[0]
    maker = PlayerMaker(written(one_player))
    assert (maker.name, maker.takes_memory) == ("Left", False)
    assert PlayerMaker(written(one_player.replace("Left", "West"))).name == "West"


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [
        (TWO_PLAYERS, "", r"name one, as my player.v2.py:Left or my player.v2.py:Bold"),
        (TWO_PLAYERS, ":Lift", "no player called Lift; its classes: Left, Bold"),
        ("def choose(view, rng): ...", "", "defines no class with a choose"),
        ("def choose(view, rng): ...", ":choose", "give view a default"),
        ("class P:\n def __init__(self, recall): ...\n def choose(self, v, r): ...", "", "give recall a default"),
        ("def maker(memory): ...", ":maker", "what maker makes must be"),
    ],
)
def test_a_file_without_one_usable_player_says_why(written, source, name, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        PlayerMaker(written(source) + name).make()
