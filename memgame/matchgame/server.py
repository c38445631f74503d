"""The arena's web server, on loopback: the tiles, and a stand-in for Azure Computer Vision."""

import json
import re
import threading
import time
import uuid
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from PIL import Image

from memgame._pictures import encoded
from memgame.matchgame.vision import Vision

_CALL = re.compile(r"/vision/v(?:1\.0|2\.[01]|3\.[012])/+(?P<operation>analyze|ocr)/?$", re.IGNORECASE)
_MAX_BYTES = 20_000_000
Reply = tuple[int, str, bytes]  # The status, the type of the content, and the content.


def _json(status: int, value: Any) -> Reply:
    return status, "application/json", json.dumps(value).encode()


def _error(status: int, code: str, message: str) -> Reply:
    return _json(status, {"error": {"code": code, "message": message}, "code": code, "message": message})


def _nothing_seen() -> dict[str, Any]:
    """What is always present in a reply, and the whole of the reply to a bot that is only checking its key."""
    analysis = {"tags": [], "categories": [], "description": {"tags": [], "captions": []}}
    text = {"language": "unk", "orientation": "NotDetected", "textAngle": 0.0, "regions": []}
    return analysis | text | {"requestId": str(uuid.uuid4()), "metadata": {"width": 64, "height": 64, "format": "Png"}}


class TileServer(ThreadingHTTPServer):
    """Serves `pictures`, by path. `vision` is called at the first request that needs pixels read.

    Attributes:
        seconds_looking: the time spent in recognition, which is not held against a bot's deadline.
    """

    daemon_threads = True

    def __init__(self, pictures: dict[str, Callable[[], bytes]], vision: Callable[[], Vision]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pictures = pictures
        self.vision = vision
        self.address = f"http://127.0.0.1:{self.server_address[1]}"
        self._one_at_a_time = threading.Lock()
        self._seconds_looked = 0.0
        self._looking_since: float | None = None
        self._stand_in = encoded(Image.new("RGB", (64, 64), "grey"), "PNG")
        try:
            threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        except RuntimeError:
            self.server_close()
            raise

    @property
    def seconds_looking(self) -> float:
        since = self._looking_since  # Read once, because another thread may clear it.
        if since is None:
            return self._seconds_looked
        return self._seconds_looked + time.monotonic() - since

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A bot that is stopped in the middle of a request is no fault of the server's."""

    def picture(self, path: str) -> Reply:
        if path in self.pictures:
            kind = "image/png" if path.endswith(".png") else "image/jpeg"
            return 200, kind, self.pictures[path]()
        if path.startswith("/outside/"):
            return 200, "image/png", self._stand_in
        return _error(404, "404", "There is no such tile in this game.")

    def recognition(self, path: str, body: bytes) -> Reply:
        if not (call := _CALL.search(path)):
            return _error(404, "404", "The arena answers only analyze and ocr, under /vision/v1.0 to /vision/v3.2.")
        if body.lstrip().startswith(b"{"):
            try:
                fields = {key.lower(): value for key, value in json.loads(body).items()}
                url = urlsplit(str(fields.get("url") or ""))
            except ValueError:
                return _error(400, "BadArgument", "The body is not valid JSON.")
            if url.netloc == urlsplit(self.address).netloc and url.path not in self.pictures:
                return _error(400, "InvalidImageUrl", "There is no such tile in this game.")
            body = self.pictures[url.path]() if url.path in self.pictures else b""
        if body in (b"", self._stand_in):
            return _json(200, _nothing_seen())
        with self._one_at_a_time:
            self._looking_since = time.monotonic()
            try:
                return self._look(call["operation"].lower(), body)
            except Exception as error:  # Whatever keeps vision from working, the bot's author must hear of it.
                return _error(501, "VisionUnavailable", str(error))
            finally:
                self._seconds_looked = self.seconds_looking
                self._looking_since = None

    def _look(self, operation: str, image: bytes) -> Reply:
        vision = self.vision()
        try:
            return _json(200, _nothing_seen() | getattr(vision, operation)(image))
        except ValueError as error:
            return _error(400, "InvalidImageFormat", str(error))


class _Handler(BaseHTTPRequestHandler):
    server: TileServer

    def do_GET(self) -> None:
        self._send(*self.server.picture(urlsplit(self.path).path))

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length") or 0)
        if length > _MAX_BYTES:
            self._send(*_error(400, "InvalidImageSize", f"The picture is over {_MAX_BYTES // 10**6} MB."))
        else:
            self._send(*self.server.recognition(urlsplit(self.path).path, self.rfile.read(length)))

    def _send(self, status: int, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Requests are not logged."""
