"""Who played, and whether any game is counted twice."""

import itertools
import zipfile

import pandas as pd
import pytest

import memgame as mg
from memgame.people import LogError, inspect_log, log_of

PLAYER = mg.cards.PaperPlayer(mg.Memory.uniform(0.6))


def games(seed, count=2, **columns):
    return log_of(mg.cards.play_many(8, PLAYER, count, seed=seed), **columns)


@pytest.fixture
def folder(tmp_path):
    """Writes a folder. Given only names, each file or "file.xlsx:sheet" has games of its own, and names no player."""

    def write(logs):
        if not isinstance(logs, dict):
            logs = {name: games(seed) for seed, name in enumerate(logs)}
        for name, pages in itertools.groupby(logs, key=lambda name: name.partition(":")[0]):
            path = tmp_path / "study" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".csv":
                logs[name].to_csv(path, index=False)
                continue
            with pd.ExcelWriter(path) as book:
                for page in pages:
                    logs[page].to_excel(book, sheet_name=page.partition(":")[2], index=False)
        return tmp_path / "study"

    return write


@pytest.mark.parametrize(
    ("names", "players", "doubt"),
    [
        (["anna.csv", "ben.csv"], ["anna", "ben"], None),
        (["a/anna.csv", "a/ben.csv", "b/cleo.csv"], ["anna", "ben", "cleo"], None),
        (["anna/flips.csv", "ben/flips.csv"], ["anna", "ben"], None),
        (["anna/tiles.csv", "ben/tiles.csv"], ["anna", "ben"], None),
        (["anna/2026-01-05.csv", "ben/2026-01-06.csv"], ["anna", "ben"], None),
        (["all/p1/raw/game.csv", "all/p2/raw/game.csv"], ["p1", "p2"], None),
        (["a/p1/game.csv", "a/p2/game.csv", "b/p1/game.csv"], ["a/p1", "a/p2", "b/p1"], None),
        (["p1/easy.csv", "p1/hard.csv", "p2/easy.csv", "p2/hard.csv"], ["p1", "p2"], "player_from='folder'"),
        (["week1/anna.csv", "week2/anna.csv"], ["anna"], "'anna' in week1/anna.csv and week2/anna.csv"),
        (["x/anna.csv", "x/ben.csv", "y/anna.csv", "y/ben.csv"], ["anna", "ben"], "player_from='path'"),
        (["session1.csv", "session2.csv"], ["session1", "session2"], "player_from='folder'"),
        (["run1/game.csv", "run2/game.csv"], ["run1/game", "run2/game"], "player_from='folder'"),
        (["class.xlsx:anna", "class.xlsx:ben"], ["anna", "ben"], None),
        (["anna.xlsx:Day 1", "anna.xlsx:Day 2"], ["anna"], "player_from='sheet'"),
        (["class.xlsx:Sheet1", "class.xlsx:Sheet2"], ["Sheet1", "Sheet2"], "player_from='file'"),
        (["al.xlsx:quiet", "al.xlsx:loud", "bo.xlsx:quiet", "bo.xlsx:loud"], ["al", "bo"], "player_from='sheet'"),
        (["day1.xlsx:al", "day1.xlsx:bo", "day2.xlsx:al", "day2.xlsx:bo"], ["al", "bo"], "one name in several files"),
    ],
)
def test_the_rule_for_logs_that_name_no_player(folder, names, players, doubt):
    summary = inspect_log(folder(names))
    assert list(summary.players.index) == players
    assert summary.players.games.sum() == 2 * len(names)
    assert doubt in " ".join(summary.notes) if doubt else summary.notes == []


@pytest.mark.parametrize(
    ("player_from", "players"),
    [
        ("column", ["sam"]),
        ("sheet", ["one", "two", "b"]),
        ("file", ["a", "b"]),
        ("folder", ["x", "y"]),
        ("path", ["x/a [one]", "x/a [two]", "y/b"]),
    ],
)
def test_player_from_settles_it(folder, player_from, players):
    names = ["x/a.xlsx:one", "x/a.xlsx:two", "y/b.csv"]
    path = folder({name: games(seed, player="sam") for seed, name in enumerate(names)})
    assert "'sam' in x/a.xlsx [one], x/a.xlsx [two] and y/b.csv" in inspect_log(path).notes[0]
    summary = inspect_log(path, player_from=player_from)
    assert (list(summary.players.index), summary.notes) == (players, [])


def test_a_zip_reads_as_its_folder(folder, tmp_path):
    path = folder(["anna/flips.csv", "ben/flips.csv", "class.xlsx:cleo", "class.xlsx:dan"])
    with zipfile.ZipFile(tmp_path / "study.zip", "w") as archive:
        for file in path.rglob("*"):
            archive.write(file, file.relative_to(path))
    pd.testing.assert_frame_equal(mg.read_log(tmp_path / "study.zip"), mg.read_log(path))


def test_blank_names_in_several_files_are_several_people(folder):
    path = folder({"a.csv": games(1, player=""), "b.csv": games(2, player=""), "c.csv": games(3, player="sam")})
    assert list(inspect_log(path).players.index) == ["a", "b", "sam"]


@pytest.mark.parametrize(
    ("column", "values", "doubt"),
    [
        ("player", ["Anna", "anna"], "'Anna' and 'anna'"),
        ("player", ["José", "JosÃ©"], "nearly alike"),
        ("player", ["sam", ""], "the player is blank in 2 games"),
        ("player", ["sam", "Robot"], "'Robot' is fitted as a player"),
        ("subject", ["botany", "history"], "'player': 'subject'"),
        ("child_code", [71, 72], "'player': 'child_code'"),
    ],
)
def test_a_doubtful_name_is_noted(column, values, doubt):
    log = pd.concat(games(seed, **{column: value}) for seed, value in enumerate(values)).drop(columns="game")
    [note] = inspect_log(log).notes
    assert doubt in note


