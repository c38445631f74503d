"""What `Outputs` saves: each format, the same bytes every time, and tables that LaTeX can read."""

import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from legibility import restored_style  # noqa: F401
from PIL import Image

from memgame._latex import latex_table
from memgame.report import Outputs, use_style

pytestmark = pytest.mark.usefixtures("restored_style")

TABLE = pd.DataFrame({"pairs": [2, 4], "moves": [8 / 3, 5.924]})
CAPTION = "Moves & <pairs>, by Végh."
PROGRAM = """
import matplotlib.pyplot as plt
from memgame.report import Outputs, use_style

for style in ("screen", "column,greyscale"):
    use_style(style)
    plt.figure()
    plt.plot([1, 2, 4], "o-", label="a line")
    plt.bar([0, 1], [1, 2], color=["C1", "C2"])
    plt.legend()
    Outputs("out", "png,pdf,svg").figure(style, "A curve.")
"""
MATPLOTLIBRC = """
axes.facecolor: black
font.size: 20
lines.linewidth: 5
savefig.bbox: tight
savefig.transparent: True
svg.fonttype: none
"""


def save(folder=None, formats=None):
    plt.plot(TABLE.pairs, TABLE.moves)
    Outputs(folder, formats).figure("curve", CAPTION, TABLE)


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("formats", "pictures", "tables"),
    [(None, "png pdf", "csv"), ("svg", "svg", "csv"), ("tex", "png pdf", "csv tex"), ("PDF, tex", "pdf", "csv tex")],
)
def test_only_the_formats_asked_for_are_saved(tmp_path, formats, pictures, tables):
    save(tmp_path, formats)
    expected = [f"figures/curve.{end}" for end in pictures.split()] + [f"data/curve.{end}" for end in tables.split()]
    assert set(files_in(tmp_path)) == set(expected)


def test_the_environment_gives_the_folder_the_formats_and_the_style(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMGAME_OUT", str(tmp_path))
    monkeypatch.setenv("MEMGAME_FORMAT", "png")
    monkeypatch.setenv("MEMGAME_STYLE", "column")
    save()
    assert set(files_in(tmp_path)) == {"figures/curve.png", "data/curve.csv", ".captions/curve.txt"}
    with Image.open(tmp_path / "figures/curve.png") as picture:
        assert picture.width == 3.5 * 300
        assert picture.info["Description"] == CAPTION


def test_a_column_is_three_and_a_half_inches_in_svg_and_pdf(tmp_path):
    use_style("column")
    plt.rcParams["savefig.bbox"] = "tight"
    plt.figure(figsize=(9, 4))
    save(tmp_path, "svg,pdf")
    assert ElementTree.parse(tmp_path / "figures/curve.svg").getroot().get("width") == "252pt"
    assert b"/MediaBox [ 0 0 252 " in (tmp_path / "figures/curve.pdf").read_bytes()


def test_another_run_gives_the_same_bytes_whatever_its_matplotlibrc(tmp_path):
    def run(name, options):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "matplotlibrc").write_text(options)
        environment = os.environ | {"MPLBACKEND": "agg"}
        is_read = f"assert (plt.rcParamsOrig['axes.facecolor'] == 'black') == {bool(options)}"
        subprocess.run([sys.executable, "-c", PROGRAM + is_read], cwd=folder, env=environment, check=True)
        return files_in(folder / "out" / "figures")

    plain, users = run("plain", ""), run("users", MATPLOTLIBRC)
    assert len(plain) == 6
    assert [name for name in plain if plain[name] != users[name]] == []


def test_bad_requests_are_refused_and_save_nothing(tmp_path):
    with pytest.raises(ValueError, match="format"):
        Outputs(tmp_path, "jpg")
    with pytest.raises(ValueError, match="two widths"):
        use_style("screen,column")
    with pytest.raises(ValueError, match="no figure"):
        Outputs(tmp_path).figure("curve", CAPTION)
    with pytest.raises(ValueError, match="plain file name"):
        Outputs(tmp_path / "inner").table("../table", TABLE)
    assert not files_in(tmp_path)


def test_a_table_in_latex_has_its_named_index_and_aligned_decimals(tmp_path):
    Outputs(tmp_path, "tex").table("means", TABLE.set_index("pairs"))
    assert (tmp_path / "data/means.tex").read_text().splitlines() == [
        r"% Needs \usepackage{booktabs}",
        r"\begin{tabular}{rr}",
        r"\toprule",
        r"pairs & moves \\",
        r"\midrule",
        r"$2$ & $2.667$ \\",
        r"$4$ & $5.924$ \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.parametrize(
    ("typed", "escaped"),
    [
        ("50% & $5 #1 a_b", r"50\% \& \$5 \#1 a\_b"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("~^<>", r"\textasciitilde{}\textasciicircum{}\textless{}\textgreater{}"),
        ("[1] a\n\nb", "{[}1] a b"),
        ("2n − 1 ≤ π", r"2n $-$ 1 $\leq$ $\pi$"),
        ("a---b", "a-{}-{}-b"),
    ],
)
def test_latex_shows_text_as_typed_in_cells_and_headings(typed, escaped):
    assert latex_table(pd.DataFrame({typed: [typed]})).splitlines().count(escaped + r" \\") == 2


def test_latex_shows_missing_tiny_and_infinite_numbers():
    lines = latex_table(pd.DataFrame({"p": [0.25, np.nan, 3e-9, -np.inf]})).splitlines()
    assert lines[5:9] == [r"$0.25$ \\", r" \\", r"$3.0 \times 10^{-9}$ \\", r"$-\infty$ \\"]


@pytest.mark.parametrize(
    ("rows", "words", "environment"), [(40, 1, "tabular"), (41, 1, "longtable"), (9, 30, "longtable")]
)
def test_a_long_table_may_run_over_pages(rows, words, environment):
    text = latex_table(pd.DataFrame({"verdict": ["holds " * words] * rows}))
    assert re.findall(r"\\(?:begin|end)\{(\w+)\}", text) == [environment] * 2
    assert ("longtable" in text.splitlines()[0]) == (environment == "longtable")


def test_latex_folds_a_long_heading_over_numbers():
    table = pd.DataFrame({"simulated median": [1], "name of the player": ["Ann"]})
    assert r"\shortstack[r]{simulated\\median} & name of the player" in latex_table(table)
