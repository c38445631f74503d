"""`memgame page`: what it writes, and what it refuses."""

import json
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from in_chromium import VOCABULARY

from memgame.board import write_page
from memgame.board.page_plan import balanced_orders
from memgame.cli import main


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.csv").write_text("".join(f"{a},{b}\n" for a, b in VOCABULARY.items()), encoding="utf-8")


def plan_in(path):
    return json.loads(re.search(r'id="plan".*?>(.*?)</script>', Path(path).read_text(encoding="utf-8"))[1])


@pytest.mark.parametrize("count", range(1, 7))
def test_each_condition_takes_each_place_and_follows_each_other_equally_often(count):
    orders = balanced_orders(count)
    assert all(sorted(order) == list(range(count)) for order in orders)
    places = Counter(place for order in orders for place in enumerate(order))
    neighbours = Counter(couple for order in orders for couple in pairwise(order))
    assert (len(places), len(set(places.values()))) == (count**2, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (count * (count - 1), count > 1)


def test_a_large_study_without_pictures_is_under_100_kb():
    faces = {f"a word, {number}": f"its partner {number}" for number in range(500)}
    conditions = {f"{pairs} pairs": {"pairs": pairs} for pairs in [4, 8, 16, 20, 32, 50]}
    assert write_page("play.html", faces=faces, conditions=conditions).stat().st_size < 100_000


def test_the_command_and_the_function_write_the_same_page(capsys):
    assert main(["page", "a.html", "--pairs", "8", "--faces", "words.csv"]) == 0
    assert Path("a.html").read_bytes() == write_page("b.html", 8, VOCABULARY).read_bytes()
    assert "3 games of 8 pairs, drawn from to go up + hinaufgehen, mum + Mama" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--conditions a,b --conditions c", [("a", 8, ""), ("b", 8, ""), ("c", 8, "")]),
        ("--conditions a b --instruction-for b Count! --pairs-for a 4", [("a", 4, ""), ("b", 8, "Count!")]),
        ("--faces-for a words.csv --faces-for b three.txt", [("a", 3, ""), ("b", 3, "")]),
    ],
)
def test_conditions_have_their_own_settings_and_otherwise_one_size_of_deck(flags, expected):
    Path("three.txt").write_text("x\ny\nz")
    assert main(["page", "play.html", *flags.split()]) == 0
    assert [
        (each["name"], each["pairs"], each["instruction"]) for each in plan_in("play.html")["conditions"]
    ] == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play.html --pairs 21 --faces words.csv", "pairs must be at most 20 with these faces"),
        ("play.html --conditions a --pairs-for a many", "pairs must be a whole number"),
        ("play.html --games 0", "games must be at least 1"),
        ("play.html --faces gone.csv", "'gone.csv' is not a folder of pictures, or a file of words"),
        ("play.html --conditions a a", "'a' is given twice"),
        ("play.html --conditions a A", "a name of its own"),
        ("play.html --conditions a b c d e f g", "at most 6"),
        ("play.html --conditions a b --faces-for c words.csv", "'c' is not among the conditions, a and b"),
        ("play.html --instruction-for counting Count!", "would be the only condition"),
        (f"play.html --title {'x' * 81}", "title must have at most 80"),
        ("words.csv", "must end in .html"),
        ("mine.html", "not a page that memgame wrote"),
    ],
)
def test_bad_input_gets_one_line_and_nothing_is_lost(arguments, cause, capsys):
    write_page("play.html")
    Path("mine.html").write_text("<p>My own page</p>")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["page", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"faces": ["x" * 81, "y"]}, "at most 80 letters"),
        ({"faces": range(501)}, "from 2 to 500 pairs"),
        ({"conditions": {"a": {"colour": "red"}}}, "any of instruction, faces and pairs"),
    ],
)
def test_limits(options, cause):
    with pytest.raises(ValueError, match=cause):
        write_page("play.html", **options)


@pytest.mark.parametrize(("words", "doubt"), [(range(21), "21 pairs make"), (["a", "x" * 21], "one card in a row")])
def test_a_deck_that_will_not_suit_a_phone_is_remarked_on(words, doubt, capsys):
    Path("words.txt").write_text("\n".join(map(str, words)))
    assert main(["page", "play.html", "--faces", "words.txt"]) == 0
    assert doubt in capsys.readouterr().err


def test_pupils_keep_their_games_when_an_instruction_is_mended_but_not_when_the_study_changes():
    def key(**options):
        return plan_in(write_page("play.html", **options))["key"]

    assert key() == key(instruction="Take your time.")
    others = [{"title": "Week 2"}, {"pairs": 9}, {"games": 2}, {"conditions": ["a"]}, {"seed": 1}, {}]
    assert len({key(**options) for options in others}) == len(others)
