"""The committed figures are not empty, and the checks on figures catch each kind of fault."""

import base64
import io
import os
import subprocess
import sys
from pathlib import Path

import figure_checks
import matplotlib
import nbformat
import numpy as np
import pytest
from figure_checks import change_between, figure_faults, has_empty_axes, looks_empty, pixels_of
from matplotlib.figure import Figure
from nbclient import NotebookClient

from memgame.report.style import _STYLE

ROOT = Path(__file__).parents[1]
X = np.linspace(0, 1, 30)
CURVES = [X**power for power in (1, 1.5, 2, 3)]


@pytest.fixture(autouse=True)
def our_style():
    with matplotlib.rc_context(_STYLE):
        yield


def plotted(curves, colours="bgrm", legend=True):
    """A figure whose second panel has these curves. Its limits are fixed, so that only the curves can differ."""
    figure = Figure()
    first, second = figure.subplots(1, 2)
    first.plot(X)
    for curve, colour in zip(curves, colours, strict=False):
        second.plot(X, curve, color=colour, linewidth=1, label="a curve")
    second.set(xlim=(0, 1), ylim=(0, 1), xlabel="moves", title="A title")
    if legend:
        second.legend(loc="upper left")
    return figure


def png_of(figure):
    contents = io.BytesIO()
    figure.savefig(contents, format="png")
    return contents.getvalue()


def drawn(figure):
    return pixels_of(png_of(figure))


def output_of(figure):
    return {"data": {"image/png": base64.b64encode(png_of(figure))}, "metadata": {}}


@pytest.mark.parametrize("path", sorted((ROOT / "figures").glob("*.png")), ids=lambda path: path.stem)
def test_a_committed_figure_is_not_empty(path):
    assert not looks_empty(pixels_of(path.read_bytes()))


@pytest.mark.parametrize("dots_per_inch", [90, 150])
def test_blank_paper_and_an_empty_panel_look_empty(dots_per_inch):
    matplotlib.rcParams["figure.dpi"] = dots_per_inch
    assert looks_empty(drawn(Figure()))
    assert looks_empty(drawn(plotted([], legend=False)))
    assert not looks_empty(drawn(plotted(CURVES[:1], legend=False)))


def test_axes_are_empty_whatever_their_legend_says():
    assert has_empty_axes(Figure())
    assert has_empty_axes(plotted([np.full_like(X, np.nan)]))
    assert has_empty_axes(plotted([X + 5]))
    assert not has_empty_axes(plotted(CURVES))
    dots = Figure()
    dots.subplots().scatter([], [])
    assert has_empty_axes(dots)


CHANGES = {
    "missing": lambda: plotted(CURVES[:-1], legend=False),
    "shifted by a hundredth": lambda: plotted([*CURVES[:-1], CURVES[-1] + 0.01], legend=False),
    "one point moved": lambda: plotted([*CURVES[:-1], np.where(X[10] == X, 0.06, CURVES[-1])], legend=False),
    "colours swapped": lambda: plotted(CURVES, colours="bgmr", legend=False),
    "legend added": lambda: plotted(CURVES),
    "another size": lambda: Figure(figsize=(3, 3)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_figure_is_noticed(change):
    assert change_between(drawn(CHANGES[change]()), drawn(plotted(CURVES, legend=False)))


def test_rounding_is_not_a_change():
    committed = drawn(plotted(CURVES))
    noise = np.random.default_rng(1).normal(scale=1e-9, size=np.shape(CURVES))
    assert not change_between(drawn(plotted(CURVES + noise)), committed)
    assert not change_between(committed[1:, 1:], committed)  # Everything has snapped to the next pixel.


def test_another_matplotlib_checks_only_for_emptiness_and_says_so(monkeypatch):
    committed, changed, empty = (output_of(plotted(curves, legend=False)) for curves in (CURVES, CURVES[:1], []))
    monkeypatch.setattr(figure_checks, "reason_not_to_compare", figure_checks.reason_not_to_compare.__wrapped__)
    monkeypatch.setattr(matplotlib, "__version__", "3.10.0")
    assert "emptiness only, because matplotlib 3.10.0" in figure_checks.pytest_report_header()
    assert not list(figure_faults([changed], [committed]))
    assert "empty" in next(figure_faults([empty], [committed]))
    assert "drew 0 figures" in next(figure_faults([], [committed]))


def test_nbval_fails_the_cells_whose_figures_are_empty_or_changed(tmp_path):
    sources = [
        "import matplotlib.pyplot as plt\nplt.plot([1, 2, 4])\nplt.show()",
        "plt.plot([1, 2, 4])\nplt.show()",
        "plt.plot([float('nan')], label='a curve')\nplt.legend()\nplt.show()",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    environment.pop("MPLBACKEND", None)
    NotebookClient(notebook).execute(env=environment)
    notebook.cells[1].source = sources[1].replace("2", "2.1")
    nbformat.write(notebook, tmp_path / "toy.ipynb")
    command = [sys.executable, "-m", "pytest", "-p", "figure_checks", "--nbval", "--nbval-current-env", "toy.ipynb"]
    report = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert "Cell 0: " not in report
    assert ("Cell 1: Figure 1 of the cell has changed" in report) == (not figure_checks.reason_not_to_compare())
    assert "Cell 2: Figure 1 of the cell is empty" in report


def test_the_plugin_is_on(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("figure_checks")
