"""Build the outputs in a scratch folder, and publish them only when every notebook has run."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from memgame.pipeline import manifest
from memgame.pipeline.execute import Execution, run_together
from memgame.pipeline.executed import tidy_text
from memgame.pipeline.folders import RUNS
from memgame.pipeline.jobs import Job
from memgame.pipeline.manifest import Record, Records
from memgame.pipeline.publishing import check_destination, executed_path, publish
from memgame.pipeline.scratch import clear_abandoned, scratch_in

Report = Callable[[str], None]


def build(jobs: Sequence[Job], folder: Path, workers: int, force: bool, report: Report) -> Records:
    """Run the jobs and publish their outputs in `folder`. Returns the records of these jobs."""
    check_destination(jobs, folder, force)
    with workspace(folder) as scratch:
        causes = {Execution(job, scratch / job.name): manifest.causes_of(job) for job in jobs}
        run_together(list(causes), workers, report)
        return publish_executions(causes, folder, force, report)


@contextlib.contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """A scratch folder among the system's temporary files. What killed runs have left is cleared away first."""
    for place in {Path(), folder, *RUNS.glob("*/")}:
        clear_abandoned(place)
    with scratch_in(Path(tempfile.gettempdir())) as scratch:
        yield scratch


def publish_executions(causes: dict[Execution, Record], folder: Path, force: bool, report: Report) -> Records:
    """Publish what finished notebooks saved. `causes` is the part of each one's record from before it ran."""
    made: Records = {}
    files: dict[str, Path | str] = {}
    for execution, before in causes.items():
        job = execution.job
        made[job.name] = before | manifest.results_in(execution.out, job)
        files |= {path: execution.out / path for path in made[job.name]["files"]}
        files[executed_path(job)] = tidy_text(execution.notebook, sealed=True)
        if job.is_users_own and not made[job.name]["files"]:
            report(f"{job.file_name} saved nothing here. To have its results gathered, save them through Outputs(out).")
    publish(made, files, folder, force, report)
    return made
