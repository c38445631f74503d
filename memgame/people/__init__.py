"""Reading people's flips, and estimating their memory. The estimates describe play; they are no clinical measure."""

from memgame.people.estimate import MODELS, fit
from memgame.people.forgetting import CapacityPlayer, DecayPlayer
from memgame.people.log import log_of, read_log
from memgame.people.sheets import LogError, LogWarning
from memgame.people.studies import compare_conditions, compare_models, games_needed

__all__ = [
    "MODELS",
    "CapacityPlayer",
    "DecayPlayer",
    "LogError",
    "LogWarning",
    "compare_conditions",
    "compare_models",
    "fit",
    "games_needed",
    "log_of",
    "read_log",
]
