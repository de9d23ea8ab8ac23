"""The web server, and the workers that it keeps alive."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from config import celery, warming  # noqa: F401  (pages send jobs through this application)
from eyetracking.engine.formats.limits import MOST_BYTES
from records.jobs.models import Queue

# Only the second worker calibrates, so scores and PDFs never wait for a calibration.
WORKER_QUEUES = ([Queue.QUICK], [Queue.HEAVY, Queue.QUICK])
MAX_REQUEST_BYTES = MOST_BYTES + 2**16  # a tracker's export is the largest upload


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, help="port, or 0 for a free one (8000)")
    parser.add_argument(
        "--no-workers", action="store_true", help="leave jobs to separate `worker` processes"
    )


def serve(host: str, port: int, *, workers: bool, announce: Callable[[str], None]) -> None:
    """Serve until interrupted, calling `announce` with the address once it answers."""
    try:
        server = create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=6,
            ident="Lexiscope",
            max_request_body_size=MAX_REQUEST_BYTES,
        )
    except (OSError, ValueError) as error:
        raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try another port.") from None
    if not settings.PUBLIC_URL:
        settings.PUBLIC_URL = f"http://{host}:{getattr(server, 'effective_port', port)}"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _supervised(WORKER_QUEUES if workers else ()):
        warming.warm(warming.FOR_PAGES)
        announce(settings.PUBLIC_URL)
        server.run()


@contextmanager
def _supervised(workers: tuple[list[Queue], ...]) -> Iterator[None]:
    stop = threading.Event()
    threads = [threading.Thread(target=_keep_alive, args=(queues, stop)) for queues in workers]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _keep_alive(queues: list[Queue], stop: threading.Event) -> None:
    command = [sys.executable, "-m", "config", "worker", "--supervised", "--queues", *queues]
    environment = os.environ | {
        "LEXISCOPE_DATA": str(settings.DATA_FOLDER),
        "LEXISCOPE_URL": settings.PUBLIC_URL,
    }
    while not stop.is_set():
        # Leaving the block closes the pipe, and the worker exits when its pipe closes.
        with subprocess.Popen(  # noqa: S603
            command, stdin=subprocess.PIPE, env=environment, start_new_session=True
        ) as worker:
            while not stop.wait(0.5) and worker.poll() is None:
                pass
        stop.wait(1)
