"""Végh and Takáč's player: its law, solved exactly and simulated. Read `chain`, `exact_law`, `random_move`."""
