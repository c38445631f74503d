"""Best play, alone and against others. `solitaire` and `duel` are also at the top level."""

from memgame.optimal.full_state import full_state_table
from memgame.optimal.tactics import Move
from memgame.optimal.variants import Variant, variant
from memgame.optimal.winning import Outcome, Winning, head_to_head, play_to_win

__all__ = ["Move", "Outcome", "Variant", "Winning", "full_state_table", "head_to_head", "play_to_win", "variant"]
