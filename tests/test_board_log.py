"""The board's log survives failed writes, other boards, crashes and spreadsheets."""

import contextlib
import csv
import io
import os
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

import memgame as mg
from memgame.board import Board, Sitting, log_file

FIXTURES = Path(__file__).parent / "fixtures"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a limit on file sizes, or a lock")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "log.csv"


def begun(path, flips=2, player="José"):
    sitting = Sitting(faces=["é", 'a,"b"', "ü", "ñ"], log=path, player=player, seed=1)
    for position in range(flips):
        sitting.flip(position)
    return sitting


def contents(path):
    return path.read_bytes() if path.exists() else b""


FULL_DISK = """
import resource, sys
from pathlib import Path
from memgame.board import Sitting

path = Path(sys.argv[1])
sitting = Sitting(log=path, player="José", seed=1)
_, unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
for position in range(3):
    before = path.read_bytes() if position else b""
    for room in range(1000):
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + room, unlimited))
        try:
            sitting.flip(position)
            break
        except OSError:
            assert path.read_bytes() == before and len(sitting.table.flips) == position
    print(room, path.stat().st_size - len(before))
"""


@posix_only
def test_a_disk_that_fills_at_any_byte_of_the_header_or_a_row_leaves_the_log_as_it_was(path):
    printed = subprocess.check_output([sys.executable, "-c", FULL_DISK, path], text=True)
    failures, lengths = zip(*map(str.split, printed.splitlines()), strict=True)
    assert failures == lengths
    assert list(mg.read_log(path).position) == [0, 1, 2]


@pytest.mark.parametrize("flips", [0, 2])
@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_a_row_that_may_not_have_reached_the_disk_is_taken_back(path, monkeypatch, flips, failure):
    def fail(_):
        raise failure

    sitting = begun(path, flips)
    before = contents(path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(failure):
            sitting.flip(flips)
    assert (contents(path), len(sitting.log)) == (before, flips)
    sitting.flip(flips)
    assert list(mg.read_log(path).position) == list(range(flips + 1))


def test_short_writes_are_carried_on(path, monkeypatch):
    class Slow(io.FileIO):
        def write(self, data):
            return super().write(data[:7])

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", lambda file, mode, **_: Slow(file, mode))
        begun(path)
    assert list(mg.read_log(path).position) == [0, 1]


@posix_only
def test_a_board_that_takes_back_its_row_leaves_that_of_another(path, monkeypatch):
    failing, other = begun(path, 0, "Ann"), begun(path, 0, "Bo")
    thread = threading.Thread(target=other.flip, args=[5])

    def fail_while_the_other_flips(_):
        monkeypatch.undo()
        thread.start()
        thread.join(0.2)
        raise OSError

    monkeypatch.setattr(os, "fsync", fail_while_the_other_flips)
    with contextlib.suppress(OSError):
        failing.flip(0)
    thread.join()
    assert mg.read_log(path)[["player", "position"]].to_numpy().tolist() == [["Bo", 5]]


@pytest.mark.parametrize("zeros", [b"", b"\0" * 40], ids=["cut", "filled with zeros"])
def test_a_log_cut_at_any_byte_keeps_its_whole_rows_and_the_rest_is_set_aside(path, monkeypatch, zeros):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    row = log_file.Row(*begun(path, 3).log.iloc[0])
    whole, aside = path.read_bytes(), path.with_name("log.csv.torn")
    lines = whole.splitlines(keepends=True)
    for size in range(len(whole)):
        path.write_bytes(whole[:size] + zeros)
        aside.unlink(missing_ok=True)
        log_file.append(log_file.checked_log(path), row)
        kept = [line for line in lines if line.rstrip() in whole[:size]] or lines[:1]
        assert path.read_bytes() == b"".join([*kept, lines[1]])
        assert whole[len(b"".join(kept)) : size] in contents(aside)


RESAVED = {
    "another encoding": lambda text: text.encode("cp1252"),
    "another encoding than": lambda text: text.rstrip().encode("mac-roman"),
    "UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "as UTF-16": lambda text: text.encode("utf-16-be"),
    "semicolons": lambda text: text.replace(",", ";").encode("utf-8-sig"),
    "tabs": lambda text: text.replace(",", "\t").encode(),
}


@pytest.mark.parametrize("cause", RESAVED)
def test_a_log_that_a_spreadsheet_has_changed_is_refused_until_it_is_saved_again(path, cause):
    board = Board(faces=["é", "ü", "ñ"], log=path, player="José", seed=1)
    board.sitting.flip(0)
    text = path.read_bytes().decode("utf-8-sig")
    path.write_bytes(RESAVED[cause](text))

    with pytest.raises(ValueError, match=f"{cause}.*Save it again as CSV UTF-8"):
        Board(log=path)
    board._receive(None, {"kind": "flip", "position": 1}, [])
    assert cause in board.scene["status"]
    assert (path.read_bytes(), len(board.sitting.log)) == (RESAVED[cause](text), 1)

    path.write_bytes(text.encode())
    board._receive(None, {"kind": "flip", "position": 1}, [])
    assert list(mg.read_log(path).player) == ["José", "José"]


@pytest.mark.parametrize(("pairs", "columns"), [(3, 3), (7, 4), (8, 4), (50, 10)])
def test_rows_and_columns_are_logged_as_they_are_drawn(path, pairs, columns):
    board = Board(pairs, log=path, seed=1)
    for position in (columns, columns - 1):
        board.sitting.flip(position)
    assert board.scene["columns"] == columns
    assert pd.read_csv(path).iloc[:, -2:].to_dict("list") == {"row": [2, 1], "column": [1, columns]}


@pytest.mark.parametrize("cut", [0, 9])
@pytest.mark.parametrize("name", ["board_1.csv", "board_2.csv"])
def test_a_stored_log_is_continued_in_its_own_version(path, name, cut):
    stored = (FIXTURES / name).read_bytes()
    path.write_bytes(stored[: len(stored) - cut])
    begun(path)
    before, after = mg.read_log(FIXTURES / name), mg.read_log(path)
    kept = len(before) - bool(cut)
    assert after.iloc[:kept].astype(str).equals(before.iloc[:kept].astype(str))
    assert list(after.player[kept:]) == ["José", "José"]
    assert {len(cells) for cells in csv.reader(path.read_text("utf-8").splitlines())} == {len(before.columns)}


def test_a_folder_is_no_log(tmp_path):
    with pytest.raises(ValueError, match="not a file"):
        Sitting(log=tmp_path)
