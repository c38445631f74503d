"""Reading people's flips, and estimating their memory. The estimates describe play; they are no clinical measure."""

from memgame.experiments.forgetful_players import CapacityPlayer, DecayPlayer
from memgame.experiments.habits_player import HabitsPlayer
from memgame.people.fitting.estimate import fit
from memgame.people.fitting.models import MODELS
from memgame.people.log_summary import LogSummary, inspect_log
from memgame.people.logs.errors import LogError, LogWarning
from memgame.people.logs.reading import log_of, read_log
from memgame.people.studies.conditions import compare_conditions
from memgame.people.studies.luck import too_lucky
from memgame.people.studies.model_comparison import compare_models
from memgame.people.studies.planning import games_needed
from memgame.people.studies.players import fit_players
from memgame.people.studies.predictive import predictive_checks
from memgame.people.studies.split_half import reliability

__all__ = [
    "MODELS",
    "CapacityPlayer",
    "DecayPlayer",
    "HabitsPlayer",
    "LogError",
    "LogSummary",
    "LogWarning",
    "compare_conditions",
    "compare_models",
    "fit",
    "fit_players",
    "games_needed",
    "inspect_log",
    "log_of",
    "predictive_checks",
    "read_log",
    "reliability",
    "too_lucky",
]
