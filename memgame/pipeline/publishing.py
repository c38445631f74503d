"""Put new outputs in their folder, all or none, without losing anything that memgame did not put there."""

import os
import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from memgame.pipeline.executed import is_as_executed
from memgame.pipeline.gallery import GALLERY, GALLERY_MARK, gallery_text
from memgame.pipeline.jobs import Job
from memgame.pipeline.manifest import MANIFEST, Record, Records, digest_of, manifest_text, read_records
from memgame.pipeline.scratch import scratch_in

_EXECUTED = "runs/notebooks"
_ADVICE = "choose another folder with --out, or replace it with --force"

Files = Mapping[str, Path | str]
"""A file to copy, or a text, by its path in the folder."""


def executed_path(job: Job) -> str:
    return f"{_EXECUTED}/{job.name}.ipynb"


def check_destination(jobs: Sequence[Job], folder: Path, force: bool) -> None:
    """Refuse whatever can be refused before the notebooks have run."""
    for place in (folder, folder / "figures", folder / "data", folder / "runs", folder / "runs" / "notebooks"):
        nearest = next(path for path in (place, *place.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise ValueError(f"{nearest} is not a folder that can be written to; choose another with --out")
    earlier = read_records(folder)
    if force:
        return
    if (folder / GALLERY).exists() and not (folder / GALLERY).read_bytes().startswith(GALLERY_MARK.encode()):
        raise ValueError(f"{folder / GALLERY} was not written by memgame; {_ADVICE}")
    for job in jobs:
        record = earlier.get(job.name, {})
        if record.get("default_parameters") and not (job.keeps_defaults and record.get("notebook") == job.file_name):
            raise ValueError(f"{folder.resolve()} holds the output of {job.name} at its default parameters; {_ADVICE}")
        check_unedited(record, folder)
        executed = folder / executed_path(job)
        if executed.exists() and not is_as_executed(executed):
            raise ValueError(f"{executed} has been edited, or was not written by memgame; {_ADVICE}")


def check_unedited(record: Record, folder: Path) -> None:
    for path, digest in record.get("files", {}).items():
        if digest_of(folder / path) not in (None, digest):
            raise ValueError(f"{folder / path} has been edited since memgame wrote it; {_ADVICE}")


def publish(made: Records, files: Files, folder: Path, force: bool, report: Callable[[str], None]) -> None:
    """Let these records and their files take the place of the earlier records of the same names."""
    earlier = read_records(folder)
    others = {name: record for name, record in earlier.items() if name not in made}
    digests = _digests_of(made)
    if not force:
        for path, digest in digests.items():
            _check_replaceable(folder, path, digest, earlier, others)
    records = {name: _without(record, digests) for name, record in others.items()}
    records |= {name: _with_other_formats(record, earlier.get(name), folder) for name, record in made.items()}
    claimed = {path for record in records.values() for path in record["files"]}
    stale = _stale_files(folder, earlier, claimed, report)
    has_figures = any("captions" in record for record in records.values())
    texts = {GALLERY: gallery_text(records, notebooks_of(records, folder, files))} if has_figures else {}
    _replace_all({**files, **texts, MANIFEST: manifest_text(records)}, stale, folder)
    for name, record in made.items():
        if differences := _differences(earlier.get(name, {}), record):
            report(f"This replaced the results in {folder}{os.sep} that {name} had made with {', '.join(differences)}.")


def notebooks_of(records: Records, folder: Path, arriving: Collection[str] = ()) -> dict[str, str]:
    """Where a reader of the folder finds each record's notebook: the notebook itself, or else its executed copy."""
    found = {}
    for name, record in records.items():
        places = [f"notebooks/{record.get('notebook')}", f"{_EXECUTED}/{name}.ipynb"]
        if present := [place for place in places if place in arriving or (folder / place).is_file()]:
            found[name] = present[0]
    return found


def _differences(earlier: Record, record: Record) -> list[str]:
    """What made the earlier results another experiment's."""
    parameters, inputs = record["parameters"], record.get("inputs", {})
    changed = {name: old for name, old in earlier.get("parameters", {}).items() if parameters.get(name, old) != old}
    edited = [name for name, old in earlier.get("inputs", {}).items() if inputs.get(name, old) != old]
    return [
        *(f"{name}={old}" for name, old in changed.items()),
        *(f"another version of the {name}" for name in edited if name not in changed),
    ]


def _digests_of(made: Records) -> dict[str, str]:
    digests: dict[str, str] = {}
    for name, record in made.items():
        for path, digest in record["files"].items():
            if path in (MANIFEST, GALLERY):
                raise ValueError(f"{name} saves {path}, which is memgame's own; give it another name")
            if digests.setdefault(path, digest) != digest:
                raise ValueError(f"{name} and another of these notebooks both save {path}; run them one at a time")
    return digests


def _check_replaceable(folder: Path, path: str, digest: str, earlier: Records, others: Records) -> None:
    present = digest_of(folder / path)
    if present in (None, digest):
        return
    makers = {name: record["files"][path] for name, record in earlier.items() if path in record["files"]}
    if not makers:
        raise ValueError(f"{folder / path} was not written by memgame; {_ADVICE}")
    if present not in makers.values():
        raise ValueError(f"{folder / path} has been edited since memgame wrote it; {_ADVICE}")
    if rivals := makers.keys() & others.keys():
        raise ValueError(f"{folder / path} is the output of {min(rivals)}; {_ADVICE}")


def _without(record: Record, digests: Mapping[str, str]) -> Record:
    """Another job's record, less the files that are being replaced."""
    files = {path: digest for path, digest in record["files"].items() if digests.get(path, digest) == digest}
    if files == record["files"]:
        return record
    left = {Path(path).stem for path in files if path.startswith("figures/")}
    captions = {name: caption for name, caption in record.get("captions", {}).items() if name in left}
    return {**record, "files": files, "captions": captions}


def _with_other_formats(record: Record, earlier: Record | None, folder: Path) -> Record:
    """Asking for the same results in a new format keeps the formats that are there."""
    if earlier is None or "formats" not in record:
        return record
    other_formats = [ending for ending in earlier.get("formats", ["png", "pdf"]) if ending not in record["formats"]]
    kept = {path: digest for path, digest in earlier["files"].items() if Path(path).suffix[1:] in other_formats}
    same_results = (
        earlier.get("style", "screen") == record["style"]
        and earlier.get("inputs", record["inputs"]) == record["inputs"]
        and all(record["parameters"].get(name) == value for name, value in earlier.get("parameters", {}).items())
        and all(record["files"].get(path) == digest for path, digest in earlier["files"].items() if path not in kept)
    )
    if not same_results or any(digest_of(folder / path) != digest for path, digest in kept.items()):
        return record
    return {**record, "formats": [*other_formats, *record["formats"]], "files": kept | record["files"]}


def _stale_files(folder: Path, earlier: Records, claimed: set[str], report: Callable[[str], None]) -> list[str]:
    """The files that an earlier run made and this one did not. They would pass for this one's."""
    stale = []
    for record in earlier.values():
        for path, digest in record["files"].items():
            if path in claimed or ".." in Path(path).parts or Path(path).is_absolute():
                continue
            present = digest_of(folder / path)
            if present == digest:
                stale.append(path)
                report(f"Removing {folder / path}, which this run does not make.")
            elif present is not None:
                report(f"Keeping {folder / path}, which has been edited. It is from an earlier run.")
    return stale


def _replace_all(files: Files, stale: Sequence[str], folder: Path) -> None:
    """Copy the files next to their places, then swap them in. On any failure, put back what was there."""
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_in(folder) as scratch:
        drafts = {path: scratch / f"new-{number}" for number, path in enumerate(files)}
        for path, source in files.items():
            if (folder / path).is_dir():
                raise ValueError(f"{folder / path} is a folder; move it, or choose another with --out")
            drafts[path].write_bytes(source.encode() if isinstance(source, str) else source.read_bytes())
        begun = []
        try:
            for number, path in enumerate([*stale, *files]):
                target, kept = folder / path, scratch / f"old-{number}"
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    shutil.copy2(target, kept)
                begun.append((target, kept))
                if path in drafts:
                    os.replace(drafts[path], target)
                else:
                    target.unlink(missing_ok=True)
        except BaseException:
            for target, kept in begun:
                if kept.exists():
                    os.replace(kept, target)
                else:
                    target.unlink(missing_ok=True)
            raise
