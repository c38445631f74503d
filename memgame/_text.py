"""Put counts and lists into words, and keep users' text as text wherever it is shown."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*_\[\]<>|$&]")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" if count == 1 else f"{count:,} {thing}s"


def form_for_interval(low: float, high: float, form: str = ".2f") -> str:
    """The format, or one with more decimals if the interval would seem to have no width."""
    forms = [form, *(f".{decimals}f" for decimals in range(3, 7))]
    return next((form for form in forms if format(low, form) != format(high, form)), form)


def first_few(names: Iterable[str], most: int = 5) -> str:
    """Such as "a, b and c", or "a, b, c, d, e and 20 more"."""
    shown = list(dict.fromkeys(names))
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return with_and(shown)


def with_and(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def names_by_remark(names: Iterable[str], notes: Iterable[str]) -> dict[str, list[str]]:
    """Each distinct remark, with the names whose notes have it. A note joins its remarks with semicolons."""
    names_with: dict[str, list[str]] = {}
    for name, note in zip(names, notes, strict=True):
        for remark in filter(None, note.split("; ")):
            names_with.setdefault(remark, []).append(name)
    return names_with


def markdown_text(text: str) -> str:
    """Text that Markdown, and the HTML and mathematics inside it, will show as typed."""
    one_line = " ".join(text.split())
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", one_line)


def terminal_text(text: str) -> str:
    """One line, without the control characters that would let a name rewrite a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula. `from_spreadsheet` undoes it."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_spreadsheet(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
