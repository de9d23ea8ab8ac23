"""Upload, preview, import. Only the last step writes anything about a person, and all at once."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from psychometrics.samples.plan import Plan
from records import bulk, files
from records.audit import log as audit
from records.consent.checks import consenting, lock_cases
from records.consent.models import Purpose
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.models import Queue
from records.jobs.running import Run, StartAgain
from records.members.roles import require
from records.models import Examinee, Member
from screening.diagnoses.services import diagnoses_recorded
from screening.models import Diagnosis, Sample, Sitting, TestVersion
from screening.sittings.services import sittings_finished
from screening.versions.publishing import reserve_built_in
from screening.versions.services import test_with_items

PREVIEW_LASTS = timedelta(days=1)


@transaction.atomic
def upload_sample(sample: Sample, *, by: Member) -> Sample:
    """Keep the files, and queue their preview."""
    require(by, "calibrations.manage")
    if not sample.real_people and not by.organisation.is_demonstration:
        raise Refused("Simulated data belongs in the demonstration only.", field="real_people")
    if sample.taken_on and sample.taken_on > by.organisation.today():
        raise Refused("This date is in the future.", field="taken_on")
    reserve_built_in(by.organisation, sample.test_name)
    sample.organisation, sample.uploaded_by = by.organisation, by
    sample.responses_name = sample.responses_file.name or ""
    sample.ratings_name = sample.ratings_file.name or ""
    sample.save()
    audit.record(by, "sample.uploaded", sample)
    jobs.enqueue(preview_sample, sample)
    jobs.enqueue(expire_sample, sample, wait=PREVIEW_LASTS)
    return sample


@jobs.job("Checking the files", permission="calibrations.manage", queue=Queue.HEAVY)
def preview_sample(run: Run) -> None:
    if planned := _planned(run):
        sample, plan = planned
        with run.finishing():
            Sample.objects.filter(pk=sample.pk).update(preview=plan.preview)


@transaction.atomic
def confirm_sample(sample: Sample, *, by: Member) -> None:
    require(by, "calibrations.manage", sample)
    previewed = Sample.objects.filter(pk=sample.pk, preview__isnull=False, confirmed_at=None)
    if previewed.exclude(responses_file="").update(confirmed_at=timezone.now()):
        audit.record(by, "sample.confirmed", sample)
        jobs.enqueue(import_sample, sample)


@jobs.job("Importing", permission="calibrations.manage", queue=Queue.HEAVY)
def import_sample(run: Run) -> None:
    planned = _planned(run)
    if planned is None:
        return
    sample, plan = planned
    run.progress(0.6, "Saving")
    known = {examinee.pk for examinee in plan.known}
    # A new examinee has no case for a diagnosis to change.
    diagnoses = [each for each in plan.diagnoses if each.examinee_id in known]
    for rating in plan.superseded:
        rating.is_current = False
    writes = [
        bulk.updating(plan.superseded, ["is_current"]),
        bulk.inserting(plan.examinees),
        bulk.inserting(plan.answers),
        bulk.inserting(plan.ratings),
        bulk.inserting(plan.diagnoses),
    ]
    with run.finishing():
        _check_plan_holds(plan)
        test = test_with_items(
            sample.organisation, sample.test_name, sample.language, plan.items, kind=sample.kind
        )
        for sitting in plan.sittings:
            sitting.test = test
        bulk.write(bulk.inserting(plan.sittings), *writes)  # foreign keys are checked at the end
        sample.preview, sample.imported_at = plan.preview, timezone.now()
        _drop_files(sample)
        audit.record(sample.uploaded_by, "sample.imported", sample)
        rated = {rating.sitting_id for rating in plan.ratings}
        sittings_finished.send(Sitting, test=test, sittings=plan.sittings, rated=rated)
        audit.record_thousands(sample.uploaded_by, "assessment.recorded", diagnoses)
        diagnoses_recorded.send(Diagnosis, diagnoses=diagnoses)


@transaction.atomic
def discard_sample(sample: Sample, *, by: Member) -> None:
    require(by, "calibrations.manage", sample)
    sample = Sample.objects.select_for_update().get(pk=sample.pk)
    if sample.imported_at or _being_imported(sample):
        raise Refused("This sample has been confirmed, so it cannot be discarded.")
    audit.record(by, "sample.discarded", sample)
    _drop_files(sample)
    sample.delete()


@jobs.job("Clearing an upload", permission="calibrations.manage")
def expire_sample(run: Run) -> None:
    """Files that were not imported hold people's answers with no record of whose, so they go."""
    with run.finishing():
        waiting = Sample.objects.select_for_update().exclude(responses_file="")
        sample = waiting.filter(pk=run.job.subject_id).first()
        if sample and _being_imported(sample):
            jobs.enqueue(expire_sample, sample, wait=PREVIEW_LASTS)
        elif sample:
            sample.faults = ["It was not imported within a day. Upload the files again."]
            _drop_files(sample)


def _being_imported(sample: Sample) -> bool:
    job = jobs.unfinished(import_sample, sample.pk)
    return job is not None and not job.failed


def _planned(run: Run) -> tuple[Sample, Plan] | None:
    """The job's sample and its plan; or nothing, with the faults recorded, if a file is wrong."""
    from psychometrics.samples import battery, game  # these bring in the mathematics
    from records.tables import TableError

    sample = Sample.objects.filter(pk=run.job.subject_id).exclude(responses_file="").first()
    if sample is None:
        return None
    run.progress(0.1, "Reading the files")
    try:
        return sample, (game if sample.kind == TestVersion.Kind.GAME else battery).plan_import(
            sample
        )
    except TableError as error:
        with run.finishing():
            sample.faults = list(error.problems)
            _drop_files(sample)
        return None


def _check_plan_holds(plan: Plan) -> None:
    ids = [examinee.pk for examinee in plan.known]
    lock_cases(ids)
    allowed = Examinee.objects.filter(consenting(Purpose.SCREENING, ""))
    if bulk.among(allowed, "pk", ids).count() < len(ids):
        raise StartAgain  # to plan without whoever withdrew while the files were being read
    diagnosed = bulk.among(Diagnosis.objects.filter(is_current=True), "examinee", ids)
    planned = {diagnosis.examinee_id for diagnosis in plan.diagnoses}
    if planned and planned.intersection(diagnosed.values_list("examinee", flat=True)):
        raise StartAgain  # a diagnostician's entry came first, and stands


def _drop_files(sample: Sample) -> None:
    files.drop(sample.responses_file)
    files.drop(sample.ratings_file)
    sample.save(force_update=True)
