"""Whose flips count, reshuffles, and leaving out what cannot be read."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import memgame as mg
from memgame.people import LogError, inspect_log, log_of
from memgame.people.fitting.flips import prepared

PLAYER = mg.cards.PaperPlayer(mg.Memory.uniform(0.6))
LOG = log_of(mg.cards.play_many(5, PLAYER, 6, seed=1), player="sam")
IS_OTHERS = LOG.move % 3 == 0


def with_movers(person, other):
    return LOG.assign(mover=np.where(IS_OTHERS, other, person))


def same_fit(a, b):
    pd.testing.assert_frame_equal(mg.fit(a), mg.fit(b))


@pytest.mark.parametrize(
    ("person", "other"), [("Human", " COMPUTER"), ("", "Computer"), ("sam", "computer"), ("player", "Hint")]
)
def test_known_movers_in_any_spelling(person, other):
    assert inspect_log(with_movers(person, other)).notes == []
    assert mg.fit(with_movers(person, other)).flips.item() == (~IS_OTHERS).sum()


def test_a_mover_named_on_the_first_flip_makes_the_whole_move():
    log = with_movers("player", "computer")
    same_fit(log.assign(mover=log.mover.where(log.index % 2 == 0, "")), log)


@pytest.mark.parametrize(("person", "other"), [("human", "robot"), ("", "Nao"), ("A", "B"), (0, 1)])
def test_an_unknown_mover_is_never_fitted_in_silence(person, other):
    with pytest.raises(LogError, match="person="):
        mg.fit(with_movers(person, other))
    same_fit(mg.read_log(with_movers(person, other), person=person), with_movers("player", "computer"))


def test_a_lone_unknown_mover_is_noted():
    assert "person='X'" in inspect_log(with_movers("X", "computer")).notes[0]


def test_a_machine_in_a_column_of_another_name_is_noted():
    log = with_movers("child", "Robot").rename(columns={"mover": "agent"})
    assert "'mover': 'agent'" in inspect_log(log).notes[0]
    assert inspect_log(log, {"mover": None}).notes == []


@pytest.mark.parametrize(("yes", "no"), [(True, False), ("row 2", "none"), (1, 0), ("x", "")])
def test_hinted_flips_are_seen_and_not_fitted(yes, no):
    log = LOG.assign(Suggestion=np.where(IS_OTHERS, yes, no))
    assert "'hinted': 'suggestion'" in inspect_log(log).notes[0]
    same_fit(mg.read_log(log, {"hinted": "Suggestion"}), with_movers("player", "computer"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"person": "smaa"}, "no mover is 'smaa'; there are 'player' and 'computer'"),
        ({"columns": {"hinted": "hnit"}}, "no file has the column 'hnit'"),
        ({"errors": "ignore"}, "errors must be"),
        ({"player_from": "file"}, "for a DataFrame"),
    ],
)
def test_an_option_that_fits_nothing_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        mg.read_log(with_movers("player", "computer"), **options)


@pytest.mark.parametrize("model", ["lapses", "decay"])
@pytest.mark.parametrize("marked", [[11], [12], [12, 13], range(12, 999)])
def test_a_reshuffle_is_fitted_as_a_new_game_with_the_cards_left(tmp_path, marked, model):
    [whole] = mg.cards.play_many(6, PLAYER, 1, seed=2)
    before = log_of([whole]).iloc[:12]
    won = before.face[before.duplicated(["move", "face"])]
    left = sorted(set(range(6)) - set(won))
    assert 1 < len(left) < 6
    after = log_of(mg.cards.play_many(len(left), PLAYER, 1, seed=3))
    joined = pd.concat([before, after.assign(face=after.face.map(left.__getitem__), pairs=6)], ignore_index=True)
    joined = joined.drop(columns="move").assign(mixed=joined.index.isin(marked))
    log = mg.read_log(joined, {"reshuffled": "mixed"})
    as_two_games = mg.fit(pd.concat([before, after.assign(game=2)]), model)
    pd.testing.assert_frame_equal(mg.fit(log, model), as_two_games.assign(games=1))
    log.to_csv(tmp_path / "saved.csv", index=False)
    pd.testing.assert_frame_equal(mg.read_log(tmp_path / "saved.csv"), log)


def test_a_pair_that_was_won_does_not_return_with_a_reshuffle():
    log = pd.DataFrame({"position": [1, 2, 1, 2], "face": "oak", "mixed": [0, 1, 0, 0]})
    with pytest.raises(LogError, match="row 2: 'oak' was won before the reshuffle"):
        mg.read_log(log, {"reshuffled": "mixed"})


def test_a_card_too_many_is_noted_if_no_position_looks_wrong():
    log = pd.DataFrame({"position": [1, 7, 1, 2, 3, 4], "match": [0, 0, 0, 1, 0, 1]})
    assert "wins every card but one" in inspect_log(log).notes[0]
    with pytest.raises(LogError, match="at least 3 pairs, in a deck of 2"):
        mg.read_log(log, pairs=2)


def test_a_counter_that_starts_again_is_noted_even_if_the_games_could_be_one():
    log = pd.DataFrame({"trial": [1, 2, 3, 4] * 2, "position": range(8), "match": [0, 1] * 4})
    assert "'flip': 'trial'" in inspect_log(log).notes[0]
    assert list(mg.read_log(log, {"flip": "trial"}).pairs) == [2] * 8


def test_rows_and_columns_give_the_reading_order():
    log = LOG.assign(row=LOG.position // 4 + 1, column=LOG.position % 4 + 1)
    assert list(prepared(log)[1].reading_order) == list(LOG.position)
    assert list(prepared(mg.read_log(log.drop(columns="position")))[1].reading_order) == list(LOG.position)
    assert set(prepared(log.assign(row=log.index))[1].reading_order) == {-1}


SPOIL = {
    "lose the row": lambda log, row: log.drop(index=row),
    "repeat the row": lambda log, row: log.loc[sorted([*log.index, row])],
    "blank the position": lambda log, row: log.assign(position=log.position.mask(log.index == row, "")),
    "garble the move": lambda log, row: log.assign(move=log.move.mask(log.index == row, "x")),
    "break a formula": lambda log, row: log.assign(face=log.face.mask(log.index == row, "#N/A")),
    "change the face": lambda log, row: log.assign(face=log.face.mask(log.index == row, "odd")),
    "change the deck": lambda log, row: log.assign(pairs=log.pairs.mask(log.index == row, "4")),
}
BEFORE_THE_LAST_MOVE = LOG.index[LOG.move < LOG.groupby("game").move.transform("max")].tolist()


@given(st.sampled_from(BEFORE_THE_LAST_MOVE), st.sampled_from(list(SPOIL)))
def test_skipping_loses_the_spoilt_game_and_no_other(row, how):
    spoilt = SPOIL[how](LOG.astype(str), row)
    with pytest.raises(LogError):
        mg.read_log(spoilt)
    summary = inspect_log(spoilt, errors="skip")
    pd.testing.assert_frame_equal(summary.log, mg.read_log(LOG[LOG.game != LOG.game[row]]))
    [what] = summary.left_out.what
    assert what.startswith(f"game {LOG.game[row]} of sam")


def is_possible(positions, faces, pairs):
    """The rules, flip by flip."""
    face_at, won = {}, set()
    for flip, (position, face) in enumerate(zip(positions, faces, strict=True)):
        is_second = flip % 2 == 1
        if position in won or face_at.setdefault(position, face) != face:
            return False
        if is_second and position == positions[flip - 1]:
            return False
        if is_second and face == faces[flip - 1]:
            won |= {position, positions[flip - 1]}
    shown = list(face_at.values())
    return len(set(shown)) <= pairs and max(map(shown.count, shown)) <= 2


@given(st.lists(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9)), min_size=1, max_size=7), min_size=1))
def test_exactly_the_possible_games_are_kept(games):
    rows = [(0, 0, 0)]
    for game, flips in enumerate(games, start=1):
        rows += [(game, position, position // 2 if luck > 3 else luck) for position, luck in flips]
    log = pd.DataFrame(rows, columns=["game", "position", "face"])
    possible = [game for game, its in log.groupby("game") if is_possible(list(its.position), list(its.face), 3)]
    assert list(inspect_log(log, pairs=3, errors="skip").log.game.unique()) == possible


def test_a_column_that_flags_a_robot_is_noted():
    log = LOG.assign(is_robot=IS_OTHERS.astype(int))
    assert "'mover': 'is_robot'" in inspect_log(log).notes[0]
    same_fit(mg.read_log(log, {"mover": "is_robot"}, person=0), with_movers("player", "computer"))


def test_a_machine_is_not_offered_as_the_person():
    with pytest.raises(LogError, match="person='kid7'"):
        mg.read_log(with_movers("robot", "kid7"))


def test_game_numbers_that_start_again_get_advice_that_works():
    log = pd.concat([LOG[LOG.game <= 3], LOG[LOG.game > 3].assign(game=lambda later: later.game - 3)])
    with pytest.raises(LogError, match="'game': None"):
        mg.read_log(log)
    same_fit(mg.read_log(log, {"game": None}), LOG)


def test_games_that_nothing_tells_apart_get_advice():
    with pytest.raises(LogError, match="add a game or a move column"):
        mg.read_log(LOG.drop(columns=["game", "move"]))


def test_a_mistyped_position_is_named_in_a_log_with_a_row_to_a_move():
    moves = [("[0, 0]", "[0, 1]", 0), ("[0, 0]", "[0, 2]", 1), ("[1, 0]", "[1, 1]", 0), ("[1, 1]", "[0, 1]", 1)]
    log = pd.DataFrame([*moves, ("[1, 2]", "[1: 0]", 1)], columns=["position1", "position2", "match"])
    with pytest.raises(LogError, match=r"row 4: the position '\[1: 0\]'"):
        mg.read_log(log)
