"""The Match Game's points, its ties and its limits, and the race that the spoiler solves."""

import functools
import itertools
import json
import pickle
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memgame.cards import IllegalMove
from memgame.cli import main
from memgame.matchgame import BUILT_IN, Arena, Match, Tile
from memgame.matchgame.chain_race import gain_from_waiting
from memgame.matchgame.game import Forfeit, MatchGame
from memgame.matchgame.ladder import Remember
from memgame.matchgame.vision import AzureError

SMALL = {"Animals": 1, "Words": 1, "Landmarks": 1}


def game_of(*categories):
    """A game with the pairs side by side, one for each category named, and the first as the bonus."""
    tiles = [Tile(category, str(pair), view) for pair, category in enumerate(categories) for view in (0, 1)]
    game = MatchGame(tiles, Random(1))
    game.bonus = categories[0]
    return game


def move(game, *tiles):
    game.move({"Tiles": tiles})


@given(st.sampled_from(list(BUILT_IN)), st.sampled_from(list(BUILT_IN)), st.integers(0, 1000))
def test_every_move_scores_what_the_manual_says(first, second, seed):
    match = Arena(pairs={"Animals": 4, "Words": 3, "Landmarks": 2}, error_rate=0.1).play(first, second, seed)
    chains, totals, matches = [0, 0], [0, 0], [0, 0]
    for number, turn in enumerate(match.turns):
        assert turn.seat == number % 2
        assert max(matches) < 9
        one, other = match.tiles[turn.first], match.tiles[turn.second]
        matched = one.subject == other.subject
        in_bonus = matched and one.category == turn.bonus
        chains[turn.seat] = chains[turn.seat] + 1 if in_bonus else 0
        assert turn.points == (2 ** chains[turn.seat] if matched else 0)
        totals[turn.seat] += turn.points
        matches[turn.seat] += matched
        if number + 1 < len(match.turns):
            assert (match.turns[number + 1].bonus != turn.bonus) == in_bonus
    assert max(matches) == 9
    assert match.points == tuple(totals)


def test_one_subject_in_two_categories_is_no_match():
    game = MatchGame([Tile(category, "seal", view) for category in ("Animals", "Words") for view in (0, 1)], Random(1))
    move(game, 0, 2)
    assert game.turns[0].points == 0


def test_the_bonus_moves_even_to_a_category_with_no_pairs_left():
    game = game_of("Animals", "Animals", "Words")
    for tiles in [(4, 5), (4, 5), (0, 1)]:
        move(game, *tiles)
    assert game.bonus == "Words"


def test_the_longest_chain_is_scored_exactly():
    game = game_of(*["Words"] * 50)
    for pair in range(49):
        move(game, 2 * pair, 2 * pair + 1)
        move(game, 2 * pair, 2 * pair + 1)
    assert not game.finished
    move(game, 98, 99)
    assert game.finished
    assert [side.points for side in game.sides] == [2**51 - 2, 2**50 - 2]


def test_the_twentieth_miss_for_each_tile_forfeits_and_a_match_starts_the_count_again():
    game = game_of("Animals", "Words", "Words")

    def both_miss(times):
        for _ in range(2 * times):
            move(game, 2, 4)

    both_miss(119)
    move(game, 0, 1)
    move(game, 0, 1)
    both_miss(119)
    with pytest.raises(IllegalMove, match="120 moves in a row"):
        move(game, 2, 4)


@pytest.mark.parametrize("tile", [-1, 4, True, 1.0, "1"])
def test_a_tile_must_be_a_position_on_the_board(tile):
    with pytest.raises(IllegalMove, match="from 0 to 3"):
        move(game_of("Animals", "Words"), 0, tile)


def test_most_points_wins_and_equal_points_draw():
    games = Arena(pairs=SMALL).tournament(["random", "remember"], 200, seed=1).games
    outcomes = set()
    for _, game in games.groupby("game"):
        first, second = game.score
        outcomes.add(first - second)
        assert list(game.win) == ([0.5, 0.5] if first == second else [first > second, second > first])
    assert {-1, 0, 1} <= outcomes


