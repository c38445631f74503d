import os
import sys
from pathlib import Path

import matplotlib
from hypothesis import settings

sys.path[:0] = [str(Path(__file__).parent / folder) for folder in ("tests", "tools/site")]
pytest_plugins = ["figure_checks", "in_chromium"]

# A progress bar on a slow machine would show up as a changed notebook output.
os.environ["MEMGAME_PROGRESS"] = "0"

matplotlib.use("agg")  # An example that shows a figure must not wait for its window to be closed.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
