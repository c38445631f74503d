"""What the reader raises, and how it warns."""

import warnings


class LogError(ValueError):
    """A log that cannot be read, or a game in it that cannot have happened."""


class NoHeader(LogError):
    """A file in which nothing names the columns of a flip log."""


class TooLarge(LogError):
    """A log that is over a limit. It is refused even where faults are skipped."""


class LogWarning(UserWarning):
    """Something in a log was assumed or left aside."""


def warn(message: str) -> None:
    warnings.warn(message, LogWarning, stacklevel=2)
