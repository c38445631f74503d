import json
import shutil
from pathlib import Path
from random import Random

import pytest
from helpers import assert_mean
from matplotlib.figure import Figure
from PIL import Image

import memgame as mg
from memgame.board import Board, Sitting, visit
from memgame.board.review import review_html


def send(board, kind, **details):
    board._receive(None, {"kind": kind, **details}, [])


def finish(sitting, memory=0.6):
    person, rng = mg.cards.PaperPlayer(mg.Memory.uniform(memory)), Random(1)
    while not sitting.table.finished:
        if sitting.computers_turn:
            sitting.computer_flips()
        else:
            sitting.flip(person.choose(sitting.table.view(), rng))


@pytest.mark.parametrize("opponent", [None, 0.5, mg.duel(8).player])
def test_a_game_is_logged_flip_by_flip_and_only_the_persons_flips_are_fitted(tmp_path, opponent):
    sitting = Sitting(8, opponent=opponent, log=tmp_path / "log.csv", seed=1)
    sitting.flip(3)
    assert list(mg.read_log(tmp_path / "log.csv").position) == [3]
    finish(sitting)
    log = mg.read_log(tmp_path / "log.csv")
    assert list(log.position) == [flip.position for flip in sitting.table.flips]
    assert mg.fit(log).flips.iloc[0] == sum(log.mover == "player")


def test_users_text_stays_text(tmp_path):
    faces = {"=1+1": "two", "<b>x</b>": "NA", "-3": 'a,"b"', "'=": "007"}
    for _ in range(2):
        finish(Sitting(faces=faces, log=tmp_path / "log.csv", player="@me", seed=1), memory=0.1)
    log = mg.read_log(tmp_path / "log.csv")
    assert (set(log.face), set(log.player), log.game.nunique()) == ({*faces, *faces.values()}, {"@me"}, 2)
    assert ",=" not in (tmp_path / "log.csv").read_text(encoding="utf-8")
    finish(sitting := Sitting(faces=["<i>a", "<i>b", "<i>c"], seed=1), memory=0)
    assert "&lt;i&gt;" in review_html(sitting)
    assert "<i>" not in review_html(sitting)


def test_lapses_are_the_flips_that_perfect_memory_would_not_make():
    finish(perfect := Sitting(8, seed=1), memory=1)
    assert perfect.lapses == []
    sitting = Sitting(3, seed=1)
    (a1, a2), (b1, _), _ = ([p for p, pair in enumerate(sitting.table.deck) if pair == face] for face in range(3))
    for position in (a1, b1, b1, a1, a2, b1, b1):
        sitting.flip(position)
    assert [(flip, why[:2]) for flip, why in sitting.lapses] == [(2, "M2"), (3, "M4"), (5, "M3"), (6, "M1")]


def test_the_page_gets_a_face_only_while_it_shows(tmp_path):
    for name in ("red", "blue"):
        Image.new("RGB", (900, 600), name).save(tmp_path / f"{name}.png")
    board = Board(faces=tmp_path, log=None, seed=1)
    assert ".png" not in json.dumps(board.scene)
    send(board, "flip", position=0)
    assert json.dumps(board.scene).count("data:image") == 1
    assert "image/png" in board._repr_mimebundle_()[0]


def test_a_flip_that_cannot_be_logged_is_not_made(tmp_path):
    board = Board(log=tmp_path / "log.csv")
    (tmp_path / "log.csv").write_text("my,own,table\n")
    send(board, "flip", position=0)
    assert "other columns" in board.scene["status"]
    assert (board.sitting.table.flips, (tmp_path / "log.csv").read_text()) == ([], "my,own,table\n")


def test_a_log_whose_last_line_lost_its_ending_is_continued_on_a_new_line(tmp_path):
    path = tmp_path / "log.csv"
    sitting = Sitting(log=path, seed=1)
    sitting.flip(0)
    path.write_bytes(path.read_bytes().rstrip())
    sitting.flip(1)
    assert list(mg.read_log(path).position) == [0, 1]


