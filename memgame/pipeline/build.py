"""Build the outputs in a scratch folder, and move them into place only when every notebook has run."""

import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from memgame._files import write_atomically
from memgame.pipeline import manifest
from memgame.pipeline.execute import Execution, run_together, tidy_text
from memgame.pipeline.jobs import Job
from memgame.pipeline.manifest import GALLERY, GALLERY_MARK, MANIFEST, Records

_LONGEST_NAME = 150


def default_folder(jobs: Sequence[Job]) -> Path:
    """The current folder for the notebooks' own parameters; for any others, a folder named after them."""
    chosen = {name: value for job in jobs for name, value in job.chosen.items()}
    if not chosen:
        return Path()
    parts = []
    for name, value in sorted(chosen.items()):
        without_folders = Path(str(value)).name
        words = re.findall(r"[0-9A-Za-z.]+", without_folders)
        parts.append(f"{name}-{'-'.join(words)}")
    return Path("runs", "_".join(parts)[:_LONGEST_NAME])


def build(jobs: Sequence[Job], folder: Path, workers: int, force: bool, report: Callable[[str], None]) -> Records:
    """Run the jobs and publish their outputs in `folder`. Returns the records of these jobs."""
    _check_destination(jobs, folder, force)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".memgame-", dir=folder.resolve(), ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        executions = [Execution(job, scratch / job.name, {**job.fixed, **job.chosen, "out": "."}) for job in jobs]
        run_together(executions, workers, report)
        made = {execution.job.name: manifest.record_of(execution.job, execution.folder) for execution in executions}
        records = manifest.read_records(folder) | made
        texts = {f"runs/notebooks/{each.job.name}.ipynb": tidy_text(each.notebook) for each in executions}
        texts[GALLERY] = manifest.gallery_text(records)
        texts[MANIFEST] = manifest.manifest_text(records)
        files = {path: scratch / job / path for job, record in made.items() for path in record["files"]}
        for path, text in texts.items():
            files[path] = scratch / ".texts" / path
            write_atomically(files[path], text)
        _move_all(files, folder, backups=scratch / ".earlier")
    return made


def _check_destination(jobs: Sequence[Job], folder: Path, force: bool) -> None:
    for place in (folder, folder / "figures", folder / "data", folder / "runs", folder / "runs" / "notebooks"):
        if place.exists() and not (place.is_dir() and os.access(place, os.W_OK)):
            raise ValueError(f"{place} is not a folder that can be written to; choose another with --out")
    earlier = manifest.read_records(folder)
    if force:
        return
    advice = "choose another folder with --out, or replace it with --force"
    for job in jobs:
        if job.chosen and earlier.get(job.name, {}).get("default_parameters"):
            raise ValueError(f"{folder.resolve()} holds the output of {job.name} at its default parameters; {advice}")
    if (folder / GALLERY).exists() and not (folder / GALLERY).read_bytes().startswith(GALLERY_MARK.encode()):
        raise ValueError(f"{folder / GALLERY} was not written by memgame; {advice}")


def _move_all(files: Mapping[str, Path], folder: Path, backups: Path) -> None:
    """Move every file into place, or on any failure put back the ones that were there."""
    backups.mkdir()
    begun = []
    try:
        for number, (path, source) in enumerate(files.items()):
            target = folder / path
            kept = backups / str(number)
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                kept.write_bytes(target.read_bytes())
            begun.append((target, kept))
            os.replace(source, target)
    except BaseException:
        for target, kept in begun:
            if kept.exists():
                os.replace(kept, target)
            else:
                target.unlink(missing_ok=True)
        raise
