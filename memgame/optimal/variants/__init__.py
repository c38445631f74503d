"""The variants that Gerez names: finite memory, more players, more flips, and the bag."""
