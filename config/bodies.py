"""Refusing a large request on sight of its headers.

Waitress writes a whole body to disk before Django sees any of it, so this has to happen there.
"""

import copy
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module

from django.conf import settings
from django.contrib import auth
from django.db import DatabaseError, connection
from django.http import HttpRequest, parse_cookie
from django.urls import Resolver404, resolve
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from eyetracking.recordings import upload_views
from records.api.authentication import holds_token
from records.models import Member
from records.tables.limits import MEGABYTE

FROM_ANYONE: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
FROM_A_MEMBER = 220 * MEGABYTE  # a sample's two files
OF_GAZE = upload_views.LARGEST_REQUEST
LINGER_SECONDS = 5


def allowance(path: str, headers: Mapping[str, str]) -> int:
    """How many bytes this request may bring. Only members upload, and only through forms."""
    if not headers.get("CONTENT_TYPE", "").startswith("multipart/form-data"):
        return FROM_ANYONE
    try:
        route = resolve(path).view_name
        if member := _member(headers.get("COOKIE", "")):
            of_gaze = route == "recording_upload" and member.may("gaze.record")
            return OF_GAZE if of_gaze else FROM_A_MEMBER
        return FROM_A_MEMBER if holds_token(headers.get("AUTHORIZATION", "")) else FROM_ANYONE
    except (Resolver404, DatabaseError):
        return FROM_ANYONE
    finally:
        connection.close()


def _member(cookies: str) -> Member | None:
    request, key = HttpRequest(), parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    user = auth.get_user(request)
    return user if isinstance(user, Member) else None


class _Parser(HTTPRequestParser):
    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.chunked or self.content_length > FROM_ANYONE:
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = allowance(self.path, self.headers) + 1

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if not isinstance(self.error, RequestEntityTooLarge):
            return consumed
        limit = self.adj.max_request_body_size // MEGABYTE
        advice = "Send a smaller file, or fewer at once."
        if limit == FROM_ANYONE // MEGABYTE:
            advice = "If you were uploading a file, you have been signed out. Sign in again."
        self.error = RequestEntityTooLarge(
            f"This is over the limit of {limit:,} MB, and nothing was saved. {advice}"
        )
        self.expect_continue = False  # or waitress would ask for the body all the same
        return len(data)


class LimitedChannel(HTTPChannel):
    """A connection whose requests each get their own limit."""

    parser_class = _Parser
    _refused = False

    def service(self) -> None:
        self._refused = isinstance(self.requests[0].error, RequestEntityTooLarge)
        super().service()

    def handle_close(self) -> None:
        if self._refused and self.socket:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                _Lingering(self.socket.dup(), self._map)  # type: ignore[attr-defined]
        super().handle_close()


class _Lingering(wasyncore.dispatcher):
    """Discards what still comes. Closing on a sender would show it a reset, not the refusal."""

    def __init__(self, sock: socket.socket, connections: dict[int, socket.socket]) -> None:
        super().__init__(sock, connections)
        self.until = time.monotonic() + LINGER_SECONDS

    def handle_read(self) -> None:
        self.recv(2**18)

    def writable(self) -> bool:
        return time.monotonic() > self.until

    def handle_write(self) -> None:
        self.close()

    def handle_close(self) -> None:
        self.close()
