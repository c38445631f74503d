import os

from hypothesis import settings

# A progress bar on a slow machine would show up as a changed notebook output.
os.environ["MEMGAME_PROGRESS"] = "0"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
