"""The program that a bot's process runs: `python -P bot_host.py BOT.py ARENA_URL`.

It reads one JSON message a line and answers each. It imports nothing from memgame, so that it starts quickly.
"""

import codecs
import contextlib
import json
import os
import random
import sys
import threading
import time
import traceback
import types
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import urlsplit

_LOOPBACK = ("127.0.0.1", "localhost", "::1", None)
_STDIN, _STDOUT, _STDERR = range(3)
_NO_VISION = 501  # The status with which the arena says that it cannot look at pictures.


class Host:
    def __init__(self, path: Path, arena: str) -> None:
        self.path = path
        self.arena = arena
        self.function: Any = None
        # The bot keeps the usual streams to print on, and the messages move to descriptors of their own.
        self.messages = os.fdopen(os.dup(_STDIN), "r")
        self.replies = os.fdopen(os.dup(_STDOUT), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
        os.dup2(_STDERR, _STDOUT)

    def reply(self, **message: Any) -> None:
        def plain(value: Any) -> Any:
            return value.tolist() if hasattr(value, "tolist") else repr(value)

        print(json.dumps(message, default=plain, skipkeys=True), file=self.replies, flush=True)

    def give_up(self, reason: str) -> NoReturn:
        """End the process outright, because a bot's retry loop would swallow an exception."""
        self.reply(error=reason, traceback="")
        os._exit(1)

    def stay_on_this_machine(self) -> None:
        """Send whatever `requests` aims elsewhere to the arena, and refuse other connections to other hosts."""
        from requests.adapters import HTTPAdapter

        send = HTTPAdapter.send

        def redirected(adapter: Any, request: Any, **options: Any) -> Any:
            url = urlsplit(request.url)
            if url.hostname not in _LOOPBACK:
                request.url = f"{self.arena}/outside/{url.path}?{url.query}"
            if hasattr(request.body, "read"):
                request.body = request.body.read()
            options["proxies"] = {}
            response = send(adapter, request, **options)
            if response.status_code == _NO_VISION and request.url.startswith(self.arena):
                self.give_up(f"it asked for vision: {response.json()['message']}")
            return response

        def guard(event: str, arguments: tuple[Any, ...]) -> None:
            host = None
            if event in ("socket.getaddrinfo", "socket.gethostbyname"):
                host = arguments[0]
            elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
                host = arguments[1][0]
            if host not in _LOOPBACK:
                raise PermissionError(f"the arena lets nothing leave this machine, and answers only `requests`: {host}")

        HTTPAdapter.send = redirected  # type: ignore[assignment,method-assign]
        sys.addaudithook(guard)

    def load(self, seed: int) -> None:
        """Run the bot's file afresh, and any modules of its own that it imported."""
        for name, module in list(sys.modules.items()):
            file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
            package_beside_bot = self.path.parent / name.partition(".")[0]
            if file.parent == self.path.parent or file.is_relative_to(package_beside_bot):
                del sys.modules[name]
        self.seed(seed)
        sys.modules["bot"] = bot = types.ModuleType("bot")
        vars(bot).update(__file__=str(self.path), persistent_data={})
        source = self.path.read_bytes()
        from_powershell = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # Its `>` writes UTF-16.
        code = compile(source.decode("utf-16") if from_powershell else source, self.path, "exec")
        exec(code, vars(bot))
        self.seed(seed)  # Again, because the bot may only now have imported NumPy.
        self.function = getattr(bot, "calculate_move", None) or getattr(bot, "calculateMove", None)
        if not callable(self.function):
            self.give_up("it defines neither calculate_move nor calculateMove")

    @staticmethod
    def seed(seed: int) -> None:
        random.seed(seed)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(seed)

    def serve(self) -> None:
        self.reply(ready=True)
        for line in self.messages:
            message = json.loads(line)
            try:
                if "seed" in message:
                    self.load(message["seed"])
                move = self.function(message["gamestate"]) if "gamestate" in message else None
                self.reply(move=move)
            except BaseException as error:
                report = traceback.TracebackException.from_exception(error)
                report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
                self.reply(error=f"{type(error).__name__}: {error}", traceback="".join(report.format()))
            with contextlib.suppress(Exception):
                sys.stdout.flush()


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    host = Host(Path(sys.argv[1]), sys.argv[2])
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    host.stay_on_this_machine()
    sys.path.insert(0, str(host.path.parent))
    del sys.argv[1:]
    host.serve()
