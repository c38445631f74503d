"""Every number in the review after a game, against a calculation that shares no code with it."""

import itertools
import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.stats import chi2

import memgame as mg
from memgame.board import Sitting
from memgame.board.review import review_html


def positions_by_pair(sitting):
    deck = sitting.table.deck
    return [[position for position, face in enumerate(deck) if face == pair] for pair in range(sitting.pairs)]


def finished_in(moves, pairs):
    sitting = Sitting(pairs, seed=1)
    by_pair = positions_by_pair(sitting)
    miss = [by_pair[0][0], by_pair[1][0]]
    for position in itertools.chain(miss * (moves - pairs), *by_pair):
        sitting.flip(position)
    return sitting


def moves_with_perfect_memory(deck):
    unseen, singles, moves = list(deck), set(), 0
    while unseen:
        moves += 1
        first = unseen.pop()
        if first in singles:
            continue
        second = unseen.pop()
        if second in singles:
            moves += 1  # The next move takes that pair.
        singles |= {first, second}
    return moves


@pytest.fixture(scope="module")
def perfect_lengths():
    """The moves that each deal of 4 pairs takes."""
    return np.array([moves_with_perfect_memory(deck) for deck in set(itertools.permutations("AABBCCDD"))])


def text_of(html):
    return re.sub(r"<[^>]+>", "", html.partition("<style>")[0])


@pytest.mark.parametrize("moves", range(4, 10))
def test_the_comparison_with_perfect_memory(perfect_lengths, moves):
    text = text_of(review_html(finished_in(moves, pairs=4)))
    assert f"You took {moves} moves. A player who never forgets a card takes {perfect_lengths.mean():.1f} on" in text
    if moves > perfect_lengths.max():
        assert f"Even with the worst luck, they need only {perfect_lengths.max()}." in text
        return
    for outcome, games in [("do better than you", perfect_lengths < moves), ("do worse", perfect_lengths > moves)]:
        assert (f"{outcome} in about {100 * games.mean():.0f} game" if games.any() else f"never {outcome}") in text


@pytest.mark.parametrize(
    ("moves", "verdict"),
    [
        (9, "hardly ever do better than you, and nearly always do worse"),
        (15, "nearly always do better than you, and never"),
    ],
)
def test_a_chance_that_rounds_to_nothing_is_not_called_never(moves, verdict):
    assert verdict in review_html(finished_in(moves, pairs=8))


@pytest.mark.parametrize("moves", [5, 9])
def test_the_chart_shows_the_percentages_and_the_persons_moves(perfect_lengths, moves):
    rows = re.findall(
        r'<th>(\d+)( \(you\))?</th><td><span style="width:(\d+)%"></span> (\d+)', review_html(finished_in(moves, 4))
    )
    deals = Counter(perfect_lengths)
    assert [(int(length), bool(you)) for length, you, _, _ in rows] == [
        (n, n == moves) for n in sorted({*deals, moves})
    ]
    for length, _, width, games in rows:
        assert int(games) == round(100 * deals[int(length)] / len(perfect_lengths))
        assert int(width) == round(60 * deals[int(length)] / max(deals.values()))


def test_the_review_has_no_jargon_and_explains_its_ranges():
    text = text_of(review_html(played(8, mg.Memory.uniform(0.5))[0]))
    assert not re.findall(r"(?i)\bm[1-4]\b|interval|\d\.\d%|lapse", text)
    assert "holds the true figure about 19 times in 20" in text


def played(pairs, memory, opponent=None):
    """A finished game, and what the person saw and chose at each of their flips."""
    sitting, person, rng = Sitting(pairs, opponent=opponent, seed=1), mg.cards.PaperPlayer(memory), Random(1)
    choices = []
    while not sitting.table.finished:
        if sitting.computers_turn:
            sitting.computer_flips()
        else:
            view = sitting.table.view()
            position = person.choose(view, rng)
            choices.append((view, position))
            sitting.flip(position)
    return sitting, choices


def log_likelihood(choices, recall, explore):
    """Of some flips by the paper's player, for whom a lapse of recall is a toss-up between exploring and any card."""

    def evenly(cards, position):
        return 1 / len(cards) if position in cards else 0

    total = 0
    for view, position in choices:
        any_card = evenly(view.face_down, position)
        exploring = explore * evenly(view.unseen or view.face_down, position) + (1 - explore) * any_card
        recalling = evenly(view.targets, position) if view.targets else exploring
        with np.errstate(divide="ignore"):
            total = total + np.log(recall * recalling + (1 - recall) * (any_card + exploring) / 2)
    return total


