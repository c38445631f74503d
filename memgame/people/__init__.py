"""Reading people's flips, and estimating their memory. The estimates describe play; they are no clinical measure."""

from memgame.experiments.forgetful_players import CapacityPlayer, DecayPlayer
from memgame.people.fitting.estimate import fit
from memgame.people.fitting.models import MODELS
from memgame.people.fitting.studies import compare_conditions, compare_models, games_needed
from memgame.people.logs.errors import LogError, LogWarning
from memgame.people.logs.reading import log_of, read_log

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
