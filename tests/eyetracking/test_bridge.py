import io
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.management import CommandError, call_command

from demo.simulators.gaze import SCREEN
from eyetracking.engine.formats import read_gaze
from eyetracking.engine.gaze import Trial
from eyetracking.models import LiveFeed
from tests.eyetracking.feeding import Live, batch_of
from tests.eyetracking.open_gaze import OpenGazeServer
from tests.eyetracking.recorded import a_reading, same_samples
from tests.samples import as_table
from tests.visiting import Visitor, url


def run_bridge(token, *options, mishaps=(), after_each=lambda: None):
    """Run the command against the real API, through a loopback server that suffers `mishaps`."""
    mishaps, output, errors = list(mishaps), io.StringIO(), []

    class Relay(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            mishap = mishaps.pop(0) if mishaps and body else None
            if mishap == "request lost":
                return
            if mishap == "busy":
                self.send_error(503)
                return
            headers = {"Authorization": self.headers["Authorization"]}
            response = Visitor().generic(self.command, self.path, body, headers=headers)
            if mishap != "answer lost":
                self.send_response(response.status_code)
                self.send_header("Content-Type", response["Content-Type"])
                self.end_headers()
                self.wfile.write(response.content)
                after_each()

        do_GET = do_POST = relay

    def bridge(address):
        try:
            call_command("gaze_bridge", address, token, *options, stdout=output, stderr=output)
        except CommandError as error:
            errors.append(error)

    # The server runs in this thread, which alone can see the test's rows.
    with HTTPServer(("127.0.0.1", 0), Relay) as server:
        address = f"http://127.0.0.1:{server.server_port}{url('gaze_samples')}"
        thread = threading.Thread(target=bridge, args=[address], daemon=True)
        thread.start()
        server.timeout = 0.05
        for _ in range(600):
            if thread.is_alive():
                server.handle_request()
    assert not thread.is_alive()
    assert not mishaps
    if errors:
        raise errors[0]
    return output.getvalue()


def test_every_sample_from_the_tracker_arrives_once_though_both_connections_drop(clinic):
    gaze, live = a_reading(), Live(clinic, format="Gazepoint")
    trial = gaze.trials[0]
    axes = trial.seconds + 712, trial.x / SCREEN[0], trial.y / SCREEN[1]
    shares = Trial(*(axis.round(5) for axis in axes))
    tracker = OpenGazeServer(shares, drop_at=500)

    def finish_once_all_is_in():
        if LiveFeed.objects.filter(sample_count=trial.samples).exists():
            live.finish()
            tracker.done.set()

    output = run_bridge(
        live.token,
        f"--port={tracker.port}",
        mishaps=["request lost", "answer lost", "busy"],
        after_each=finish_once_all_is_in,
    )
    assert same_samples(live.recording.gaze(), replace(gaze, trials=(shares,)))
    assert "Is Gazepoint Control running?" in output
    assert "The server does not answer" in output
    assert f"{trial.samples:,} samples were kept" in output


def test_a_replay_goes_on_from_where_an_earlier_bridge_stopped(clinic, tmp_path):
    file, live = tmp_path / "reading.csv", Live(clinic)
    file.write_text(as_table(replace(a_reading(), trials=a_reading().trials * 2)))
    gaze = read_gaze(file)
    source = {"format": gaze.format, "units": gaze.units}
    live.send(batch_of(gaze.trials[0], 0, 100, 0, source=source))
    run_bridge(live.token, f"--replay={file}", "--speed=200")
    assert len(gaze.trials) == 2
    assert same_samples(live.finish().gaze(), gaze)


def test_a_wrong_token_or_file_stops_the_bridge_with_its_cause(clinic, tmp_path):
    missing = f"--replay={tmp_path / 'missing.csv'}"
    with pytest.raises(CommandError, match="opens no recording"):
        run_bridge("0" * 48, missing)
    with pytest.raises(CommandError, match=r"missing\.csv"):
        run_bridge(Live(clinic).token, missing)
