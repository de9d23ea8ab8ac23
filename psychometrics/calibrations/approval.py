"""Putting a calibration to use, taking it out, and going back to an earlier one."""

from django.db import transaction
from django.dispatch import Signal

from psychometrics.calibrations.standing import standing_of
from psychometrics.models import Calibration, CalibrationEvent
from psychometrics.scores import scoring
from records.audit import log as audit
from records.errors import Refused
from records.members.roles import require
from records.models import Member
from screening.models import TestVersion
from screening.ratings import queue

Action = CalibrationEvent.Action

# Sent with `test` when the calibration in use, or what it is approved for, has changed.
calibration_changed = Signal()


@transaction.atomic
def approve(calibration: Calibration, *, clinical: bool, note: str = "", by: Member) -> None:
    """Put a candidate to use, or roll back to a retired calibration. Signed reports stay as is."""
    require(by, "calibrations.manage", calibration)
    _lock(calibration)
    standing = standing_of(calibration)
    if clinical and not standing.eligible:
        raise Refused(f"It cannot be approved for clinical use: {'; '.join(standing.shortfalls)}.")
    if calibration.in_use and calibration.approved_as_clinical == clinical:
        return
    previous = Calibration.in_use_for(calibration.test, calibration.device)
    if previous and previous != calibration:
        _change(previous, Action.RETIRED, f"Replaced by calibration {calibration.number}.", by)
    _change(calibration, Action.CLINICAL if clinical else Action.TRIAL, note, by)
    if calibration.relied_on:
        queue.thin_out(calibration.test, share=by.organisation.monitoring_share)
    scoring.score_all(calibration)
    calibration_changed.send(Calibration, test=calibration.test)


@transaction.atomic
def retire(calibration: Calibration, *, note: str = "", by: Member) -> None:
    """Stop using a calibration, or turn a candidate down."""
    require(by, "calibrations.manage", calibration)
    _lock(calibration)
    if calibration.state != Calibration.State.RETIRED:
        _change(calibration, Action.RETIRED, note, by)
        calibration_changed.send(Calibration, test=calibration.test)


@transaction.atomic
def rescore(calibration: Calibration, *, by: Member) -> None:
    """Score whatever the calibration in use has missed."""
    require(by, "calibrations.manage", calibration)
    if not calibration.in_use:
        raise Refused("Only the calibration in use scores sittings.")
    audit.record(by, "calibration.rescored", calibration)
    scoring.score_all(calibration)


def _lock(calibration: Calibration) -> None:
    TestVersion.objects.select_for_update(no_key=True).get(pk=calibration.test_id)
    calibration.refresh_from_db(fields=["state", "approved_as_clinical"])


def _change(calibration: Calibration, action: str, note: str, by: Member) -> None:
    retired = action == Action.RETIRED
    calibration.state = Calibration.State.RETIRED if retired else Calibration.State.APPROVED
    calibration.approved_as_clinical = action == Action.CLINICAL
    calibration.save(update_fields=["state", "approved_as_clinical"])
    calibration.events.create(organisation=by.organisation, action=action, note=note, member=by)
    audit.record(by, "calibration.retired" if retired else "calibration.approved", calibration)
