"""`memgame figures` with a user's own notebook, parameter file, grid or player."""

import hashlib
import json
import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from helpers import contents, write_notebook

import memgame as mg
from memgame.cli import main
from memgame.pipeline.manifest import read_records
from memgame.report import PlayerMaker

ROOT = Path(__file__).parents[1]
SAVES_A_TABLE = """import pathlib
pathlib.Path(out, "data").mkdir()
pathlib.Path(out, "data", "cost.csv").write_text(f"cost\\n{size * games}\\n")"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments):
    return main(["figures", *arguments.split()])


def listed_parameters(arguments, capsys):
    assert run(f"{arguments} --list --json") == 0
    return [job["parameters"] for job in json.loads(capsys.readouterr().out)]


def in_the_manual(marker):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/your-own.md").read_text(encoding="utf-8"), re.DOTALL)
    return next(block for block in blocks if marker in block)


def test_the_manuals_player_gets_figures_7_and_12_at_two_deck_sizes():
    Path("mine.py").write_text(in_the_manual("def choose"))
    command = in_the_manual("--grid pairs").replace("8,18", "3,4").removeprefix("memgame figures")
    assert run(f"{command} -p games 40 -p step 50 --out results") == 0
    for pairs in (3, 4):
        for name in ("fig07_sizes_m3", "fig12_moves_m3"):
            picture = Path(f"results/pairs-{pairs}/figures/{name}.svg").read_text(encoding="utf-8")
            assert 'width="252pt"' in picture
            assert "no exact law" in picture
    joined = pd.read_csv("results/data/fig12_moves_m3.csv")
    assert joined.exact_chance.isna().all()
    assert set(zip(joined.pairs, joined.m3, strict=True)) == {(pairs, m3) for pairs in (3, 4) for m3 in (0, 0.5, 1)}
    half = joined.query("pairs == 4 and m3 == 0.5")
    played = mg.simulate(4, PlayerMaker("mine.py").make(mg.Memory(m3=0.5)), games=40, seed=1)
    assert list(half.moves.repeat(half.games)) == sorted(played.moves)


def test_a_player_without_a_memory_stands_beside_the_papers(capsys):
    Path("mine.py").write_text("class Left:\n    def choose(self, view, rng): return min(view.targets or view.unseen)")
    assert run("--only fig04 fig07 -p player mine.py -p pairs 4 -p games 20 --format png --out results") == 0
    assert "Left has no parameter called memory" in capsys.readouterr().err
    lengths = pd.read_csv("results/data/lengths_m3.csv", index_col="setting")
    assert list(lengths["exact mean"].isna().items()) == [("Left", True), ("the paper's, perfect", False)]
    assert set(pd.read_csv("results/data/fig04_perfect_memory.csv").player) == {"Left"}


def test_a_players_mistake_is_traced_to_its_line(capsys):
    Path("mine.py").write_text("class Wrong:\n    def choose(self, view, rng):\n        return view.unsen[0]")
    assert run("--only fig07 -p player mine.py") == 1
    assert re.search(r"AttributeError.*unsen.*\(mine.py, line 3\)", capsys.readouterr().err)


def test_two_memories_make_a_heat_map_beside_the_exact_one():
    assert run("--only fig07 -p vary m2,m3 -p step 40 -p pairs 4 -p games 400 --format png --out results") == 0
    assert Path("results/figures/heat_map_m2_m3.png").exists()
    cells = pd.read_csv("results/data/heat_map_m2_m3.csv")
    levels = (0, 0.4, 0.8, 1)
    assert list(zip(cells.m2, cells.m3, strict=True)) == [(m2, m3) for m2 in levels for m3 in levels]
    exact = [mg.exact(4, mg.Memory(m2=cell.m2, m3=cell.m3)).mean for cell in cells.itertuples()]
    assert list(cells.exact) == pytest.approx(exact)
    assert ((cells.simulated - cells.exact).abs() < 4 * cells.standard_error).all()


def test_a_path_runs_that_file_with_its_own_parameters_in_its_own_folder():
    path = Path("mine/03_imperfect_memory.ipynb")
    write_notebook(path, "from prices import size", SAVES_A_TABLE, parameters="games = 7\nout = None")
    Path("mine/prices.py").write_text("size = 3")
    assert run(f"--only {path}") == 0
    folder = Path("runs/03_imperfect_memory")
    assert (folder / "data/cost.csv").read_text() == "cost\n21\n"
    (record,) = read_records(folder).values()
    assert record["parameters"] == {"games": 7}
    assert record["inputs"] == {"notebook": hashlib.sha256(path.read_bytes()).hexdigest()}


def test_the_manuals_notebook_saves_in_the_style_and_formats_asked_for():
    write_notebook(Path("mine.ipynb"), in_the_manual("Outputs("), parameters=in_the_manual("out = None"))
    Path("matplotlibrc").write_text("axes.facecolor: red")
    assert run("--only mine.ipynb -p games 20 --format svg tex --style column greyscale --out results") == 0
    saved = {"figures/mean_by_capacity.svg", "data/mean_by_capacity.csv", "data/mean_by_capacity.tex"}
    assert set(read_records(Path("results"))["mine"]["files"]) == saved
    picture = Path("results/figures/mean_by_capacity.svg").read_text(encoding="utf-8")
    assert 'width="252pt"' in picture
    colours = set(re.findall(r"(?:fill|stroke): #(..)(..)(..)", picture))
    assert {len(set(colour)) for colour in colours} == {1}


def test_an_edited_copy_is_not_passed_over_in_silence(capsys):
    notebook = nbformat.read(ROOT / "notebooks/00_index.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("mine = 1"))
    nbformat.write(notebook, "00_index.ipynb")
    assert run("--only index") == 0
    assert "To run yours: --only 00_index.ipynb" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_parameter_file_is_read_and_p_wins(encoding, capsys):
    Path("p.yaml").write_text("# Mine\r\ngames: 1e4\r\ndecks: [4, 8]\r\nseed: 5\r\n", encoding=encoding)
    (parameters,) = listed_parameters("--only fig04 -f p.yaml -p seed 6", capsys)
    assert [parameters[name] for name in ("games", "decks", "seed")] == [10_000, [8, 4], 6]


@pytest.mark.parametrize(
    ("default", "typed", "value"),
    [
        ("1", "1e3", 1000),
        ("0.5", "1", 1),
        ("10**6", "20", 20),
        ("'a'", "007", "007"),
        ("None", "2024_01", "2024_01"),
        ("None", "0.25", 0.25),
        ("[1, 2]", "3,4", [3, 4]),
        ("False", "true", True),
    ],
)
def test_a_value_takes_the_kind_of_the_notebooks_default(default, typed, value, capsys):
    write_notebook(Path("mine.ipynb"), parameters=f"x = {default}")
    assert listed_parameters(f"--only mine.ipynb -p x {typed}", capsys) == [{"x": value}]


def test_a_grid_does_only_what_is_missing_and_joins_its_tables(capsys):
    notes_the_run = "print(size, games, file=open('log.txt', 'a'), flush=True)"
    fails_at_first = "import os; assert (size, games) != (3, 10) or os.path.exists('mended')"
    parameters = "size = 1\ngames = 1\nout = None"
    write_notebook(Path("mine.ipynb"), fails_at_first, notes_the_run, SAVES_A_TABLE, parameters=parameters)
    command = "--only mine.ipynb --grid size 2,3 --grid games 1,10 --out grid --workers 1"
    assert run(command) == 1
    assert "for games-10_size-3" in capsys.readouterr().err
    Path("mended").touch()
    Path("grid/games-1_size-2/data/cost.csv").unlink()
    assert run(command) == 0
    assert Path("log.txt").read_text().splitlines() == ["2 1", "2 10", "3 1", "2 1", "3 10"]
    assert Path("grid/data/cost.csv").read_text() == "size,games,cost\n2,1,2\n2,10,20\n3,1,3\n3,10,30\n"

    before = contents(Path())
    assert run(command) == 0
    assert contents(Path()) == before

    write_notebook(Path("mine.ipynb"), SAVES_A_TABLE.replace("*", "+"), parameters=parameters)
    Path("grid/data/cost.csv").write_text("my notes")
    before = contents(Path())
    assert run(command) == 2
    assert contents(Path()) == before

    Path("grid/data/cost.csv").unlink()
    assert run(command.replace("2,3", "2")) == 0
    messages = capsys.readouterr().err
    assert "not in its joined tables: games-10_size-3, games-1_size-3." in messages
    assert "that mine had made with another version of the notebook." in messages
    assert Path("grid/data/cost.csv").read_text() == "size,games,cost\n2,1,3\n2,10,12\n"


def test_a_grid_joins_tables_that_are_named_after_its_values():
    saves = "import os; os.mkdir(f'{out}/data'); print('n', len(vary), sep='\\n', file=open(path, 'w'), flush=True)"
    names = "path = f\"{out}/data/lengths_{vary.replace(',', '_')}.csv\""
    write_notebook(Path("mine.ipynb"), names, saves, parameters="vary = 'm3'\nout = None")
    assert run("--only mine.ipynb --grid vary m1,all --format tex --out grid") == 0
    assert r"all & $3$ \\" in Path("grid/data/lengths.tex").read_text()
    assert Path("grid/data/lengths.csv").read_text() == "vary,n\nm1,2\nall,3\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--only mine/03_imperfect_memory.ipynb", "there is no notebook mine/03_imperfect_memory.ipynb"),
        ("--only bad.ipynb", "bad.ipynb is not a Jupyter notebook"),
        ("-f absent.yaml", "there is no file absent.yaml"),
        ("-f bad.ipynb", "a line to a parameter"),
        ("-f twice.yaml", "games is given twice in twice.yaml"),
        ("-f broken.yaml", "broken.yaml, line 2"),
        ("--grid pairs 8,,18", "a value is missing"),
        ("--grid pairs 8,8.0", "pairs=8 twice"),
        ("--grid pairs 8,500", "pairs must be at most 128"),
        ("--grid pairs 8,18 -p pairs 4", "pairs is given twice"),
        ("--grid paris 8,18", "did you mean pairs?"),
        (f"--grid seed {','.join(map(str, range(501)))} --grid pairs 4,8", "combinations must be at most 1,000"),
        ("-p step 0.05", "for 5%, write 5"),
        ("-p vary m1,m1", "two of them"),
        ("-p player absent.py", "there is no file"),
        ("-p player capacity", "capacity:7"),
        ("--format jpg", "'png', 'pdf', 'svg'"),
        ("--style screen column", "choose one"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_gets_one_line_and_writes_nothing(arguments, cause, capsys):
    Path("bad.ipynb").write_text("games=5")
    Path("twice.yaml").write_text("games: 5\ngames: 6")
    Path("broken.yaml").write_text("games: 5\n\tseed: 6")
    before = contents(Path())
    assert run(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert contents(Path()) == before
