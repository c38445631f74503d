"""A laboratory for the memory card game, with an exact answer beside every simulation.

>>> import memgame as mg
>>> memory = mg.Memory(m3=0.5)
>>> run, law = mg.simulate(32, memory, games=1000, seed=1), mg.exact(32, memory)
>>> abs(run.mean - law.mean) < 3 * run.standard_error
True
"""

from memgame import cards, optimal, people
from memgame._version import __version__
from memgame.lapses.exact import Exact, exact
from memgame.lapses.means import exact_means
from memgame.lapses.simulate import Run, simulate
from memgame.lapses.sweep import sweep
from memgame.lapses.versus import versus
from memgame.memory import READINGS, Memory
from memgame.opponents import OutOfReach, opponent
from memgame.optimal import Duel, Solitaire, duel, solitaire
from memgame.people import fit, read_log

__all__ = [
    "READINGS",
    "Duel",
    "Exact",
    "Memory",
    "OutOfReach",
    "Run",
    "Solitaire",
    "__version__",
    "cards",
    "duel",
    "exact",
    "exact_means",
    "fit",
    "opponent",
    "optimal",
    "people",
    "read_log",
    "simulate",
    "solitaire",
    "sweep",
    "versus",
]
