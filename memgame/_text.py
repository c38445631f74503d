"""Keep users' text as text wherever it is shown."""

import re

_MARKUP = re.compile(r"[\\`*_\[\]<>|$&]")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def markdown_text(text: str) -> str:
    """Text that Markdown, and the HTML and mathematics inside it, will show as typed."""
    one_line = " ".join(text.split())
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", one_line)


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula. `from_spreadsheet` undoes it."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_spreadsheet(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
