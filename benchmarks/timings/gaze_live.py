"""The live view's lag, and an hour of gaze from upload to preview, in a real installation."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.timings import gaze_import
from benchmarks.timings.browsing import site_and_browser
from benchmarks.timings.measuring import CannotMeasure
from benchmarks.validation.tables import Table, Target
from demo.simulators import gaze as simulator
from eyetracking.engine.analysis import between
from eyetracking.setups.layouts import stored_form

SECONDS = 20
LAG = Target("sample sent to sample shown, ms", ".0f", high=500)
PREVIEW = Target("upload to preview, s", ".1f", high=15)
MEMORY = Target("worker's peak memory, GB", ".2f", high=1)
PAGE = Target("recording's page, ms", ".0f", high=200)

A_READER = """
    from datetime import date
    from eyetracking.setups import services
    from records.consent.services import record_consent
    from records.consent.texts import current_texts
    from records.examinees.services import save_examinee
    staff, texts = Member.objects.get(email=email), current_texts()
    adult = Examinee(given_name="A", family_name="Reader", date_of_birth=date(2001, 2, 3))
    examinee = save_examinee(adult, by=staff)
    record_consent(examinee, {texts["screening"]: True, texts["eye_tracking"]: True}, by=staff)
    for format, rate in (("Gazepoint", 60), ("EyeLink ASC", 1000)):
        setup = services.setup_for(
            text_name="Boat", language="en", tracker=format, format=format, rate_hz=rate, by=staff
        )
        services.set_layout(setup, layout, by=staff)
    str(examinee.pk)
"""
# The last two minutes, which the view draws, come in batches as small as a bridge's.
EARLIER_GAZE = """
    import numpy as np
    from django.db import transaction
    from demo.simulators.gaze import SCREEN, simulate_reading
    from eyetracking.live.batch import Batch, Source
    from eyetracking.live.receiving import receive
    trial, size = simulate_reading(seed=2, difficulty=1).trials[0], 60 * 60 * minutes
    axes = np.resize(trial.x / SCREEN[0], size), np.resize(trial.y / SCREEN[1], size)
    columns = [np.where(np.isnan(axis), None, axis) for axis in (np.arange(size) / 60, *axes)]
    cuts = [*range(3600, size - 7200, 3600), *range(size - 7200, size, 4)]
    link = Link.objects.latest("created_at")
    with transaction.atomic():
        for number, part in enumerate(np.split(np.array(columns), cuts, axis=1) if size else ()):
            receive(link, Batch(number, Source("Gazepoint", "screen"), *part.tolist()))
    size
"""
# Each frame, note how many samples the page accounts for.
WATCH = """() => {
  window.shown = [];
  const note = () => {
    shown.push([Number(document.getElementById("live").dataset.samples), Date.now() / 1000]);
    requestAnimationFrame(note);
  };
  note();
}"""


def table() -> Table:
    result = Table(
        "Gaze, live and uploaded",
        f"The real server, worker, bridge and Chromium on SQLite. The lag is that of {SECONDS} s of"
        " simulated 60 Hz gaze, from an Open Gaze server on loopback to the frame that counts each"
        " sample. A sample's share of the scores is known 250 ms later, by their definition. The"
        " upload is an hour of simulated EyeLink gaze, both eyes at 1,000 Hz.",
        ["figure", "condition", "median", "worst", "target"],
    )

    def add(target: Target, where: str, *values: float) -> None:
        usual, worst = target.show(float(np.median(values))), max(values)
        result.rows.append(
            [target.name, where, usual, result.judge(target, worst, where), str(target)]
        )

    with _clinic() as bench:
        add(LAG, "from the start", *bench.lags(minutes=0))
        add(LAG, "after an hour", *bench.lags(minutes=60))
        add(PREVIEW, "an hour", bench.upload())
        add(MEMORY, "an hour", bench.peak_gigabytes())
        add(PAGE, "an hour", *bench.page_times())
    return result


class _Bench:
    """It arranges things as the browser tests do. Their modules have no types."""

    def __init__(self, site: Any, page: Page, folder: Path) -> None:
        self.site, self.page, self.folder = site, page, folder
        self.harness = import_module("tests.installation.harness")
        self.worker = site.start_worker()
        self.email = site.add_member("Sam Okafor", "staff")
        page.goto("/sign-in/")
        page.get_by_label("E-mail address").fill(self.email)
        page.get_by_label("Password").fill(self.harness.PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        import_module("tests.browser.second_factor").pass_second_factor(page, self.email)

    def _open(self, way: str) -> None:
        layout = stored_form(simulator.lay_out(), simulator.SCREEN)
        examinee = self.site.run(A_READER, email=self.email, layout=layout)
        self.page.goto(f"/examinees/{examinee}/gaze/{way}/")

    def lags(self, *, minutes: int) -> list[float]:
        self._open("live")
        self.page.get_by_label("Gazepoint").check()
        self.page.get_by_role("button", name="Start the recording").click()
        command = self.page.get_by_label("Run this").input_value().split()[1:]
        earlier = self.site.run(EARLIER_GAZE, minutes=minutes)
        trial = between(simulator.simulate_reading(seed=1, difficulty=1).trials[0], 0, SECONDS)
        x, y = trial.x / simulator.SCREEN[0], trial.y / simulator.SCREEN[1]
        tracker = import_module("tests.eyetracking.open_gaze").OpenGazeServer(
            replace(trial, seconds=trial.seconds + 60 * minutes, x=x, y=y), real_time=True
        )
        self.page.evaluate(WATCH)
        arguments = [*self.harness.LEXISCOPE, *command, f"--port={tracker.port}"]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(arguments, stdout=quiet, stderr=quiet) as bridge:  # noqa: S603
            try:
                self.page.wait_for_function(f"() => shown.at(-1)[0] == {earlier + trial.samples}")
            finally:
                bridge.terminate()
                tracker.done.set()
        counts, times = np.array(self.page.evaluate("shown")).T
        shown = times[counts.searchsorted(earlier + np.arange(trial.samples), "right")]
        return list(1000 * (shown - tracker.sent))

    def upload(self) -> float:
        gaze_import.write(gaze_import.EXPORTS[0], path := self.folder / "hour.asc")
        self._open("upload")
        self.page.get_by_label("The tracker's export").set_input_files(path)
        began = time.perf_counter()
        self.page.get_by_role("button", name="Check the file").click()
        self.page.get_by_text(f"{gaze_import.SAMPLES:,}").wait_for()
        return time.perf_counter() - began

    def peak_gigabytes(self) -> float:
        status = Path(f"/proc/{self.worker.pid}/status")
        if not status.exists():
            raise CannotMeasure("A running worker's peak memory is read as only Linux gives it.")
        return int(re.findall(r"VmHWM:\s+(\d+)", status.read_text())[0]) * 1024 / 1e9

    def page_times(self) -> Iterator[float]:
        self.page.get_by_label("EyeLink ASC").check()
        self.page.get_by_role("button", name="Use this recording").click()
        self.page.get_by_role("button", name="Play").wait_for()
        for _ in range(5):
            self.page.reload()
            yield self.page.evaluate("performance.getEntriesByType('navigation')[0].responseEnd")


@contextmanager
def _clinic() -> Iterator[_Bench]:
    with site_and_browser() as (site, browser):
        site.set_up()
        site.start("--no-workers")
        page = browser.new_page(base_url=site.url)
        page.set_default_timeout(120_000)
        yield _Bench(site, page, site.data.parent)
