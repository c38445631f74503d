"""A bot file, run in a process of its own. That guards against accidents; it is no sandbox."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from memgame.matchgame.game import Forfeit
from memgame.matchgame.server import TileServer

_START_SECONDS = 60
_MOST_SECONDS_LOOKING = 600


@contextlib.contextmanager
def needing_a_process() -> Iterator[None]:
    """Explain a failure to set a bot file going. It is no fault of the bot's, so it is no forfeit."""
    try:
        yield
    except (ImportError, OSError, RuntimeError) as error:
        raise RuntimeError(
            f"a bot file cannot run here ({error}): it needs a process of its own, a local server and psutil, "
            "which a browser lacks. The built-in bots need none of them"
        ) from error


class BotProcess:
    """The process is kept from game to game, and replaced after any failure."""

    def __init__(self, path: Path, server: TileServer, deadline: float, show_prints: bool) -> None:
        import psutil  # A browser has none, and only bot files need it.

        self._psutil = psutil
        self.path = path
        self.server = server
        self.deadline = deadline
        self.show_prints = show_prints
        self._process: subprocess.Popen[bytes] | None = None

    def new_game(self, seed: int) -> None:
        if self._process is None:
            with needing_a_process():
                self._start()
            self._ask(None, _START_SECONDS, "starting")
        self._ask({"seed": seed}, 3 * self.deadline + 5, "loading")

    def calculate_move(self, gamestate: dict[str, Any]) -> Any:
        return self._ask({"gamestate": gamestate}, self.deadline, "a move")

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(self._psutil.NoSuchProcess):
                for child in self._psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            process.kill()
            with contextlib.suppress(OSError):
                process.stdin.close()  # type: ignore[union-attr]
            process.wait()

    def _start(self) -> None:
        hidden = ("_proxy", "azure_vision_key")
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith(hidden)}
        environment |= {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace", "NO_PROXY": "*"}
        host = Path(__file__).with_name("bot_host.py")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-B", host, self.path, self.server.address],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if self.show_prints else subprocess.DEVNULL,
            cwd=self.path.parent,
            env=environment,
            start_new_session=True,
        )
        self._replies: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()

    def _ask(self, message: Any, seconds: float, task: str) -> Any:
        try:
            return self._exchange(message, seconds, task)
        except BaseException:
            self.close()
            raise

    def _exchange(self, message: Any, seconds: float, task: str) -> Any:
        process: Any = self._process
        if message:
            with contextlib.suppress(OSError):
                process.stdin.write(json.dumps(message).encode() + b"\n")
                process.stdin.flush()
        line = self._reply_within(seconds)
        if line is None:
            raise Forfeit(f"it missed the deadline of {seconds:g} s for {task}")
        if not line:
            raise Forfeit(f"its process ended during {task}")
        reply = json.loads(line)
        if "error" in reply:
            raise Forfeit(reply["error"], reply["traceback"])
        return reply.get("move")

    def _reply_within(self, seconds: float) -> bytes | None:
        """The next line, which is empty if the process has ended, or None if time runs out."""
        started = time.monotonic()
        looking_before = self.server.seconds_looking
        while True:
            excused = min(self.server.seconds_looking - looking_before, _MOST_SECONDS_LOOKING)
            if time.monotonic() - started >= seconds + excused:
                return None
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=0.02)


def _listen(stream: IO[bytes], replies: queue.Queue[bytes]) -> None:
    with stream:
        for line in stream:
            replies.put(line)
    replies.put(b"")
