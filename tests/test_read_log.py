import json
import pickle
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import memories
from hypothesis import given
from hypothesis import strategies as st

import memgame as mg
from memgame.cards import PaperPlayer, play_many
from memgame.cli import main
from memgame.people import LogError, LogWarning, log_of
from memgame.people.logs import files

FIXTURES = Path(__file__).with_name("fixtures")
FACES = ["NA", "Café", "007", "null", "1.0"]


@pytest.fixture(scope="module")
def flips():
    games = play_many(5, PaperPlayer(mg.Memory.uniform(0.6)), 4, seed=1)
    log = log_of(games, player="007", condition="plain")
    return log.assign(face=log.face.map(FACES.__getitem__))


@pytest.fixture
def read(tmp_path):
    def read(contents, *arguments, **options):
        contents = contents.to_csv(index=False) if isinstance(contents, pd.DataFrame) else contents
        (tmp_path / "log.csv").write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return mg.read_log(tmp_path / "log.csv", *arguments, **options)

    return read


def matches(log):
    return log.groupby(["game", "move"]).face.transform(lambda faces: faces.duplicated())


def same_fit(a, b):
    pd.testing.assert_frame_equal(mg.fit(a), mg.fit(b))


def test_a_clean_file_reads_as_typed(flips, read):
    assert read(flips).to_dict("list") == flips.to_dict("list")


@pytest.mark.parametrize("name", ["flips_1.csv", "board_1.csv", "board_2.csv"])
def test_stored_logs_open_whole(name):
    stored = pd.read_csv(FIXTURES / name, dtype=str, keep_default_na=False)
    assert mg.read_log(FIXTURES / name).astype(str).to_dict("list") == stored.to_dict("list")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";"),
        lambda text: "sep=;\n" + text.replace(",", ";").replace("\n", ";;\r\n"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("cp1252"),
        lambda text: text.replace("position,face", " Position , FACE ").replace("player", "Player ID"),
        lambda text: "Memory study; week 2, position\n\n" + text.replace("\n", "\n,,,,,,\n\n"),
        lambda text: text.replace("007,plain,3,5,1,", text.partition("\n")[0] + "\n007,plain,3,5,1,", 1),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(flips, read, saved):
    pd.testing.assert_frame_equal(read(saved(flips.to_csv(index=False, lineterminator="\n"))), read(flips))


def test_a_workbook(flips, read, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Results"], [], list(flips), *flips.assign(player=7).to_numpy().tolist()]:
        book.active.append(row)
    for cell in book.active["A"]:
        cell.number_format = "000"
    book.create_sheet("Notes").append(["hello"])
    book.save(tmp_path / "log.xlsx")
    with pytest.warns(LogWarning, match="'Notes'"):
        pd.testing.assert_frame_equal(mg.read_log(tmp_path / "log.xlsx"), read(flips))


def test_a_row_to_a_move(flips, read):
    first, second = (flips[half::2].reset_index(drop=True) for half in (0, 1))
    moves = first.rename(columns={"position": "A", "face": "First face"}).assign(B=second.position, face2=second.face)
    pd.testing.assert_frame_equal(read(moves, {"position": ["A", "B"]}), read(flips))


@pytest.mark.parametrize(
    "change",
    [
        lambda log: log.assign(position=[f"[{p // 4}, {p % 4}]" for p in log.position]),
        lambda log: log.assign(position=[f"{'aAbBcC'[p // 4 * 2 + n % 2]}{p % 4}" for n, p in enumerate(log.position)]),
        lambda log: log.assign(move=log.groupby("game").cumcount()),
        lambda log: log.drop(columns="move").assign(click=np.arange(len(log)) + 1),
        lambda log: log.drop(columns="move").assign(flip=np.arange(len(log)) % 2 + 1),
        lambda log: log.drop(columns=["game", "pairs"]),
        lambda log: log.assign(game=1, session=log.game),
        lambda log: log.sort_values("move", kind="stable"),
        lambda log: log.assign(match=matches(log)).drop(columns="face"),
        lambda log: log.assign(match=matches(log), face=log.face + log.position.astype(str)),
        lambda log: log.assign(pair=log.face, face=log.face + log.position.astype(str)),
    ],
)
def test_other_layouts_give_the_same_estimates(flips, read, change):
    same_fit(read(change(flips)), flips)


def test_a_mapping_either_way_round(flips, read):
    renamed = flips.rename(columns={"position": "Karte", "face": "Bild"})
    for mapping in ({"position": "karte", "face": "Bild"}, {"Karte": "position", "Bild": "face"}):
        pd.testing.assert_frame_equal(read(renamed, mapping), read(flips))
    with pytest.raises(LogError, match=r"no header with a position column.*Karte"):
        read(renamed)


def test_games_cut_short(flips, read):
    cut = flips[(flips.game < 4) | (flips.groupby("game").cumcount() < 5)]
    same_fit(read(cut.drop(columns="pairs")), cut)
    assert (
        "2 flips of unfinished games" in mg.fit(read("pairs,position,match\n3,0,\n3,1,no\n3,2,\n3,3,no")).note.iloc[0]
    )
    with pytest.warns(LogWarning, match="deck size of 1 unfinished game is a guess"):
        read(cut[cut.game == 4].drop(columns="pairs"))


def test_a_folder(flips, tmp_path):
    for game, rows in flips.groupby("game"):
        rows[["position", "face"]].to_csv(tmp_path / f"p{game * 3}.tsv", sep="\t", index=False)
    (tmp_path / "notes.pdf").write_text("x")
    with pytest.warns(LogWarning, match=r"notes\.pdf"):
        log = mg.read_log(tmp_path)
    assert list(log.player.unique()) == ["p3", "p6", "p9", "p12"]
    same_fit(log, flips)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("position,face 7,A 8,A 7,A", "row 4: the card at position 7 has been removed"),
        ("position,face 7,A 8,B 7,C", "row 4: position 7 shows 'C', but showed 'A'"),
        ("position,face B3,A b3,A", "row 3: the card at position B3 is already face up"),
        ("position,face 1,A 2,B 3,A 4,C 5,A", "row 6: 'A' is at three positions"),
        ("position,face 1,A ,B", "row 3: the position is empty"),
        ("position,face 1,A 2,B,x", "row 3: more cells"),
        ("move,position,face 1,1,A 1,2,B 3,3,C 3,4,D", "row 4: move is 3 where 2 should come"),
        ("move,position,face 2,1,A 2,2,B", "row 2: move is 2 where 1 should come"),
        ("move,position,face 1,1,A x,2,B", "row 3: move must be a whole number, not 'x'"),
        ("pairs,position,face 2,1,A 2,2,B 2,3,C", "row 4: the game shows at least 3 pairs"),
        ("position,face,match 1,A, 2,A,no", "row 3: match is False"),
        ("position,match 1, 2,no 2, 1,yes", "row 3: match is False"),
        ("position,match 1, 2,maybe", "row 3: match must be True or False"),
        ("game,position 1,1", "a face or a match column is needed"),
        ("", "is empty"),
    ],
)
def test_an_impossible_game_is_refused_with_its_file_row_and_cause(read, text, message):
    with pytest.raises(LogError, match=rf"log\.csv.*{message}"):
        read(text.replace(" ", "\n"))


