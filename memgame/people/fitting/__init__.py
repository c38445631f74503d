"""Fit memory to a log. Read `flips`, `choices`, `likelihood`, `search`, `models`, `estimate` and `studies` in turn."""
