"""Read flip logs. `reading` takes each through `files`, `sheets`, `columns`, `game_boundaries` and `replay`."""
