"""The study report: one HTML page on a log of flips."""
