"""Numbers, names and notes, as the page writes them."""

import math
from typing import Any

import pandas as pd

BLANK = "(blank)"


def number(value: float, form: str = ".2f") -> str:
    if math.isnan(value):
        return "?"
    text = format(float(value), f"z{form}")
    return text.replace("inf", "∞").replace("-", "−")


def p_value(value: float) -> str:
    if value < 0.001:
        return "p < 0.001"
    return f"p = {value:.3f}" if value < 0.1 else f"p = {value:.2f}"


def label(value: Any) -> str:
    """A player or a condition."""
    if isinstance(value, tuple):
        return " / ".join(map(label, value))
    return BLANK if pd.isna(value) or not str(value).strip() else str(value)


def sentence(note: str) -> str:
    """One of the library's notes, with a capital and a full stop. A parameter's name keeps its case."""
    first_word = note.partition(" ")[0]
    start = note[:1].upper() if first_word.isalpha() else note[:1]
    return start + note[1:] + ("" if note.endswith(".") else ".")
