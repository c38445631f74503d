"""The record of what made each output."""

import contextlib
import hashlib
import json
import os
import platform
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from memgame._version import __version__
from memgame.pipeline.appearance import CAPTIONS, FIGURE_FORMATS
from memgame.pipeline.jobs import Job
from memgame.pipeline.parameters import file_part

FORMAT = 1
MANIFEST = "data/manifest.json"
_LIBRARIES = ("matplotlib", "numba", "numpy", "pandas", "papermill", "schemdraw", "scipy", "seaborn", "statsmodels")

Record = dict[str, Any]
Records = dict[str, Record]


def read_records(folder: Path) -> Records:
    """Each earlier job's record, by name."""
    path = folder / MANIFEST
    if not path.exists():
        return {}
    try:
        manifest = json.loads(path.read_text(encoding="utf-8-sig"))
        found = manifest["memgame_manifest"]
        records = manifest["jobs"]
        complete = all({"files", "default_parameters"} <= record.keys() for record in records.values())
    except (ValueError, KeyError, TypeError, AttributeError):
        complete = False
    if not complete:
        raise ValueError(f"{path} is not a memgame manifest; move it, or choose another folder with --out")
    if found != FORMAT:
        raise ValueError(f"{path} has format {found}, from a later memgame; this one reads format {FORMAT}")
    return records


def manifest_text(records: Records) -> str:
    return json.dumps({"memgame_manifest": FORMAT, "jobs": dict(sorted(records.items()))}, indent=1) + "\n"


def digest_of(path: Path) -> str | None:
    """A file's SHA-256, or None if there is no such file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> dict[str, str | None]:
    """The digest of each file that is not hidden, by its path within the folder."""
    paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    shown = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    return {path.as_posix(): digest_of(folder / path) for path in shown}


def causes_of(job: Job) -> Record:
    """All that is known to decide a job's results."""
    return {
        "notebook": job.file_name,
        "parameters": job.parameters,
        "default_parameters": job.keeps_defaults,
        "style": ",".join(job.appearance.style),
        "inputs": {"notebook": job.file.digest, **_files_named_by(job)},
        "versions": _versions(),
    }


def results_in(folder: Path, job: Job) -> Record:
    """Describe what a job wrote in its own folder."""
    files = files_in(folder)
    figures = [path for path in map(Path, files) if path.parent.name == "figures" and path.suffix[1:] in FIGURE_FORMATS]
    captions = {path.stem: path.read_text(encoding="utf-8") for path in (folder / CAPTIONS).glob("*.txt")}
    return {
        "formats": list(job.appearance.formats),
        "files": files,
        "captions": {path.stem: captions.get(path.stem, "") for path in figures},
    }


def _files_named_by(job: Job) -> dict[str, Any]:
    """The digest of each file that a parameter names; for a folder of logs, of each file in it."""
    digests: dict[str, Any] = {}
    for name, value in job.parameters.items():
        if isinstance(value, str) and value:
            path = job.path.parent / os.path.expanduser(file_part(value))
            if os.path.isfile(path):
                digests[name] = digest_of(path)
            elif name == "log" and os.path.isdir(path):
                digests[name] = files_in(path)
    return digests


def _versions() -> dict[str, str]:
    """Of memgame, Python, and those of the libraries that are installed."""
    versions = {"memgame": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with contextlib.suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions
