"""Read flip logs. `reading` is the place to start: it takes a log through the other modules, in order."""