def table_in(html):
    rows = [re.findall(r"<td.*?>(.*?)</td>", row) for row in html.partition("memgame-guesses")[2].split("<tr>")[2:]]
    return {name: cells for name, *cells in rows}


@pytest.mark.parametrize("opponent", [None, 0.2])
def test_the_estimates_and_their_intervals_are_those_of_the_profile_likelihood(opponent):
    sitting, choices = played(20, mg.Memory(0.3, 0.8, 0.6, 0.4), opponent)
    grid = np.linspace(0, 1, 501)
    profiles = {}
    for cards_up, (recall, explore) in enumerate([("m1", "m2"), ("m3", "m4")]):
        flips = [(view, position) for view, position in choices if len(view.face_up) == cards_up]
        surface = log_likelihood(flips, grid[:, np.newaxis], grid)
        profiles |= {recall: surface.max(axis=1), explore: surface.max(axis=0)}

    table = table_in(review_html(sitting))
    meanings = {
        "m1": "Going back for a known pair",
        "m2": "Beginning a move with an unseen card",
        "m3": "Finding a partner that you had seen",
        "m4": "Trying an unseen card second",
    }
    assert list(table) == list(meanings.values())
    for name, profile in profiles.items():
        plausible = grid[2 * (profile.max() - profile) <= chi2.ppf(0.95, df=1)]
        estimate, interval = table[meanings[name]]
        shown = [int(percent) for percent in re.findall(r"(\d+)%", f"{estimate} {interval}")]
        expected = 100 * np.array([grid[profile.argmax()], plausible[0], plausible[-1]])
        assert shown == pytest.approx(expected, abs=0.5 + 0.2), name  # Rounding, and a step of the grid.


def test_a_game_of_pure_luck_tells_nothing_and_has_no_lapses():
    html = review_html(finished_in(3, pairs=3))
    assert list(table_in(html).values()) == [["This game cannot tell"]] * 4
    assert "You forgot nothing" in html


def test_each_lapse_is_listed_with_its_move_and_the_cards_that_it_is_about():
    sitting = Sitting(3, seed=1)
    (a1, a2), (b1, b2), (c1, c2) = positions_by_pair(sitting)
    for position in (a1, b1, b1, a1, a2, b1, b1, b2, a1, a2, c1, c2):
        sitting.flip(position)
    a, b = sitting.faces[a1].name, sitting.faces[b1].name
    html = review_html(sitting)
    at = {card: f"row {card // 3 + 1}, column {card % 3 + 1}" for card in range(6)}
    again = "which you had seen in move 1. An unseen card would have shown you something new."
    assert list(map(text_of, re.findall(r"<li>(.*?)</li>", html))) == [
        f"Move 3: you turned over {a}. Its partner {a} was in {at[a1]}, where you had seen it in move 2.",
        f"Move 4: you had already seen {a} in {at[a1]}, and {a} in {at[a2]}, but you began with another card.",
        f"Move 2: you turned over {b} in {at[b1]}, {again}",
        f"Move 2: you turned over {a} in {at[a1]}, {again}",
    ]
    marks = re.findall(r'memgame-the-(\w+)" style="grid-area:(\d)/(\d)', html)[:2]
    assert [(role, f"row {row}, column {column}") for role, row, column in marks] == [
        ("card", at[a2]),
        ("partner", at[a1]),
    ]
    assert "tactics" not in html


def test_against_the_computer_the_score_and_the_lapses_are_the_persons_own():
    sitting, choices = played(9, mg.Memory.uniform(0.3), opponent=0.6)
    deck = sitting.table.deck
    won = sum(deck[view.face_up[0].position] == deck[position] for view, position in choices if view.face_up)
    html = review_html(sitting)
    assert f"You won <b>{won} pairs</b>, and the computer {9 - won}." in html
    lapses = [view.move for view, position in choices if position not in (view.targets or view.unseen)]
    assert sorted(int(move) for move in re.findall(r"<p>Move (\d+)", html)) == lapses
    assert "tactics" in html


def test_the_review_warns_against_ranking_people():
    sitting = Sitting(2, seed=1)
    for position in sorted(range(4), key=sitting.table.deck.__getitem__):
        sitting.flip(position)
    assert "no way to rank people" in review_html(sitting)
    assert "nothing showed that those who were best" in review_html(sitting)
