"""Solitaire: one player with perfect memory, who wants the fewest moves."""
