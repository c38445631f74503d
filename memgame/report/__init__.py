"""What the notebooks share: the plot style, computed prose, checked parameters, users' players and saved outputs."""

from memgame.pipeline.parameters import checked
from memgame.report.outputs import Outputs
from memgame.report.player_files import PlayerMaker
from memgame.report.prose import listed, say, show_table
from memgame.report.style import ordered_colours, use_style

__all__ = ["Outputs", "PlayerMaker", "checked", "listed", "ordered_colours", "say", "show_table", "use_style"]