def test_a_forfeit_loses_whatever_the_points(monkeypatch):
    class StumblesWhenAhead(Remember):
        def calculate_move(self, gamestate):
            return None if gamestate["MyPoints"] > gamestate["OppPoints"] else super().calculate_move(gamestate)

    monkeypatch.setitem(BUILT_IN, "stumbles", StumblesWhenAhead)
    games = Arena().tournament(["stumbles", "chain"], 2, seed=1).games.query("player == 'stumbles'")
    assert all(games.lead > 0)
    assert list(games.win) == [0, 0]


def test_each_seats_moves_are_counted():
    arena = Arena(pairs={"Words": 1})
    assert list(arena.tournament(["random", "chain"], 2, seed=1).games.moves) == [1, 0, 1, 0]


def test_a_match_shows_its_points_and_any_forfeit():
    match = Match(("a", "b"), [], [], (1024, 3), ("", "move 2: no"), ("", ""))
    assert repr(match) == "<Match: a 1,024, b 3 (forfeit: move 2: no)>"


def test_the_command_prints_the_tournaments_standings(capsys):
    standings = Arena().tournament(["bonus", "remember"], 20, seed=1).standings
    assert main(["match", "bonus", "--games", "20", "--seed", "1", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)["standings"]
    for row, (player, expected) in zip(printed, standings.iterrows(), strict=True):
        assert row == pytest.approx({"player": player, **expected, "forfeits": 0})


def test_exceptions_survive_pickling():
    forfeit, error = pickle.loads(pickle.dumps([Forfeit("too slow", "line 2"), AzureError("refused")]))
    assert (str(forfeit), forfeit.trace, str(error)) == ("too slow", "line 2", "refused")


@pytest.mark.parametrize("pairs", [(3, 2, 2), (0, 1, 4)])
def test_the_race_agrees_with_a_plain_recursion(pairs):
    total = sum(pairs)

    def after_matching(stock, bonus):
        smaller = tuple(count - (category == bonus) for category, count in enumerate(stock))
        return [(smaller, new_bonus) for new_bonus in range(3) if new_bonus != bonus]

    def overtakes(stock, bonus, behind, moves):
        if behind >= 0 and moves and stock[bonus]:
            return sum(overtakes(*after, behind - 1, moves - 1) for after in after_matching(stock, bonus)) / 2
        return {-1: 1, 0: 0.4, 1: 0}[max(min(behind, 1), -1)]

    def they_move(ours, theirs, bonus, given_up):
        if theirs[bonus]:
            return sum(we_move(ours, *after, given_up) for after in after_matching(theirs, bonus)) / 2
        return overtakes(ours, bonus, sum(ours) + given_up - sum(theirs), max(sum(theirs) - 1, 0))

    def matching(ours, theirs, bonus, given_up):
        if ours[bonus]:
            return sum(they_move(stock, theirs, new, given_up) for stock, new in after_matching(ours, bonus)) / 2
        return 1 - overtakes(theirs, bonus, sum(theirs) - sum(ours) - given_up, total)

    @functools.cache
    def we_move(ours, theirs, bonus, given_up):
        used = total - sum(ours)
        waiting = they_move(ours, theirs, bonus, used) if used <= 3 else 0
        return max(waiting, matching(ours, theirs, bonus, given_up))

    gains = gain_from_waiting(pairs)
    stocks = list(itertools.product(*(range(count + 1) for count in pairs)))
    for ours, theirs, bonus, given_up in itertools.product(stocks, stocks, range(3), range(4)):
        used = total - sum(ours)
        expected = -1
        if given_up <= used <= 3:
            expected = they_move(ours, theirs, bonus, used) - matching(ours, theirs, bonus, given_up)
        assert abs(gains[ours][theirs][bonus, given_up] - expected) < 1e-6