def test_numbered_subjects_are_people():
    summary = inspect_log(pd.concat([games(1, subject="S1"), games(2, subject="S2")]))
    assert (list(summary.players.index), summary.notes) == (["S1", "S2"], [])


def test_a_name_typed_only_once_is_refused():
    log = games(1, count=1, player="").drop(columns="move")
    log.loc[0, "player"] = "sam"
    with pytest.raises(LogError, match=r"row 1: the player is blank.*fill it down"):
        mg.read_log(log)


@pytest.mark.parametrize("copy", ["otter (1).csv", "otter - Copy.csv", "Copy of otter.csv", "otter.xlsx:flips"])
@pytest.mark.parametrize("columns", [{}, {"player": "otter"}])
def test_a_file_handed_in_again_with_more_play_counts_once(folder, copy, columns):
    everything = games(1, count=4, **columns)
    so_far = everything.iloc[: (everything.game <= 2).sum() + 5]
    path = folder({"otter.csv": so_far, copy: everything})
    summary = inspect_log(path)
    assert summary.players.flips.to_dict() == {"otter": len(everything)}
    assert list(summary.left_out.file) == ["otter.csv"]
    assert copy.partition(":")[0] in summary.left_out.why[0]
    assert len(inspect_log(path, duplicates="keep").log) == len(everything) + len(so_far)


def test_a_board_game_counts_once_whatever_its_file_is_called(folder):
    log = games(1, count=1, player="me").assign(game="20260105-101500-a1b2c3")
    assert len(inspect_log(folder({"anna.csv": log, "backup/old.csv": log})).log) == len(log)


def test_the_same_games_under_two_names_both_stay_with_a_note(folder):
    summary = inspect_log(folder({"a.csv": games(1, player="anna"), "b.csv": games(1, player="ben")}))
    assert list(summary.players.games) == [2, 2]
    assert "in b.csv seems to repeat game 1 of anna" in summary.notes[0]


def test_games_pasted_twice_into_one_table_are_noted():
    assert "seems to repeat" in inspect_log(pd.concat([games(1), games(1)]).drop(columns="game")).notes[0]


def test_one_players_different_games_with_the_same_numbers_all_stay(folder):
    path = folder({f"week{seed}.csv": games(seed, count=30, player="sam") for seed in range(5)})
    summary = inspect_log(path, player_from="column")
    assert (summary.players.games.item(), len(summary.left_out), summary.notes) == (150, 0, [])


def test_a_whole_file_of_small_games_under_another_name_is_noted(folder):
    small = log_of(mg.cards.play_many(3, mg.cards.PaperPlayer(), 4, seed=1))
    assert "seems to repeat" in inspect_log(folder({"anna.csv": small, "anna_v2.csv": small})).notes[0]


def test_small_games_that_repeat_by_chance_are_not_noted():
    assert inspect_log(log_of(mg.cards.play_many(3, PLAYER, 3000, seed=1))).notes == []


def test_a_copy_in_another_condition_is_noted(folder):
    path = folder({"al.csv": games(1, condition="quiet"), "al (1).csv": games(1, condition="loud")})
    assert "in the condition 'loud' here, and in 'quiet' in al.csv" in inspect_log(path).notes[0]


@pytest.mark.parametrize("column", ["school", "surname", "Klasse"])
def test_one_number_in_two_schools_is_noted_and_the_advice_parts_them(column):
    log = pd.concat(games(seed, participant=1 + seed // 2, **{column: "AB"[seed % 2]}) for seed in range(4))
    both = ["participant", column.lower()]
    assert f"columns={ {'player': both} }" in inspect_log(log).notes[0]
    assert list(inspect_log(log, {"player": both}).players.index) == ["1 / A", "1 / B", "2 / A", "2 / B"]
    assert inspect_log(log, {"player": "participant"}).notes == []


@pytest.mark.parametrize("column", ["session", "session_id", "Day", "deck_name", "date"])
def test_occasions_are_not_taken_for_people(column):
    assert inspect_log(pd.concat(games(seed, player="sam", **{column: seed}) for seed in range(3))).notes == []


def test_one_number_in_two_schools_sheets_is_noted(folder):
    path = folder({"all.xlsx:School A": games(1, player=1), "all.xlsx:School B": games(2, player=1)})
    assert "one name in several files" in inspect_log(path).notes[0]


def test_a_file_without_a_player_column_does_not_stop_those_with_one(folder):
    path = folder({"a.csv": games(1, player="anna"), "bob.csv": games(2)})
    assert list(inspect_log(path, player_from="column").players.index) == ["anna", "bob"]


def test_a_mapping_leaves_the_files_with_the_usual_header_readable(folder):
    path = folder({"anna.csv": games(1), "bob.csv": games(2).rename(columns={"position": "Card"})})
    assert list(inspect_log(path, {"position": "Card"}).players.index) == ["anna", "bob"]
    with pytest.raises(LogError, match="no file has the column 'Crad'"):
        mg.read_log(path, {"position": "Crad"})


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_files_of_one_name_in_a_zip_are_two_people(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for seed in (1, 2):
            archive.writestr("flips.csv", games(seed).to_csv(index=False))
    assert list(inspect_log(tmp_path / "class.zip").players.games) == [2, 2]