def test_a_table_changed_after_reading_is_refused(flips):
    with pytest.raises(LogError, match="the table, row 2: move is 2"):
        mg.fit(flips[flips.move > 1])
    with pytest.raises(LogError, match="the table, row"):
        mg.fit(flips.assign(position=flips.position % 3))


@pytest.mark.parametrize("text", ["", "Karte,Bild", "position,face\n1,A\n1,A"])
def test_a_refusal_survives_pickling(read, text):
    with pytest.raises(LogError) as refusal:
        read(text)
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (type(copy), str(copy)) == (refusal.type, str(refusal.value))


def test_the_size_limit(flips, read, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(LogError, match="over the limit"):
        read(flips)


@given(memories, st.integers(1, 6), st.integers(1, 60))
def test_any_played_game_can_be_read_however_it_is_cut(memory, pairs, cut):
    log = log_of(play_many(pairs, PaperPlayer(memory), 1, seed=cut))[:cut]
    assert mg.read_log(log).astype(str).equals(log.astype(str))


def test_the_command(capsys):
    assert main(["fit", str(FIXTURES / "flips_1.csv"), "--by", "Condition", "--json"]) == 0
    expected = mg.fit(FIXTURES / "flips_1.csv", by="condition")
    assert [row["m3"] for row in json.loads(capsys.readouterr().out)] == pytest.approx(list(expected.m3))
    assert main(["fit", str(FIXTURES / "flips_1.csv"), "--by", "age"]) == 2
    assert "no column 'age'" in capsys.readouterr().err


def test_the_command_prints_each_estimate_with_its_interval(capsys):
    assert main(["fit", str(FIXTURES / "flips_1.csv")]) == 0
    row = mg.fit(FIXTURES / "flips_1.csv").iloc[0]
    assert f"{row.m3:.2f} ({row.m3_low:.2f} to {row.m3_high:.2f})" in capsys.readouterr().out
