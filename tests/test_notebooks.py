"""What nbval does not check: that each notebook was executed, is linked, and that nbval can fail."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from links import broken_links, links_of, markdown_of

from memgame.pipeline.jobs import JOBS

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(path for path in (ROOT / "notebooks").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_committed_executed_and_clean(path):
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "parameters" in code[0].metadata.tags
    outputs = [output for cell in code for output in cell.outputs]
    assert not [output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"]
    assert not re.search(r"site-packages|/home/|/tmp/|\"papermill\"", path.read_text(encoding="utf-8"))


def test_every_notebook_is_in_the_pipeline_and_the_index():
    assert {job.path for job in JOBS} == set(NOTEBOOKS)
    index = markdown_of(NOTEBOOKS[0])
    assert [job.notebook for job in JOBS if f"({job.notebook}.ipynb)" not in index] == ["00_index"]


def test_links_lead_to_files_and_headings():
    pages = [*NOTEBOOKS, ROOT / "README.md", ROOT / "figures/README.md", *(ROOT / "docs").glob("*.md")]
    assert sum(len(links_of(page)) for page in pages) > 50
    assert not broken_links(pages, within=ROOT)


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `top`\n[a](page.md#the-top) [b](#the-top) [c](page.md#foot) [d](gone.md) [e](..)")
    assert [link for _, link in broken_links([page], within=tmp_path)] == ["page.md#foot", "gone.md", ".."]


def test_a_wrong_number_in_the_core_fails_nbval(tmp_path):
    shutil.copytree(ROOT / "memgame", tmp_path / "memgame")
    shutil.copy(ROOT / "notebooks/02_perfect_memory.ipynb", tmp_path)
    source = tmp_path / "memgame/paper/exact_law.py"
    source.write_text(source.read_text().replace("return self._moments[0]", "return self._moments[0] + 0.01"))
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "02_perfect_memory.ipynb"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert "51.136" in result.stdout
    assert "mismatch 'text/markdown'" in result.stdout