@pytest.mark.parametrize(
    ("opponent", "at_first", "at_last"),
    [
        (None, "Moves: 0. Pairs found: 0 of 3.", "Moves: 3. Pairs found: 3 of 3. Finished."),
        (0.6, "You 0, computer 0. Your turn.", "You 3, computer 0. Finished. You win!"),
    ],
)
def test_the_status_line(opponent, at_first, at_last):
    board = Board(3, opponent=opponent, log=None, seed=1)
    assert board.scene["status"] == at_first
    for position in sorted(range(6), key=board.sitting.table.deck.__getitem__):
        send(board, "flip", position=position)
    assert board.scene["status"] == at_last


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pairs": 51}, "at most 50"),
        ({"faces": ["a", "a"]}, "2 pairs"),
        ({"faces": ["no.png"]}, "no.png"),
        ({"opponent": 60}, "write 0.6"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(ValueError, match=cause):
        Board(**options)


def begun(flips=5, name="Ann", **options):
    """A board at which someone has typed their name and turned over the first few cards."""
    board = Board(**options)
    send(board, "shown")
    for _ in range(flips):
        send(board, "flip", position=board.sitting.table.view().unseen[0], player=name, columns=2)
        while board.scene["waiting"]:
            send(board, "tick", count=board.scene["count"])
    return board


def shown_again(**options):
    """The cell is run again, in a kernel that has forgotten the name."""
    visit._SHARED_NAME_BOXES.clear()
    board = Board(**options)
    send(board, "shown")
    return board


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(visit, "_SHARED_NAME_BOXES", {})
    monkeypatch.setattr(visit, "_UNLOGGED_GAMES", {})


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"seed": 1},
        {"log": None},
        {"opponent": 0.2, "pairs": 20},
        {"faces": {"=a": "b,c", "é": '"', "x": "y", "z": "z"}},
    ],
    ids=str,
)
def test_an_unfinished_game_is_resumed_and_ends_as_one_game(options):
    before = begun(**options).sitting
    board = shown_again(**options)
    after = board.sitting
    assert (after.faces, after.lapses, after.columns) == (before.faces, before.lapses, 2)
    assert after.log.equals(before.log)
    assert (board.scene["settings"]["player"], "game is back" in board.scene["note"]) == ("Ann", True)
    finish(after)
    if after.path:
        assert list(mg.read_log("flips.csv").position) == [flip.position for flip in after.table.flips]
        assert shown_again(**options).sitting.table.flips == []


def test_a_game_chosen_in_the_menus_is_resumed_too():
    board = begun(flips=0)
    send(board, "new", pairs=5, opponent="Computer, 40% memory", player="Ann")
    send(board, "flip", position=3)
    assert shown_again().scene["settings"] == {"player": "Ann", "pairs": 5, "opponent": "Computer, 40% memory"}


@pytest.mark.parametrize(
    "other",
    [
        {"pairs": 9},
        {"condition": "loud"},
        {"player": "Bo"},
        {"faces": [*"abcdefgh"]},
        {"opponent": 1},
        {"log": "b.csv"},
    ],
    ids=str,
)
def test_a_board_with_other_arguments_starts_afresh(other):
    begun()
    assert shown_again(**other).sitting.table.flips == []


def test_a_program_that_shows_no_board_always_gets_a_new_game():
    begun(seed=1)
    assert Board(seed=1).sitting.table.flips == []


@pytest.mark.parametrize(
    "spoil", [lambda text: "", lambda text: text.replace(",1,0,", ",1,9,")], ids=["gone", "edited"]
)
def test_a_game_that_the_log_no_longer_has_is_not_resumed(spoil):
    begun(seed=1)
    Path("flips.csv").write_bytes(spoil(Path("flips.csv").read_bytes().decode()).encode())
    assert shown_again(seed=1).sitting.table.flips == []


def test_a_game_that_ends_or_is_given_up_leaves_only_the_log():
    board = begun(pairs=4, flips=1)
    assert len(list(Path().iterdir())) == 2
    send(board, "new", pairs=2, opponent="Nobody")
    assert shown_again(pairs=4).sitting.table.flips == []
    for position in sorted(range(4), key=board.sitting.table.deck.__getitem__):
        send(board, "flip", position=position)
    assert list(Path().iterdir()) == [Path("flips.csv")]


def test_a_stored_bookmark_is_resumed():
    shutil.copytree(Path(__file__).parent / "fixtures" / "bookmark_1", ".", dirs_exist_ok=True)
    sitting = shown_again().sitting
    assert (sitting.player, [flip.position for flip in sitting.table.flips]) == ("Ann", [0, 1, 2, 3, 4])


def test_two_boards_cannot_tell_two_stories_of_one_game():
    first, second = begun(flips=1), shown_again()
    send(second, "flip", position=1)
    send(first, "flip", position=2)
    assert "another board" in first.scene["status"]
    send(first, "flip", position=5)
    assert list(mg.read_log("flips.csv").position) == [0, 1, 5]


