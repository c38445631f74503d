"""The research notebooks hide only drawing, use the glossary's words, cite their sources and lead on to each other."""

import ast
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest
from links import links_of, markdown_of

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))[1:]  # The first is the index.
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

SOLVERS = {"exact", "exact_means", "simulate", "sweep", "solitaire", "duel", "variant", "versus", "fit", "tournament"}
OTHER_NAMES = r"(?i)\b(?:polic(?:y|ies)|(?:hidden|new|known|unknown) cards?|win rates?)\b"
VERDICTS = r"(?i)\b(?:piles? up|gathers?|rises?|falls?|grows?|shrinks?|beats?|better|worse|longer|shorter|only)\b"


def hidden_code(path, tag):
    cells = nbformat.read(path, 4).cells
    return [ast.parse(cell.source) for cell in cells if tag in cell.metadata.get("tags", [])]


def functions_called(code):
    calls = [node for node in ast.walk(code) if isinstance(node, ast.Call)]
    return {ast.unparse(call.func).rpartition(".")[2] for call in calls}


@each_notebook
def test_folded_cells_only_draw(path):
    for code in hidden_code(path, "hide-input"):
        assert not [node for node in ast.walk(code) if isinstance(node, ast.Assert)]
        assert not functions_called(code) & SOLVERS


@each_notebook
def test_a_removed_cell_is_one_computed_sentence(path):
    for code in hidden_code(path, "remove-input"):
        assert [ast.unparse(statement).partition("(")[0] for statement in code.body] == ["say"]
        assert not functions_called(code) & SOLVERS


@each_notebook
def test_a_computed_sentence_has_no_fixed_verdict_that_other_parameters_could_undo(path):
    for code in hidden_code(path, "remove-input"):
        (sentence,) = code.body[0].value.args
        fixed_words = [part.value for part in sentence.values if isinstance(part, ast.Constant)]
        assert not re.findall(VERDICTS, " ".join(" ".join(fixed_words).split()))


@each_notebook
def test_a_notebook_opens_with_a_question_and_links_the_glossary(path):
    opening = nbformat.read(path, 4).cells[0].source
    assert re.match(r"# .+\n\n\*\*[^*]+\?\*\*", opening)
    assert "../docs/glossary.md" in links_of(path)


@each_notebook
def test_a_thing_has_the_name_that_the_glossary_gives_it(path):
    unquoted = re.sub(r'"[^"\n]*"', "", markdown_of(path))
    assert not re.findall(OTHER_NAMES, " ".join(unquoted.split()))


@each_notebook
def test_no_table_is_unstacked_unsorted(path):
    """pandas 2.2, which the package allows, then puts values under the wrong labels."""
    assert not re.findall(r"unstack\([^)]*sort=False", path.read_text(encoding="utf-8"))


def test_each_notebook_ends_with_a_link_to_the_next():
    for path, following in pairwise(NOTEBOOKS):
        last_line = nbformat.read(path, 4).cells[-1].source.rpartition("Next: ")[2]
        assert f"({following.name})" in last_line, path.name


def test_each_work_in_the_bibliography_is_cited_by_a_notebook_that_its_entry_links():
    works = markdown_of(ROOT / "docs/bibliography.md").partition("## Methods")[0]
    entries = re.split(r"\n\n(?=\*\*)", works)[1:]
    assert len(entries) > 15
    for entry in entries:
        name = re.match(r'\*\*"?(?:The )?(\w+)', entry)[1]
        linked = [ROOT / "notebooks" / file for file in re.findall(r"\.\./notebooks/(\w+\.ipynb)", entry)]
        citing = [path for path in linked if "../docs/bibliography.md" in links_of(path) and name in markdown_of(path)]
        assert citing, name
