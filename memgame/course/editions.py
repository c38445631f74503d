"""Hand out the notebooks: the student's edition, without solutions, or the teacher's."""

from __future__ import annotations

import hashlib
import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memgame._files import write_atomically
from memgame.pipeline.jobs import JOBS, Job, shipped_folder

if TYPE_CHECKING:
    from nbformat import NotebookNode

_RECORD = ".memgame-notebooks.json"
_TEACHERS_GUIDE = "teaching.md"
_SOLUTION = re.compile(r"^([ \t]*)### BEGIN SOLUTION\n.*?### END SOLUTION[ \t]*$", re.DOTALL | re.MULTILINE)
# The links that an edition may break: those that leave their folder, and those to a notebook or the teacher's guide.
_PATH = rf"\.\./[\w./-]*|[\w/]+\.ipynb|{re.escape(_TEACHERS_GUIDE)}"
_LINK = re.compile(rf"\[(?P<words>[^\[\]]+)\]\((?P<path>{_PATH})(?P<anchor>#[\w-]+)?\)")
# An earlier memgame wrote 03_imperfect_memory.ipynb as invalid JSON. That file is replaced even if the record is lost.
_BROKEN_DIGEST = "1255d5e630e84dde180686f47b2398df3e052cfa9f67deea98f7e6fb3e049d0b"

Places = Mapping[str, str]
"""Each file's path in an edition, by its path in the repository."""


class Handout(NamedTuple):
    """The files written, those that were already up to date, and those left alone because someone had edited them."""

    written: list[str]
    current: list[str]
    kept: list[str]


def hand_out(folder: Path, teacher: bool = False) -> Handout:
    """Write an edition into `folder`. A file that is there is replaced only if it is exactly as it was handed out."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    record = _read_record(folder)
    handout = Handout(written=[], current=[], kept=[])
    for name, text in edition(teacher):
        path = folder / name
        wanted = hashlib.sha256(text.encode()).hexdigest()
        present = hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
        if present == wanted:
            handout.current.append(name)
        elif present in (None, record.get(name), _BROKEN_DIGEST):
            write_atomically(path, text)
            handout.written.append(name)
        else:
            handout.kept.append(name)
            continue
        record[name] = wanted
    write_atomically(folder / _RECORD, json.dumps(record, indent=1))
    return handout


def _read_record(folder: Path) -> dict[str, str]:
    """The digest of each file as it was last handed out."""
    try:
        return dict(json.loads((folder / _RECORD).read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return {}


def edition(teacher: bool, jobs: Sequence[Job] = JOBS) -> Iterator[tuple[str, str]]:
    """Each file's path and text. The notebooks go at the top, and the manual in a folder among them."""
    import nbformat  # A browser does not have it.

    notebooks = {f"notebooks/{job.notebook}.ipynb": job for job in jobs}
    manual = {f"docs/{path.name}": path for path in sorted(shipped_folder("docs").glob("*.md"))}
    if not teacher:
        del manual[f"docs/{_TEACHERS_GUIDE}"]
    places = {page: page.removeprefix("notebooks/") for page in [*notebooks, *manual]}

    for page, job in notebooks.items():
        notebook = nbformat.read(job.path, 4)
        if not teacher:
            _remove_solutions(notebook)
        _relink_notebook(notebook, page, places)
        yield places[page], nbformat.writes(notebook) + "\n"
    for page, path in manual.items():
        yield places[page], _relinked(path.read_text(encoding="utf-8"), page, places)


def stub_of(solution: NotebookNode) -> str:
    """What a student is given in place of a cell with a solution."""
    if solution.cell_type == "markdown":
        return "*Your answer here.*"
    source, regions = _SOLUTION.subn(r"\1...  # Your code here", solution.source)
    return source if regions else "...  # Your code here"


def _remove_solutions(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        role = cell.metadata.get("nbgrader", {})
        if role.get("solution"):
            cell.source = stub_of(cell)
        if role and cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None


def _relink_notebook(notebook: NotebookNode, page: str, places: Places) -> None:
    """Code cells are relinked too, so that a link inside `say(...)` still works after the cell is run again."""
    for cell in notebook.cells:
        cell.source = _relinked(cell.source, page, places)
        for output in cell.get("outputs", []):
            if "text/markdown" in output.get("data", {}):
                output.data["text/markdown"] = _relinked(output.data["text/markdown"], page, places)


def _relinked(text: str, page: str, places: Places) -> str:
    """Part of a page, with its links as they must be in the edition. A link to what is left behind becomes text."""

    def moved(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), link["path"]))
        if target not in places:
            return link["words"]
        path = posixpath.relpath(f"/{places[target]}", start=posixpath.dirname(f"/{places[page]}"))
        return f"[{link['words']}]({path}{link['anchor'] or ''})"

    return _LINK.sub(moved, text)
