"""Hand out the notebooks: the student's edition, without solutions, or the teacher's."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from memgame._files import write_atomically
from memgame.pipeline.jobs import JOBS, shipped_folder

_RECORD = ".memgame-notebooks.json"
_SOLUTION = re.compile(r"^([ \t]*)### BEGIN SOLUTION\n.*?### END SOLUTION[ \t]*$", re.DOTALL | re.MULTILINE)
_FOR_TEACHERS = "teaching.md"


class Handout(NamedTuple):
    """The files written, those that were already up to date, and those left alone because someone had edited them."""

    written: list[str]
    current: list[str]
    kept: list[str]


def without_solutions(notebook: Any) -> Any:
    for cell in notebook.cells:
        role = cell.metadata.get("nbgrader", {})
        if role.get("solution") and cell.cell_type == "markdown":
            cell.source = "*Your answer here.*"
        elif role.get("solution"):
            source, regions = _SOLUTION.subn(r"\1...  # Your code here", cell.source)
            cell.source = source if regions else "...  # Your code here"
        if role and cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def _edition(teacher: bool) -> Iterator[tuple[str, str]]:
    """Each file's path and text. The manual goes beside the notebooks, and links to what is left behind become text."""
    absent = r"figures/|memgame/" + ("" if teacher else f"|docs/{_FOR_TEACHERS}|{_FOR_TEACHERS}")

    def unlinked(text: str) -> str:
        return re.sub(rf"\[([^\]]+)\]\((?:\.\./)*(?:{absent})[^)]*\)", r"\1", text)

    for path in dict.fromkeys(job.path for job in JOBS):
        notebook = nbformat.read(path, 4)
        text = nbformat.writes(notebook if teacher else without_solutions(notebook)) + "\n"
        yield path.relative_to(shipped_folder("notebooks")).as_posix(), unlinked(text).replace("../docs/", "docs/")
    for path in sorted(shipped_folder("docs").glob("*.md")):
        if teacher or path.name != _FOR_TEACHERS:
            yield f"docs/{path.name}", unlinked(path.read_text(encoding="utf-8")).replace("../notebooks/", "../")


def hand_out(folder: Path, teacher: bool = False) -> Handout:
    """Write an edition into `folder`. A file that is there is replaced only if it is exactly as it was handed out."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    try:
        record = dict(json.loads((folder / _RECORD).read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        record = {}
    handout = Handout([], [], [])
    for name, text in _edition(teacher):
        path, digest = folder / name, hashlib.sha256(text.encode()).hexdigest()
        present = hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
        if present == digest:
            handout.current.append(name)
        elif present in (None, record.get(name)):
            write_atomically(path, text)
            handout.written.append(name)
        else:
            handout.kept.append(name)
            continue
        record[name] = digest
    write_atomically(folder / _RECORD, json.dumps(record, indent=1))
    return handout
