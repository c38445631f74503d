"""AI Gaming's Match Game, in a local arena: no two tiles are the same picture, so a bot must recognise their subjects.

>>> Arena().tournament(["remember", "chain"], games=10, seed=1).standings.index[0]
'chain'
"""

from memgame.matchgame.arena import Arena
from memgame.matchgame.bots import BUILT_IN, Bot
from memgame.matchgame.game import Tile, Turn
from memgame.matchgame.pictures import Pack
from memgame.matchgame.referee import Match

__all__ = ["BUILT_IN", "Arena", "Bot", "Match", "Pack", "Tile", "Turn"]
