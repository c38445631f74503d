import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import nbformat
import pytest
from helpers import needs
from nbclient import NotebookClient

from memgame.cli import main
from memgame.pipeline.jobs import LESSONS, shipped_folder


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    assert main(["notebooks", str(folder)]) == 0
    return folder


def source_of(lesson):
    return nbformat.read(shipped_folder("notebooks") / "course" / f"{lesson}.ipynb", 4)


def printed(cells):
    return [output.get("text", "") for cell in cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_has_exercises_whose_solutions_pass_their_checks(lesson):
    cells = source_of(lesson).cells
    checks = [cell for cell in cells if "check" in cell.metadata.get("tags", [])]
    assert sum("solution" in cell.metadata.get("tags", []) for cell in cells) >= 4
    assert [text[0] for text in printed(checks)] == ["✓"] * max(len(checks), 3)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_students_lesson_has_no_solutions_and_runs_to_the_end(student, lesson):
    notebook = nbformat.read(student / "course" / f"{lesson}.ipynb", 4)
    for cell, original in zip(notebook.cells, source_of(lesson).cells, strict=True):
        if original.metadata.get("nbgrader", {}).get("solution"):
            assert re.search("Your (code|answer) here", cell.source)
            assert "SOLUTION" not in cell.source
            assert not cell.get("outputs")
    NotebookClient(notebook, resources={"metadata": {"path": student / "course"}}).execute()
    assert {
        text[0] for text in printed(cell for cell in notebook.cells if "check" in cell.metadata.get("tags", []))
    } == {"…"}


def test_links_in_an_edition_lead_to_files(student):
    pages = [*student.rglob("*.ipynb"), *student.rglob("*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\(([\w./-]+\.\w+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 50
    assert not [(page.name, link) for page, link in links if not (page.parent / link).exists()]


def test_an_edited_file_is_never_replaced(tmp_path, capsys):
    (tmp_path / "00_index.ipynb").write_text("mine already")
    main(["notebooks", str(tmp_path)])
    first, second = (tmp_path / "course" / f"{lesson}.ipynb" for lesson in LESSONS[:2])
    first.write_text("my work")
    capsys.readouterr()
    assert main(["notebooks", str(tmp_path), "--teacher", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["kept"] == [f"course/{first.name}", "00_index.ipynb"]
    assert (first.read_text(), (tmp_path / "00_index.ipynb").read_text()) == ("my work", "mine already")
    assert "BEGIN SOLUTION" in second.read_text(encoding="utf-8")


@needs("nbgrader")
def test_nbgrader_grades_a_lesson(student, tmp_path):
    lesson = LESSONS[0]
    source, name = source_of(lesson), f"{lesson}.ipynb"
    for folder in ("source/one", "submitted/complete/one", "submitted/blank/one"):
        (tmp_path / folder).mkdir(parents=True)
    nbformat.write(source, tmp_path / "source/one" / name)
    nbformat.write(source, tmp_path / "submitted/complete/one" / name)
    shutil.copy(student / "course" / name, tmp_path / "submitted/blank/one")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # nbgrader runs alembic by name.
    for command in ("generate_assignment", "autograde"):
        subprocess.run(
            [sys.executable, "-m", "nbgrader", command, "one"],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            check=True,
            capture_output=True,
        )
    query = """SELECT student_id, SUM(auto_score) FROM grade JOIN submitted_notebook AS n ON n.id = grade.notebook_id
        JOIN submitted_assignment AS a ON a.id = n.assignment_id GROUP BY student_id"""
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as book:
        marks = dict(book.execute(query))
    assert marks == {"complete": sum("check" in cell.metadata.get("tags", []) for cell in source.cells), "blank": 0}
