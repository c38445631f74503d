"""Best play, alone and against others. `solitaire` and `duel` are also at the top level."""

from memgame.optimal.one_player.solitaire import Solitaire, solitaire
from memgame.optimal.two_players.duel import Duel, duel
from memgame.optimal.two_players.full_state import full_state_table
from memgame.optimal.two_players.moves import Move
from memgame.optimal.two_players.outcomes import Outcome, head_to_head
from memgame.optimal.two_players.player import DuelPlayer
from memgame.optimal.two_players.winning import Winning, play_to_win
from memgame.optimal.variants.variant import Variant, variant

__all__ = [
    "Duel",
    "DuelPlayer",
    "Move",
    "Outcome",
    "Solitaire",
    "Variant",
    "Winning",
    "duel",
    "full_state_table",
    "head_to_head",
    "play_to_win",
    "solitaire",
    "variant",
]
