"""Execute notebooks in place, and rewrite only those whose outputs changed.

usage: python tools/refresh_notebooks.py [NAME ...]    (names as for `memgame figures --only`; default: all)
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from memgame._engine.threads import worker_count
from memgame._files import write_atomically
from memgame.pipeline.execute import Execution, NotebookStopped, run_together
from memgame.pipeline.executed import tidy_text
from memgame.pipeline.planning import select

jobs = {job.notebook: replace(job, name=job.notebook, fixed={}) for job in select(sys.argv[1:] or ["all"])}
with tempfile.TemporaryDirectory() as scratch:
    executions = [Execution(job, Path(scratch, job.name), saving=False) for job in jobs.values()]
    try:
        run_together(executions, worker_count(None), print)
    except NotebookStopped as error:
        sys.exit(f"{error.__cause__ or ''}\n{error}")
    finally:
        for execution in executions:
            if execution.notebook is None:
                continue
            path = execution.job.path
            text = tidy_text(execution.notebook)
            if text != path.read_text(encoding="utf-8"):
                write_atomically(path, text)
                print(f"rewrote {path.name}")
