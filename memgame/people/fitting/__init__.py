"""Fit memory to a log. Read `flips`, `choices`, `likelihood`, `models`, `estimate` and `studies`, in that order."""
