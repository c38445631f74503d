"""The record of what made each output, and the gallery page that is drawn from it."""

import hashlib
import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from PIL import Image

from memgame._version import __version__
from memgame.pipeline.jobs import Job

FORMAT = 1
MANIFEST, GALLERY = "data/manifest.json", "figures/README.md"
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
        found, records = manifest["memgame_manifest"], manifest["jobs"]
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
        "versions": {"memgame": __version__, "python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        "files": {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths},
        "captions": {path.stem: _caption(path) for path in paths if path.suffix == ".png"},
    }


def _caption(path: Path) -> str:
    with Image.open(path) as picture:
        return picture.info.get("Description", "")


def manifest_text(records: Records) -> str:
    return json.dumps({"memgame_manifest": FORMAT, "jobs": dict(sorted(records.items()))}, indent=1) + "\n"


def gallery_text(records: Records) -> str:
    """The paper's figures in their order, then each other notebook's."""
    sections: dict[str, list[str]] = {}
    figures = [(name, record) for record in records.values() for name in record.get("captions", {})]
    for name, record in sorted(figures, key=lambda f: ("" if f[0].startswith("fig") else f[1]["notebook"], f[0])):
        links = [f"[PDF]({name}.pdf)"] + [f"[data](../data/{name}.csv)"] * (f"data/{name}.csv" in record["files"])
        title = "The paper's figures" if name.startswith("fig") else f"From `{record['notebook']}`"
        entry = f"![{name.replace('_', ' ')}]({name}.png)\n\n{record['captions'][name]} ({', '.join(links)})"
        sections.setdefault(title, []).append(entry)
    opening = f"The parameters, seeds and versions behind these figures are in [the manifest](../{MANIFEST})."
    body = [part for title, entries in sections.items() for part in (f"## {title}", *entries)]
    return "\n\n".join([GALLERY_MARK, "# Gallery", opening, *body]) + "\n"
