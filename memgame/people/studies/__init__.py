"""The questions that a study asks of its fits, a file to a question."""
