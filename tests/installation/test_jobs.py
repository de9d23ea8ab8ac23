"""Jobs outlive their workers, their server and their broker."""

import os
import signal

import pytest
import redis

from tests.installation import arranging, services
from tests.installation.harness import PATIENCE, Installation
from tests.installation.tables import PEOPLE, STRUGGLING, write_children, write_cohort

pytestmark = pytest.mark.installation

SHORT_LEASE = "2"
FITTING = "Fitting the model"


@pytest.fixture(scope="module")
def site(tmp_path_factory, gate):
    """A running installation with a rated sample."""
    folder = tmp_path_factory.mktemp("jobs")
    with Installation(folder, LEXISCOPE_JOB_LEASE=SHORT_LEASE, **gate.environment) as site:
        site.set_up()
        site.start()
        arranging.import_sample(site, *write_cohort(folder))
        yield site


def assert_calibrated_once_on_a_later_attempt(site, job):
    site.finish_jobs()
    site.run("job = Job.objects.get(pk=pk)", pk=job)
    assert site.run("job.attempt") > 1
    assert site.run("Calibration.objects.filter(created_at__gt=job.created_at).count()") == 1
    members = "SampleMember.objects.filter(calibration=job.arguments['calibration']).count()"
    assert site.run(members) == PEOPLE


def test_an_import_killed_before_its_last_write_leaves_nothing_then_finishes_once(
    site, gate, tmp_path
):
    responses, ratings = write_cohort(tmp_path, people=40, seed=2)
    arranging.upload_sample(site, responses, ratings, test="Another battery")
    counts = "[model.objects.count() for model in (Examinee, Sitting, Rating)]"
    before = site.run(counts)
    gate.close_before("sample.imported")
    arranging.confirm_sample(site)
    worker = gate.held_process()
    assert site.run(counts) == before

    os.kill(worker, signal.SIGKILL)
    site.finish_jobs()

    added = [now - then for now, then in zip(site.run(counts), before, strict=True)]
    assert added == [40, 40, len(ratings.read_text().splitlines()) - 1]
    assert site.run("Job.objects.filter(subject_id=sample.pk, attempt__gt=1).exists()")
    assert [path for path in (site.data / "files").rglob("*") if path.is_file()] == []


def test_a_calibration_whose_worker_is_killed_while_saving_finishes_once(site, gate):
    gate.close_before("calibration.calibrated")
    job = arranging.start_calibration(site)

    os.kill(gate.held_process(), signal.SIGKILL)

    assert_calibrated_once_on_a_later_attempt(site, job)


def test_workers_die_with_their_server_and_a_restart_finishes_the_calibration(site, gate):
    gate.close_before(FITTING)
    job = arranging.start_calibration(site)
    gate.held_process()

    site.kill()
    # The workers share the server's output, which ends only when the last of them has gone.
    site.server.communicate(timeout=PATIENCE)
    gate.open()
    site.start()

    assert_calibrated_once_on_a_later_attempt(site, job)


def test_a_running_calibration_stalls_neither_scores_nor_pdfs(site, gate, tmp_path):
    # With a short lease, the sweeper would hide a job that is stuck behind the calibration.
    assert site.stop() == 0
    site.environment["LEXISCOPE_JOB_LEASE"] = "1800"
    site.start()
    site.environment["LEXISCOPE_JOB_LEASE"] = SHORT_LEASE
    if not site.run("Calibration.objects.exists()"):
        arranging.start_calibration(site)
    arranging.import_sample(site, write_children(tmp_path / "late.csv", {"late": STRUGGLING}))
    gate.close_before(FITTING)
    job = arranging.start_calibration(site)
    gate.held_process()

    site.run("""
        from psychometrics.calibrations.approval import approve
        approve(Calibration.objects.latest("number"), clinical=False, by=founder)
        late = Report.objects.filter(sitting__examinee__external_id="late")
    """)
    site.wait_for("late.exists()")
    site.run("from reports.editions.pdf import request_pdf; request_pdf(late.get(), by=founder)")
    site.wait_for("late.get().editions.exclude(pdf='').exists()")

    assert site.run("Score.objects.filter(sitting=late.get().sitting).exists()")
    assert site.run("Job.objects.get(pk=pk).state", pk=job) == "running"


@pytest.mark.skipif(not services.REDIS_URL, reason="The embedded workers read the job table.")
def test_a_job_whose_message_is_lost_is_sent_again(installation):
    installation.environment["LEXISCOPE_JOB_LEASE"] = SHORT_LEASE
    installation.set_up()
    installation.run("""
        from psychometrics.samples.services import expire_sample
        from records.jobs.queueing import enqueue
        job = enqueue(expire_sample, organisation.members.get())
    """)
    with redis.Redis.from_url(installation.environment["REDIS_URL"]) as broker:
        assert broker.llen("quick") == 1
        broker.delete("quick")

    installation.start_worker()
    installation.finish_jobs()

    assert installation.run("Job.objects.get(pk=job.pk).state") == "done"
