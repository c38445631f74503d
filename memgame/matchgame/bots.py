"""How a bot is named: as one of those built in, or by its file."""

import os
from dataclasses import dataclass
from pathlib import Path

from memgame import _checks
from memgame.matchgame import ladder
from memgame.matchgame.spoiler import Spoiler

BUILT_IN = {
    "random": ladder.RandomBot,
    "remember": ladder.Remember,
    "backs": ladder.Backs,
    "bonus": ladder.Bonus,
    "chain": ladder.Chain,
    "spoiler": Spoiler,
}


@dataclass(frozen=True)
class Bot:
    """An entrant. Where the arena takes a `Bot`, it also takes the bare `source`.

    Args:
        source: a name in `BUILT_IN`, or the path of a bot file.
        error_rate: for a built-in bot, replaces the arena's chance of taking a tile for another subject.

    Example:
        >>> Bot("chain", error_rate=0.05).name
        'chain'
    """

    source: str | os.PathLike[str]
    error_rate: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.source, str | os.PathLike):
            raise TypeError(f"a bot must be a file's path or a built-in bot's name, not {self.source!r}")
        if self.source not in BUILT_IN and not Path(self.source).is_file():
            raise ValueError(f"bot {str(self.source)!r} is no file, and none of {', '.join(BUILT_IN)}")
        if self.error_rate is not None:
            _checks.chance("error_rate", self.error_rate)

    @property
    def name(self) -> str:
        """The built-in name, or the file's name without its folder."""
        return Path(self.source).name
