"""Fit the habits model. Read `situations`, `likelihood`, `climbing` and `model` in turn. None of it is compiled."""
