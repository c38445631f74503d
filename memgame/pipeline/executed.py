"""An executed notebook, as it is kept."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

import nbformat

from memgame.pipeline.notebook_file import NotebookFile


def tidy_text(notebook: Any, sealed: bool = False) -> str:
    """An executed notebook without its timings, paths and random names, so that a rerun gives the same text.

    If `sealed`, it also holds a digest of its cells, by which `is_as_executed` can tell whether it has been edited.
    """
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata = nbformat.from_dict({"kernelspec": kernel, "language_info": {"name": "python"}})
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if not cell.metadata.get("tags"):
            cell.metadata.pop("tags", None)
        elif "injected-parameters" in cell.metadata.tags:
            cell.id = "injected-parameters"
            cell.source = re.sub(r"^out = .*", 'out = "."', cell.source, flags=re.MULTILINE)
        if "outputs" in cell:
            cell.outputs = _joined_streams(cell.outputs)
            for output in cell.outputs:  # A saved widget has no kernel behind it, and would hide its still picture.
                output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    if sealed:
        notebook.metadata.memgame = {"cells": _digest_of(notebook.cells)}
    return nbformat.writes(notebook) + "\n"


def is_as_executed(path: Path) -> bool:
    try:
        file = NotebookFile(path)
    except ValueError:
        return False
    seal = json.loads(file.text).get("metadata", {}).get("memgame")
    if seal is None:  # An earlier memgame left no digest, but gave this name to a cell.
        return any(cell.get("id") == "injected-parameters" for cell in file.cells)
    return seal == {"cells": _digest_of(file.cells)}


def _digest_of(cells: list[Any]) -> str:
    return hashlib.sha256(json.dumps(["".join(cell["source"]) for cell in cells]).encode()).hexdigest()


def _joined_streams(outputs: list[Any]) -> list[Any]:
    """Printed text arrives in pieces that depend on timing."""
    joined: list[Any] = []
    for output in outputs:
        if joined and "name" in output and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined
