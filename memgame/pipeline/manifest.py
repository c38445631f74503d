"""The record of what made each output, and the gallery page that is drawn from it."""

import contextlib
import hashlib
import json
import platform
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from PIL import Image

from memgame._version import __version__
from memgame.pipeline.jobs import Job

FORMAT = 1
MANIFEST = "data/manifest.json"
GALLERY = "figures/README.md"
GALLERY_MARK = "<!-- Written by `memgame figures`. -->"
_LIBRARIES = ("matplotlib", "numba", "numpy", "pandas", "papermill", "schemdraw", "scipy", "seaborn", "statsmodels")

Records = dict[str, dict[str, Any]]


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


def record_of(job: Job, folder: Path) -> dict[str, Any]:
    """Describe what a job wrote in its own folder."""
    paths = sorted([*folder.glob("figures/*"), *folder.glob("data/*")])
    return {
        "notebook": f"{job.notebook}.ipynb",
        "parameters": job.parameters,
        "default_parameters": not job.chosen,
        "versions": _versions(),
        "files": {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths},
        "captions": {path.stem: _caption(path) for path in paths if path.suffix == ".png"},
    }


def _versions() -> dict[str, str]:
    """Of memgame, Python, and those of the libraries that are installed."""
    versions = {"memgame": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with contextlib.suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions


def _caption(path: Path) -> str:
    with Image.open(path) as picture:
        return picture.info.get("Description", "")


def manifest_text(records: Records) -> str:
    return json.dumps({"memgame_manifest": FORMAT, "jobs": dict(sorted(records.items()))}, indent=1) + "\n"


def gallery_text(records: Records) -> str:
    """The paper's figures in their order, then each other notebook's."""
    makers = {name: record for record in records.values() for name in record.get("captions", {})}
    of_paper = sorted(name for name in makers if name.startswith("fig"))
    others = sorted(makers.keys() - of_paper, key=lambda name: (makers[name]["notebook"], name))
    sections = {"The paper's figures": of_paper} if of_paper else {}
    for name in others:
        sections.setdefault(f"From `{makers[name]['notebook']}`", []).append(name)

    opening = f"The parameters, seeds and versions behind these figures are in [the manifest](../{MANIFEST})."
    paragraphs = [GALLERY_MARK, "# Gallery", opening]
    for title, names in sections.items():
        paragraphs.append(f"## {title}")
        paragraphs += [_gallery_entry(name, makers[name]) for name in names]
    return "\n\n".join(paragraphs) + "\n"


def _gallery_entry(name: str, record: dict[str, Any]) -> str:
    links = f"[PDF]({name}.pdf)"
    if f"data/{name}.csv" in record["files"]:
        links += f", [data](../data/{name}.csv)"
    return f"![{name.replace('_', ' ')}]({name}.png)\n\n{record['captions'][name]} ({links})"
