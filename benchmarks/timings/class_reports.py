"""A simulated group whose reports are all signed, and what the workers spend on its download."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import pikepdf
from django.core.management import call_command

from benchmarks.timings.measuring import CannotMeasure, seconds_taken
from demo import cases, sittings
from demo.accounts import english_test, found_demonstration, member
from records.groups.services import add_to_group, create_group
from records.jobs.queueing import unfinished
from records.models import Examinee, Group, Job
from records.organisations.workplace import working_in
from reports.delivery.bundles.services import make_bundle, request_bundle
from reports.editions.document import document_of
from reports.editions.pdf import pdf_bytes
from reports.models import Audience, Edition, Report

VERSION = Audience.PROFESSIONAL  # the longer one
PATIENCE_SECONDS = 900


def measure(count: int) -> dict[str, Any]:
    if not Path("/proc/self/statm").exists():
        raise CannotMeasure("The workers are measured through Linux's /proc.")
    call_command("migrate", verbosity=0)
    staff = found_demonstration(password=None)
    with working_in(staff.organisation):
        group = _fill(count)
        plain = [
            seconds_taken(partial(pdf_bytes, report, document_of(report)[VERSION]))
            for report in Report.objects.all()
        ]
        with _workers() as workers:
            return {"one": max(plain[1:]), "plain": sum(plain)} | _download(group, count, workers)


def _fill(count: int) -> Group:
    test, group = english_test("battery"), create_group("Year 4", by=member("staff"))
    for number in range(count):
        profile = tuple(float((number * step) % 10) for step in (1, 3, 7, 9, 11, 13))
        case = cases.Case(f"Child {number}", 8.5 + number % 3, profile, then=("rate", "sign"))
        cases.register(str(number), case)
        sittings.sit(test, str(number), case)
        cases.play_out(str(number), case)
    add_to_group(group, list(Examinee.objects.all()), by=member("staff"))
    Job.objects.all().delete()  # signing queues the PDFs, and here the download is to make them
    return group


def _download(group: Group, count: int, workers: list[int]) -> dict[str, Any]:
    made = Edition.objects.exclude(pdf="")
    start, spent = time.perf_counter(), _cpu_seconds(workers)
    bundle = request_bundle(group, audience=VERSION, by=member("staff"))
    _wait(lambda: made.count() >= count // 4)
    early = [_megabytes(worker) for worker in workers]
    _wait(lambda: made.count() == count)
    rendering, spent = time.perf_counter() - start, _cpu_seconds(workers) - spent
    binding = [0.0]

    def packed() -> bool:
        with suppress(OSError):  # the process may end while it is read
            binding.extend(
                _megabytes(pid) for each in workers for pid in _children(each, "binding")
            )
        return unfinished(make_bundle, bundle.pk) is None

    _wait(packed)
    packing = time.perf_counter() - start - rendering
    late = [_megabytes(worker) for worker in workers]
    bundle.refresh_from_db()
    with pikepdf.open(bundle.collated.path) as opened:
        pages = len(opened.pages)
    return {
        "rendering": rendering,
        "packing": packing,
        "cores": spent / rendering,
        "growth": max(after - before for before, after in zip(early, late, strict=True)),
        "memory": max(late),
        "binding": max(binding),
        "pages": pages,
    }


@contextmanager
def _workers() -> Iterator[list[int]]:
    """The process ids of `serve`'s workers, once they have started and gone quiet."""
    command = [sys.executable, "-m", "config", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:  # noqa: S603
        try:
            _wait(lambda: len(_children(server.pid, "worker")) == 2)
            workers, before = _children(server.pid, "worker"), -1.0
            while (spent := _cpu_seconds(workers)) - before > 0.2:
                before = spent
                time.sleep(1)
            yield workers
        finally:
            server.terminate()


def _children(parent: int, word: str) -> list[int]:
    lists = Path(f"/proc/{parent}/task").glob("*/children")
    children = [child for each in lists for child in each.read_text().split()]
    return [int(pid) for pid in children if word in Path(f"/proc/{pid}/cmdline").read_text()]


def _cpu_seconds(processes: list[int]) -> float:
    fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in processes)
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def _megabytes(process: int) -> float:
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def _wait(ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not ready():
        if time.monotonic() > deadline or Job.objects.filter(state=Job.State.FAILED).exists():
            raise CannotMeasure("The workers did not make the download.")
        time.sleep(0.1)
