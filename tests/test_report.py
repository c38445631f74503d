"""What the notebooks use to show their results needs nothing that a browser lacks."""

import subprocess
import sys

import pandas as pd
import pytest

from memgame.report import listed, prose, show_table

IN_A_BROWSER = """
import importlib, pkgutil, sys, threading

def refuse(thread):
    raise RuntimeError("can't start new thread")

threading.Thread.start = refuse
sys.modules.update(dict.fromkeys(["nbformat", "papermill", "psutil", "numba", "seaborn"]))

import pandas as pd
from memgame import course, report

for package in (course, report):
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
report.use_style()
report.show_table(pd.DataFrame({"games": report.checked(games="1e3")}))
course.check("4.1", lambda pairs: 1)
course.check("4.4", lambda pairs: 1)
"""


def test_report_and_course_work_without_what_a_browser_lacks():
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", IN_A_BROWSER], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    assert "| 1000 " in result.stdout
    assert result.stdout.count("not yet") == 2


def test_a_table_shows_its_cells_as_typed(monkeypatch):
    shown = []
    monkeypatch.setattr(prose, "say", shown.append)
    show_table(pd.DataFrame({"claim": ["a|b\n c", "007"], "p": [1 / 3, 2.0]}))
    assert shown[0].splitlines() == [
        "| claim      | p      |",
        "|:-----------|:-------|",
        "| a&#124;b c | 0.3333 |",
        "| 007        | 2      |",
    ]


@pytest.mark.parametrize(("items", "sentence"), [("", "none"), ("a", "a"), ("ab", "a and b"), ("abc", "a, b and c")])
def test_items_are_listed_as_in_a_sentence(items, sentence):
    assert listed(iter(items)) == sentence
