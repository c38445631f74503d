"""Check what an installed memgame wrote. `tools/check_package.sh` runs this, with tests/ on the path.

usage: python tools/check_outputs.py FIGURES_FOLDER STUDENTS_EDITION TEACHERS_EDITION
"""

import json
import sys
from pathlib import Path

import nbformat
import pandas as pd
from jupyter_client.kernelspec import KernelSpecManager
from links import broken_links
from nbclient import NotebookClient

from memgame.pipeline.jobs import JOBS
from memgame.pipeline.manifest import read_records
from memgame.pipeline.planning import select

ROOT = Path(__file__).parents[1]


def check_tables(folder):
    """The libraries are not the pinned ones, so the last digits may differ."""
    records = read_records(ROOT)
    names = sorted(path for job in select(["paper"]) for path in records[job.name]["files"] if path.endswith(".csv"))
    assert names == sorted(path.relative_to(folder).as_posix() for path in folder.glob("data/*.csv"))
    for name in names:
        pd.testing.assert_frame_equal(
            pd.read_csv(folder / name), pd.read_csv(ROOT / name), rtol=1e-6, atol=1e-12, check_dtype=False, obj=name
        )
    print(f"{len(names)} tables have the committed values.")


def check_gallery(folder):
    page = folder / "figures" / "README.md"
    text = page.read_text(encoding="utf-8")
    assert text.count("[notebook](") == text.count("![")
    assert not broken_links([page], within=folder)
    print("Each figure in the gallery links to its notebook.")


def check_edition(folder):
    notebooks = {folder / f"{job.notebook}.ipynb" for job in JOBS}
    for path in notebooks:
        nbformat.validate(json.loads(path.read_text(encoding="utf-8")))
    broken = broken_links([*notebooks, *folder.glob("docs/*.md")], within=folder)
    assert not broken, broken
    print(f"The {len(notebooks)} notebooks in {folder} are valid, and their links lead somewhere.")


def run_papers_notebooks(folder):
    for name in sorted({job.notebook for job in select(["paper"])}):
        notebook = nbformat.read(folder / f"{name}.ipynb", 4)
        client = NotebookClient(notebook, resources={"metadata": {"path": folder}})
        client.km = client.create_kernel_manager()
        # With no folders to search, "python3" is this interpreter, whatever kernels the user has registered.
        client.km.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        client.execute()
        print(f"{folder / name}.ipynb runs.")


if __name__ == "__main__":
    figures, student, teacher = map(Path, sys.argv[1:])
    check_tables(figures)
    check_gallery(figures)
    check_edition(student)
    check_edition(teacher)
    run_papers_notebooks(student)
