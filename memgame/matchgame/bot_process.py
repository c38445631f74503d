"""A bot file, run in a process of its own. That guards against accidents; it is no sandbox."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any

import psutil

from memgame.matchgame.server import TileServer

_START_SECONDS = 60
_MOST_SECONDS_LOOKING = 600


class Forfeit(Exception):
    """A bot failed. `trace` is its traceback, if it has one."""

    def __init__(self, reason: str, trace: str = "") -> None:
        super().__init__(reason)
        self.trace = trace


class BotProcess:
    """The process is kept from game to game, and replaced after any failure."""

    def __init__(self, path: Path, server: TileServer, deadline: float, show_prints: bool) -> None:
        self.path, self.server, self.deadline, self.show_prints = path, server, deadline, show_prints
        self._process: subprocess.Popen[bytes] | None = None

    def new_game(self, seed: int) -> None:
        if self._process is None:
            self._start()
        self._ask({"seed": seed}, 3 * self.deadline + 5, "loading")

    def calculate_move(self, gamestate: dict[str, Any]) -> Any:
        return self._ask({"gamestate": gamestate}, self.deadline, "a move")

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(psutil.NoSuchProcess):
                for child in psutil.Process(process.pid).children(recursive=True):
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
        self._ask(None, _START_SECONDS, "starting")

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
        limit, looked = time.monotonic() + seconds, self.server.seconds_looking
        while time.monotonic() < limit + min(self.server.seconds_looking - looked, _MOST_SECONDS_LOOKING):
            with contextlib.suppress(queue.Empty):
                if not (line := self._replies.get(timeout=0.02)):
                    raise Forfeit(f"its process ended during {task}")
                if "error" in (reply := json.loads(line)):
                    raise Forfeit(reply["error"], reply["traceback"])
                return reply.get("move")
        raise Forfeit(f"it missed the deadline of {seconds:g} s for {task}")


def _listen(stream: IO[bytes], replies: queue.Queue[bytes]) -> None:
    with stream:
        for line in stream:
            replies.put(line)
    replies.put(b"")
