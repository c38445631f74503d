"""The paper's player as a Markov chain on counts of cards: its law, solved exactly and simulated."""
