"""The scripts and styles that draw a game, for the notebook's board and for the page alike."""

from pathlib import Path

DRAWING_SCRIPTS = ("fitting.js", "cards.js")


def joined(*names: str) -> str:
    """These files as one text. A later script may use whatever an earlier one declares."""
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)
