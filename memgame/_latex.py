"""A table as LaTeX, in the manner of booktabs."""

import math
import re
import textwrap
import unicodedata
from numbers import Integral, Real

import pandas as pd

_LONGEST_PAGE = 40  # Lines.
_LONGEST_LINE = 40  # Letters. A column with longer texts is set as paragraphs.
_PARAGRAPH = r"p{0.3\linewidth}"
_PARAGRAPH_LINE = 22  # Letters, roughly.
_HEADING_LINE = 10  # Letters.
_DIGITS = 4
_MOST_DECIMALS = 6
_GREEK = ("alpha", "beta", "gamma", "delta", "epsilon", "theta", "mu", "pi", "rho", "sigma", "tau", "chi")
_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        # At the start of a row, these would be read as options of the line break before it.
        "[": "{[}",
        "*": "{*}",
        # Signs that pdflatex does not know.
        "−": "$-$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "≈": r"$\approx$",
        "≠": r"$\neq$",
        "∞": r"$\infty$",
        "√": r"$\surd$",
        **{unicodedata.lookup(f"GREEK SMALL LETTER {name}"): f"$\\{name}$" for name in _GREEK},
        "λ": r"$\lambda$",
        "Δ": r"$\Delta$",
    }
)


def latex_table(table: pd.DataFrame) -> str:
    """A `tabular`, or a `longtable` if it would not fit a page, without the index."""
    columns = [_column(column) for _, column in table.items()]
    layout = "".join(alignment for alignment, _ in columns)
    names = [_heading(name, alignment) for name, (alignment, _) in zip(table.columns, columns, strict=True)]
    heading = [r"\toprule", _row(names), r"\midrule"]
    rows = [_row(list(cells)) for cells in zip(*(cells for _, cells in columns), strict=True)]
    if _lines(len(rows), columns) > _LONGEST_PAGE:
        packages, environment = "booktabs,longtable", "longtable"
        body = [*heading, r"\endhead", r"\bottomrule", r"\endfoot", *rows]
    else:
        packages, environment = "booktabs", "tabular"
        body = [*heading, *rows, r"\bottomrule"]
    opening = [rf"% Needs \usepackage{{{packages}}}", rf"\begin{{{environment}}}{{{layout}}}"]
    return "\n".join([*opening, *body, rf"\end{{{environment}}}", ""])


def _lines(rows: int, columns: list[tuple[str, list[str]]]) -> int:
    """A row is as tall as its longest paragraph."""
    paragraphs = [cells for alignment, cells in columns if alignment == _PARAGRAPH]
    longest = [max((len(cells[row]) for cells in paragraphs), default=0) for row in range(rows)]
    return sum(letters // _PARAGRAPH_LINE + 1 for letters in longest)


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _heading(name: object, alignment: str) -> str:
    """Over numbers, a long heading is folded, or it would set the column's width."""
    words = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    lines = textwrap.wrap(words, _HEADING_LINE, break_long_words=False, break_on_hyphens=False)
    if alignment != "r" or len(lines) < 2:
        return _text(words)
    return r"\shortstack[r]{" + r"\\".join(map(_text, lines)) + "}"


def _text(cell: object) -> str:
    text = " ".join(str(cell).split()).translate(_ESCAPES)
    # Two hyphens would become a dash, and booktabs would read an opening bracket as an option of its rule.
    text = re.sub("-(?=-)", "-{}", text)
    return "{}" + text if text.startswith("(") else text


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real) and not isinstance(cell, bool)


def _column(column: pd.Series) -> tuple[str, list[str]]:
    """Its alignment and its cells. Numbers have one count of decimals, so that their points line up."""
    cells = [None if missing else cell for cell, missing in zip(column.tolist(), column.isna(), strict=True)]
    present = [cell for cell in cells if cell is not None]
    if all(map(_is_number, present)):
        decimals = _decimals([float(cell) for cell in present if math.isfinite(cell)])
        return "r", ["" if cell is None else _number(cell, decimals) for cell in cells]
    alignment = _PARAGRAPH if max(len(str(cell)) for cell in present) > _LONGEST_LINE else "l"
    return alignment, [_mixed(cell) for cell in cells]


def _mixed(cell: object) -> str:
    if isinstance(cell, float):
        return _number(cell, _decimals([cell] if math.isfinite(cell) else []))
    return "" if cell is None else _text(cell)


def _decimals(numbers: list[float]) -> int:
    """Enough for four digits of the largest number and two of the smallest, or fewer if those show them all exactly."""
    sizes = [abs(number) for number in numbers if abs(number) >= 10**-_DIGITS]
    if not sizes:
        return 0
    for_largest = _DIGITS - 1 - math.floor(math.log10(max(sizes)))
    for_smallest = 1 - math.floor(math.log10(min(sizes)))
    most = min(max(for_largest, min(for_smallest, _DIGITS), 0), _MOST_DECIMALS)
    for decimals in range(most):
        if all(math.isclose(size, round(size, decimals), rel_tol=1e-12) for size in sizes):
            return decimals
    return most


def _number(number: float, decimals: int) -> str:
    if math.isinf(number):
        return r"$\infty$" if number > 0 else r"$-\infty$"
    if isinstance(number, Integral) and decimals == 0:
        return f"${number}$"
    number = float(number) + 0.0  # Turns -0.0 into 0.0.
    looks_like_zero = number != 0 and round(number, decimals) == 0
    if looks_like_zero or abs(number) >= 1e15:
        digits, power = f"{number:.1e}".split("e")
        return rf"${digits} \times 10^{{{int(power)}}}$"
    return f"${number:.{decimals}f}$"
