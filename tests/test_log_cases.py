"""Small inputs in the shapes that real logs have, each with its right result."""

from pathlib import Path

import pytest

import memgame as mg
from memgame.people import LogError, LogWarning, inspect_log
from memgame.people.fitting.flips import prepared

CASES = Path(__file__).with_name("fixtures") / "logs"


def flips_by_player(log):
    return log.groupby("player", sort=False).size().to_dict()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "flips"),
    [
        ("same_name_folders", {"p71": 14, "p72": 14}),
        ("workbooks", {"anna": 180, "ben": 412}),
        ("brackets", {"Anna [retest]": 92, "Ben [retest]": 234}),
        ("flips.json", {"otter": 6}),
        ("merged_player.xlsx", {"otter": 6}),
        ("stray_col.xlsx", {"007": 70, "sim2": 40}),
    ],
)
def test_read_without_a_doubt(name, flips):
    assert flips_by_player(mg.read_log(CASES / name)) == flips


@pytest.mark.parametrize(
    ("name", "flips", "warning"),
    [
        ("resubmitted", {"heron": 6, "otter": 6}, r"otter \(1\)\.csv: game .* also in otter\.csv"),
        ("default_name", {"s1": 6, "s2": 6, "s3": 6}, "s1.csv, s2.csv and s3.csv share the board's default name"),
        ("side_files", {"p71": 14, "p72": 14}, r"p7[12]/camera\.csv was left out"),
        ("hidden_sheet.xlsx", {"otter": 6}, "'Backup' was left out: it is hidden"),
        ("torn_in_symbol.csv", {"José": 17}, "row 19 was left out"),
        ("reshuffle_no_faces.csv", {"71": 16}, "seems to mark reshuffles"),
    ],
)
def test_read_with_a_warning(name, flips, warning):
    with pytest.warns(LogWarning, match=warning):
        assert flips_by_player(mg.read_log(CASES / name)) == flips


@pytest.mark.parametrize(
    ("name", "error", "remedy", "games", "fitted_flips"),
    [
        ("subject_is_not_player.csv", "'subject'.*'player': None", {"columns": {"player": None}}, 1, 14),
        ("robot_mover.csv", "'robot'.*person='human'", {"person": "human"}, 1, 10),
        ("reshuffle.csv", "reshuffled.*'reshuffled': 'reshuffled'", {"columns": {"reshuffled": "reshuffled"}}, 1, 16),
        ("two_games.csv", "'flip': 'trial'", {"columns": {"flip": "trial"}}, 2, 28),
        ("submissions.zip", "vole_103_submission/flips.csv, row 5", {"errors": "skip"}, 2, 12),
        ("full_disk.csv", "row 4", {"errors": "skip"}, 1, 4),
    ],
)
def test_refused_until_an_option_settles_it(name, error, remedy, games, fitted_flips):
    with pytest.raises(LogError, match=error):
        mg.read_log(CASES / name)
    players = inspect_log(CASES / name, **remedy).players
    assert (players.games.sum(), players.fitted_flips.sum()) == (games, fitted_flips)


def test_a_mistyped_position_is_named():
    with pytest.raises(LogError, match=r"row 15: the position '\[1: 0\]'"):
        mg.read_log(CASES / "position_typo.csv")


def test_a_capital_does_not_make_the_computer_a_person():
    assert mg.fit(CASES / "mover_capital.csv").flips.item() == 18


def test_a_workbooks_sheets_are_kept_as_a_column():
    assert list(mg.read_log(CASES / "workbooks").sheet.unique()) == ["Session 1", "Session 2"]


@pytest.mark.parametrize("name", ["reshuffle.csv", "reshuffle_no_faces.csv"])
def test_a_reshuffle_starts_memory_afresh(name):
    log, flips = prepared(mg.read_log(CASES / name, {"reshuffled": "reshuffled"}))
    assert list(flips.place) == [*range(6), *range(10)]
    assert (set(log.pairs), set(flips.game), flips.on_table[6]) == ({4}, {0}, 6)


@pytest.mark.parametrize(
    ("name", "what"), [("submissions.zip", "game g3 of vole (5 flips)"), ("full_disk.csv", "row 4")]
)
def test_what_is_skipped_is_listed(name, what):
    assert list(inspect_log(CASES / name, errors="skip").left_out.what) == [what]