def test_a_board_that_has_fallen_behind_cannot_rename_the_game():
    stale = begun(flips=1)
    finish(shown_again().sitting)
    send(stale, "flip", position=5, player="Bo")
    assert (set(mg.read_log("flips.csv").player), stale.sitting.table.finished) == ({"Ann"}, True)


def test_a_game_is_resumed_only_against_the_same_opponent():
    begun(flips=1, opponent=mg.cards.PaperPlayer(mg.Memory(m3=0.1)))
    assert not shown_again(opponent=mg.cards.PaperPlayer(mg.Memory(m3=0.9))).sitting.table.flips
    assert shown_again(opponent=mg.cards.PaperPlayer(mg.Memory(m3=0.1))).sitting.table.flips


@pytest.mark.parametrize("label", ["1", 7, "round one"])
def test_a_program_may_label_its_own_games(label):
    for player in ("Ann", "Bo"):
        board = Board(3, player=player, seed=1)
        board.sitting.game = label
        send(board, "flip", position=0)
        send(board, "flip", position=1, player="Cy")
        finish(board.sitting)
    log = mg.read_log("flips.csv")
    assert (list(log.player.unique()), set(log.game.astype(str))) == (["Ann", "Bo"], {str(label)})


def test_the_last_pair_may_be_taken_in_either_order():
    sitting = Sitting(2, seed=1)
    (a1, a2), (b1, b2) = ([card for card in range(4) if sitting.table.deck[card] == face] for face in range(2))
    for position in (a1, b1, a2, a1, b1, b2):
        sitting.flip(position)
    assert (sitting.table.finished, sitting.lapses) == (True, [])


def test_a_new_name_takes_the_game_only_if_that_person_plays_on():
    board = begun(name="Ann")
    send(board, "new", pairs=8, opponent="Nobody", player="Bo")
    send(board, "flip", position=0)
    before = Path("flips.csv").read_bytes()
    send(board, "name", player='=Cy, "é"')
    assert (Path("flips.csv").read_bytes(), "Bo began this game" in board.scene["note"]) == (before, True)
    send(board, "flip", position=1)
    assert list(mg.read_log("flips.csv").player) == ["Ann"] * 5 + ['=Cy, "é"'] * 2
    assert Path("flips.csv").read_bytes().startswith(before.replace(b"\nBo,", '\n"\'=Cy, ""é""",'.encode()))


def test_boards_share_a_name_unless_they_were_given_one_or_have_another_log():
    boards = [Board(), Board(condition="loud"), Board(player="Sam"), Board(log="other.csv")]
    send(boards[0], "name", player=" Zoë ")
    assert [board.scene["settings"]["player"] for board in [*boards, Board()]] == ["Zoë", "Zoë", "Sam", "", "Zoë"]


def test_a_card_of_a_miss_cannot_be_flipped_again_until_it_has_turned_back():
    board = Board(seed=1, log=None)
    other = next(card for card, face in enumerate(board.sitting.faces) if face != board.sitting.faces[0])
    for position in (0, other, other, 0):
        send(board, "flip", position=position)
    assert (len(board.sitting.log), board.sitting.lapses) == (2, [])
    send(board, "tick", count=board.scene["count"])
    send(board, "flip", position=other)
    assert len(board.sitting.log) == 3


def test_each_result_against_the_computer_is_announced():
    endings = {}
    for seed in range(30):
        board = Board(4, opponent=0.6, log=None, seed=seed)
        finish(board.sitting)
        send(board, "shown")
        yours, theirs = board.sitting.table.scores
        endings.setdefault((yours > theirs) - (yours < theirs), set()).add(board.scene["ending"])
    assert endings == {1: {"You win!"}, 0: {"It is a draw."}, -1: {"The computer wins."}}


def test_either_face_of_a_couple_may_lie_first():
    deals = [[face.name for face in Sitting(faces={"a": "A", "b": "B"}, seed=seed).faces] for seed in range(400)]
    assert_mean([deal.index("a") < deal.index("A") for deal in deals], 0.5)


def test_the_picture_in_a_saved_notebook_says_that_it_is_one(monkeypatch):
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.extend(figure.texts))
    Board(log=None)._repr_mimebundle_()
    assert [text.get_text() for text in drawn] == ["Only a picture.\nRun the cell to play."]
