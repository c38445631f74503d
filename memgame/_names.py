"""What a player is called in results and in messages."""


def name_of(player: object) -> str:
    """Its `name`, or else the name of its function or class."""
    return str(getattr(player, "name", getattr(player, "__name__", type(player).__name__)))
