"""Name the folder that a run's outputs go to, so that no two experiments share one."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from memgame.pipeline.appearance import Appearance
from memgame.pipeline.jobs import Job
from memgame.pipeline.manifest import read_records

RUNS = Path("runs")
_LONGEST_NAME = 150


def chosen_values(jobs: Sequence[Job], but: Sequence[str] = ()) -> dict[str, Any]:
    return {name: value for job in jobs for name, value in job.chosen.items() if name not in but}


def default_folder(jobs: Sequence[Job], grid: Sequence[str] = ()) -> Path:
    """The current folder for memgame's notebooks as they are; for anything else, a folder named after it."""
    values, appearance, usual = chosen_values(jobs, but=grid), jobs[0].appearance, Appearance()
    options = {
        "format": appearance.formats if appearance.formats != usual.formats else (),
        "style": [word for word in appearance.style if word not in usual.style],
        "grid": grid,
    }
    own = [job.name for job in jobs if job.is_users_own]
    parts = [*own, *name_parts(values), *name_parts({name: value for name, value in options.items() if value})]
    return folder_in(RUNS, parts, values, jobs) if parts else Path()


def name_parts(values: Mapping[str, Any]) -> list[str]:
    parts = []
    for name, value in sorted(values.items()):
        without_folders = Path(str(value)).name
        words = re.findall(r"(?:[^\W_]|\.)+", without_folders)
        parts.append(f"{name}-{'-'.join(words)}")
    return parts


def folder_in(
    parent: Path, parts: Sequence[str], values: Mapping[str, Any], jobs: Sequence[Job], taken: bool = False
) -> Path:
    """A name leaves things out, such as the folder of a log. If another experiment has it, a digest is added."""
    own = {job.file_name for job in jobs if job.is_users_own}
    name = "_".join(parts).encode()[:_LONGEST_NAME].decode(errors="ignore")
    digest = hashlib.sha256(json.dumps([sorted(own), values], sort_keys=True).encode()).hexdigest()[:6]
    plain, marked = parent / name, parent / f"{name}-{digest}"
    return marked if taken or marked.exists() or _holds_another(plain, values, own) else plain


def _holds_another(folder: Path, values: Mapping[str, Any], own: set[str]) -> bool:
    for record in read_records(folder).values():
        earlier, notebook = record.get("parameters", {}), record.get("notebook", "")
        if any(earlier.get(name, value) != value for name, value in values.items()):
            return True
        if notebook not in own and Path(notebook).name in {Path(path).name for path in own}:
            return True
    return False
