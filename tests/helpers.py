"""Statistical assertions, and random settings, shared by the tests."""

import importlib.util
import math
import os
import shutil
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest
from hypothesis import strategies as st

import memgame as mg
from memgame._engine import compiling

chances = st.one_of(st.sampled_from([0.0, 1.0]), st.floats(0, 1))
memories = st.builds(mg.Memory, chances, chances, chances, chances, st.sampled_from(mg.READINGS))


@contextmanager
def running(way):
    """Make all work go one way, "plain" or "compiled", whatever its size."""
    with mock.patch.object(compiling, "PLAIN_SECONDS", {"plain": math.inf, "compiled": -1}[way]):
        yield


def assert_mean(sample, expected, standard_errors=4):
    sample = np.asarray(sample, float)
    error = sample.std(ddof=1) / np.sqrt(len(sample))
    assert abs(sample.mean() - float(expected)) <= standard_errors * error + 1e-12


def needs(module, program=None):
    """Skip a test whose optional tools are missing. Under MEMGAME_TEST_ALL, as in CI, it runs and fails instead."""
    present = importlib.util.find_spec(module) and (program is None or shutil.which(program))
    return pytest.mark.skipif(
        not present and not os.environ.get("MEMGAME_TEST_ALL"), reason=f"needs {program or module}"
    )


def needs_built(path, command):
    """Like `needs`, for something that a command leaves in the checkout."""
    is_missing = not path.exists() and not os.environ.get("MEMGAME_TEST_ALL")
    return pytest.mark.skipif(is_missing, reason=f"needs {command}")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_notebook(path, *sources, parameters="games = 10\nout = None"):
    import nbformat

    first = nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]})
    notebook = nbformat.v4.new_notebook(cells=[first, *map(nbformat.v4.new_code_cell, sources)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
