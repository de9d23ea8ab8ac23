"""The three ways in which a candidate arrives: calibrated, equated or imported."""

import uuid
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import Max

from psychometrics.calibrations import comparing
from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.sampling import still_usable
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.methods import Fitted, Options, method_named
from psychometrics.models import Calibration, SampleMember
from records.audit import log as audit
from records.consent.checks import lock_cases
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.models import Queue
from records.jobs.running import Run, StartAgain
from records.languages import language_code
from records.members.roles import require
from records.models import Job, Member, Organisation
from screening.models import TestVersion
from screening.sittings.models import Device
from screening.versions.publishing import reserve_built_in
from screening.versions.services import find_test, test_with_items

if TYPE_CHECKING:
    from psychometrics.engine.model_file import ModelFile

FAILURE_SHOWN = timedelta(days=1)  # a sample that is too small may stay so for a year


def start_as_asked(test: TestVersion, values: Options, *, by: Member) -> Job:
    """Start from the values of the method's form, at the organisation's prevalence."""
    options = values | {"prevalence": by.organisation.prevalence / 100}
    equate = bool(options.pop("equate", False))
    return start_calibration(test, options, equate=equate, by=by)


@transaction.atomic
def start_calibration(
    test: TestVersion, options: Options, *, equate: bool = False, by: Member
) -> Job:
    """Queue a calibration. Its job's `calibration` argument is the id that it will have."""
    require(by, "calibrations.manage", test)
    base = Calibration.in_use_for(test) if equate else None
    if equate and base is None:
        raise Refused("No calibration of this test is in use, so there is no scale to keep.")
    audit.record(by, "calibration.started", test)
    return jobs.enqueue(
        calibrate,
        test,
        calibration=str(uuid.uuid4()),
        options=options,
        base=str(base.pk) if base else None,
        member=str(by.pk),
    )


@jobs.job(
    "Calibrating",
    permission="calibrations.read",
    to_restart="calibrations.manage",
    queue=Queue.HEAVY,
)
def calibrate(run: Run) -> None:
    asked = run.job.arguments
    test = TestVersion.objects.get(pk=run.job.subject_id)
    base = Calibration.objects.filter(pk=asked["base"]).first()
    run.progress(0, "Gathering the sample")
    try:
        fitted = method_named(test.kind).fit_records(
            test, asked["options"], base.model_file if base else None, run.progress
        )
    except CannotCalibrate as error:
        raise Refused(str(error)) from None
    with run.finishing():
        lock_cases(each.examinee_id for each in fitted.sample)
        if not still_usable(test, fitted.sample):
            raise StartAgain  # someone who withdrew while this ran must not be in the model
        calibration = _add_candidate(
            test,
            fitted.model_file,
            by=test.organisation.members.get(pk=asked["member"]),
            pk=asked["calibration"],
            base=base,
            origin=Calibration.Origin.EQUATED if base else Calibration.Origin.CALIBRATED,
        )
        _keep_sample(calibration, fitted)


@transaction.atomic
def import_model(data: bytes, *, test: TestVersion | None = None, by: Member) -> Calibration:
    """Add another organisation's model as a candidate, for `test` or else the test it names."""
    from psychometrics.engine.model_file import load

    require(by, "calibrations.manage", test)
    try:
        model_file = load(data)
        method = method_named(model_file.method)
        scorer = method.scorer(model_file)
        provenance = scorer.scope(Provenance.read(model_file.provenance))
        model_file = replace(model_file, provenance=provenance.stored())
    except ValueError as error:
        raise Refused(str(error), field="file") from None
    if provenance.people == "simulated" and not by.organisation.is_demonstration:
        raise Refused(
            "This model was made from simulated people, so only the demonstration can use it.",
            field="file",
        )
    if method.by_device and provenance.device not in Device.values:
        raise Refused(
            "This model does not say on which device its sample played, and thresholds do not "
            "carry from one to another. Calibrate it again with --device.",
            field="file",
        )
    reserve_built_in(by.organisation, provenance.test)
    test = _test_for(model_file.method, provenance, test, by.organisation)
    return _add_candidate(test, model_file, by=by, origin=Calibration.Origin.IMPORTED)


def _test_for(
    kind: str, provenance: Provenance, chosen: TestVersion | None, organisation: Organisation
) -> TestVersion:
    name, language = provenance.test[:120], language_code(provenance.language)
    if chosen is None and not (name and language):
        raise Refused("The file does not name its test and language. Choose one.", field="test")
    if chosen is None:
        name = method_named(kind).test_name_for(name, language)
    test = chosen or find_test(name, language)
    if test is None:
        return test_with_items(organisation, name, language, provenance.items, kind=kind)
    if test.kind != kind:
        raise Refused(f"This model is for another kind of test than {test}.", field="test")
    if language not in ("", test.language):
        raise Refused(f"This model is for a test in another language than {test}.", field="test")
    if mismatch := method_named(kind).mismatch(provenance, test):
        raise Refused(mismatch, field="test")
    return test


def _add_candidate(
    test: TestVersion, model_file: "ModelFile", *, by: Member, **fields: Any
) -> Calibration:
    from psychometrics.engine.model_file import dump

    organisation = Organisation.objects.select_for_update(no_key=True).get(pk=test.organisation_id)
    if fields["origin"] == Calibration.Origin.CALIBRATED:
        named = Provenance.read(model_file.provenance).with_changes(organisation=organisation.name)
        model_file = replace(model_file, provenance=named.stored())
    method = method_named(model_file.method)
    calibration = Calibration.objects.create(
        organisation=organisation,
        method=model_file.method,
        test=test,
        device=model_file.provenance["device"] if method.by_device else "",
        number=Calibration.objects.aggregate(last=Max("number", default=0))["last"] + 1,
        stored_provenance=model_file.provenance,
        summary=method.summary(model_file.evidence),
        file_bytes=dump(model_file),
        made_by=by,
        **fields,
    )
    audit.record(by, f"calibration.{fields['origin']}", calibration)
    if method.ranges:
        jobs.enqueue(comparing.try_candidate, calibration)
    return calibration


def _keep_sample(calibration: Calibration, fitted: Fitted) -> None:
    SampleMember.objects.bulk_create(
        SampleMember(
            organisation_id=calibration.organisation_id,
            calibration=calibration,
            examinee_id=each.examinee_id,
            sitting_id=each.sitting_id,
            value=each.held_out.value,
            range=each.held_out.range,
            set_aside=each.held_out.misfit_reason or each.held_out.note,
        )
        for each in fitted.sample
    )
