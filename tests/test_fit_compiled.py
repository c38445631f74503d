"""Fitting gives the same results whether or not it is compiled, and small work does not load the compiler."""

import math
import subprocess
import sys

import pandas as pd
import pytest

import memgame as mg
from memgame._engine import compiling
from memgame.cards import play_many
from memgame.people import MODELS, DecayPlayer, compare_models, log_of
from memgame.people.fitting import search, speed


@pytest.fixture(scope="module")
def log():
    games = log_of(play_many(6, DecayPlayer(5, mg.Memory(0.7, 0.8, 0.85, 0.6)), 12, seed=1))
    return games.assign(player=games.game % 3)[:-5]


@pytest.mark.parametrize(
    "work",
    [
        *(lambda log, model=model: mg.fit(log, model, by="player") for model in MODELS),
        lambda log: mg.fit(log, by="move", lapse="explore"),
        lambda log: mg.fit(log[:1]),
        lambda log: compare_models(log, folds=2, lapse="random"),
    ],
)
def test_both_ways_give_the_same_bits(log, work, monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setattr(compiling, "PLAIN_SECONDS", math.inf)
    plain = work(log)
    monkeypatch.setattr(compiling, "PLAIN_SECONDS", -1)
    assert speed.fastest(search.maximum) is not search.maximum
    pd.testing.assert_frame_equal(work(log), plain, check_exact=True)


def test_only_large_work_is_compiled():
    pytest.importorskip("numba")
    script = """
import sys
import memgame as mg

log = mg.people.log_of(mg.cards.play_many(8, mg.cards.PaperPlayer(mg.Memory.uniform(0.7)), 150, seed=1))
log["player"] = log.game % 30
mg.fit(log), mg.fit(log, by="player")
assert "numba" not in sys.modules
mg.fit(log, "decay")
assert "numba" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
