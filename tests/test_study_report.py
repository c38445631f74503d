"""`memgame fit --report`."""

import html
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest

import memgame as mg
from memgame.cli import main
from memgame.people import DecayPlayer, compare_conditions, log_of, reliability
from memgame.report.study.sampling import Limit, sampled

FIXTURES = Path(__file__).with_name("fixtures")
MARKUP = '<script>alert("x")</script><img src=x> $\\bad{$ {{7*7}}'


def class_of(names, conditions):
    memory = mg.Memory(0.8, 0.9, 0.9, 0.6)
    return pd.concat(
        log_of(mg.cards.play_many(7, DecayPlayer(half_life, memory), 2, 10 * seed + turn), player=name, condition=when)
        for seed, name in enumerate(names)
        for turn, (when, half_life) in enumerate(conditions.items())
    )


def page_for(log, folder, *flags):
    if isinstance(log, pd.DataFrame):
        log.to_csv(folder / "class.csv", index=False)
        log = folder / "class.csv"
    assert main(["fit", str(log), "--report", str(folder / "report.html"), *flags]) == 0
    return (folder / "report.html").read_text(encoding="utf-8")


def text_of(page, section):
    [inside] = re.findall(rf'<section id="{section}">(.*?)</section>', page, re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", inside)).split())


def tags_of(page):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    return tags


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    log = class_of([MARKUP, "José", *"abcdef"], {"quiet": 12, MARKUP: 2})
    return log, folder, page_for(log, folder)


def test_the_page_quotes_the_librarys_numbers(study):
    log, _, page = study
    assert f"{len(log):,} flips" in text_of(page, "reading")
    for row in mg.fit(log, by="condition").itertuples():
        assert f"{row.m3:.2f} ({row.m3_low:.2f} to {row.m3_high:.2f})" in text_of(page, "estimates")
    change = compare_conditions(log).loc["m3"]
    assert f"({change.low:.2f} to {change.high:.2f})".replace("-", "−") in text_of(page, "conditions")
    worth = reliability(log).loc["m3"]
    assert f"{worth.reliability:.2f} ({worth.low:.2f} to {worth.high:.2f})" in text_of(page, "people")
    assert f"memgame {mg.__version__}" in text_of(page, "methods")


def test_the_findings_tell_what_was_simulated(study):
    findings = text_of(study[2], "findings")
    assert "Play differed between the conditions" in findings
    assert re.search("“(decay|habits)” model predicts these players clearly better", findings)
    assert "People differed reliably" not in findings
    assert "No play was flagged" in findings


def test_names_stay_text_and_the_page_needs_no_other_file(study):
    _, folder, page = study
    tags = tags_of(page)
    assert not {"script", "img", "link", "iframe"} & {tag for tag, _ in tags}
    assert all(attributes["href"].startswith("#") for _, attributes in tags if "href" in attributes)
    assert MARKUP in text_of(page, "reading")
    assert "José" in text_of(page, "people")
    assert str(folder) not in page


def test_the_command_on_the_page_makes_the_same_page(study, monkeypatch):
    _, folder, page = study
    monkeypatch.chdir(folder)
    command = shlex.split(html.unescape(re.search("<code>(memgame fit .*?)</code>", page)[1]))
    assert main(command[1:]) == 0
    assert (folder / "report.html").read_text(encoding="utf-8") == page


def test_what_was_left_out_is_on_the_page(tmp_path):
    page = page_for(FIXTURES / "logs/submissions.zip", tmp_path, "--errors", "skip")
    assert "Some of the input was left out" in text_of(page, "findings")
    assert "game g3 of vole" in text_of(page, "reading")


def test_a_player_who_knew_the_deal_is_flagged(tmp_path):
    peeker = pd.DataFrame({"position": range(14), "face": [card // 2 for card in range(14)], "player": "peeker"})
    log = pd.concat([class_of("ab", {"quiet": 8})[[*list(peeker), "game"]], peeker.assign(game=1)])
    assert "Flagged: 1 of 3 players" in text_of(page_for(log, tmp_path), "checks")


@pytest.mark.parametrize("model", mg.people.MODELS)
def test_three_conditions_under_any_model(tmp_path, model):
    page = page_for(class_of("abc", {"x": 8, "y": 4, "z": 2}), tmp_path, "--model", model)
    assert "3 conditions were compared with 3 players" in text_of(page, "methods")
    assert not re.search(r"\b(nan|None|inf)\b", re.sub("<style>.*</style>", "", page, flags=re.DOTALL))


@pytest.mark.parametrize(
    "log",
    [
        pd.DataFrame({"position": [1], "face": ["a"]}),
        pd.DataFrame({"position": [1, 2], "face": "a", "mover": "computer"}),
        FIXTURES / "board_2.csv",
        FIXTURES / "logs/side_files",
    ],
    ids=["one flip", "no flip of the person's", "one player", "no faces"],
)
def test_a_log_too_small_for_an_analysis_gets_the_reason(tmp_path, log):
    findings = text_of(page_for(log, tmp_path), "findings")
    assert "No comparison was made" in findings
    assert "This log cannot show whether the estimates tell people apart" in findings


@pytest.mark.parametrize(("name", "cause"), [("log.csv", "is the log itself"), ("a.pdf", "must end in .html")])
def test_a_report_never_overwrites_data(tmp_path, capsys, name, cause):
    (tmp_path / "log.csv").write_text("position,face\n1,a\n")
    assert main(["fit", str(tmp_path / "log.csv"), "--report", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["position,face\n1,a\n"]


def test_a_sample_of_a_large_log_keeps_a_small_condition():
    players = [player for player in range(500) for _ in range(4)]
    games = pd.DataFrame({"player": players, "flips": 30, "condition": [player < 6 for player in players]})
    sample = sampled(games, Limit(players=60, flips=5000), seed=1)
    assert sample.flips.sum() <= 5000
    assert sample[sample.condition].player.nunique() >= 5
    assert sample.equals(sampled(games, Limit(players=60, flips=5000), seed=1))
