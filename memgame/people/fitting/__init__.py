"""Fit memory to a log. Read `flips`, `choices`, `likelihood`, `search`, `models` and `estimate` in turn."""
