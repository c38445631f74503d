"""Prose and tables that are computed, and so stay true when a notebook's parameters change."""

import inspect
from collections.abc import Iterable

import pandas as pd
from IPython.display import display

from memgame._text import markdown_text, with_and


def say(text: str) -> None:
    """Show Markdown as the output of a cell. Outside a notebook, it prints what the notebook would be sent.

    Args:
        text: Markdown. Its common indentation is removed.

    >>> say(f"The mean is **{51.136:.1f}** moves.")
    {'text/markdown': 'The mean is **51.1** moves.', ...}
    """
    text = inspect.cleandoc(text)
    opening = " ".join(text.split())[:60]
    display({"text/markdown": text, "text/plain": f"{opening}…"}, raw=True)


def listed(items: Iterable[object], form: str = "{}") -> str:
    """Join items as in a sentence.

    Args:
        items: the things to list.
        form: the format of each, as for `str.format`.

    Returns:
        The items with commas and a last "and", or "none" if there are none.

    >>> listed([1, 2.5, 3], "{:.1f}")
    '1.0, 2.5 and 3.0'
    """
    words = [form.format(item) for item in items]
    return with_and(words) if words else "none"


def show_table(table: pd.DataFrame) -> None:
    """Show a table whose cells are sentences, aligned left and without its index.

    Args:
        table: its text is shown as typed, and its floats to four significant digits.

    >>> show_table(pd.DataFrame({"claim": ["It holds."]}))
    {'text/markdown': '| claim     |...| It holds. |', ...}
    """
    columns = [_column_lines(str(name), column) for name, column in table.items()]
    say("\n".join(f"|{'|'.join(row)}|" for row in zip(*columns, strict=True)))


def _column_lines(heading: str, column: pd.Series) -> list[str]:
    """A Markdown table's heading, rule and cells for one column, all of one width."""
    cells = [markdown_text(f"{cell:.4g}" if isinstance(cell, float) else str(cell)) for cell in column]
    width = max([len(heading) + 2, *map(len, cells)])
    rule = ":".ljust(width + 2, "-")
    return [f" {heading:<{width}} ", rule, *(f" {cell:<{width}} " for cell in cells)]
