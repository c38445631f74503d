import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from random import Random

import nbformat
import pytest
from helpers import needs
from PIL import Image

import memgame as mg
from memgame.board import Board, Sitting
from memgame.board.review import review_html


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
    board._receive(None, {"kind": "flip", "position": 0}, [])
    assert json.dumps(board.scene).count("data:image") == 1
    assert "image/png" in board._repr_mimebundle_()[0]


def test_a_flip_that_cannot_be_logged_is_not_made(tmp_path):
    board = Board(log=tmp_path / "log.csv")
    (tmp_path / "log.csv").write_text("my,own,table\n")
    board._receive(None, {"kind": "flip", "position": 0}, [])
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
        (0.6, "You 0, computer 0. Your turn.", "You 3, computer 0. Finished."),
    ],
)
def test_the_status_line(opponent, at_first, at_last):
    board = Board(3, opponent=opponent, log=None, seed=1)
    assert board.scene["status"] == at_first
    for position in sorted(range(6), key=board.sitting.table.deck.__getitem__):
        board._receive(None, {"kind": "flip", "position": position}, [])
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


@pytest.fixture
def lab(tmp_path):
    """The address of a real JupyterLab, on loopback, that serves the temporary folder."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"""--no-browser --allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token=test
        --LabApp.expose_app_in_browser=True --LabApp.news_url= --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"""
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / f".{name}") for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/api").close()
                    break
                except OSError:
                    time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@needs("playwright", program="chromium")
def test_a_whole_game_in_a_real_browser(lab, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    source = "from memgame.board import Board\nBoard(pairs=6, faces=[f'secret{n}' for n in range(6)], seed=1)"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata=kernel), tmp_path / "a.ipynb"
    )
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 1200, "height": 1300}
        )
        page.set_default_timeout(60_000)
        frames = []
        page.on("websocket", lambda channel: channel.on("framereceived", frames.append))
        page.goto(f"{lab}/lab/tree/a.ipynb?token=test")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        )
        page.evaluate("jupyterapp.restored.then(() => {})")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        cards, status = page.locator(".memgame-card"), page.locator(".memgame-status")
        expect(cards).to_have_count(12)
        page.fill(".memgame input", "Zoë")
        page.select_option(".memgame [name=pairs]", "4")
        expect(cards).to_have_count(8)
        assert not any(f"secret{n}" in str(frame) for n in range(6) for frame in [*frames, page.content()])

        clicked, seen, left = [], {}, set(range(8))

        def flip(position):
            cards.nth(position).click()
            expect(cards.nth(position)).not_to_have_attribute("data-state", "unseen")
            clicked.append(position)
            seen[position] = cards.nth(position).text_content()
            return position

        while left:
            first = flip(min(left - seen.keys() or left))
            partners = [p for p in left - {first} if seen.get(p) == seen[first]]
            second = flip(partners[0] if partners else min(left - seen.keys()))
            if seen[first] == seen[second]:
                left -= {first, second}
            else:
                expect(cards.nth(first)).to_have_text("")
        expect(page.locator(".memgame-review")).to_contain_text(f"You took {len(clicked) // 2} moves")
        expect(page.locator(".memgame-review")).to_contain_text("Your estimated memory")
        page.screenshot(path=tmp_path / "board.png")

        page.select_option(".memgame [name=opponent]", "Computer, 100% memory")
        page.get_by_text("New game").click()
        expect(status).to_contain_text("Your turn")
        for key in ("Tab", "ArrowDown", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(cards.nth(5)).to_have_attribute("data-state", "face up")
        for key in ("ArrowRight", "Space"):
            page.keyboard.press(key)
        expect(status).to_contain_text("The computer's turn")
        page.wait_for_function(
            "[...document.querySelectorAll('.memgame-card')].some((card, n) => n != 5 && n != 6 && card.textContent)"
        )
        page.close()

    log = mg.read_log(tmp_path / "flips.csv")
    whole, cut_short = (game for _, game in log.groupby("game", sort=False))
    assert (list(whole.position), list(whole.face)) == (clicked, [seen[position] for position in clicked])
    assert (list(cut_short.position[:2]), cut_short.mover.iloc[2], set(log.player)) == ([5, 6], "computer", {"Zoë"})
