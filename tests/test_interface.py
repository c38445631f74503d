"""A program written against a release keeps working."""

import ast
import importlib

import interface
import pytest

from memgame.pipeline.jobs import JOBS

RECORDS = sorted(interface.RECORDS.glob("*.json"))


def accepts_every_call(new, old):
    """Whether `new` has the parameters of `old` in their places, and beyond them only optional ones."""
    star = old.index("*") if "*" in old else len(old)
    in_place = new[:star] == old[:star]
    added = [parameter for parameter in new if parameter not in old]
    optional = all("=" in parameter or parameter.startswith("*") for parameter in added)
    return in_place and optional and set(old) - {"*"} <= set(new)


def keeps(now, promised):
    if isinstance(now, list) and isinstance(promised, list):
        return accepts_every_call(now, promised)
    return now == promised


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_every_recorded_name_signature_flag_and_parameter_is_kept(path):
    now, promises = interface.describe(), interface.recorded(path)
    assert {name: now.get(name) for name, promised in promises.items() if not keeps(now.get(name), promised)} == {}


def test_nothing_becomes_public_by_accident():
    records = [interface.recorded(path) for path in RECORDS]
    new = [name for name, value in interface.describe().items() if all(each.get(name) != value for each in records)]
    assert not new, "If these are meant to be kept for ever, run python tests/interface.py"


@pytest.mark.parametrize(
    ("new", "compatible"),
    [
        (["a", "b=1", "d=3", "*", "c=2", "e=4"], True),
        (["a", "b=1", "c=2"], True),
        (["a", "b=2", "*", "c=2"], False),
        (["x", "b=1", "*", "c=2"], False),
        (["a", "*", "b=1", "c=2"], False),
        (["a", "d=3", "b=1", "*", "c=2"], False),
        (["a", "b=1", "*", "c=2", "e"], False),
        (["a", "b=1"], False),
    ],
)
def test_which_changes_of_a_signature_count_as_a_break(new, compatible):
    assert accepts_every_call(new, ["a", "b=1", "*", "c=2"]) == compatible


def test_the_notebooks_import_only_public_names():
    cells = ["".join(cell["source"]) for job in JOBS for cell in job.file.cells if cell["cell_type"] == "code"]
    imports = [node for cell in cells for node in ast.walk(ast.parse(cell)) if isinstance(node, ast.ImportFrom)]
    ours = {(node.module, alias.name) for node in imports for alias in node.names if node.module.startswith("memgame")}
    assert len(ours) > 50
    modules = {module.__name__ for module in interface.public_modules()}
    for module, name in ours:
        assert name in importlib.import_module(module).__all__ or f"{module}.{name}" in modules
