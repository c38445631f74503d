"""`memgame fit`: what it prints of the log, its options for reading, and its estimates for each person."""

import json
from pathlib import Path

import pandas as pd
import pytest

import memgame as mg
from memgame.cli import main
from memgame.people import fit_players, log_of

CASES = Path(__file__).with_name("fixtures") / "logs"


@pytest.fixture
def fit(capsys):
    def run(*arguments, status=0):
        assert main(["fit", *map(str, arguments)]) == status
        return capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def class_log(tmp_path_factory):
    players = {f"p{number}": mg.cards.PaperPlayer(mg.Memory(m3=0.3 + number / 10)) for number in range(6)}
    logs = [
        log_of(mg.cards.play_many(6, player, 2, seed=10 * seed + turn), player=name, condition=condition)
        for seed, (name, player) in enumerate(players.items())
        for turn, condition in enumerate(["quiet", "noisy"])
    ]
    path = tmp_path_factory.mktemp("class") / "class.csv"
    pd.concat(logs).to_csv(path, index=False)
    return path


def test_what_was_understood_comes_first(fit):
    printed = fit(CASES / "submissions.zip", "--errors", "skip").out
    assert printed.startswith("Read 12 flips in 2 games by 2 players.\nColumns: player, condition")
    assert printed.index("otter_101_submission") < printed.index("game g3 of vole") < printed.index("m3")


def test_json_is_alone_on_standard_output(fit):
    printed = fit(CASES / "default_name", "--by", "player", "--json")
    assert [row["player"] for row in json.loads(printed.out)] == ["s1", "s2", "s3"]
    assert "Read 18 flips" in printed.err
    assert "--player-from column" in printed.err


@pytest.mark.parametrize(
    ("name", "flags", "flips"),
    [
        ("robot_mover.csv", ["--person", "human"], 10),
        ("subject_is_not_player.csv", ["--column", "player", ""], 14),
        ("two_games.csv", ["--column", "flip", "trial"], 28),
        ("reshuffle.csv", ["--column", "reshuffled", "reshuffled"], 16),
    ],
)
def test_a_refusal_offers_the_flags_that_settle_it(fit, name, flags, flips):
    assert " ".join(flag or '""' for flag in flags) in fit(CASES / name, status=2).err
    assert json.loads(fit(CASES / name, *flags, "--json").out)[0]["flips"] == flips


def test_duplicates_can_be_kept(fit):
    assert json.loads(fit(CASES / "resubmitted", "--duplicates", "keep", "--json").out)[0]["flips"] == 18


def test_each_person_comes_with_a_pooled_estimate_and_the_reliability(fit, class_log):
    printed = pd.DataFrame(json.loads(fit(class_log, "--by", "player", "--json").out)).set_index("player")
    expected = fit_players(class_log)
    for column in ["m3", "m3_pooled", "m3_reliability", "m3_reliability_low"]:
        assert list(printed[column]) == pytest.approx(list(expected[column]))
    text = fit(class_log, "--by", "player").out
    assert f"reliability: {expected.m3_reliability.iloc[0]:.2f}" in text
    assert f"{expected.m3_pooled.iloc[0]:.2f} ({expected.m3_pooled_low.iloc[0]:.2f} to" in text


def test_people_are_pooled_within_each_condition(fit, class_log):
    printed = pd.DataFrame(json.loads(fit(class_log, "--by", "player", "condition", "--json").out))
    noisy = fit_players(mg.read_log(class_log).query("condition == 'noisy'"))
    assert list(printed.query("condition == 'noisy'").m3_pooled) == pytest.approx(list(noisy.m3_pooled))


@pytest.mark.parametrize("by", ["player", "condition"])
def test_a_name_cannot_steer_the_terminal(fit, class_log, tmp_path, by):
    log = pd.read_csv(class_log).replace({"p1": "\x1b[2Jp1", "noisy": "\x1b[2Jnoisy"})
    log.to_csv(tmp_path / "log.csv", index=False)
    printed = fit(tmp_path / "log.csv", "--by", by)
    assert "\x1b" not in printed.out + printed.err


def test_a_narrow_interval_is_not_shown_with_no_width(fit, tmp_path):
    log_of(mg.cards.play_many(8, mg.cards.PaperPlayer(), 150, seed=1)).to_csv(tmp_path / "log.csv", index=False)
    printed = fit(tmp_path / "log.csv", "--report", tmp_path / "report.html").out
    for text in (printed, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "to 1.000)" in text
        assert "(1.00 to 1.00)" not in text


@pytest.mark.parametrize("flags", [[], ["--by", "condition"], ["--by", "player"], ["--model", "habits"]])
def test_every_layout_says_what_a_parameter_means(fit, class_log, flags):
    printed = " ".join(fit(class_log, *flags).out.split())
    assert "going for the seen partner on the second flip" in printed
