"""Prose and tables that are computed, and so stay true when a notebook's parameters change."""

import inspect
from collections.abc import Iterable
from typing import Any

import pandas as pd
from IPython.display import display

from memgame._text import markdown_text


def say(text: str) -> None:
    """Show Markdown as the output of a cell."""
    text = inspect.cleandoc(text)
    display({"text/markdown": text, "text/plain": " ".join(text.split())[:60] + "…"}, raw=True)


def listed(items: Iterable[Any], form: str = "{}") -> str:
    """Items joined as in a sentence.

    >>> listed([1, 2.5, 3], "{:.1f}")
    '1.0, 2.5 and 3.0'
    """
    *others, last = [form.format(item) for item in items] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def show_table(table: pd.DataFrame) -> None:
    """Show a table whose cells are sentences, aligned left and without its index."""
    cells = table.map(lambda cell: markdown_text(f"{cell:.4g}" if isinstance(cell, float) else str(cell)))
    say(cells.to_markdown(index=False, disable_numparse=True))
