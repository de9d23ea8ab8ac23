from collections.abc import Callable, Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from threading import Event
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from eyetracking.bridge import sources
from eyetracking.bridge.sending import Bridge, Ended, Server
from eyetracking.live.batch import Source
from records.management.failing import plain_errors


class Command(BaseCommand):
    help = "Feed a live recording from a Gazepoint tracker, or from a file played in real time."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", help="the sample API's address, from the live page")
        parser.add_argument("token", help="the recording's token, from the live page")
        parser.add_argument("--host", default="127.0.0.1", help="of Gazepoint Control (127.0.0.1)")
        parser.add_argument("--port", type=int, default=4242, help="of Gazepoint Control (4242)")
        parser.add_argument("--replay", type=Path, metavar="FILE", help="an export to play instead")
        parser.add_argument("--speed", type=float, default=1, help="of the replay (1)")

    def handle(self, *args: Any, **options: Any) -> None:
        if not (options["speed"] > 0 and 0 < options["port"] < 2**16):
            raise CommandError("The speed must be above 0, and the port from 1 to 65535.")
        with plain_errors(), closing(Server(options["address"], options["token"])) as server:
            try:
                counts = server.ask()
            except ConnectionError as error:
                raise CommandError(f"Cannot reach {options['address']}: {error}.") from None
            stop = Event()
            source, samples = self._source(options, counts["samples"], stop)
            bridge = Bridge(server, source, first=counts["next"], say=self._sayer())
            try:
                self._run(bridge, samples, stop)
            except Ended as ending:
                self.stderr.write(str(ending), str)
            except KeyboardInterrupt:
                pass
            finally:
                left = f" The last {bridge.unsent:,} were not." if bridge.unsent else ""
                self.stdout.write(f"{bridge.sent:,} samples were kept by the server.{left}")

    def _source(
        self, options: dict[str, Any], kept: int, stop: Event
    ) -> tuple[Source, Iterator[sources.Sample]]:
        if not options["replay"]:
            samples = sources.from_tracker((options["host"], options["port"]), self._sayer(), stop)
            return Source("Gazepoint", "screen"), samples
        from eyetracking.engine.formats import read_gaze

        with plain_errors(about=options["replay"]):
            gaze = read_gaze(options["replay"])
        samples = sources.from_file(gaze, speed=options["speed"], skip=kept)
        return Source(gaze.format, gaze.units, gaze.screen), samples

    def _run(self, bridge: Bridge, samples: Iterator[sources.Sample], stop: Event) -> None:
        try:
            bridge.run(samples, stop)
        except KeyboardInterrupt:
            self.stderr.write("Sending the last samples. Press Ctrl+C again to give them up.", str)
            bridge.flush()

    def _sayer(self) -> Callable[[str], None]:
        """Writes a message only when it differs from the one before."""
        return lru_cache(maxsize=1)(lambda message: self.stderr.write(message, str))
