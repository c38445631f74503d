"""Read flip logs. `reading` takes a file through `sheets`, `columns`, `game_boundaries` and `replay`, in that order."""
