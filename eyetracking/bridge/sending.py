"""Sending samples as numbered batches, each again and again until the server has it."""

import http.client
import json
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import msgspec

from eyetracking.bridge.sources import RETRY_SECONDS, Sample
from eyetracking.live.batch import MOST_SAMPLES, Batch, Source

PAUSE_SECONDS = 0.05
IDLE_SECONDS = 1
PATIENCE_SECONDS = 10


class Stopped(ValueError):
    """The server has refused, so trying again would not help."""


class Ended(Stopped):
    """The token no longer opens a recording."""


class Server:
    """The sample API. No redirect is followed, so the token goes nowhere else."""

    def __init__(self, address: str, token: str) -> None:
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise Stopped(f"{address} is no web address. Copy the command from the live page.")
        secure = parts.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        self._connection = connect(parts.hostname, parts.port, timeout=PATIENCE_SECONDS)
        self._path, self.asked_at = parts.path, 0.0
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def ask(self, body: bytes | None = None) -> dict[str, Any]:
        """Send a batch, or nothing, and get the recording's counts. ConnectionError may pass."""
        self.asked_at = time.monotonic()
        try:
            self._connection.request("POST" if body else "GET", self._path, body, self._headers)
            response = self._connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            raise ConnectionError(error) from None
        if response.status >= 500 or response.status in (408, 429):
            raise ConnectionError(f"it answered {response.status}")
        if response.headers.get_content_type() != "application/json":
            raise Stopped(f"This address is not Lexiscope's sample API ({response.status}).")
        answer: dict[str, Any] = json.loads(content)
        if response.status != 200:
            raise (Ended if response.status == 401 else Stopped)(answer.get("detail"))
        return answer

    def close(self) -> None:
        self._connection.close()


class Bridge:
    """Samples wait in memory, in order, for as long as the server is away."""

    def __init__(
        self, server: Server, source: Source, *, first: int, say: Callable[[str], None]
    ) -> None:
        self.sent = 0
        self._server, self._source, self._number, self._say = server, source, first, say
        self._waiting: deque[Sample] = deque()
        self._in_hand: list[Sample] = []

    @property
    def unsent(self) -> int:
        return len(self._in_hand) + len(self._waiting)

    def run(self, samples: Iterator[Sample], stop: threading.Event) -> None:
        """Carry samples until they end or the server refuses."""
        reader = threading.Thread(target=self._read, args=[samples, stop], daemon=True)
        reader.start()
        try:
            while reader.is_alive():
                time.sleep(PAUSE_SECONDS)
                self.flush()
                self._ask_if_idle()
            self.flush()
        finally:
            stop.set()

    def flush(self) -> None:
        """Send what is waiting now. A batch that was not acknowledged goes again, unchanged."""
        goal = self.sent + self.unsent
        while self.sent < goal:
            if not self._in_hand:
                self._gather()
            trials, seconds, x, y = map(list, zip(*self._in_hand, strict=True))
            batch = Batch(self._number, self._source, seconds, x, y, trials[0])
            try:
                self._server.ask(msgspec.json.encode(batch))
            except ConnectionError:
                self._say("The server does not answer. Keeping the samples, and still trying.")
                time.sleep(RETRY_SECONDS)
                continue
            self._say("Sending to the server. Press Ctrl+C to stop.")
            self._number, self.sent, self._in_hand = self._number + 1, self.sent + len(x), []

    def _ask_if_idle(self) -> None:
        """Without this, a bridge whose tracker is silent would outlive its recording."""
        if time.monotonic() - self._server.asked_at > IDLE_SECONDS:
            with suppress(ConnectionError):
                self._server.ask()

    def _gather(self) -> None:
        batch, waiting = self._in_hand, self._waiting
        batch.append(waiting.popleft())
        while waiting and len(batch) < MOST_SAMPLES:
            if waiting[0].trial != batch[-1].trial or waiting[0].seconds < batch[-1].seconds:
                break
            batch.append(waiting.popleft())

    def _read(self, samples: Iterator[Sample], stop: threading.Event) -> None:
        for sample in samples:
            if stop.is_set():
                return
            self._waiting.append(sample)
