"""The duel: two players with perfect memory, who play for pairs or to win."""
