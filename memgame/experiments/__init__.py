"""Many games of any player: `simulate` and `sweep`. Read `settings`, `simulation`, `sweeps`."""
